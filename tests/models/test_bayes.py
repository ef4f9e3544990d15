from fractions import Fraction as F
from itertools import product
from math import prod
from random import Random

import pytest
from sympy import Rational

from numeric.models.bayes import divergence
from numeric.models.bayes.learner import Learner
from proofs_check.models.bayes import THREE_COINS
from proofs_check.plots import figure
from proofs_check.records.errors import InputError
from proofs_check.records.verdict import Verdict
from proofs_check.solution import solve
from symbolic.models import bayes as derived
from tests.worked_examples import assert_all_digits, assert_matches, plant, reference, value_of

BASE = {**THREE_COINS, "t": 10}
TINY = F(1, 10**300)


def coins(*heads):
    return [[1 - F(p), F(p)] for p in heads]


@pytest.mark.parametrize("case", reference("bayes"))
def test_reference_values(case):
    assert_matches("bayes", case)


@pytest.mark.parametrize("seed", range(40))
def test_expected_mass_is_the_sum_over_paths_even_with_zeros_and_ties(seed):
    random = Random(seed)
    outcomes, count, draws = random.randint(1, 4), random.randint(1, 4), random.randint(0, 4)

    def law(size, least=0):
        weights = [random.randint(least, 2) for _ in range(size - 1)] + [1]
        return [F(weight, sum(weights)) for weight in weights]

    truth, models, prior = law(outcomes), [*(law(outcomes) for _ in range(count)), law(outcomes, 1)], law(count + 1)
    whole = prod(p.denominator for p in truth)
    scores = [prod(q ** int(p * whole) for p, q in zip(truth, model, strict=True)) for model in models]
    top = max(score for score, mass in zip(scores, prior, strict=True) if mass)
    agent = Learner(truth, models, prior)
    expected = sum(
        chance * sum(mass for mass, score in zip(agent.posterior(path), scores, strict=True) if score == top)
        for path in product(range(outcomes), repeat=draws)
        if (chance := prod(truth[y] for y in path))
    )
    found = assert_all_digits("bayes", {"truth": truth, "models": models, "prior": prior, "t": draws}, 50)
    assert abs(found["expected_mass"].value - expected) <= found["expected_mass"].error
    assert [found[f"kl_{k}"] == "inf" for k in range(count + 1)] == [not score for score in scores]


@pytest.mark.parametrize(("nudge", "best"), [(0, [0, 1]), (TINY, [1]), (-TINY, [0])])
def test_a_tie_is_told_from_a_near_tie(nudge, best):
    [truth] = coins(F(1, 3) + nudge)
    assert divergence.minimisers(truth, coins("1/7", "4/7"), range(2)) == best


def test_a_tie_is_found_under_a_truth_with_a_long_denominator():
    truth = [F(1, 3) + TINY, F(1, 3) + TINY, F(1, 3) - 2 * TINY]
    first, second = [F(1, 6), F(1, 2), F(1, 3)], [F(1, 2), F(1, 6), F(1, 3)]
    assert divergence.compare_fit(truth, first, second) == 0
    assert divergence.log_sign([(TINY, F(12, 35)), (-TINY, F(6, 5)), (TINY, F(7, 2))]) == 0


@pytest.mark.parametrize(
    "change",
    [
        {"models": coins(F(1, 2) + TINY, F(1, 2) - 2 * TINY)},
        {"truth": coins(TINY**2)[0], "models": coins(TINY**3, "1/2", 0, 1)},
        {"prior": [TINY, TINY, 1 - 2 * TINY], "t": 2000},
    ],
)
def test_edges_keep_every_digit_and_agree_with_the_solver(change):
    assert_all_digits("bayes", BASE | change, 100)


def test_formulas_at_known_points():
    assert value_of("bayes.posterior", mu="1/10", L="2/5", M=1) == pytest.approx(F(2, 47))
    assert value_of("bayes.tying_truth", x="1/7", z="4/7") == pytest.approx(F(1, 3))
    assert value_of("bayes.upcrossing_bound", a=1, b=2, X0="1/2", k=3) == F(1, 16)
    assert value_of("bayes.bad_periods", mu="1/16", eta="1/2") == 4
    assert value_of("bayes.reputation_bound", delta="1/2", k=2, u=2, m=-2) == -1


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("divergence", lambda total: total.func(total.function + Rational(1, 10**25), *total.limits)),
        ("likelihood", lambda total: total.func(total.function * Rational(10**6 + 1, 10**6), *total.limits)),
        ("posterior", lambda right: right + Rational(1, 10**10)),
    ],
)
def test_a_small_error_in_a_closed_form_is_a_mismatch(monkeypatch, name, change):
    solve("bayes", BASE)
    plant(monkeypatch, derived, name, change)
    assert solve("bayes", BASE).verdict is Verdict.MISMATCH


def test_a_wrong_minimiser_is_a_mismatch(monkeypatch):
    monkeypatch.setattr(divergence, "minimisers", lambda *args: [0, 2])
    assert solve("bayes", BASE).verdict is Verdict.MISMATCH


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"truth": [0.5, 0.6]}, "truth is a law"),
        ({"truth": []}, "truth is a law"),
        ({"models": []}, "at least one model"),
        ({"models": [[1.5, -0.5]]}, "each model is a law"),
        ({"models": [[1]]}, "for each outcome"),
        ({"models": coins(0, 1)}, "absolute continuity"),
        ({"prior": [1]}, "for each model"),
        ({"prior": [1, 1, 1]}, "prior is a law"),
        ({"t": -1}, "t >= 0"),
        ({"t": 10**9}, "10,000 draws"),
        ({"truth": [0.1] * 10, "models": [[0.1] * 10], "t": 100}, "2,000,000"),
        ({"models": coins("1/2") * 3000}, "5,000 probabilities"),
    ],
)
def test_an_error_names_the_broken_assumption_or_limit(change, message):
    with pytest.raises(InputError, match=message):
        solve("bayes", BASE | change)


def test_the_figure_shows_each_tied_coin_winning_late_and_the_third_dying():
    first, second, third = (axes.lines[0].get_ydata() for axes in figure("posteriors").axes)
    assert first + second + third == pytest.approx(1)
    assert min(first[200:].max(), second[200:].max()) > 0.99
    assert third[200:].max() < 1e-6
