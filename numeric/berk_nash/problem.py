"""A finite subjective MDP: a true kernel Q, payoffs π(s, x, s'), a discount factor δ, and the agent's models Q_θ.

Strategies σ(x | s) and outcome distributions m(s, x) are vectors over the feasible pairs. A tremble ε restricts
strategies to σ ≥ ε.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from numeric.berk_nash.families import BITS, Family, Point, balls
from numeric.markov import exact_stationary_laws
from numeric.mdp import solve_exact
from numeric.precision import precision
from numeric.rational_matrix import Rational, solve_linear

Belief = tuple[tuple[Point, Fraction], ...]


@dataclass(frozen=True)
class Profile:
    """A strategy, a distribution of outcomes, and a belief: points of Θ with their probabilities."""

    strategy: tuple[Fraction, ...]
    outcomes: tuple[Fraction, ...]
    belief: Belief


@dataclass(frozen=True, eq=False)
class SubjectiveMDP:
    """`pairs` holds (number of the state, name of the action), in the order of the states. The arrays are exact."""

    states: tuple[str, ...]
    pairs: tuple[tuple[int, str], ...]
    truth: np.ndarray
    payoffs: np.ndarray
    discount: Fraction
    family: Family

    @cached_property
    def origin(self) -> np.ndarray:
        """Each pair's state."""
        return np.array([state for state, _ in self.pairs])

    @cached_property
    def first(self) -> np.ndarray:
        """Each state's first pair."""
        return np.searchsorted(self.origin, np.arange(len(self.states)))

    @cached_property
    def float_truth(self) -> np.ndarray:
        return self.truth.astype(float)

    @cached_property
    def payoff_span(self) -> Fraction:
        return Fraction(self.payoffs.max() - self.payoffs.min())

    @cached_property
    def unit_payoffs(self) -> np.ndarray:
        """The payoffs scaled to [0, 1], which leaves every choice as it was."""
        return (self.payoffs - self.payoffs.min()) / (self.payoff_span or Fraction(1))

    def pair_name(self, pair: int) -> str:
        state, action = self.pairs[pair]
        return f"({self.states[state]}, {action})"

    def by_state(self, rows: Any) -> list[np.ndarray]:
        return np.split(np.asarray(rows), self.first[1:])

    def state_sums(self, rows: np.ndarray, axis: int = 0) -> np.ndarray:
        return np.add.reduceat(rows, self.first, axis=axis)

    def believed_kernel(self, belief: Belief) -> np.ndarray:
        kernels = [self.family.kernel(point) for point, _ in belief]
        weights = np.array([weight for _, weight in belief], dtype=object)
        if all(isinstance(entry, Rational) for kernel in kernels for entry in kernel.flat):
            return np.tensordot(weights, np.array(kernels), 1)
        with precision(BITS):
            return np.tensordot(balls(weights), balls(np.array(kernels)), 1)

    def plan(self, kernel: np.ndarray, tremble: Rational = 0) -> tuple[np.ndarray, np.ndarray]:
        """Under a rational kernel: the value of each state, and that of each pair with optimal play afterwards."""

        def trembling(rows: np.ndarray) -> list[Any]:
            groups = self.by_state(rows)
            return [(1 - len(g) * tremble) * g + tremble * g.sum(axis=0) for g in groups] if tremble else groups

        rewards = (kernel * self.payoffs).sum(axis=1)
        solution = solve_exact(trembling(rewards), trembling(kernel), self.discount)
        values = np.array(solution.values, dtype=object)
        if tremble:
            return values, rewards + self.discount * (kernel @ values)
        return values, np.array([worth for row in solution.action_values for worth in row], dtype=object)

    def strategy_values(self, kernel: np.ndarray, strategy: np.ndarray) -> np.ndarray:
        """Under a rational kernel, the value at each state of following a strategy for ever."""
        system = np.eye(len(self.states), dtype=int) - self.discount * self.state_sums(strategy[:, None] * kernel)
        rewards = self.state_sums(strategy * (kernel * self.payoffs).sum(axis=1))
        return np.array(solve_linear(system.tolist(), rewards.tolist()), dtype=object)

    def outcome_chain(self, strategy: Any) -> np.ndarray:
        """M(s', x' | s, x) = σ(x' | s') Q(s' | s, x)."""
        return self.truth[:, self.origin] * np.asarray(strategy, dtype=object)

    def stationary_outcomes(self, strategy: Any) -> list[np.ndarray]:
        """The extreme stationary distributions of a strategy: one for each closed class of states."""
        strategy = np.asarray(strategy, dtype=object)
        laws = exact_stationary_laws(self.state_sums(strategy[:, None] * self.truth))
        return [np.array(law, dtype=object)[self.origin] * strategy for law in laws]
