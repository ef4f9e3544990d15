"""Every tuple that meets the conditions of a `solve` line, in cases.

The first-order and boundary cases of all choosers are solved together, which loses no solution. Each candidate then
gets the conditions under which every choice in it is globally best.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from proofs_check.choices.best import where_best
from proofs_check.choices.equations import Case, eliminated
from proofs_check.choices.identities import where_identical
from proofs_check.choices.peaks import programmes
from proofs_check.choices.pieces import Gap, where_true
from proofs_check.choices.projection import some
from proofs_check.choices.region import BeyondReach, Region, holds_any, is_equation
from proofs_check.choices.stationary import stationary
from symbolic import tree as t
from symbolic.domain import unguarded
from symbolic.tree import FALSE, Compare, Expr, Statement, Var


class Candidate(NamedTuple):
    """Each tuple of the case is a solution. No other is, if `strict`. `written` are its equations before any step."""

    case: Case
    payoffs: tuple[Expr, ...]
    written: tuple[Statement, ...]
    strict: bool = False
    is_concave: bool = False


class Alternative(NamedTuple):
    conditions: tuple[Statement, ...]
    payoffs: tuple[Expr, ...] = ()
    is_rough: bool = False


def solutions(unknowns: Sequence[Var], given: Sequence[Statement], region: Region) -> tuple[list[Candidate], Statement]:
    """The candidates, and where they may not be the whole truth. Every choice maximises."""
    choices = [s for s in given if isinstance(s, t.Optimal)]
    plain = [part for s in given if not isinstance(s, t.Optimal) for part in t.conjuncts(s)]
    identities = [s for s in plain if isinstance(s, t.ForAll)]
    bounds = _bounds(
        [*plain, *(part for choice in choices for part in t.conjuncts(choice.constraint))], unknowns, region
    )
    doubts: list[Statement] = []
    groups = []
    for condition in (t.all_of(s for s in plain if s not in identities), *identities, *choices):
        known = [s for s in bounds if not holds_any(s, getattr(condition, "chosen", ()))]
        known = known if isinstance(condition, t.Optimal | t.ForAll) else []
        found = [
            (one._replace(conditions=(*known, *one.conditions)), gap)
            for one, gap in _alternatives(condition, region.given(*known))
        ]
        doubts += [some(unknowns, one.conditions, region) for one, gap in found if gap]
        groups.append(sorted((one for one, gap in found if not gap), key=lambda one: one.is_rough))
    candidates: list[Candidate] = []
    for system in _systems(groups, Alternative(()), region):
        # Beside a second best choice of a concave payoff there are smooth ones, which have been found by now.
        enough = [one for one in candidates if one.strict or (one.is_concave and system.is_rough and len(given) == 1)]
        tests = [region.total(one.case.conditions) for one in enough if not one.case.free]
        if tests and region.shows(t.any_of(tests), hard=system.is_rough):
            break
        written = tuple(s for s in (*map(unguarded, plain), *system.conditions) if is_equation(s))
        for case in eliminated(region, system.conditions, unknowns):
            payoffs = tuple(t.substitute(payoff, case.values) for payoff in system.payoffs)
            candidates += _where_all_best(Candidate(case, payoffs, written), choices, unknowns, doubts, region)
    return candidates, t.any_of(doubts)


def _where_all_best(
    candidate: Candidate, choices: list[t.Optimal], unknowns: Sequence[Var], doubts: list[Statement], region: Region
) -> Iterator[Candidate]:
    case, needs = candidate.case, list[Statement]()
    for choice, payoff in zip(choices, candidate.payoffs, strict=True):
        best = where_best(*_deviations(choice, case, unknowns), payoff, region.given(*case.conditions, *needs))
        if FALSE in (needs := [*needs, *best.needs]):
            return
        if set(choice.chosen) == set(unknowns):
            candidate = candidate._replace(strict=best.strict, is_concave=best.is_concave)
        doubts += [some(case.free, [*case.conditions, best.doubt], region)] if best.doubt != FALSE else []
    for one in _narrowed(case, needs, region):
        yield candidate._replace(case=one, payoffs=tuple(t.substitute(p, one.values) for p in candidate.payoffs))


def _bounds(sure: list[Statement], unknowns: Sequence[Var], region: Region) -> list[Statement]:
    """Plain inequalities that every solution meets. Each chooser may take for granted those about the others."""
    arithmetic = (Compare, Var, t.Num, t.Add, t.Neg, t.Mul, t.Div)
    plain = [s for s in sure if all(isinstance(node, arithmetic) for node in t.walk(s))]
    inside, tied = region.given(*plain), t.variables_of(*filter(is_equation, plain))
    signs = ((t.compare(var, op) for op in (">", ">=")) for var in unknowns if var in tied)
    shown = (next((sign for sign in options if inside.shows(sign)), t.TRUE) for options in signs)
    return t.conjuncts(t.all_of([*(s for s in plain if not is_equation(s)), *shown]))


def _alternatives(condition: Statement, region: Region) -> Iterator[tuple[Alternative, Gap | None]]:
    if isinstance(condition, t.ForAll):
        yield from ((Alternative(tuple(found)), gap) for found, gap in where_identical(condition, region))
    elif not isinstance(condition, t.Optimal):
        yield from ((Alternative(tuple(part.since(region))), gap) for part, gap in where_true(condition, region))
    else:
        for outer, programme, gap in programmes(condition, region):
            if gap is Gap.NOT_KNOWN:
                yield Alternative((*outer, *programme.constraints)), gap
            for point in () if gap else stationary(programme, region.given(*outer)):
                yield Alternative((*outer, *point.conditions), (programme.objective,), point.is_rough), None


def _systems(groups: list[list[Alternative]], chosen: Alternative, region: Region) -> Iterator[Alternative]:
    if not groups:
        yield chosen
    elif not region.given(*chosen.conditions).is_empty(hard=False):
        for one in groups[0]:
            joined = Alternative((*chosen.conditions, *one.conditions), (*chosen.payoffs, *one.payoffs), one.is_rough)
            yield from _systems(groups[1:], joined, region)


def _deviations(choice: t.Optimal, case: Case, unknowns: Sequence[Var]) -> tuple[t.Optimal, dict[Var, Expr]]:
    """The choice in variables of its own, with the other unknowns as the case has them; and the case's own choice."""
    taken = (choice, *unknowns, *case.conditions, *case.values.values())
    # Where the case holds no unknown, the same names let earlier answers serve again.
    own = {var: t.fresh(var, *taken) if case.free else var for var in choice.chosen}
    return t.substitute(choice, case.values | own), {own[var]: case.values.get(var, var) for var in choice.chosen}


def _narrowed(case: Case, needs: list[Statement], region: Region) -> Iterator[Case]:
    """The case under further conditions. A range of tuples is cut into its inside and its edges."""
    there = region.given(*case.conditions)
    if not case.free:
        if not there.given(*needs).is_empty():
            yield replace(case, conditions=tuple(region.reduced([*case.conditions, *needs], hard=True)))
        return
    for part, gap in where_true(t.all_of(needs), there):
        if gap:
            raise BeyondReach("it is not known where a candidate is best")
        for inner in eliminated(region, part.since(region), case.free) if needs else [case]:
            values = {var: t.substitute(value, inner.values) for var, value in case.values.items()} | inner.values
            merged = replace(inner, values=values)
            weak = (s for s in inner.conditions if isinstance(s, Compare) and s.op == ">=" and holds_any(s, inner.free))
            is_whole = any(var.kind == "integer" for var in inner.free)
            if inner.equations or is_whole or (edge := next(weak, None)) is None:
                yield merged
                continue
            for op in (">", "="):
                yield from _narrowed(merged.replacing(edge, []), [replace(edge, op=op)], region)
