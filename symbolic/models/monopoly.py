"""The monopolist of Esponda and Pouzo (2016, section 4.1), who takes dynamic demand for static.

A sale at price x follows state s (1 after a sale, else 0) with probability q_sx. She believes that it has probability
θ_x in either state, and charges H with probability σ_H. In a perfect equilibrium θ fits the data that σ_H generates,
and σ_H is a best reply to θ.
"""

from __future__ import annotations

from functools import cache

import sympy as sp

from symbolic.models.derivation import Derivation
from symbolic.models.tidy import tidied

q0L, q0H, q1L, q1H, L, H = sp.symbols("q_{0L} q_{0H} q_{1L} q_{1H} L H", positive=True)
delta, sigma, m1 = sp.symbols(r"\delta \sigma_H m_1", real=True)
_SALE = {"L": (q0L, q1L), "H": (q0H, q1H)}
_TYPICAL = {q0L: 0.5, q0H: 0.2, q1L: 0.8, q1H: 0.6, L: 1, H: 1.6, delta: 0.9, sigma: 0.5}


def _continued(earlier: Derivation) -> Derivation:
    return Derivation(list(earlier.steps))


def _chance_of_sale(price: str) -> sp.Expr:
    return (1 - m1) * _SALE[price][0] + m1 * _SALE[price][1]


@cache
def sale_rate() -> Derivation:
    """m_1, the stationary probability of a sale."""
    steps = Derivation()
    inflow = (1 - sigma) * _chance_of_sale("L") + sigma * _chance_of_sale("H")
    balance = steps.given("In a stationary state a sale is as likely tomorrow as today", m1, inflow)
    steps.solve("Solve the balance equation", [balance], [m1])
    return tidied(steps, _TYPICAL, sigma)


@cache
def belief(price: str) -> Derivation:
    """θ_x, which minimises the weighted Kullback-Leibler divergence when price x is tried."""
    steps = _continued(sale_rate())
    theta, divergence = sp.symbols(rf"\theta_{price} K_{price}", real=True)
    terms = (
        weight * (q * sp.log(q / theta) + (1 - q) * sp.log((1 - q) / (1 - theta)))
        for weight, q in zip((1 - m1, m1), _SALE[price], strict=True)
    )
    steps.given(f"The divergence at price {price}, averaged over the states", divergence, sum(terms))
    condition = steps.given("Its first-order condition", steps.result.right.diff(theta), 0)
    best = steps.solve("The divergence is strictly convex, so this is its minimiser", [condition], [theta])[theta]
    steps.equals("Put in the stationary law", theta, best.subs(m1, sale_rate().result.right))
    return tidied(steps, _TYPICAL, sigma)


@cache
def payoff_gap() -> Derivation:
    """Δ(θ(σ_H)), the gain that she perceives from charging H in place of L."""
    steps = Derivation(list(dict.fromkeys([*belief("L").steps, *belief("H").steps])))
    low, high = belief("L").result, belief("H").result
    gap = sp.Symbol(r"\Delta", real=True)
    steps.given("Believing demand static, she compares today's profits", gap, H * high.left - L * low.left)
    steps.equals("Put in the beliefs", gap, H * high.right - L * low.right)
    return tidied(steps, _TYPICAL, sigma, H)


@cache
def mixed_strategy() -> Derivation:
    """The σ_H at which she is indifferent. It is the equilibrium if it lies in [0, 1]."""
    steps = _continued(payoff_gap())
    steps.solve("She mixes only if she is indifferent", [sp.numer(steps.result.right)], [sigma])
    return tidied(steps, _TYPICAL, H)


@cache
def threshold(corner: int) -> Derivation:
    """D_1 or D_2: the ratio H/L that leaves her indifferent at σ_H = `corner`, which is 0 or 1."""
    steps = _continued(payoff_gap())
    ratio = sp.Symbol(f"D_{corner + 1}", positive=True)
    at_corner = sp.factor(steps.result.right.subs(sigma, corner).subs(H, ratio * L))
    indifferent = steps.given(f"Indifference when H is charged with probability {corner}", at_corner, 0)
    steps.solve("Solve for the ratio of the prices", [indifferent], [ratio])
    return tidied(steps, _TYPICAL, q0H)


@cache
def patience_threshold() -> Derivation:
    """C_δ, the ratio H/L up to which a firm that knows demand always charges L."""
    steps = Derivation()
    values, ratio = sp.symbols("V_0 V_1", real=True), sp.Symbol(r"C_\delta", positive=True)

    def worth(price: sp.Expr, q: sp.Expr) -> sp.Expr:
        return q * price + delta * (q * values[1] + (1 - q) * values[0])

    bellman = [
        steps.given("The value of always charging L", value, worth(L, q))
        for value, q in zip(values, _SALE["L"], strict=True)
    ]
    solved = steps.solve("Solve for the values", bellman, values)
    tempted = steps.given("H tempts her first after a sale; there she is indifferent", worth(ratio * L, q1H), values[1])
    steps.solve("Solve for the ratio of the prices", [sp.factor(tempted.subs(solved))], [ratio])
    return tidied(steps, _TYPICAL, delta)
