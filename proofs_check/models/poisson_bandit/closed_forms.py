"""The derived formulas of the Poisson bandit game, evaluated with certified digits.

The slack in the trade-off is concave, at most 0 at p_N* and at least 0 at p_1*, so p̂ is its one root between them.
There may be a second root above p_1*, so no wider bracket will do.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import sympy as sp
from flint import arb, ctx

from numeric.roots import BallFunction, ball, bits_for, certified_root
from numeric.value import Bounded, Number, exact
from proofs_check.models.closed_form import evaluate, on_balls, to_digits
from proofs_check.models.model import Params
from proofs_check.models.poisson_bandit.assumptions import check
from symbolic.models import poisson_bandit as derived

SYMBOLS = {"r": derived.r, "s": derived.s, "h": derived.h, "lambda0": derived.lambda0, "lambda1": derived.lambda1}
SYMBOLS |= {"N": derived.N, "p": derived.p, "q": derived.q, "Delta": derived.period}
_PRIMITIVES = ("r", "s", "h", "lambda0", "lambda1", "N")
_RATES = ("r", "lambda0", "lambda1", "N")
_SPARE_BITS = 96
# Evaluated like SymPy's Max, which would try to order its arguments at every substitution.
_Max = sp.Function("Max")


def _values(params: Params) -> dict[Any, Number]:
    check(params)
    return {symbol: params[name] for name, symbol in SYMBOLS.items() if params.get(name) is not None}


@cache
def _in_primitives(expr: sp.Expr, conclusive: bool) -> sp.Expr:
    """With μ_N, μ_1 and p_1* written out."""
    mu = derived.conclusive_exponent() if conclusive else derived.exponent_by_lambert().result.right
    expr = expr.xreplace({derived.p_1: derived.single_agent_cutoff().result.right})
    return expr.xreplace({derived.mu: mu, derived.mu_1: mu.xreplace({derived.N: sp.S.One})})


def _evaluate(expr: sp.Expr, params: Params, digits: int) -> Number:
    return evaluate(_in_primitives(expr, not params["lambda0"]), _values(params), digits)


def _clamped(value: sp.Expr, belief: sp.Expr, cutoff: sp.Expr) -> sp.Expr:
    """A value's formula is wrong below its cutoff, where the value is what it is at the cutoff."""
    return value.xreplace({derived.p: _Max(belief, cutoff)})


def _alone_at(belief: sp.Expr) -> sp.Expr:
    return _clamped(derived.single_agent_value().result.right, belief, derived.p_1)


def _after_success(expr: sp.Expr) -> sp.Expr:
    """With the values after a success at p written out."""
    p, j = derived.p, derived.jump().result.right
    together = derived.value().result.right.xreplace({p: j, derived.q: p})
    return expr.xreplace({derived.V_N(derived.jumped(p), p): together, derived.V_1(derived.jumped(p)): _alone_at(j)})


def jump(params: Params, digits: int) -> Number:
    return evaluate(derived.jump().result.right, _values(params), digits)


def exponent_equation(params: Params, digits: int) -> Number:
    check(params)
    return exponent(params, digits)


def exponent(params: Params, digits: int) -> Number:
    """μ_N, for parameters that have been checked."""
    if not params["lambda0"]:
        return _evaluate(derived.mu, params, digits)
    return to_digits(lambda: _exponent()(*(ball(params[name]) for name in _RATES)), digits)


@cache
def _exponent() -> Callable[..., arb]:
    return on_balls(derived.exponent_by_lambert().result.right, {}, *(SYMBOLS[name] for name in _RATES))


def planner_cutoff(params: Params, digits: int) -> Number:
    return _evaluate(derived.planner_cutoff().result.right, params, digits)


def single_agent_cutoff(params: Params, digits: int) -> Number:
    return _evaluate(derived.p_1, params, digits)


def single_agent_value(params: Params, digits: int) -> Number:
    return _evaluate(_alone_at(derived.p), params, digits)


def value_function(params: Params, cutoff: Number, digits: int = 30) -> BallFunction:
    """V_N(·; cutoff)."""
    values = _values(params) | {derived.q: cutoff, derived.mu: exponent_equation(params, 2 * digits)}
    return on_balls(_clamped(derived.value().result.right, derived.p, derived.q), values, derived.p)


def value_down_to(params: Params, cutoff: Number, digits: int) -> Number:
    function = value_function(params, cutoff, digits)
    return to_digits(lambda: function(ball(params["p"])), digits)


def value(params: Params, digits: int) -> Number:
    return value_down_to(params, params["q"], digits)


def risky_expansion(params: Params, digits: int) -> Number:
    return _evaluate(_after_success(derived.risky_expansion().result.right), params, digits)


def safe_expansion(params: Params, digits: int) -> Number:
    return _evaluate(_after_success(derived.safe_expansion().result.right), params, digits)


class _Compiled(NamedTuple):
    """Functions of the primitives, then of what their comments name."""

    cutoff: Callable[..., arb]  # μ_N
    jump: Callable[..., arb]  # p
    slack: Callable[..., arb]  # μ_N, μ_1, p_1*, p


@cache
def _compiled() -> _Compiled:
    """Once for all parameters, since walking the expressions would cost as much as finding the root."""
    primitives, equation = [SYMBOLS[name] for name in _PRIMITIVES], derived.p_hat_equation().result
    slack = _after_success((equation.left - equation.right).xreplace({derived.p_hat: derived.p}))
    constants = (*primitives, derived.mu, derived.mu_1, derived.p_1, derived.p)
    return _Compiled(
        on_balls(derived.planner_cutoff().result.right, {}, *primitives, derived.mu),
        on_balls(derived.jump().result.right, {}, *primitives, derived.p),
        # The root finder's inner loop, as straight-line code. Its only numbers are whole, so no float can enter.
        sp.lambdify(constants, slack, [{"Max": arb.max}], dummify=True, cse=True),
    )


class _Constants(NamedTuple):
    primitives: list[arb]
    mu_N: arb
    mu_1: arb
    p_N: arb
    p_1: arb

    @staticmethod
    def of(params: Params) -> _Constants:
        forms, everyone = _compiled(), [ball(params[name]) for name in _PRIMITIVES]
        one = [*everyone[:-1], arb(1)]
        r, _, _, low, high, players = everyone
        mu_N, mu_1 = _exponent()(r, low, high, players), _exponent()(r, low, high, arb(1))
        return _Constants(everyone, mu_N, mu_1, forms.cutoff(*everyone, mu_N), forms.cutoff(*one, mu_1))

    @property
    def efficient(self) -> bool:
        """Whether a success at p_N* surely leaves a single agent unwilling to experiment."""
        return bool(_compiled().jump(*self.primitives, self.p_N) < self.p_1)

    def slack(self, belief: arb) -> arb:
        return _compiled().slack(*self.primitives, self.mu_N, self.mu_1, self.p_1, belief)


def slack(params: Params, digits: int) -> Number:
    """The benefit of experimenting at a threshold p, less its cost. It needs λ0 > 0."""
    return to_digits(lambda: _Constants.of(params).slack(ball(params["p"])), digits)


def is_efficient(params: Params) -> bool:
    """Whether j(p_N*) < p_1* is certain."""
    with ctx.workprec(1024):
        return bool(params["lambda0"]) and _Constants.of(params).efficient


def p_hat_equation(params: Params, digits: int) -> Number:
    check(params)
    if not params["lambda0"] or params["N"] == 1:
        return single_agent_cutoff(params, digits)
    goal = bits_for(digits)

    @cache
    def constants(doublings: int) -> _Constants:
        with ctx.workprec((goal + _SPARE_BITS) << doublings):
            return _Constants.of(params)

    # The exponents lose digits when λ0 is near λ1.
    doublings = next((k for k in range(7) if constants(k).p_N.rel_accuracy_bits() > goal + _SPARE_BITS // 2), 7)
    known = constants(doublings)
    with ctx.workprec((goal + _SPARE_BITS) << doublings):
        if known.efficient:
            return Bounded.of_ball(known.p_N)
        if (between := known.p_N.union(known.p_1)).rel_accuracy_bits() >= goal:
            return Bounded.of_ball(between)
        lower, upper = exact(known.p_N.lower()), min(exact(known.p_1.upper()), Fraction(1))

    def trade_off(belief: arb) -> arb:
        return constants(doublings + ((ctx.prec - 1) // (goal + _SPARE_BITS)).bit_length()).slack(belief)

    return certified_root(trade_off, lower, upper, digits)
