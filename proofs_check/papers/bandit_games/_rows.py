"""The discrete game on a row of beliefs that contains all its own successors, read the way the slides write it."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.special import gammaln

from numeric.models.poisson_bandit import planners, symmetric
from numeric.models.poisson_bandit.lattice import Floats, Lattice, Solution
from numeric.value import Number, bounded
from proofs_check.catalogue import Fails
from proofs_check.models.closed_form import sampled
from proofs_check.models.model import Params
from proofs_check.models.poisson_bandit import closed_forms, solving
from proofs_check.models.poisson_bandit.discrete import game_of

TOLERANCE = 1e-10
# What the solver's truncations can add up to.
NOISE = 1e-8
COARSE, FINE = 4, 32
_MOST_SUCCESSES = 20
_POINTS_COMPARED = 400


class Row:
    """The period is `refinement` times shorter than the game's time scale. Payoffs are net of s."""

    def __init__(self, params: Params, refinement: int, tolerance: float = TOLERANCE) -> None:
        self.params, self.game = params, game_of(params)
        self.period = symmetric.aligned_period(self.game, refinement)
        self.lattice = Lattice(self.game, self.period, tolerance)
        self.cutoffs = solving.constants(params, 15)

    def position(self, cutoff: str) -> float:
        return self.game.position(bounded(self.cutoffs[cutoff]).value)

    @cached_property
    def extremes(self) -> symmetric.Extremes:
        return symmetric.extremes(self.lattice, 0)

    @cached_property
    def alone(self) -> Solution:
        return planners.single_agent(self.lattice, 0)

    def distance(self, beliefs: Floats, values: Floats, players: int, cutoff: Number) -> float:
        """From the continuous-time value of so many players who stop at the cutoff."""
        # The error depends on a point's remainder modulo N, so the stride must meet every remainder.
        some = slice(None, None, 1 + self.game.N * (len(beliefs) // (_POINTS_COMPARED * self.game.N)))
        limit = sampled(closed_forms.value_function({**self.params, "N": players}, cutoff), beliefs[some])
        return float(np.abs(values[some] + float(self.game.s) - limit).max())

    def worth(self, beliefs: Floats, own: int, arms: int, onward: Floats) -> Floats:
        """(1 - δ)[(1 - k)s + kλ(p)h] + δE[onward | arms, p], with k = own, by Bayes' rule and Poisson's law."""
        game, discount = self.game, math.exp(-self.game.r * self.period)
        counts = np.arange(_MOST_SUCCESSES if arms else 1)
        means = [max(arms * float(rate) * self.period, 1e-300) for rate in (game.lambda1, game.lambda0)]
        good, bad = (np.exp(counts * math.log(mean) - mean - gammaln(counts + 1)) for mean in means)
        chances = np.outer(beliefs, good) + np.outer(1 - beliefs, bad)
        posteriors = np.outer(beliefs, good) / chances
        after = np.where(posteriors > beliefs[-1], self.flow(posteriors), np.interp(posteriors, beliefs, onward))
        return (1 - discount) * own * self.flow(beliefs) + discount * (chances * after).sum(axis=1)

    def flow(self, beliefs: Floats) -> Floats:
        return beliefs * float(self.game.gain) - (1 - beliefs) * float(self.game.loss)


def at_most(smaller: Floats | float, larger: Floats | float) -> bool | Fails:
    excess = np.max(smaller - larger)
    return bool(excess <= NOISE) or Fails({"largest excess": excess})


def equal(first: Floats, second: Floats) -> bool | Fails:
    return at_most(np.abs(first - second), 0)


def vanishes(error: Callable[[Row], float]) -> Callable[..., bool | Fails]:
    """The property that an error falls at least fourfold when the period is cut eightfold."""

    def holds(**params: object) -> bool | Fails:
        coarse, fine = (error(Row(params, refinement, 1e-8)) for refinement in (COARSE, FINE))
        return fine <= coarse / 4 or Fails({"error": coarse, "at an eighth of the period": fine})

    return holds
