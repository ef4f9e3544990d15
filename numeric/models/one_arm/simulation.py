"""Plays the game on random payoffs, to test an equilibrium's value and to look for a profitable deviation.

Every strategy meets the same draws. A stage's payoff is replaced by its mean, which leaves the expectation as it is.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from numeric.models.one_arm.game import Game
from numeric.models.one_arm.payoffs import Floats
from numeric.value import NotConverged

MAX_DRAWS = 10_000_000
SHIFTS = (-0.6, -0.2, 0.2, 0.6)
# A difference of this many standard errors arises by chance less than once in a million trials.
SIGNIFICANT = 5


class Strategy(NamedTuple):
    """Private cutoffs by stage: while the rival is active, and after she left at that stage."""

    active: Floats
    dropped: Floats


class Estimate(NamedTuple):
    mean: float
    standard_error: float


@dataclass(frozen=True)
class Trial:
    value: Estimate
    gains: dict[str, Estimate]

    @property
    def profitable(self) -> list[str]:
        return [name for name, gain in self.gains.items() if gain.mean > SIGNIFICANT * gain.standard_error]


def private_positions(game: Game, good: bool, random: np.random.Generator, paths: int, stages: int) -> Floats:
    """A row for each path, from stage 0 on."""
    mean, spread = game.payoffs.state(good)
    steps = game.payoffs.log_ratio(mean + spread * game.payoffs.noise(random, (paths, stages - 1)))
    return game.start + np.cumsum(np.pad(steps, ((0, 0), (1, 0))), axis=1)


def exit_stages(positions: Floats, cutoffs: Floats) -> NDArray[np.intp]:
    """For players who enter. One who never leaves gets the number of stages."""
    leaves = positions <= cutoffs
    leaves[:, 0] = False
    return np.where(leaves.any(axis=1), leaves.argmax(axis=1), positions.shape[1])


def _deviations(game: Game, strategy: Strategy) -> dict[str, Strategy]:
    active, dropped = strategy
    first = np.arange(len(active)) == 1
    deviations = {}
    for shift in SHIFTS:
        size = shift * min(game.payoffs.scale, 2)
        deviations[f"active cutoffs {shift:+}"] = Strategy(active + size, dropped)
        deviations[f"first cutoff {shift:+}"] = Strategy(active + size * first, dropped)
        deviations[f"cutoffs after an exit {shift:+}"] = Strategy(active, dropped + size)
    return deviations


def simulate(game: Game, strategy: Strategy, paths: int, seed: int = 0) -> Trial:
    """Against a rival who uses the same strategy. Whoever outlasts the cutoffs stays for ever."""
    stages = len(strategy.active)
    if paths * stages > MAX_DRAWS:
        raise NotConverged(f"a horizon of {stages} stages allows at most {MAX_DRAWS // stages} paths")
    random, strategies = np.random.default_rng(seed), {"": strategy} | _deviations(game, strategy)
    means, variances = np.zeros((2, len(strategies)))
    for good, prior in ((True, float(game.p0)), (False, float(1 - game.p0))):
        mine, hers = (private_positions(game, good, random, paths, stages) for _ in range(2))
        left = exit_stages(hers, strategy.active)[:, None]
        seen, at = np.arange(stages) > left, np.minimum(left, stages - 1)
        ends = np.array([exit_stages(mine, np.where(seen, after[at], before)) for before, after in strategies.values()])
        payoffs = game.payoffs.state(good)[0] * (1 - np.where(ends < stages, game.delta**ends, 0)) / (1 - game.delta)
        payoffs[1:] -= payoffs[0]
        means += prior * payoffs.mean(axis=1)
        # One extreme path is allowed for, since a rare event may not have shown at all.
        extreme = game.payoffs.state(good)[0] / (1 - game.delta) / paths
        variances += prior**2 * (payoffs.var(axis=1) / paths + extreme**2)
    value, *gains = (Estimate(mean, math.sqrt(variance)) for mean, variance in zip(means, variances, strict=True))
    return Trial(value, dict(zip(list(strategies)[1:], gains, strict=True)))
