"""The growth model's closed forms beside its solver."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from typing import Any

from numeric.models.growth import DIGITS, Economy, Saver
from numeric.roots import BallFunction, Roots, all_roots, ball
from numeric.value import Number
from proofs_check.models.closed_form import evaluate, evaluate_exactly, on_balls, to_digits
from proofs_check.models.growth import check_assumptions
from proofs_check.models.model import Comparison, Params, SolvedModel, Values
from symbolic.models import growth as derived
from symbolic.models.derivation import Derivation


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


def in_belief(expr: Any, params: Params) -> BallFunction:
    return on_balls(expr, _values(params), derived.beta)


def fixed_points(params: Params, digits: int) -> Roots:
    """The beliefs between 0 and 1/δ that reproduce themselves."""
    excess = derived.estimated_return() - derived.beta
    return all_roots(in_belief(excess, params), in_belief(_slope(excess), params), 0, 1 / params["delta"], digits)


def solver(params: Params) -> Economy:
    saver = Saver(params["delta"], (params["L"], params["H"]), params["q"])
    return Economy(saver, params["beta_star"], params["gamma_star"])


def _named(found: Roots) -> dict[str, Number]:
    count = "n_fixed_points" if found.complete else "n_fixed_points_at_least"
    return {count: len(found.values)} | {f"beta_M_{n}": root for n, root in enumerate(found.values, 1)}


def solve(params: Params, digits: int) -> SolvedModel:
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
    named, solved = _named(found), economy.fixed_points()
    theirs: list[Number] = [len(solved), *solved]
    pairs = [Comparison(*item, other) for item, other in zip(named.items(), theirs, strict=False)]
    notes = ["A_L, A_H and beta_hat are those of an agent who acts on the true beta_star."]
    notes += [
        f"A fixed point between {float(a):.17g} and {float(b):.17g} is not ruled out." for a, b in found.unresolved
    ]
    if found.complete and not found.values:
        notes.append("There is no equilibrium with positive saving.")
    return SolvedModel(
        {pair.name: pair.closed_form for pair in at_truth} | named,
        (*at_truth, *pairs),
        "policy iteration, and least squares under the stationary law, in ball arithmetic",
        tuple(notes),
    )


def saving_rate(params: Params, digits: int) -> Number | Values:
    check_assumptions(params)
    rates = dict(zip(("A_L", "A_H"), saving_rates(params, params["beta"]), strict=True))
    if params["z"] is None:
        return rates
    return rates["A_L" if params["z"] == params["L"] else "A_H"]


def under_belief(derive: Callable[[], Derivation], params: Params, digits: int) -> Number:
    check_assumptions(params)
    belief = params["beta_star"] if params["beta"] is None else params["beta"]
    expr = derive().result.right.subs(derived.d, derived.log_rate_gap().result.right)
    return evaluate(expr, _values(params, beta=belief), digits)
