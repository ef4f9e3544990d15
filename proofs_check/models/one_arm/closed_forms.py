"""The derived formulas of the one-arm bandit game, evaluated with certified digits."""

from __future__ import annotations

from typing import Any

import sympy as sp
from flint import acb, arb, ctx

from numeric.roots import ball
from numeric.value import NotConverged, Number
from proofs_check.models.closed_form import evaluate, evaluate_exactly, on_balls, to_digits
from proofs_check.models.model import Params
from proofs_check.models.one_arm.assumptions import check
from symbolic.models import one_arm as derived

SYMBOLS = {"delta": derived.delta, "theta_high": derived.high, "theta_low": derived.low, "sigma": derived.sigma}
SYMBOLS |= {"p0": derived.p0, "p": derived.p_n, "pi_star": derived.pi_star}
SYMBOLS |= {"chance_high": derived.status_high, "chance_low": derived.status_low}
# A result is held as a fraction, which takes as many bits as its exponent says.
MOST_DECIMAL_EXPONENT = 50_000
# The quadrature takes seconds here, and its cost grows faster than the square of the digits.
MOST_INTEGRAL_DIGITS = 1000


def _values(params: Params) -> dict[Any, Number]:
    check(params)
    return {symbol: params[name] for name, symbol in SYMBOLS.items() if name in params}


def _in_range(number: arb, name: str) -> arb:
    if abs(number.log_base(10)) > MOST_DECIMAL_EXPONENT:
        raise NotConverged(f"{name} has a decimal exponent beyond {MOST_DECIMAL_EXPONENT}, which is too large to hold")
    return number


def private_odds(params: Params, digits: int) -> Number:
    values = _values(params)
    odds = on_balls(derived.private_odds().result.right, values, *derived.LIKELIHOODS)
    exponents = [
        sum(evaluate_exactly(derived.log_density(mean), values | {derived.x: x}) for x in params["payoffs"])
        for mean in (derived.high, derived.low)
    ]
    return to_digits(lambda: _in_range(odds(*(ball(exponent).exp() for exponent in exponents)), "the odds"), digits)


def posterior_odds(params: Params, digits: int) -> Number:
    return evaluate(derived.posterior_odds().result.right, _values(params), digits)


def cutoff_after_exit(params: Params, digits: int) -> Number:
    return evaluate(derived.cutoff_after_exit().result.right, _values(params), digits)


def large_game_cutoff(params: Params, digits: int) -> Number:
    return evaluate(derived.large_game_cutoff().result.right, _values(params), digits)


def _log_normal_cdf(score: arb) -> arb:
    tail = (abs(score) / arb(2).sqrt()).erfc() / 2
    return (-tail).log1p() if score > 0 else ((-score / arb(2).sqrt()).erfc() / 2).log()


def critical_share(params: Params, digits: int) -> Number:
    values = _values(params)
    values |= {derived.d: evaluate(derived.SIGNAL, values), derived.pi_c: large_game_cutoff(params, digits)}
    scores = [on_balls(score, values) for score in derived.exit_scores()[1]]
    logs = [sp.log(chance) for a in (derived.exit_high, derived.exit_low) for chance in (a, 1 - a)]
    share = on_balls(derived.critical_share().result.right, {}, *logs)

    def compute() -> arb:
        return _in_range(share(*(_log_normal_cdf(side * score()) for score in scores for side in (1, -1))), "rho_c")

    return to_digits(compute, digits)


def one_player_cutoff(params: Params, digits: int) -> Number:
    values, formula = _values(params), derived.one_player_cutoff().result.right
    decay = values[derived.decay] = evaluate_exactly(derived.DECAY.subs(derived.d, derived.SIGNAL), values)
    (integral,) = formula.atoms(sp.Integral)
    odds, integrand = on_balls(formula, values, integral), on_balls(integral.function, values, derived.u)

    def compute() -> arb:
        small = arb(2) ** -ctx.prec
        # Past this end the logarithm is under 2·small, and the rest of the integrand integrates to under 2.
        end = (-small.log() / ball(decay)).sqrt().upper()
        found = odds(acb.integral(lambda u, _: integrand(u), 0, end, abs_tol=small).real + small * arb(0, 4))
        return found / (1 + found)

    return to_digits(compute, min(digits, MOST_INTEGRAL_DIGITS))
