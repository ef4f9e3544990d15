"""The equilibria that the slides construct: the two-state automaton, and those for conclusive successes."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from numeric.models.poisson_bandit.automaton import Automaton, automaton
from numeric.models.poisson_bandit.conclusive import Conclusive, conclusive
from numeric.value import bounded
from proofs_check.catalogue import Entry, Fails, instances, result
from proofs_check.models.poisson_bandit import closed_forms
from proofs_check.models.poisson_bandit.discrete import game_of
from proofs_check.papers.bandit_games._games import CONCLUSIVE, FIVE_PLAYERS, TWO_PLAYERS
from proofs_check.papers.bandit_games._rows import Row, equal

_VERIFICATION = "Verification of Incentive Compatibility"
_CONCLUSIVE = "The Case λ0 = 0"
# Each p_low is between p̂ and p_1*.
_AUTOMATA = [
    {**TWO_PLAYERS, "p_low": Fraction("0.452"), "p_high": Fraction("0.9")},
    {**FIVE_PLAYERS, "p_low": Fraction("0.42"), "p_high": Fraction("0.9")},
]
_SHORT, _SHORTER = 48, 96


class _Built:
    def __init__(self, case: dict[str, Any], refinement: int) -> None:
        self.row, self.low, self.high = Row(case, refinement), float(case["p_low"]), float(case["p_high"])
        self.found: Automaton = automaton(self.row.game, self.row.period, case["p_low"], case["p_high"], 1e-9)
        self.beliefs = self.found.beliefs


def _is_equilibrium(**case: Any) -> bool | Fails:
    found = _Built(case, _SHORT).found
    return found.is_equilibrium or Fails({"least slack": found.slack.min(), r"largest \gamma": found.gamma.max()})


def _needs_no_incentives(**case: Any) -> bool:
    built = _Built(case, _SHORT)
    outside = (built.beliefs > built.high) | (built.beliefs < built.low)
    return not built.found.gamma[outside].any() and bool(built.found.slack[outside].min() >= 0)


def _stays_positive(measure: Callable[[_Built], float]) -> Callable[..., bool | Fails]:
    def holds(**case: Any) -> bool | Fails:
        first, second = (measure(_Built(case, refinement)) for refinement in (_SHORT, _SHORTER))
        return 0 < 0.8 * first < second or Fails({"at one period": first, "at half of it": second})

    return holds


def _least_gap(built: _Built) -> float:
    away = (built.beliefs > built.low + 0.05) & (built.beliefs <= built.high)
    return float((built.found.normal - built.found.punished)[away].min())


def _least_slack_rate(built: _Built) -> float:
    near = (built.beliefs > built.low) & (built.beliefs < built.low + 0.05)
    return float(built.found.slack[near].min() / built.row.period)


def _solves_the_recursions(**case: Any) -> bool | Fails:
    built = _Built(case, _SHORT // 4)
    found, players = built.found, built.row.game.N

    def worth(cutoff: float, own: int | None, onward: Any) -> Any:
        """When the others experiment above the cutoff, and this player does as they do if `own` is None."""
        moves = [(k, k if own is None else own) for k in (0, 1)]
        safe, risky = (built.row.worth(built.beliefs, mine, (players - 1) * k + mine, onward) for k, mine in moves)
        return np.where(built.beliefs > cutoff, risky, safe)

    pardoned, kept = (worth(built.high, None, onward) for onward in (found.normal, found.punished))
    return (
        equal(found.normal, worth(built.low, None, found.normal))
        and equal(found.punished, np.maximum(*(worth(built.high, own, found.punished) for own in (0, 1))))
        and equal(found.punished, found.gamma * pardoned + (1 - found.gamma) * kept)
    )


def _conclusive(game: dict[str, Any], period: float) -> Conclusive:
    return conclusive(game_of(game), period, Fraction(9, 10), min)


def _several_markov_equilibria(**game: Any) -> bool | Fails:
    """At three beliefs in a row, each on a row of its own."""
    cutoff = bounded(closed_forms.single_agent_cutoff(game, 15)).value
    counts = []
    for belief in (cutoff + Fraction(step, 1000) for step in range(60)):
        found = conclusive(game_of(game), 0.1, belief, min)
        counts.append(len(found.mixtures[np.abs(found.beliefs - float(belief)).argmin()]))
        if len(counts) >= 3 and min(counts[-3:]) > 1:
            return True
    return Fails({"equilibria at each belief": counts})


def _sustained_ever_lower(**game: Any) -> bool | Fails:
    def distance(period: float) -> float:
        found = _conclusive(game, period)
        highest_failure = np.flatnonzero(~found.risky_sustained).max()
        return abs(found.beliefs[highest_failure + 1] - float(closed_forms.single_agent_cutoff(game, 15)))

    coarse, fine = distance(0.04), distance(0.005)
    return fine <= coarse / 4 or Fails({"distance from p_1^*": coarse, "at an eighth of the period": fine})


def _safe_enforced(**game: Any) -> bool | Fails:
    found = _conclusive(game, 0.005)
    return bool(found.safe_enforced.all()) or Fails({"not enforced at": found.beliefs[~found.safe_enforced]})


def _of_automaton(id: str, place: str, statement: str, holds: Callable[..., bool | Fails], note: str) -> Entry:
    return instances(
        id, place, statement, holds, lambda: _AUTOMATA, method="the automaton, solved in floats", note=note
    )


def _of_conclusive(id: str, statement: str, holds: Callable[..., bool | Fails], note: str = "") -> Entry:
    method = "backward induction in floats"
    return instances(id, _CONCLUSIVE, statement, holds, lambda: CONCLUSIVE, method=method, note=note)


ENTRIES = [
    result("Construction (the best equilibria stop at p̂)"),
    _of_automaton(
        "hkr-automaton",
        "Actions",
        "With a short period, the automaton is an equilibrium",
        _is_equilibrium,
        "The choices must be made in order: the lower cutoff between p̂ and p_1*, then the upper one, then the period. "
        "For a fixed upper cutoff, a lower one too near p̂ fails however short the period.",
    ),
    _of_automaton(
        "hkr-no-incentives",
        _VERIFICATION,
        "No incentives are needed above the upper cutoff or below the lower one",
        _needs_no_incentives,
        "This needs the upper cutoff above the myopic belief, and the lower one below where a punished player stops.",
    ),
    _of_automaton(
        "hkr-gap-nu",
        _VERIFICATION,
        "Away from the lower cutoff, the two states' payoffs differ by an amount that does not shrink with the period",
        _stays_positive(_least_gap),
        "This holds up to the upper cutoff. The difference vanishes as the belief tends to 1.",
    ),
    _of_automaton(
        "hkr-near-cutoff",
        _VERIFICATION,
        "Near the lower cutoff, the loss from deviating is a positive multiple of the period",
        _stays_positive(_least_slack_rate),
        "This needs the upper cutoff close enough to 1, given the lower one.",
    ),
    _of_automaton(
        "hkr-automaton-values",
        "Appendix, Payoff Functions and State Transitions",
        "The two states' payoffs and γ solve the printed recursions",
        _solves_the_recursions,
        "γ is a probability only if the period is short enough.",
    ),
    result("Appendix (the case λ0 = 0)"),
    _of_conclusive(
        "hkr-mpe-multiple", "There are several symmetric Markov equilibria on an interval", _several_markov_equilibria
    ),
    _of_conclusive(
        "hkr-l0-sustain",
        "With a Markov equilibrium as the threat, all can be made to experiment ever closer to p_1*",
        _sustained_ever_lower,
    ),
    _of_conclusive(
        "hkr-l0-punish",
        "With the sustained equilibrium as the reward, all can be made to play safe",
        _safe_enforced,
        "It is checked at beliefs up to 0.9. Just above p_1* the reward must have the players mix.",
    ),
]
