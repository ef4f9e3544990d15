"""The growth model of Esponda and Pouzo (2016, section 4.3), solved from its primitives in ball arithmetic.

Dynamic programming: scaling income shifts every log utility by a constant, so a value function is affine in ln y, and
two grid points with linear interpolation represent it exactly. Policy iteration runs on that grid.

Least squares: a regression needs moments of degree 2 only. For those the normal noise may be replaced by ±1, and the
law of ln y by weights on three nodes, with quadratic interpolation between them; the stationary weights solve a
linear system.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, product

from flint import arb, arb_mat

from numeric.roots import ball, certified_root, sign_at
from numeric.value import Bounded, NotConverged

DIGITS = 25
_INTERCEPT = 1  # No result depends on it; it is not 0 so that a dependence would show.
_NODES = (-1, 0, 1)
_ROUNDS = 5


def _interpolation_weights(x: arb) -> list[arb]:
    return [x * (x - 1) / 2, 1 - x * x, x * (x + 1) / 2]


def _solve(rows: list[list[arb]], right: Iterable[arb | int]) -> list[arb]:
    return arb_mat(rows).solve(arb_mat([[entry] for entry in right]), nonstop=True).entries()


@dataclass(frozen=True)
class Saver:
    """The agent's own problem. Every method works at the current precision."""

    discount: Fraction
    shocks: tuple[Fraction, Fraction]
    high_chance: Fraction

    @property
    def chances(self) -> list[arb]:
        return [ball(1 - self.high_chance), ball(self.high_chance)]

    def _expected_values(self, rates: list[arb], belief: arb) -> list[arb]:
        """A policy's value at ln y = 0 and 1, before the shock is known."""
        rows, rewards = [], []
        for node in (0, 1):
            ahead = reward = arb(0)
            for shock, chance, rate in zip(self.shocks, self.chances, rates, strict=True):
                ahead += chance * (_INTERCEPT + belief * (node + rate.log()))
                reward += chance * ball(shock) * (node + (1 - rate).log())
            rows.append([(node == 0) - ball(self.discount) * (1 - ahead), (node == 1) - ball(self.discount) * ahead])
            rewards.append(reward)
        return _solve(rows, rewards)

    def saving_rates(self, belief: arb) -> list[arb]:
        """The optimal share of income to save at each shock, for a believed return in (0, 1/δ)."""
        rates = [arb(0.5), arb(0.5)]
        for _ in range(_ROUNDS):
            poor, rich = self._expected_values(rates, belief)
            # The objective is z ln(1 - rate) + future ln(rate), which is greatest at shares in proportion to those.
            future = ball(self.discount) * belief * (rich - poor)
            rates, earlier = [future / (ball(shock) + future) for shock in self.shocks], rates
            if all(new.overlaps(old) for new, old in zip(rates, earlier, strict=True)):
                return rates
        raise NotConverged("policy iteration did not settle; move the parameters away from the domain's edge")


@dataclass(frozen=True)
class Economy:
    saver: Saver
    true_return: Fraction
    shock_effect: Fraction

    def regression_slope(self, rates: list[arb]) -> arb:
        """The least-squares slope of next log income on log saving, under the stationary law."""
        draws = []
        for (shock, chance, rate), node, noise in product(
            zip(self.saver.shocks, self.saver.chances, rates, strict=True), _NODES, (-1, 1)
        ):
            saved = rate.log() + node
            income = ball(self.true_return) * saved + ball(self.shock_effect * shock + _INTERCEPT + noise)
            draws.append((node, chance / 2, saved, income))
        inflow = [[arb(-(row == column)) for column in _NODES] for row in _NODES]
        for node, chance, _, income in draws:
            for row, weight in zip(inflow, _interpolation_weights(income), strict=True):
                row[_NODES.index(node)] += chance * weight
        law = dict(zip(_NODES, _solve([*inflow[:2], [arb(1)] * 3], (0, 0, 1)), strict=True))
        data = [(law[node] * chance, saved, income) for node, chance, saved, income in draws]
        mean = sum(weight * saved for weight, saved, _ in data)
        covariance = sum(weight * (saved - mean) * income for weight, saved, income in data)
        return covariance / sum(weight * (saved - mean) * saved for weight, saved, _ in data)

    def estimate(self, belief: arb) -> arb:
        """The return that the agent estimates when she acts on `belief`."""
        return self.regression_slope(self.saver.saving_rates(belief))

    def fixed_points(self, grid: Iterable[Fraction]) -> list[Bounded]:
        """A belief that reproduces itself in each cell of the grid across which the estimate crosses the belief."""

        def excess(belief: arb) -> arb:
            return self.estimate(belief) - belief

        signs = [(belief, sign) for belief in sorted(grid) if (sign := sign_at(excess, belief))]
        return [certified_root(excess, a, b, DIGITS) for (a, left), (b, right) in pairwise(signs) if left != right]
