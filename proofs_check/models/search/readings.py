"""What the names in the search model's printed formulas stand for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from flint import ctx

from numeric.roots import ball
from numeric.value import Bounded, exact
from proofs_check.models.model import Params
from proofs_check.models.printed_form import Reading, mp, number
from proofs_check.models.search.solving import read_offers
from symbolic.models import search as printed
from symbolic.models.derivation import Derivation

_NAMES = {"delta": "delta", "gamma_bar": "gamma", "lambda_bar": "lam", "cov": "cov", "theta": "theta", "w": "w"}
# Outside this range a Beta density is too singular or too peaked for mpmath's quadrature.
_LEAST_SHAPE, _GREATEST_SHAPE = 1, 50


def read(derivation: Derivation, params: Params, name: str) -> Reading:
    values = {getattr(printed, symbol): params[key] for key, symbol in _NAMES.items() if params.get(key) is not None}
    if derivation is printed.reservation_wage_equation() and params["theta"] is None:
        derivation = printed.equilibrium_equation()
    return Reading(derivation, values | _offers(params))


def _offers(params: Params) -> dict[Any, Callable[..., Any]]:
    a, b = (params[key] or 1 for key in "ab")
    if params["F"] is None and _LEAST_SHAPE <= min(a, b) <= max(a, b) <= _GREATEST_SHAPE:
        with mp.workdps(60):
            area = mp.beta(number(a), number(b))
        return {
            printed.offer_law: lambda at, w: mp.betainc(number(a), number(b), 0, w, regularized=True),
            printed.offer_density: lambda at, x: x ** number(a - 1) * (1 - x) ** number(b - 1) / area,
        }
    offers = read_offers(params)

    def tail(wage: Any) -> list[Any]:
        """The law of offers is an input, and here its tail is taken from ball arithmetic."""
        with ctx.workprec(mp.prec):
            return [number(Bounded.of_ball(part)) for part in offers.tail(ball(exact(wage)))]

    return {printed.offer_law: lambda at, w: 1 - tail(w)[0], printed.EXCESS: lambda at: tail(at(printed.w))[1]}
