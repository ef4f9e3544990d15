from fractions import Fraction as F

import mpmath as mp
import pytest
from sympy import Rational

from numeric.models import search as solver
from numeric.roots import Roots
from numeric.value import NotConverged
from proofs_check.models.search import EXAMPLE, solving, typed_offers
from proofs_check.papers.esponda_pouzo.search import THREE_EQUILIBRIA
from proofs_check.records.errors import InputError
from proofs_check.records.verdict import Verdict
from proofs_check.solution import solve
from symbolic.models import search as derived
from tests.worked_examples import (
    assert_all_digits,
    assert_matches,
    drawn_points,
    entry_verdict,
    plant,
    reference,
    value_of,
)


@pytest.fixture(autouse=True)
def derive_before_any_error_is_planted():
    solve("search", EXAMPLE)


@pytest.mark.parametrize("case", reference("search"))
def test_reference_values(case):
    assert_matches("search", case)


@pytest.mark.parametrize(
    "change",
    [
        {"a": "0.3", "b": "0.7"},
        {"a": "20.3", "b": "2"},
        {"a": "1e4", "b": "1e4"},
        {"delta": "1e-400", "a": "0.1"},
        {"delta": "0", "a": "0.2", "b": "0.2"},
        {"delta": "0.999999", "gamma_bar": "1e-6", "cov": "-5e-7", "b": "0.05"},
        {"delta": "0." + "9" * 30, "gamma_bar": "1e-30", "cov": "-1e-31", "b": "0.5"},
        {"lambda_bar": "1e-20", "cov": "-2e-21"},
    ],
)
def test_edges_keep_every_digit_and_agree_with_the_solver(change):
    assert_all_digits("search", EXAMPLE | change, 1000)


def test_a_thousand_digits_satisfy_the_equation():
    wage = value_of("search.reservation_wage_equation", 1000, delta="0.9", gamma_bar="0.2", theta="0.5")
    assert abs(wage * F(28, 100) - F(36, 100) * (1 - wage) ** 2 / 2) < F(1, 10**999)


def test_without_a_belief_the_equation_gives_the_equilibrium_wage():
    solution = solve("search", EXAMPLE).values
    assert value_of("search.reservation_wage_equation", **EXAMPLE) == F(solution["w_M"])
    assert value_of("search.informed_wage_equation", **EXAMPLE) == F(solution["w_star"])
    assert value_of("search.belief", gamma_bar="0.2", lambda_bar="0.5", cov="-0.1", w=1, b="0.5") == F(1, 2)
    with pytest.raises(InputError, match="either theta"):
        value_of("search.reservation_wage_equation", **EXAMPLE, theta="0.5")


def test_all_three_equilibria_are_found():
    solution = assert_all_digits("search", THREE_EQUILIBRIA, 200)
    first, second, third = (F(solution.values[f"w_M_{n}"]) for n in (1, 2, 3))
    assert solution["n_equilibria"] == 3
    assert max(abs(first - F(129, 1120)), abs(third - F(171, 1280))) < F(1, 10**200)
    assert abs((3100 * second - 324) ** 2 - 9 * 535) < F(1, 10**190)


@pytest.mark.parametrize(
    ("typed", "a", "b"),
    [
        ("3w^2 - 2w^3", "2", "2"),
        (r"\sqrt[3]{w}", "1/3", "1"),
        ("1 - (1-w)^{3/2}", "1", "1.5"),
        (r"\max(0, \min(w, 1))", "1", "1"),
        (r"\frac{2}{\pi} \arcsin(\sqrt{w})", "0.5", "0.5"),
    ],
)
def test_a_typed_beta_distribution_gives_the_same_digits(typed, a, b):
    assert solve("search", EXAMPLE | {"F": typed}, 12).values == solve("search", EXAMPLE | {"a": a, "b": b}, 12).values


@pytest.mark.parametrize(
    ("typed", "function"),
    [
        (r"\frac{2w}{1+w}", lambda w: 2 * w / (1 + w)),
        (r"\frac{1 - \exp(-2w)}{1 - \exp(-2)}", lambda w: mp.expm1(-2 * w) / mp.expm1(-2)),
        (r"\sin(\pi w/2)", lambda w: mp.sinpi(w / 2)),
        (r"\frac{\Phi(2w) - 1/2}{\Phi(2) - 1/2}", lambda w: (mp.ncdf(2 * w) - 0.5) / (mp.ncdf(2) - 0.5)),
    ],
)
def test_other_typed_distributions_satisfy_equation_8(typed, function):
    text = assert_all_digits("search", EXAMPLE | {"F": typed}, 50).values["w_star"]
    with mp.workdps(60):
        wage = mp.mpf(text)
        assert abs(28 * wage - 45 * mp.quad(lambda x: 1 - function(x), [wage, 1])) < 1e-47


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("w/2", r"F\(1\) = 1"),
        ("(1+w)/2", r"F\(0\) = 0"),
        ("3w - 2w^2", "never falls"),
        (r"w + \frac{\sin(200 \pi w)}{300}", "never falls"),
        (r"\begin{cases} w/2 & w < 1/2 \\ w & w \ge 1/2 \end{cases}", "jumps at w = 1/2"),
        (r"\begin{cases} w & w < 1/2 \end{cases}", "every w"),
        (r"\frac{w}{2w - 1}", "F"),
        (r"\min(1, 2w^2)", "rational wages"),
        ("w^k", "k"),
        ("9^{9^{9^9}} w", "too large"),
        (r"\frac{w", "."),
    ],
)
def test_what_is_not_a_distribution_function_is_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        solve("search", EXAMPLE | {"F": typed})


def test_digits_that_quadrature_cannot_reach_are_left_off(monkeypatch):
    monkeypatch.setattr(typed_offers, "_QUADRATURE_POINTS", 300)
    solution = solve("search", EXAMPLE | {"F": r"\frac{2w}{1+w}"}, 1000)
    assert "w_M" in solution.errors
    assert 40 <= len(solution.values["w_M"]) < 100


@pytest.mark.parametrize(
    ("name", "step"),
    [("equilibrium_equation", -2), ("informed_wage_equation", -2), ("belief", -1), ("rejection_rate", -1)],
)
def test_a_small_error_in_any_closed_form_is_a_mismatch(monkeypatch, name, step):
    plant(monkeypatch, derived, name, lambda right: right * Rational(1_000_001, 1_000_000), step)
    assert solve("search", EXAMPLE).verdict is Verdict.MISMATCH


def test_an_equilibrium_left_out_is_a_mismatch(monkeypatch):
    right = solving.equilibria
    monkeypatch.setattr(solving, "equilibria", lambda *args: Roots(right(*args).values[::2]))
    assert solve("search", THREE_EQUILIBRIA).verdict is Verdict.MISMATCH


@pytest.mark.parametrize(
    ("name", "entry", "verdict"),
    [
        ("reservation_wage_equation", "eq-6-solver", Verdict.MISMATCH),
        ("reservation_wage_equation", "search-derived-eq-6", Verdict.MISMATCH),
        ("equilibrium_equation", "search-solver-anywhere", Verdict.REFUTED),
        ("equilibrium_equation", "search-three-equilibria", Verdict.REFUTED),
    ],
)
def test_the_catalogue_sees_a_planted_error(monkeypatch, name, entry, verdict):
    plant(monkeypatch, derived, name, lambda right: right / 2, -2)
    assert entry_verdict(entry) is verdict


def test_value_iteration_that_is_cut_short_raises(monkeypatch):
    monkeypatch.setattr(solver, "MAX_ROUNDS", 1)
    with pytest.raises(NotConverged):
        solve("search", EXAMPLE)


@pytest.mark.parametrize(
    ("change", "assumption"),
    [
        ({"delta": "1"}, "0 <= delta < 1"),
        ({"gamma_bar": "0"}, "0 < gamma_bar"),
        ({"cov": "0"}, "cov < 0"),
        ({"cov": "-0.11"}, "any two probabilities"),
        ({"a": "0"}, "a > 0"),
        ({"b": "1e9"}, "must lie between"),
        ({"a": "2", "F": "w"}, "not both"),
    ],
)
def test_an_error_names_the_broken_assumption(change, assumption):
    with pytest.raises(InputError, match=assumption):
        solve("search", EXAMPLE | change)


def test_the_figure_marks_every_equilibrium():
    wages = [wage for _, wage in drawn_points("search", **THREE_EQUILIBRIA)]
    assert wages == pytest.approx([129 / 1120, (324 + 3 * 535**0.5) / 3100, 171 / 1280])
