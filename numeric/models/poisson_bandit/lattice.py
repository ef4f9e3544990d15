"""Values of the discrete-time game, for any period Δ and with no interpolation.

J successes in K arm-periods move the position by J·ln(λ1/λ0) - K·(λ1 - λ0)Δ. The beliefs that can follow an anchor
therefore lie in layers, one for each J, each an evenly spaced row. A layer's values depend only on later layers and on
its own lower points, so the layers are solved backwards, each by policy iteration on a triangular system.

A payoff W is stored as u = (W - s)/(p g) - m, where m = 1 - exp(-x) is the same for using the risky arm for ever.
Then u vanishes at high beliefs, and expectations are those of the good state, with weights that do not depend on x.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from numeric.models.poisson_bandit.game import Game
from numeric.value import NotConverged

Floats = NDArray[np.float64]
Policy = NDArray[np.intp]

MAX_WORK = 12_000_000
MAX_POINTS = 500_000
MAX_FALL = 300
MAX_STEPS_IN_A_JUMP = 1e8
MOST_PATIENCE = 1_000_000
BUDGET = 100_000_000
LEAST_WINDOW = 64
# A layer costs as much in overhead as this many points do.
LAYER_OVERHEAD = 1000
SETTLED = 1e-13


class Move(NamedTuple):
    """`arms` risky arms are used in all, and `own` is the weight of the risky flow in the payoff."""

    arms: int
    own: float


SAFE = Move(0, 0)
ALONE = Move(1, 1)


class Payoff(NamedTuple):
    """An unknown payoff function. Past the last layer it is at its upper bound if `optimistic`, else its lower."""

    moves: Sequence[Move]
    optimistic: bool = False


# From the positions, and for each payoff what each move is worth (net of s, over p·g), the index of the move taken.
Rule = Callable[[Floats, list[Floats]], list[Policy]]


def taken(worth: Floats, policy: Policy) -> Floats:
    return worth[policy, np.arange(len(policy))]


@dataclass(frozen=True)
class Solution:
    """The row through the anchor. `worth[f][k]` is payoff f under move k, net of s."""

    positions: Floats
    beliefs: Floats
    worth: list[Floats]
    policies: list[Policy]

    def value(self, payoff: int = 0) -> Floats:
        return taken(self.worth[payoff], self.policies[payoff])

    def index(self, position: float) -> int:
        return int(np.abs(self.positions - position).argmin())


class _Layer(NamedTuple):
    first: int
    padded: list[Floats]


def _chain_sums(flow: Floats, weight: Floats, parent: Policy) -> Floats:
    """Solves u = flow + weight·u[parent] by pointer doubling. Every chain ends at a point of weight 0."""
    while weight.any():
        flow, weight, parent = flow + weight * flow[parent], weight * weight[parent], parent[parent]
    return flow


class Lattice:
    """It covers all beliefs at which a choice matters, and the positions in `reach` too.

    `budget` bounds the points valued in all its solutions together.
    """

    def __init__(
        self, game: Game, period: float, tolerance: float = 1e-9, reach: Sequence[float] = (), budget: float = BUDGET
    ) -> None:
        self.game, self.period, self.tolerance = game, period, tolerance
        self.budget, self._chances = budget, cache(self._poisson)
        self.step = game.drift * period
        self.discount, self.impatience = math.exp(-game.r * period), -math.expm1(-game.r * period)
        success = -math.expm1(-game.N * game.lambda1 * period)
        # Lower down, not even a success that revealed the good state would pay for one period's experiment.
        self.bottom = min([-math.log1p(self.discount * success / self.impatience), *reach]) - self.step
        top = max([0, *reach]) - math.log(tolerance) / (1 + game.r / (game.N * game.drift))
        self.points = math.ceil((top - self.bottom) / self.step) + 2
        self.layers = game.successes_remembered(-math.log(tolerance) - self.bottom / 2)

    @property
    def work(self) -> float:
        crowding = 1 + self.game.N * self.game.lambda1 * self.period
        return self.layers * (self.points + self.game.N + LAYER_OVERHEAD) * crowding

    def solve(self, anchor: float, payoffs: Sequence[Payoff], rule: Rule) -> Solution:
        self._check_size()
        depth = max(len(self._chances(move.arms)) for payoff in payoffs for move in payoff.moves) - 1
        later: deque[_Layer] = deque(maxlen=depth)
        for successes in reversed(range(self.layers, self.layers + depth)):
            first, x = self._row(anchor, successes)
            bounds = [np.exp(-x) if payoff.optimistic else np.maximum(0, np.expm1(-x)) for payoff in payoffs]
            later.appendleft(_Layer(first, bounds))
        # Improvement spreads slowly into a region of safe play, so begin with the most arms wherever they pay at once.
        pays = self.bottom + self.step * np.arange(self.points) > 0
        policies = [pays * payoff.moves.index(max(payoff.moves)) for payoff in payoffs]
        for successes in reversed(range(self.layers)):
            first, x = self._row(anchor, successes)
            flows = [self._flows(f, payoff, first, x, later) for f, payoff in enumerate(payoffs)]
            padded, worth = self._settle(x, payoffs, flows, rule, policies)
            later.appendleft(_Layer(first, padded))
        positions = x[self.game.N :]
        beliefs = self.game.belief(positions)
        return Solution(positions, beliefs, [float(self.game.gain) * beliefs * rows for rows in worth], policies)

    def _check_size(self) -> None:
        if self.game.N * self.step > MAX_FALL:
            raise NotConverged(f"a period of {self.period:.3g} moves beliefs further than floats reach; lower Delta")
        if self.game.N * self.game.lambda1 > MOST_PATIENCE * self.game.r:
            raise NotConverged(
                f"rounding hides the discrete game's incentives once N lambda1 / r is over {MOST_PATIENCE}"
            )
        blurred = self.game.lambda0 and self.game.jump > MAX_STEPS_IN_A_JUMP * self.step
        if blurred or self.work > MAX_WORK or self.points + self.game.N > MAX_POINTS:
            raise NotConverged(
                f"at Delta = {self.period:.3g} the game needs {self.layers:.3g} layers of {self.points:.3g} beliefs, "
                f"{self.step:.3g} apart, which is past the solver's limits; raise Delta or r"
            )

    def _row(self, anchor: float, successes: int) -> tuple[int, Floats]:
        """A layer's first index, and its positions after N points of padding at which nobody experiments."""
        centre = anchor + (successes * self.game.jump if successes else 0)
        first = math.floor((self.bottom - centre) / self.step)
        return first, centre + self.step * np.arange(first - self.game.N, first + self.points)

    def _poisson(self, arms: int) -> list[float]:
        """The discounted chances of 0, 1, 2, … successes. A conclusive success leads to u = 0, and is left out."""
        if not arms:
            return [0.0]
        mean = float(arms * self.game.lambda1 * self.period)
        chances = [self.discount * math.exp(-mean)]
        while self.game.lambda0 and (len(chances) < 2 * mean + 2 or chances[-1] > self.tolerance * self.impatience):
            count = len(chances)
            chances.append(self.discount * math.exp(count * math.log(mean) - mean - math.lgamma(count + 1)))
        return chances

    def _flows(self, f: int, payoff: Payoff, first: int, x: Floats, later: deque[_Layer]) -> Floats:
        """For each move, the part of u that does not depend on this layer."""
        shortfall = np.expm1(-x[self.game.N :])
        flows = np.outer([(1 - own) * self.impatience if arms else 1 for arms, own in payoff.moves], shortfall)
        for flow, (arms, _) in zip(flows, payoff.moves, strict=True):
            for chance, layer in zip(self._chances(arms)[1:], later, strict=False):
                start = self.game.N + first - layer.first - arms
                reached = layer.padded[f][start : start + self.points]
                flow[: len(reached)] += chance * reached
        return flows

    def _settle(
        self, x: Floats, payoffs: Sequence[Payoff], flows: list[Floats], rule: Rule, policies: list[Policy]
    ) -> tuple[list[Floats], list[Floats]]:
        """Policy iteration, in place. Returns each payoff's padded u, and its worth under each move.

        All that lies below the first point to change is final. Where the policy keeps changing, the window narrows.
        """
        pad, shortfall = self.game.N, np.expm1(-x)
        padded, worth = [shortfall.copy() for _ in payoffs], [np.empty_like(flow) for flow in flows]
        start, width, failures = 0, self.points, 0
        while start < self.points:
            window = slice(start, min(start + width, self.points))
            self._spend(window.stop - start)
            for payoff, flow, policy, u, rows in zip(payoffs, flows, policies, padded, worth, strict=True):
                rows[:, window] = self._follow(payoff, flow[:, window], policy[window], u[start : window.stop + pad])
                rows[:, window] -= shortfall[pad:][window]
            changed = np.zeros(window.stop - start, bool)
            for rows, policy, new in zip(
                worth, policies, rule(x[pad:][window], [w[:, window] for w in worth]), strict=True
            ):
                moved = np.flatnonzero(new != policy[window])
                gain = rows[new[moved], start + moved] - rows[policy[start + moved], start + moved]
                changed[moved] |= np.abs(gain) > SETTLED * (1 + np.abs(shortfall[pad + start + moved]))
                policy[window] = new
            if changed.any():
                start, failures = start + int(changed.argmax()), failures + 1
                width = max(width // 2, LEAST_WINDOW) if failures > 2 else width
            else:
                start, width, failures = window.stop, 4 * width, 0
        return padded, worth

    def _follow(self, payoff: Payoff, flows: Floats, policy: Policy, u: Floats) -> Floats:
        """Fills u after its padding with the policy's values, and returns what u would be under each move."""
        pad, index = self.game.N, np.arange(len(u))
        arms = np.array([move.arms for move in payoff.moves])
        quiet = np.array([self._chances(move.arms)[0] for move in payoff.moves])
        u[:] = _chain_sums(
            np.concatenate([u[:pad], taken(flows, policy)]),
            np.concatenate([np.zeros(pad), quiet[policy]]),
            np.concatenate([index[:pad], index[pad:] - arms[policy]]),
        )
        return flows + quiet[:, None] * np.array([u[pad - count : len(u) - count] for count in arms])

    def _spend(self, points: int) -> None:
        self.budget -= points + self.game.N + LAYER_OVERHEAD
        if self.budget < 0:
            raise NotConverged(
                f"at Delta = {self.period:.3g} the policies did not settle within the budget; raise Delta"
            )
