"""The best and worst payoffs, U and L, of pure strongly symmetric equilibria, and where experimentation stops.

A common action is enforceable if obeying, followed by U, is worth at least deviating, followed by L. U is the value
of the best enforceable action. L is the least, over enforceable actions, of the value of a best reply followed by L.
Starting from the widest bounds gives the largest solution of this pair of equations.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from numeric.models.poisson_bandit.game import Game
from numeric.models.poisson_bandit.lattice import ALONE, SAFE, Floats, Lattice, Move, Payoff, Policy, Solution
from numeric.value import Bounded, NotConverged

# The moves of one player, by their index in both payoffs.
STAY_SAFE, GO_ALONE, JOIN, SHIRK = range(4)
BEST, WORST = range(2)

RESOLUTION = 1 / 64
EXTRAPOLATION_TOLERANCE = 1e-5
EXTRAPOLATION_WORK = 1_000_000
REFINEMENTS = (32, 16, 8, 4)

Flags = NDArray[np.bool_]


def _enforceable(worth: list[Floats], discount: float) -> tuple[Flags, Flags]:
    """Where all can be made to play safe, and where risky."""
    best, worst = worth
    risky = best[JOIN] >= worst[SHIRK]
    return discount * np.where(risky, best[JOIN], 0) >= worst[GO_ALONE], risky


@dataclass(frozen=True)
class Extremes:
    """Payoffs net of s. Where neither action is enforceable they hold a lone experimenter's value, as a stand-in."""

    row: Solution
    safe: Flags
    risky: Flags

    @property
    def best(self) -> Floats:
        return self.row.value(BEST)

    @property
    def worst(self) -> Floats:
        return self.row.value(WORST)

    @property
    def slack(self) -> Floats:
        return self.row.worth[BEST][JOIN] - self.row.worth[WORST][SHIRK]

    @property
    def without_equilibrium(self) -> Floats:
        """Beliefs at which no pure strongly symmetric equilibrium exists."""
        return self.row.beliefs[~(self.safe | self.risky)]


def extremes(lattice: Lattice, anchor: float) -> Extremes:
    def rule(x: Floats, worth: list[Floats]) -> list[Policy]:
        safe, risky = _enforceable(worth, lattice.discount)
        worst = worth[WORST]
        against_safe = np.where(worst[GO_ALONE] > 0, GO_ALONE, STAY_SAFE)
        against_risky = np.where(worst[SHIRK] > worst[JOIN], SHIRK, JOIN)
        safe_is_harsher = np.maximum(worst[GO_ALONE], 0) <= np.maximum(worst[SHIRK], worst[JOIN])
        return [
            np.where(risky, JOIN, against_safe),
            np.where(~risky | (safe & safe_is_harsher), against_safe, against_risky),
        ]

    moves = [SAFE, ALONE, Move(lattice.game.N, 1), Move(lattice.game.N - 1, 0)]
    row = lattice.solve(anchor, [Payoff(moves[:SHIRK], optimistic=True), Payoff(moves)], rule)
    return Extremes(row, *_enforceable(row.worth, lattice.discount))


@dataclass(frozen=True)
class Threshold:
    """The lowest belief at which all can be made to experiment, and the payoffs on the row through `position`.

    `without_equilibrium` gathers such beliefs from every row tried, since one row can step over them.
    """

    belief: Bounded
    position: float
    payoffs: Extremes
    without_equilibrium: list[float]


def threshold(lattice: Lattice, resolution: float = RESOLUTION) -> Threshold:
    """One row places the threshold only within a step, which is the size of its distance from the limit.

    So the anchor is bisected down to `resolution` steps, beginning on either side of where the slack points.
    """
    above = extremes(lattice, 0.0)
    gaps = list(above.without_equilibrium)
    first = int(above.risky.argmax())
    high = float(above.row.positions[first])
    low = high - lattice.step
    slack, next_slack = above.slack[first : first + 2]
    guess = high - lattice.step * slack / (next_slack - slack) if next_slack > slack else high
    width = lattice.step * resolution
    probes = [guess - 4 * width, guess + 4 * width, guess - 0.49 * width, guess + 0.49 * width]
    while high - low > width:
        probe = probes.pop() if probes else (low + high) / 2
        if low < probe < high:
            trial = extremes(lattice, probe)
            gaps.extend(trial.without_equilibrium)
            if trial.risky[trial.row.index(probe)]:
                high, above = probe, trial
            else:
                low = probe
    blur = 4 * lattice.tolerance
    lower, upper = lattice.game.belief(low - blur), lattice.game.belief(high + blur)
    return Threshold(Bounded.of((lower + upper) / 2, (upper - lower) / 2), high, above, sorted(gaps))


@dataclass(frozen=True)
class Limit:
    belief: Bounded
    periods: tuple[float, ...]
    thresholds: tuple[Threshold, ...]


def aligned_period(game: Game, refinement: float) -> float:
    """A period `refinement` times shorter than the game's own time scale, in which a success undoes whole periods.

    Otherwise the threshold's distance from its limit, over Δ, wobbles with the remainder.
    """
    longest = 1 / float(game.r + game.N * game.lambda1)
    if not game.lambda0:
        return longest / refinement
    undone = game.jump / (game.N * game.drift)
    return undone / math.ceil(undone / longest) / refinement


def limit(game: Game, work: float = EXTRAPOLATION_WORK) -> Limit:
    """The threshold as Δ → 0, by Richardson's rule on the three finest periods that `work` allows."""
    for refinement in REFINEMENTS:
        periods = tuple(aligned_period(game, refinement / coarser) for coarser in (4, 2, 1))
        lattices = [Lattice(game, period, EXTRAPOLATION_TOLERANCE, budget=8 * work) for period in periods]
        if lattices[-1].work <= work:
            break
    else:
        raise NotConverged("the discrete game is too large to extrapolate here; give Delta to solve it at one period")
    found = tuple(map(threshold, lattices))
    coarse, middle, fine = (each.belief.value for each in found)
    estimate, rougher = 2 * fine - middle, 2 * middle - coarse
    unresolved = 2 * found[2].belief.error + found[1].belief.error
    return Limit(
        Bounded(estimate, abs(estimate - rougher) + abs(fine - middle) / 4 + unresolved, False), periods, found
    )
