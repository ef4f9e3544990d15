"""What `solve` reports about the Poisson bandit game at one period Δ."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from numeric.models.poisson_bandit import planners, symmetric
from numeric.models.poisson_bandit.automaton import automaton
from numeric.models.poisson_bandit.game import FLOAT_RANGE, Game
from numeric.models.poisson_bandit.lattice import Lattice
from numeric.value import Bounded, Number, exact
from proofs_check.inputs.parameters import unknown
from proofs_check.models.model import Params
from proofs_check.records.errors import InputError

Report = tuple[dict[str, Number | str], list[str]]

SELECTIONS = {"smallest": min, "largest": max}
TOLERANCE = 1e-9
# Up to this size of lattice, the threshold is bisected to a 16,000th of a step.
CHEAP_WORK = 300_000


def game_of(params: Params) -> Game:
    return Game(*(params[name] for name in ("r", "s", "h", "lambda0", "lambda1", "N")))


def _payoff(game: Game, net: float) -> Bounded:
    return Bounded(game.s + exact(net), game.gain * exact(10 * TOLERANCE), certified=False)


def _no_equilibrium(beliefs: Sequence[float]) -> str:
    return (
        f"No pure strongly symmetric equilibrium exists at some beliefs from {min(beliefs):.6g} to {max(beliefs):.6g}, "
        "nor wherever play can lead to them. A lone experimenter's value stands in for the payoffs there."
    )


def _payoffs(game: Game, period: float, belief: Fraction, gaps_elsewhere: bool) -> Report:
    anchor = game.position(belief)
    lattice = Lattice(game, period, TOLERANCE, reach=(anchor,))
    found = symmetric.extremes(lattice, anchor)
    rows = {
        "W_1": planners.single_agent(lattice, anchor).value(),
        "W_planner": planners.asymmetric_planner(lattice, anchor).value(),
    }
    notes = ["W_best and W_worst are left out: play from p may reach a belief with no pure equilibrium."]
    # Only inconclusive successes lead off the row.
    if not (found.without_equilibrium.size or (gaps_elsewhere and game.lambda0)):
        rows, notes = {"W_best": found.best, "W_worst": found.worst} | rows, []
    return {name: _payoff(game, row[found.row.index(anchor)]) for name, row in rows.items()}, notes


def _markov(game: Game, period: float, belief: Fraction, selection: str) -> Report:
    from numeric.models.poisson_bandit.conclusive import conclusive  # SciPy is needed only here.

    found = conclusive(game, period, belief, SELECTIONS[selection])
    at = int(np.abs(found.beliefs - float(belief)).argmin())
    values: dict[str, Number | str] = {
        f"kappa_{count}": int(kappa) if kappa in (0, 1) else Bounded.of(kappa, 1e-8)
        for count, kappa in enumerate(found.mixtures[at], 1)
    }
    rows = {"W_markov": found.markov, "W_sustained": found.good, "W_punished": found.bad}
    return values | {name: _payoff(game, row[at]) for name, row in rows.items()}, [
        f"Each kappa is a symmetric Markov mixture at p, given the {selection} at lower beliefs. "
        f"With that as fallback, all-risky is {'' if found.risky_sustained[at] else 'not '}sustained at p, "
        f"and all-safe is {'' if found.safe_enforced[at] else 'not '}enforced."
    ]


def _automaton(game: Game, period: float, p_low: Fraction, p_high: Fraction) -> Report:
    rough, fine = (automaton(game, period, p_low, p_high, tolerance) for tolerance in (TOLERANCE, TOLERANCE / 100))

    def estimate(first: float, second: float) -> Number | str:
        finite = math.isfinite(first) and math.isfinite(second)
        return Bounded.of(second, 2 * abs(first - second) + 1e-5 * abs(second)) if finite else "unbounded"

    return {
        "automaton": "an equilibrium" if fine.is_equilibrium else "not an equilibrium",
        "least_slack": estimate(rough.slack.min(), fine.slack.min()),
        "largest_gamma": estimate(rough.gamma.max(), fine.gamma.max()),
    }, ["The automaton is tested on the beliefs a whole number of failures from one just above p_low."]


def discrete_game(params: Params) -> Report:
    if params["selection"] not in SELECTIONS:
        raise unknown("selection", params["selection"], SELECTIONS)
    given = [params[name] is not None for name in ("Delta", "p_low", "p_high")]
    if any(given[1:]) and not all(given):
        raise InputError("the automaton needs all of Delta, p_low and p_high")
    if params["Delta"] is None:
        return {}, []
    if params["N"] < 2 or not Fraction(1, FLOAT_RANGE) < params["Delta"] < FLOAT_RANGE:
        raise InputError(f"the discrete game needs N >= 2, and Delta between {1 / FLOAT_RANGE:g} and {FLOAT_RANGE:g}")
    game, period = game_of(params), float(params["Delta"])
    lattice = Lattice(game, period, TOLERANCE)
    found = symmetric.threshold(lattice, 2**-14 if lattice.work <= CHEAP_WORK else symmetric.RESOLUTION)
    gaps = found.without_equilibrium
    reports: list[Report] = [({"p_tilde_Delta": found.belief}, [_no_equilibrium(gaps)] if gaps else [])]
    if params["p"] is not None:
        reports.append(_payoffs(game, period, params["p"], bool(gaps)))
        if not game.lambda0:
            reports.append(_markov(game, period, params["p"], params["selection"]))
    if all(given):
        reports.append(_automaton(game, period, params["p_low"], params["p_high"]))
    values = {name: value for part, _ in reports for name, value in part.items()}
    return values, [note for _, notes in reports for note in notes]
