"""Logarithms and exponentials are replaced by their tangents: ln u <= u - 1 and exp(u) >= 1 + u.

Logarithms that share a coefficient are first joined into one, which gives Gibbs' inequality and its kin in any number
of states. Beside square roots, ln u is also tried as 2 ln sqrt(u).
"""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof
from proofs_check.provers.transcendental import WITHOUT_CALCULUS, atoms
from proofs_check.provers.transcendental.logarithms import log_sum
from proofs_check.provers.transcendental.setting import AtomFacts
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import Expr

METHOD = "tangent bounds"


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not (claim := log_sum(goal, ladder)) or (rest := _lower_bound(claim.rest, claim.setting)) is None:
        return None
    bounds = [[w * (u - 1) for w, u in claim.logs]]
    if "Root" in goal.features:
        bounds.append([2 * w * (tree.Root(u) - 1) for w, u in claim.logs])
    for above in bounds:
        if claim.setting.plausible(subgoal := tree.compare(rest, claim.op, tree.add(*above))):
            found = claim.setting.prove(subgoal, min(ladder.effort, WITHOUT_CALCULUS))
            return found and claim.setting.proof(METHOD, found, about=(claim.rest, rest, claim.total, tree.add(*above)))
    return None


def _lower_bound(polynomial: Expr, setting: AtomFacts) -> Expr | None:
    """None unless its atoms are all exponentials, with positive coefficients."""
    outer = atoms.outermost(polynomial)
    if not all(atoms.is_call_of(atom, "exp") for atom in outer):
        return None
    terms = []
    for degrees, coefficient in atoms.grouped(polynomial, outer).items():
        if any(degrees) and not setting.is_positive(coefficient):
            return None
        terms.append(coefficient * (1 + atoms.exponent_of(degrees, outer)))
    return rational.normal(tree.add(*terms))
