"""Distributions of wage offers on [0, 1], in ball arithmetic.

The search model needs S(w) = 1 - F(w) and I(w) = ∫ S from w to 1. Both fall in w, so their values at a ball's ends
enclose them. For Beta(a, b), I(w) = (a/(a+b) - w) S(w) + w^a (1-w)^b / ((a+b) B(a, b)).
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from fractions import Fraction
from functools import lru_cache

import numpy as np
from flint import arb, ctx, fmpq


class Offers(ABC):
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


class BetaOffers(Offers):
    def __init__(self, a: Fraction, b: Fraction) -> None:
        self.a, self.b = fmpq(a.numerator, a.denominator), fmpq(b.numerator, b.denominator)

    def _weight(self, wage: arb) -> arb:
        """w^a (1-w)^b / B(a, b)."""
        return wage**self.a * (1 - wage) ** self.b / _beta_function(self.a, self.b, ctx.prec)

    def _tail_at(self, wage: arb) -> tuple[arb, arb]:
        a, b, weight = self.a, self.b, self._weight(wage)
        # The series for the smaller tail has positive terms that fall from the start.
        if wage * (a + b + 2) < a + 1:
            above = 1 - weight * wage.hypgeom_2f1(a + b, 1, a + 1) / a
        else:
            above = weight * (1 - wage).hypgeom_2f1(a + b, 1, b + 1) / b
        return above, (a / (a + b) - wage) * above + weight / (a + b)

    def density(self, wage: arb) -> arb:
        if not 0 < wage < 1:
            return arb("nan")
        log_density = (self.a - 1) * wage.log() + (self.b - 1) * (1 - wage).log()
        return log_density.exp() / _beta_function(self.a, self.b, ctx.prec)

    def distribution(self, wages: np.ndarray) -> np.ndarray:
        if self.a == self.b == 1:
            return wages
        from scipy.special import betainc

        return betainc(float(self.a), float(self.b), wages)
