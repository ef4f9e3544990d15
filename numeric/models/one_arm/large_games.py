"""Many players: the cutoff at stage 1, and what the share of exits then tells.

In a symmetric equilibrium the stage-1 cutoff lies between those of two simpler players: one who is told the state at
stage 2, and one who counts the exits at stage 1 and then ignores the others.
"""

from __future__ import annotations

import math
from fractions import Fraction

import numpy as np
from flint import arb
from scipy.optimize import brentq
from scipy.special import gammaln

from numeric.models.one_arm.game import Game
from numeric.models.one_arm.payoffs import Floats
from numeric.models.one_arm.walk import ROUNDING, UNDERFLOW, Walk
from numeric.roots import ball, certified_root
from numeric.value import Bounded, NotConverged

DIGITS = 30
MAX_PLAYERS = 100_000
RIVAL_CUTOFFS_TRIED = 5


def cutoff_if_revealed(delta: Fraction, theta_high: Fraction, theta_low: Fraction) -> Bounded:
    """The belief at which staying is worth 0, if the state is announced one stage later."""

    def staying(p: arb) -> arb:
        high, low = (ball(theta + delta * max(Fraction(0), theta / (1 - delta))) for theta in (theta_high, theta_low))
        return p * high + (1 - p) * low

    return certified_root(staying, 0, 1, DIGITS)


def _log_chances(game: Game, cutoff: float, good: bool) -> tuple[Floats, Floats]:
    """Of leaving and of staying at stage 1."""
    leave, stay = (tail(cutoff - game.start, good) for tail in (game.payoffs.below, game.payoffs.above))
    with np.errstate(divide="ignore"):
        return (np.log(leave), np.log1p(-leave)) if leave < stay else (np.log1p(-stay), np.log(stay))


def _log_likelihood(game: Game, cutoff: float, good: bool, exits: Floats | float, rivals: float) -> Floats:
    leave, stay = _log_chances(game, cutoff, good)
    return exits * np.where(exits > 0, leave, 0) + (rivals - exits) * np.where(exits < rivals, stay, 0)


def public_news(game: Game, cutoff: float, exits: Floats | float, rivals: float) -> Floats:
    """The log-likelihood ratio of so many exits at stage 1, among rivals who use this cutoff; nan if impossible."""
    high, low = (_log_likelihood(game, cutoff, good, exits, rivals) for good in (True, False))
    with np.errstate(invalid="ignore"):
        return high - low


def critical_share(game: Game, cutoff: float) -> Bounded:
    """The share of exits at which the public news changes sign."""
    rarity = -float(np.min([_log_chances(game, cutoff, good) for good in (True, False)]))
    if rarity > -math.log(UNDERFLOW):
        raise NotConverged("an exit at stage 1 is impossible, sure, or too nearly so for floats; move p0 nearer pi_c")
    share = brentq(lambda rho: public_news(game, cutoff, rho, 1), 0, 1, xtol=1e-300, rtol=1e-15)
    sensitivity = (1 + rarity) * (1 + (1 + abs(cutoff) + abs(game.start)) / game.payoffs.scale)
    return Bounded.of(share, share * ROUNDING * sensitivity)


def _reply_to_count(walk: Walk, cutoff: float, rivals: int) -> float:
    game = walk.game
    exits = np.arange(rivals + 1.0)
    log_chances = _log_likelihood(game, cutoff, False, exits, rivals)
    log_chances += gammaln(rivals + 1) - gammaln(exits + 1) - gammaln(rivals - exits + 1)
    likely = log_chances > -walk.efolds - 5
    chances = np.exp(log_chances[likely])
    chances /= chances.sum()
    news = np.maximum(public_news(game, cutoff, exits[likely], rivals), -600)

    def staying(y: float) -> float:
        return math.expm1(y) + game.delta * float(chances @ walk.expected_at(walk.alone, y + news))

    return brentq(staying, math.log1p(-game.delta) - 1, walk.alone.cutoff + 0.1 * walk.payoffs.scale, xtol=1e-13)


def highest_first_cutoff(walk: Walk, lowest: float, players: int) -> float:
    """The counting player's cutoff, at its highest over a grid of the cutoffs that the others might use."""
    if players > MAX_PLAYERS:
        raise NotConverged(f"the count of exits is solved for at most {MAX_PLAYERS} players")
    others = np.linspace(lowest, walk.alone.cutoff, RIVAL_CUTOFFS_TRIED)
    return max(_reply_to_count(walk, cutoff, players - 1) for cutoff in others)
