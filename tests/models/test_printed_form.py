from dataclasses import replace
from fractions import Fraction

import mpmath
import pytest
import sympy

import proofs_check
from proofs_check.cli import main
from proofs_check.models.printed_form import beside_certified, each_line
from proofs_check.papers.bandit_games._games import EFFICIENT, TEN_PLAYERS
from proofs_check.registry import MODELS, PAPERS, model, paper
from proofs_check.solution import formula
from symbolic.models import one_arm

ARM = {"theta_high": "1.5", "theta_low": "-0.5", "sigma": 2}
ODDS = {**ARM, "p0": "0.3", "payoffs": [1, 2]}
MARKET = {"delta": "0.9", "gamma_bar": "0.2", "lambda_bar": "0.5"}
SAVER = {"delta": "0.9", "beta_star": "0.6", "gamma_star": "0.1", "L": 1, "H": 5, "q": "0.3"}


def readings(name, params):
    return list(formula(name).readings(params, formula(name).at(params).numbers).values())


def holds(reading):
    try:
        return all(pair and pair.agrees for pair in (beside_certified("", reading, 20), *each_line(reading)))
    except (ArithmeticError, TypeError):
        return False


def test_every_formula_is_checked_as_printed():
    ids = {id for name in PAPERS for id in paper(name).entries}
    names = (f"printed-{name}-{short}".replace("_", "-") for name in MODELS for short in model(name).formulas)
    assert set(names) <= ids


@pytest.mark.parametrize(
    ("name", "params", "unused"),
    [
        ("poisson-bandit.risky_expansion", {**TEN_PLAYERS, "p": "0.6", "Delta": "0.01"}, []),
        ("search.informed_wage_equation", {**MARKET, "cov": "-0.05"}, []),
        ("one-arm.critical_share", {**ARM, "delta": "0.7", "p0": "0.4"}, ["m_H", "m_L"]),
        ("bayes.bad_periods", {"mu": "0.1", "eta": "0.3"}, []),
        ("growth.ols_bias", SAVER, ["V", "b_z", r"\ell'"]),
    ],
)
def test_a_wrong_line_does_not_hold_with_the_rest(name, params, unused):
    """No other line has the `unused` names in it, so later lines are computed from their right sides."""
    [reading] = readings(name, params)
    steps, unnoticed = reading.derivation.steps, []
    assert holds(reading)
    for n, line in enumerate(steps):
        wrong = [*steps[:n], replace(line, right=line.right + sympy.Rational(1, 1000)), *steps[n + 1 :]]
        if holds(replace(reading, derivation=replace(reading.derivation, steps=wrong))):
            unnoticed.append(str(line.left))
    assert unnoticed == unused


def test_the_single_agents_value_needs_its_regime():
    [reading] = readings("poisson-bandit.p_hat_equation", EFFICIENT)
    steps = [replace(line, where=None, otherwise=None) for line in reading.derivation.steps]
    assert not holds(replace(reading, derivation=replace(reading.derivation, steps=steps)))


def test_eval_fails_if_the_certified_value_is_not_that_of_the_printed_form(monkeypatch, capfd):
    right = one_arm.log_density
    monkeypatch.setattr(one_arm, "log_density", lambda mean: -right(mean))
    assert main(["eval", "one-arm.private_odds", *(f"{name}={value}" for name, value in ODDS.items())]) == 1
    assert "MISMATCH" in capfd.readouterr().out


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("growth.ols_bias", {**SAVER, "H": "1e999"}),
        ("growth.ols_bias", {**SAVER, "H": 1 + Fraction(1, 10**60)}),
        ("search.informed_wage_equation", {**MARKET, "cov": 0}),
        ("search.belief", {"gamma_bar": "0.2", "lambda_bar": "0.5", "cov": "-0.1", "w": "0.3", "a": 5000, "b": "0.01"}),
        ("one-arm.critical_share", {**ARM, "sigma": 20, "delta": "0.7", "p0": "0.9"}),
        ("poisson-bandit.p_hat_equation", {**EFFICIENT, "h": 1, "s": "0.9999999999", "lambda0": "0.9999999998"}),
    ],
)
def test_mpmath_agrees_where_digits_cancel(name, params):
    assert formula(name).evaluate(**params).verdict == "supported"


def test_python_users_get_mpmath_numbers_with_every_digit():
    rate = formula("growth.saving_rate").evaluate(digits=50, delta=0.5, beta=0.5, q=0.5, L=2, H=4, z=2)
    assert rate["saving_rate"] == Fraction(1, 3) and isinstance(rate.mpmath["saving_rate"], mpmath.mpf)
    with mpmath.workdps(60):
        assert abs(3 * rate.mpmath["saving_rate"] - 1) < 1e-50
    assert proofs_check.solve("bayes", truth=[0.5, 0.5], models=[[1, 0], [0.5, 0.5]], t=1).mpmath["kl_0"] == mpmath.inf


def test_a_huge_shock_gives_no_false_mismatch():
    assert proofs_check.solve("growth", **{**SAVER, "H": "1e999", "q": "0.5"}).verdict == "supported"


def test_a_million_players_get_their_bound():
    found = proofs_check.solve("one-arm", **ARM, delta="0.5", p0="0.5", stages=1, players=10**6)
    assert float(found["pi_stage_1_at_most"]) == pytest.approx(float(found["pi_c"]))
