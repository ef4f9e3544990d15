"""The search model of Esponda and Pouzo (2016, section 4.2), solved from its primitives.

Wages lie on a fine grid. Values are kept relative to that of a wage of 0, so they stay moderate as δ nears 1. Value
iteration is sped up by valuing each greedy policy exactly; if a last Bellman step moves relative values by r, they are
within span(r) / (1 - δ) of the grid's solution. The grid's own error is estimated by solving twice, with each cell's
wage at either end of its error bar: better offers can only raise the reservation wage.

The stationary law is that of the two-state chain of decisions, and the belief minimises the Kullback-Leibler
divergence of the believed transitions from the true ones, numerically.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from numeric.likelihood import least_divergence
from numeric.markov import exact_stationary_laws
from numeric.roots import hull
from numeric.value import Bounded, NotConverged

CELLS = 2**13
MAX_ROUNDS = 200
_DIGITS = 15
_ROUNDING = 64 * float(np.finfo(float).eps)
_DISTRIBUTION_ERROR = 1e-11  # What a distribution function computed in floats may be off by.


class Moves(NamedTuple):
    """The chances that tomorrow's wage is today's, a fresh draw, or 0."""

    keep: Fraction
    draw: Fraction
    nothing: Fraction


class Kernel(NamedTuple):
    rejecting: Moves
    accepting: Moves


def kernel(firing: Fraction, offer: Fraction, firing_and_offer: Fraction) -> Kernel:
    return Kernel(Moves(Fraction(0), offer, 1 - offer), Moves(1 - firing, firing_and_offer, firing - firing_and_offer))


class WageGrid:
    """Cells with their masses and mean wages, from a distribution function on arrays."""

    def __init__(self, distribution: Callable[[np.ndarray], np.ndarray]) -> None:
        self._distribution = distribution
        # Cells shrink towards the ends, where a density may be unbounded.
        points = np.sin(np.linspace(0, np.pi / 2, 2 * CELLS + 1)) ** 2
        edges, values = points[::2], distribution(points[::2])
        centres, self.widths = (edges[:-1] + edges[1:]) / 2, np.diff(edges)
        self.masses = np.maximum(np.diff(values), 0)
        # Simpson's correction to a cell's centre; four times its size serves as the error bar.
        bend = (values[:-1] + values[1:]) / 2 - distribution(centres)
        shift = np.divide(bend, self.masses, out=np.zeros(CELLS), where=self.masses > 0) * self.widths * 2 / 3
        self.lowest = np.clip(centres + shift - 4 * abs(shift), edges[:-1], edges[1:])
        self.highest = np.clip(centres + shift + 4 * abs(shift), edges[:-1], edges[1:])
        # A threshold inside a cell lets the worker pick among its wages, which a single wage does not.
        self.unseen_surplus = float((self.masses * self.widths).max()) / 2 + _DISTRIBUTION_ERROR

    def chance_above(self, wage: Fraction) -> tuple[Fraction, Fraction]:
        """Bounds on the chance that an offer is above the wage."""
        around = np.clip([np.nextafter(float(wage), 2), np.nextafter(float(wage), -1)], 0, 1)
        lower, upper = np.clip(1 - self._distribution(around) + [-_DISTRIBUTION_ERROR, _DISTRIBUTION_ERROR], 0, 1)
        return Fraction(lower), Fraction(upper)


def _threshold(moves: Kernel, discount: Fraction, wages: np.ndarray, masses: np.ndarray, bonus: float) -> Bounded:
    """The wage at which accepting is as good as rejecting, if a draw is worth `bonus` wages more than the grid says."""
    keep, leak = float(discount * moves.accepting.keep), float(1 - discount * moves.accepting.keep)
    forgone = float(discount * (moves.rejecting.draw - moves.accepting.draw))
    if float(1 - discount) < _ROUNDING:
        return Bounded.of(0.5, 0.5)
    accepted = np.ones(len(wages), dtype=bool)
    for _ in range(MAX_ROUNDS):
        draw_value = (masses[accepted] @ wages[accepted] + bonus) / (leak + forgone * masses[accepted].sum())
        values = np.where(accepted, (wages - forgone * draw_value) / leak, 0)
        cost = forgone * (masses @ values + bonus / leak)
        improved = np.maximum(wages + keep * values - cost, 0)
        if np.array_equal(greedy := accepted & (improved > 0), accepted):
            residual = np.ptp(np.append(improved - values, 0)) + _ROUNDING * (1 + values.max())
            return Bounded.of(cost, forgone * residual / float(1 - discount) + np.finfo(float).tiny)
        accepted = greedy
    raise NotConverged("value iteration did not settle; move the discount factor away from 1")


def best_reply(moves: Kernel, discount: Fraction, grid: WageGrid) -> Bounded:
    """The reservation wage of a worker who believes that wages move by `moves`."""
    return hull(
        _threshold(moves, discount, grid.lowest, grid.masses, -_DISTRIBUTION_ERROR),
        _threshold(moves, discount, grid.highest, grid.masses, grid.unseen_surplus),
    )


class Consequences(NamedTuple):
    """What follows from keeping to a reservation wage."""

    rejection_rate: Bounded
    belief: Bounded
    best_reply: Bounded


@dataclass(frozen=True)
class JobSearch:
    discount: Fraction
    truth: Kernel
    grid: WageGrid

    def _believed(self, theta: Fraction) -> Kernel:
        firing = 1 - self.truth.accepting.keep
        return kernel(firing, theta, firing * theta)

    def _decision_law(self, acceptable: Fraction) -> list[Fraction]:
        employed = [moves.keep + moves.draw * acceptable for moves in self.truth]
        return exact_stationary_laws([[1 - chance, chance] for chance in employed])[0]

    def belief(self, law: list[Fraction]) -> Bounded:
        """The best-fitting chance of an offer, given the shares of rejecting and accepting."""
        by_decision = zip(law, self.truth, self._believed(Fraction(0)), self._believed(Fraction(1)), strict=True)
        outcomes = [(share * p, a, b) for share, *moves in by_decision for p, a, b in zip(*moves, strict=True)]
        return least_divergence(outcomes, _DIGITS)

    def consequences(self, wage: Fraction) -> Consequences:
        laws = [self._decision_law(chance) for chance in self.grid.chance_above(wage)]
        belief = hull(*map(self.belief, laws))
        ends = belief.value - belief.error, min(belief.value + belief.error, Fraction(1))
        return Consequences(
            hull(*(Bounded.of(law[0], 0) for law in laws)),
            belief,
            hull(*(best_reply(self._believed(theta), self.discount, self.grid) for theta in ends)),
        )

    def crossings(self, wages: list[Fraction]) -> list[tuple[Fraction, Fraction]]:
        """The intervals between the given wages across which the best reply surely crosses the wage."""
        found, last = [], None
        for wage in sorted(wages):
            reply = self.consequences(wage).best_reply
            if abs(reply.value - wage) > reply.error:
                if last and last[1] != (reply.value > wage):
                    found.append((last[0], wage))
                last = wage, reply.value > wage
        return found
