"""Bayesian learning from independent draws, and the bounds on upcrossings and reputation that go with it.

Outcome y, one of d, has true probability p_y and probability θ_y in a model, and is seen n_y times in t draws.
"""

from __future__ import annotations

from functools import cache

import sympy as sp

from symbolic.models.derivation import Derivation

p, theta, mu, L, M, x, z = sp.symbols(r"p_y \theta_y \mu L M x z", positive=True)
a, b, start, delta, eta = sp.symbols(r"a b X_0 \delta \eta", positive=True)
n, t, k, y, d = sp.symbols("n_y t k y d", integer=True, positive=True)
high, low = sp.symbols("u m", real=True)


def _repeated(steps: Derivation, why: str, name: str, index: sp.Symbol, factor: sp.Expr, first: sp.Expr) -> sp.Expr:
    """Solves f(i + 1) = factor · f(i) from f(0) = first, and puts the solution back in."""
    f = sp.Function(name)
    recurrence = steps.given(why, f(index + 1), factor * f(index))
    solution = sp.rsolve(recurrence, f(index), {f(0): first})
    return steps.equals("Solve the recurrence", f(index), solution.subs(index, index + 1) / factor, solution)


@cache
def likelihood() -> Derivation:
    """The probability that a model gives to one path with these counts."""
    steps = Derivation()
    factor = _repeated(steps, "Draws are independent, so each y multiplies it", "w", n, theta, sp.S.One)
    steps.given("Multiply over the outcomes", L, sp.Product(factor, (y, 1, d)))
    return steps


@cache
def posterior() -> Derivation:
    """The posterior of a set of models with prior μ. L and M are the likelihoods given the set and given the rest."""
    steps = Derivation()
    belief, evidence = sp.symbols(r"\mu_t P", positive=True)
    total = steps.given("The probability of the path", evidence, mu * L + (1 - mu) * M)
    joint = steps.given("The probability of the path and the set, in two ways", belief * evidence, mu * L)
    solved = steps.solve("Solve for the posterior", [total, joint], [evidence, belief])
    steps.equals("Bayes' rule", belief, solved[belief], mu * L / solved[evidence].collect(M, sp.factor))
    return steps


@cache
def divergence() -> Derivation:
    """R, the mean rate at which the log-likelihood of the truth gains on that of the model."""
    steps = Derivation(list(likelihood().steps))
    factor = likelihood().result.right.function
    lead, rate = sp.symbols("W_y R_y", real=True)
    gain = sp.expand_log(sp.log(factor.subs(theta, p) / factor))
    steps.given("What outcome y adds to the log-likelihood ratio of the truth", lead, gain)
    mean = sp.expand(gain.subs(n, t * p) / t)
    term = steps.equals("Its mean for each draw", rate, mean, sp.logcombine(sp.factor(mean) / p) * p)
    steps.given("Add over the outcomes", sp.Symbol("R"), sp.Sum(term, (y, 1, d)))
    return steps


@cache
def tying_truth() -> Derivation:
    """The true chance of heads at which coins with chances x and z fit equally well, so that beliefs oscillate."""
    steps = Derivation(list(divergence().steps))
    term, heads = divergence().result.right.function, sp.Symbol("p", positive=True)
    tails, not_x, not_z = sp.symbols(r"\bar{p} \bar{x} \bar{z}", positive=True)

    def fit(coin: sp.Symbol, not_coin: sp.Symbol) -> sp.Expr:
        return term.subs({p: heads, theta: coin}) + term.subs({p: tails, theta: not_coin})

    gap = sp.expand(fit(x, not_x) - fit(z, not_z)).subs({tails: 1 - heads, not_x: 1 - x, not_z: 1 - z})
    steps.solve("Solve for the truth", [steps.given("The two divergences are equal", gap, 0)], [heads])
    return steps


@cache
def upcrossing_bound() -> Derivation:
    """The chance of k upcrossings of [a, b] under bold play, which attains the bound of Dubins' inequality."""
    steps = Derivation()
    win = sp.Symbol("q", positive=True)
    fair = steps.given("From x at most a, jump to b or to 0 with no drift", win * b, x)
    chance = steps.solve("Solve for the chance of the jump", [fair], [win])[win]
    # The first upcrossing starts from X_0 or from a, whichever is lower, and each later one from a.
    later = chance.subs(x, a)
    _repeated(steps, "Drop to a and jump again", "P", k, later, chance.subs(x, sp.Min(start, a)) / later)
    return steps


@cache
def bad_periods() -> Derivation:
    """The most bad periods that a pure commitment with prior μ can meet."""
    steps = Derivation()
    most, forecast = sp.symbols("K f", positive=True)
    steps.given("In a bad period the commitment action's forecast is at most this", forecast, 1 - eta)
    belief = _repeated(steps, "Seeing the action divides the belief by the forecast", "B", k, 1 / forecast, mu)
    logarithm = sp.expand_log(sp.log(belief)).subs({k: most, forecast: 1 - eta})
    certain = steps.given("A belief cannot pass 1", logarithm, 0)
    steps.solve("Solve for the number of periods", [certain], [most])
    return steps


@cache
def reputation_bound() -> Derivation:
    """The average payoff from k bad periods that pay m, which cost most if they come first, and then u for ever."""
    steps = Derivation()
    gap = _repeated(steps, "Each bad period in front discounts the gain over m", "G", k, delta, high - low)
    steps.equals("Add m", sp.Symbol("W"), low + gap, sp.collect(sp.expand(low + gap), [high, low]))
    return steps
