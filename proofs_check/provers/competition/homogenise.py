"""Trades an assumed equation F = c, with F homogeneous of degree k in positive variables, for a homogeneous target.

Since t = (F/c)^(1/k) is 1, each part of the target may be multiplied by the power of t that brings it to the top
degree. Unlike solving for one variable, this keeps the symmetry. If F is a monomial, t is a monomial in the kth roots
of the variables.
"""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof
from proofs_check.provers.polynomial.inequality import as_written
from proofs_check.provers.polynomial.moves import homogeneous_parts
from proofs_check.provers.polynomial.setting import PolynomialFacts
from proofs_check.provers.polynomial.signs import POSITIVE
from proofs_check.provers.polynomial.subgoals import by_any
from symbolic import tree
from symbolic.algebra import quotient, rational
from symbolic.algebra.quotient import Quotient
from symbolic.tree import Expr, Root, Var, compare


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not (written := as_written(goal)) or written[1].poly.is_zero():
        return None
    setting, inequality = written
    if any(isinstance(atom, Root) and tree.free_variables(atom) for atom in setting.ring.atoms):
        return None
    for fact in (fact for fact in setting.facts if fact.op == "=" and fact in goal.facts):
        equation = setting.constraint(fact).poly
        variables = [i for i in quotient.support(equation) if isinstance(setting.ring.atoms[i], Var)]
        if not variables or equation.total_degree() < 2:
            continue
        low, *higher = homogeneous_parts(equation, variables)
        if not higher or any(not part.is_zero() for part in higher[:-1]) or 0 in setting.region.sign(low):
            continue
        unit = setting.ring.expr(Quotient.of(-higher[-1], low))
        parts = [setting.ring.expr(part) for part in homogeneous_parts(inequality.poly, variables)]
        target = compare(_levelled(setting, parts, unit, len(higher)), ">" if inequality.strict else ">=")
        facts = [*(other for other in goal.facts if other != fact), compare(unit, ">")]
        if found := by_any("homogenising", facts, [[target]], ladder, ladder.effort):
            return found
    return None


def _levelled(setting: PolynomialFacts, parts: list[Expr], unit: Expr, degree: int) -> Expr:
    """The sum of the parts, which come lowest first, each times its power of t. `unit` is t^degree."""
    constant, factors = rational.factors(unit)
    root: Expr = Root(unit, degree)
    if all(isinstance(factor, Var) and setting.sign(factor) == POSITIVE for factor, _ in factors):
        scale = tree.ONE if constant == 1 else Root(tree.Num(constant), degree)
        root = tree.multiply(scale, *(Root(factor, degree) ** exponent for factor, exponent in factors))
    return tree.add(*(part * unit ** (gap // degree) * root ** (gap % degree) for gap, part in enumerate(parts[::-1])))
