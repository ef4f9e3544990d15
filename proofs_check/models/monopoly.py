"""The monopoly of Esponda and Pouzo (2016, section 4.1): its closed forms beside its solver."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

from numeric.models.monopoly import Monopoly
from proofs_check.model import Comparison, Figure, Formula, Model, Outcome, Params, require
from proofs_check.models.closed_form import evaluate_exactly
from proofs_check.parameters import Parameter
from symbolic.models import monopoly as derived
from symbolic.models.derivation import Derivation

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

DEMAND = (
    Parameter("q0L", "the chance of a sale at the low price, after no sale"),
    Parameter("q0H", "the chance of a sale at the high price, after no sale"),
    Parameter("q1L", "the chance of a sale at the low price, after a sale"),
    Parameter("q1H", "the chance of a sale at the high price, after a sale"),
)
PRICES = (Parameter("L", "the low price"), Parameter("H", "the high price"))
DELTA = Parameter("delta", "the discount factor")
SIGMA = Parameter("sigma_H", "the probability of charging the high price")
EXAMPLE = {"q0L": "0.5", "q0H": "0.2", "q1L": "0.8", "q1H": "0.6", "L": "1", "H": "1.6"}

_SYMBOLS = {p.name: getattr(derived, p.name) for p in (*DEMAND, *PRICES, DELTA)} | {"sigma_H": derived.sigma}


def check_assumptions(params: Params) -> None:
    """Checks those that concern the parameters given."""
    q0L, q0H, q1L, q1H = (params[p.name] for p in DEMAND)
    for parameter in DEMAND:
        require(0 < params[parameter.name] < 1, f"0 < {parameter.name} < 1")
    require(q1L > q0L and q1H > q0H, "q1L > q0L and q1H > q0H (a sale makes the next one likelier)")
    require(q0L > q0H and q1L > q1H, "q0L > q0H and q1L > q1H (the higher price sells less often)")
    if "L" in params:
        require(0 < params["L"] < params["H"], "0 < L < H")
        require(q1L / q1H < params["H"] / params["L"] < q0L / q0H, "q1L/q1H < H/L < q0L/q0H, which is (5)")
    require(q1L / q1H < q0L / q0H, "q1L/q1H < q0L/q0H, from (5)")
    require(0 <= params.get("delta", 0) < 1, "0 <= delta < 1")
    require(0 <= params.get("sigma_H", 0) <= 1, "0 <= sigma_H <= 1")


def value(derivation: Derivation, params: Params, **more: Fraction) -> Fraction:
    values = {_SYMBOLS[name]: number for name, number in {**params, **more}.items()}
    return evaluate_exactly(derivation.result.right, values)


def equilibrium(params: Params) -> Fraction:
    """The perceived gain from H falls as H is used more, so outside [0, 1] the nearer corner is the equilibrium."""
    return min(max(value(derived.mixed_strategy(), params), Fraction(0)), Fraction(1))


def solver(params: Params) -> Monopoly:
    sale = (params["q0L"], params["q0H"]), (params["q1L"], params["q1H"])
    return Monopoly(sale, (params["L"], params["H"]), params.get("delta", Fraction(0)))


def solve(params: Params, digits: int) -> Outcome:
    check_assumptions(params)
    firm, sigma = solver(params), equilibrium(params)
    found = firm.equilibrium()
    low, high = firm.beliefs_around(found)
    comparisons = (
        Comparison("sigma_H", sigma, found),
        Comparison("theta_L", value(derived.belief(derived.L), params, sigma_H=sigma), low),
        Comparison("theta_H", value(derived.belief(derived.H), params, sigma_H=sigma), high),
        Comparison("m_S1", value(derived.sale_rate(), params, sigma_H=sigma), firm.state_law(sigma)[1]),
        Comparison("D1", value(derived.threshold(0), params), firm.break_even_ratio(Fraction(0))),
        Comparison("D2", value(derived.threshold(1), params), firm.break_even_ratio(Fraction(1))),
        Comparison("C_delta", value(derived.patience_threshold(), params), firm.low_price_limit()),
    )
    after_none, after_sale = ("LH"[price] for price in firm.optimal_policy())
    return Outcome(
        {pair.name: pair.closed_form for pair in comparisons},
        comparisons,
        "the stationary law of the chain, numerical KL minimisation, and enumeration of policies",
        (f"A firm that knew demand would charge {after_none} after no sale and {after_sale} after a sale.",),
    )


def _formula(summary: str, derive: Callable[[], Derivation], *more: Parameter) -> Formula:
    def evaluate(params: Params, digits: int) -> Fraction:
        check_assumptions(params)
        return value(derive(), params)

    return Formula(summary, (*DEMAND, *more), derive, evaluate)


def _draw(canvas: Canvas, params: Params) -> None:
    check_assumptions(params)
    firm, sigma = solver(params), equilibrium(params)

    def gap(at: Fraction) -> float:
        return float(value(derived.payoff_gap(), params, sigma_H=at))

    def solved_gap(at: Fraction) -> float:
        low, high = firm.beliefs(at)
        return float(params["H"] * high.value - params["L"] * low.value)

    axes: Any = canvas.subplots()
    fine = [Fraction(n, 100) for n in range(101)]
    axes.axhline(0, color="0.6", linewidth=0.8)
    axes.plot(fine, [gap(at) for at in fine], color="C0", label="closed form")
    axes.plot(fine[::10], [solved_gap(at) for at in fine[::10]], "o", color="C0", fillstyle="none", label="solver")
    axes.plot(sigma, gap(sigma), "o", color="C3", label=rf"equilibrium, $\sigma_H^* = {float(sigma):.4g}$")
    axes.set_xlabel(r"probability of the high price, $\sigma_H$")
    axes.set_ylabel(r"perceived gain from it, $\Delta(\theta(\sigma_H))$")
    axes.legend(frameon=False)


MODEL = Model(
    "A monopolist who takes dynamic demand for static (Esponda and Pouzo, section 4.1)",
    (*DEMAND, *PRICES, DELTA),
    solve,
    {
        "stationary_law": _formula("The stationary probability of a sale", derived.sale_rate, SIGMA),
        "belief_low": _formula("The believed chance of a sale at L", partial(derived.belief, derived.L), SIGMA),
        "belief_high": _formula("The believed chance of a sale at H", partial(derived.belief, derived.H), SIGMA),
        "payoff_gap": _formula("The perceived gain from the high price", derived.payoff_gap, *PRICES, SIGMA),
        "mixed_strategy": _formula(
            "The probability of H that leaves the firm indifferent; the equilibrium if it is in [0, 1]",
            derived.mixed_strategy,
            *PRICES,
        ),
        "lower_threshold": _formula("D1: up to this H/L the firm always charges L", partial(derived.threshold, 0)),
        "upper_threshold": _formula("D2: from this H/L the firm always charges H", partial(derived.threshold, 1)),
        "patience_threshold": _formula(
            "C_delta: up to this H/L a firm that knows demand always charges L", derived.patience_threshold, DELTA
        ),
    },
    {
        "monopoly": Figure(
            "The more often the monopolist charges the high price, the worse it looks to her.",
            tuple(replace(p, default=EXAMPLE[p.name]) for p in (*DEMAND, *PRICES)),
            _draw,
        )
    },
)
