"""The primitives: N players, a safe flow s, and lump sums h that arrive at rate λ1 (good arm) or λ0 (bad arm).

The solvers measure a belief p by its position x = ln(p g / ((1 - p) b)), with g = λ1 h - s and b = s - λ0 h.
The arms pay alike at x = 0, a success adds ln(λ1/λ0), and each arm in use takes off λ1 - λ0 per unit of time.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from numeric.value import NotConverged

FLOAT_RANGE = 10**60


@dataclass(frozen=True)
class Game:
    r: Fraction
    s: Fraction
    h: Fraction
    lambda0: Fraction
    lambda1: Fraction
    N: int

    def __post_init__(self) -> None:
        sizes = (self.r, self.gain, self.loss, self.lambda0 or 1, self.lambda1, self.lambda1 - self.lambda0, self.N)
        if not all(Fraction(1, FLOAT_RANGE) < size < FLOAT_RANGE for size in sizes):
            raise NotConverged(f"the solvers need rates and payoffs between {1 / FLOAT_RANGE:g} and {FLOAT_RANGE:g}")

    @cached_property
    def gain(self) -> Fraction:
        return self.lambda1 * self.h - self.s

    @cached_property
    def loss(self) -> Fraction:
        return self.s - self.lambda0 * self.h

    @cached_property
    def drift(self) -> float:
        return float(self.lambda1 - self.lambda0)

    @cached_property
    def jump(self) -> float:
        return math.log1p(self.drift / self.lambda0) if self.lambda0 else math.inf

    def belief(self, position: Any) -> Any:
        return np.exp(-np.logaddexp(0, math.log(self.gain / self.loss) - position))

    def position(self, belief: Fraction | float) -> float:
        return math.log(belief * self.gain / ((1 - belief) * self.loss))

    def successes_remembered(self, efolds: float) -> int:
        """After this many successes, what happens next moves today's values by less than exp(-efolds).

        Discounting and learning shrink E[sqrt(p(1 - p))] by at least a fixed factor with each success.
        """
        if not self.lambda0:
            return 1
        low, high = math.sqrt(self.lambda0), math.sqrt(self.lambda1)
        shrink = math.log1p(((self.drift / (low + high)) ** 2 / 2 + self.r / self.N) / (low * high))
        return math.ceil(efolds / shrink)
