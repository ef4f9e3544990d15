"""The growth model of Esponda and Pouzo (2016, section 4.3): its closed forms beside its solver."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from numeric.models.growth import DIGITS, Economy, Saver
from numeric.roots import BallFunction, Roots, all_roots, ball
from numeric.value import Number
from proofs_check.model import Comparison, Figure, Formula, Model, Outcome, Params, Values, require
from proofs_check.models.closed_form import evaluate, evaluate_exactly, on_balls, sampled, to_digits
from proofs_check.parameters import Parameter
from symbolic.models import growth as derived

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

DELTA = Parameter("delta", "the discount factor")
SHOCKS = (
    Parameter("L", "the low taste shock"),
    Parameter("H", "the high taste shock"),
    Parameter("q", "the probability of the high shock"),
)
PARAMETERS = (
    DELTA,
    Parameter("beta_star", "the true elasticity of income to saving"),
    Parameter("gamma_star", "the effect of the taste shock on log income"),
    *SHOCKS,
)
EXAMPLE = {"delta": "0.9", "beta_star": "0.6", "gamma_star": "0.25", "L": "1", "H": "8", "q": "0.5"}
_BELIEF = Parameter("beta", "the believed elasticity; beta_star if left out", default=None)
_SCAN_CELLS = 8


def _check_saver(params: Params) -> None:
    require(0 <= params["delta"] < 1, "0 <= delta < 1")
    require(0 < params["L"] < params["H"], "0 < L < H")
    require(0 < params["q"] < 1, "0 < q < 1")
    if params.get("beta") is not None:
        require(params["beta"] >= 0 and params["delta"] * params["beta"] < 1, "beta >= 0 and delta * beta < 1")


def check_assumptions(params: Params) -> None:
    _check_saver(params)
    require(0 < params["delta"] * params["beta_star"] < 1, "0 < delta * beta_star < 1")
    require(params["beta_star"] < 1, "beta_star < 1 (otherwise income has no stationary law)")


def _values(params: Params, **more: Fraction) -> dict[Any, Fraction]:
    return {getattr(derived, name): value for name, value in {**params, **more}.items() if value is not None}


def saving_rates(params: Params, belief: Fraction) -> list[Fraction]:
    rate = derived.saving_rate().result.right
    return [evaluate_exactly(rate, _values(params, beta=belief, z=params[shock])) for shock in "LH"]


def estimate(params: Params, belief: Fraction, digits: int) -> Number:
    """The return that the agent estimates when she acts on `belief`."""
    return evaluate(derived.estimated_return(), _values(params, beta=belief), digits)


@cache
def _slope(expr: Any) -> Any:
    return expr.diff(derived.beta)


def _in_belief(expr: Any, params: Params) -> BallFunction:
    return on_balls(expr, _values(params), derived.beta)


def fixed_points(params: Params, digits: int) -> Roots:
    """The beliefs between 0 and 1/δ that reproduce themselves."""
    excess = derived.estimated_return() - derived.beta
    return all_roots(_in_belief(excess, params), _in_belief(_slope(excess), params), 0, 1 / params["delta"], digits)


def solver(params: Params) -> Economy:
    saver = Saver(params["delta"], (params["L"], params["H"]), params["q"])
    return Economy(saver, params["beta_star"], params["gamma_star"])


def _scan_grid(params: Params, found: Roots) -> list[Fraction]:
    """An even grid, with more points to part fixed points that are close to each other or to an end."""
    top = 1 / params["delta"]
    between = [(a + b) / 2 for a, b in pairwise([Fraction(0), *(root.value for root in found.values), top])]
    return [*between, *(top * Fraction(2 * n + 1, 2 * _SCAN_CELLS + 1) for n in range(_SCAN_CELLS))]


def _named(found: Roots) -> dict[str, Number]:
    count = "n_fixed_points" if found.complete else "n_fixed_points_at_least"
    return {count: len(found.values)} | {f"beta_M_{n}": root for n, root in enumerate(found.values, 1)}


def solve(params: Params, digits: int) -> Outcome:
    check_assumptions(params)
    economy, truth = solver(params), params["beta_star"]

    def solved_rate(shock: int) -> Any:
        return economy.saver.saving_rates(ball(truth))[shock]

    low, high = saving_rates(params, truth)
    at_truth = (
        Comparison("A_L", low, to_digits(partial(solved_rate, 0), DIGITS)),
        Comparison("A_H", high, to_digits(partial(solved_rate, 1), DIGITS)),
        Comparison(
            "beta_hat", estimate(params, truth, digits), to_digits(lambda: economy.estimate(ball(truth)), DIGITS)
        ),
    )
    found = fixed_points(params, max(digits, DIGITS))
    named, solved = _named(found), economy.fixed_points(_scan_grid(params, found))
    pairs = [Comparison(*item, other) for item, other in zip(named.items(), [len(solved), *solved], strict=False)]
    notes = ["A_L, A_H and beta_hat are those of an agent who acts on the true beta_star."]
    notes += [
        f"A fixed point between {float(a):.17g} and {float(b):.17g} is not ruled out." for a, b in found.unresolved
    ]
    if found.complete and not found.values:
        notes.append("There is no equilibrium with positive saving.")
    return Outcome(
        {pair.name: pair.closed_form for pair in at_truth} | named,
        (*at_truth, *pairs),
        "policy iteration, and least squares under the stationary law, in ball arithmetic",
        tuple(notes),
    )


def _saving_rate(params: Params, digits: int) -> Number | Values:
    _check_saver(params)
    rates = dict(zip(("A_L", "A_H"), saving_rates(params, params["beta"]), strict=True))
    if params["z"] is None:
        return rates
    require(params["z"] in (params["L"], params["H"]), "z = L or z = H")
    return rates["A_L" if params["z"] == params["L"] else "A_H"]


def _under_belief(derive: Any, params: Params, digits: int) -> Number:
    check_assumptions(params)
    belief = params["beta_star"] if params["beta"] is None else params["beta"]
    expr = derive().result.right.subs(derived.d, derived.log_rate_gap().result.right)
    return evaluate(expr, _values(params, beta=belief), digits)


def _draw(canvas: Canvas, params: Params) -> None:
    check_assumptions(params)
    truth, found = float(params["beta_star"]), fixed_points(params, 6)
    top = min(float(1 / params["delta"]), 2 * max([1.0, *map(float, found.values)]))
    beliefs = [top * n / 240 for n in range(241)]
    axes: Any = canvas.subplots()
    axes.plot([0, top], [0, top], color="0.6", linewidth=0.8, label="45° line")
    axes.axhline(truth, color="0.3", linestyle=":", label=rf"truth, $\beta^* = {truth:.4g}$")
    axes.plot(
        beliefs, sampled(_in_belief(derived.estimated_return(), params), beliefs), color="C0", label="closed form"
    )
    few = beliefs[10::20]
    axes.plot(few, sampled(solver(params).estimate, few), "o", color="C0", fillstyle="none", label="solver")
    for root in map(float, found.values):
        axes.plot(root, root, "o", color="C3", label=rf"equilibrium, $\beta^M = {root:.4g}$")
    axes.set_xlabel(r"believed return, $\beta$")
    axes.set_ylabel(r"estimated return, $\hat\beta(A(\beta))$")
    axes.legend(frameon=False, title=None if found.values else "no equilibrium found")


MODEL = Model(
    "A saver who misses that her taste and productivity shocks are correlated (Esponda and Pouzo, section 4.3)",
    PARAMETERS,
    solve,
    {
        "saving_rate": Formula(
            "A_z(beta), the share of income saved",
            (
                DELTA,
                Parameter("beta", "the believed elasticity of income to saving"),
                *SHOCKS,
                Parameter("z", "today's shock, the value of L or H; both if left out", default=None),
            ),
            derived.saving_rate,
            _saving_rate,
        ),
        "log_income_variance": Formula(
            "The stationary variance of log income, for an agent who acts on beta",
            (*PARAMETERS, _BELIEF),
            derived.income_variance,
            partial(_under_belief, derived.income_variance),
        ),
        "ols_bias": Formula(
            "The estimated elasticity less the true one, for an agent who acts on beta",
            (*PARAMETERS, _BELIEF),
            derived.ols_bias,
            partial(_under_belief, derived.ols_bias),
        ),
    },
    {
        "growth": Figure(
            "An equilibrium is a believed return on saving that the agent's own regression confirms.",
            tuple(replace(p, default=EXAMPLE[p.name]) for p in PARAMETERS),
            _draw,
        )
    },
)
