"""The one-arm bandit game's closed forms and equilibrium, beside the solvers that check them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np

from numeric.models.one_arm import large_games
from numeric.models.one_arm.equilibrium import Reply, equilibrium, mixed_entry
from numeric.models.one_arm.game import Game
from numeric.models.one_arm.simulation import SIGNIFICANT, Strategy, simulate
from numeric.models.one_arm.walk import Walk, belief_between, cutoff_alone
from numeric.value import Bounded, NotConverged, Number, bounded
from proofs_check.models.model import Comparison, Params, SolvedModel
from proofs_check.models.one_arm import closed_forms
from proofs_check.models.one_arm.assumptions import check
from proofs_check.records.errors import InputError

METHOD = "Nyström's method on the Bellman equations, best replies iterated to a fixed point, and simulated play"
# What rounding leaves in the far tails of the normal law.
LEAST_GAP = 5e-13


def game_of(params: Params) -> Game:
    names = ("delta", "theta_high", "theta_low", "sigma", "p0", "sigma_low", "degrees")
    return Game.of(*(params[name] for name in names))


@dataclass
class _Report:
    values: dict[str, Number | str] = field(default_factory=dict)
    comparisons: list[Comparison] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """One part that fails does not cost the user the others."""
        try:
            yield
        except NotConverged as reason:
            self.notes.append(f"{what} is left out: {reason}.")

    def add_solved(self, name: str, solved: Number) -> None:
        """As a cross-check if the closed form gave this value, and otherwise as the value."""
        closed_form = self.values.setdefault(name, solved)
        if closed_form is not solved and not isinstance(closed_form, str):
            self.comparisons.append(Comparison(name, closed_form, solved))


def _add_constants(report: _Report, params: Params, digits: int) -> None:
    normal = params["degrees"] is None and params["sigma_low"] in (None, params["sigma"])
    if normal:
        report.values["pi_star"] = closed_forms.one_player_cutoff(params, digits)
    with report.attempt("The Bellman equation for pi_star"):
        report.add_solved("pi_star", cutoff_alone(game_of(params)))
    pi_c = report.values["pi_c"] = closed_forms.large_game_cutoff(params, digits)
    report.add_solved(
        "pi_c", large_games.cutoff_if_revealed(params["delta"], params["theta_high"], params["theta_low"])
    )
    if normal:
        with report.attempt("The formula for rho_c"):
            report.values["rho_c"] = closed_forms.critical_share(params, digits)
    with report.attempt("The count of exits for rho_c"):
        game = game_of(params)
        report.add_solved("rho_c", large_games.critical_share(game, game.position(bounded(pi_c).value)))


def _add_cutoffs(report: _Report, rough: Reply, fine: Reply, stages: int) -> None:
    game, shown = fine.walk.game, slice(stages + 1)
    # Two solutions may agree at one stage by chance, so each cutoff takes on the worst disagreement.
    gap = np.abs(rough.active[shown] - fine.active[shown]).max() + 2 * fine.residual + LEAST_GAP
    for n in range(stages + 1):
        report.values[f"pi_active_{n}"] = belief_between(game, rough.active[n], fine.active[n], gap)
    unseen = []
    for n in range(1, stages + 1):
        known = math.isfinite(rough.dropped[n] + fine.dropped[n])
        cutoff = belief_between(game, rough.dropped[n], fine.dropped[n], gap) if known else None
        if cutoff and 10 * cutoff.error < cutoff.value:
            report.values[f"pi_dropped_{n}"] = cutoff
        else:
            unseen.append(f"pi_dropped_{n}")
    if unseen:
        report.notes.append(f"Left out, since such an exit is impossible or too rare to resolve: {', '.join(unseen)}.")
    report.notes.append(
        f"The cutoffs are those of a symmetric equilibrium in which both enter, with a horizon of "
        f"{len(fine.active) - 1} stages. A best reply moves them by at most {fine.residual:.1e} in log-odds."
    )


def entry_value(rough: Reply, fine: Reply) -> Bounded:
    game, value = fine.walk.game, fine.entry_value
    truncation = game.payoff(math.exp(-fine.walk.efolds)) + 1e-13 * abs(value)
    return Bounded.of(value, 2 * abs(value - rough.entry_value) + truncation)


def simulated(found: Reply, value: Bounded, paths: int) -> list[Comparison]:
    trial = simulate(found.walk.game, Strategy(found.active, found.dropped), paths)
    mean, standard_error = trial.value
    return [
        Comparison("entry_value", value, Bounded.of(mean, SIGNIFICANT * standard_error)),
        Comparison("profitable deviations", 0, len(trial.profitable)),
    ]


def _add_equilibrium(report: _Report, params: Params) -> None:
    rough, fine = equilibrium(game_of(params), params["stages"])
    if fine.entry_value < 0:
        report.notes.append("Entering is a loss even if the other enters, so no cutoff sequence is given.")
        return
    _add_cutoffs(report, rough, fine, params["stages"])
    value = report.values["entry_value"] = entry_value(rough, fine)
    if (first := mixed_entry(rough)) and (second := mixed_entry(fine)):
        alone = fine.walk.game.payoff(fine.walk.value_alone(fine.walk.game.start))
        error = 2 * abs(first - second) + float(value.error) / (fine.entry_value - alone)
        report.values["mixed_entry"] = Bounded.of(second, error)
        report.notes.append("Each entering with the probability mixed_entry is an equilibrium too.")
    with report.attempt("The simulation"):
        report.comparisons += simulated(fine, value, params["paths"])


def _add_large_game(report: _Report, params: Params) -> None:
    game = game_of(params)
    walks = [Walk(game, fine) for fine in (False, True)]
    if game.start <= walks[1].alone.cutoff:
        raise InputError("the large game assumes p0 > pi_star, so that all enter; raise p0 or leave out players")
    lowest = game.position(bounded(closed_forms.large_game_cutoff(params, 1)).value)
    # More players tell more, so the bound for fewer of them holds too.
    counted = min(params["players"], large_games.MAX_PLAYERS)
    rough, fine = (large_games.highest_first_cutoff(walk, lowest, counted) for walk in walks)
    report.values["pi_stage_1_at_most"] = belief_between(game, rough, fine, least_gap=1e-11)
    report.notes.append("With this many players, a symmetric stage-1 cutoff lies between pi_c and pi_stage_1_at_most.")
    if params["exits"] is not None:
        news = large_games.public_news(game, lowest, params["exits"], params["players"] - 1)
        if not math.isfinite(news):
            raise NotConverged("so many exits at stage 1 are impossible, or too rare for floats; change exits or p0")
        for name, cutoffs in (("least", (lowest, lowest)), ("most", [walk.alone.cutoff for walk in walks])):
            rough, fine = (float(cutoff - news) for cutoff in cutoffs)
            report.values[f"pi_stage_2_at_{name}"] = belief_between(game, rough, fine, 1e-13 * params["players"])
        report.notes.append("The bounds at stage 2 take the stage-1 cutoffs at their limit pi_c.")


def solve(params: Params, digits: int) -> SolvedModel:
    check(params)
    if params["exits"] is not None and params["players"] is None:
        raise InputError("exits needs a value for players")
    report = _Report()
    _add_constants(report, params, digits)
    pi_star = report.values.get("pi_star")
    if isinstance(pi_star, Bounded) and params["p0"] <= pi_star.value:
        report.notes.append("The prior is at most pi_star, so both leaving at once is an equilibrium.")
    if params["p0"] > bounded(closed_forms.large_game_cutoff(params, digits)).value:
        with report.attempt("The equilibrium in which both enter"):
            _add_equilibrium(report, params)
    else:
        report.notes.append("The prior is at most pi_c, so entering cannot pay, whatever the other does.")
    if params["players"] is not None:
        with report.attempt("Part of the large game"):
            _add_large_game(report, params)
    return SolvedModel(report.values, tuple(report.comparisons), METHOD, tuple(report.notes))
