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
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from numeric.models.poisson_bandit.game import Game
from numeric.value import NotConverged

Floats = NDArray[np.float64]
Policy = NDArray[np.intp]

MAX_WORK = 12_000_000
MAX_POINTS = 500_000
MAX_IMPROVEMENTS = 2000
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
    """An unknown payoff function. Past the last layer it is taken at its upper bound if `optimistic`, else its lower."""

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
    """It covers all beliefs at which a choice matters, and the positions in `reach` too."""

    def __init__(self, game: Game, period: float, tolerance: float = 1e-9, reach: Sequence[float] = ()) -> None:
        self.game, self.period, self.tolerance = game, period, tolerance
        self.step = game.drift * period
        self.discount, self.impatience = math.exp(-game.r * period), -math.expm1(-game.r * period)
        success = -math.expm1(-game.N * game.lambda1 * period)
        # Lower down, not even a success that revealed the good state would pay for one period's experiment.
        self.bottom = min([-math.log1p(self.discount * success / self.impatience), *reach]) - self.step
        top = max([0, *reach]) - math.log(tolerance) / (1 + game.r / (game.N * game.drift))
        self.points = math.ceil((top - self.bottom) / self.step) + 2
        self.layers = game.successes_remembered(tolerance * math.exp(self.bottom / 2))

    @property
    def work(self) -> float:
        crowding = 1 + self.game.N * self.game.lambda1 * self.period
        return self.layers * (self.points + self.game.N + LAYER_OVERHEAD) * crowding

    def solve(self, anchor: float, payoffs: Sequence[Payoff], rule: Rule) -> Solution:
        if self.work > MAX_WORK or self.points + self.game.N > MAX_POINTS or self.game.N * self.step > 300:
            raise NotConverged(
                f"at Delta = {self.period:.3g} the game needs {self.layers:.3g} layers of {self.points:.3g} beliefs "
                f"with {self.game.N} players, which is past the solver's limits; choose another Delta or a larger r"
            )
        chances = {move.arms: self._chances(move.arms) for payoff in payoffs for move in payoff.moves}
        depth = max(map(len, chances.values())) - 1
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
            flows = [self._flows(f, payoff, first, x, later, chances) for f, payoff in enumerate(payoffs)]
            padded, worth, policies = self._improve(x, payoffs, flows, chances, rule, policies)
            later.appendleft(_Layer(first, padded))
        positions = x[self.game.N :]
        beliefs = self.game.belief(positions)
        return Solution(positions, beliefs, [float(self.game.gain) * beliefs * rows for rows in worth], policies)

    def _row(self, anchor: float, successes: int) -> tuple[int, Floats]:
        """A layer's first index, and its positions after N points of padding at which nobody experiments."""
        centre = anchor + (successes * self.game.jump if successes else 0)
        first = math.floor((self.bottom - centre) / self.step)
        return first, centre + self.step * np.arange(first - self.game.N, first + self.points)

    def _chances(self, arms: int) -> list[float]:
        """The discounted chances of 0, 1, 2, … successes. A conclusive success leads to u = 0, and is left out."""
        if not arms:
            return [0.0]
        mean = float(arms * self.game.lambda1 * self.period)
        chances = [self.discount * math.exp(-mean)]
        while self.game.lambda0 and (len(chances) < 2 * mean + 2 or chances[-1] > self.tolerance * self.impatience):
            count = len(chances)
            chances.append(self.discount * math.exp(count * math.log(mean) - mean - math.lgamma(count + 1)))
        return chances

    def _flows(
        self, f: int, payoff: Payoff, first: int, x: Floats, later: deque[_Layer], chances: dict[int, list[float]]
    ) -> Floats:
        """For each move, the part of u that does not depend on this layer."""
        shortfall = np.expm1(-x[self.game.N :])
        flows = np.outer([(1 - own) * self.impatience if arms else 1 for arms, own in payoff.moves], shortfall)
        for flow, (arms, _) in zip(flows, payoff.moves, strict=True):
            for chance, layer in zip(chances[arms][1:], later, strict=False):
                start = self.game.N + first - layer.first - arms
                reached = layer.padded[f][start : start + self.points]
                flow[: len(reached)] += chance * reached
        return flows

    def _improve(
        self,
        x: Floats,
        payoffs: Sequence[Payoff],
        flows: list[Floats],
        chances: dict[int, list[float]],
        rule: Rule,
        policies: list[Policy],
    ) -> tuple[list[Floats], list[Floats], list[Policy]]:
        pad, shortfall, index = self.game.N, np.expm1(-x), np.arange(len(x))
        for _ in range(MAX_IMPROVEMENTS):
            padded, worth = [], []
            for payoff, flow, policy in zip(payoffs, flows, policies, strict=True):
                arms = np.array([move.arms for move in payoff.moves])
                quiet = np.array([chances[count][0] for count in arms])
                u = _chain_sums(
                    np.concatenate([shortfall[:pad], taken(flow, policy)]),
                    np.concatenate([np.zeros(pad), quiet[policy]]),
                    np.concatenate([index[:pad], index[pad:] - arms[policy]]),
                )
                after_failure = np.array([u[pad - count : len(u) - count] for count in arms])
                padded.append(u)
                worth.append(flow + quiet[:, None] * after_failure - shortfall[pad:])
            former, policies = policies, rule(x[pad:], worth)
            change = max(
                np.abs(taken(rows, new) - taken(rows, old)).max()
                for rows, new, old in zip(worth, policies, former, strict=True)
            )
            if change <= SETTLED * (1 + shortfall[pad]):
                return padded, worth, policies
        raise NotConverged(f"policy iteration did not settle in {MAX_IMPROVEMENTS} rounds; try another Delta")
