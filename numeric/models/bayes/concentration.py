"""How fast a model that fits worse loses its mass.

With Z_t the likelihood ratio of model k to a minimiser j, μ_t(k) ≤ x/(1 + x) ≤ c x^s for x = Z_t μ_0(k)/μ_0(j), s in
(0, 1] and c = s^s (1 - s)^(1 - s). So E μ_t(k) ≤ c (μ_0(k)/μ_0(j))^s ρ^t, where ρ = Σ p(y) (θ_k(y)/θ_j(y))^s. For small
s, ρ < 1. The bound is then summable, and μ_t(k) tends to 0 almost surely by the Borel-Cantelli lemma.
"""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from flint import arb

from numeric.models.bayes.divergence import Law
from numeric.roots import ball

_HALVINGS = 40


class Contraction(NamedTuple):
    """E Z_t^power = factor^t."""

    power: arb
    factor: arb

    def bound(self, prior_odds: Fraction, draws: int) -> arb:
        s = self.power
        return (s * ball(prior_odds)) ** s * (1 - s) ** (1 - s) * self.factor**draws


def contraction(truth: Law, worse: Law, better: Law) -> Contraction | None:
    """The best of the powers 1, 1/2, 1/4, …, if its factor is surely below 1."""
    ratios = [(ball(p), ball(a / b)) for p, a, b in zip(truth, worse, better, strict=True) if p and a]
    powers = (arb(2) ** -halvings for halvings in range(_HALVINGS))
    tried = (Contraction(s, sum((p * ratio**s for p, ratio in ratios), arb(0))) for s in powers)
    best = min(tried, key=lambda found: float(found.factor))
    return best if best.factor < 1 else None
