"""The saver of Esponda and Pouzo (2016, section 4.3), who misses that her taste and productivity shocks move together.

Utility is z ln(y - x), and ln y' = α* + β* ln x + γ* z + ξ, where z is H with probability q and otherwise L, and ξ is
standard normal. She regresses ln y' on ln x alone, and saves as if the slope β were true.
"""

from __future__ import annotations

from functools import cache

import sympy as sp

from symbolic.models.derivation import Derivation
from symbolic.models.tidy import tidy

delta, beta, beta_star, gamma_star, q, d = sp.symbols(r"\delta \beta \beta^* \gamma^* q d", real=True)
L, H, z = sp.symbols("L H z", positive=True)
_TYPICAL = {delta: 0.9, beta: 0.5, q: 0.5, L: 1, H: 2, z: 1}

# Independent sources of variation: whether z is H, today's log income, and the noise.
_high, _log_income, _noise = sp.symbols(r"B \ell \xi", real=True)
_variance = sp.Symbol(r"\sigma^2", positive=True)
_VARIANCES = {_high: q * (1 - q), _log_income: _variance, _noise: 1}
_LOG_SAVING = sp.log(sp.Symbol("A_L", positive=True)) - d * _high + _log_income
_NEXT_LOG_INCOME = sp.Symbol(r"\alpha^*", real=True) + beta_star * _LOG_SAVING
_NEXT_LOG_INCOME += gamma_star * (L + (H - L) * _high) + _noise


def _covariance(first: sp.Expr, second: sp.Expr) -> sp.Expr:
    return sum(first.diff(source) * second.diff(source) * variance for source, variance in _VARIANCES.items())


@cache
def saving_rate() -> Derivation:
    """A_z(β), the share of income saved under the belief β."""
    steps = Derivation()
    x, y, rate = sp.symbols("x y A_z", positive=True)
    mean_slope, level, value = sp.symbols(r"\bar{b} k V", real=True)
    objective = z * sp.log(y - x) + delta * (level + mean_slope * beta * sp.log(x))
    steps.given("Guess that the value is affine in log income; saving x is then worth", value, objective)
    condition = steps.given("This is concave in x, with first-order condition", objective.diff(x), 0)
    saved = steps.solve("Solve for saving", [condition], [x])[x]
    slope = steps.equals(
        "The value is indeed affine in log income, with slope", sp.Symbol("b_z"), y * objective.subs(x, saved).diff(y)
    )
    mean_shock = sp.Symbol(r"\bar{z}", positive=True)
    matching = steps.given("The slope is linear in the shock, so it averages to", mean_slope, slope.subs(z, mean_shock))
    solved = steps.solve("Solve for the mean slope", [matching], [mean_slope])
    share = saved.subs(solved) / y
    share = steps.equals("The share of income saved", rate, share, tidy(share, {**_TYPICAL, mean_shock: 2}, [z]))
    steps.given("Put in the mean shock", rate, share.subs(mean_shock, (1 - q) * L + q * H))
    return steps


@cache
def log_rate_gap() -> Derivation:
    """d = ln(A_L/A_H), in a form that stays defined at β = 0."""
    steps = Derivation(list(saving_rate().steps))
    rate = steps.result.right
    steps.given("The logarithm of the rate at L over the rate at H", d, sp.log(rate.subs(z, L) / rate.subs(z, H)))
    return steps


@cache
def income_variance() -> Derivation:
    """The stationary variance of ln Y, for a strategy with ln(A_L/A_H) = d."""
    steps = Derivation()
    law = "Next log income, where B indicates the shock H and d is the log ratio of the saving rates at L and H"
    steps.given(law, sp.Symbol(r"\ell'", real=True), _NEXT_LOG_INCOME)
    ahead = _covariance(_NEXT_LOG_INCOME, _NEXT_LOG_INCOME)
    stationary = steps.given("Its three random terms are independent, and its variance is stationary", _variance, ahead)
    solved = sp.solve(stationary, _variance, simplify=False, check=False)[0]
    # Factoring would multiply out the square.
    steps.equals("Solve for the variance", _variance, solved, ahead.subs(_variance, 0) / stationary.diff(_variance))
    return steps


@cache
def ols_bias() -> Derivation:
    """β̂ - β*. With normal errors, the least-squares slope β̂ minimises the Kullback-Leibler divergence."""
    steps = Derivation(list(income_variance().steps))
    variance, estimate = steps.result.right, sp.Symbol(r"\hat{\beta}", real=True)
    spread = _covariance(_LOG_SAVING, _LOG_SAVING)
    slope = _covariance(_NEXT_LOG_INCOME, _LOG_SAVING) / spread
    steps.given("The slope of next log income on log saving", estimate, slope)
    omitted = tidy((slope - beta_star) * spread, _TYPICAL)
    steps.equals("The omitted shock moves with saving", estimate - beta_star, slope - beta_star, omitted / spread)
    steps.given("Put in the stationary variance", estimate - beta_star, omitted / spread.subs(_variance, variance))
    return steps


@cache
def estimated_return() -> sp.Expr:
    """β̂(A(β)), whose fixed points are the equilibria."""
    return beta_star + ols_bias().result.right.subs(d, log_rate_gap().result.right)
