"""A polynomial in integers has integer values if it has them at 0, ..., d in each variable of degree d."""

from __future__ import annotations

from itertools import product
from math import prod

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from symbolic import tree
from symbolic.algebra import quotient
from symbolic.algebra.rational import Ring
from symbolic.tree import Expr, IsInteger

MAX_POINTS = 2_000


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not isinstance(goal.target, IsInteger):
        return None
    expr, known = goal.target.expr, [fact.expr for fact in goal.facts if isinstance(fact, IsInteger)]
    candidates = [expr, *(expr + sign * integer for integer in known for sign in (-1, 1))]
    if any(_has_integer_values(candidate, known) for candidate in candidates):
        return proof("an integer-valued polynomial", trusts=["FLINT"])
    return None


def _has_integer_values(expr: Expr, known: list[Expr]) -> bool:
    ring = Ring(expr)
    value = ring.quotient(expr)
    poly, atoms = value.numerator, (ring.atoms[i] for i in quotient.support(value.numerator))
    if not value.denominator.is_one() or not all(tree.is_integer(atom) or atom in known for atom in atoms):
        return False
    if quotient.content(poly).denominator == 1:
        return True
    grid = [range(int(degree) + 1) for degree in poly.degrees()]
    return prod(map(len, grid)) <= MAX_POINTS and all(poly(*point).q == 1 for point in product(*grid))
