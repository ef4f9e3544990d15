"""Shows that a sum, product or integral with no closed form has a value: by continuity, or by comparison."""

from __future__ import annotations

from proofs_check.provers.base import NORMAL, Goal, Ladder, Proof
from proofs_check.provers.calculus.branching import in_every_case
from proofs_check.provers.calculus.continuity import continuous, is_defined
from proofs_check.provers.calculus.integrals.definite import approaches, convergent_pieces, converges_at
from proofs_check.provers.calculus.limits.one_sided import Approach
from proofs_check.provers.calculus.pieces import Range, has_fitting_variable
from proofs_check.provers.calculus.setting import INFINITIES, RangeFacts, at
from proofs_check.provers.calculus.unknown_functions import reaches
from symbolic import tree
from symbolic.domain import unguarded
from symbolic.tree import INFINITY, Expr, Var, compare


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    node = goal.target.expr if isinstance(goal.target, tree.Defined) else None
    if not isinstance(node, tree.Sum | tree.Product | tree.Integral) or not has_fitting_variable(node):
        return None
    setting = RangeFacts(goal.facts, ladder, effort=min(ladder.effort, NORMAL))
    if not all(is_defined(end, setting) for end in (node.lower, node.upper) if end not in INFINITIES):
        return None
    var = setting.fresh(node.var, node)
    parts = (var, at(node.body, node.var, var), unguarded(node.lower), unguarded(node.upper), setting)
    shown = _integrable(*parts) if isinstance(node, tree.Integral) else _summable(*parts, isinstance(node, tree.Sum))
    return setting.proof("convergence by comparison") if shown else None


def _summable(var: Var, body: Expr, lower: Expr, upper: Expr, setting: RangeFacts, added: bool) -> bool:
    if lower == INFINITY or upper == -INFINITY:
        return False
    if not all(end in INFINITIES or setting.shows(tree.IsInteger(end)) for end in (lower, upper)):
        return False
    inside = setting.given(*Range(var, lower, upper, setting).contains(var))
    # A product converges if the differences of its factors from 1 are absolutely summable.
    tested = body if added else tree.Add((body, -tree.ONE))
    return is_defined(body, inside) and all(
        in_every_case(lambda case, end=end: Approach(var, end).integrable(tested, case), setting)  # type: ignore[misc]
        for end in (lower, upper)
        if end in INFINITIES
    )


def _integrable(var: Var, body: Expr, lower: Expr, upper: Expr, setting: RangeFacts) -> bool:
    if all(end not in INFINITIES and reaches(body, var, end, setting) for end in (lower, upper)):
        orders = [(lower, upper)] if setting.shows(compare(lower, "<=", upper)) else [(lower, upper), (upper, lower)]
        if all(continuous(body, var, setting.given(compare(a, "<=", var), compare(var, "<=", b))) for a, b in orders):
            return True

    def converges(case: RangeFacts) -> bool:
        pieces = convergent_pieces(var, body, lower, upper, case)
        return all(converges_at(formula, end, span) for _, formula, span in pieces for end in approaches(span))

    return in_every_case(converges, setting)
