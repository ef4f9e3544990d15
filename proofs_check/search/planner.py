"""Turns constraints into a region: solves the equations, and orders the variables so that inequalities become bounds.

Bounds are passed back to earlier variables by Fourier-Motzkin elimination, so that few ranges turn out empty.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from math import inf
from random import Random
from typing import NamedTuple

from numeric import kernel
from numeric.sampling.region import Bound, Coordinate, Region
from proofs_check.search.isolate import affine, closed_root, degrees, length, linear_root
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.domain import unguarded
from symbolic.tree import Compare, Expr, Statement, Var

_MAX_PAIRS = 12
_MAX_CANCELLING = 100
_MAX_SOLUTION_NODES = 1500
# An integer that counts terms stays below about exp(_COUNTING_REACH).
_COUNTING_REACH = 4.5
_ENDS = frozenset([t.INFINITY, t.Neg(t.INFINITY)])


class _Positive(NamedTuple):
    """expr > 0, or >= 0. A constraint without a `source` is implied or optional."""

    expr: Expr
    strict: bool
    source: Statement | None


@lru_cache(maxsize=1024)
def _gap(comparison: Compare) -> Expr:
    """Positive where an inequality holds. Many regions share a constraint, and so what is known of its gap."""
    left, right = comparison.left, comparison.right
    return right - left if comparison.op in ("<", "<=") else left - right


def _is_finite(statement: Statement, ops: tuple[str, ...]) -> bool:
    return isinstance(statement, Compare) and statement.op in ops and _ENDS.isdisjoint(statement.children)


def _solutions(equation: Expr, order: list[Var], side: int) -> Iterator[tuple[Var, Expr]]:
    """Ways to solve the equation, those that keep values rational first."""
    real = [var for var in order if var.kind != "integer"]
    degree = degrees(equation)
    attempts = [(var, 0) for var in real or order if degree[var] == 1]
    for var, branch in attempts + [(var, side) for var in real if degree[var] in (0, 2)]:
        if (value := _solution(equation, var, branch)) is not None:
            yield var, value


@lru_cache(maxsize=1024)
def _solution(equation: Expr, var: Var, branch: int) -> Expr | None:
    """A linear equation has the one branch 0."""
    with suppress(rational.TooLarge):
        value = closed_root(equation, var, branch) if branch else linear_root(equation, var)
        if value is not None and sum(1 for _ in t.walk(value)) < _MAX_SOLUTION_NODES:
            return t.ZERO if not branch and length(value) <= _MAX_CANCELLING and rational.is_zero(value) else value
    return None


@lru_cache(maxsize=1024)
def _put_in(expr: Expr, var: Var, value: Expr) -> Expr:
    return t.substitute(expr, {var: value}) if var in t.free_variables(expr) else expr


def _spoils(var: Var, value: Expr, others: Sequence[Statement]) -> bool:
    """Whether a constant value breaks a constraint on that variable alone."""
    alone = (other for other in others if t.free_variables(other) == {var})
    return not t.free_variables(value) and any(kernel.Outcome.TRUE not in kernel.truth(s, {var: value}) for s in alone)


def _eliminated(
    equations: list[Expr], variables: list[Var], others: Sequence[Statement], variety: int
) -> tuple[list[tuple[Var, Expr]], dict[Var, Expr]]:
    """The variables that equations give in closed form, in the order found; and an unknown for each equation left."""
    rng = Random(variety)
    noise = {var: rng.random() * 4 * (variety > 1) for var in variables}
    uses = Counter(var for other in others for var in t.free_variables(other))
    burden = {var: uses[var] + noise[var] for var in variables}
    solved: list[tuple[Var, Expr]] = []
    hard: list[Expr] = []
    while equations:
        equations.sort(key=lambda equation: len(t.free_variables(equation)))
        equation = equations.pop(0)
        shared = {var: sum(var in t.free_variables(other) for other in equations + hard) / 8 for var in variables}
        order = sorted(degrees(equation).keys() & {*variables}, key=lambda var: (burden[var] + shared[var], var.name))
        ways = _solutions(equation, order, -1 if variety % 2 else 1)
        if way := next((way for way in ways if not _spoils(*way, others)), None):
            solved.append(way)
            equations, hard = ([_put_in(other, *way) for other in rest] for rest in (equations, hard))
        elif order:
            hard.append(equation)
    unknowns: dict[Var, Expr] = {}
    for equation in hard:
        choices = [var for var in variables if var in degrees(equation) and var not in unknowns and var.kind == "real"]
        if choices:
            unknowns[min(choices, key=lambda var: burden[var])] = equation
    return solved, unknowns


def _implied(bounds: Sequence[Bound]) -> list[_Positive]:
    """That each lower bound is below each upper one, where the slopes are numbers."""
    ends = [(b.slope.value > 0, -b.offset / b.slope, b.strict) for b in bounds if isinstance(b.slope, t.Num)]
    lowers, uppers = ([(end, strict) for low, end, strict in ends if low == side] for side in (True, False))
    pairs = [_Positive(upper - lower, a or b, None) for lower, a in lowers for upper, b in uppers]
    return [pair for pair in pairs if t.free_variables(pair.expr)][:_MAX_PAIRS]


@lru_cache(maxsize=1 << 12)
def _not_affine(expr: Expr) -> frozenset[Var]:
    if isinstance(expr, t.Add | t.Neg):
        return frozenset().union(*map(_not_affine, expr.children))
    return frozenset(var for var in t.free_variables(expr) if not affine(expr, var))


def _ordered(
    variables: list[Var], last: list[Var], constraints: list[_Positive], counting: bool
) -> tuple[list[Coordinate], set[Statement]]:
    """The steps, chosen from the last one back; and the constraints that they enforce."""
    steps: list[Coordinate] = []
    enforced: set[Statement] = set()
    remaining, last = [var for var in variables if var not in last], list(last)

    while pool := last or remaining:
        count: Counter[Var] = Counter()
        awkward: Counter[Var] = Counter()
        for constraint in constraints:
            count.update(t.free_variables(constraint.expr))
            awkward.update(_not_affine(constraint.expr) if constraint.source else ())
        pool.remove(var := min(reversed(pool), key=lambda v: (awkward[v], v.kind == "integer", count[v])))
        bounds, kept = [], []
        for constraint in constraints:
            if var not in t.free_variables(constraint.expr):
                kept.append(constraint)
            elif (line := affine(constraint.expr, var)) and line[0] == t.ZERO:
                kept.append(constraint._replace(expr=line[1]))
            elif line:
                bounds.append(Bound(*line, constraint.strict))
                enforced.update([constraint.source] if constraint.source else [])
        steps.append(Coordinate(var, tuple(bounds), _COUNTING_REACH if counting and var.kind == "integer" else inf))
        constraints = list(dict.fromkeys(kept + _implied(bounds)))
    return steps[::-1], enforced


@lru_cache(maxsize=512)
def weight(plan: Region) -> int:
    """The size of what the equations gave, by which planning and placing a point grow dear."""
    return sum(1 for _ in t.walk(*plan.equations, *(value for _, value in plan.solved)))


@lru_cache(maxsize=512)
def region(
    constraints: tuple[Statement, ...],
    variables: tuple[Var, ...],
    optional: tuple[Statement, ...] = (),
    variety: int = 0,
    counting: bool = False,
) -> Region:
    """A region over `variables`; any others are taken as given. Each `variety` solves the equations its own way.

    `optional` inequalities are kept only where they come easily. `counting` says that integers count terms.
    """
    equalities = tuple(s for s in constraints if isinstance(s, Compare) and _is_finite(s, ("=",)))
    others = tuple(s for s in constraints if s not in equalities)
    equations = [unguarded(_gap(equality)) for equality in equalities]
    solved, unknowns = _eliminated(equations, list(variables), others, variety) if equations else ([], {})
    return _bounded(equalities, others, optional, variables, tuple(solved), tuple(unknowns.items()), counting)


@lru_cache(maxsize=512)
def _bounded(
    equalities: tuple[Statement, ...],
    others: tuple[Statement, ...],
    optional: tuple[Statement, ...],
    variables: tuple[Var, ...],
    solved: tuple[tuple[Var, Expr], ...],
    roots: tuple[tuple[Var, Expr], ...],
    counting: bool,
) -> Region:
    """The region, once its equations are solved. Most varieties solve them alike."""
    required, unknowns = {*others}, dict(roots)
    positives = [
        _Positive(_gap(s), len(s.op) == 1, s if s in required else None)
        for s in dict.fromkeys([*others, *optional])
        if isinstance(s, Compare) and _is_finite(s, ("<", "<=", ">", ">="))
    ]
    for way in solved:
        positives = [_Positive(_put_in(p.expr, *way), p.strict, p.source) for p in positives]
    given = dict(solved)
    steps, enforced = _ordered([var for var in variables if var not in given], list(unknowns), positives, counting)
    weak = {s for s in enforced if isinstance(s, Compare) and len(s.op) == 2}
    return Region(tuple(steps), tuple(unknowns.values()), tuple(reversed(solved)), frozenset([*weak, *equalities]))
