"""Distributions of wage offers on [0, 1], in ball arithmetic.

The search model needs S(w) = 1 - F(w) and I(w) = ∫ S from w to 1. Both fall in w, so their values at a ball's ends
enclose them. For Beta(a, b), I(w) = (a/(a+b) - w) S(w) + w^a (1-w)^b / ((a+b) B(a, b)).
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from fractions import Fraction
from functools import lru_cache
from math import log2
from typing import Any

import numpy as np
from flint import acb, arb, ctx, fmpq, fmpq_poly

# Beyond this sum of whole shapes, a polynomial's coefficients cancel too much in floats.
_MOST_POLYNOMIAL_SHAPE = 8


class Offers(ABC):
    log_concave = False  # Whether the density is known to be.

    @abstractmethod
    def _tail_at(self, wage: arb) -> tuple[arb, arb]:
        """S and I at an exact wage in [0, 1]."""

    @abstractmethod
    def density(self, wage: arb) -> arb:
        """Encloses the density over the ball; not finite where it may be unbounded."""

    @abstractmethod
    def distribution(self, wages: np.ndarray) -> np.ndarray:
        """F, in floats."""

    def tail(self, wage: arb) -> tuple[arb, arb]:
        """Encloses S and I over the part of the ball in [0, 1]."""
        if wage.is_exact():
            return self._tail_at(wage)
        left, right = self._tail_at(max(wage.lower(), arb(0))), self._tail_at(min(wage.upper(), arb(1)))
        return left[0].union(right[0]), left[1].union(right[1])


@lru_cache(maxsize=64)
def _beta_function(a: fmpq, b: fmpq, bits: int) -> arb:
    with ctx.workprec(bits):
        return arb.gamma_fmpq(a) * arb.gamma_fmpq(b) / arb.gamma_fmpq(a + b)


def _tail_series(x: arb, a: fmpq, b: fmpq) -> arb:
    """The Beta(a, b) distribution function over x^a (1-x)^b / B(a, b), for x at most 1/2.

    Arb bounds the series' tail. Floats only choose the number of terms, which Arb does badly for large a and b.
    """
    above, below, size = float(a + b), float(a + 1), max(float(x), 1e-300)
    terms, fallen = 0, 0.0
    while fallen < ctx.prec + 16:
        fallen = max(0.0, fallen - log2(size * (above + terms) / (below + terms)))
        terms += 1
    return acb(x).hypgeom([a + b, 1], [a + 1], n=terms + 1).real / a


class BetaOffers(Offers):
    def __init__(self, a: Fraction, b: Fraction) -> None:
        self.a, self.b = fmpq(a.numerator, a.denominator), fmpq(b.numerator, b.denominator)
        self.log_concave = a >= 1 and b >= 1

    def _weight(self, wage: arb) -> arb:
        """w^a (1-w)^b / B(a, b)."""
        return wage**self.a * (1 - wage) ** self.b / _beta_function(self.a, self.b, ctx.prec)

    def _tail_at(self, wage: arb) -> tuple[arb, arb]:
        a, b, weight = self.a, self.b, self._weight(wage)
        above = 1 - weight * _tail_series(wage, a, b) if 2 * wage < 1 else weight * _tail_series(1 - wage, b, a)
        return above, (a / (a + b) - wage) * above + weight / (a + b)

    def density(self, wage: arb) -> arb:
        if not 0 < wage < 1:
            return arb("nan")
        log_density = (self.a - 1) * wage.log() + (self.b - 1) * (1 - wage).log()
        return log_density.exp() / _beta_function(self.a, self.b, ctx.prec)

    def distribution(self, wages: np.ndarray) -> np.ndarray:
        from scipy.special import betainc

        return betainc(float(self.a), float(self.b), wages)


def _horner(coefficients: list[Any], x: Any) -> Any:
    total = 0
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


class PolynomialOffers(Offers):
    """Beta offers with small whole shapes."""

    log_concave = True

    def __init__(self, a: int, b: int) -> None:
        shape = fmpq_poly([0, 1]) ** (a - 1) * fmpq_poly([1, -1]) ** (b - 1)
        density = shape / shape.integral()(1)
        above = 1 - density.integral()
        surplus = above.integral()(1) - above.integral()
        self._density, self._above, self._surplus = density.coeffs(), above.coeffs(), surplus.coeffs()

    def _tail_at(self, wage: arb) -> tuple[arb, arb]:
        return _horner(self._above, wage), _horner(self._surplus, wage)

    def density(self, wage: arb) -> arb:
        return _horner(self._density, wage)

    def distribution(self, wages: np.ndarray) -> np.ndarray:
        return 1 - _horner([float(coefficient) for coefficient in self._above], wages)


def beta_offers(a: Fraction, b: Fraction) -> Offers:
    if a.denominator == b.denominator == 1 and a + b <= _MOST_POLYNOMIAL_SHAPE:
        return PolynomialOffers(int(a), int(b))
    return BetaOffers(a, b)
