"""A trial, or a proof, says something only where the premise holds and the conclusion has a value."""

import pytest

from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.base import NORMAL
from proofs_check.search import explore
from tests.support import SECONDS, problem, result, verdict


@pytest.mark.parametrize(
    "text",
    [
        "claim x^2 + 4 = 0 \\implies |x| < 1",
        "claim 1 < x < 0 \\implies 1 < x^2 < 0",
        "claim x < 0 \\implies x > 5 for all x > 0",
        "claim y > 5 for all y \\in (x^2 + 1, 0)",
        "claim x < 0 \\implies \\ln x > 5",
        "claim \\exp(x) < x \\implies x > 5",
        "random X\nclaim Var(X) < 0 \\implies E[X] = 3",
    ],
)
def test_a_premise_that_never_holds_is_vacuous(text):
    assert verdict(text) == "vacuous"


@pytest.mark.parametrize(
    "text",
    [
        "claim x^2 < 0 \\iff x^4 < 0",
        "claim x^3 = x + 1 \\implies x > 1",
        "claim x = \\exp(-x) \\implies x > 0",
        "claim (x^2 < 0 \\implies x > 1) and x^2 \\ge 0",
        "random X\nclaim X > E[X] \\implies X + 1 > E[X]",
    ],
)
def test_other_implications_are_proved_without_remark(text):
    found = result(text).finding
    assert (found.verdict, found.message) == ("proved", "")


@pytest.mark.parametrize(
    "text",
    [
        "constant \\Gamma\nclaim \\frac{d}{dx}(\\Gamma(x)) = -7 if x > 2",
        "constant \\Gamma\nclaim x^2 \\ge 0 and (x > 2 \\implies \\frac{d}{dx}(\\Gamma(x)) = -7)",
        "constant \\Gamma\nclaim \\Gamma(1/3)\\Gamma(2/3) + \\exp(-10^6) = 2\\arccos(-1)/\\sqrt{3}",
    ],
)
def test_a_point_at_which_the_conclusion_is_not_evaluated_is_no_trial(text):
    assert not explore(problem(text), ProverLadder(SECONDS), 0, NORMAL).trials


def test_trials_are_sought_inside_a_narrow_premise():
    posed = problem("claim y = \\sqrt{x} and 5 < x < 5.001 \\implies y > 2")
    assert explore(posed, ProverLadder(SECONDS), 0, NORMAL).trials >= 20


def test_a_shape_on_one_point_is_not_proved():
    assert verdict("assume 1 \\le q \\le 1\nclaim -q is increasing in q", NORMAL) == "undecided"


def test_a_true_claim_is_not_said_to_fail_where_floats_lose_their_digits():
    found = result("integer k\nassume k \\ge 1\nclaim \\binom{x}{k} = \\binom{x-1}{k} + \\binom{x-1}{k-1}")
    assert found.verdict in ("proved", "supported")


def test_a_random_conclusion_is_refuted_at_one_outcome():
    assert verdict("random X\nassume Var(X) > 1\nclaim X = a \\implies E[(X-a)^2] e^{X} < 0") == "refuted"
