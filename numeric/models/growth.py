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
from itertools import count, pairwise, product, takewhile
from math import sinh

from flint import arb, arb_mat, ctx

from numeric.roots import ball, certified_root
from numeric.value import Bounded, NotConverged, exact

DIGITS = 25
_INTERCEPT = 1  # No result depends on it; it is not 0 so that a dependence would show.
_NODES = (-1, 0, 1)
_ROUNDS, _HUMP_STEPS, _SPARE_SIZES = 5, 60, 4
# A hump is given up once it is so many times further from 0 than it still varies.
_FLAT = 1000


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

    @property
    def _size(self) -> int:
        """In bits. It limits both the cancellation in an estimate and how near an end a fixed point can be."""
        numbers = (self.saver.discount, *self.saver.shocks, self.saver.high_chance, self.true_return, self.shock_effect)
        return sum(max(abs(n.numerator), n.denominator).bit_length() for n in numbers)

    def _belief(self, log_odds: arb) -> arb:
        """Between 0 and 1/δ."""
        return 1 / (1 + (-log_odds).exp()) / ball(self.saver.discount)

    def _excess(self, log_odds: arb) -> arb:
        with ctx.workprec(ctx.prec + _SPARE_SIZES * (self._size + int(abs(float(log_odds))))):
            belief = self._belief(log_odds)
            return self.estimate(belief) - belief

    def _point(self, log_odds: float) -> tuple[Fraction, Fraction]:
        """With the excess of the estimate there, or 0 if its sign is unknown."""
        with ctx.workprec(128):
            excess = self._excess(arb(log_odds))
        return Fraction(log_odds), Fraction(0) if excess.contains(0) else exact(excess.mid())

    def _across(self, left: float, right: float, side: int) -> list[tuple[Fraction, Fraction]]:
        """Follows a hump of the excess towards 0 by ternary search, and gives a point past 0 if it meets one."""
        for _ in range(_HUMP_STEPS):
            thirds = (2 * left + right) / 3, (left + 2 * right) / 3
            first, second = map(self._point, thirds)
            if past := [point for point in (first, second) if side * point[1] < 0]:
                return past
            if min(side * first[1], side * second[1]) > _FLAT * abs(first[1] - second[1]):
                break
            left, right = (left, thirds[1]) if side * first[1] < side * second[1] else (thirds[0], right)
        return []

    def fixed_points(self) -> list[Bounded]:
        """The beliefs that reproduce themselves, from a grid that crowds both ends and a search of each hump on it."""
        reach = self._size + 20
        steps = [*takewhile(lambda step: step < reach, (sinh(n / 2) for n in count(1))), reach]
        grid = [*(-step for step in reversed(steps)), 0, *steps]
        points = [self._point(place) for place in grid]
        heights = [height for _, height in points]
        for n in range(1, len(grid) - 1):
            side = 1 if heights[n] > 0 else -1
            if 0 < side * heights[n] < min(side * heights[n - 1], side * heights[n + 1]):
                points += self._across(grid[n - 1], grid[n + 1], side)
        signed = pairwise(sorted(point for point in points if point[1]))
        roots = [certified_root(self._excess, a, b, DIGITS + 5) for (a, one), (b, other) in signed if one * other < 0]
        with ctx.workprec(4 * DIGITS + 32):
            return [Bounded.of_ball(self._belief(ball(root))) for root in roots]
