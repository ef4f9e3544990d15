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
    strict: bool
    written: tuple[Statement, ...]


class Alternative(NamedTuple):
    conditions: tuple[Statement, ...]
    payoffs: tuple[Expr, ...] = ()


def solutions(unknowns: Sequence[Var], given: Sequence[Statement], region: Region) -> tuple[list[Candidate], Statement]:
    """The candidates, and where they may not be the whole truth. Every choice maximises."""
    choices = [s for s in given if isinstance(s, t.Optimal)]
    plain = [part for s in given if not isinstance(s, t.Optimal) for part in t.conjuncts(s)]
    sure = [*plain, *(part for choice in choices for part in t.conjuncts(choice.constraint))]
    doubts: list[Statement] = []
    groups = []
    for condition in (
        t.all_of(s for s in plain if not isinstance(s, t.ForAll)),
        *(s for s in plain if isinstance(s, t.ForAll)),
        *choices,
    ):
        bounds = [s for s in sure if _is_bound(s) and not holds_any(s, getattr(condition, "chosen", ()))]
        around = region.given(*(bounds if isinstance(condition, t.Optimal | t.ForAll) else ()))
        found = list(_alternatives(condition, around))
        doubts += [some(unknowns, [*around.since(region), *one.conditions], region) for one, gap in found if gap]
        groups.append(
            [one._replace(conditions=(*around.since(region), *one.conditions)) for one, gap in found if not gap]
        )
    candidates = []
    for system in _systems(groups, Alternative(()), region):
        for case in eliminated(region, system.conditions, unknowns):
            payoffs = tuple(t.substitute(payoff, case.values) for payoff in system.payoffs)
            needs, strict = list[Statement](), False
            for choice, payoff in zip(choices, payoffs, strict=True):
                there = region.given(*case.conditions, *needs)
                best = where_best(*_deviations(choice, case, unknowns), payoff, there)
                needs += best.needs
                strict = strict or (best.strict and set(choice.chosen) == set(unknowns))
                if FALSE in needs:
                    break
                if best.doubt != FALSE:
                    doubts.append(some(case.free, [*case.conditions, best.doubt], region))
            else:
                written = tuple(s for s in (*map(unguarded, plain), *system.conditions) if is_equation(s))
                candidates += [
                    Candidate(one, tuple(t.substitute(p, one.values) for p in payoffs), strict, written)
                    for one in _narrowed(case, needs, region)
                ]
            # Where the only best choice has been found, the other cases hold no solution.
            only = [one.case for one in candidates if one.strict and not one.case.free]
            if only and region.shows(t.any_of(region.total(case.conditions) for case in only)):
                return candidates, t.any_of(doubts)
    return candidates, t.any_of(doubts)


def _is_bound(statement: Statement) -> bool:
    plain = (Compare, Var, t.Num, t.Add, t.Neg, t.Mul, t.Div)
    return all(isinstance(node, plain) for node in t.walk(statement)) and not is_equation(statement)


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
                yield Alternative((*outer, *point.conditions), (programme.objective,)), None


def _systems(groups: list[list[Alternative]], chosen: Alternative, region: Region) -> Iterator[Alternative]:
    if not groups:
        yield chosen
    elif not region.given(*chosen.conditions).is_empty(hard=False):
        for one in groups[0]:
            joined = Alternative((*chosen.conditions, *one.conditions), (*chosen.payoffs, *one.payoffs))
            yield from _systems(groups[1:], joined, region)


def _deviations(choice: t.Optimal, case: Case, unknowns: Sequence[Var]) -> tuple[t.Optimal, dict[Var, Expr]]:
    """The choice in variables of its own, with the other unknowns as the case has them; and the case's own choice."""
    own = {var: t.fresh(var, choice, *unknowns, *case.conditions, *case.values.values()) for var in choice.chosen}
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
                yield from _narrowed(merged.replacing(edge, []), [replace(edge, op=op)], region)  # type: ignore[arg-type]
