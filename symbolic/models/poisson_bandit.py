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


def _continuing(*earlier: Derivation) -> Derivation:
    return Derivation(list(dict.fromkeys(step for derivation in earlier for step in derivation.steps)))


def _chance(intensity: sp.Expr, count: sp.Expr, used: sp.Expr) -> sp.Expr:
    """Of `count` successes in one period on `used` arms."""
    mean = used * intensity * period
    return mean**count * sp.exp(-mean) / sp.factorial(count)


@cache
def posterior() -> Derivation:
    steps, after = Derivation(), sp.Symbol("p'")
    good, bad = p * _chance(lambda1, successes, arms), (1 - p) * _chance(lambda0, successes, arms)
    steps.given("Bayes' rule, after J successes on K arms in one period", after / (1 - after), good / bad)
    shown = p / (1 - p) * (lambda1 / lambda0) ** successes * sp.exp(-arms * period * (lambda1 - lambda0))
    steps.equals("cancel", after / (1 - after), good / bad, shown)
    return steps


def _belief_after(count: int) -> sp.Expr:
    odds = posterior().result.right.subs(successes, count)
    return odds / (1 + odds)


@cache
def jump() -> Derivation:
    steps = _continuing(posterior())
    steps.given("the expected arrival rate", rate(p), ARRIVAL)
    steps.equals("one success in an instant", jumped(p), _belief_after(1).subs(period, 0), lambda1 * p / ARRIVAL)
    return steps


def _drift() -> sp.Expr:
    return sp.factor(_belief_after(0).diff(period).subs({period: 0, arms: 1}))


def _trial(belief: sp.Expr) -> sp.Expr:
    return (1 - belief) * ((1 - belief) / belief) ** mu


def _trial_ratio(new: sp.Expr, old: sp.Expr) -> sp.Expr:
    """u(new)/u(old), with the two powers under one exponent."""
    return sp.factor((1 - new) / (1 - old)) * sp.factor((1 - new) * old / (new * (1 - old))) ** mu


def _trial_growth() -> sp.Expr:
    return sp.factor(sp.expand_log(sp.log(_trial(p)), force=True).diff(p))


def _hjb(value: sp.Expr, after_success: sp.Expr, slope: sp.Expr, flow: sp.Expr) -> sp.Expr:
    return flow + N / r * (ARRIVAL * (after_success - value) + _drift() * slope) - value


@cache
def exponent_equation() -> Derivation:
    """Its result is the equation for μ_N."""
    steps, j, V = _continuing(jump()), jump().result.right, sp.Function("V")
    drift = -(lambda1 - lambda0) * p * (1 - p)
    steps.equals("the drift on one arm without a success", sp.Symbol(r"\dot{p}"), _drift(), drift)
    gain = rate(p) * (V(jumped(p)) - V(p)) + drift * V(p).diff(p)
    steps.given("the HJB equation when all experiment", V(p), rate(p) * h + N / r * gain)
    flow = ARRIVAL * h
    steps.equals("experimenting for ever solves it", V(p), flow + _hjb(flow, flow.subs(p, j), flow.diff(p), flow), flow)
    steps.given("for the homogeneous part, try", u(p), _trial(p))
    homogeneous = _hjb(sp.S.One, _trial_ratio(j, p), _trial_growth(), sp.S.Zero)
    left = r / N + lambda0 - mu * (lambda1 - lambda0)
    steps.rearrange("divide by u", homogeneous, left, lambda0 * (lambda0 / lambda1) ** mu, -r / N)
    return steps


@cache
def exponent_by_lambert() -> Derivation:
    """The positive root is the larger of two, which is Lambert's principal branch."""
    steps, equation = _continuing(exponent_equation()), exponent_equation().result
    k, w = sp.Symbol("k", positive=True), sp.Symbol("w")
    reach, log_ratio = (r / N + lambda0) / (lambda1 - lambda0), sp.log(lambda1 / lambda0)
    steps.given("the size of a jump in log-odds", k, log_ratio)
    steps.given("substitute", mu, reach + w / k)
    zero = (equation.left - equation.right).subs((lambda0 / lambda1) ** mu, sp.exp(-k * mu)).subs(mu, reach + w / k)
    argument = -k * lambda0 / (lambda1 - lambda0) * sp.exp(-k * reach)
    steps.rearrange("collect w", zero, w * sp.exp(w), argument, -k * sp.exp(w) / (lambda1 - lambda0))
    steps.given("invert", mu, (reach + sp.LambertW(argument, evaluate=False) / k).xreplace({k: log_ratio}))
    return steps


@cache
def conclusive_exponent() -> sp.Expr:
    """μ_N when λ0 = 0, where the equation's right side vanishes."""
    return Derivation().solve("a bad arm has no successes", [exponent_equation().result.left.subs(lambda0, 0)], [mu])[
        mu
    ]


@cache
def value() -> Derivation:
    """V_N(p; q) for p ≥ q: all experiment until the belief falls to q."""
    steps, weight = _continuing(exponent_equation()), sp.Symbol("C")
    steps.given("the solution that stays bounded as p nears 1", V_N(p, q), rate(p) * h + weight * u(p) / u(q))
    matched = steps.solve("it equals s at the cutoff q", [ARRIVAL.subs(p, q) * h + weight - s], [weight])[weight]
    ratio = (1 - p) / (1 - q) * ((1 - p) * q / (p * (1 - q))) ** mu
    shown = ARRIVAL * h + (s - ARRIVAL.subs(p, q) * h) * ratio
    steps.equals("substitute", V_N(p, q), ARRIVAL * h + matched * ratio, shown)
    return steps


@cache
def planner_cutoff() -> Derivation:
    steps = _continuing(value())
    slope = (ARRIVAL * h).diff(p) + (s - ARRIVAL * h) * _trial_growth()
    pasting = steps.given("the best cutoff pastes smoothly", slope.subs(p, p_N), sp.S.Zero)
    solved = Derivation().solve("solve", [sp.numer(sp.together(pasting))], [p_N])[p_N]
    steps.equals("solve", p_N, solved, mu * LOSS / ((mu + 1) * GAIN + mu * LOSS))
    return steps


@cache
def single_agent_cutoff() -> Derivation:
    steps = _continuing(planner_cutoff())
    steps.given("with one player", p_1, steps.result.right.subs(ONE_PLAYER))
    return steps


@cache
def single_agent_value() -> Derivation:
    """V_1*(p) for p ≥ p_1*. Lower down it is s."""
    steps = _continuing(single_agent_cutoff())
    steps.given("one player, who stops at her own cutoff", V_1(p), value().result.right.subs({mu: mu_1, q: p_1}))
    return steps


def _first_order(steps: Derivation, name: str, flow: sp.Expr, used: sp.Expr, after_success: sp.Expr) -> sp.Expr:
    """The payoff to order Δ, where a period without a success ends all experimenting."""
    discount, payoff = sp.exp(-r * period), sp.Symbol(name)
    none, one = (p * _chance(lambda1, count, used) + (1 - p) * _chance(lambda0, count, used) for count in (0, 1))
    total = (1 - discount) * flow + discount * (none * s + one * after_success)
    steps.given("two or more successes are of second order", payoff, total)
    slope = r * (flow - s) + used * ARRIVAL * (after_success - s)
    series = total.subs(period, 0) + total.diff(period).subs(period, 0) * period
    return steps.equals("to first order in the period", payoff, series, s + slope * period)


@cache
def risky_expansion() -> Derivation:
    steps = Derivation()
    _first_order(steps, "W_R", ARRIVAL * h, N, V_N(jumped(p), p))
    return steps


@cache
def safe_expansion() -> Derivation:
    steps = Derivation()
    _first_order(steps, "W_S", s, N - 1, V_1(jumped(p)))
    return steps


@cache
def p_hat_equation() -> Derivation:
    steps = _continuing(single_agent_value(), risky_expansion(), safe_expansion())
    j, together, alone = jump().result.right, V_N(jumped(p), p), V_1(jumped(p))
    difference = risky_expansion().result.right - safe_expansion().result.right
    cost, benefit = r * (s - ARRIVAL * h), ARRIVAL * (N * together - (N - 1) * alone - s)
    slack = steps.rearrange("at the threshold the two are equal", difference, benefit, cost, 1 / period)
    power = (lambda0 / lambda1) ** mu
    after_success = value().result.right.subs({p: j, q: p}, simultaneous=True)
    after_success = after_success.replace(lambda e: e.is_Pow and e.exp == mu, lambda e: sp.factor(e.base) ** mu)
    after_success = after_success.subs(power, exponent_equation().result.left / lambda0)
    left = N * (lambda1 - lambda0) * ((mu + 1) * GAIN * p - mu * LOSS * (1 - p))
    zero, right = slack.subs(together, after_success), (N - 1) * ARRIVAL * (alone - s)
    why = "put in the value and use the equation for its exponent; the threshold is the root between the two cutoffs"
    steps.rearrange(why, zero.subs(p, p_hat), left.subs(p, p_hat), right.subs(p, p_hat))
    return steps
