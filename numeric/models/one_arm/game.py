"""The primitives: a discount factor, a prior, and the payoffs of the two types of arm.

The solvers measure a belief p by its position y = ln(p θ_high / ((1 - p)(-θ_low))), and a value in units of
(1 - p)(-θ_low)/(1 - δ). Staying for ever is then worth exp(y) - 1, and expectations are those of the low state.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from numeric.models.one_arm.payoffs import EqualVariance, Normal, Payoffs, Student
from numeric.value import NotConverged

FLOAT_RANGE = 10**60
MOST_PATIENCE = 10**9
SCALES = (1e-5, 40)


@dataclass(frozen=True)
class Game:
    delta: float
    p0: Fraction
    payoffs: Payoffs

    @staticmethod
    def of(
        delta: Fraction,
        theta_high: Fraction,
        theta_low: Fraction,
        sigma: Fraction,
        p0: Fraction,
        sigma_low: Fraction | None = None,
        degrees: Fraction | None = None,
    ) -> Game:
        """Payoffs are normal, or Student's t if `degrees` is given. `sigma_low` gives the low type its own spread."""
        shape = (theta_high, -theta_low, sigma, sigma_low or sigma, degrees or 1)
        if not all(Fraction(1, FLOAT_RANGE) < size < FLOAT_RANGE for size in (*shape, delta, p0, 1 - p0)):
            raise NotConverged(f"the solvers need sizes between {1 / FLOAT_RANGE:g} and {FLOAT_RANGE:g}")
        if (1 - delta) * MOST_PATIENCE < 1:
            raise NotConverged(f"the solvers need 1 - delta to be at least {1 / MOST_PATIENCE:g}")
        moments = float(theta_high), float(theta_low), float(sigma), float(sigma_low or sigma)
        normal = EqualVariance if sigma_low in (None, sigma) else Normal
        payoffs = Student(*moments, float(degrees)) if degrees else normal(*moments)
        if not SCALES[0] <= payoffs.scale <= SCALES[1]:
            raise NotConverged(f"the solvers need a signal-to-noise ratio between {SCALES[0]:g} and {SCALES[1]:g}")
        return Game(float(delta), p0, payoffs)

    @property
    def start(self) -> float:
        return self.position(self.p0)

    @property
    def forgetting(self) -> float:
        """The least rate per stage at which the future ceases to matter, by discounting and by learning."""
        return self.payoffs.scale**2 / 8 - math.log(self.delta)

    def position(self, belief: Fraction | float) -> float:
        return math.log(belief / (1 - belief) * self.payoffs.high / -self.payoffs.low)

    def belief(self, position: Any) -> Any:
        with np.errstate(invalid="ignore"):
            return np.exp(-np.logaddexp(0, math.log(self.payoffs.high / -self.payoffs.low) - position))

    def payoff(self, value: float) -> float:
        """A value at the prior, in the payoffs' own units."""
        return value * float(1 - self.p0) * -self.payoffs.low / (1 - self.delta)
