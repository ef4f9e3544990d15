"""What an expression may equal. A value with corners becomes one table, with as few cases as will do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from proofs_check.choices.forms import NOWHERE
from proofs_check.choices.pieces import Gap, formulas, pieces
from proofs_check.choices.region import Region, is_equation
from proofs_check.derivation.answers import Answer
from proofs_check.derivation.forms import Workings
from proofs_check.provers.base import features
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.tidy import length
from symbolic.domain import conditions, unguarded
from symbolic.tree import FALSE, TRUE, Expr, Statement

Conditions = list[Statement]


def expression_answers(asked: Expr, workings: Workings) -> Iterator[Answer]:
    value = workings.value(asked)
    if value == NOWHERE:
        return
    if "Cases" in features(value) and not isinstance(value, t.Matrix):
        yield from workings.ladder.guarded(lambda: list(_in_cases(asked, value, workings))) or ()
    for form in chain(workings.forms(asked), [t.INFINITY, -t.INFINITY] * isinstance(asked, t.Limit)):
        yield Answer(t.Compare(asked, "=", form), t.Compare(asked, "=", form))


def where_defined(answer: Answer, workings: Workings) -> Answer:
    """The same, on the conditions under which it has a meaning, as an author would state them."""
    needed = conditions(workings.worked_out(answer.statement))
    if workings.zeros or not all(isinstance(condition, t.Compare) for condition in needed):
        return answer
    region = workings.region.given(workings.worked_out(answer.where))
    where = t.all_of(region.reduced(needed, hard=True))
    tidy = workings.tidier([answer.statement])
    return answer._replace(where=t.all_of([answer.where, *(workings.condition(s, tidy) for s in t.conjuncts(where))]))


def _in_cases(asked: Expr, value: Expr, workings: Workings) -> Iterator[Answer]:
    region, tidy = workings.region, workings.tidier([asked])
    found = _around_names(asked, value, region) if workings.zeros else pieces(value, region)
    parts = [(part, formula) for part, formula in found if not part.is_empty()]
    rows = _merged([(part.since(region), formula) for part, formula in parts if not isinstance(formula, Gap)], region)
    if not rows or not all(workings.is_closed(formula, asked) for formula in rows):
        return
    is_whole = not any(isinstance(formula, Gap) for _, formula in parts)
    where = TRUE if is_whole else union([one for group in rows.values() for one in group], region)
    tests = {formula: workings.condition(union(group, region), tidy) for formula, group in rows.items()}
    # The interior case comes first, and the case that is hardest to describe last.
    order = sorted(rows, key=lambda f: (isinstance(tests[f], t.Or), isinstance(f, t.Num), -length(f)))
    layouts = [workings.layouts(formula, tidy) for formula in order]
    for chosen in dict.fromkeys(tuple(forms[n] for forms in layouts) for n in (0, -1)):
        branches = [(tests[formula], form) for formula, form in zip(order, chosen, strict=True)]
        if is_whole and isinstance(branches[-1][0], t.Or):
            branches[-1] = (TRUE, branches[-1][1])
        statement = t.Compare(asked, "=", t.Cases(tuple(branches)) if branches[1:] else chosen[0])
        yield Answer(statement, statement, workings.condition(where, tidy))


def _around_names(asked: Expr, value: Expr, region: Region) -> Iterator[tuple[Region, Expr | Gap]]:
    """Where a name without a closed form has a value is left to the referee. A derivative leaves out the corners."""
    for part, formula in formulas(unguarded(value), region):
        weak = [s for s in part.since(region) if isinstance(s, t.Compare) and s.op == ">="]
        edges = weak if isinstance(asked, t.Derivative) else []
        yield part.given(*(t.compare(s.left, ">") for s in edges)), formula
        yield from ((part.given(t.compare(s.left, "=")), Gap.NOT_KNOWN) for s in edges)


def _merged(rows: list[tuple[Conditions, Expr]], region: Region) -> dict[Expr, list[Conditions]]:
    """A case on a boundary goes to a formula that agrees with it there."""
    merged: dict[Expr, list[Conditions]] = {}
    for given, formula in sorted(rows, key=lambda row: any(map(is_equation, row[0]))):
        there = region.given(*given)
        is_thin = any(map(is_equation, given))
        alike = (old for old in merged if rational.is_zero(old - formula) or (is_thin and _agree(old, formula, there)))
        merged.setdefault(next(alike, formula), []).append(given)
    return merged


def _agree(first: Expr, second: Expr, region: Region) -> bool:
    return not features(first, second) & {"Call"} and region.shows(t.Compare(first, "=", second), hard=True)


def union(cases: Sequence[Conditions], region: Region) -> Statement:
    """As one list of conditions, if some of their own, or the weak forms of those, say the same."""
    cases = [region.reduced(case, hard=True) for case in cases]
    either = t.any_of(t.all_of(case) for case in cases)
    if len(cases) < 2:
        return either
    compared = [s for case in cases for s in case if isinstance(s, t.Compare)]
    options = [t.compare(s.left, op) for s in compared for op in (s.op, ">=", "!=")]
    shared = [s for s in dict.fromkeys(options) if all(region.given(*case).shows(s, hard=True) for case in cases)]
    if region.given(*shared).shows(either, hard=True) and FALSE not in (hull := region.reduced(shared, hard=True)):
        return t.all_of(hull)
    for n, case in enumerate(cases):
        for m in range(n if len(cases) > 2 else 0):
            if not isinstance(pair := union([cases[m], case], region), t.Or):
                return union([t.conjuncts(pair), *(c for k, c in enumerate(cases) if k not in (m, n))], region)
    return either
