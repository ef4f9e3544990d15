"""The Poisson bandit game of Hörner, Klein and Rady (2015), derived from Bayes' rule and the HJB equation.

N players each choose between a safe flow s and lump sums h, which arrive at rate λ1 with probability p and otherwise
at rate λ0. When all experiment, the average payoff V solves

    V(p) = λ(p) h + (N/r) { λ(p) [V(j(p)) - V(p)] + ṗ V'(p) },

where j(p) is the belief after a success and ṗ its drift without one. The threshold p̂ is where a player is just
willing to experiment with the others, when shirking would leave her with the single agent's value.
"""

from __future__ import annotations

from functools import cache

import sympy as sp

from symbolic.models.derivation import Derivation

r, s, h, lambda0, lambda1 = sp.symbols(r"r s h \lambda_0 \lambda_1", positive=True)
N = sp.Symbol("N", integer=True, positive=True)
p, q, period, arms, successes = sp.symbols(r"p q \Delta K J", positive=True)
mu, mu_1, p_1, p_N, p_hat = sp.symbols(r"\mu_N \mu_1 p_1^* p_N^* \hat{p}", positive=True)
rate, jumped, u, V_N, V_1 = map(sp.Function, (r"\lambda", "j", "u", "V_N", "V_1^*"))

ARRIVAL = p * lambda1 + (1 - p) * lambda0
GAIN, LOSS = lambda1 * h - s, s - lambda0 * h
ONE_PLAYER = {N: 1, mu: mu_1}
_V, _after, _drift, _weight = sp.Function("V"), sp.Symbol("p'"), sp.Function("D"), sp.Symbol("C")

_NOTATION = Derivation(
    meanings={
        r: "the discount rate",
        s: "the safe flow",
        h: "the mean lump sum",
        lambda0: "the arrival rate on a bad arm",
        lambda1: "the arrival rate on a good arm",
        N: "the number of players",
        period: "the length of a period",
        arms: "a number of arms in use",
        successes: "a number of successes",
        p: "the belief that the arm is good",
        _after: "the belief one period later",
        _V: "the average payoff while all experiment",
        mu: "the exponent of the option value",
        mu_1: "the same for one player",
        q: "a cutoff belief",
        V_N: "the payoff at a belief, when all experiment down to a cutoff",
        _weight: "the option value at the cutoff",
        p_N: "the efficient cutoff",
        p_1: "the cutoff of one player",
        p_hat: "the threshold of the best equilibrium",
    }
)


def _chance(intensity: sp.Expr, count: sp.Expr, used: sp.Expr) -> sp.Expr:
    """Of `count` successes in one period on `used` arms."""
    mean = used * intensity * period
    return mean**count * sp.exp(-mean) / sp.factorial(count)


@cache
def posterior() -> Derivation:
    steps, odds = _NOTATION.continued(), _after / (1 - _after)
    high, low = (_chance(intensity, successes, arms) * sp.factorial(successes) for intensity in (lambda1, lambda0))
    good, bad = p * high, (1 - p) * low
    steps.primitive("Bayes' rule, after J successes on K arms in one period", _after, good / (good + bad))
    shown = p / (1 - p) * (lambda1 / lambda0) ** successes * sp.exp(-arms * period * (lambda1 - lambda0))
    steps.equals("in odds", odds, odds.subs(_after, steps.result.right), shown)
    steps.qualify(where=sp.Gt(lambda0, 0, evaluate=False))
    return steps


def _belief_after(count: int) -> sp.Expr:
    odds = posterior().result.right.subs(successes, count)
    return odds / (1 + odds)


@cache
def jump() -> Derivation:
    steps = posterior().continued()
    steps.define("the expected arrival rate", rate(p), ARRIVAL)
    steps.equals("one success in an instant", jumped(p), _belief_after(1).subs(period, 0), lambda1 * p / ARRIVAL)
    return steps


def _trial(belief: sp.Expr) -> sp.Expr:
    return (1 - belief) * ((1 - belief) / belief) ** mu


def _trial_ratio(new: sp.Expr, old: sp.Expr) -> sp.Expr:
    """u(new)/u(old), with the two powers under one exponent."""
    return sp.factor((1 - new) / (1 - old)) * sp.factor((1 - new) * old / (new * (1 - old))) ** mu


def _trial_growth() -> sp.Expr:
    return sp.factor(sp.expand_log(sp.log(_trial(p)), force=True).diff(p))


@cache
def exponent_equation() -> Derivation:
    """Its result is the equation for μ_N."""
    steps, j = jump().continued(), jump().result.right
    slope = _belief_after(0).diff(period).subs({period: 0, arms: 1})
    drift = steps.equals("the drift on one arm without a success", _drift(p), slope, (lambda0 - lambda1) * p * (1 - p))
    gain = rate(p) * (_V(jumped(p)) - _V(p)) + _drift(p) * _V(p).diff(p)
    hjb = steps.primitive("the HJB equation when all experiment", _V(p), rate(p) * h + N / r * gain)

    def residual(here: sp.Expr, after_success: sp.Expr, rise: sp.Expr) -> sp.Expr:
        values = {_V(p).diff(p): rise, _V(jumped(p)): after_success, _V(p): here}
        return hjb.xreplace(values | {rate(p): ARRIVAL, _drift(p): drift})

    flow = ARRIVAL * h
    steps.equals("experimenting for ever solves it", _V(p), flow + residual(flow, flow.subs(p, j), flow.diff(p)), flow)
    steps.define("for the homogeneous part, try", u(p), _trial(p))
    homogeneous = residual(sp.S.One, _trial_ratio(j, p), _trial_growth()).subs(h, 0)
    left = r / N + lambda0 - mu * (lambda1 - lambda0)
    steps.rearrange("divide by u", homogeneous, left, lambda0 * (lambda0 / lambda1) ** mu, r / N)
    steps.qualify(root=mu, where=sp.Gt(mu, 0, evaluate=False))
    return steps


@cache
def exponent_by_lambert() -> Derivation:
    """The positive root is the larger of two, which is Lambert's principal branch."""
    steps, equation = exponent_equation().continued(), exponent_equation().result
    k, w = sp.Symbol("k", positive=True), sp.Symbol("w")
    reach, log_ratio = (r / N + lambda0) / (lambda1 - lambda0), sp.log(lambda1 / lambda0)
    steps.define("the size of a jump in log-odds", k, log_ratio)
    steps.define("substitute", mu, reach + w / k)
    shifted = steps.result
    zero = (equation.left - equation.right).subs((lambda0 / lambda1) ** mu, sp.exp(-k * mu)).subs(mu, shifted.right)
    argument = -k * lambda0 / (lambda1 - lambda0) * sp.exp(-k * reach)
    steps.rearrange("collect w", zero, w * sp.exp(w), argument, -k * sp.exp(w) / (lambda1 - lambda0))
    solved = shifted.right.xreplace({w: sp.LambertW(argument, evaluate=False)}).xreplace({k: log_ratio})
    steps.cite("Lambert's function inverts the left side", mu, solved)
    return steps


@cache
def conclusive_exponent() -> sp.Expr:
    """μ_N when λ0 = 0, where the equation's right side vanishes."""
    return Derivation().solve("a bad arm has no successes", [exponent_equation().result.left.subs(lambda0, 0)], [mu])[
        mu
    ]


@cache
def value() -> Derivation:
    """V_N(p; q): all experiment until the belief falls to q."""
    steps, above = exponent_equation().continued(), sp.Ge(p, q, evaluate=False)
    steps.define("the solution that stays bounded as p nears 1", V_N(p, q), rate(p) * h + _weight * u(p) / u(q))
    steps.qualify(where=above)
    general = steps.result.right
    boundary = steps.primitive("they get s from the cutoff on", general.subs(p, q), s)
    matched = steps.solve("solve", [boundary.subs(rate(q), ARRIVAL.subs(p, q))], [_weight])[_weight]
    ratio = (1 - p) / (1 - q) * ((1 - p) * q / (p * (1 - q))) ** mu
    shown = ARRIVAL * h + (s - ARRIVAL.subs(p, q) * h) * ratio
    steps.equals("substitute", V_N(p, q), general.subs({rate(p): ARRIVAL, _weight: matched, u(p): ratio * u(q)}), shown)
    steps.qualify(where=above, otherwise=s)
    return steps


@cache
def planner_cutoff() -> Derivation:
    steps = value().continued()
    slope = (ARRIVAL * h).diff(p) + (s - ARRIVAL * h) * _trial_growth()
    pasting = steps.cite("the best cutoff pastes smoothly: the slope in p is 0 there", slope.subs(p, p_N), sp.S.Zero)
    solved = Derivation().solve("solve", [sp.numer(sp.together(pasting))], [p_N])[p_N]
    steps.equals("solve", p_N, solved, mu * LOSS / ((mu + 1) * GAIN + mu * LOSS))
    return steps


@cache
def single_agent_cutoff() -> Derivation:
    steps = planner_cutoff().continued()
    steps.put_in("with one player", ONE_PLAYER, exponent_equation().result)
    steps.qualify(root=mu_1, where=sp.Gt(mu_1, 0, evaluate=False))
    steps.put_in("with one player", {**ONE_PLAYER, p_N: p_1}, planner_cutoff().result)
    return steps


@cache
def single_agent_value() -> Derivation:
    steps, team = single_agent_cutoff().continued(), value().result
    alone = {**ONE_PLAYER, q: p_1}
    steps.define("one player, who stops at her own cutoff", V_1(p), team.right.subs(alone))
    steps.qualify(where=team.where.xreplace(alone), otherwise=team.otherwise)  # type: ignore[union-attr]
    return steps


def _first_order(steps: Derivation, who: str, name: str, flow: sp.Expr, used: sp.Expr, after_success: sp.Expr) -> None:
    """The payoff to order Δ, at a threshold p."""
    discount, payoff = sp.exp(-r * period), sp.Symbol(name)
    none, one = (p * _chance(lambda1, count, used) + (1 - p) * _chance(lambda0, count, used) for count in (0, 1))
    total = (1 - discount) * flow + discount * (none * s + one * after_success)
    why = f"{who}, when a period with no success ends all experimenting; two or more successes are of second order"
    steps.primitive(why, payoff, total)
    steps.qualify(remainder=period)
    slope = r * (flow - s) + used * ARRIVAL * (after_success - s)
    series = total.subs(period, 0) + total.diff(period).subs(period, 0) * period
    steps.equals("to first order in the period", payoff, series, s + slope * period)
    steps.qualify(remainder=period)


@cache
def risky_expansion() -> Derivation:
    steps = value().continued()
    _first_order(steps, "the payoff from joining in", "W_R", ARRIVAL * h, N, V_N(jumped(p), p))
    return steps


@cache
def safe_expansion() -> Derivation:
    steps = single_agent_value().continued()
    _first_order(steps, "the payoff from shirking", "W_S", s, N - 1, V_1(jumped(p)))
    return steps


@cache
def p_hat_equation() -> Derivation:
    steps = single_agent_value().continued(risky_expansion(), safe_expansion())
    j, together, alone = jump().result.right, V_N(jumped(p), p), V_1(jumped(p))
    risky, safe, why = risky_expansion().result, safe_expansion().result, "at the threshold the two are equal"
    steps.define(why, p, p_hat)
    difference = steps.define(why, risky.left - safe.left, 0)
    difference = difference.xreplace({risky.left: risky.right, safe.left: safe.right})
    steps.qualify(remainder=period)
    cost, benefit = r * (s - ARRIVAL * h), ARRIVAL * (N * together - (N - 1) * alone - s)
    slack = steps.rearrange("compare the terms of first order", difference, benefit, cost, 1 / period)
    power = (lambda0 / lambda1) ** mu
    after_success = value().result.right.subs({p: j, q: p}, simultaneous=True)
    after_success = after_success.replace(lambda e: e.is_Pow and e.exp == mu, lambda e: sp.factor(e.base) ** mu)
    after_success = after_success.subs(power, exponent_equation().result.left / lambda0)
    left = N * (lambda1 - lambda0) * ((mu + 1) * GAIN * p - mu * LOSS * (1 - p))
    zero, right = slack.subs(together, after_success), (N - 1) * ARRIVAL * (alone - s)
    why = "put in the value and use the equation for its exponent"
    steps.rearrange(why, zero.subs(p, p_hat), left.subs(p, p_hat), right.subs(p, p_hat))
    steps.qualify(root=p_hat, where=sp.And(sp.Le(p_N, p_hat), sp.Le(p_hat, p_1)))
    return steps
