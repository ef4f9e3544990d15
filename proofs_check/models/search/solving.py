"""The search model's closed forms beside its solver."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, TypeVar

from numeric.models.search import JobSearch, WageGrid, best_reply, kernel
from numeric.models.search_offers import Offers, beta_offers
from numeric.roots import BallFunction, Roots, all_roots, ball, certified_root
from numeric.value import Bounded, NotConverged, Number
from proofs_check.models.closed_form import on_balls, to_digits
from proofs_check.models.model import Comparison, Params, SolvedModel, require
from proofs_check.models.search import check_assumptions
from proofs_check.records.errors import InputError
from symbolic.models import search as derived
from symbolic.models.derivation import Derivation

T = TypeVar("T")

MAX_SHAPE = 10**4

_SYMBOLS = {"delta": derived.delta, "gamma_bar": derived.gamma, "lambda_bar": derived.lam, "cov": derived.cov}
_SYMBOLS |= {"theta": derived.theta}
_SCAN_CELLS = 8
_SPARE_DIGITS = 10  # Beliefs can be far more sensitive than the wage that they come from.
_FALLBACK_DIGITS = 40


def read_offers(params: Params) -> Offers:
    shapes = [params.get("a"), params.get("b")]
    if params.get("F") is not None:
        if shapes != [None, None]:
            raise InputError("give the offers either by a and b or by F, not both")
        from proofs_check.models.search.typed_offers import TypedOffers

        return TypedOffers(params["F"])
    a, b = (Fraction(1) if shape is None else shape for shape in shapes)
    if not Fraction(1, MAX_SHAPE) <= min(a, b) <= max(a, b) <= MAX_SHAPE:
        raise InputError(f"a and b must lie between 1/{MAX_SHAPE} and {MAX_SHAPE}")
    return beta_offers(a, b)


def in_wage(expr: Any, params: Params, offers: Offers) -> BallFunction:
    """A derived expression as a function of the reservation wage."""
    values = {symbol: params[name] for name, symbol in _SYMBOLS.items() if params.get(name) is not None}
    function = on_balls(expr, values, derived.w, derived.S, derived.I, derived.density)
    if derived.needs_density(expr):
        return lambda wage: function(wage, *offers.tail(wage), offers.density(wage))
    return lambda wage: function(wage, *offers.tail(wage), None)


def reservation_wage(derivation: Derivation, params: Params, offers: Offers, digits: int) -> Bounded:
    """The one root of a reservation-wage equation whose left side over its right rises with the wage."""
    return certified_root(in_wage(derived.equation(derivation), params, offers), 0, 1, digits)


def equilibria(params: Params, offers: Offers, digits: int) -> Roots:
    if params["delta"] == 0:  # She accepts every offer, whatever she believes.
        return Roots((Bounded(Fraction(0), Fraction(0)),))
    if offers.log_concave and params["cov"] <= 0:
        # Then S/I rises with w. So does the equation's left side over its right, and there is one root.
        return Roots((reservation_wage(derived.equilibrium_equation(), params, offers, digits),))
    equation = derived.equation(derived.equilibrium_equation())
    return all_roots(in_wage(equation, params, offers), in_wage(derived.slope(equation), params, offers), 0, 1, digits)


def at_wage(derive: Callable[[], Derivation], params: Params, offers: Offers, wage: Number, digits: int) -> Bounded:
    function = in_wage(derive().result.right, params, offers)
    return to_digits(lambda: function(ball(wage)), digits)


def solver(params: Params, offers: Offers) -> JobSearch:
    gamma, lam = params["gamma_bar"], params["lambda_bar"]
    return JobSearch(params["delta"], kernel(gamma, lam, gamma * lam + params["cov"]), WageGrid(offers.distribution))


def within_reach(compute: Callable[[int], T], digits: int) -> T:
    """Quadrature up to a singular point may not reach many digits; then fewer are given."""
    try:
        return compute(digits)
    except NotConverged:
        if digits <= _FALLBACK_DIGITS:
            raise
        return compute(_FALLBACK_DIGITS)


def suffixes(found: Roots) -> list[str]:
    return [""] if len(found.values) == 1 else [f"_{n}" for n in range(1, len(found.values) + 1)]


def _missed(search: JobSearch, found: Roots) -> int:
    """How many equilibria the solver finds where the closed form has none."""
    wages = [root.value for root in found.values]
    beside = [wage + (end - wage) / 1000 for wage in wages for end in (0, 1)]
    grid = [Fraction(n, _SCAN_CELLS) for n in range(_SCAN_CELLS + 1)] + beside
    return sum(not any(a <= wage <= b for wage in wages) for a, b in search.crossings(grid))


def _solve(params: Params, offers: Offers, search: JobSearch, digits: int) -> SolvedModel:
    found = equilibria(params, offers, digits + _SPARE_DIGITS)
    pairs = []
    for suffix, wage in zip(suffixes(found), found.values, strict=True):
        solved = search.consequences(wage.value)
        pairs += [
            Comparison(f"w_M{suffix}", wage, solved.best_reply),
            Comparison(f"theta_M{suffix}", at_wage(derived.belief, params, offers, wage, digits), solved.belief),
            Comparison(
                f"m_X0{suffix}", at_wage(derived.rejection_rate, params, offers, wage, digits), solved.rejection_rate
            ),
        ]
    informed = reservation_wage(derived.informed_wage_equation(), params, offers, digits)
    pairs.append(Comparison("w_star", informed, best_reply(search.truth, search.discount, search.grid)))
    count = {"n_equilibria" if found.complete else "n_equilibria_at_least": len(found.values)}
    return SolvedModel(
        count | {pair.name: pair.closed_form for pair in pairs},
        (*pairs, Comparison("missed_equilibria", 0, _missed(search, found))),
        "value iteration on a grid of wages, the stationary law of the chain, and numerical KL minimisation",
        tuple(
            f"An equilibrium between {float(a):.17g} and {float(b):.17g} is not ruled out." for a, b in found.unresolved
        ),
    )


def solve(params: Params, digits: int) -> SolvedModel:
    require(params["cov"] < 0, "cov < 0")
    check_assumptions(params)
    offers = read_offers(params)
    return within_reach(partial(_solve, params, offers, solver(params, offers)), digits)
