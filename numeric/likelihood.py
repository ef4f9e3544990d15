"""The best-fitting parameter of a model whose probabilities are affine in it.

If outcome i has true weight p_i and model probability (1 - θ) a_i + θ b_i, the Kullback-Leibler divergence is
-Σ p_i ln((1 - θ) a_i + θ b_i) plus a constant. It is convex, so its minimiser is where its slope changes sign.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from flint import fmpq

from numeric.rational_matrix import Rational
from numeric.roots import certified_root
from numeric.value import Bounded


def least_divergence(outcomes: Iterable[tuple[Rational, Rational, Rational]], digits: int) -> Bounded:
    """The minimiser over [0, 1], from each outcome's (p, a, b)."""
    rows = [[fmpq(*entry.as_integer_ratio()) for entry in row] for row in outcomes if row[0]]

    def slope(theta: Any) -> Any:
        return sum(weight * (a - b) / ((1 - theta) * a + theta * b) for weight, a, b in rows)

    # The divergence is infinite at an end that rules out something seen, and otherwise may be least there.
    if all(a for _, a, _ in rows) and slope(0) >= 0:
        return Bounded(Fraction(0), Fraction(0))
    if all(b for _, _, b in rows) and slope(1) <= 0:
        return Bounded(Fraction(1), Fraction(0))
    scale = 16
    while not slope(fmpq(1, scale)) < 0 < slope(1 - fmpq(1, scale)):
        scale *= scale
    return certified_root(slope, Fraction(1, scale), 1 - Fraction(1, scale), digits)
