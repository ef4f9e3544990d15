"""The discrete game when a success is conclusive (λ0 = 0), so that beliefs only fall until one arrives.

Going up the row of beliefs, a symmetric Markov equilibrium needs at each a probability κ of experimenting that is a
best reply to itself. There may be several, so the selection is an argument. With that equilibrium as the fallback:

- the good equilibrium has all experiment wherever the threat of the Markov equilibrium enforces it;
- the bad one has all play safe wherever the promise of the good one enforces it.

Values are net of s and divided by p·g until they are returned.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import gammaln, xlog1py, xlogy

from numeric.models.poisson_bandit.game import Game
from numeric.models.poisson_bandit.lattice import Floats, Lattice
from numeric.value import NotConverged

MAX_WORK = 400_000
POINT_OVERHEAD = 40
# The smallest root is of order Δ², so the grid that brackets the roots is geometric near 0.
GRID = np.concatenate([[0], np.geomspace(1e-14, 0.01, 25)[:-1], np.linspace(0.01, 1, 100)])


@dataclass(frozen=True)
class Conclusive:
    """`mixtures` has every equilibrium κ at each belief, given the selected equilibrium at lower beliefs."""

    beliefs: Floats
    mixtures: list[list[float]]
    markov: Floats
    good: Floats
    bad: Floats
    risky_sustained: NDArray[np.bool_]
    safe_enforced: NDArray[np.bool_]


class _Stage:
    """One period, given for each number of arms the discounted value of what follows."""

    def __init__(self, lattice: Lattice) -> None:
        self.lattice = lattice
        self.others = np.arange(lattice.game.N)
        self.log_ways = gammaln(lattice.game.N) - gammaln(self.others + 1) - gammaln(lattice.game.N - self.others)
        self.grid_chances = self.chances(GRID[:, None])

    def chances(self, kappa: float | Floats) -> Floats:
        return np.exp(self.log_ways + xlogy(self.others, kappa) + xlog1py(self.others[::-1], -kappa))

    def equilibria(self, flow: float, onward: Floats) -> list[float]:
        """`onward[k]` is for k + 1 arms. If nobody experiments the belief stays, and so does the value."""

        def advantage(chances: Floats) -> Floats:
            risky = flow + chances @ onward
            return risky * (1 - self.lattice.discount * chances[..., 0]) - chances[..., 1:] @ onward[:-1]

        positive = advantage(self.grid_chances) > 0
        crossings = np.flatnonzero(positive[:-1] != positive[1:])
        roots = [brentq(lambda k: advantage(self.chances(k)), GRID[i], GRID[i + 1], xtol=1e-20) for i in crossings]
        return [0.0] * (not positive[0]) + roots + [1.0] * bool(positive[-1])


def conclusive(game: Game, period: float, through: Fraction, select: Callable[[list[float]], float]) -> Conclusive:
    """On the row through the belief `through`. `select` is `min` or `max`."""
    anchor = game.position(through)
    lattice = Lattice(game, period, reach=(anchor,))
    pad, step = game.N, lattice.step
    first, last = math.floor((lattice.bottom - anchor) / step), math.ceil((max(0, anchor) - anchor) / step)
    if (last - first + 1) * (pad + POINT_OVERHEAD) > MAX_WORK:
        raise NotConverged(f"the Markov equilibrium needs {last - first} beliefs with {pad} players; raise Delta")
    x = anchor + step * np.arange(first, last + 1)
    stage, quiet = _Stage(lattice), np.exp(-step * np.arange(1, pad + 1))
    markov, good, bad = np.zeros((3, pad + len(x)))
    sustained, enforced = np.zeros((2, len(x)), bool)
    mixtures = []

    def onward(values: Floats, i: int) -> Floats:
        return lattice.discount * (1 - quiet + quiet * values[i : i + pad][::-1])

    for i, flow in enumerate(-lattice.impatience * np.expm1(-x)):
        fallback = onward(markov, i)
        mixtures.append(stage.equilibria(flow, fallback))
        kappa = select(mixtures[-1])
        markov[pad + i] = flow + stage.chances(kappa) @ fallback if kappa else 0
        together, alone = flow + onward(good, i)[-1], max(0, flow + onward(bad, i)[0])
        sustained[i] = together >= fallback[-2]
        good[pad + i] = together if sustained[i] else markov[pad + i]
        enforced[i] = lattice.discount * good[pad + i] >= alone
        bad[pad + i] = alone if enforced[i] else markov[pad + i]
    beliefs = game.belief(x)
    scale = float(game.gain) * beliefs
    return Conclusive(
        beliefs, mixtures, scale * markov[pad:], scale * good[pad:], scale * bad[pad:], sustained, enforced
    )
