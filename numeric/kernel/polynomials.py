"""Integrands that are polynomials with rational coefficients, whose integrals are exact."""

from __future__ import annotations

from collections.abc import Callable

from flint import arb, fmpq, fmpq_poly

from numeric.kernel.scalars import ANY_SIGN, MAX_BITS, Real, Signs, Unknown, Value

_MAX_DEGREE = 200


def _polynomial(x: Value) -> fmpq_poly:
    if not isinstance(x, Polynomial | fmpq | int):
        raise Unknown("a coefficient is not rational")
    return x.poly if isinstance(x, Polynomial) else fmpq_poly([x])


class Polynomial(Real):
    """Anything but a sum or a product leaves the polynomials, and raises `Unknown`."""

    def __init__(self, poly: fmpq_poly) -> None:
        if poly.degree() > _MAX_DEGREE or poly.numer().height_bits() + poly.denom().bit_length() > MAX_BITS:
            raise Unknown("a polynomial is too large")
        self.poly = poly

    def __add__(self, other: Value) -> Polynomial:
        return Polynomial(self.poly + _polynomial(other))

    def __mul__(self, other: Value) -> Polynomial:
        return Polynomial(self.poly * _polynomial(other))

    def signs(self) -> Signs:
        return ANY_SIGN

    def ball(self) -> arb:
        raise Unknown("a polynomial has no bound")

    def power(self, exponent: Value) -> Value:
        raise Unknown("a power is not a polynomial")

    def apply(self, name: str) -> Value:
        raise Unknown(f"{name} is not a polynomial")


def _antiderivative(f: Callable[[Value], Value]) -> fmpq_poly:
    return _polynomial(f(Polynomial(fmpq_poly([0, 1])))).integral()


def exact_integral(f: Callable[[Value], Value], lower: fmpq, upper: fmpq) -> fmpq:
    antiderivative = _antiderivative(f)
    return antiderivative(upper) - antiderivative(lower)


def running_integral(f: Callable[[Value], Value], lower: Value, upper: Value) -> Polynomial:
    """Between bounds that are polynomials in the variable of an integral around it."""
    antiderivative = _antiderivative(f)
    return Polynomial(antiderivative(_polynomial(upper)) - antiderivative(_polynomial(lower)))
