"""The job seeker of Esponda and Pouzo (2016, section 4.2), who misses that offers are scarce when firing is common.

She is fired with mean probability γ̄ and gets an offer with mean probability λ̄; c is their covariance. She believes
that offers come with probability θ whatever else happens. At a reservation wage w, S is the chance that an offer is
above w, and I the expected excess of an offer over w.
"""

from __future__ import annotations

from functools import cache

import sympy as sp

from symbolic.models.derivation import Derivation
from symbolic.models.tidy import tidied, tidy

delta, gamma, lam, cov, theta, w, m0 = sp.symbols(r"\delta \bar{\gamma} \bar{\lambda} c \theta w m_0", real=True)
S, I, density = sp.symbols("S I f", real=True)

_x = sp.Symbol("x", real=True)
offer_law, offer_density = sp.Function("F", real=True), sp.Function("f", real=True)
EXCESS = sp.Integral((_x - w) * offer_density(_x), (_x, w, 1))
_FIRED_WITH_OFFER = gamma * lam + cov
_TYPICAL = {delta: 0.9, gamma: 0.2, lam: 0.5, cov: -0.05, theta: 0.4, w: 0.3, m0: 0.3, S: 0.7}
_accept, _reject, _mean = sp.symbols(r"A U \bar{V}", real=True)

_NOTATION = Derivation(
    meanings={
        delta: "the discount factor",
        gamma: "the mean chance of being fired",
        lam: "the mean chance of an offer",
        cov: "the covariance of those two chances",
        theta: "the believed chance of an offer",
        _x: "a wage",
        w: "the reservation wage",
        offer_law: "the distribution function of offers",
        offer_density: "the density of offers",
        _accept: "the value of accepting",
        _reject: "the value of rejecting",
        _mean: "the mean value of an offer",
        m0: "the stationary share of periods in which she rejects",
    }
)


def equation(derivation: Derivation) -> sp.Expr:
    """Left less right of the equation that a derivation ends in, in terms of S and I."""
    sides = derivation.steps[-2]
    return sides.left - sides.right


@cache
def needs_density(expr: sp.Expr) -> bool:
    return expr.has(density)


@cache
def slope(expr: sp.Expr) -> sp.Expr:
    """The total derivative in w, where S' = -f and I' = -S."""
    return expr.diff(w) - density * expr.diff(S) - S * expr.diff(I)


def _written_out(steps: Derivation) -> Derivation:
    steps.put_in("Written out", {line.left: line.right for line in steps.steps if line.left in (S, I)})
    steps.qualify(root=w)
    return steps


@cache
def _reservation_wage(offer_if_employed: sp.Expr, offer_if_idle: sp.Expr) -> Derivation:
    steps, accept, reject, mean = _NOTATION.continued(), _accept, _reject, _mean
    later = (1 - gamma) * accept + offer_if_employed * mean + (gamma - offer_if_employed) * reject
    accepting = steps.primitive("The value of accepting a wage x", accept, _x + delta * later)
    later = offer_if_idle * mean + (1 - offer_if_idle) * reject
    rejecting = steps.primitive("The value of rejecting, which is also that of no offer", reject, delta * later)
    employed = steps.solve("Accepting is worth more the higher the wage", [accepting], [accept])[accept]
    rise = sp.factor(employed.diff(_x))
    steps.define("The mean excess of an offer over the reservation wage", I, EXCESS)
    averaging = steps.primitive(
        "She accepts just the offers above w, so only that excess adds to U", mean, reject + rise * I
    )
    solved = steps.solve("Solve for the values", [rejecting, averaging], [reject, mean])
    gain = sp.factor((employed.subs(_x, w) - reject).subs(solved))
    steps.define("At w she is indifferent", gain, 0)
    scaled = sp.expand(sp.cancel(gain / rise**2))
    left, right = w * scaled.coeff(w), I * tidy(-scaled.coeff(I), _TYPICAL, [cov])
    steps.rearrange("Clear the denominator", gain, left, right, 1 / rise**2)
    return _written_out(steps)


def reservation_wage_equation() -> Derivation:
    """For a worker who believes θ."""
    return _reservation_wage(gamma * theta, theta)


def informed_wage_equation() -> Derivation:
    """For a worker who knows the primitives."""
    return _reservation_wage(_FIRED_WITH_OFFER, lam)


@cache
def rejection_rate() -> Derivation:
    """m_0, the stationary share of periods in which she is not employed."""
    steps = _NOTATION.continued()
    steps.define("The chance that an offer is acceptable", S, 1 - offer_law(w))
    inflow = m0 * lam * S + (1 - m0) * (1 - gamma + _FIRED_WITH_OFFER * S)
    balance = steps.primitive("She works if she keeps her job or draws an acceptable offer", 1 - m0, inflow)
    steps.solve("Solve the balance equation", [balance], [m0])
    return tidied(steps, _TYPICAL, S)


@cache
def best_fit() -> Derivation:
    """θ_Q(m), which minimises the weighted Kullback-Leibler divergence if she never accepts a wage of 0."""
    steps = _NOTATION.continued()
    fired_without = gamma - _FIRED_WITH_OFFER
    employed = _FIRED_WITH_OFFER * sp.log(_FIRED_WITH_OFFER / (gamma * theta))
    employed += fired_without * sp.log(fired_without / (gamma * (1 - theta)))
    idle = lam * sp.log(lam / theta) + (1 - lam) * sp.log((1 - lam) / (1 - theta))
    divergence = (1 - m0) * employed + m0 * idle
    steps.define("The divergence; the known law of wages cancels", sp.Symbol("K", real=True), divergence)
    condition = steps.first_order("Its first-order condition", divergence, theta)
    steps.solve("The divergence is strictly convex, so this is its minimiser", [condition], [theta])
    return tidied(steps, _TYPICAL, cov, lam, gamma)


@cache
def belief() -> Derivation:
    """θ(w), the belief that a reservation wage leads to."""
    steps = rejection_rate().continued(best_fit())
    steps.equals("Put in the stationary law", theta, best_fit().result.right.subs(m0, rejection_rate().result.right))
    return tidied(steps, _TYPICAL)


@cache
def equilibrium_equation() -> Derivation:
    """For w^M, a best reply to the belief that it leads to."""
    optimal, believed = reservation_wage_equation(), belief().result.right
    steps = belief().continued(Derivation(optimal.steps[:-1]))
    sides, below = steps.result, sp.denom(believed)
    left, right = sides.left * below, sides.right.subs(theta, believed) * below
    steps.rearrange("In equilibrium she holds that belief", equation(optimal).subs(theta, believed), left, right, below)
    return _written_out(steps)
