"""Proves `exists` by naming a value. The candidates are untrusted: the ladder checks each one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from proofs_check.provers.base import NORMAL, Goal, Ladder, Proof, proof
from proofs_check.provers.calculus.branching import in_every_case
from proofs_check.provers.calculus.existence import ExistenceGoal
from proofs_check.provers.calculus.pieces import middle
from proofs_check.provers.calculus.roots import roots
from proofs_check.provers.calculus.setting import INFINITIES, NoMethod, RangeFacts, at, moves
from symbolic import tree
from symbolic.algebra import rational
from symbolic.algebra.differentiate import derivative
from symbolic.domain import unguarded
from symbolic.tree import ONE, ZERO, Compare, Exists, Expr, Statement

MAX_CANDIDATES = 14


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not isinstance(claim := goal.target, Exists):
        return None
    setting = RangeFacts(goal.facts, ladder, effort=min(ladder.effort, NORMAL))
    searches = [ExistenceGoal.of(claim, var, setting) for var in claim.variables]
    # An equation that can be solved says which variable to take first.
    searches.sort(key=lambda search: not any(rational.solve_linear(gap, search.var) for gap in search.equations))
    found = in_every_case(lambda case: _has_witness(searches[0], case), setting)
    return setting.proof("an explicit value") if found else None


def _has_witness(search: ExistenceGoal, setting: RangeFacts) -> bool:
    tried: set[Expr] = set()
    for value in _candidates(search, setting):
        for candidate in _of_the_right_kind(rational.normal(value), search):
            if candidate not in tried and len(tried) < MAX_CANDIDATES:
                tried.add(candidate)
                if _holds_at(candidate, search, setting):
                    return True
    return False


def _holds_at(value: Expr, search: ExistenceGoal, setting: RangeFacts) -> bool:
    there: Statement = tree.all_of([tree.Defined(value), *(at(part, search.var, value) for part in search.parts)])
    if search.others:
        there = Exists(search.others, tree.TRUE, there)
    elif not setting.ladder.plausible(setting.facts, there):
        return False
    found = setting.ladder.prove(setting.facts, there, setting.effort)
    if found:
        setting.used.append(proof("", found, about=(search.var, value)))
    return found is not None


def _of_the_right_kind(value: Expr, search: ExistenceGoal) -> list[Expr]:
    if search.var.kind == "integer":
        return [value] if tree.is_integer(value) else [tree.apply("floor", value), tree.apply("floor", value) + 1]
    # A real variable set to 0 is not the literal 0 of 0^0 = 1.
    exponents = (part.exponent for part in tree.walk(*search.parts) if isinstance(part, tree.Pow))
    return [tree.Div(value, ONE) if any(moves(e, search.var) for e in exponents) else value]


def _candidates(search: ExistenceGoal, setting: RangeFacts) -> Iterator[Expr]:
    bounds = (part for part in search.parts if isinstance(part, Compare) and part.op != "=")
    inside = setting.within(search.var, *(unguarded(part) for part in bounds))
    for other in search.others:
        inside = inside.within(other)
    for gap in search.equations:
        if solved := rational.solve_linear(gap, search.var):
            yield solved[0]
        with suppress(NoMethod):
            yield from roots(gap, search.var, inside)
    lower, upper = search.ends(setting)
    yield middle(lower, upper)
    yield from (end + step for end, sign in ((lower, 1), (upper, -1)) if end not in INFINITIES for step in (0, sign))
    yield from (ZERO, ONE)
    for part in search.parts if not search.equations else ():
        if isinstance(part, Compare) and moves(gap := unguarded(part.left - part.right), search.var):
            with suppress(NoMethod):
                yield from roots(derivative(gap, search.var), search.var, inside)
                edges = roots(gap, search.var, inside)
                yield from (edge + step for edge in edges for step in (0, 1, -1))
                yield from ((edge + end) / 2 for edge in edges for end in (lower, upper) if end not in INFINITIES)
