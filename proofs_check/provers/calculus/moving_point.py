"""Compares a formula in unknown functions at two points, by the sign of its derivative between them.

The formula is the difference of the target's sides, if that vanishes when one point is moved to the other; or the
side of a fact, such as a virtual value that is known to be 0 at a reserve price.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from proofs_check.provers.base import NORMAL, QUICK, Goal, Ladder, Proof, features
from proofs_check.provers.calculus.branching import in_every_case
from proofs_check.provers.calculus.continuity import continuous
from proofs_check.provers.calculus.setting import RangeFacts, at, moves
from proofs_check.provers.calculus.unknown_functions import reaches
from proofs_check.provers.structure.universal import applications
from symbolic import tree
from symbolic.algebra import rational
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.tree import Call, Compare, Expr, Op, Statement, Var, compare

_WEAK: dict[Op, Op] = {">": ">=", "<": "<="}


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    target = goal.target
    if not isinstance(target, Compare) or target.op in ("=", "!=") or "Integral" in features(target):
        return None
    setting = RangeFacts(goal.facts, ladder, effort=min(ladder.effort, NORMAL))
    gap = target.left - target.right
    for point, anchor in permutations(_points(target), 2):
        if _vanishes(at(gap, point, anchor)):
            if in_every_case(lambda case: _by_slope(gap, target.op, point, anchor, case), setting):  # noqa: B023
                return setting.proof("the mean value theorem")
            break
    return None


def _vanishes(expr: Expr) -> bool:
    try:
        return rational.is_zero(expr)
    except ZeroDivisionError:
        return False


def _points(*nodes: tree.Node) -> list[Var]:
    args = (arg for call in applications(*nodes) if isinstance(call, Call) for arg in call.args)
    return list(dict.fromkeys(arg for arg in args if isinstance(arg, Var) and arg.kind == "real"))


def _by_slope(gap: Expr, op: Op, point: Var, anchor: Var, setting: RangeFacts) -> bool:
    if not (side := setting.sign(point - anchor)):
        return op not in _WEAK
    between, inside = _between(point, anchor, side, setting, gap)
    if not _is_smooth(at(gap, point, between), between, (point, anchor), setting, inside):
        return False
    slope = at(derivative(gap, point), point, between)
    known = inside.given(*_moved_facts(anchor, between, side, inside))
    return known.shows(compare(side * slope, op))


def _between(point: Var, anchor: Var, side: int, setting: RangeFacts, *nodes: Expr) -> tuple[Var, RangeFacts]:
    between = setting.fresh(Var("w"), *nodes)
    ends = (anchor, point) if side > 0 else (point, anchor)
    return between, setting.given(compare(ends[0], "<", between), compare(between, "<", ends[1]))


def _is_smooth(expr: Expr, var: Var, ends: tuple[Var, Var], setting: RangeFacts, inside: RangeFacts) -> bool:
    """Continuous up to the ends, and differentiable between them."""
    weak = (Compare(fact.left, "<=", fact.right) for fact in inside.facts[len(setting.facts) :])  # type: ignore[attr-defined]
    has_ends = all(reaches(expr, var, end, setting) for end in ends)
    return has_ends and continuous(expr, var, setting.given(*weak)) and inside.shows(smoothness(expr, var))


def _moved_facts(anchor: Var, point: Var, side: int, setting: RangeFacts) -> Iterator[Statement]:
    """How the sides of the equations and shapes about the anchor compare at the point, which is on this side of it."""
    for fact in setting.facts:
        if isinstance(fact, tree.Shape) and fact.shape in ("increasing", "decreasing") and fact.var.kind == "real":
            if all(setting.shows(at(fact.domain, fact.var, end), QUICK) for end in (anchor, point)):
                rise = side * (at(fact.expr, fact.var, point) - at(fact.expr, fact.var, anchor))
                yield compare(rise if fact.shape == "increasing" else -rise, ">" if fact.strict else ">=")
        elif isinstance(fact, Compare) and fact.op == "=" and anchor in _points(fact):
            expr = fact.left - fact.right
            between, inside = _between(point, anchor, side, setting, expr)
            moved = at(expr, anchor, between)
            if moves(moved, between) and _is_smooth(moved, between, (point, anchor), setting, inside):
                ops: tuple[Op, ...] = (">", "<", ">=", "<=")
                found = inside.first_shown(*(compare(derivative(moved, between), op) for op in ops))
                yield from [] if found is None else [compare(side * at(expr, anchor, point), ops[found])]
