"""What the names in the search model's printed formulas stand for."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import prod
from typing import Any

from flint import ctx

from numeric.roots import ball
from numeric.value import Bounded, exact
from proofs_check.models.model import Params
from proofs_check.models.printed_program import Reading, mp, number
from proofs_check.models.search.solving import read_offers
from symbolic.models import search as printed
from symbolic.models.derivation import Derivation

_NAMES = {"delta": "delta", "gamma_bar": "gamma", "lambda_bar": "lam", "cov": "cov", "theta": "theta", "w": "w"}
# Outside this range a Beta density is too singular or too peaked for mpmath's few digits.
_LEAST_SHAPE, _GREATEST_SHAPE = 1, 50


def read(derivation: Derivation, params: Params, name: str) -> Reading:
    values = {getattr(printed, symbol): params[key] for key, symbol in _NAMES.items() if params.get(key) is not None}
    if derivation is printed.reservation_wage_equation() and params["theta"] is None:
        derivation = printed.equilibrium_equation()
    a, b = (params[key] or Fraction(1) for key in "ab")
    if params["F"] is None and _LEAST_SHAPE <= min(a, b) <= max(a, b) <= _GREATEST_SHAPE:
        moment = _beta_moments(a, b)
        law = {printed.offer_law: lambda at, w: 1 - moment(0, w, mp.one)}
        return Reading(derivation, values | law, moments={printed.offer_density: moment})
    return Reading(derivation, values | _by_balls(params))


def _beta_moments(a: Fraction, b: Fraction) -> Callable[..., Any]:
    """x^k times the density of Beta(a, b) is that of Beta(a + k, b), times the law's moment of order k."""

    @cache
    def above(k: int, x: Any, bits: int) -> Any:
        shape, other = number(a) + k, number(b)
        # The series is quick from the nearer end.
        share = 1 - mp.betainc(shape, other, 0, x, True) if 2 * x < 1 else mp.betainc(other, shape, 0, 1 - x, True)
        return share * number(prod((a + n) / (a + b + n) for n in range(k)))

    return lambda k, lower, upper: above(k, lower, mp.prec) - (0 if upper == 1 else above(k, upper, mp.prec))


def _by_balls(params: Params) -> dict[Any, Callable[..., Any]]:
    offers = read_offers(params)

    def tail(wage: Any) -> list[Any]:
        """The law of offers is an input, and here its tail is taken from ball arithmetic."""
        with ctx.workprec(mp.prec):
            return [number(Bounded.of_ball(part)) for part in offers.tail(ball(exact(wage)))]

    return {printed.offer_law: lambda at, w: 1 - tail(w)[0], printed.EXCESS: lambda at: tail(at(printed.w))[1]}
