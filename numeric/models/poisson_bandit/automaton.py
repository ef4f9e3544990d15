"""The two-state automaton: all experiment above p_low in the normal state, and above p_high in the punishment state.

The punishment payoff is that of a best reply to the others' punishment action. Those who obey return to the normal
state with the probability γ that makes obeying worth exactly that. The automaton is an equilibrium if nobody gains by
deviating in the normal state and 0 ≤ γ ≤ 1.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from numeric.models.poisson_bandit.game import Game
from numeric.models.poisson_bandit.lattice import ALONE, SAFE, Floats, Lattice, Move, Payoff, Policy
from numeric.models.poisson_bandit.symmetric import GO_ALONE, JOIN, SHIRK, STAY_SAFE

NORMAL, PUNISHED = range(2)
TOLERANCE = 1e-11


@dataclass(frozen=True)
class Automaton:
    """Payoffs are net of s. `slack` is what a player loses by deviating in the normal state."""

    beliefs: Floats
    normal: Floats
    punished: Floats
    slack: Floats
    gamma: Floats

    @property
    def is_equilibrium(self) -> bool:
        return bool(self.slack.min() >= 0 and self.gamma.min() >= 0 and self.gamma.max() <= 1)


def automaton(game: Game, period: float, p_low: Fraction, p_high: Fraction, tolerance: float = TOLERANCE) -> Automaton:
    """On the row of beliefs that passes just above p_low, where the incentive to experiment is weakest."""
    low, high = game.position(p_low), game.position(p_high)
    lattice = Lattice(game, period, tolerance, reach=(low, high))

    def rule(x: Floats, worth: list[Floats]) -> list[Policy]:
        punished = worth[PUNISHED]
        against_safe = np.where(punished[GO_ALONE] > 0, GO_ALONE, STAY_SAFE)
        against_risky = np.where(punished[SHIRK] > punished[JOIN], SHIRK, JOIN)
        return [np.where(x > low, JOIN, STAY_SAFE), np.where(x > high, against_risky, against_safe)]

    moves = [SAFE, ALONE, Move(game.N, 1), Move(game.N - 1, 0)]
    row = lattice.solve(low + lattice.step * 1e-6, [Payoff(moves[:SHIRK]), Payoff(moves)], rule)
    normal, punished = row.value(NORMAL), row.value(PUNISHED)
    rewarded, unrewarded = row.worth
    slack = normal - np.where(row.positions > low, unrewarded[SHIRK], unrewarded[GO_ALONE])
    all_risky = row.positions > high
    obeying = np.where(all_risky, unrewarded[JOIN], lattice.discount * punished)
    reward = np.where(all_risky, rewarded[JOIN], lattice.discount * normal) - obeying
    owed = punished - obeying
    with np.errstate(divide="ignore", invalid="ignore"):
        gamma = np.where(owed == 0, 0, owed / reward)
    return Automaton(row.beliefs, normal, punished, slack, gamma)
