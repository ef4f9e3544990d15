"""What `solve` reports."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from numeric.models.poisson_bandit import planners, symmetric
from numeric.models.poisson_bandit.automaton import automaton
from numeric.models.poisson_bandit.conclusive import conclusive
from numeric.models.poisson_bandit.game import Game
from numeric.models.poisson_bandit.lattice import Lattice
from proofs_check.catalogue import crosscheck
from proofs_check.models.model import Comparison
from proofs_check.papers.bandit_games._games import CONCLUSIVE, TWO_PLAYERS
from proofs_check.papers.solutions import as_in_reference, domain, reported
from proofs_check.solution import formula, solve

_TOLERANCE = 1e-9


def _at_a_belief(
    Delta: Fraction, p: Fraction, p_low: Fraction, p_high: Fraction, **params: Any
) -> Iterator[Comparison]:
    solution = solve("poisson-bandit", {**params, "Delta": Delta, "p": p, "p_low": p_low, "p_high": p_high}, 15)
    game = Game(**params)
    lattice = Lattice(game, float(Delta), _TOLERANCE, reach=(anchor := game.position(p),))
    found, built = symmetric.extremes(lattice, anchor), automaton(game, float(Delta), p_low, p_high, _TOLERANCE)
    rows = {"W_best": found.best, "W_worst": found.worst, "W_1": planners.single_agent(lattice, anchor).value()}
    rows["W_planner"] = planners.asymmetric_planner(lattice, anchor).value()
    expected: dict[str, Any] = {name: game.s + row[found.row.index(anchor)] for name, row in rows.items()}
    expected |= {"least_slack": float(built.slack.min()), "automaton": "an equilibrium"}
    for name, players, cutoff in (
        ("V_1_star", 1, "p_1_star"),
        ("V_N_hat", game.N, "p_hat"),
        ("V_N_star", game.N, "p_N_star"),
    ):
        at = {**params, "N": players, "p": p, "q": solution.values[cutoff]}
        [expected[name]] = formula("poisson-bandit.value").at(at).numbers.values()
    yield from reported(solution, expected, 1e-7)
    yield from reported(solution, {"largest_gamma": float(built.gamma.max())}, 1e-4)
    yield from reported(solution, {"p_tilde_Delta": solution["p_hat"]}, Delta / 3)


def _markov(Delta: Fraction, p: Fraction, selection: str, **params: Any) -> Iterator[Comparison]:
    game = Game(**params)
    found = conclusive(game, float(Delta), p, min if selection == "smallest" else max)
    at = int(np.abs(found.beliefs - float(p)).argmin())
    rows = {"W_markov": found.markov, "W_sustained": found.good, "W_punished": found.bad}
    expected = {name: game.s + row[at] for name, row in rows.items()}
    expected |= {f"kappa_{n}": float(kappa) for n, kappa in enumerate(found.mixtures[at], 1)}
    solution = solve("poisson-bandit", {**params, "Delta": Delta, "p": p, "selection": selection}, 15)
    return reported(solution, expected, 1e-7)


_AUTOMATON = {"Delta": Fraction(1, 200), "p_low": Fraction("0.452"), "p_high": Fraction("0.9")}

ENTRIES = [
    as_in_reference("poisson-bandit", "Trade-Off", (0, 3), within=1e-3),
    crosscheck(
        "solve-poisson-bandit-payoffs",
        "Payoff Functions; Actions",
        "The payoffs that `solve` reports at a belief are those of the discrete game and of the closed forms",
        _at_a_belief,
        [{**TWO_PLAYERS, **_AUTOMATON, "p": Fraction(1, 2)}],
        method="the discrete game, solved in floats",
        within=2e-3,
    ),
    crosscheck(
        "solve-poisson-bandit-markov",
        "The Case λ0 = 0",
        "So are the Markov equilibria, and those built on them",
        _markov,
        [
            {**CONCLUSIVE[0], "Delta": Fraction(1, 10), "p": Fraction(2, 5), "selection": s}
            for s in ("smallest", "largest")
        ],
        method="backward induction in floats",
        within=1e-3,
    ),
    domain(
        "poisson-bandit.value",
        "Setup",
        {**TWO_PLAYERS, "p": "0.5", "q": "0.4"},
        "s=0.31 s=1.49 lambda0=0 N=1 lambda1=2,s=2.9",
        "s=0.3 s=1.5 lambda0=-0.01 N=0 r=0 p=0 p=1 q=1 lambda1=2,s=3",
    ),
]
