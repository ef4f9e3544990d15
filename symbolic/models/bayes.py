"""Bayesian learning from independent draws, and the bounds on upcrossings and reputation that go with it.

Outcome y, one of d, has true probability p_y and probability θ_y in a model, and is seen n_y times in t draws.
"""

from __future__ import annotations

from functools import cache
from typing import Any

import sympy as sp

from symbolic.models.derivation import Derivation

p, theta, mu, L, M, x, z = sp.symbols(r"p_y \theta_y \mu L M x z", positive=True)
a, b, start, delta, eta = sp.symbols(r"a b X_0 \delta \eta", positive=True)
n, t, k, y, d = sp.symbols("n_y t k y d", integer=True, positive=True)
high, low = sp.symbols("u m", real=True)
_heads, _jump, _most, _belief, _evidence = sp.symbols(r"p q K \mu_t P", positive=True)
_weight, _crossings, _faith, _gain = map(sp.Function, "wPBG")

_NOTATION = Derivation(
    meanings={
        y: "an outcome",
        d: "the number of outcomes that can occur",
        p: "the true chance of the outcome",
        theta: "its chance in the model",
        n: "how often it is seen",
        _weight: "what so many sightings multiply the likelihood by",
        mu: "the prior of a set of models, or of a type",
        L: "the likelihood of the data under the model, or the set",
        M: "their likelihood under the other models",
        _belief: "the posterior of the set",
        _heads: "the true chance of heads",
        x: "one coin's chance of heads, or the value of a process",
        z: "the other coin's chance of heads",
        a: "the lower level",
        b: "the upper level",
        start: "the starting value",
        _jump: "the chance of the jump",
        k: "a number of upcrossings, or of bad periods",
        _crossings: "the chance of so many upcrossings",
        eta: "how far a forecast must be from the commitment to change the best replies",
        _faith: "the belief in the commitment type after so many bad periods",
        _most: "the most bad periods that there can be",
        delta: "the discount factor",
        high: "the commitment payoff",
        low: "the lowest payoff",
        _gain: "the average payoff above the lowest, with so many bad periods in front",
    }
)


def _repeated(steps: Derivation, why: str, f: Any, index: sp.Symbol, factor: sp.Expr, at: int, first: sp.Expr) -> Any:
    """Solves f(i + 1) = factor · f(i) from f(at) = first, and puts the solution back in."""
    steps.primitive(why, f(at), first)
    recurrence = steps.primitive(why, f(index + 1), factor * f(index))
    solution = sp.rsolve(recurrence, f(index), {f(at): first})
    return steps.equals("Solve the recurrence", f(index), solution.subs(index, index + 1) / factor, solution)


@cache
def likelihood() -> Derivation:
    """The probability that a model gives to one path with these counts."""
    steps = _NOTATION.continued()
    factor = _repeated(steps, "Draws are independent, so each y multiplies it", _weight, n, theta, 0, sp.S.One)
    steps.primitive("Multiply over the outcomes", L, sp.Product(factor, (y, 1, d)))
    return steps


@cache
def posterior() -> Derivation:
    """The posterior of a set of models with prior μ. L and M are the likelihoods given the set and given the rest."""
    steps = _NOTATION.continued()
    total = steps.primitive("The probability of the path", _evidence, mu * L + (1 - mu) * M)
    joint = steps.primitive("The probability of the path and the set, in two ways", _belief * _evidence, mu * L)
    solved = steps.solve("Solve for the posterior", [total, joint], [_evidence, _belief])
    steps.equals("Bayes' rule", _belief, solved[_belief], mu * L / solved[_evidence].collect(M, sp.factor))
    return steps


@cache
def divergence() -> Derivation:
    """R, the mean rate at which the log-likelihood of the truth gains on that of the model."""
    steps = likelihood().continued()
    factor = likelihood().result.right.function
    lead, rate = sp.symbols("W_y R_y", real=True)
    gain = sp.expand_log(sp.log(factor.subs(theta, p) / factor))
    steps.define("What outcome y adds to the log-likelihood ratio of the truth", lead, gain)
    mean = sp.expand(gain.subs(n, t * p) / t)
    term = steps.equals("Its mean for each draw", rate, mean, sp.logcombine(sp.factor(mean) / p) * p)
    steps.define("The divergence is the sum over the outcomes", sp.Symbol("R"), sp.Sum(term, (y, 1, d)))
    return steps


@cache
def tying_truth() -> Derivation:
    """The true chance of heads at which coins with chances x and z fit equally well, so that beliefs oscillate."""
    steps, term = divergence().continued(), divergence().result.right.function
    tails, not_x, not_z = sp.symbols(r"\bar{p} \bar{x} \bar{z}", positive=True)

    def fit(coin: sp.Symbol, not_coin: sp.Symbol) -> sp.Expr:
        return term.subs({p: _heads, theta: coin}) + term.subs({p: tails, theta: not_coin})

    gap = sp.expand(fit(x, not_x) - fit(z, not_z)).subs({tails: 1 - _heads, not_x: 1 - x, not_z: 1 - z})
    steps.solve("Solve for the truth", [steps.define("At a tie the two divergences are equal", gap, 0)], [_heads])
    return steps


@cache
def upcrossing_bound() -> Derivation:
    """The chance of k upcrossings of [a, b] under bold play, which attains the bound of Dubins' inequality."""
    steps = _NOTATION.continued()
    fair = steps.primitive("From a value x below the lower level, jump to b or to 0 with no drift", _jump * b, x)
    chance = steps.solve("Solve for the chance of the jump", [fair], [_jump])[_jump]
    why = "The first jump is from the start, if that is lower; then drop to the lower level and jump again"
    _repeated(steps, why, _crossings, k, chance.subs(x, a), 1, chance.subs(x, sp.Min(start, a)))
    return steps


@cache
def bad_periods() -> Derivation:
    """The most bad periods that a pure commitment with prior μ can meet."""
    steps, forecast = _NOTATION.continued(), sp.Symbol("f", positive=True)
    steps.primitive("In a bad period the commitment action's forecast is at most this", forecast, 1 - eta)
    at_most = {forecast: steps.result.right, k: _most}
    belief = _repeated(steps, "Seeing the action divides the belief by the forecast", _faith, k, 1 / forecast, 0, mu)
    steps.define("A belief cannot pass 1", _faith(_most), 1)
    logarithm = sp.expand_log(sp.log(belief / steps.result.right)).subs(at_most)
    steps.solve("Take logarithms, and solve for the number of periods", [logarithm], [_most])
    return steps


@cache
def reputation_bound() -> Derivation:
    """The average payoff from k bad periods that pay m, which cost most if they come first, and then u for ever."""
    steps, payoff = _NOTATION.continued(), sp.Symbol("W")
    gap = _repeated(steps, "Each bad period in front discounts the gain over m", _gain, k, delta, 0, high - low)
    steps.define("The average payoff", payoff, low + _gain(k))
    total = steps.result.right.subs(_gain(k), gap)
    steps.equals("Put in the gain", payoff, total, sp.collect(sp.expand(total), [high, low]))
    return steps
