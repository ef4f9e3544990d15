"""Quotients of FLINT polynomials over the rationals, in lowest terms, with every operation bounded in size."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from importlib import import_module
from math import comb, gcd, lcm, prod
from typing import Any, TypeAlias

Poly: TypeAlias = Any  # flint.fmpq_mpoly
Monomial: TypeAlias = tuple[int, ...]

MAX_DEGREE = 2_000
MAX_TERMS = 300_000
MAX_PRODUCTS = 30_000_000
MAX_BITS = 1 << 18
MAX_FACTORED_TERMS = 20_000
MAX_FACTORED_DEGREE = 64
MAX_SPARSE_DEGREE = 20
MAX_SUBSTITUTED_TERMS = 40_000
MANY_GENERATORS = 24


class TooLarge(Exception):
    """A polynomial would pass the size bounds."""


class ZeroDenominator(TooLarge):
    """A denominator is identically zero, so that there is no rational function of any size."""


@cache
def _flint() -> Any:
    return import_module("flint")


@cache
def context(generators: int) -> Any:
    return _flint().fmpq_mpoly_ctx.get(("x", max(generators, 1)), "lex")


def to_fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def to_fmpq(number: Fraction | int) -> Any:
    return _flint().fmpq(number.numerator, number.denominator)


def terms(poly: Poly) -> dict[Monomial, Fraction]:
    return {tuple(map(int, monomial)): to_fraction(coefficient) for monomial, coefficient in poly.terms()}


def support(poly: Poly) -> list[int]:
    """The generators that occur."""
    return [index for index, degree in enumerate(poly.degrees()) if degree > 0]


def content(*polys: Poly) -> Fraction:
    """The largest rational of which every coefficient is an integer multiple."""
    numbers = [coefficient for poly in polys for coefficient in poly.coeffs()]
    return Fraction(gcd(*(int(c.p) for c in numbers)), lcm(*(int(c.q) for c in numbers)))


def times(a: Poly, b: Poly) -> Poly:
    if a.is_one() or b.is_one():
        return b if a.is_one() else a
    work = len(a) * len(b)
    if work > MAX_PRODUCTS or a.total_degree() + b.total_degree() > MAX_DEGREE:
        raise TooLarge
    if work > 10 * MAX_TERMS and _room(a, b) > 10 * MAX_TERMS:
        raise TooLarge
    result = a * b
    if len(result) > MAX_TERMS or (work and result.leading_coefficient().height_bits() > MAX_BITS):
        raise TooLarge
    return result


def _room(a: Poly, b: Poly) -> int:
    """How many monomials the product's degrees allow."""
    degrees = [int(m + n) for m, n in zip(a.degrees(), b.degrees(), strict=True) if m + n > 0]
    return min(
        prod(d + 1 for d in degrees), comb(int(a.total_degree() + b.total_degree()) + len(degrees), len(degrees))
    )


def power(poly: Poly, exponent: int) -> Poly:
    if exponent > 2 and exponent * max((c.height_bits() for c in poly.coeffs()), default=0) > MAX_BITS:
        raise TooLarge
    if poly.is_one():
        return poly
    result = poly.context().constant(1)
    for bit in bin(exponent)[2:]:
        result = times(result, result)
        if bit == "1":
            result = times(result, poly)
    return result


def factorise(poly: Poly) -> tuple[Fraction, list[tuple[Poly, int]]]:
    """A constant and irreducible factors with their powers. Each factor is primitive, and leads with a plus.

    At a high degree in several generators, the factors may be only squarefree.
    """
    if len(poly) > MAX_FACTORED_TERMS:
        raise TooLarge
    degrees = poly.degrees()
    if 1 in degrees:
        # a v + b is irreducible once gcd(a, b) is out. With many generators, FLINT takes far longer to find that.
        index = degrees.index(1)
        common = poly.derivative(index).gcd(poly.subs({index: 0}))
        if common.is_one() or len(degrees) > MANY_GENERATORS:
            (constant, parts), rest = factorise(common), poly / common
            scale = content(rest) * (1 if rest.leading_coefficient() > 0 else -1)
            return constant * scale, [*parts, (rest / to_fmpq(scale), 1)]
    if poly.is_constant():
        return to_fraction(poly.leading_coefficient()), []
    constant, parts = poly.factor_squarefree() if _is_slow_to_factor(poly) else poly.factor()
    return to_fraction(constant), [(part, int(exponent)) for part, exponent in parts]


def _is_slow_to_factor(poly: Poly) -> bool:
    if len(support(poly)) < 2 or poly.total_degree() <= MAX_SPARSE_DEGREE:
        return False
    return poly.total_degree() > MAX_FACTORED_DEGREE or 2 < len(poly) < poly.total_degree() // 2


def in_powers_of(poly: Poly, index: int) -> list[Poly]:
    """The coefficients of one generator's powers, lowest first."""
    generator = poly.context().gen(index)
    found = []
    while not poly.is_zero():
        poly, remainder = divmod(poly, generator)
        found.append(remainder)
    return found or [poly]


def homogeneous_sum(coefficients: list[Poly], numerator: Poly, denominator: Poly) -> Poly:
    """The sum of coefficients[k] * numerator^k * denominator^(d - k), where d is the last k."""
    *lower, result = coefficients
    scale = denominator
    for position, coefficient in enumerate(reversed(lower)):
        scale = times(scale, denominator) if position else scale
        result = times(result, numerator) + times(coefficient, scale)
        if len(result) > MAX_SUBSTITUTED_TERMS:
            raise TooLarge
    return result


def cleared(poly: Poly, index: int, numerator: Poly, denominator: Poly) -> Poly:
    """denominator^d * poly(numerator/denominator), where d is the degree in the generator that is replaced."""
    if len(poly) > MAX_SUBSTITUTED_TERMS:
        raise TooLarge
    return homogeneous_sum(in_powers_of(poly, index), numerator, denominator)


@dataclass(frozen=True, slots=True)
class Quotient:
    """In lowest terms, with a monic denominator, if made by `of` or by arithmetic."""

    numerator: Poly
    denominator: Poly

    @staticmethod
    def of(numerator: Poly, denominator: Poly) -> Quotient:
        if denominator.is_zero():
            raise ZeroDenominator
        if denominator.is_one():
            return Quotient(numerator, denominator)
        common = numerator.gcd(denominator) * denominator.leading_coefficient()
        return Quotient(numerator / common, denominator / common)

    def __add__(self, other: Quotient) -> Quotient:
        if self.denominator == other.denominator:
            return Quotient.of(self.numerator + other.numerator, self.denominator)
        common = self.denominator.gcd(other.denominator)
        mine, theirs = self.denominator / common, other.denominator / common
        numerator = times(self.numerator, theirs) + times(other.numerator, mine)
        # Only a factor of both denominators can cancel.
        cancelled = numerator.gcd(common)
        return Quotient(numerator / cancelled, times(mine, other.denominator / cancelled))

    def __neg__(self) -> Quotient:
        return Quotient(-self.numerator, self.denominator)

    def __sub__(self, other: Quotient) -> Quotient:
        return self + -other

    def __mul__(self, other: Quotient) -> Quotient:
        if self.denominator.is_one() and other.denominator.is_one():
            return Quotient(times(self.numerator, other.numerator), self.denominator)
        first = Quotient.of(self.numerator, other.denominator)
        second = Quotient.of(other.numerator, self.denominator)
        return Quotient(times(first.numerator, second.numerator), times(first.denominator, second.denominator))

    def __truediv__(self, other: Quotient) -> Quotient:
        return self * other**-1

    def __pow__(self, exponent: int) -> Quotient:
        if exponent >= 0:
            return Quotient(power(self.numerator, exponent), power(self.denominator, exponent))
        if self.numerator.is_zero():
            raise ZeroDenominator
        lead = self.numerator.leading_coefficient()
        return Quotient(self.denominator / lead, self.numerator / lead) ** -exponent
