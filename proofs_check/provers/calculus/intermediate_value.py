"""Existence by continuity: a continuous function that takes both signs on an interval is zero in between.

A sign is read at a point of the interval, or from the asymptotic series at one of its ends. Inequalities alone are
met if they all hold near an end.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from proofs_check.provers.base import NORMAL, QUICK, Goal, Ladder, Proof
from proofs_check.provers.calculus.branching import in_every_case
from proofs_check.provers.calculus.continuity import continuous, has_no_jumps
from proofs_check.provers.calculus.existence import ExistenceGoal
from proofs_check.provers.calculus.integrals.definite import approaches
from proofs_check.provers.calculus.limits.one_sided import Approach
from proofs_check.provers.calculus.pieces import Range, middle
from proofs_check.provers.calculus.roots import roots
from proofs_check.provers.calculus.setting import INFINITIES, NoMethod, NoValue, RangeFacts, at
from symbolic import tree
from symbolic.algebra.differentiate import derivative
from symbolic.domain import conditions, unguarded
from symbolic.tree import Compare, Expr, Op, Statement, compare

# How many points of the interval are tried.
GRID = 16


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    claim = goal.target
    if not isinstance(claim, tree.Exists) or len(claim.variables) != 1:
        return None
    setting = RangeFacts(goal.facts, ladder, effort=min(ladder.effort, NORMAL))
    search = ExistenceGoal.of(claim, claim.variables[0], setting)
    if not search.equations:
        found = in_every_case(lambda case: _holds_near_an_end(search, case), replace(setting, effort=QUICK))
        return setting.proof("behaviour near an end") if found else None
    found = search.var.kind == "real" and in_every_case(lambda case: _crosses(search, case), setting)
    return setting.proof("the intermediate value theorem") if found else None


def _eventually(statement: Statement, end: Approach, setting: RangeFacts) -> bool:
    with suppress(NoMethod, NoValue):
        return end.eventually(statement, setting)
    return False


def _holds_near_an_end(search: ExistenceGoal, setting: RangeFacts) -> bool:
    parts = tree.all_of(part for part in search.parts if not _is_idle(part))
    ends = approaches(Range(search.var, *search.ends(setting), setting))
    usable = (end for end in ends if search.var.kind == "real" or end.point in INFINITIES)
    return any(_eventually(parts, end, setting) for end in usable)


def _is_idle(part: Statement) -> bool:
    """Whether it only says that a variable is finite."""
    return isinstance(part, Compare) and not conditions(part) and unguarded(part) == tree.TRUE


def _crosses(search: ExistenceGoal, setting: RangeFacts) -> bool:
    equation = next(part for part in search.parts if isinstance(part, Compare) and part.op == "=")
    others = tree.all_of(part for part in search.parts if part != equation)
    span = Range(search.var, *search.ends(setting), setting)
    gap = tree.Add((equation.left, tree.Neg(equation.right)))
    if INFINITIES.keys().isdisjoint((span.lower, span.upper)) and not setting.is_(span.upper - span.lower, ">"):
        return setting.shows(at(tree.all_of(search.parts), span.var, tree.Div(span.lower, tree.ONE)))
    if not (span.inside.shows(others) and continuous(gap, span.var, span.inside)):
        return False
    return all(_takes_sign(gap, op, others, span) for op in (">", "<"))


def _takes_sign(gap: Expr, op: Op, others: Statement, span: Range) -> bool:
    """Whether the function has that sign somewhere inside, or else is zero at a point that is allowed."""
    var, setting, weak = span.var, span.outside, ">=" if op == ">" else "<="
    # Dividing by 1 keeps a real value from being read as an integer exponent.
    for end in (tree.Div(end, tree.ONE) for end in (span.lower, span.upper) if end not in INFINITIES):
        up_to = setting.within(var, tree.any_of([compare(var, "=", end), tree.all_of(span.contains(var))]))
        there = at(compare(gap, weak if setting.shows(at(others, var, end)) else op), var, end)  # type: ignore[arg-type]
        if setting.shows(there) and has_no_jumps(gap, var, up_to):
            return True
    if any(_eventually(compare(gap, op), end, setting) for end in approaches(span)):
        return True
    return any(
        setting.shows(tree.all_of([*span.contains(point), at(compare(gap, weak), var, tree.Div(point, tree.ONE))]))  # type: ignore[arg-type]
        for point in _samples(unguarded(gap), span)
    )


def _samples(gap: Expr, span: Range) -> Iterator[Expr]:
    centre = middle(span.lower, span.upper)
    yield centre
    with suppress(NoMethod):
        yield from roots(derivative(gap, span.var), span.var, span.inside)
    for step in range(1, GRID):
        if span.lower in INFINITIES or span.upper in INFINITIES:
            start = next((end for end in (span.lower, span.upper) if end not in INFINITIES), centre)
            yield from (start + sign * tree.as_expr(2**step) / 2 ** (GRID // 2) for sign in (1, -1))
        else:
            yield span.lower + (span.upper - span.lower) * step / GRID
