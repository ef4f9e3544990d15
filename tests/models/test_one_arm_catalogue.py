"""Each check in the catalogue of Rosenberg, Solan and Vieille fails when a fault is planted under it."""

from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import pytest

from numeric.models.one_arm.equilibrium import Reply
from numeric.value import bounded
from proofs_check.models.one_arm import closed_forms
from proofs_check.papers import printed
from proofs_check.papers.one_arm_bandit import beliefs, equilibria, stopping
from proofs_check.papers.one_arm_bandit._tree import Tree
from tests.planted_faults import assert_caught, without_a_fault, wrap


def ids(names):
    return [f"rsv-{name}" for name in names.split()]


def scaled(name, factor):
    return wrap(closed_forms, name, lambda right, *args: bounded(right(*args)).value * factor)


def spoilt(name, change):
    return wrap(equilibria, name, lambda right, *args, **more: change(right(*args, **more)))


def bad_news(found):
    return replace(found, rival=replace(found.rival, news=-found.rival.news, exit_news=-found.rival.exit_news))


def raised(found):
    return replace(found, rules=[replace(rule, cutoff=rule.cutoff + 1) for rule in found.rules])


def first_signal_counts_twice(right, tree, history):
    return right(tree, history._replace(path=history.path[:1] * len(history.path)))


def first_signal_tilts_the_next(right, tree, history):
    return {after: chance * (1 + sum(history.path[:1])) for after, chance in right(tree, history).items()}


FAULTS = {
    "a misprint": (
        wrap(printed, "defined", lambda right, *args: right(*args) * 2),
        ids("derived-posterior derived-after-exit derived-pi-c derived-rho-c"),
    ),
    "Bayes' rule swaps the states": (
        wrap(Tree, "weigh", lambda right, tree, high, low: right(tree, low, high)),
        ids("lemma7 d1-survival eq8 lemma18-bound"),
    ),
    "the posterior is that of the low state": (
        wrap(Tree, "posterior", lambda right, *args: 1 - right(*args)),
        ids("lemma17"),
    ),
    "payoffs have the wrong sign": (wrap(Tree, "flow", lambda right, *args: -right(*args)), ids("lemma14 lemma16")),
    "payoffs depend on the order of signals": (wrap(Tree, "flow", first_signal_counts_twice), ids("lemma12")),
    "transitions depend on the order of signals": (wrap(Tree, "successors", first_signal_tilts_the_next), ids("prop9")),
    "the recursion is a stage short": (
        wrap(Tree, "staying", lambda right, tree, horizon: right(tree, max(1, horizon - 1))),
        ids("recursion"),
    ),
    "the status is a stage late": (
        wrap(Tree, "status", lambda right, tree, path: right(tree, path[:-1])),
        ids("eq8-proof"),
    ),
    "the fields are dependent": (
        wrap(beliefs, "joint_law", lambda right, *laws: right(*laws) | {(0, 0): F(1)}),
        ids("lemma10"),
    ),
    "the envelope is the reward": (wrap(stopping, "snell_envelope", lambda _, reward: reward), ids("lemma11")),
    "the measure has an atom": (
        wrap(stopping, "measure", lambda right, density, a, b: right(density, a, b) + (a <= 0 < b)),
        ids("lemma15"),
    ),
    "π* is too low": (scaled("one_player_cutoff", F(9, 10)), ids("one-player enter multiplicity indifferent-entry")),
    "π* ignores patience": (
        wrap(closed_forms, "one_player_cutoff", lambda right, game, digits: right(game | {"delta": F(1, 2)}, digits)),
        ids("patient"),
    ),
    "π_c is too high": (scaled("large_game_cutoff", F(11, 10)), ids("stage1-bounded large-stage1")),
    "ρ_c is too high": (scaled("critical_share", 1 + F(1, 10**9)), ids("rho-c-normal")),
    "an active rival is bad news": (
        spoilt("solved", bad_news),
        ids("payoff thm3 p1 p3-first p3-second stay-forever d3-monotone d3-steps"),
    ),
    "far cutoffs see no news": (spoilt("rough_equilibrium", bad_news), ids("p2")),
    "entry is never mixed": (wrap(equilibria, "mixed_entry", lambda right, found: None), ids("mixed-entry")),
    "the cutoffs are too high": (spoilt("solved", raised), ids("thm4 lemma19-step")),
    "best replies are too high": (spoilt("best_reply", raised), ids("rationalizable reply-to-staying")),
    "exits dwindle": (
        spoilt("solved", lambda found: replace(found, rival=replace(found.rival, leave=0.5 ** np.arange(50)))),
        ids("leave-low"),
    ),
    "the value jumps": (wrap(Reply, "value", lambda right, self, n, y: right(self, n, y) + (y > 0)), ids("lemma13")),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(monkeypatch, fault):
    assert_caught("one-arm-bandit", monkeypatch, *FAULTS[fault])


def test_every_check_has_a_fault():
    assert without_a_fault("one-arm-bandit", FAULTS) == {"rsv-extensions", "rsv-reversible"}
