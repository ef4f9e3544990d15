"""Shows that a list of equilibria in pure strategies is complete, by eliminating beliefs and actions in turn.

Beliefs. If m is stationary and uses only the actions that are left, then for any h the mean of c(s, x) under m is at
most the largest c + Qh - h over those actions. This bounds differences and slopes of K for all such m at once. A point
of Θ goes if another always fits better, and a cell of a box if K always slopes the same way across it.

Actions. For any V, the values under a believed kernel differ from V by a function whose span is at most
span(TV - V) / (1 - δτ), where τ bounds the total variation between rows. An action goes if, even allowing for that,
another beats it under every mixture of the kernels that are left.

Where elimination stalls, the beliefs are split into cases. Each case must end in a contradiction or a listed strategy.
The arithmetic is in floats, on enclosures, and each comparison must hold by `_MARGIN`, far above any rounding.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from numeric.berk_nash.conditions import regular
from numeric.berk_nash.divergence import row_divergences
from numeric.berk_nash.families import Box
from numeric.berk_nash.problem import Profile, SubjectiveMDP
from numeric.markov import closed_classes

MAX_ROUNDS = 600
_MARGIN = 1e-9
_RIVALS = 12
_MAX_POINTS_TO_SPLIT = 7
_HUGE = 1e100


def is_complete(problem: SubjectiveMDP, listed: Iterable[Profile]) -> bool:
    """True only if every equilibrium has the strategy and outcomes of a listed one. False means: not shown."""
    policies = [np.array(profile.strategy) != 0 for profile in listed]
    if any(policy.sum() > len(problem.states) or len(closed_classes(problem.truth[policy])) > 1 for policy in policies):
        return False
    family = problem.family
    whole: _Cell | _Points
    if isinstance(family, Box):
        if not regular(problem).holds:  # Where K is infinite throughout, its slopes say nothing.
            return False
        whole = _Cell(problem, family, np.zeros(family.dimension), np.ones(family.dimension))
    else:
        whole = _Points(problem, family.sample, family.sample)
    pending: list[tuple[_Cell | _Points, np.ndarray]] = [(whole, np.ones(len(problem.pairs), dtype=bool))]
    for _ in range(MAX_ROUNDS):
        if not pending:
            return True
        beliefs, before = pending.pop()
        narrowed = beliefs.narrow(before)
        if not len(beliefs.kernels[0]):
            continue
        allowed = before & ~_beaten(problem, *beliefs.kernels)
        if not problem.state_sums(allowed).all() or any((allowed == policy).all() for policy in policies):
            continue
        if not (cases := [beliefs] if narrowed or (allowed != before).any() else beliefs.split()):
            return False
        pending += [(case, allowed) for case in cases]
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


@dataclass
class _Points:
    """Mixtures of the `corners`, which lie among the kernels `left`. If `all_held`, each of those has some weight."""

    problem: SubjectiveMDP
    left: np.ndarray
    corners: np.ndarray
    all_held: bool = False

    @property
    def kernels(self) -> tuple[np.ndarray, np.ndarray]:
        """Centres and radii."""
        return self.corners, np.zeros_like(self.corners)

    def narrow(self, allowed: np.ndarray) -> bool:
        problem, every = self.problem, self.problem.family.sample
        # Floats understate an infinite divergence, which is safe for the point on trial but not for its rival.
        rivals = np.where(((every < 1e-290) & (problem.truth != 0)).any(axis=2), _HUGE, row_divergences(problem, every))
        rivals = rivals[np.argsort(rivals @ allowed)[:_RIVALS]]
        beaten = _always_negative(problem, allowed, rivals - row_divergences(problem, self.left)[:, None]).any(axis=1)
        if beaten.any():
            self.left = self.corners = self.left[~(beaten | self.all_held)]
        return bool(beaten.any())

    def split(self) -> list[_Points]:
        """By the belief's support, and after that by halving the longest edge of its simplex."""
        count = len(self.left)
        if not self.all_held:
            sizes = range(1, count + 1) if count <= _MAX_POINTS_TO_SPLIT else ()
            supports = [self.left[list(held)] for size in sizes for held in combinations(range(count), size)]
            return [_Points(self.problem, kernels, kernels, all_held=True) for kernels in supports]
        lengths = np.abs(self.corners[:, None] - self.corners).sum(axis=(2, 3))
        ends = list(np.unravel_index(lengths.argmax(), lengths.shape))
        halves = [replace(self, corners=self.corners.copy()) for _ in ends]
        for half, end in zip(halves, ends, strict=True):
            half.corners[end] = self.corners[ends].mean(axis=0)
        return halves if lengths.max() > 1e-6 else []


@dataclass
class _Cell:
    """Beliefs on the part of a box between two places. `narrow` examines it in so many smaller `cells`."""

    problem: SubjectiveMDP
    box: Box
    low: np.ndarray
    high: np.ndarray
    cells: int = 100

    def split(self) -> list[_Cell]:
        """In an affine family a belief acts as its mean does, which is a minimiser too. In others it may straddle."""
        widths = self.high - self.low
        if not self.box.affine or widths.max() < 1e-6:
            return []
        middle, longest = (self.low + self.high) / 2, np.arange(len(widths)) == widths.argmax()
        halves = (self.low, np.where(longest, middle, self.high)), (np.where(longest, middle, self.low), self.high)
        return [replace(self, low=low, high=high, cells=16) for low, high in halves]

    def narrow(self, allowed: np.ndarray) -> bool:
        box, shape = self.box, self.problem.truth.shape
        edges = np.linspace(self.low, self.high, max(int(self.cells ** (1 / box.dimension)), 2) + 1)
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
        if not kept.any():
            return True
        widths, self.low, self.high = self.high - self.low, lows[kept].min(axis=0), highs[kept].max(axis=0)
        return bool((self.high - self.low < 0.8 * widths).any())


def _beaten(problem: SubjectiveMDP, centres: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """The pairs that are optimal under no mixture of kernels within these radii of these centres."""
    discount, payoffs, origin = float(problem.discount), problem.unit_payoffs.astype(float), problem.origin
    typical, values = centres.mean(axis=0), np.zeros(len(problem.states))
    rewards, groups = (typical * payoffs).sum(axis=1), problem.by_state(range(len(origin)))
    for _ in range(6):
        worth = rewards + discount * typical @ values
        policy = [pairs[worth[pairs].argmax()] for pairs in groups]
        values = np.linalg.lstsq(np.eye(len(groups)) - discount * typical[policy], rewards[policy])[0]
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
