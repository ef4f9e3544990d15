"""The one-arm bandit game of Rosenberg, Solan and Vieille (2007), derived from Bayes' rule and indifference.

An arm pays θ̄ > 0 or θ̲ < 0 on average, and a player may stop for good. She sees her own payoffs and the others' exits.
With normal payoffs of spread σ, her log-odds are a random walk with steps N(±d²/2, d²), where d = (θ̄ - θ̲)/σ.
"""

from __future__ import annotations

from functools import cache

import sympy as sp

from symbolic.models.derivation import Derivation

delta, high, sigma, d, u = sp.symbols(r"\delta \bar{\theta} \sigma d u", positive=True)
low, x = sp.symbols(r"\underline{\theta} x", real=True)
p0, p_n, q_n, pi_star, pi_c, pi_k, rho_c = sp.symbols(r"p_0 p_n q_n \pi_* \pi_c \pi(k) \rho_c", positive=True)
# The chances in the two states: of the rival's status, and of an exit at stage 1.
status_high, status_low, exit_high, exit_low = sp.symbols("P_H P_L a b", positive=True)
n, k = sp.symbols("n k", integer=True, positive=True)
Phi, f_high, f_low, X = map(sp.Function, (r"\Phi", "f_H", "f_L", "X"))

LIKELIHOODS = tuple(sp.Product(density(X(k)), (k, 0, n - 1)) for density in (f_high, f_low))
SIGNAL = (high - low) / sigma
decay, DECAY = sp.Symbol("c", positive=True), d**2 / 8


def odds(belief: sp.Expr) -> sp.Expr:
    return belief / (1 - belief)


def log_density(mean: sp.Expr) -> sp.Expr:
    """Of a normal payoff x, up to a constant that the two states share."""
    return -((x - mean) ** 2) / (2 * sigma**2)


def _updated(why: str, prior: sp.Expr, posterior: sp.Expr, if_high: sp.Expr, if_low: sp.Expr) -> Derivation:
    steps = Derivation()
    bayes = prior * if_high / (prior * if_high + (1 - prior) * if_low)
    steps.given(why, posterior, bayes)
    steps.equals("in odds", odds(posterior), odds(bayes), odds(prior) * if_high / if_low)
    return steps


@cache
def private_odds() -> Derivation:
    """Equation (1)."""
    return _updated("Bayes' rule, with payoffs independent given the state", p0, p_n, *LIKELIHOODS)


@cache
def posterior_odds() -> Derivation:
    """Equation (2)."""
    why = "given the state, the rival's status is independent of one's own payoffs"
    return _updated(why, p_n, q_n, status_high, status_low)


@cache
def cutoff_after_exit() -> Derivation:
    steps = Derivation(list(posterior_odds().steps))
    why = "alone, she stops when her posterior is at the one-player cutoff"
    zero = steps.given(why, steps.result.right.subs(p_n, pi_k), odds(pi_star))
    solved = Derivation().solve("solve", [zero], [pi_k])[pi_k]
    steps.equals("solve", pi_k, solved, pi_star * status_low / (pi_star * status_low + (1 - pi_star) * status_high))
    return steps


@cache
def large_game_cutoff() -> Derivation:
    steps, later = Derivation(), sp.Symbol("W")
    # Told the state, she stays for ever if it is high, and leaves if it is low.
    why = "the value of a high arm from the next stage on"
    forever = steps.solve(why, [later - high - delta * later], [later])[later]
    staying = pi_c * (high + delta * forever) + (1 - pi_c) * low
    zero = steps.given("the exits reveal the state after one stage, and at the cutoff staying is worth 0", staying, 0)
    solved = Derivation().solve("solve", [zero], [pi_c])[pi_c]
    steps.equals("solve", pi_c, solved, (1 - delta) * low / ((1 - delta) * low - high))
    return steps


def _step_means(steps: Derivation) -> list[sp.Expr]:
    """Of the log-likelihood ratio, in the high and in the low state. It is linear in a payoff, so it is normal."""
    step = log_density(high) - log_density(low)
    steps.equals("the step in log-odds", sp.Symbol("Z"), step, (high - low) * (x - (high + low) / 2) / sigma**2)
    steps.equals("its standard deviation", d, step.diff(x) * sigma, SIGNAL)
    return [
        steps.equals(f"its mean in the {name} state", sp.Symbol(mean), step.subs(x, theta).subs(high, low + d * sigma))
        for name, mean, theta in (("high", "m_H", high), ("low", "m_L", low))
    ]


@cache
def exit_scores() -> tuple[Derivation, list[sp.Expr]]:
    """The normal scores of an exit at stage 1 in the two states, when the cutoff is π_c."""
    steps = Derivation(list(large_game_cutoff().steps))
    scores = [(sp.log(odds(pi_c) / odds(p0)) - mean) / d for mean in _step_means(steps)]
    for chance, score, state in zip((exit_high, exit_low), scores, ("high", "low"), strict=True):
        steps.given(f"the chance of an exit at stage 1 in the {state} state", chance, Phi(score))
    return steps, scores


@cache
def critical_share() -> Derivation:
    steps = Derivation(list(exit_scores()[0].steps))
    if_high, if_low = (rho_c * sp.log(a) + (1 - rho_c) * sp.log(1 - a) for a in (exit_high, exit_low))
    zero = steps.given("at this share of exits the two states are equally likely to produce it", if_high, if_low)
    staying, leaving = sp.log(1 - exit_high) - sp.log(1 - exit_low), sp.log(exit_low) - sp.log(exit_high)
    steps.equals("solve", rho_c, -zero.subs(rho_c, 0) / zero.diff(rho_c), staying / (staying + leaving))
    return steps


@cache
def one_player_cutoff() -> Derivation:
    """Its result is the odds of π*. The identities of Sparre Andersen and of Craig are taken as known."""
    steps = Derivation()
    means = _step_means(steps)
    lives, series = sp.symbols("G_H G_L", positive=True), sp.Symbol("S")
    why = "from the cutoff, a discounted lifetime G in each state must make staying worth 0"
    zero = steps.given(why, pi_star * high * lives[0] + (1 - pi_star) * low * lives[1], 0)
    steps.rearrange(
        "in odds", zero, odds(pi_star), -low / high * lives[1] / lives[0], 1 / ((1 - pi_star) * high * lives[0])
    )
    in_odds = steps.result.right
    above = [Phi(mean * sp.sqrt(n) / d) for mean in means]
    for life, chance in zip(lives, above, strict=True):
        why = "Sparre Andersen's identity, with the chance that the walk is above its start after n steps"
        steps.given(why, sp.log(life), sp.Sum(delta**n / n * chance, (n, 1, sp.oo)))
    # The two chances add up to 1, and the sum of δⁿ/n is -ln(1 - δ).
    term = (above[1] - above[0]).subs(above[0], 1 - above[1])
    steps.given("write", series, sp.Sum(delta**n / n * (term + 1), (n, 1, sp.oo)))
    in_odds = in_odds.subs(lives[1], lives[0] * sp.exp(series + sp.log(1 - delta)))
    shown = steps.equals("subtract", odds(pi_star), in_odds, -low * (1 - delta) / high * sp.exp(series))
    steps.equals("write", decay, above[1].args[0] ** 2 / (2 * n), DECAY)
    integral = sp.Integral(sp.log(1 - delta * sp.exp(-decay * (1 + u**2))) / (1 + u**2), (u, 0, sp.oo))
    why = "Craig's integral for the normal tail turns the series into that of a logarithm"
    steps.given(why, odds(pi_star), shown.subs(series, -2 * integral / sp.pi))
    return steps
