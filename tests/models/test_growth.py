from fractions import Fraction as F
from functools import partial

import numpy as np
import pytest
from sympy import Rational

from numeric.models import growth as solver
from numeric.roots import all_roots
from numeric.value import NotConverged
from proofs_check.models.growth import solving
from proofs_check.papers.esponda_pouzo.growth import NO_EQUILIBRIUM, TWO_EQUILIBRIA
from proofs_check.records.errors import InputError
from proofs_check.records.verdict import Verdict
from proofs_check.solution import formula, solve
from symbolic.models import growth as derived
from tests.worked_examples import (
    assert_all_digits,
    assert_matches,
    drawn_points,
    entry_verdict,
    plant,
    reference,
    value_of,
)

BASE = {"delta": "0.9", "beta_star": "0.5", "gamma_star": "0.5", "L": "1", "H": "2", "q": "0.5"}
SAVER = {"delta": "0.5", "beta": "0.5", "q": "0.5", "L": "2", "H": "4"}


@pytest.fixture(autouse=True)
def derive_before_any_error_is_planted():
    solve("growth", BASE)


@pytest.mark.parametrize("case", reference("growth"))
def test_reference_values(case):
    assert_matches("growth", case)


@pytest.mark.parametrize(
    "change",
    [
        {"q": "1e-30"},
        {"gamma_star": "0"},
        {"gamma_star": "-100"},
        {"delta": "1e-30"},
        {"delta": "0.9999999999", "beta_star": "0.9999999999"},
        {"beta_star": "1e-30", "gamma_star": "1e-31"},
        {"H": "1e30", "gamma_star": "1e-30"},
        {"H": "1." + "0" * 40 + "1"},
    ],
)
def test_edges_keep_every_digit_and_agree_with_the_solver(change):
    assert assert_all_digits("growth", BASE | change, 1000)["n_fixed_points"] == 1


def test_saving_rates_are_exact():
    assert formula("growth.saving_rate").at(SAVER | {"z": "2"}, 100).values == {"saving_rate": "0." + "3" * 100}
    assert formula("growth.saving_rate").at(SAVER).numbers == {"A_L": F(1, 3), "A_H": F(1, 5)}
    assert value_of("growth.saving_rate", **SAVER | {"delta": "0", "z": "4"}) == 0


def test_bias_and_variance_match_a_simulation():
    random, rates = np.random.default_rng(0), solve("growth", BASE)
    high = random.random((60, 20_000)) < 0.5
    income = np.zeros(high.shape[1])
    for shock in high:
        saved = income + np.log(np.where(shock, float(rates["A_H"]), float(rates["A_L"])))
        income = 0.5 * saved + 0.5 * (1 + shock) + random.normal(size=len(income))
    assert float(value_of("growth.ols_bias", **BASE)) == pytest.approx(np.polyfit(saved, income, 1)[0] - 0.5, abs=0.02)
    assert float(value_of("growth.log_income_variance", **BASE)) == pytest.approx(income.var(), rel=0.03)


def test_the_bias_stays_as_the_belief_falls_to_zero():
    assert float(value_of("growth.ols_bias", **NO_EQUILIBRIUM, beta=0)) == pytest.approx(-0.248104, abs=1e-6)


def test_a_tiny_error_in_the_saving_rate_is_a_mismatch(monkeypatch):
    plant(monkeypatch, derived, "saving_rate", lambda right: right + Rational(1, 10**20))
    assert solve("growth", BASE).verdict is Verdict.MISMATCH


def test_a_tiny_error_in_the_bias_is_a_mismatch_at_each_fixed_point(monkeypatch):
    wrong = derived.estimated_return() + Rational(1, 10**20)
    monkeypatch.setattr(derived, "estimated_return", lambda: wrong)
    failed = [pair.name for pair in solve("growth", TWO_EQUILIBRIA).outcome.comparisons if not pair.agrees]
    assert failed == ["beta_hat", "beta_M_1", "beta_M_2"]


def test_the_catalogue_sees_a_bias_of_the_wrong_sign(monkeypatch):
    wrong = 2 * derived.beta_star - derived.estimated_return()
    monkeypatch.setattr(derived, "estimated_return", lambda: wrong)
    assert entry_verdict("growth-two-equilibria") is Verdict.REFUTED


@pytest.mark.parametrize(
    ("entry", "verdict"), [("growth-derived-saving", Verdict.MISMATCH), ("growth-solver-anywhere", Verdict.REFUTED)]
)
def test_the_catalogue_sees_swapped_rates(monkeypatch, entry, verdict):
    plant(monkeypatch, derived, "saving_rate", lambda right: right.subs(derived.z, derived.L + derived.H - derived.z))
    assert entry_verdict(entry) is verdict


def test_an_unfinished_search_for_fixed_points_says_so(monkeypatch):
    monkeypatch.setattr(solving, "all_roots", partial(all_roots, most_pieces=0))
    solution = solve("growth", TWO_EQUILIBRIA)
    assert "n_fixed_points" not in solution.values
    assert any("not ruled out" in note for note in solution.outcome.notes)


def test_policy_iteration_that_is_cut_short_raises(monkeypatch):
    monkeypatch.setattr(solver, "_ROUNDS", 1)
    with pytest.raises(NotConverged):
        solve("growth", BASE)


@pytest.mark.parametrize(
    ("change", "assumption"),
    [
        ({"delta": "0"}, r"0 < delta \* beta_star < 1"),
        ({"delta": "1"}, "0 <= delta < 1"),
        ({"beta_star": "1.05"}, "no stationary law"),
        ({"L": "2"}, "0 < L < H"),
        ({"q": "1"}, "0 < q < 1"),
    ],
)
def test_an_error_names_the_broken_assumption(change, assumption):
    with pytest.raises(InputError, match=assumption):
        solve("growth", BASE | change)


def test_the_shock_must_be_one_of_the_two():
    with pytest.raises(InputError, match="z = L or z = H"):
        value_of("growth.saving_rate", **SAVER, z="3")


def test_the_figure_marks_every_fixed_point():
    assert [x for x, _ in drawn_points("growth", **TWO_EQUILIBRIA)] == pytest.approx([0.0034584, 0.3846865], rel=1e-5)
    assert not drawn_points("growth", **NO_EQUILIBRIUM)
