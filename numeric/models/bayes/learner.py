"""A Bayesian with finitely many models θ_k of independent draws: each draw y multiplies the weight of k by θ_k(y)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from math import comb

import numpy as np

from numeric.models.bayes import divergence
from numeric.models.bayes.divergence import Law
from numeric.roots import ball
from numeric.value import Bounded

# The logarithm of 0: its exponential is 0, and unlike -inf it can be multiplied by a count of 0.
_NEVER = -1e200


def update(belief: Law, likelihoods: Iterable[Fraction]) -> tuple[Fraction, ...]:
    """Bayes' rule for one observation."""
    joint = [mass * likelihood for mass, likelihood in zip(belief, likelihoods, strict=True)]
    total = sum(joint)
    return tuple(mass / total for mass in joint)


def count_law(truth: Law, draws: int) -> dict[tuple[int, ...], Fraction]:
    """The exact law of the number of times that each outcome is seen."""
    law = {(0,) * len(truth): Fraction(1)}
    for _ in range(draws):
        earlier, law = law, defaultdict(Fraction)
        for counts, chance in earlier.items():
            for y, p in enumerate(truth):
                law[_one_more(counts, y)] += chance * p
    return law


def _one_more(counts: tuple[int, ...], outcome: int) -> tuple[int, ...]:
    return (*counts[:outcome], counts[outcome] + 1, *counts[outcome + 1 :])


def _logs(law: Law) -> np.ndarray:
    return np.array([float(ball(p).log()) if p else _NEVER for p in law])


def _lattice(free: int, draws: int) -> tuple[np.ndarray, np.ndarray]:
    """The counts of `free` outcomes with a total up to `draws`, by total; and where one more of each leads."""
    points, numbers, links = [(0,) * free], {(0,) * free: 0}, []
    for point in points:
        if sum(point) == draws:
            break
        for y in range(free):
            links.append(numbers.setdefault(new := _one_more(point, y), len(points)))
            if links[-1] == len(points):
                points.append(new)
    return np.array(points, dtype=float), np.array([links[y::free] for y in range(free)], dtype=int)


@dataclass(frozen=True)
class Learner:
    truth: Law
    models: Sequence[Law]
    prior: Law

    @cached_property
    def minimisers(self) -> list[int]:
        """The models of least divergence among those of positive prior."""
        return divergence.minimisers(self.truth, self.models, (k for k, mass in enumerate(self.prior) if mass))

    def posterior(self, path: Iterable[int]) -> Law:
        return reduce(lambda belief, y: update(belief, (model[y] for model in self.models)), path, self.prior)

    def posteriors_at(self, counts: np.ndarray) -> np.ndarray:
        """A belief in floats for each row of counts."""
        scores = _logs(self.prior) + counts @ np.array([_logs(model) for model in self.models]).T
        weights = np.exp(scores - scores.max(axis=1, keepdims=True))
        return weights / weights.sum(axis=1, keepdims=True)

    def sample_counts(self, draws: int, seed: int) -> np.ndarray:
        """The counts at each time from 0 along one random path."""
        outcomes = len(self.truth)
        edges = np.cumsum([float(p) for p in self.truth])
        path = np.searchsorted(edges / edges[-1], np.random.default_rng(seed).random(draws), side="right")
        return np.vstack([np.zeros(outcomes), np.eye(outcomes)[path].cumsum(axis=0)])

    def expected_mass(self, chosen: Collection[int], draws: int) -> Bounded:
        """The mean posterior of these models, by moving probability forward one draw at a time, in floats."""
        *others, last = seen = [y for y, p in enumerate(self.truth) if p]
        points, links = _lattice(len(others), draws)
        chance = np.ones(1)
        for done in range(draws):
            earlier, chance = chance, np.zeros(comb(done + 1 + len(others), done + 1))
            chance[: len(earlier)] = float(self.truth[last]) * earlier
            for y, link in zip(others, links, strict=True):
                chance[link[: len(earlier)]] += float(self.truth[y]) * earlier
        counts = np.zeros((len(points), len(self.truth)))
        counts[:, seen] = np.column_stack([points, draws - points.sum(axis=1)])
        mass = chance @ self.posteriors_at(counts)[:, list(chosen)].sum(axis=1)
        # Rounding moves a log-likelihood in proportion to its size, and a posterior by no more than that.
        steepest = max(-log for law in (self.prior, *self.models) for log in _logs(law) if log > _NEVER)
        roundings = (draws + 1) * (len(seen) + 4) * (1 + steepest) + len(points) + len(self.models)
        return Bounded.of(mass, 8 * np.finfo(float).eps * roundings)
