"""Each check in the catalogue of Hörner, Klein and Rady fails when a fault is planted under it."""

from dataclasses import replace
from fractions import Fraction as F

import pytest

from numeric.models.poisson_bandit import conclusive, planners, symmetric
from numeric.models.poisson_bandit.lattice import Lattice
from proofs_check.models.poisson_bandit import closed_forms
from proofs_check.papers import printed
from proofs_check.papers.bandit_games import constructions
from tests.planted_faults import assert_caught, without_a_fault, wrap


def ids(names):
    return [f"hkr-{name}" for name in names.split()]


def moved_cutoffs(move):
    return wrap(constructions, "automaton", lambda right, game, period, *at: right(game, period, *move(*at)))


FAULTS = {
    "a misprint": (
        wrap(printed, "defined", lambda right, *args: right(*args) * 2),
        ids("derived-jump derived-risky derived-safe derived-cutoff derived-slack"),
    ),
    "p̂ is the single agent's cutoff": (
        wrap(closed_forms, "p_hat_equation", lambda _, *args: closed_forms.single_agent_cutoff(*args)),
        ids("closed-forms phat-unique iff-conclusive ptilde-phat ptilde-phat-payoffs upper-bound"),
    ),
    "the efficient cutoff ignores the other players": (
        wrap(closed_forms, "planner_cutoff", lambda _, *args: closed_forms.single_agent_cutoff(*args)),
        ids("ptilde-bound pcheck-order"),
    ),
    "the slack has the wrong sign": (
        wrap(closed_forms, "slack", lambda right, *args: -right(*args).value),
        ids("ic-implies iff-efficient small-news"),
    ),
    "the solver overpays": (
        wrap(Lattice, "_flows", lambda right, self, *args: right(self, *args) + self.impatience / 20),
        ids("w1-limit wtilde-limit pbe-bound coupled-upper coupled-lower automaton-values"),
    ),
    "playing safe is never enforceable": (
        wrap(symmetric, "_enforceable", lambda right, *args: (right(*args)[0] & False, right(*args)[1])),
        ids("enforceable payoff-range"),
    ),
    "the single agent sees every arm": (
        wrap(planners, "single_agent", lambda _, *args: planners.symmetric_planner(*args)),
        ids("lower-bound"),
    ),
    "the lower cutoff is below p̂": (
        moved_cutoffs(lambda low, high, tolerance: (low - F(1, 100), high, tolerance)),
        ids("automaton"),
    ),
    "the lower cutoff is above p_1*": (
        moved_cutoffs(lambda low, high, tolerance: (low + F(1, 100), high, tolerance)),
        ids("near-cutoff"),
    ),
    "the punishment goes on too long": (
        moved_cutoffs(lambda low, high, tolerance: (low, F(99, 100), tolerance)),
        ids("no-incentives"),
    ),
    "there is no punishment": (moved_cutoffs(lambda low, high, tolerance: (low, low, tolerance)), ids("gap-nu")),
    "only one root is found": (
        wrap(conclusive._Stage, "equilibria", lambda right, *args: right(*args)[:1]),
        ids("mpe-multiple"),
    ),
    "the players are too impatient": (
        wrap(constructions, "conclusive", lambda right, game, *args: right(replace(game, r=4 * game.r), *args)),
        ids("l0-sustain"),
    ),
    "nobody mixes": (wrap(conclusive._Stage, "equilibria", lambda *_: [0.0]), ids("l0-punish")),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(monkeypatch, fault):
    assert_caught("bandit-games", monkeypatch, *FAULTS[fault])


def test_every_check_has_a_fault():
    assert without_a_fault("bandit-games", FAULTS) == {"hkr-markov-index"}
