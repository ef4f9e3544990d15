"""The monopoly of Esponda and Pouzo (2016, section 4.1), solved from its primitives.

A strategy makes (state, price) a Markov chain on four points. Its stationary law weights the Kullback-Leibler
divergence of a static model of demand, which is minimised numerically. The equilibrium is where the perceived gain
from the high price changes sign. The firm that knows demand is solved by valuing each of its four policies.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from itertools import product

from flint import arb, ctx

from numeric.likelihood import least_divergence
from numeric.markov import exact_stationary_laws
from numeric.rational_matrix import solve_linear
from numeric.roots import ball, certified_root, hull
from numeric.value import Bounded, exact

LOW, HIGH = 0, 1
DIGITS = 25
_TREMBLE = Fraction(1, 2**100)
_POLICIES = tuple(product((LOW, HIGH), repeat=2))


@dataclass(frozen=True)
class Monopoly:
    """`sale[s][x]` is the chance of a sale in state s at `prices[x]`."""

    sale: tuple[tuple[Fraction, Fraction], tuple[Fraction, Fraction]]
    prices: tuple[Fraction, Fraction]
    discount: Fraction

    def state_law(self, sigma: Fraction) -> list[Fraction]:
        """The stationary law of the state, when the high price has probability `sigma`."""
        pairs, choice = list(product((0, 1), (LOW, HIGH))), (1 - sigma, sigma)
        chain = [[(self.sale[s][x] if t else 1 - self.sale[s][x]) * choice[y] for t, y in pairs] for s, x in pairs]
        [law] = exact_stationary_laws(chain)
        return [law[0] + law[1], law[2] + law[3]]

    def beliefs(self, sigma: Fraction, digits: int = DIGITS) -> list[Bounded]:
        """The best-fitting chance of a sale at each price. An unused price is tried by trembles, in either state."""
        law = self.state_law(sigma)

        def fit(price: int) -> Bounded:
            sales = [(law[s] * self.sale[s][price], 0, 1) for s in (0, 1)]
            misses = [(law[s] * (1 - self.sale[s][price]), 1, 0) for s in (0, 1)]
            return least_divergence(sales + misses, digits)

        return [fit(LOW), fit(HIGH)]

    def _perceived_gain(self, sigma: arb) -> arb:
        low, high = self.beliefs(exact(sigma.mid()), ctx.prec // 3)
        return ball(self.prices[HIGH]) * ball(high) - ball(self.prices[LOW]) * ball(low)

    def equilibrium(self) -> Bounded:
        """The probability of the high price in the perfect equilibrium."""
        numbers = [*self.sale[0], *self.sale[1], *self.prices]
        # The gain is a rational function of the parameters, so their size limits how near 0 it can be and not be 0.
        with ctx.workprec(256 + 2 * sum(n.numerator.bit_length() + n.denominator.bit_length() for n in numbers)):
            if self._perceived_gain(ball(_TREMBLE)) < 0:
                return Bounded(Fraction(0), _TREMBLE)
            if self._perceived_gain(ball(1 - _TREMBLE)) > 0:
                return Bounded(Fraction(1), _TREMBLE)
        return certified_root(self._perceived_gain, _TREMBLE, 1 - _TREMBLE, DIGITS)

    def beliefs_around(self, sigma: Bounded) -> list[Bounded]:
        """Beliefs are monotone in the strategy, so those at the ends of its error bar enclose them."""
        ends = max(sigma.value - sigma.error, Fraction(0)), min(sigma.value + sigma.error, Fraction(1))
        return [hull(*pair) for pair in zip(*map(self.beliefs, ends), strict=True)]

    def break_even_ratio(self, sigma: Fraction) -> Bounded:
        """The ratio of prices at which the beliefs that `sigma` leads to make both look equally good."""
        low, high = self.beliefs(sigma)
        with ctx.workprec(4 * DIGITS):
            return Bounded.of_ball(ball(low) / ball(high))

    def _values(self, policy: tuple[int, ...], prices: tuple[Fraction | int, Fraction | int]) -> list[Fraction]:
        sale = [self.sale[s][x] for s, x in enumerate(policy)]
        system = [[(s == 0) - self.discount * (1 - q), (s == 1) - self.discount * q] for s, q in enumerate(sale)]
        return solve_linear(system, [q * prices[x] for q, x in zip(sale, policy, strict=True)])

    def optimal_policy(self) -> tuple[int, ...]:
        """The informed firm's price in each state; the lower one at a tie."""
        return max(_POLICIES, key=lambda policy: sum(self._values(policy, self.prices)))

    def low_price_limit(self) -> Fraction:
        """The greatest ratio of prices at which no policy beats always charging the low one, in either state."""
        always_low = self._values((LOW, LOW), (1, 0))
        # A policy's value is linear in the prices.
        return min(
            (rival - per_low) / per_high
            for policy in _POLICIES[1:]
            for rival, per_low, per_high in zip(
                always_low, self._values(policy, (1, 0)), self._values(policy, (0, 1)), strict=True
            )
            if per_high
        )
