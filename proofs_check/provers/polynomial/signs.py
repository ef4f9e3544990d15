"""Sets of possible signs, constraints on polynomials, and the sign that a polynomial's coefficients show."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, reduce
from math import ceil, floor

from symbolic.algebra import quotient, rational
from symbolic.algebra.quotient import Poly, Quotient
from symbolic.tree import Add, Div, Expr, Mul, Neg, Num, Op, Pow

Signs = frozenset[int]

NONE, ZERO, POSITIVE, NEGATIVE = Signs(), Signs({0}), Signs({1}), Signs({-1})
NONNEGATIVE, NONPOSITIVE, NONZERO = POSITIVE | ZERO, NEGATIVE | ZERO, POSITIVE | NEGATIVE
ANY = NONZERO | ZERO
ALLOWED: dict[Op, Signs] = {
    "=": ZERO,
    "!=": NONZERO,
    ">": POSITIVE,
    ">=": NONNEGATIVE,
    "<": NEGATIVE,
    "<=": NONPOSITIVE,
}


def of_number(number: Fraction) -> Signs:
    return POSITIVE if number > 0 else NEGATIVE if number < 0 else ZERO


@cache
def times(a: Signs, b: Signs) -> Signs:
    return Signs(s * t for s in a for t in b)


@cache
def plus(a: Signs, b: Signs) -> Signs:
    return ANY if -1 in times(a, b) else Signs(s or t for s in a for t in b)


def opposite(signs: Signs) -> Signs:
    return times(signs, NEGATIVE)


def power(signs: Signs, exponent: int) -> Signs:
    """Of a power that is defined."""
    return Signs(s ** abs(exponent) for s in signs if s or exponent >= 0)


def from_parts(expr: Expr, sign: Callable[[Expr], Signs]) -> Signs:
    """Of a defined sum, product, quotient or whole power, given the signs of its parts."""
    match expr:
        case Num(value):
            return of_number(value)
        case Neg(arg):
            return opposite(sign(arg))
        case Mul(factors):
            return reduce(times, map(sign, factors))
        case Div(numerator, denominator):
            return times(sign(numerator), sign(denominator) - ZERO)
        case Pow(base) if (exponent := rational.integer_exponent(expr)) is not None:
            return power(sign(base), exponent)
        case Add(terms):
            found = ZERO
            for term in terms:
                found = found if found == ANY else plus(found, sign(term))
            return found
    return ANY


def one_sided(signs: Signs) -> bool:
    return not signs >= NONZERO


@dataclass(frozen=True, eq=False)
class Constraint:
    """The polynomial's sign is one of `signs`."""

    poly: Poly
    signs: Signs

    @staticmethod
    def on(value: Quotient, signs: Signs) -> Constraint:
        """The same constraint as on the quotient, wherever its denominator is not zero."""
        keeps_sign = value.denominator.is_one() or signs == opposite(signs)
        return Constraint(value.numerator if keeps_sign else quotient.times(value.numerator, value.denominator), signs)

    @cached_property
    def support(self) -> frozenset[int]:
        return frozenset(quotient.support(self.poly))

    def negated(self) -> Constraint:
        return Constraint(self.poly, ANY - self.signs)

    def upward(self) -> Constraint:
        """With an inequality turned so that it says "positive" or "nonnegative"."""
        return Constraint(-self.poly, opposite(self.signs)) if self.signs in (NEGATIVE, NONPOSITIVE) else self

    def tightened(self, integers: Container[int]) -> Constraint:
        """The equivalent weak inequality with an integer bound, if only these integer generators occur."""
        if not self.support or self.signs == opposite(self.signs) or any(i not in integers for i in self.support):
            return self
        turned = self.upward()
        constant = turned.poly.subs(dict.fromkeys(self.support, 0))
        scale = quotient.to_fmpq(quotient.content(turned.poly - constant))
        bound = quotient.to_fraction(-constant.leading_coefficient() / scale)
        least = ceil(bound) if 0 in self.signs else floor(bound) + 1
        return Constraint((turned.poly - constant) / scale - least, NONNEGATIVE)


def from_coefficients(poly: Poly, generators: Sequence[Signs]) -> Signs:
    """The signs of a sum of terms that all have one sign. No generator may be known to be negative."""
    coefficients = poly.coeffs()
    if not coefficients:
        return ZERO
    first = coefficients[0] > 0
    if any((coefficient > 0) != first for coefficient in coefficients):
        return ANY
    if poly.is_constant():
        return POSITIVE if first else NEGATIVE
    support = quotient.support(poly)
    if free := [i for i in support if -1 in generators[i]]:
        strides, shifts = poly.deflation_index()
        if any(strides[i] % 2 or shifts[i] % 2 for i in free):
            return NONZERO if len(poly) == 1 and all(0 not in generators[i] for i in support) else ANY
    may_vanish = {i: 0 for i in support if 0 in generators[i]}
    strict = POSITIVE if first else NEGATIVE
    return strict | ZERO if may_vanish and poly.subs(may_vanish).is_zero() else strict
