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
_x, _y, _low_rate, _mean_shock = sp.symbols(r"x y A_L \bar{z}", positive=True)
_mean_slope, _level, _intercept = sp.symbols(r"\bar{b} k \alpha^*", real=True)
_LOG_SAVING = sp.log(_low_rate) - d * _high + _log_income
_NEXT_LOG_INCOME = _intercept + beta_star * _LOG_SAVING + gamma_star * (L + (H - L) * _high) + _noise

_NOTATION = Derivation(
    meanings={
        delta: "the discount factor",
        beta: "the believed elasticity of income to saving",
        z: "today's taste shock",
        L: "the low shock",
        H: "the high shock",
        q: "the chance of the high shock",
        _y: "income",
        _x: "saving",
        _mean_slope: "the mean slope of the value in log income",
        _level: "the part of tomorrow's mean value that saving does not affect",
        _intercept: "the true intercept of log income",
        beta_star: "the true elasticity",
        gamma_star: "the effect of the shock on log income",
        _low_rate: "the share saved at the low shock",
        _high: "1 at the high shock, and 0 at the low one",
        _log_income: "today's log income",
        _noise: "standard normal noise",
        _variance: "the stationary variance of log income",
    }
)


def _covariance(first: sp.Expr, second: sp.Expr) -> sp.Expr:
    return sum(first.diff(source) * second.diff(source) * variance for source, variance in _VARIANCES.items())


@cache
def saving_rate() -> Derivation:
    """A_z(β), the share of income saved under the belief β."""
    steps, rate = _NOTATION.continued(), sp.Symbol("A_z", positive=True)
    objective = z * sp.log(_y - _x) + delta * (_level + _mean_slope * beta * sp.log(_x))
    steps.primitive("Guess that the value is affine in log income; saving x is then worth", sp.Symbol("V"), objective)
    condition = steps.first_order("This is concave in x, with first-order condition", objective, _x)
    saved = steps.solve("Solve for saving", [condition], [_x])[_x]
    why = "The value is indeed affine in log income, with slope"
    slope = steps.equals(why, sp.Symbol("b_z"), _y * objective.subs(_x, saved).diff(_y))
    steps.define("The mean shock", _mean_shock, (1 - q) * L + q * H)
    mean_shock, mean = steps.result.right, slope.subs(z, _mean_shock)
    matching = steps.define("The slope is linear in the shock, so it averages to", _mean_slope, mean)
    solved = steps.solve("Solve for the mean slope", [matching], [_mean_slope])
    steps.define("The share of income saved", rate, _x / _y)
    share = steps.result.right.subs(_x, saved).subs(solved)
    steps.equals("Put in saving", rate, share, tidy(share, {**_TYPICAL, _mean_shock: 2}, [z]))
    steps.put_in("Put in the mean shock", {_mean_shock: mean_shock})
    return steps


@cache
def log_rate_gap() -> Derivation:
    """d = ln(A_L/A_H), in a form that stays defined at β = 0."""
    steps = saving_rate().continued()
    rate = steps.result.right
    steps.define("The logarithm of the rate at L over the rate at H", d, sp.log(rate.subs(z, L) / rate.subs(z, H)))
    return steps


@cache
def income_variance() -> Derivation:
    """The stationary variance of ln Y, for a strategy with ln(A_L/A_H) = d."""
    steps = log_rate_gap().continued()
    steps.primitive("Next log income", sp.Symbol(r"\ell'", real=True), _NEXT_LOG_INCOME)
    ahead = _covariance(steps.result.right, steps.result.right)
    why = "Its three random terms are independent, and its variance is stationary"
    stationary = _variance - steps.equals(why, _variance, ahead, ahead)
    solved = sp.solve(stationary, _variance, simplify=False, check=False)[0]
    # Factoring would multiply out the square.
    steps.equals("Solve for the variance", _variance, solved, ahead.subs(_variance, 0) / stationary.diff(_variance))
    return steps


@cache
def ols_bias() -> Derivation:
    """β̂ - β*. With normal errors, the least-squares slope β̂ minimises the Kullback-Leibler divergence."""
    steps = income_variance().continued()
    variance, estimate = steps.result.right, sp.Symbol(r"\hat{\beta}", real=True)
    spread = _covariance(_LOG_SAVING, _LOG_SAVING)
    slope = _covariance(_NEXT_LOG_INCOME, _LOG_SAVING) / spread
    steps.define("The least-squares slope of next log income on log saving", estimate, slope)
    omitted = tidy((slope - beta_star) * spread, _TYPICAL)
    steps.equals("The omitted shock moves with saving", estimate - beta_star, slope - beta_star, omitted / spread)
    steps.put_in("Put in the stationary variance", {_variance: variance})
    return steps


@cache
def estimated_return() -> sp.Expr:
    """β̂(A(β)), whose fixed points are the equilibria."""
    return beta_star + ols_bias().result.right.subs(d, log_rate_gap().result.right)
