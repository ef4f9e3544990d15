"""Finds values for an unknown function and its derivatives first, and only then a function that takes them.

With a variable for each call, the problem is plain and small. The assumed signs, with the mean value theorem and
Taylor's, bound those variables. A function is then a mixture of the cone's curves at many rates, whose weights solve
a linear system: in floats to choose the curves, and then exactly.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import permutations, product
from math import prod

from numeric.kernel import Undefined, Unknown, evaluate
from numeric.kernel.scalars import fraction
from numeric.rational_matrix import rational_matrix
from proofs_check.search.cones import Cone, Sign
from proofs_check.witness.functions import Function, calls, differentiated, instantiated
from proofs_check.witness.opening import mapped, statements_of
from symbolic import tree as t
from symbolic.tree import Call, Expr, Node, Problem, Statement, Var

_MAX_CALLS = 24
_MAX_RATES = 120
# Beyond this elasticity, of a function or of a derivative, no curve of the cone is sharp enough.
_MAX_ELASTICITY = 16
# Nor can a slope be many times that of a chord from the same point.
_MAX_STEEPNESS = 2
# A curve bends at these multiples of an argument: many for a function of one argument, few for one of more.
_BENDS = tuple(map(Fraction, ("1", "2", "1/2", "3/2", "2/3", "8", "1/8")))
_FEW_BENDS = tuple(map(Fraction, ("1", "4", "1/4")))


@dataclass(frozen=True)
class Jets:
    """`problem` has the variable `values[call]` for each call, whose arguments are written in such variables too."""

    problem: Problem
    values: Mapping[Call, Var]
    cones: Mapping[str, Cone]

    def functions(self, point: Mapping[Var, Fraction]) -> dict[str, Function] | None:
        fitted = {}
        for name, cone in self.cones.items():
            uses = [use for use in self.values if use.name == name]
            if not t.free_variables(t.Add(tuple(self.values[use] for use in uses) + tuple(uses))) <= point.keys():
                return None
            with suppress(Undefined, Unknown):
                rows = [replace(use, args=tuple(_number(arg, point) for arg in use.args)) for use in uses]
                if function := _fitted(cone, rows, [point[self.values[use]] for use in uses]):
                    fitted[name] = function
            if name not in fitted:
                return None
        return fitted


def _number(expr: Expr, point: Mapping[Var, Fraction]) -> t.Num:
    if not isinstance(value := evaluate(expr, point), Fraction):
        raise Unknown
    return t.Num(value)


def _signed(expr: Expr, fact: Sign) -> Statement:
    return t.compare(fact.sign * expr, ">" if fact.strict else ">=")


def _bounds(cone: Cone, uses: Sequence[Call]) -> Iterator[Statement]:
    """What the signs ask of the calls. An argument that is not a number is kept where the signs are assumed."""
    inside = [use for use in uses if t.ZERO not in use.args] or uses
    for fact in cone.signs:
        yield from (t.compare(arg, ">") for use in inside for arg in use.args if t.free_variables(arg))
        # A sign that no call shows is imposed at one point, so that the fitted function has it strictly.
        shown = [use for use in inside if use.orders == fact.orders] or [replace(inside[0], orders=fact.orders)]
        yield from (_signed(use, fact) for use in shown)
        for use, lower in product(shown, cone.signs) if len(cone.xs) == 1 else ():
            below = replace(use, orders=lower.orders)
            if lower.orders[0] + 1 == fact.orders[0] and below in uses:
                yield t.compare(fact.sign * use * use.args[0], "<", _MAX_ELASTICITY * lower.sign * below)
        for a, b in permutations(uses, 2) if len(cone.xs) == 1 else ():
            step, slope = b.args[0] - a.args[0], replace(a, orders=(a.orders[0] + 1,))
            if a.orders == b.orders and slope.orders == fact.orders and uses.index(a) < uses.index(b):
                yield _signed((b - a) * step, fact)
            if a.orders == b.orders and slope.orders == fact.orders and slope in uses:
                yield _signed((_MAX_STEEPNESS * (b - a) - slope * step) * step, fact)
            if a.orders == b.orders and slope in uses and (a.orders[0] + 2,) == fact.orders:
                yield _signed(b - a - slope * step, fact)


def jets(problem: Problem) -> Jets | None:
    """None unless functions occur under a binder only in sign assumptions on the half-line, and some do."""
    cones = {name: Cone(name, statements_of(problem), problem.assumptions) for name in calls(*statements_of(problem))}
    granted = {fact for cone in cones.values() for fact in cone.granted}
    ground = replace(problem, assumptions=tuple(s for s in problem.assumptions if s not in granted))
    statements = statements_of(ground)
    used = calls(*statements)
    bound = any((t.bound_variables(node) or isinstance(node, t.Moment)) for node in t.walk(*statements))
    if bound or not granted or used.keys() != cones.keys() or not all(cone.half for cone in cones.values()):
        return None
    bounds = dict.fromkeys(bound for name, uses in used.items() for bound in _bounds(cones[name], uses))
    values: dict[Call, Var] = {}

    def freed(node: Node) -> Node:
        return values.setdefault(node, Var(f"#{len(values)}")) if isinstance(node, Call) else node

    plain = mapped(replace(ground, assumptions=(*bounds, *ground.assumptions)), lambda s: t.rewrite(s, freed))
    return Jets(plain, values, cones) if len(values) <= _MAX_CALLS else None


def _rates(rows: Sequence[Call]) -> list[tuple[Fraction, ...]]:
    size = len(rows[0].args)
    points = dict.fromkeys(tuple(abs(x.value) or 1 for x in row.args if isinstance(x, t.Num)) for row in rows)
    bends = product(_BENDS if size == 1 else _FEW_BENDS, repeat=size)
    rates = (tuple(1 / (b * x) for b, x in zip(bend, at, strict=True)) for bend in bends for at in points)
    return list(dict.fromkeys(rates))[:_MAX_RATES]


def _fitted(cone: Cone, rows: Sequence[Call], wanted: Sequence[Fraction]) -> Function | None:
    """A function of the cone for which each row, a call at numbers, has its wanted value."""
    import numpy as np

    with np.errstate(all="ignore"):
        chosen = _support(cone, rows, wanted)
    if not chosen:
        return None
    system = [
        [*(_number(instantiated(row, {cone.name: Function(cone.xs, body)}), {}).value for body in chosen), value]
        for row, value in zip(rows, wanted, strict=True)
    ]
    reduced, rank = rational_matrix(system).rref()
    if rank != len(chosen) or any(reduced[n, n] != 1 or reduced[n, rank] < 0 for n in range(rank)):
        return None
    return Function(cone.xs, t.add(*(fraction(reduced[n, rank]) * body for n, body in enumerate(chosen))))


def _support(cone: Cone, rows: Sequence[Call], wanted: Sequence[Fraction]) -> list[Expr]:
    """The curves that have weight in a floating-point solution with none negative, if there is one."""
    import numpy as np
    from scipy.optimize import nnls

    from numeric.sampling import floats

    rates = _rates(rows)
    scales = np.array([[*map(floats.as_float, rate)] for rate in rates]).T
    points = [np.array([[floats.as_float(x.value)] for x in row.args if isinstance(x, t.Num)]) for row in rows]
    columns, labels = [], []
    for body, ways, curved in cone.dictionary:
        used = scales if curved else np.ones((len(cone.xs), 1))
        block = np.array(
            [
                floats.evaluate(differentiated(body, cone.xs, row.orders), dict(zip(cone.xs, used * at, strict=True)))
                * prod(scale**order for scale, order in zip(used, row.orders, strict=True))
                for row, at in zip(rows, points, strict=True)
            ]
        )
        for way, (column, rate) in product(ways, zip(block.T, rates, strict=False)):
            if np.isfinite(column).all() and column.any():
                columns.append(way * column)
                labels.append((way * body, rate if curved else ()))
    target = np.array([floats.as_float(value) for value in wanted])
    if not columns or not np.isfinite(target).all():
        return []
    matrix = np.array(columns).T / (size := np.where(target == 0, 1, abs(target)))[:, None]
    try:
        weights, residual = nnls(matrix / abs(matrix).max(axis=0), target / size)
    except RuntimeError:  # It did not converge.
        return []
    support = [label for label, weight in zip(labels, weights, strict=True) if weight > 1e-11 and residual < 1e-9]
    return [t.substitute(body, {x: r * x for x, r in zip(cone.xs, rate, strict=False)}) for body, rate in support]
