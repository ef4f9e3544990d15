"""The Poisson bandit game's closed forms, beside the solvers that check them."""

from __future__ import annotations

from numeric.models.poisson_bandit import passage, symmetric
from numeric.value import NotConverged, Number
from proofs_check.models.model import Comparison, Params, SolvedModel
from proofs_check.models.poisson_bandit import closed_forms
from proofs_check.models.poisson_bandit.assumptions import check
from proofs_check.models.poisson_bandit.discrete import discrete_game, game_of

METHOD = "first-passage sums in continuous time, and the discrete game's coupled equations extrapolated to Δ = 0"


def constants(params: Params, digits: int) -> dict[str, Number]:
    return {
        "mu_1": closed_forms.exponent_equation({**params, "N": 1}, digits),
        "mu_N": closed_forms.exponent_equation(params, digits),
        "p_1_star": closed_forms.single_agent_cutoff(params, digits),
        "p_N_star": closed_forms.planner_cutoff(params, digits),
        "p_hat": closed_forms.p_hat_equation(params, digits),
    }


def by_first_passage(params: Params, values: dict[str, Number]) -> list[Comparison]:
    return [Comparison(name, values[name], found) for name, found in passage.thresholds(game_of(params)).items()]


def by_extrapolation(params: Params, values: dict[str, Number]) -> list[Comparison]:
    if params["N"] == 1:
        return []
    return [Comparison("p_hat (discrete game)", values["p_hat"], symmetric.limit(game_of(params)).belief)]


def _regime(params: Params) -> str:
    if params["N"] == 1:
        return "With one player the three cutoffs are the same."
    if not params["lambda0"]:
        return "A success is conclusive, so p_hat = p_1_star: equilibrium goes no further than a single agent."
    if closed_forms.is_efficient(params):
        return "A success at p_N_star leaves the belief below p_1_star, so p_hat = p_N_star: the limit is efficient."
    return "p_hat lies between p_N_star and p_1_star."


def solve(params: Params, digits: int) -> SolvedModel:
    check(params)
    discrete, discrete_notes = discrete_game(params)
    values = constants(params, digits)
    comparisons, notes = [], [_regime(params), *discrete_notes]
    for route in (by_first_passage, by_extrapolation):
        try:
            comparisons += route(params, values)
        except NotConverged as reason:
            notes.append(f"One cross-check was not run: {reason}.")
    if params["p"] is not None:
        values["V_1_star"] = closed_forms.single_agent_value(params, digits)
        for name, cutoff in (("V_N_hat", "p_hat"), ("V_N_star", "p_N_star")):
            values[name] = closed_forms.value_down_to(params, values[cutoff], digits)
    return SolvedModel(values | discrete, tuple(comparisons), METHOD, tuple(notes))
