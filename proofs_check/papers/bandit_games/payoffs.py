"""Equilibrium payoffs of the discrete game: their bounds, their coupled equations, and their limits."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from numeric.models.poisson_bandit import planners, symmetric
from numeric.models.poisson_bandit.lattice import Floats, Solution
from proofs_check.catalogue import Entry, Fails, crosscheck, instances, result
from proofs_check.models.poisson_bandit import solving
from proofs_check.papers.bandit_games._games import FIVE_PLAYERS, TEN_PLAYERS, TWO_PLAYERS, UNEVEN
from proofs_check.papers.bandit_games._rows import COARSE, NOISE, Row, at_most, equal, vanishes

_METHOD = "the discrete game, solved in floats"
_COUPLED = "Appendix, Coupled Functional Equations"


def _in_range(row: Row) -> bool | Fails:
    found = row.extremes
    exists = not found.without_equilibrium.size
    return (
        exists
        and at_most(0, found.worst)
        and at_most(found.worst, found.best)
        and at_most(found.best, float(row.game.gain))
    )


def _above_efficient(row: Row) -> bool | Fails:
    lowest = row.extremes.row.beliefs[row.extremes.best > NOISE].min()
    return at_most(float(row.cutoffs["p_N_star"]), lowest)


def _barred(row: Row, planner: Callable[..., Solution]) -> Solution:
    return planner(row.lattice, 0, row.position("p_hat"))


def _distance_from_best_limit(row: Row, solution: Solution) -> float:
    return row.distance(solution.beliefs, solution.value(), row.game.N, row.cutoffs["p_hat"])


def _planner_goes_lower(row: Row) -> bool | Fails:
    planner = planners.asymmetric_planner(row.lattice, 0)
    lowest = planner.beliefs[planner.value() > NOISE].min()
    return at_most(float(row.cutoffs["p_N_star"]), lowest) and at_most(row.extremes.best, planner.value())


def _obeying(row: Row, k: int) -> Floats:
    return row.worth(row.extremes.row.beliefs, k, row.game.N * k, row.extremes.best)


def _replying(row: Row, k: int, own: int) -> Floats:
    return row.worth(row.extremes.row.beliefs, own, (row.game.N - 1) * k + own, row.extremes.worst)


def _enforceable(row: Row) -> bool:
    margins = [_obeying(row, k) - _replying(row, k, 1 - k) for k in (0, 1)]
    flags = (row.extremes.safe, row.extremes.risky)
    return all(np.where(flag, margin, -margin).min() >= -NOISE for flag, margin in zip(flags, margins, strict=True))


def _best_solves_its_equation(row: Row) -> bool | Fails:
    found = row.extremes
    return equal(
        found.best, np.where([found.safe, found.risky], [_obeying(row, k) for k in (0, 1)], -np.inf).max(axis=0)
    )


def _worst_solves_its_equation(row: Row) -> bool | Fails:
    found, replies = row.extremes, [np.maximum(_replying(row, k, 0), _replying(row, k, 1)) for k in (0, 1)]
    return equal(found.worst, np.where([found.safe, found.risky], replies, np.inf).min(axis=0))


def _at_one_period(id: str, place: str, statement: str, holds: Callable[[Row], bool | Fails], note: str = "") -> Entry:
    games = [TWO_PLAYERS, FIVE_PLAYERS, TEN_PLAYERS, UNEVEN[0]]
    return instances(
        id, place, statement, lambda **game: holds(Row(game, 2 * COARSE)), lambda: games, method=_METHOD, note=note
    )


def _in_the_limit(id: str, place: str, statement: str, error: Callable[[Row], float], note: str = "") -> Entry:
    games = [TWO_PLAYERS, FIVE_PLAYERS]
    return instances(
        id, place, statement, vanishes(error), lambda: games, method=f"{_METHOD} at two periods", note=note
    )


ENTRIES = [
    _at_one_period(
        "hkr-payoff-range",
        "Payoff Functions",
        "Equilibrium payoffs lie between s and λ1 h, with a best and a worst",
        _in_range,
        "This needs an equilibrium at each belief. With a long period, or with λ0 = 0, there may be no pure one.",
    ),
    result("Lower bound on payoffs"),
    _at_one_period(
        "hkr-lower-bound",
        "Lower Bound",
        "The worst payoff is at least the single agent's",
        lambda row: at_most(row.alone.value(), row.extremes.worst),
    ),
    _in_the_limit(
        "hkr-w1-limit",
        "Lower Bound",
        "The single agent's value tends uniformly to V_1*",
        lambda row: row.distance(row.alone.beliefs, row.alone.value(), 1, row.cutoffs["p_1_star"]),
    ),
    result("Upper bound on payoffs"),
    _at_one_period("hkr-ptilde-bound", "Upper Bound", "No equilibrium gains below p_N*", _above_efficient),
    _at_one_period(
        "hkr-upper-bound",
        "Upper Bound",
        "The best payoff is at most that of a symmetric planner who may not experiment below the limit threshold",
        lambda row: at_most(row.extremes.best, _barred(row, planners.symmetric_planner).value()),
        "This needs each period's threshold to be at least their liminf, which does not follow from its definition. "
        "Otherwise the planner must be barred a little lower.",
    ),
    _in_the_limit(
        "hkr-wtilde-limit",
        "Upper Bound",
        "The constrained planner's value tends uniformly to V_N",
        lambda row: _distance_from_best_limit(row, _barred(row, planners.symmetric_planner)),
    ),
    result("Construction (the best equilibria stop at p̂)"),
    crosscheck(
        "hkr-ptilde-phat",
        "Construction of Equilibria",
        "The discrete game's threshold tends to p̂",
        lambda **game: solving.by_extrapolation(game, solving.constants(game, 15)),
        [TWO_PLAYERS, FIVE_PLAYERS, TEN_PLAYERS, UNEVEN[0]],
        method="the coupled equations at three periods, extrapolated",
        within=1e-3,
    ),
    _in_the_limit(
        "hkr-ptilde-phat-payoffs",
        "Construction of Equilibria",
        "The best payoff tends uniformly to V_N(·; p̂)",
        lambda row: _distance_from_best_limit(row, symmetric.threshold(row.lattice, 1 / 8).payoffs.row),
    ),
    result("Proposition (asymmetric equilibria do no better, in the limit)"),
    _at_one_period(
        "hkr-pcheck-order",
        "Asymmetric equilibria",
        "A planner, and so any equilibrium, gains only above p_N*, and she gains wherever a symmetric equilibrium does",
        _planner_goes_lower,
    ),
    _in_the_limit(
        "hkr-pbe-bound",
        "Asymmetric equilibria",
        "The value of a barred planner who may use any number of arms tends to the same V_N",
        lambda row: _distance_from_best_limit(row, _barred(row, planners.asymmetric_planner)),
        "Her value bounds the average payoff of every equilibrium in which nobody experiments below her cutoff.",
    ),
    result("Appendix (the coupled equations)"),
    _at_one_period(
        "hkr-coupled-upper",
        _COUPLED,
        "The best payoff is the value of the best enforceable action, followed by the best payoff",
        _best_solves_its_equation,
        "This needs some action to be enforceable.",
    ),
    _at_one_period(
        "hkr-coupled-lower",
        _COUPLED,
        "The worst payoff is the least value of a best reply to an enforceable action, followed by the worst payoff",
        _worst_solves_its_equation,
        "This needs some action to be enforceable, and public randomisation.",
    ),
    _at_one_period(
        "hkr-enforceable",
        _COUPLED,
        "An action is enforceable exactly when obeying with the reward beats deviating with the punishment",
        _enforceable,
    ),
]
