"""Numerical calculus. Each method compares two estimates, and is `Unsure` unless they agree."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

from mpmath.calculus.quadrature import GaussLegendre, TanhSinh

from numeric.literal.reals import CLEAR, NOISE, Real, Undefined, Unsure, close, mp, size, total

Function = Callable[[Real], Real]

# With 70 digits, this step leaves 18 of them after four nested differences.
_STEP = mp.mpf(10) ** -13
_AGREEMENT = mp.mpf(10) ** -18
# Irrational, so that a periodic function does not look constant.
_APPROACH = (mp.sqrt(2) / 10**17, mp.sqrt(3) / 10**19, mp.sqrt(5) / 10**21)
_SIDES = {"": (1, -1), "+": (1,), "-": (-1,)}
_NEWTON_STEPS = 30


def derivative(f: Function, x: Real) -> Real:
    here, step = f(x), _STEP * max(1, abs(x))
    try:
        right, left = (f(x + step) - here) / step, (here - f(x - step)) / step
    except Undefined:
        raise Unsure("at the edge of a domain") from None
    if not close(left, right, CLEAR):
        raise Unsure("at a kink")
    return (left + right) / 2


def paths(point: Real, side: str, integer: bool, gaps: Sequence[Real]) -> list[list[Real]]:
    """Ways to approach the point: from each side, or along the even and the odd numbers."""
    if mp.isinf(point):
        far = [mp.sign(point) / gap for gap in gaps]
        return [[2 * mp.floor(x) + parity for x in far] for parity in (0, 1)] if integer else [far]
    return [[point + sign * gap for gap in gaps] for sign in _SIDES[side]]


def limit(f: Function, point: Real, side: str, integer: bool) -> Real:
    try:
        values = [[f(x) for x in path] for path in paths(point, side, integer, _APPROACH)]
    except Undefined:
        raise Unsure("undefined near the limit") from None
    if not all(close(path[0], path[-1], NOISE * 1000) and close(path[1], path[-1], NOISE) for path in values):
        raise Unsure("it does not settle")
    if close(values[0][-1], values[-1][-1], NOISE):
        return total([path[-1] for path in values]) / len(values)
    raise Unsure("it settles twice") if close(values[0][-1], values[-1][-1], CLEAR) else Undefined()


@cache
def _nodes(smooth: bool, degree: int) -> list[tuple[Real, Real]]:
    """On [-1, 1]. Each degree of the tanh-sinh rule keeps the nodes of those before it."""
    if smooth:
        return GaussLegendre(mp).get_nodes(-1, 1, degree, mp.prec)
    levels = (TanhSinh(mp).get_nodes(-1, 1, level, mp.prec * 2 // 3) for level in range(1, degree + 1))
    return [(x, weight / 2**degree) for level in levels for x, weight in level]


def integral(f: Function, lower: Real, upper: Real, is_smooth: Callable[[], bool]) -> Real:
    """`is_smooth` says whether the evaluations so far have met no piecewise function."""
    if lower == upper:
        return mp.zero
    if mp.isinf(lower) and mp.isinf(upper):
        return integral(f, lower, mp.zero, is_smooth) + integral(f, mp.zero, upper, is_smooth)
    if mp.isinf(lower):
        return -integral(f, upper, lower, is_smooth)

    def mapped(u: Real) -> Real:
        if mp.isinf(upper):
            return f(lower + mp.sign(upper) * (1 + u) / (1 - u)) * mp.sign(upper) * 2 / (1 - u) ** 2
        return f(lower + (upper - lower) * (1 + u) / 2) * (upper - lower) / 2

    @cache
    def at(u: Real) -> Real:
        try:
            return mapped(u)
        except Undefined:
            # Undefined just beside the node too, it is so on more than isolated points.
            mapped(u * (1 - _APPROACH[0]) + _APPROACH[1] * (1 - abs(u)))
            raise Unsure("a singular point") from None

    for smooth, degrees in ((True, range(1, 6)), (False, range(3, 7))):
        last = None
        for degree in degrees:
            estimate = total([at(u) * weight for u, weight in _nodes(smooth, degree)])
            if smooth and not is_smooth():
                break
            if last is not None and close(estimate, last, _AGREEMENT):
                return estimate
            last = estimate
    raise Unsure("the quadrature does not settle")


def series(term: Callable[[int], Real], first: int) -> Real:
    """Only one whose terms die out geometrically."""
    terms: list[Real] = []
    for count in (100, 200, 400):
        terms += [term(first + k) for k in range(len(terms), count)]
        early, late = (max(map(size, terms[start : start + 10])) for start in (count // 2, count - 10))
        if late <= early * CLEAR and late < _AGREEMENT**1.5:
            return total(terms)
    raise Unsure("the series does not settle")


def zero(residuals: Callable[[list[Real]], list[Real]], start: list[Real]) -> list[Real]:
    """Newton's method, which must end at a regular root."""
    x, step = mp.matrix(start), _STEP**2
    for _ in range(_NEWTON_STEPS):
        here = mp.matrix(residuals(list(x)))
        moved = [mp.matrix(residuals([v + step * (i == j) for i, v in enumerate(x)])) for j in range(len(start))]
        slopes = mp.matrix([list((column - here) / step) for column in moved]).T
        if slopes.rows != slopes.cols or abs(mp.det(slopes)) < CLEAR**0.5:
            break
        change = mp.lu_solve(slopes, here)
        x -= change
        if size(change) < _STEP**3:
            return list(x)
    raise Unsure("no regular root was found")
