"""Sines and cosines by the addition formulas: as complex numbers, the points (cos, sin) multiply when angles add."""

from __future__ import annotations

from fractions import Fraction

from symbolic.algebra import rational
from symbolic.algebra.lattice import Lattice
from symbolic.tree import ONE, PI, ZERO, Apply, Expr, Root, apply, as_expr

Point = tuple[Expr, Expr]

_HALF, _ROOT_2, _ROOT_3 = as_expr(Fraction(1, 2)), Root(as_expr(2)), Root(as_expr(3))
_FRACTIONS_OF_PI: dict[int, Point] = {
    1: (-ONE, ZERO),
    2: (ZERO, ONE),
    3: (_HALF, _ROOT_3 / 2),
    4: (_ROOT_2 / 2, _ROOT_2 / 2),
    6: (_ROOT_3 / 2, _HALF),
}


def cosine_and_sine(angle: Expr, lattice: Lattice) -> Point:
    """In terms of the lattice's steps. `angle` is in rational normal form."""
    steps = lattice.steps(lattice.coordinates(angle))
    if steps is None:
        return apply("cos", angle), apply("sin", angle)
    cosine, sine = ONE + ZERO, ZERO + ZERO
    for element, divisions, count in steps:
        across, up = _step(element, divisions)
        up = up if count > 0 else -up
        for _ in range(abs(count)):
            cosine, sine = rational.normal(cosine * across - sine * up), rational.normal(sine * across + cosine * up)
    return cosine, sine


def _step(element: Expr, divisions: int) -> Point:
    if element == PI and divisions in _FRACTIONS_OF_PI:
        return _FRACTIONS_OF_PI[divisions]
    match angle := rational.normal(element / divisions):
        case Apply("arctan", (slope,)):
            return 1 / Root(1 + slope**2), slope / Root(1 + slope**2)
        case Apply("arcsin", (sine,)):
            return Root(1 - sine**2), sine
        case Apply("arccos", (cosine,)):
            return cosine, Root(1 - cosine**2)
    return apply("cos", angle), apply("sin", angle)
