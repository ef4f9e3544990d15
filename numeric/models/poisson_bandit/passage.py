"""The continuous-time thresholds by first-passage probabilities, with no use of the HJB equation.

Under a cutoff rule, K players earn the risky flow until the belief has fallen by y to the cutoff, at time τ. Beliefs
fall continuously, so E[exp(-rτ)] = exp(-rate·y) in each state. A fall of one jump's length, which takes time t without
a success, ends after exactly n successes with Borel's probability

    exp(-(n + 1)λt) ((n + 1)λt)^n / (n + 1)!,

and the sum of these, discounted, gives the rate. Each threshold is where a player's last instant of experimenting just
pays for itself. The sums are in floats with an estimated error, which balls carry from there on.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from flint import arb, ctx

from numeric.models.poisson_bandit.game import Game
from numeric.roots import ball
from numeric.value import Bounded, NotConverged

MAX_TERMS = 400_000
TRUNCATION = 1e-20
ROUNDING = 2e-15
BITS = 320
HALVINGS = 70


def _discount_rate(game: Game, arrival: Fraction, players: int) -> arb:
    """-ln E[exp(-rτ)] per unit of fall, when successes arrive at rate `arrival` on each arm."""
    hazard = arrival + game.r / players
    if not game.lambda0:
        return ball(hazard / game.lambda1)
    time = game.jump / game.drift
    count = game.successes_remembered(-math.log(TRUNCATION)) + 1
    if count > MAX_TERMS:
        raise NotConverged(f"the first-passage sum needs over {MAX_TERMS} terms; raise r or move lambda0 from lambda1")
    n = np.arange(count)
    # Successive terms have the ratio λt·exp(-hazard·t)·(1 + 1/(n + 1))^n.
    ratios = math.log(arrival * time) - float(hazard) * time + n * np.log1p(1 / (n + 1))
    terms = np.exp(np.cumsum(ratios))
    log_total = math.log1p(terms.sum())
    error = ROUNDING * (log_total + (terms * (n + 1)) @ (1 + np.abs(ratios)) + float(hazard) * time) + TRUNCATION
    return arb(float(hazard) * time - log_total, error) / game.jump


@dataclass(frozen=True)
class _Team:
    """Players who all follow one cutoff rule."""

    good: arb
    bad: arb

    @staticmethod
    def of(game: Game, players: int) -> _Team:
        return _Team(_discount_rate(game, game.lambda1, players), _discount_rate(game, game.lambda0, players))

    def news(self, game: Game, position: arb, cutoff: arb) -> arb:
        """The arrival rate on one arm, times the net value after a success, over p·g."""
        if not game.lambda0:
            return ball(game.lambda1)
        fall = (position + ball(game.lambda1 / game.lambda0).log() - cutoff).max(0)
        good, bad = (-(-rate * fall).expm1() for rate in (self.good, self.bad))
        return ball(game.lambda1) * good - ball(game.lambda0) * (-position).exp() * bad


def _crossing(surplus: Callable[[arb], arb], low: arb, high: arb) -> arb:
    """Where `surplus` turns from surely negative to surely positive."""

    def edge(is_past: Callable[[arb], bool]) -> arb:
        left, right = low, high
        for _ in range(HALVINGS):
            middle = ((left + right) / 2).mid()
            left, right = (left, middle) if is_past(surplus(middle)) else (middle, right)
        return left.union(right)

    return edge(lambda value: not value < 0).union(edge(lambda value: value > 0))


def thresholds(game: Game) -> dict[str, Bounded]:
    """The decay rates of the option value, and the cutoffs of one player, of a planner and of the best equilibrium."""
    with ctx.workprec(BITS):
        one, everyone = _Team.of(game, 1), _Team.of(game, game.N)
        # Here even a success that made the good state certain would not pay for the experiment.
        hopeless = (-ball(2 + game.N * game.lambda1 / game.r).log()).mid()

        def surplus(team: _Team, players: int, position: arb) -> arb:
            return players * team.news(game, position, position) - ball(game.r) * (-position).expm1()

        alone = _crossing(lambda x: surplus(one, 1, x), hopeless, arb(0))
        planner = _crossing(lambda x: surplus(everyone, game.N, x), hopeless, arb(0))
        # A player who shirks still sees the others' successes, and is then left to herself.
        enforced = _crossing(
            lambda x: surplus(everyone, game.N, x) - (game.N - 1) * one.news(game, x, alone), hopeless, alone.upper()
        )
        positions = {"p_1_star": alone, "p_N_star": planner, "p_hat": enforced}
        balls = {"mu_1": one.bad, "mu_N": everyone.bad}
        balls |= {name: 1 / (1 + ball(game.gain / game.loss) * (-x).exp()) for name, x in positions.items()}
        return {name: replace(Bounded.of_ball(value), certified=False) for name, value in balls.items()}
