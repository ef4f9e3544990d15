"""The monopoly's closed forms beside its solver."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from numeric.models.monopoly import Monopoly
from proofs_check.models.closed_form import evaluate_exactly
from proofs_check.models.model import Comparison, Params, SolvedModel
from proofs_check.models.monopoly import DELTA, DEMAND, PRICES, check_assumptions
from symbolic.models import monopoly as derived
from symbolic.models.derivation import Derivation

_SYMBOLS = {p.name: getattr(derived, p.name) for p in (*DEMAND, *PRICES, DELTA)} | {"sigma_H": derived.sigma}


def value(derivation: Derivation, params: Params, **more: Fraction) -> Fraction:
    values = {_SYMBOLS[name]: number for name, number in {**params, **more}.items()}
    return evaluate_exactly(derivation.result.right, values)


def equilibrium(params: Params) -> Fraction:
    """The perceived gain from H falls as H is used more, so outside [0, 1] the nearer corner is the equilibrium."""
    return min(max(value(derived.mixed_strategy(), params), Fraction(0)), Fraction(1))


def solver(params: Params) -> Monopoly:
    sale = (params["q0L"], params["q0H"]), (params["q1L"], params["q1H"])
    return Monopoly(sale, (params["L"], params["H"]), params.get("delta", Fraction(0)))


def solve(params: Params, digits: int) -> SolvedModel:
    check_assumptions(params)
    firm, sigma = solver(params), equilibrium(params)
    found = firm.equilibrium()
    low, high = firm.beliefs_around(found)
    comparisons = (
        Comparison("sigma_H", sigma, found),
        Comparison("theta_L", value(derived.belief("L"), params, sigma_H=sigma), low),
        Comparison("theta_H", value(derived.belief("H"), params, sigma_H=sigma), high),
        Comparison("m_S1", value(derived.sale_rate(), params, sigma_H=sigma), firm.state_law(sigma)[1]),
        Comparison("D1", value(derived.threshold(0), params), firm.break_even_ratio(Fraction(0))),
        Comparison("D2", value(derived.threshold(1), params), firm.break_even_ratio(Fraction(1))),
        Comparison("C_delta", value(derived.patience_threshold(), params), firm.low_price_limit()),
    )
    after_none, after_sale = ("LH"[price] for price in firm.optimal_policy())
    return SolvedModel(
        {pair.name: pair.closed_form for pair in comparisons},
        comparisons,
        "the stationary law of the chain, numerical KL minimisation, and enumeration of policies",
        (f"A firm that knew demand would charge {after_none} after no sale and {after_sale} after a sale.",),
    )


def formula(derive: Callable[[], Derivation], params: Params, digits: int) -> Fraction:
    check_assumptions(params)
    return value(derive(), params)
