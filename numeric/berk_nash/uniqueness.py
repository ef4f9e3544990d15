"""Shows that there is at most one equilibrium, by eliminating beliefs and actions in turn.

Beliefs. If m is stationary and uses only the actions that are left, then for any h the mean of c(s, x) under m is at
most the largest c + Qh - h over those actions. This bounds differences and slopes of K for all such m at once. A point
of Θ goes if another always fits better, and a cell of a box if K always slopes the same way across it.

Actions. For any V, the values under a believed kernel differ from V by a function whose span is at most
span(TV - V) / (1 - δτ), where τ bounds the total variation between rows. An action goes if, even allowing for that,
another beats it under every mixture of the kernels that are left.

The arithmetic is in floats, on enclosures, and each comparison must hold by `_MARGIN`, far above any rounding.
"""

from __future__ import annotations

from itertools import product

import numpy as np

from numeric.berk_nash.divergence import row_divergences
from numeric.berk_nash.families import Box
from numeric.berk_nash.problem import SubjectiveMDP
from numeric.markov import closed_classes

_MARGIN = 1e-9
_ROUNDS = 12
_CELLS = 100
_RIVALS = 12
_HUGE = 1e100


def at_most_one(problem: SubjectiveMDP) -> bool:
    """True only if no two equilibria differ in strategy or in outcomes. False means that this was not shown."""
    family = problem.family
    allowed = np.ones(len(problem.pairs), dtype=bool)
    remaining = _BoxBeliefs(problem) if isinstance(family, Box) else _PointBeliefs(problem)
    for _ in range(_ROUNDS):
        narrowed = remaining.narrow(allowed)
        before, allowed = allowed, allowed & ~_beaten(problem, *remaining.kernels)
        if allowed.sum() == len(problem.states):
            return len(closed_classes(problem.truth[allowed])) == 1
        if not narrowed and (before == allowed).all():
            break
    return False


def _always_negative(problem: SubjectiveMDP, allowed: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """For each row of costs, whether its mean is surely below 0 under every stationary m on the allowed pairs."""
    costs = np.where(allowed, np.nan_to_num(costs, nan=_HUGE).clip(-1e3, None), -np.inf)
    potential = np.zeros((*costs.shape[:-1], len(problem.states)))
    for _ in range(60):
        potential += np.maximum.reduceat(costs + potential @ problem.float_truth.T, problem.first, axis=-1)
        potential = (potential - potential[..., :1]) / 2
    most = (costs + potential @ problem.float_truth.T - potential[..., problem.origin]).max(axis=-1)
    return most < -_MARGIN * (1 + np.abs(potential).max(axis=-1))


class _PointBeliefs:
    def __init__(self, problem: SubjectiveMDP) -> None:
        self.problem, self.left = problem, problem.family.sample

    @property
    def kernels(self) -> tuple[np.ndarray, np.ndarray]:
        """Centres and radii."""
        return self.left, np.zeros_like(self.left)

    def narrow(self, allowed: np.ndarray) -> bool:
        rows = row_divergences(self.problem, self.left)
        # Floats understate an infinite divergence, which is safe for the point on trial but not for its rival.
        rivals = np.where(((self.left < 1e-290) & (self.problem.truth != 0)).any(axis=2), _HUGE, rows)
        rivals = rivals[np.argsort(rivals @ allowed)[:_RIVALS]]
        beaten = _always_negative(self.problem, allowed, rivals - rows[:, None]).any(axis=1)
        self.left = self.left[~beaten]
        return bool(beaten.any())


class _BoxBeliefs:
    def __init__(self, problem: SubjectiveMDP) -> None:
        assert isinstance(problem.family, Box)
        self.problem, self.box = problem, problem.family
        self.low, self.high = np.zeros(self.box.dimension), np.ones(self.box.dimension)

    def narrow(self, allowed: np.ndarray) -> bool:
        box, shape = self.box, self.problem.truth.shape
        edges = np.linspace(self.low, self.high, max(int(_CELLS ** (1 / box.dimension)), 2) + 1)
        cells = np.array(list(product(range(len(edges) - 1), repeat=box.dimension)))
        lows, highs = (np.take_along_axis(edges, cells + side, axis=0) for side in (0, 1))
        centres, radii = (part[:, : box.dimension + 1] for part in box.enclosures(lows, highs, derivatives=True))
        radii = ((radii + 1e-12 * np.abs(centres)) @ np.abs(box.table)).reshape(len(cells), -1, *shape)
        centres = (centres @ box.table).reshape(radii.shape)
        least, most = (centres - radii)[:, :1].clip(0, 1), (centres + radii)[:, :1].clip(1 / _HUGE, 1)

        def surely(sign: int) -> np.ndarray:
            """Whether K's slope in each coordinate has this sign, across each cell."""
            tops = sign * centres[:, 1:] + radii[:, 1:]
            ratios = tops / np.where(tops > 0, np.maximum(least, 1 / _HUGE), most)
            return _always_negative(self.problem, allowed, (ratios * self.problem.float_truth).sum(axis=3))

        # Where K rises in a coordinate, only the face of the box where that is least can hold a minimiser.
        lows, highs = np.where(surely(-1), 1, lows), np.where(surely(1), 0, highs)
        kept = (lows <= highs).all(axis=1)
        self.kernels = centres[kept, 0], radii[kept, 0]
        widths, self.low, self.high = self.high - self.low, lows[kept].min(axis=0), highs[kept].max(axis=0)
        return bool((self.high - self.low < 0.95 * widths).any())


def _beaten(problem: SubjectiveMDP, centres: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """The pairs that are optimal under no mixture of kernels within these radii of these centres."""
    discount, payoffs, origin = float(problem.discount), problem.unit_payoffs.astype(float), problem.origin
    typical, values = centres.mean(axis=0), np.zeros(len(problem.states))
    for _ in range(300):
        values = np.maximum.reduceat((typical * (payoffs + discount * values)).sum(axis=1), problem.first)
        values = (values - values[0]).clip(-1e3, 1e3)
    prospects = payoffs + discount * values
    level = prospects.mean(axis=1)
    worth = level + (centres * (prospects - level[:, None])).sum(axis=2)
    doubt = (radii * np.abs(prospects - level[:, None])).sum(axis=2) + _MARGIN
    low, high = worth - doubt, worth + doubt
    rise = (np.maximum.reduceat(high.max(axis=0), problem.first) - values).max()
    fall = (np.maximum.reduceat(low.min(axis=0), problem.first) - values).min()
    least = (centres - radii).min(axis=0).clip(0, 1)
    apart = (1 - np.minimum(least[:, None], least).sum(axis=2)).clip(0, 1)
    span = (rise - fall) / max(1 - discount * apart.max() - 1e-12, 1 / _HUGE)
    advantage = (high[:, :, None] - low[:, None]).max(axis=0) + discount * (apart + 1e-12) * span
    return ((advantage < 0) & (origin[:, None] == origin)).any(axis=1)
