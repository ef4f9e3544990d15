"""The random walk of a position above a cutoff, by Nyström's method, and the problem of a player on her own.

A stopping rule's value is stored as its excess over staying for ever. That is 1 - exp(y) below the cutoff, where it is
integrated exactly, and it dies away above. Every grid begins at its own cutoff, so the integrands are smooth, and its
panels are alike, so one step is a block Toeplitz matrix.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import solve_banded

from numeric.models.one_arm.game import Game
from numeric.models.one_arm.payoffs import Floats
from numeric.value import Bounded, NotConverged

MAX_BAND_ENTRIES = 8_000_000
ROUNDING = 2e-14
UNDERFLOW = 1e-280
UNDERFLOW_SCORE = 36


@dataclass(frozen=True)
class Rule:
    """Stop at positions up to `cutoff`. `excess` is on the grid above it, a row for each panel."""

    cutoff: float
    excess: Floats


class Walk:
    """Truncations are of size exp(-efolds). The grid has `headroom` to spare at the top."""

    def __init__(self, game: Game, fine: bool, efolds: float | None = None, headroom: float = 0) -> None:
        self.game, self.payoffs, self.panel = game, game.payoffs, game.payoffs.panel(fine)
        # A cutoff is about 1/(1 - δ) times as sensitive as a value.
        self.efolds = efolds or game.payoffs.efolds[fine] - math.log1p(-game.delta) / 2
        # From a high prior, an early exit takes unusually bad steps. The first and the last are never truncated.
        lowest, highest = game.payoffs.support(self.efolds)
        self.support = lowest - min(headroom / 3, UNDERFLOW_SCORE * game.payoffs.scale), highest
        spread = game.payoffs.scale * math.sqrt(2 * self.efolds)
        height = spread + min(spread * math.sqrt(self.efolds / game.forgetting), 2 * self.efolds) + headroom
        panels = math.ceil(height / self.panel.width)
        band = min(2 * panels, (self.support[1] - self.support[0]) / self.panel.width + 3)
        self.entries = panels * band * len(self.panel.nodes) ** 2
        if self.entries > MAX_BAND_ENTRIES:
            raise NotConverged("the belief grid would be too large; lower delta or sigma")
        self.edges = self.panel.width * np.arange(panels)
        self.grid = self.edges[:, None] + self.panel.nodes

    def weights_from(self, heights: Floats) -> Floats:
        """For each of these heights above the cutoff, the weights of the grid after one step."""
        return np.moveaxis(self.payoffs.weights(self.edges[:, None] - heights, self.panel), 1, 0)

    def expected_at(self, rule: Rule, positions: Floats) -> Floats:
        """The expected excess after one step from each position."""
        heights = positions - rule.cutoff
        return (self.weights_from(heights) * rule.excess).sum(axis=(1, 2)) + self._stopped(rule.cutoff, heights)

    def expected(self, rule: Rule, base: float) -> Floats:
        """The same from the grid that begins at `base`."""
        first, blocks = self._blocks(base - rule.cutoff)
        return _convolve(rule.excess, first, blocks) + self._stopped(rule.cutoff, self.grid + base - rule.cutoff)

    def carried(self, masses: Floats, shift: float) -> Floats:
        """What is still above the cutoff after one step, of masses on a grid that began `shift` above it."""
        first, blocks = self._blocks(shift)
        return _convolve(masses, 1 - first - len(blocks), blocks[::-1].transpose(0, 2, 1))

    def tilted_below(self, heights: Floats) -> Floats:
        """E[exp(height + Z); height + Z ≤ 0], which is a probability of the high state."""
        return np.exp(np.minimum(heights, 700)) * self.payoffs.below(-heights, True)

    def _stopped(self, cutoff: float, heights: Floats) -> Floats:
        return self.payoffs.below(-heights, False) - math.exp(cutoff) * self.tilted_below(heights)

    def _blocks(self, shift: float) -> tuple[int, Floats]:
        """blocks[b, j, i] is the weight, from node i of any panel, of node j in the panel `first + b` higher."""
        width, most = self.panel.width, len(self.edges)
        first, last = (min(most, max(-most, math.floor((end + shift) / width))) for end in self.support)
        edges = width * np.arange(first, last + 2)[:, None] - shift - self.panel.nodes
        return first, self.payoffs.weights(edges, self.panel).transpose(0, 2, 1)

    @cached_property
    def alone(self) -> Rule:
        """The optimal rule with no rival.

        Heights do not depend on the cutoff c, so the excess is A - exp(c)·B, where A and B each solve a linear
        Bellman equation. Indifference at the cutoff is then linear in exp(c).
        """
        delta, size = self.game.delta, len(self.panel.nodes)
        first, blocks = self._blocks(0)
        upper, lower = (first + len(blocks)) * size - 1, (1 - first) * size - 1
        b, j, i = np.indices(blocks.shape)
        pattern = np.zeros((upper + lower + 1, size))
        pattern[upper + i - j - (first + b) * size, j] = -delta * blocks
        pattern[upper] += 1
        heights = np.append(self.grid, 0)
        stopped = delta * np.stack([self.payoffs.below(-heights, False), self.tilted_below(heights)], axis=1)
        parts = solve_banded((lower, upper), np.tile(pattern, len(self.edges)), stopped[:-1])
        at_cutoff = stopped[-1] + delta * self.weights_from(np.zeros(1)).ravel() @ parts
        odds = (1 - at_cutoff[0]) / (1 - at_cutoff[1])
        if not 0 < odds < 2:
            raise NotConverged("the one-player Bellman equation was lost in rounding; lower delta")
        return Rule(math.log(odds), (parts @ [1, -odds]).reshape(self.grid.shape))

    def value_alone(self, position: float) -> float:
        """The value of staying for one stage, and then following the optimal rule with no rival."""
        return math.expm1(position) + self.game.delta * self.expected_at(self.alone, np.array([position]))[0]


def _convolve(values: Floats, first: int, blocks: Floats) -> Floats:
    """result[p] = Σ_b values[p + first + b] @ blocks[b], with zeros beyond the grid."""
    panels, size = values.shape
    before = max(0, -first)
    padded = np.zeros((before + panels + max(0, first + len(blocks)), size))
    padded[before : before + panels] = values
    windows = np.lib.stride_tricks.as_strided(padded[before + first :], (panels, len(blocks) * size), padded.strides)
    return np.ascontiguousarray(windows) @ blocks.reshape(-1, size)


def belief_between(game: Game, rough: float, fine: float, least_gap: float = 0) -> Bounded:
    """The belief at a position that was found at two resolutions, with an error estimated from their difference."""
    error = game.payoffs.caution * max(abs(fine - rough), least_gap) + ROUNDING * (1 + abs(fine)) / (1 - game.delta)
    lower, middle, upper = (game.belief(fine + side * error) for side in (-1, 0, 1))
    return Bounded.of(middle, max(upper - middle, middle - lower) + middle * ROUNDING + UNDERFLOW)


def cutoff_alone(game: Game) -> Bounded:
    return belief_between(game, *(Walk(game, fine).alone.cutoff for fine in (False, True)))
