"""What a long-run player earns by imitating a type that always plays α* (Fudenberg and Levine, 1992).

There is a margin η such that every best reply to a forecast within total variation less than η of α* is a best reply
to α*. Call the other periods bad. If α* is pure, each bad period divides the belief μ in the type by at most 1 - η, so
there are at most ln μ_0 / ln(1 - η) of them. If it is mixed, the forecasts' divergences from α* have a total mean of at
most -ln μ_0, so by Pinsker's inequality the mean number of bad periods is at most -ln μ_0 / (2η²).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import count

from numeric.models.bayes import learner
from numeric.models.bayes.divergence import Law
from numeric.roots import ball
from numeric.value import exact

Payoffs = Sequence[Sequence[int]]  # By the long-run player's action, then the reply.


def _expected(payoffs: Payoffs, play: Law, reply: int) -> Fraction:
    return sum((chance * row[reply] for chance, row in zip(play, payoffs, strict=True)), Fraction(0))


def _mixed(first: Law, second: Law, weight: Fraction) -> Law:
    return [weight * p + (1 - weight) * q for p, q in zip(first, second, strict=True)]


@dataclass(frozen=True)
class Reputation:
    long_run: Payoffs
    short_run: Payoffs
    commitment: Law

    def best_replies(self, forecast: Law) -> list[int]:
        worth = [_expected(self.short_run, forecast, reply) for reply in range(len(self.short_run[0]))]
        return [reply for reply, value in enumerate(worth) if value == max(worth)]

    def payoff(self, forecast: Law) -> Fraction:
        """From playing the commitment, against the worst best reply to the forecast."""
        return min(_expected(self.long_run, self.commitment, reply) for reply in self.best_replies(forecast))

    def distance(self, forecast: Law) -> Fraction:
        return sum((abs(p - q) for p, q in zip(forecast, self.commitment, strict=True)), Fraction(0)) / 2

    @cached_property
    def margin(self) -> Fraction:
        """η: moving less probability than this cannot close a best reply's lead over any other reply."""
        best, margins = self.best_replies(self.commitment), [Fraction(1)]
        for reply in set(range(len(self.short_run[0]))) - set(best):
            leads = [row[best[0]] - row[reply] for row in self.short_run]
            if spread := max(leads) - min(leads):
                margins.append(_expected([[lead] for lead in leads], self.commitment, 0) / spread)
        return min(margins)

    def bad_period_bound(self, prior: Fraction) -> int:
        """k, which bounds the number of bad periods if the commitment is pure, and its mean otherwise."""
        if max(self.commitment) == 1:
            return next(k for k in count() if (1 - self.margin) ** (k + 1) < prior)
        return int(exact((-ball(prior).log() / ball(2 * self.margin**2)).upper())) + 1

    def _rival_plays(self, belief: Fraction) -> Iterator[Law]:
        """The rational type pools, or plays a pure action, or leans to one just enough to make the period bad."""
        yield self.commitment
        for action in range(len(self.commitment)):
            pure = [Fraction(a == action) for a in range(len(self.commitment))]
            yield pure
            if (reach := (1 - belief) * self.distance(pure)) > self.margin:
                yield _mixed(pure, self.commitment, self.margin / reach)

    def worst_total(
        self, loss: Callable[[Law], Fraction], prior: Fraction, discount: Fraction, periods: int
    ) -> Fraction:
        """The greatest mean discounted sum of `loss(forecast)`, when an adversary picks the rational type's play."""

        @cache
        def value(belief: Fraction, left: int) -> Fraction:
            return max(after(play, belief, left) for play in self._rival_plays(belief)) if left else Fraction(0)

        def after(play: Law, belief: Fraction, left: int) -> Fraction:
            seen = ((p, q) for p, q in zip(self.commitment, play, strict=True) if p)
            later = sum(p * value(learner.update((belief, 1 - belief), (p, q))[0], left - 1) for p, q in seen)
            return loss(_mixed(self.commitment, play, belief)) + discount * later

        return value(prior, periods)
