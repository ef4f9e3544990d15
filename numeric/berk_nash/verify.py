"""How far a profile (σ, m, μ) is from Berk–Nash equilibrium, in exact or ball arithmetic.

(i)   Optimality: the most that an action in use loses, against the best one, in the MDP with kernel ∫ Q_θ dμ.
(ii)  Belief: the most by which K(m, θ) at a point of the belief exceeds its minimum over all of Θ.
(iii) Stationarity: the sum of |m - M[m]| over the pairs.

All three are 0 just at an equilibrium.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import Any

import numpy as np
from flint import arb

from numeric.berk_nash.divergence import divergence, local_minima
from numeric.berk_nash.families import BITS, Box, Points, centres
from numeric.berk_nash.floor import pooled_floor, subdivided_floor, tangent_gap
from numeric.berk_nash.problem import Profile, SubjectiveMDP
from numeric.precision import precision
from numeric.rational_matrix import Rational
from numeric.value import exact

# Subdivision, which a family that is not affine needs, shows a minimum to be global only to this much.
GLOBAL_TOLERANCE = Fraction(1, 10**9)


@dataclass(frozen=True)
class Residuals:
    """Upper bounds. The belief's residual is at least `belief_at_least`; the other two are as good as exact."""

    optimality: Fraction
    belief: Fraction | float
    stationarity: Fraction
    belief_at_least: Fraction | float = 0

    @property
    def largest(self) -> Fraction | float:
        return max(self.optimality, self.belief, self.stationarity)


def verify(problem: SubjectiveMDP, profile: Profile, tremble: Rational = 0) -> Residuals:
    """Raises ValueError unless the profile is made of probability distributions on the right sets."""
    strategy, outcomes = np.array(profile.strategy, dtype=object), np.array(profile.outcomes, dtype=object)
    weights = [weight for _, weight in profile.belief]
    if min(strategy) < tremble or (problem.state_sums(strategy) != 1).any():
        raise ValueError("the strategy's probabilities must be nonnegative and sum to 1 at each state")
    if min(outcomes) < 0 or sum(outcomes) != 1:
        raise ValueError("the outcomes' probabilities must be nonnegative and sum to 1")
    if sum(weights) != 1 or min(weights) <= 0:
        raise ValueError("the belief's probabilities must be positive and sum to 1")
    if not all(point in problem.family for point, _ in profile.belief):
        raise ValueError("every point of the belief must be in Θ")
    following = (outcomes @ problem.truth)[problem.origin] * strategy
    with precision(BITS):
        excess = _finite_excess if isinstance(problem.family, Points) else _box_excess
        at_least, at_most = excess(problem, profile)
    return Residuals(_regret(problem, profile, tremble), at_most, Fraction(sum(abs(outcomes - following))), at_least)


def _regret(problem: SubjectiveMDP, profile: Profile, tremble: Rational) -> Fraction:
    kernel = problem.believed_kernel(profile.belief)
    _, worth = problem.plan(centres(kernel), tremble)
    best = np.maximum.reduceat(worth, problem.first)[problem.origin]
    regret = max((best - worth)[np.array(profile.strategy) > tremble], default=Fraction(0))
    # An irrational kernel is rounded, which moves no action's value by more than this.
    rounding = sum(exact(entry.rad()) for entry in kernel.flat if isinstance(entry, arb))
    return regret + 4 * rounding * abs(problem.payoffs).max() / (1 - problem.discount) ** 2


def _bounds(gap: arb) -> tuple[Fraction | float, Fraction | float]:
    if not gap.is_finite():
        return (inf, inf) if gap > 0 else (0, 0) if gap < 0 else (0, inf)
    return max(exact(gap.lower()), Fraction(0)), max(exact(gap.upper()), Fraction(0))


def _finite_excess(problem: SubjectiveMDP, profile: Profile) -> tuple[Any, Any]:
    family = problem.family
    assert isinstance(family, Points)
    used = np.array(profile.outcomes) != 0
    values = [divergence(problem, profile.outcomes, kernel) for kernel in family.kernels]
    gaps = [
        _bounds(values[held] - values[rival])
        for held in (family.points.index(point) for point, _ in profile.belief)
        for rival in range(len(values))
        if held != rival and not values[rival] == arb.pos_inf()  # noqa: SIM201, as != on balls is not its negation
        if not np.array_equal(family.kernels[held][used], family.kernels[rival][used])
    ]
    return max((low for low, _ in gaps), default=0), max((high for _, high in gaps), default=Fraction(0))


def _box_excess(problem: SubjectiveMDP, profile: Profile) -> tuple[Any, Any]:
    box, outcomes = problem.family, profile.outcomes
    assert isinstance(box, Box)
    points = [point for point, _ in profile.belief]
    heights = [divergence(problem, outcomes, box.kernel(point)) for point in points]

    def above(floor: arb) -> tuple[Any, Any]:
        lows, highs = zip(*(_bounds(height - floor) for height in heights), strict=True)
        return max(lows), max(highs)

    if box.affine:
        at_most = max(_bounds(tangent_gap(problem, outcomes, point))[1] for point in points)
    else:
        at_most = above(pooled_floor(problem, outcomes))[1]
    if at_most <= GLOBAL_TOLERANCE:
        return 0, at_most
    # Any point at all gives a valid bound here, so the search that suggests it needs no trust.
    rival = box.point(local_minima(problem, np.array(outcomes, dtype=float))[0][0])
    best = divergence(problem, outcomes, box.kernel(rival))
    if box.affine:
        floor = best - tangent_gap(problem, outcomes, rival)
    else:
        floor = arb(subdivided_floor(problem, outcomes, float(best) - float(GLOBAL_TOLERANCE) / 2))
    return above(best)[0], min(at_most, above(floor)[1])
