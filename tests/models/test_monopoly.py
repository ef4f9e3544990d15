from fractions import Fraction as F

import pytest
from sympy import Rational

from numeric.likelihood import least_divergence
from numeric.models.monopoly import HIGH, LOW, Monopoly
from proofs_check.models.monopoly import EXAMPLE
from proofs_check.records.errors import InputError
from proofs_check.records.verdict import Verdict
from proofs_check.solution import solve
from symbolic.models import monopoly as derived
from tests.worked_examples import (
    assert_all_digits,
    assert_matches,
    drawn_points,
    entry_verdict,
    plant,
    reference,
    value_of,
)

BASE = {**EXAMPLE, "delta": "0.9"}
DEMAND = {name: EXAMPLE[name] for name in ("q0L", "q0H", "q1L", "q1H")}


@pytest.fixture(autouse=True)
def derive_before_any_error_is_planted():
    solve("monopoly", BASE)


@pytest.mark.parametrize("case", reference("monopoly"))
def test_reference_values(case):
    assert_matches("monopoly", case)


@pytest.mark.parametrize(
    "change",
    [{"H": "1.8"}, {"q0H": "1e-200", "q0L": "1e-100"}, {"delta": "0." + "9" * 50}, {"L": "1e-9", "H": "16e-10"}],
)
def test_edges_keep_every_digit_and_agree_with_the_solver(change):
    assert_all_digits("monopoly", BASE | change, 1000)


def test_formulas_at_the_textbook_point():
    assert value_of("monopoly.upper_threshold", **DEMAND) == F(9, 5)
    assert value_of("monopoly.payoff_gap", **EXAMPLE, sigma_H="11/21") == 0
    assert value_of("monopoly.belief_low", **DEMAND, sigma_H=1) == F(3, 5)
    assert float(value_of("monopoly.stationary_law", **DEMAND, sigma_H=0)) == pytest.approx(5 / 7)


def test_patience_does_not_always_bring_the_low_price():
    sale = (F(1, 2), F(1, 5)), (F(4, 5), F(3, 5))
    assert Monopoly(sale, (F(1), F(2)), F(999, 1000)).optimal_policy() == (LOW, HIGH)
    assert Monopoly(sale, (F(1), F(7, 5)), F(999, 1000)).optimal_policy() == (LOW, LOW)


@pytest.mark.parametrize("name", ["sale_rate", "belief", "mixed_strategy", "threshold", "patience_threshold"])
def test_a_tiny_error_in_any_closed_form_is_a_mismatch(monkeypatch, name):
    plant(monkeypatch, derived, name, lambda right: right + Rational(1, 10**20))
    assert solve("monopoly", BASE).verdict is Verdict.MISMATCH


@pytest.mark.parametrize(
    ("name", "entry", "verdict"),
    [
        ("mixed_strategy", "mono-solver", Verdict.MISMATCH),
        ("belief", "mono-solver-anywhere", Verdict.REFUTED),
        ("patience_threshold", "fn-14-policies", Verdict.REFUTED),
    ],
)
def test_the_catalogue_sees_a_planted_error(monkeypatch, name, entry, verdict):
    plant(monkeypatch, derived, name, lambda right: 2 * right)
    assert entry_verdict(entry) is verdict


@pytest.mark.parametrize(
    ("change", "assumption"),
    [
        ({"q0H": "0"}, "0 < q0H < 1"),
        ({"q1L": "1"}, "0 < q1L < 1"),
        ({"q1L": "0.4"}, "q1L > q0L"),
        ({"q0H": "0.55"}, "q0L > q0H"),
        ({"L": "2"}, "0 < L < H"),
        ({"H": "2.5"}, r"\(5\)"),
        ({"delta": "1"}, "0 <= delta < 1"),
    ],
)
def test_an_error_names_the_broken_assumption(change, assumption):
    with pytest.raises(InputError, match=assumption):
        solve("monopoly", BASE | change)


def test_the_best_fit_can_lie_at_either_end_or_very_near_one():
    assert least_divergence([(1, 1, 0), (0, 0, 1)], 10).value == 0
    assert least_divergence([(1, F(1, 4), F(3, 4))], 10).value == 1
    fit = least_divergence([(1, 0, 1), (10**80 - 1, 1, 0)], 20)
    assert abs(fit.value - F(1, 10**80)) <= fit.error < F(1, 10**100)


def test_the_figure_marks_the_equilibrium():
    assert drawn_points("monopoly") == [pytest.approx((11 / 21, 0))]
