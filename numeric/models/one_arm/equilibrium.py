"""Best replies in the two-player game, and the symmetric equilibrium in which both enter.

Forwards, the rival's cutoffs give her chance of leaving at each stage in each state, and so the news in her status.
Backwards, with y the position of the posterior and O the excess value of the module `walk`,

    O_n(y) = δ [stay_n · E O_{n+1}(y + Z + news of staying) + leave_n · E O_alone(y + Z + news of leaving)].

Each round values the current cutoffs and moves each by a Newton step towards indifference. After the horizon the rival
stays for ever. A rival's exit at stage n can be used from stage n + 1.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from numeric.models.one_arm.game import Game
from numeric.models.one_arm.payoffs import Floats
from numeric.models.one_arm.walk import UNDERFLOW, Rule, Walk
from numeric.value import NotConverged

MAX_ROUNDS = 60
MAX_WORK = 400_000_000
# A stage costs as much in overhead as this many matrix entries do.
STAGE_OVERHEAD = 200_000
LEAST_EFOLDS = 7
REMEMBERED_ROUNDS = 4


@dataclass(frozen=True)
class Rival:
    """By stage: her private cutoff, and given that she is active, her chances in the low state and what they tell.

    `news[n]` is the log-likelihood ratio of being active at n. `exit_news[n]` is that of then leaving, or nan.
    """

    cutoffs: Floats
    stay: Floats
    leave: Floats
    news: Floats
    exit_news: Floats

    @staticmethod
    def never_leaving(horizon: int) -> Rival:
        ones = np.ones(horizon + 1)
        return Rival(-np.inf * ones, ones, 0 * ones, np.zeros(horizon + 2), np.nan * ones)

    def active(self, good: bool) -> Floats:
        """P(τ ≥ n) for each n."""
        return np.exp(np.append(0, np.cumsum(np.log(self.stay))) + good * self.news)


def rival(walk: Walk, horizon: int, cutoff: Callable[[int, float], float]) -> Rival:
    """One who enters. `cutoff(n, news)` is her private cutoff at stage n."""
    her = Rival.never_leaving(horizon)
    cutoffs, stay, leave, news, exit_news = her.cutoffs, her.stay, her.leave, her.news, her.exit_news
    start = walk.game.start
    positions, masses = np.array([start]), np.ones(1)
    for n in range(1, horizon + 1):
        cutoffs[n] = cutoff(n, news[n])
        heights = positions - cutoffs[n]
        leave[n], stay[n] = (
            np.vdot(masses, tail(-heights, False)) for tail in (walk.payoffs.below, walk.payoffs.above)
        )
        leave_high = np.vdot(masses, walk.tilted_below(heights)) * math.exp(min(cutoffs[n] - start - news[n], 700))
        if not (stay[n] > UNDERFLOW and leave_high < 1 - 1e-9):
            raise NotConverged(f"the rival is all but sure to have left by stage {n}; raise p0")
        news[n + 1] = news[n] + math.log1p(-leave_high) - math.log(stay[n])
        if leave_high > UNDERFLOW:
            exit_news[n] = math.log(leave_high / leave[n])
        carried = walk.weights_from(heights)[0] if n == 1 else walk.carried(masses, cutoffs[n - 1] - cutoffs[n])
        positions, masses = cutoffs[n] + walk.grid, carried / stay[n]
    return her


def rival_with(walk: Walk, cutoffs: Sequence[float]) -> Rival:
    return rival(walk, len(cutoffs) - 1, lambda n, news: cutoffs[n])


@dataclass(frozen=True)
class Reply:
    """A rule for each stage, in positions of the posterior, for as long as the rival is active."""

    walk: Walk
    rival: Rival
    rules: list[Rule]
    residual: float = math.nan

    @property
    def posteriors(self) -> Floats:
        return np.array([rule.cutoff for rule in self.rules[:-1]])

    @property
    def active(self) -> Floats:
        """The private cutoffs while the rival is active."""
        return self.posteriors - self.rival.news[:-1]

    @property
    def dropped(self) -> Floats:
        """The private cutoff after the rival left at each stage."""
        return self.walk.alone.cutoff - self.rival.news[:-1] - self.rival.exit_news

    def branches(self, n: int) -> list[tuple[float, Rule, float]]:
        """What the rival's move at stage n leads to: a discounted chance, a rule and the news."""
        other, delta = self.rival, self.walk.game.delta
        stays = (delta * other.stay[n], self.rules[n + 1], other.news[n + 1] - other.news[n])
        exit_news = math.log(UNDERFLOW) if math.isnan(other.exit_news[n]) else other.exit_news[n]
        return [stays, (delta * other.leave[n], self.walk.alone, exit_news)] if other.leave[n] else [stays]

    def value(self, n: int, posteriors: Floats) -> Floats:
        """The value at stage n of staying, with the rival active."""
        onward = (chance * self.walk.expected_at(rule, posteriors + news) for chance, rule, news in self.branches(n))
        return np.expm1(posteriors) + sum(onward)

    @property
    def entry_value(self) -> float:
        return self.walk.game.payoff(self.value(0, np.array([self.walk.game.start]))[0])


def _improved(walk: Walk, other: Rival, posteriors: Floats) -> tuple[Reply, Floats]:
    reply = Reply(walk, other, [walk.alone] * (len(posteriors) + 1))
    better, nudge = np.empty_like(posteriors), 1e-3 * min(walk.payoffs.scale, 1)
    for n, cutoff in reversed(list(enumerate(posteriors))):
        excess = sum(chance * walk.expected(rule, cutoff + news) for chance, rule, news in reply.branches(n))
        reply.rules[n] = Rule(cutoff, np.asarray(excess))
        here, higher = reply.value(n, np.array([cutoff, cutoff + nudge]))
        # The value is nearly linear in the odds, so the step is taken in them.
        step = -here * math.expm1(nudge) / (higher - here) if higher > here else -math.copysign(0.5, here)
        better[n] = cutoff + math.log1p(min(max(step, -0.9), 1))
    return reply, better


def _settled(walk: Walk, against: Callable[[Floats], Rival], posteriors: Floats, stages: int) -> Reply:
    """Anderson's acceleration of the rounds. Stages after the first `stages` count for what they can change."""
    importance = np.exp(-walk.game.forgetting * np.maximum(0, np.arange(len(posteriors)) - stages))
    tolerance = max(math.exp(-walk.efolds), 1e-14 / (1 - walk.game.delta))
    images, residuals = [], []
    for _ in range(MAX_ROUNDS):
        reply, better = _improved(walk, against(posteriors), posteriors)
        images.append(better)
        residuals.append((better - posteriors) * importance)
        if (residual := np.abs(residuals[-1]).max()) <= tolerance:
            return Reply(walk, reply.rival, reply.rules, float(residual))
        if not math.isfinite(residual):
            break
        past_residuals, past_images = (np.diff(past[-REMEMBERED_ROUNDS:], axis=0).T for past in (residuals, images))
        mixed = better - past_images @ np.linalg.lstsq(past_residuals, residuals[-1], rcond=1e-8)[0]
        # Extrapolation is not to be trusted at stages that had no weight in it.
        leash = np.abs(better - posteriors)
        posteriors = np.clip(mixed, better - leash, better + leash)
    raise NotConverged(f"best replies did not settle in {MAX_ROUNDS} rounds; try a larger p0 or a smaller delta")


def best_reply(walk: Walk, other: Rival) -> Reply:
    return _settled(walk, lambda _: other, np.full(len(other.stay), walk.alone.cutoff), len(other.stay))


def _symmetric(walk: Walk, stages: int, guess: Sequence[float]) -> Reply:
    horizon = stages + 2 + math.ceil(walk.efolds / walk.game.forgetting)
    posteriors = np.full(horizon + 1, walk.alone.cutoff)
    posteriors[: len(guess)] = guess[: horizon + 1]
    return _settled(walk, lambda y: rival(walk, horizon, lambda n, news: y[n] - news), posteriors, stages)


def _affordable(game: Game, stages: int, fine: bool, share: float = 1) -> tuple[Walk, float]:
    """The most accurate walk within the budget, and the share of the full number of e-folds that it has."""
    full = Walk(game, fine)
    headroom = max(0, game.start - full.alone.cutoff) + min(2 * game.payoffs.scale * math.sqrt(stages), stages)
    while (efolds := share * full.efolds) >= LEAST_EFOLDS:
        walk = Walk(game, fine, efolds, headroom)
        if (stages + efolds / game.forgetting) * (walk.entries + STAGE_OVERHEAD) <= MAX_WORK:
            return walk, share
        share *= 0.9
    raise NotConverged("the equilibrium needs too long a horizon or too large a grid; lower delta, sigma or stages")


def rough_equilibrium(game: Game, stages: int) -> Reply:
    return _symmetric(_affordable(game, stages, fine=False)[0], stages, [])


def equilibrium(game: Game, stages: int) -> tuple[Reply, Reply]:
    """A rough and a fine solution, which differ in grid, horizon and tolerance. Both hold up to `stages`."""
    fine_walk, share = _affordable(game, stages, fine=True)
    rough = _symmetric(_affordable(game, stages, False, share)[0], stages, [])
    return rough, _symmetric(fine_walk, stages, list(rough.posteriors))


def mixed_entry(reply: Reply) -> float | None:
    """The chance of a rival's entry that makes entering worth 0, where there is one. Entry itself tells nothing."""
    game = reply.walk.game
    alone, together = game.payoff(reply.walk.value_alone(game.start)), reply.entry_value
    return alone / (alone - together) if alone < 0 < together else None
