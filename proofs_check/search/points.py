"""Exact points of a region: rationals, then closed forms, algebraic numbers or small boxes for what equations fix."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import islice, pairwise
from math import lcm
from random import Random
from typing import Any

from flint import arb, arb_mat, ctx, fmpq, fmpz_poly

from numeric.kernel import Algebraic, Undefined, Unknown
from numeric.kernel.evaluator import Evaluator
from numeric.kernel.scalars import ball, dyadic, fraction, rational, signs
from numeric.kernel.witness import Interval, Witness, jacobian
from numeric.roots import certified_root
from numeric.sampling.region import EDGE, Coordinate, Region, ends, placed, position, simplest_near
from numeric.value import NotConverged
from proofs_check.search.closed_values import folded, printable
from symbolic import tree as t
from symbolic.algebra import rational as polynomials
from symbolic.tree import Expr, Var

Values = dict[Var, Any]

_BITS = 192
_BOX_DIGITS = 15
_MAX_DEGREE = 40
_SCAN = (-40, -24, -14, -9, -6, -4, -3, -2, -1, -0.5, 0, 0.5, 1, 2, 3, 4, 6, 9, 14, 24, 40)
_NO_POINT = (Undefined, Unknown, NotConverged, ZeroDivisionError, polynomials.TooLarge)


def draws(dimension: int, rng: Random) -> Iterator[tuple[list[float], float]]:
    """Coordinates, each with how roughly to round it. Plain points come first; then ties, edges and other scales."""
    yield [0.0] * dimension, 0.2
    for _ in range(2 if dimension else 0):
        yield [rng.gauss(0, 1) for _ in range(dimension)], 0.2
    while dimension:
        spread, tied, edged = rng.choice((0.7, 1, 1, 2, 4)), rng.choice((0, 0, 0.5, 1)), rng.choice((0, 0, 0.3))
        common = rng.gauss(0, spread)
        u = [common if rng.random() < tied else rng.gauss(0, spread) for _ in range(dimension)]
        yield [rng.choice((-EDGE, EDGE)) if rng.random() < edged else x for x in u], rng.choice((0.4, 0.2, 0.05))


def tamed(region: Region, coordinates: Sequence[float]) -> list[float]:
    """The coordinates, kept from an edge where the variable has no closed one."""
    return [
        u / 8 if abs(u) == EDGE and not may_end_at(step, u) else u
        for step, u in zip(region.steps, coordinates, strict=True)
    ]


def may_end_at(step: Coordinate, u: float) -> bool:
    """Whether the range may include its end on that side."""
    closed = (bound.slope for bound in step.bounds if not bound.strict)
    return any(not isinstance(slope, t.Num) or (slope.value > 0) == (u < 0) for slope in closed)


def point(region: Region, coordinates: Sequence[float], tolerance: float, given: Values | None = None) -> Values | None:
    with suppress(*_NO_POINT), ctx.workprec(_BITS):
        values = placed(region, coordinates, tolerance, given or {})
        return None if values is None else completed(region, values)
    return None


def drawn(region: Region, rng: Random, count: int) -> Iterator[Values | None]:
    for coordinates, tolerance in islice(draws(len(region.steps), rng), count):
        yield point(region, tamed(region, coordinates), tolerance)


def completed(region: Region, start: Values) -> Values | None:
    """The point with these free values. The unknowns of the region's equations move to a root close by."""
    if not (region.equations or region.solved) and all(isinstance(x, Fraction) for x in start.values()):
        return start
    with suppress(*_NO_POINT), ctx.workprec(_BITS):
        own = {step.var for step in region.steps}
        start = {v: (x.lower + x.upper) / 2 if isinstance(x, Interval) else x for v, x in start.items()}
        loose = {var for var in own if isinstance(start.get(var), Expr) and not isinstance(start[var], t.Pow)}
        values = {var: _tidy(x, start) if var in loose else x for var, x in start.items()}
        if region.equations:
            values.update(_roots(region, values))
        at = Evaluator(values)
        for var, value in region.solved:
            values[var] = folded(value, values, at)
        if any(isinstance(values[step.var], arb) for step in region.roots):
            box = boxed(values)
            return box and values | {var: box[var] for var in own | dict(region.solved).keys()}
        return values
    return None


def _tidy(value: Expr, values: Values) -> Fraction | Expr:
    return folded(value, values) if t.free_variables(value) else _tidy_number(value)


@lru_cache(maxsize=256)
def _tidy_number(value: Expr) -> Fraction | Expr:
    return folded(value, {})


def approximately(var: Var, values: Values) -> Fraction:
    if (
        isinstance(known := values[var], Fraction)
        and known.denominator.bit_length() + known.numerator.bit_length() < _BITS
    ):
        return known
    with ctx.workprec(_BITS):
        value = Witness(values).evaluator().value(var)
        return printable(value if isinstance(value, fmpq) else dyadic(ball(value)))


def _around(centre: Fraction) -> Interval:
    """A decimal interval with the number well inside it."""
    digits = (centre.numerator.bit_length() - centre.denominator.bit_length()) * 3 // 10
    unit = Fraction(10) ** (digits - _BOX_DIGITS)
    nearest = round(centre / unit)
    return Interval((nearest - 1) * unit, (nearest + 1) * unit)


def boxed(values: Values) -> Values | None:
    """The point with each irrational value replaced by a small interval, in which the kernel looks for a root."""
    with suppress(*_NO_POINT):
        return {var: x if isinstance(x, Fraction) else _around(approximately(var, values)) for var, x in values.items()}
    return None


def _roots(region: Region, values: Values) -> Values:
    unknowns = [step.var for step in region.roots]
    binders = (node for node in t.walk(*region.equations) if isinstance(node, t.Integral | t.Limit))
    if any(t.free_variables(binder) & {*unknowns} for binder in binders):
        raise Unknown("the kernel certifies no root of an integral or a limit")
    if len(unknowns) == 1:
        if (exact := _polynomial_root(region.equations[0], region.roots[0], values)) is not None:
            return {unknowns[0]: exact}
        near = [_bracketed_root(region.equations[0], region.roots[0], values)]
    else:
        near = _newton(region.equations, unknowns, values)
    plain = [simplest_near(x, (1 + abs(x)) / 10**28) for x in near]
    return {
        var: guess if guess.denominator < 10**8 and abs(guess) < 10**8 else arb(rational(x))
        for var, x, guess in zip(unknowns, near, plain, strict=True)
    }


def _polynomial_root(equation: Expr, step: Coordinate, values: Values) -> Fraction | Algebraic | None:
    """The root in the variable's range that is nearest to its value, if the equation is a rational polynomial."""
    others = {var: t.Num(x) for var, x in values.items() if var != step.var and isinstance(x, Fraction)}
    ring = polynomials.Ring(equation := t.substitute(equation, others))
    if ring.atoms != [step.var]:
        return None
    terms = polynomials.coefficients(ring.expr(ring.quotient(equation).numerator), step.var) or []
    numbers = [term.value for term in terms if isinstance(term, t.Num)]
    if not 1 < len(numbers) <= _MAX_DEGREE:
        return None
    scale = lcm(*(number.denominator for number in numbers))
    lower, upper = ends(step.bounds, Evaluator(values))
    found: list[tuple[Fraction, Fraction | Algebraic]] = []
    for factor, _ in fmpz_poly([int(number * scale) for number in numbers]).factor()[1]:
        coefficients = tuple(int(printable(fmpq(c))) for c in factor.coeffs())
        roots = [fraction(dyadic(root.real)) for root, _ in factor.complex_roots() if root.imag.is_zero()]
        if len(coefficients) == 2:
            found.append((exact := Fraction(-coefficients[0], coefficients[1]), exact))
        else:
            found += [(root, Algebraic(coefficients, *_isolating(root, roots))) for root in roots]
    inside = [
        p for p in found if not ((lower and rational(p[0]) < lower.near) or (upper and rational(p[0]) > upper.near))
    ]
    if not inside:
        raise NotConverged("no root is in range")
    start = approximately(step.var, values)
    return min(inside, key=lambda pair: abs(pair[0] - start))[1]


def _isolating(root: Fraction, roots: list[Fraction]) -> tuple[Fraction, Fraction]:
    unit = Fraction(1, 100)
    while any(0 < abs(other - root) < 2 * unit for other in roots):
        unit /= 10
    return root // unit * unit, root // unit * unit + unit


def _bracketed_root(equation: Expr, step: Coordinate, values: Values) -> Fraction:
    """A root within the change of sign that is nearest to the variable's value."""

    def residual(x: Any) -> arb:
        try:
            return ball(Evaluator({**values, step.var: x}).value(equation))
        except (Undefined, Unknown):
            return arb("nan")

    lower, upper = ends(step.bounds, Evaluator(values))
    start = rational(approximately(step.var, values))
    grid = [position(u, lower and lower.near, upper and upper.near) for u in _SCAN]
    grid += [x for k in (-1, 1) if grid[0] < (x := start * fmpq(1000 + k, 1000)) < grid[-1]]
    sampled = [(x, signs(residual(x))) for x in sorted(grid)]
    known = [(x, side) for x, side in sampled if len(side) == 1]
    changes = [(a, b) for (a, first), (b, second) in pairwise(known) if first != second]
    if not changes:
        raise NotConverged("no change of sign")
    a, b = min(changes, key=lambda pair: max(pair[0] - start, start - pair[1]))
    return certified_root(residual, fraction(a), fraction(b), 32).value


def _newton(equations: Sequence[Expr], unknowns: list[Var], values: Values) -> list[Fraction]:
    x = {var: arb(rational(approximately(var, values))).mid() for var in unknowns}
    for _ in range(25):
        at = Evaluator({**values, **x})
        residuals = arb_mat([[ball(at.value(equation))] for equation in equations])
        move = jacobian(equations, unknowns, at.values).mid().solve(residuals.mid())
        x = {var: (x[var] - move[i, 0]).mid() for i, var in enumerate(unknowns)}
        if all(abs(move[i, 0]) < (1 + abs(x[var])) * 1e-30 for i, var in enumerate(unknowns)):
            return [fraction(dyadic(x[var])) for var in unknowns]
    raise NotConverged("Newton's method did not settle")
