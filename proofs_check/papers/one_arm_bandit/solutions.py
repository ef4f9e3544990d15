"""What `solve` reports."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from numeric.models.one_arm import large_games
from numeric.models.one_arm.game import Game
from numeric.models.one_arm.walk import Walk
from proofs_check.catalogue import crosscheck
from proofs_check.models.model import Comparison
from proofs_check.papers.one_arm_bandit._games import PATIENT, SHARP, solved
from proofs_check.papers.solutions import as_in_reference, domain, reported
from proofs_check.solution import solve

# Five standard errors of a simulated payoff.
_SIMULATED = 0.5


def _mixed_entry(**game: Any) -> Iterator[Comparison]:
    """The chance of the rival's entry that leaves a player indifferent."""
    found = solved(**game)
    alone = found.walk.game.payoff(found.walk.value_alone(found.walk.game.start))
    expected = {"entry_value": found.entry_value, "mixed_entry": alone / (alone - found.entry_value)}
    return reported(solve("one-arm", game), expected, 1e-6)


def _large_game(players: int, exits: int, **params: Any) -> Iterator[Comparison]:
    """By Bayes' rule, the count of exits divides the odds of a cutoff by its likelihood ratio."""
    solution, game = solve("one-arm", {**params, "players": players, "exits": exits, "stages": 1}), Game.of(**params)
    lowest, alone = (float(solution.mpmath[name]) for name in ("pi_c", "pi_star"))
    position = game.position(Fraction(lowest))
    high, low = (float(game.payoffs.below(position - game.start, good)) for good in (True, False))
    ratio = (high / low) ** exits * ((1 - high) / (1 - low)) ** (players - 1 - exits)
    cutoffs = {"least": lowest, "most": alone}
    expected = {f"pi_stage_2_at_{name}": pi / (pi + (1 - pi) * ratio) for name, pi in cutoffs.items()}
    counting = large_games.highest_first_cutoff(Walk(game, fine=False), position, players)
    return reported(solution, {**expected, "pi_stage_1_at_most": float(game.belief(counting))}, 1e-7)


ENTRIES = [
    as_in_reference("one-arm", "Section 1.2", range(3), within=_SIMULATED),
    crosscheck(
        "solve-one-arm-mixed",
        "Theorem 4",
        "The chance of entry that `solve` reports leaves a player indifferent",
        _mixed_entry,
        [{**PATIENT, "p0": Fraction(41, 200)}],
        method="the Bellman equations, solved in floats",
        within=_SIMULATED,
    ),
    crosscheck(
        "solve-one-arm-large",
        "Section 1.2.1",
        "The bounds that `solve` reports for a large game follow from Bayes' rule",
        _large_game,
        [{**SHARP, "players": 8, "exits": 1}],
        method="the binomial likelihood",
        within=_SIMULATED,
    ),
    domain(
        "one-arm.critical_share",
        "Section 1.1",
        PATIENT,
        "delta=0.01 theta_low=-0.01 p0=0.99",
        "delta=0 delta=1 theta_low=0 theta_high=0 sigma=0 p0=0 p0=1",
    ),
]
