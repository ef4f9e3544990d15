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
_later, _LIVES = sp.Symbol("W"), sp.symbols("G_H G_L", positive=True)

_NOTATION = Derivation(
    meanings={
        delta: "the discount factor",
        high: "the mean payoff of a high arm",
        low: "the mean payoff of a low arm",
        sigma: "the spread of payoffs, which are normal",
        x: "a payoff",
        X: "the payoff at a stage",
        n: "a number of stages",
        k: "a stage",
        f_high: "the density of payoffs from a high arm",
        f_low: "that from a low arm",
        p0: "the prior that the arm is high",
        p_n: "the private belief",
        q_n: "the belief given the rival's status too",
        status_high: "the chance of that status if the arm is high",
        status_low: "its chance if the arm is low",
        pi_star: "the one-player cutoff",
        pi_k: "the private cutoff after the rival's exit",
        pi_c: "the stage-1 cutoff with very many players",
        rho_c: "the share of exits at which the herd turns",
        _later: "the value of staying for ever with a high arm",
        _LIVES[0]: "the discounted number of stages that she stays from the cutoff, with a high arm",
        _LIVES[1]: "the same with a low arm",
        Phi: "the standard normal distribution function",
        u: "a variable of integration",
    }
)


def odds(belief: sp.Expr) -> sp.Expr:
    return belief / (1 - belief)


def log_density(mean: sp.Expr) -> sp.Expr:
    """Of a normal payoff x, up to a constant that the two states share."""
    return -((x - mean) ** 2) / (2 * sigma**2)


def _updated(why: str, prior: sp.Expr, posterior: sp.Expr, if_high: sp.Expr, if_low: sp.Expr) -> Derivation:
    steps = _NOTATION.continued()
    bayes = prior * if_high / (prior * if_high + (1 - prior) * if_low)
    steps.primitive(why, posterior, bayes)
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
    steps = posterior_odds().continued()
    why = "alone, she stops when her posterior is at the one-player cutoff"
    zero = steps.primitive(why, steps.result.right.subs(p_n, pi_k), odds(pi_star))
    solved = Derivation().solve("solve", [zero], [pi_k])[pi_k]
    steps.equals("solve", pi_k, solved, pi_star * status_low / (pi_star * status_low + (1 - pi_star) * status_high))
    return steps


@cache
def large_game_cutoff() -> Derivation:
    steps = _NOTATION.continued()
    why = "told the state, she stays for ever if it is high, and leaves if it is low"
    forever = steps.solve("solve", [steps.primitive(why, _later, high + delta * _later)], [_later])[_later]
    staying = pi_c * (high + delta * forever) + (1 - pi_c) * low
    why = "the exits reveal the state after one stage, and at the cutoff staying is worth 0"
    zero = steps.primitive(why, staying, 0)
    solved = Derivation().solve("solve", [zero], [pi_c])[pi_c]
    steps.equals("solve", pi_c, solved, (1 - delta) * low / ((1 - delta) * low - high))
    return steps


def _step_means(steps: Derivation) -> list[sp.Expr]:
    """Of the log-likelihood ratio, in the high and in the low state. It is linear in a payoff, so it is normal."""
    step = log_density(high) - log_density(low)
    steps.primitive("the step in log-odds, from the two normal densities", sp.Symbol("Z"), step)
    steps.equals("simplify", steps.result.left, step, (high - low) * (x - (high + low) / 2) / sigma**2)
    steps.equals("its standard deviation", d, step.diff(x) * sigma, SIGNAL)
    return [
        steps.equals(f"its mean in the {name} state", sp.Symbol(mean), step.subs(x, theta).subs(high, low + d * sigma))
        for name, mean, theta in (("high", "m_H", high), ("low", "m_L", low))
    ]


@cache
def exit_scores() -> tuple[Derivation, list[sp.Expr]]:
    """The normal scores of an exit at stage 1 in the two states, when the cutoff is π_c."""
    steps = large_game_cutoff().continued()
    scores = [(sp.log(odds(pi_c) / odds(p0)) - mean) / d for mean in _step_means(steps)]
    for chance, score, state in zip((exit_high, exit_low), scores, ("high", "low"), strict=True):
        steps.define(f"the chance of an exit at stage 1 in the {state} state", chance, Phi(score))
    return steps, scores


@cache
def critical_share() -> Derivation:
    steps = exit_scores()[0].continued()
    if_high, if_low = (rho_c * sp.log(a) + (1 - rho_c) * sp.log(1 - a) for a in (exit_high, exit_low))
    zero = steps.define("at this share of exits the two states are equally likely to produce it", if_high, if_low)
    staying, leaving = sp.log(1 - exit_high) - sp.log(1 - exit_low), sp.log(exit_low) - sp.log(exit_high)
    steps.equals("solve", rho_c, -zero.subs(rho_c, 0) / zero.diff(rho_c), staying / (staying + leaving))
    return steps


@cache
def one_player_cutoff() -> Derivation:
    """Its result is the odds of π*. The identities of Sparre Andersen and of Craig are taken as known."""
    steps = _NOTATION.continued()
    means = _step_means(steps)
    lives, series = _LIVES, sp.Symbol("S")
    why = "at the cutoff staying is worth 0"
    zero = steps.primitive(why, pi_star * high * lives[0] + (1 - pi_star) * low * lives[1], 0)
    steps.rearrange(
        "in odds", zero, odds(pi_star), -low / high * lives[1] / lives[0], 1 / ((1 - pi_star) * high * lives[0])
    )
    in_odds = steps.result.right
    above = [Phi(mean * sp.sqrt(n) / d) for mean in means]
    for life, chance in zip(lives, above, strict=True):
        why = "Sparre Andersen's identity, with the chance that the walk is above its start after n steps"
        steps.cite(why, life, sp.exp(sp.Sum(delta**n / n * chance, (n, 1, sp.oo))))
    # The two chances add up to 1, and the sum of δⁿ/n is -ln(1 - δ).
    term = (above[1] - above[0]).subs(above[0], 1 - above[1])
    steps.define("write", series, sp.Sum(delta**n / n * (term + 1), (n, 1, sp.oo)))
    in_odds = in_odds.subs(lives[1], lives[0] * sp.exp(series + sp.log(1 - delta)))
    steps.equals(
        "the two chances add up to 1, so divide", odds(pi_star), in_odds, -low * (1 - delta) / high * sp.exp(series)
    )
    subtracted = steps.result
    steps.define("write", decay, DECAY)
    integral = sp.Integral(sp.log(1 - delta * sp.exp(-decay * (1 + u**2))) / (1 + u**2), (u, 0, sp.oo))
    why = "Craig's integral for the normal tail turns the series into that of a logarithm"
    steps.cite(why, series, -2 * integral / sp.pi)
    steps.put_in("put it in", {series: steps.result.right}, subtracted)
    steps.qualify(root=pi_star)
    return steps
