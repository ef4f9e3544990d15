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
_VALUES, _RATIO = sp.symbols("V_0 V_1", real=True), sp.Symbol(r"C_\delta", positive=True)
_BELIEFS = {price: sp.Symbol(rf"\theta_{price}", real=True) for price in _SALE}
_THRESHOLDS = sp.symbols("D_1 D_2", positive=True)

_NOTATION = Derivation(
    meanings={
        L: "the low price",
        H: "the high price",
        q0L: "the chance of a sale at the low price, after no sale",
        q0H: "the chance of a sale at the high price, after no sale",
        q1L: "the chance of a sale at the low price, after a sale",
        q1H: "the chance of a sale at the high price, after a sale",
        sigma: "the chance of charging the high price",
        m1: "the stationary chance of a sale",
        _BELIEFS["L"]: "the believed chance of a sale at the low price",
        _BELIEFS["H"]: "the believed chance of a sale at the high price",
        _THRESHOLDS[0]: "the ratio of the prices up to which she always charges the low one",
        _THRESHOLDS[1]: "the ratio of the prices from which she always charges the high one",
        delta: "the discount factor",
        _VALUES[0]: "the value after no sale",
        _VALUES[1]: "the value after a sale",
        _RATIO: "the ratio of the prices up to which a firm that knows demand always charges the low one",
    }
)


def _chance_of_sale(price: str) -> sp.Expr:
    return (1 - m1) * _SALE[price][0] + m1 * _SALE[price][1]


@cache
def sale_rate() -> Derivation:
    """m_1, the stationary probability of a sale."""
    steps = _NOTATION.continued()
    inflow = (1 - sigma) * _chance_of_sale("L") + sigma * _chance_of_sale("H")
    balance = steps.primitive("In a stationary state a sale is as likely tomorrow as today", m1, inflow)
    steps.solve("Solve the balance equation", [balance], [m1])
    return tidied(steps, _TYPICAL, sigma)


@cache
def belief(price: str) -> Derivation:
    """θ_x, which minimises the weighted Kullback-Leibler divergence when price x is tried."""
    steps = sale_rate().continued()
    theta, divergence = _BELIEFS[price], sp.Symbol(f"K_{price}", real=True)
    terms = (
        weight * (q * sp.log(q / theta) + (1 - q) * sp.log((1 - q) / (1 - theta)))
        for weight, q in zip((1 - m1, m1), _SALE[price], strict=True)
    )
    steps.define(f"The divergence at price {price}, averaged over the states", divergence, sum(terms))
    condition = steps.first_order("Its first-order condition", steps.result.right, theta)
    best = steps.solve("The divergence is strictly convex, so this is its minimiser", [condition], [theta])[theta]
    steps.equals("Put in the stationary law", theta, best.subs(m1, sale_rate().result.right))
    return tidied(steps, _TYPICAL, sigma)


@cache
def payoff_gap() -> Derivation:
    """Δ(θ(σ_H)), the gain that she perceives from charging H in place of L."""
    steps = belief("L").continued(belief("H"))
    low, high = belief("L").result, belief("H").result
    gap = sp.Symbol(r"\Delta", real=True)
    steps.define("Believing demand static, she compares today's profits", gap, H * high.left - L * low.left)
    steps.equals("Put in the beliefs", gap, steps.result.right.subs({low.left: low.right, high.left: high.right}))
    return tidied(steps, _TYPICAL, sigma, H)


@cache
def mixed_strategy() -> Derivation:
    """The σ_H at which she is indifferent. It is the equilibrium if it lies in [0, 1]."""
    steps = payoff_gap().continued()
    gap = steps.result
    steps.primitive("She mixes only if she is indifferent", gap.left, 0)
    steps.solve(
        "Solve for the chance of the high price", [sp.numer(sp.together(gap.right - steps.result.right))], [sigma]
    )
    return tidied(steps, _TYPICAL, H)


@cache
def threshold(corner: int) -> Derivation:
    """D_1 or D_2: the ratio H/L that leaves her indifferent at σ_H = `corner`, which is 0 or 1."""
    steps = payoff_gap().continued()
    gap, ratio, point = steps.result, _THRESHOLDS[corner], {}
    for name, value in ((sigma, corner), (H, ratio * L), (gap.left, 0)):
        steps.define("At the threshold she keeps to one price, and is indifferent", name, value)
        point[name] = value
    steps.solve("Solve for the ratio of the prices", [sp.factor((gap.right - gap.left).subs(point))], [ratio])
    return tidied(steps, _TYPICAL, q0H)


@cache
def patience_threshold() -> Derivation:
    """C_δ, the ratio H/L up to which a firm that knows demand always charges L."""
    steps = _NOTATION.continued()
    values, ratio = _VALUES, _RATIO

    def worth(price: sp.Expr, q: sp.Expr) -> sp.Expr:
        return q * price + delta * (q * values[1] + (1 - q) * values[0])

    bellman = [
        steps.primitive("The value of always charging L", value, worth(L, q))
        for value, q in zip(values, _SALE["L"], strict=True)
    ]
    solved = steps.solve("Solve for the values", bellman, values)
    why = "H tempts her first after a sale; at the threshold she is indifferent there"
    tempted = steps.define(why, worth(ratio * L, q1H), values[1])
    steps.solve("Solve for the ratio of the prices", [sp.factor(tempted.subs(solved))], [ratio])
    return tidied(steps, _TYPICAL, delta)
