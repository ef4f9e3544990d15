"""Each logarithm or exponential is replaced by its tangent at 1 or 0, on the side that its coefficient calls for.

1 - 1/u <= ln u <= u - 1 and exp(u) >= 1 + u. Logarithms that share a coefficient are first joined into one, which
gives Gibbs' inequality and its kin in any number of states. Beside square roots, ln u is also tried as 2 ln sqrt(u).
"""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof
from proofs_check.provers.transcendental import WITHOUT_CALCULUS, atoms
from proofs_check.provers.transcendental.setting import Setting, against_zero, normalised
from symbolic import rational, tree
from symbolic.tree import Expr, Num

METHOD = "tangent bounds"


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    setting, target = normalised(goal, ladder)
    comparison = against_zero(target)
    if not comparison or comparison[1] not in (">", ">="):
        return None
    expr, op = comparison
    for index in (1, 2) if "Root" in goal.features else (1,):
        if (lower := _lower_bound(expr, index, setting)) is None:
            return None
        if setting.plausible(subgoal := tree.compare(lower, op)):
            found = setting.prove(subgoal, min(ladder.effort, WITHOUT_CALCULUS))
            return found and setting.proof(METHOD, found)
    return None


def _lower_bound(expr: Expr, index: int, setting: Setting) -> Expr | None:
    outer = atoms.outermost(expr)
    if not outer:
        return None
    ring = rational.Ring(expr)
    denominator = ring.expr(ring.quotient(expr).denominator)
    if not (sign := setting.sign(denominator)):
        return None
    terms = []
    joined: dict[Expr, Expr] = {}
    for degrees, coefficient in atoms.grouped(expr, outer).items():
        present = [(atom, degree) for atom, degree in zip(outer, degrees, strict=True) if degree]
        coefficient = sign * coefficient
        if not present:
            terms.append(coefficient)
        elif all(atoms.is_call_of(atom, "exp") for atom, _ in present) and setting.is_positive(coefficient):
            terms.append(coefficient * tree.add(1, *(degree * atoms.argument(atom) for atom, degree in present)))
        elif sum(degrees) == 1 and atoms.is_call_of(present[0][0], "ln"):
            _join(joined, coefficient, atoms.argument(present[0][0]))
        else:
            return None
    for weight, product in joined.items():
        if index > 1:
            weight, product = index * weight, tree.Root(product, index)
        if setting.holds(tree.compare(weight, ">=")):
            terms.append(weight * (1 - 1 / product))
        elif setting.holds(tree.compare(weight, "<=")):
            terms.append(weight * (product - 1))
        else:
            return None
    return rational.normal(tree.add(*terms))


def _join(joined: dict[Expr, Expr], coefficient: Expr, positive: Expr) -> None:
    """Adds coefficient * ln(positive) to a sum of weight * ln(product)."""
    for weight in joined:
        ratio = rational.normal(coefficient / weight)
        if isinstance(ratio, Num) and abs(ratio.value) == 1:
            joined[weight] *= positive**ratio
            return
    joined[coefficient] = positive
