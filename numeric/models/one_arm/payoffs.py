"""Families of payoff distributions, and the law of Z = ln(f_high(X)/f_low(X)), the step in a player's log-odds.

Each family also says how to integrate against that law in the low state, on panels of equal width. With equal-variance
normal payoffs Z is normal, and Gauss-Legendre nodes converge spectrally. Otherwise its density has poles, so the
integrand is taken as linear in the odds on each panel and integrated exactly, which is at best of second order.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, poch, stdtr

Floats = NDArray[np.float64]


class Panel(NamedTuple):
    width: float
    nodes: Floats
    weights: Floats


@dataclass(frozen=True)
class Payoffs(ABC):
    """X is the state's mean plus its spread times symmetric noise."""

    high: float
    low: float
    spread_high: float
    spread_low: float

    # For a rough and for a fine solution: minus the logarithm of every truncation's size.
    efolds: ClassVar[tuple[float, float]] = (9, 12)
    # The fine solution's error is taken as this many times its distance from the rough one. Here the panels are
    # 8/3 times narrower, so this holds for any order of convergence above 1.1.
    caution: ClassVar[float] = 0.5

    @abstractmethod
    def noise(self, random: np.random.Generator, shape: tuple[int, ...]) -> Floats: ...

    @abstractmethod
    def _noise_cdf(self, x: Floats) -> Floats: ...

    @abstractmethod
    def _noise_log_density(self, x: Floats) -> Floats: ...

    @abstractmethod
    def _level(self, z: Floats) -> tuple[Any, Any]:
        """(w, c) such that Z ≤ z exactly where l² - w·h² ≤ c, with l and h the noise that each state would imply."""

    def state(self, good: bool) -> tuple[float, float]:
        return (self.high, self.spread_high) if good else (self.low, self.spread_low)

    def log_density(self, x: Floats, good: bool) -> Floats:
        mean, spread = self.state(good)
        return self._noise_log_density((x - mean) / spread) - math.log(spread)

    def log_ratio(self, x: Floats) -> Floats:
        return self.log_density(x, True) - self.log_density(x, False)

    @cached_property
    def scale(self) -> float:
        """sqrt(-8 ln ∫ sqrt(f_high f_low)), which is the standard deviation of Z if Z is normal."""
        t = np.linspace(-30, 30, 12001)
        spread = min(self.spread_high, self.spread_low)
        x = (self.high + self.low) / 2 + spread * np.sinh(t)
        roots = np.exp((self.log_density(x, True) + self.log_density(x, False)) / 2)
        with np.errstate(divide="ignore"):
            return math.sqrt(max(0.0, -8 * float(np.log(np.trapezoid(roots * spread * np.cosh(t), t)))))

    def _tail(self, z: Any, good: bool, lower: bool) -> Floats:
        """P(Z ≤ z) or P(Z > z), each with a small relative error."""
        weight, bound = self._level(np.asarray(z, float))
        # In terms of the low state's noise l, the other is h = ratio·l - gap.
        ratio, gap = self.spread_low / self.spread_high, (self.high - self.low) / self.spread_high
        a, half_b, c = 1 - weight * ratio**2, weight * ratio * gap, -weight * gap**2 - bound
        discriminant = weight * gap**2 + a * bound
        q = -half_b - np.sqrt(np.maximum(discriminant, 0))
        with np.errstate(divide="ignore", invalid="ignore"):
            ends = q / a, c / q
        left, right = np.minimum(*ends), np.maximum(*ends)
        if good:
            left, right = ratio * left - gap, ratio * right - gap
        flipped = left > 0
        left, right = np.where(flipped, -right, left), np.where(flipped, -left, right)
        inside = np.broadcast_to((a >= 0) == lower, left.shape)
        # Most of a grid lies beyond the range of Z, and the distribution function is the costly part.
        tail, real = np.where(inside, 0.0, 1.0), discriminant > 0
        first, second = self._noise_cdf(left[real]), self._noise_cdf(np.where(inside, right, -right)[real])
        tail[real] = np.where(inside[real], second - first, second + first)
        return tail

    def below(self, z: Any, good: bool) -> Floats:
        return self._tail(z, good, lower=True)

    def above(self, z: Any, good: bool) -> Floats:
        return self._tail(z, good, lower=False)

    def support(self, efolds: float) -> tuple[float, float]:
        """Steps outside this range are negligible in the low state."""
        z, small = self.scale * 1.2 ** np.arange(60), math.exp(-efolds) / 100
        return -z[np.argmax(self.below(-z, False) < small)], z[np.argmax(self.above(z, False) < small)]

    def panel(self, fine: bool) -> Panel:
        width = min(self.scale, 2) / (16 if fine else 6)
        return Panel(width, np.array([0, width]), np.full(2, width / 2))

    def weights(self, edges: Floats, panel: Panel) -> Floats:
        """On a last axis, the weight of each node of panels that begin a step of `edges` away.

        Successive panels along the first axis must adjoin.
        """
        z = np.concatenate([edges, edges[-1:] + panel.width])
        low, high = (np.diff(self.below(z, good), axis=0) for good in (False, True))
        right = np.clip((np.exp(-np.maximum(edges, -600)) * high - low) / math.expm1(panel.width), 0, np.abs(low))
        return np.stack([low - right, right], axis=-1)


@dataclass(frozen=True)
class Normal(Payoffs):
    """With unequal spreads the likelihood ratio is not monotone: extreme payoffs on either side point the same way."""

    def noise(self, random: np.random.Generator, shape: tuple[int, ...]) -> Floats:
        return random.standard_normal(shape)

    def _noise_cdf(self, x: Floats) -> Floats:
        return ndtr(x)

    def _noise_log_density(self, x: Floats) -> Floats:
        return -(x * x + math.log(2 * math.pi)) / 2

    def _level(self, z: Floats) -> tuple[Any, Any]:
        return 1.0, 2 * (z + math.log(self.spread_high / self.spread_low))


@dataclass(frozen=True)
class Student(Payoffs):
    """Student's t. Extreme payoffs say little, so the likelihood ratio is bounded and not monotone."""

    degrees: float

    def noise(self, random: np.random.Generator, shape: tuple[int, ...]) -> Floats:
        return random.standard_t(self.degrees, shape)

    def _noise_cdf(self, x: Floats) -> Floats:
        return stdtr(self.degrees, x)

    def _noise_log_density(self, x: Floats) -> Floats:
        n = self.degrees
        return math.log(poch(n / 2, 0.5) / math.sqrt(n * math.pi)) - (n + 1) / 2 * np.log1p(x * x / n)

    def _level(self, z: Floats) -> tuple[Any, Any]:
        exponent = 2 * (z + math.log(self.spread_high / self.spread_low)) / (self.degrees + 1)
        excess = np.expm1(np.clip(exponent, -30, 100))
        return 1 + excess, self.degrees * excess


@dataclass(frozen=True)
class EqualVariance(Normal):
    """Z is normal with variance d² and mean ±d²/2."""

    efolds: ClassVar[tuple[float, float]] = (24, 29)
    caution: ClassVar[float] = 2

    @cached_property
    def scale(self) -> float:
        return (self.high - self.low) / self.spread_high

    def _tail(self, z: Any, good: bool, lower: bool) -> Floats:
        score = z / self.scale + (-self.scale if good else self.scale) / 2
        return ndtr(score if lower else -score)

    def support(self, efolds: float) -> tuple[float, float]:
        # Survivors have made unusually good steps, so the range reaches as far above 0 as it does below the mean.
        reach = self.scale * (math.sqrt(2 * efolds) + efolds / 10)
        return -(self.scale**2) / 2 - reach, reach

    def panel(self, fine: bool) -> Panel:
        width = min(3 * self.scale, 12)
        nodes, weights = np.polynomial.legendre.leggauss(15 if fine else 13)
        return Panel(width, (nodes + 1) * width / 2, weights * width / 2)

    def weights(self, edges: Floats, panel: Panel) -> Floats:
        scores = (edges[..., None] + panel.nodes) / self.scale + self.scale / 2
        return np.exp(-scores * scores / 2) * (panel.weights / (self.scale * math.sqrt(2 * math.pi)))
