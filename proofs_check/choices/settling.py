"""Settles one expanded `solve` line or extremum under given facts."""

from __future__ import annotations

from proofs_check.choices.candidates import solutions
from proofs_check.choices.forms import Row, Table, column, completed, doubted, only_solution, readable
from proofs_check.choices.peaks import Peak, peaks, programmes
from proofs_check.choices.pieces import Gap, where_true
from proofs_check.choices.preparation import in_roots, prepared, under_roots
from proofs_check.choices.projection import some
from proofs_check.choices.quadratic import linear_solution
from proofs_check.choices.region import BeyondReach, Region, holds_any
from proofs_check.choices.store import Settled
from proofs_check.provers.base import features
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.expand.choices import as_solution
from symbolic.expand.lifting import only_within
from symbolic.latex.printer import latex
from symbolic.tree import FALSE, INFINITY, TRUE, Statement, compare

MAX_REMARK = 240
_STEPS_FOR_A_REMARK = 1500


def settle(node: t.Solution | t.Extremum, region: Region) -> Settled:
    """The region's facts do not hold the unknowns."""
    line = as_solution(node)
    generic = [s for s in _positive_bases(line) if not region.shows(s, hard=True) and not region.given(s).is_empty()]
    outside, region = t.negate(region.total(generic)), region.given(*generic)
    given = [prepared(condition, region) for condition in line.conditions]
    squares = under_roots(given)
    given = [in_roots(condition, squares) for condition in given]
    if isinstance(node, t.Solution) or node.operator.startswith("arg"):
        (table, doubt), width = _best_choices(line, given, region), len(line.variables)
        powers = [2 if var in squares else 1 for var in line.variables]
        table.rows[:] = [
            (test, tuple(v**n for v, n in zip(values, powers, strict=True))) for test, values in table.rows
        ]
    else:
        if not isinstance(given[0], t.Optimal):
            raise BeyondReach("its integer has no small range")
        rows, doubt = (_supremum if node.operator in ("sup", "inf") else _maximum)(line, given[0], region)
        sign = 1 if node.operator in ("max", "sup") else -1
        table, width = Table([(test, (sign * value,)) for test, (value,) in rows]), 1
    rows = doubted(doubted(table.rows, doubt, width), outside, width)
    is_choice = any(isinstance(condition, t.Optimal) for condition in given)
    methods = ("every first-order and boundary case, and global optimality" if is_choice else "elimination",)
    remark = region.work.ladder.guarded(lambda: _remark(table, doubt, region), _STEPS_FOR_A_REMARK) or ""
    return Settled(
        tuple(only_within(column(rows, n), line.names, t.all_of(generic)) for n in range(width)),
        remark,
        methods=methods,
        trusts=frozenset(region.work.trusts),
    )


def _positive_bases(line: t.Solution) -> list[Statement]:
    """A parameter that is raised to a real power is taken to be positive. Elsewhere the solution is not known."""
    powers = (node for node in t.walk(line) if isinstance(node, t.Pow) and not t.is_integer(node.exponent))
    bases = (power.base for power in powers if isinstance(power.base, t.Var) and power.base in t.free_variables(line))
    return [compare(base, ">") for base in dict.fromkeys(bases)]


def _at_once(line: t.Solution, given: list[Statement], region: Region) -> tuple[t.Expr, ...] | None:
    return region.work.ladder.guarded(lambda: linear_solution(line.variables, given, region))


def _best_choices(line: t.Solution, given: list[Statement], region: Region) -> tuple[Table, Statement]:
    if values := _at_once(line, given, region):
        return Table([(TRUE, values)]), FALSE
    candidates, doubt = solutions(line.variables, given, region)
    return only_solution(line, candidates, region), doubt


def _maximum(line: t.Solution, choice: t.Optimal, region: Region) -> tuple[list[Row], Statement]:
    if values := _at_once(line, [choice], region):
        paid = t.substitute(choice.objective, dict(zip(line.variables, values, strict=True)))
        return [(TRUE, (rational.factored(paid),))], FALSE
    candidates, doubt = solutions(line.variables, [choice], region)
    rows: list[Row] = []
    implicit = []
    for one in candidates:
        value = region.given(*one.case.conditions).constant_part(one.payoffs[0], one.case.free)
        if holds_any(value, one.case.free):
            implicit.append(one)
        else:
            rows.append((some(one.case.free, one.case.conditions, region), (rational.factored(value),)))
    if not implicit:
        return completed(rows, region), doubt
    if not all(one.strict for one in implicit):
        raise BeyondReach("the best choice has no closed form, and was not shown to be unique")
    points = only_solution(line, candidates, region).rows
    return [
        (test, (t.substitute(choice.objective, dict(zip(line.variables, point, strict=True))),))
        for test, point in points
    ], doubt


def _supremum(line: t.Solution, choice: t.Optimal, region: Region) -> tuple[list[Row], Statement]:
    found: list[Peak] = []
    undefined, doubts = list[Statement](), list[Statement]()
    for outer, programme, gap in programmes(choice, region):
        if gap:
            (undefined if gap is Gap.UNDEFINED else doubts).append(
                some(choice.chosen, [*outer, *programme.constraints], region)
            )
            continue
        own, is_whole = peaks(programme, region.given(*outer))
        if not is_whole:
            rows, doubt = _maximum(line, choice, region)
            if rows and rows[-1][0] == TRUE and "Implied" not in features(*rows[-1][1]):
                return rows, doubt
            raise BeyondReach("the payoff's limits at the ends of its range were not found")
        found += [peak._replace(when=region.total([*outer, peak.when])) for peak in own]
    bounded = [t.negate(s) for s in (*undefined, *(peak.when for peak in found if peak.value == INFINITY))]
    finite = [peak for peak in found if peak.value != INFINITY]
    rows = []
    for peak in finite:
        greatest = (
            t.Implies(other.when, compare(peak.value, ">=", other.value))
            if other.when != TRUE
            else compare(peak.value, ">=", other.value)
            for other in finite
            if other != peak
        )
        if FALSE not in (needed := region.reduced([*bounded, peak.when, *greatest], hard=True)):
            rows.append((region.total(needed), (peak.value,)))
    return completed(rows, region), t.any_of(doubts)


def _plainest(statement: Statement, region: Region) -> Statement:
    found = [region.reduced(part.since(region), hard=True) for part, _ in where_true(statement, region)]
    cases = t.any_of(t.all_of(one) for one in found if not region.given(*one).is_empty())
    return min(cases, t.all_of(region.reduced([statement], hard=True)), key=lambda form: len(latex(form)))


def _remark(table: Table, doubt: Statement, region: Region) -> str:
    """Says where there is no solution, and where there are several."""
    if (table.rows and table.rows[-1][0] == TRUE) or doubt != FALSE:
        return ""
    none = t.negate(t.any_of([*(test for test, _ in table.rows), table.several]))
    said = []
    for what, where in (("several solutions", table.several), ("no solution", none)):
        if where != FALSE and not region.given(where).is_empty():
            shown = latex(readable(_plainest(where, region)))
            place = (
                ""
                if region.shows(where, hard=True)
                else f" where {shown}"
                if len(shown) <= MAX_REMARK
                else " for some values"
            )
            said.append(what + place)
    return ", and ".join(said)
