"""Each program in the catalogue fails when a hypothesis is dropped or something that it relies on is made wrong."""

from fractions import Fraction as F

import pytest

from numeric import likelihood
from numeric.models.bayes import concentration, divergence, learner, martingales
from numeric.models.bayes.hidden_markov import HiddenMarkov
from numeric.models.bayes.reputation import Reputation
from numeric.value import Bounded
from proofs_check import registry
from proofs_check.papers.bayesian_learning import _examples
from proofs_check.records.verdict import Verdict
from symbolic.models import bayes as derived
from tests.planted_faults import assert_caught, without_a_fault, wrap
from tests.worked_examples import plant

PAPER = "bayesian-learning"


def changed(name, change):
    return lambda monkeypatch: plant(monkeypatch, derived, name, change)


def drifting(right, paths):
    return right(paths).mapped(lambda values: [x * 4**n for n, x in enumerate(values)])


def swinging(right, paths):
    return right(paths).mapped(lambda values: [(F(1, 2), F(3))[n % 2] for n in range(len(values))])


def switch_to_a_higher_one(right, first, second, stops):
    lowered = right(first, second.mapped(lambda values: [x / 10**9 for x in values]), stops)
    return lowered.mapped(lambda values: [x * 10**9 if x < F(1, 10**7) else x for x in values])


FAULTS = {
    "draws from another law": (
        wrap(learner, "count_law", lambda right, truth, draws: right([F(0)] * (len(truth) - 1) + [F(1)], draws)),
        ["iid-extension", "llr-slln", "lr-vanishes", "berk-lr-zero", "sanov"],
    ),
    "evidence counted twice": (
        wrap(learner, "update", lambda right, belief, likelihoods: right(belief, [p * p for p in likelihoods])),
        ["bayes-formula-paths", "three-coins-oscillate", "few-bad-periods-tight"],
    ),
    "a rate that is too fast": (
        wrap(concentration.Contraction, "bound", lambda right, found, odds, draws: right(found, odds, 10 * draws)),
        ["doob-consistency", "berk-finite"],
    ),
    "the worse fit preferred": (
        wrap(divergence, "log_sign", lambda right, terms: -right(terms)),
        ["kl-definition", "oscillation-general"],
    ),
    "ties broken": (wrap(divergence, "log_sign", lambda right, terms: right(terms) or 1), ["kl-flat-off-support"]),
    "an end taken for the minimiser": (
        wrap(likelihood, "least_divergence", lambda right, *args: Bounded.of(0, 0)),
        ["kl-unique-minimiser"],
    ),
    "mass that is lost": (
        wrap(learner.Learner, "expected_mass", lambda right, *args: Bounded.of(right(*args).value ** 9, 0)),
        ["finite-uniform-rate", "three-coins-berk"],
    ),
    "outputs read backwards": (
        wrap(HiddenMarkov, "likelihood", lambda right, model, word: right(model, word[::-1])),
        ["hmm-consistency"],
    ),
    "a wrong posterior": (changed("posterior", lambda right: 1 - right), ["bayes-formula-derived"]),
    "a tie in the wrong place": (changed("tying_truth", lambda right: right / 2), ["tying-truth-solver"]),
    "a bad period too many": (changed("bad_periods", lambda right: right + 1), ["bad-periods-solver"]),
    "an upward drift": (
        wrap(_examples, "Process", drifting),
        ["supermartingale-def", "positive-supermartingale", "ancillary-supermartingale", "ancillary-start"],
    ),
    "sure upcrossings": (
        wrap(_examples, "Process", swinging),
        ["dubins", "dubins-one-step", "doob-upcrossing", "upcrossings-finite"],
    ),
    "crossings that look ahead": (
        wrap(martingales, "crossing_times", lambda right, values, a, b: right(values[1:], a, b)),
        ["stopping-time-def", "upcrossing-def"],
    ),
    "half a crossing counted": (
        wrap(martingales, "upcrossings", lambda right, *args: (len(martingales.crossing_times(*args)) + 1) // 2),
        ["dubins-event"],
    ),
    "one crossing at most": (
        wrap(martingales, "upcrossings", lambda right, *args: min(right(*args), 1)),
        ["nonconvergence-union"],
    ),
    "a switch upwards": (wrap(martingales, "switched", switch_to_a_higher_one), ["switching-lemma"]),
    "an ancillary process that is too low": (
        wrap(martingales, "ancillary", lambda right, *args: [min(y, 1) for y in right(*args)]),
        ["ancillary-bound"],
    ),
    "a slack bound": (changed("upcrossing_bound", lambda right: right * derived.b / derived.a), ["dubins-tight"]),
    "a margin that is too wide": (
        lambda monkeypatch: monkeypatch.setattr(Reputation, "margin", F(1)),
        ["bad-period-def"],
    ),
    "too few bad periods": (
        wrap(Reputation, "bad_period_bound", lambda right, *args: 0),
        ["few-bad-periods", "reputation-bound-games"],
    ),
    "a period too few": (
        changed("reputation_bound", lambda right: right.subs(derived.k, derived.k - 1)),
        ["reputation-bound-derived"],
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(monkeypatch, fault):
    assert_caught(PAPER, monkeypatch, *FAULTS[fault])


def test_every_check_has_a_planted_fault():
    entries = registry.paper(PAPER).entries
    assert {entries[id].run(0).verdict for id in without_a_fault(PAPER, FAULTS)} == {Verdict.UNCHECKED}
