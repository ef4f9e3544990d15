"""The decision problems that bound equilibrium payoffs in discrete time."""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from numeric.models.poisson_bandit.lattice import ALONE, SAFE, Floats, Lattice, Move, Payoff, Policy, Solution


def _best(lattice: Lattice, anchor: float, moves: Iterable[Move], barred_below: float) -> Solution:
    def rule(x: Floats, worth: list[Floats]) -> list[Policy]:
        return [np.where(x >= barred_below - lattice.step * 1e-6, worth[0].argmax(axis=0), 0)]

    return lattice.solve(anchor, [Payoff([SAFE, *moves])], rule)


def single_agent(lattice: Lattice, anchor: float) -> Solution:
    return _best(lattice, anchor, [ALONE], -math.inf)


def symmetric_planner(lattice: Lattice, anchor: float, barred_below: float = -math.inf) -> Solution:
    """The best payoff when all act alike, and nobody experiments at positions below `barred_below`."""
    return _best(lattice, anchor, [Move(lattice.game.N, 1)], barred_below)


def asymmetric_planner(lattice: Lattice, anchor: float, barred_below: float = -math.inf) -> Solution:
    """The same with any number of experimenters: a bound on the average payoff of each equilibrium so barred."""
    players = lattice.game.N
    return _best(lattice, anchor, [Move(arms, arms / players) for arms in range(1, players + 1)], barred_below)
