"""mpmath's confirmation of a root notices an error in the last digit asked for, and reads the printed integrand."""

from dataclasses import replace
from fractions import Fraction

import pytest

from numeric.value import Bounded
from proofs_check.models.printed_form import INTEGRAL_DIGITS, MOST_DIGITS, beside_certified
from proofs_check.solution import formula
from symbolic.models import search

GAME = {"r": "0.9", "s": 1, "h": "1.5", "lambda0": "0.2", "lambda1": 1, "N": 5}
MARKET = {"delta": "0.9", "gamma_bar": "0.2", "lambda_bar": "0.5", "cov": "-0.05"}
SHAPES = [{"a": 2, "b": 5}, {"a": "2.5", "b": "3.25"}, {"a": 50, "b": 1}, {"a": 1, "b": 50}]
WAGE = "search.reservation_wage_equation"


def reading(name, params, digits):
    [found] = formula(name).readings(params, formula(name).at(params, digits).numbers).values()
    return found


@pytest.mark.parametrize(
    ("name", "params", "digits"),
    [
        *(("poisson-bandit.p_hat_equation", GAME, digits) for digits in (5, 50, MOST_DIGITS)),
        ("poisson-bandit.exponent_equation", GAME, 50),
        *((WAGE, MARKET | shape, INTEGRAL_DIGITS) for shape in SHAPES),
    ],
)
@pytest.mark.parametrize("side", [1, -1])
def test_a_root_that_is_wrong_in_its_last_digit_is_a_mismatch(name, params, digits, side):
    right = reading(name, params, digits)
    assert beside_certified("", right, digits).agrees
    wrong = Bounded(right.certified.value * (1 + Fraction(2 * side, 10**digits)), right.certified.error)
    assert not beside_certified("", replace(right, certified=wrong), digits).agrees


def test_a_wrong_start_for_an_inner_root_changes_nothing():
    right = reading("poisson-bandit.p_hat_equation", GAME, 50)
    near = {
        name: lambda digits, start=start: start(digits).value * Fraction(11, 10) for name, start in right.near.items()
    }
    assert beside_certified("", replace(right, near=near), 50).agrees


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("plant", [lambda x, w: x + w, lambda x, w: x**2 - w, lambda x, w: 2 * (x - w)])
def test_a_wrong_printed_integrand_is_a_mismatch(shape, plant):
    right = reading(WAGE, MARKET | shape, 30)
    [x] = search.EXCESS.variables
    wrong = search.EXCESS.func(plant(x, search.w) * search.offer_density(x), *search.EXCESS.limits)
    steps = [replace(line, right=line.right.xreplace({search.EXCESS: wrong})) for line in right.derivation.steps]
    pair = beside_certified("", replace(right, derivation=replace(right.derivation, steps=steps)), 30)
    assert not (pair and pair.agrees)


def test_moments_and_quadrature_agree():
    by_moments = reading(WAGE, MARKET | SHAPES[0], 30)
    density = {search.offer_density: lambda at, x: 30 * x * (1 - x) ** 4}
    assert beside_certified("", replace(by_moments, moments={}, values=by_moments.values | density), 30).agrees
