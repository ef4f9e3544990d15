"""The solutions of a `solve` line as one expression for each unknown, which is undefined unless there is just one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from proofs_check.choices.candidates import Candidate
from proofs_check.choices.concavity import crosses_one_way
from proofs_check.choices.crossing import has_root
from proofs_check.choices.equations import Case
from proofs_check.choices.peaks import is_attained
from proofs_check.choices.projection import exists, some
from proofs_check.choices.region import Region, holds_any, is_equation
from proofs_check.choices.stationary import is_linear
from proofs_check.provers.base import features
from symbolic import tree as t
from symbolic.algebra.differentiate import NOT_KNOWN, derivative, smoothness
from symbolic.domain import conditions
from symbolic.tree import FALSE, TRUE, Compare, Expr, Statement, Var, compare

NOWHERE = t.Guarded(t.ZERO, FALSE)
_PIECEWISE = {"Cases", "abs", "max", "min"}
Row = tuple[Statement, tuple[Expr, ...]]


class Table(NamedTuple):
    """The first row whose test holds gives the values. Where none does, there are none or `several`."""

    rows: list[Row]
    several: Statement = FALSE


def readable(statement: Statement) -> Statement:
    """With `a - b > 0` as `a > b`."""
    if isinstance(statement, t.And | t.Or | t.Not | t.Implies):
        return statement.map(readable)
    if not isinstance(statement, Compare) or statement.right != t.ZERO:
        return statement
    left, op = statement.left, statement.op
    left, op = (left.arg, t.MIRRORED[op]) if isinstance(left, t.Neg) else (left, op)
    terms = left.terms if isinstance(left, t.Add) else (left,)
    negative = [term for term in terms if isinstance(term, t.Neg) or (isinstance(term, t.Num) and term.value < 0)]
    return Compare(t.add(*(term for term in terms if term not in negative)), op, t.add(*(-term for term in negative)))


def _under_one_root(node: t.Node) -> t.Node:
    roots = [part for part in node.children if isinstance(node, t.Mul) and isinstance(part, t.Root) and part.index == 2]
    if len(roots) < 2 or not isinstance(node, t.Mul):
        return node
    joined = t.Root(t.multiply(*(root.arg for root in roots)))
    return t.multiply(*(factor for factor in node.factors if factor not in roots), joined)


def column(rows: Iterable[Row], position: int) -> Expr:
    branches: list[tuple[Statement, Expr]] = []
    for written, values in rows:
        test, value = readable(written), t.rewrite(values[position], _under_one_root)
        if branches and branches[-1][1] == value:
            branches[-1] = (TRUE if test == TRUE else t.any_of([branches[-1][0], test]), value)
        elif test != FALSE:
            branches.append((test, value))
        if test == TRUE:
            break
    match branches:
        case [(t.Truth(True), value)]:
            return value
    return t.Cases(tuple(branches)) if branches else NOWHERE


def completed(rows: list[Row], region: Region) -> list[Row]:
    """With `otherwise` for the last test, if some test is sure to hold."""
    if rows and (rows[-1][0] == TRUE or region.shows(t.any_of(test for test, _ in rows), hard=True)):
        return [*rows[:-1], (TRUE, rows[-1][1])]
    return rows


def _is_a_range(case: Case) -> bool:
    """Whether its free unknowns fill an open set, so that it never has just one tuple."""
    held = [s for s in case.conditions if holds_any(s, case.free)]
    return any(var.kind == "real" for var in case.free) and all(
        isinstance(s, Compare) and s.op in (">", "!=") and all(smoothness(s.left, var) == TRUE for var in case.free)
        for s in held
    )


def only_solution(node: t.Solution, candidates: Sequence[Candidate], region: Region) -> Table:
    unknowns = node.variables
    ranges = [one.case for one in candidates if _is_a_range(one.case)]
    several = [some(case.free, case.conditions, region) for case in ranges]
    implicit = [one for one in candidates if one.case.free and one.case not in ranges]
    closed: dict[tuple[Expr, ...], list[Candidate]] = {}
    for one in (one for one in candidates if not one.case.free):
        closed.setdefault(tuple(one.case.values[var] for var in unknowns), []).append(one)
    tests = {values: _either([one.case for one in group], region) for values, group in closed.items()}
    rows: list[Row] = []
    for values, test in tests.items():
        there, alone = region.given(test), list[Statement]()
        if not all(one.strict for one in closed[values]):
            rivals = [*several, *(_beside(values, other, tests[other], there) for other in tests if other != values)]
            rivals += [_other_than(values, unknowns, one.case, there) for one in implicit if not one.strict]
            rivals = [there.total(there.reduced([rival], hard=True)) for rival in rivals]
            alone = [t.negate(rival) for rival in rivals if not there.given(rival).is_empty()]
        if FALSE not in (needed := region.reduced([test, *alone], hard=True) if alone else [test]):
            rows.append((region.total(needed), values))
        if alone:
            several.append(region.total(region.reduced([test, t.negate(t.all_of(alone))], hard=True)))
    rows.sort(key=lambda row: any(map(is_equation, t.conjuncts(row[0]))))
    if implicit:
        # Where a closed form is a solution and has lost its row, there are several.
        clear = [t.negate(s) for s in several if s != FALSE]
        rest = region.given(*clear, *(t.negate(test) for test in tests.values()))
        rows.append((t.all_of(clear), _implied(node, implicit, rest.since(region), region)))
    return Table(completed(rows, region), t.any_of(several))


def _either(cases: list[Case], region: Region) -> Statement:
    test = t.any_of(region.total(case.conditions) for case in cases)
    return TRUE if len(cases) > 1 and region.shows(test, hard=True) else test


def _beside(values: Sequence[Expr], others: Sequence[Expr], test: Statement, region: Region) -> Statement:
    """Where another candidate is a solution too, and is not the same tuple."""
    both = region.given(test)
    if both.is_empty():
        return FALSE
    same = both.simplified(t.all_of(compare(a, "=", b) for a, b in zip(values, others, strict=True)), hard=True)
    return (
        test
        if FALSE in same or both.given(*same).is_empty()
        else region.total([test, t.negate(both.total(same))])
        if same
        else FALSE
    )


def _other_than(values: Sequence[Expr], unknowns: Sequence[Var], case: Case, region: Region) -> Statement:
    differs = t.any_of(
        compare(case.values.get(var, var), "!=", value) for var, value in zip(unknowns, values, strict=True)
    )
    return (
        FALSE if region.given(*case.conditions, differs).is_empty() else exists(case.free, [*case.conditions, differs])
    )


def _implied(
    node: t.Solution, found: Sequence[Candidate], reached: list[Statement], region: Region
) -> tuple[Expr, ...]:
    """`reached` says where the values are asked for."""
    unknowns = node.variables
    if len(found) == 1:
        free, values, statements = (
            found[0].case.free,
            found[0].case.values,
            _as_written(found[0], region.given(*reached)),
        )
        unique = found[0].strict or _has_one_at_most(free, statements, region.given(*reached))
    else:
        cases = (
            [*one.case.conditions, *(compare(var, "=", value) for var, value in one.case.values.items())]
            for one in found
        )
        free, values, statements = unknowns, {}, [t.any_of(map(region.total, cases))]
        unique = all(one.strict for one in found)
    there = region.given(*reached)
    is_met = is_attained(node, region) or (len(free) == 1 and has_root(free[0], statements, there))
    is_met = is_met or there.shows(exists(free, statements), hard=True)
    names = tuple(node.names[unknowns.index(var)] for var in free)
    exists_at, condition = t.all_of(reached) if is_met else FALSE, t.all_of([*reached, *statements])
    members = {var: t.Implied(free, condition, n, names, exists_at, unique) for n, var in enumerate(free)}
    closed = (t.substitute(values.get(var, var), members) for var in unknowns)
    needed = t.Defined(members[free[0]])
    return tuple(
        value if "Implied" in {type(n).__name__ for n in t.walk(value)} else t.Guarded(value, needed)
        for value in closed
    )


def _as_written(candidate: Candidate, region: Region) -> list[Statement]:
    """Its conditions, with each equation in its first form, whose slope has a meaning, and no needless equality."""
    case = candidate.case
    bounds = [s for s in case.conditions if s not in case.equations]
    inside = region.given(*bounds)
    written = [t.substitute(s, case.values) for s in candidate.written if not features(s) & _PIECEWISE]
    equations = [next((s for s in written if inside.simplified(s) == [e]), e) for e in case.equations]
    whole = inside.given(*equations)
    strict = (compare(s.left, ">") if isinstance(s, Compare) and s.op == ">=" else s for s in bounds)
    return [
        *(tighter if whole.shows(tighter, hard=True) else s for s, tighter in zip(bounds, strict, strict=True)),
        *equations,
    ]


def _has_one_at_most(free: Sequence[Var], statements: list[Statement], region: Region) -> bool:
    equations = [s for s in statements if isinstance(s, Compare) and is_equation(s) and holds_any(s, free)]
    if len(free) == len(equations) == 1:
        (var,), zero = free, equations[0].left - equations[0].right
        bounds = (s for s in statements if isinstance(s, Compare) and s.op in (">", ">="))
        interval = region.given(*(s for s in bounds if is_linear(s.left, free)))
        if all(interval.shows(s, hard=True) for s in (*conditions(zero), smoothness(zero, var))):
            if interval.sign(derivative(zero, var), hard=True):
                return True
            if any(crosses_one_way(zero, var, op, interval, region) for op in ("<", ">")):
                return True
    others = {var: t.fresh(var, *free, *statements, *region.facts) for var in free}
    both = region.given(*statements, *(t.substitute(s, others) for s in statements))
    return all(both.shows(compare(var, "=", other), hard=True) for var, other in others.items())


def doubted(rows: list[Row], doubt: Statement, width: int) -> list[Row]:
    return rows if doubt == FALSE else [(doubt, (NOT_KNOWN,) * width), *rows]
