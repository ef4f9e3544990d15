"""Finite discounted Markov decision processes: V(s) = max over x of r(s, x) + δ Σ Q(s' | s, x) V(s').

`solve_exact` is policy iteration on rationals. `solve` is modified policy iteration in floats, and its error bound is
MacQueen's (1966): for any h, with T the Bellman operator and d = Th - h,

    Th + δ/(1-δ) min d  ≤  V  ≤  Th + δ/(1-δ) max d.

So only differences between states need to converge, which they do at the chain's rate of mixing even if δ is near 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq_mat

from numeric.markov import row_error
from numeric.policy_values import PolicyValues, picked_product
from numeric.rational_matrix import Rational, rational_matrix
from numeric.value import NotConverged, exact

MAX_ROUNDS = 10_000
_ROUNDING = float(np.finfo(float).eps)


@dataclass(frozen=True)
class ExactSolution:
    """`action_values[s][x]` is the value of taking x at s, and acting optimally afterwards."""

    values: list[Fraction]
    action_values: list[list[Fraction]]

    @property
    def optimal(self) -> list[list[int]]:
        """Every optimal action at each state."""
        pairs = zip(self.action_values, self.values, strict=True)
        return [[action for action, worth in enumerate(row) if worth == best] for row, best in pairs]


def solve_exact(
    rewards: Sequence[Sequence[Rational]], transitions: Sequence[Sequence[Sequence[Rational]]], discount: Rational
) -> ExactSolution:
    """From `rewards[s][x]` and `transitions[s][x][s']`. States may differ in their number of actions."""
    _check_discount(discount)
    states = range(len(rewards))
    flows = [rational_matrix([[reward] for reward in row]) for row in rewards]
    moves = [rational_matrix(rows) * rational_matrix([[discount]])[0, 0] for rows in transitions]
    policy = [max(range(len(row)), key=row.__getitem__) for row in rewards]
    while True:
        system = fmpq_mat([[int(s == t) - moves[s][policy[s], t] for t in states] for s in states])
        values = system.solve(fmpq_mat([[flows[s][policy[s], 0]] for s in states]))
        worth = [(flows[s] + moves[s] * values).entries() for s in states]
        if all(max(worth[s]) == values[s, 0] for s in states):
            return ExactSolution(list(map(exact, values.entries())), [list(map(exact, row)) for row in worth])
        policy = [row.index(max(row)) for row in worth]


def _check_discount(discount: Rational | float) -> None:
    if not 0 <= discount < 1:
        raise ValueError("the discount factor must be in [0, 1)")


class MDP:
    """One reward and one row of a dense or sparse matrix for each feasible pair; `states` gives each pair's state.

    The pairs come in the order of their states. Rows that miss 1 by rounding are taken as scaled to sum to 1.
    """

    def __init__(self, rewards: Any, transitions: Any, states: Any, discount: float) -> None:
        _check_discount(discount)
        self.sparse = hasattr(transitions, "tocsr")
        self.transitions: Any = (
            transitions.tocsr().astype(float) if self.sparse else np.asarray(transitions, dtype=float)
        )
        self.rewards, self.states, self.discount = np.asarray(rewards, dtype=float), np.asarray(states), float(discount)
        pairs, self.size = self.transitions.shape
        if self.rewards.shape != (pairs,) or self.states.shape != (pairs,) or not np.isfinite(self.rewards).all():
            raise ValueError("give one finite reward and one state for each row of transitions")
        if (np.diff(self.states) < 0).any() or not np.array_equal(np.unique(self.states), np.arange(self.size)):
            raise ValueError("every state needs an action, and the pairs must come in the order of their states")
        self.first = np.searchsorted(self.states, np.arange(self.size))
        terms = int(np.diff(transitions.tocsr().indptr).max()) if self.sparse else self.size
        self.rounding = row_error(self.transitions) + (terms + 8) * _ROUNDING
        self.actions = np.arange(pairs) - self.first[self.states]
        self.same_choice = np.array_equal(self.first * self.size, np.arange(self.size) * pairs)

    @staticmethod
    def of_tables(rewards: Any, transitions: Any, discount: float) -> MDP:
        """From `rewards[s, x]` and `transitions[s, x, s']`. A reward of -inf marks an infeasible action."""
        rewards, transitions = np.asarray(rewards, dtype=float), np.asarray(transitions, dtype=float)
        feasible = rewards != -np.inf
        rows = transitions.reshape(-1, len(rewards)) if feasible.all() else transitions[feasible]
        states, actions = np.nonzero(feasible)
        mdp = MDP(rewards[feasible], rows, states, discount)
        mdp.actions = actions
        return mdp

    def best_pairs(self, worth: np.ndarray) -> np.ndarray:
        """At each state, the first pair of greatest worth."""
        if self.same_choice:
            return self.first + worth.reshape(self.size, -1).argmax(axis=1)
        best = np.flatnonzero(worth == np.maximum.reduceat(worth, self.first)[self.states])
        return best if len(best) == self.size else best[np.searchsorted(best, self.first)]


@dataclass(frozen=True)
class Solution:
    """Each value is within `error` of the true one, rounding included. `policy` loses at most twice `error`."""

    values: np.ndarray
    policy: np.ndarray
    error: float


def solve(mdp: MDP, tolerance: float | None = None) -> Solution:
    """`tolerance` bounds the values' absolute error. By default it is 1e-9 of max |r| / (1 - δ)."""
    discount, scale = mdp.discount, float(np.abs(mdp.rewards).max())
    tolerance = 1e-9 * scale / (1 - discount) if tolerance is None else tolerance
    patience = discount / (1 - discount)
    policy = PolicyValues(mdp.rewards, mdp.transitions, discount)
    relative, worth, rounding = np.zeros(mdp.size), mdp.rewards.copy(), 8 * _ROUNDING * scale
    least, stalls = np.inf, 0
    for _ in range(MAX_ROUNDS):
        pairs = mdp.best_pairs(worth)
        improved = worth[pairs]
        change = improved - relative
        low, high = change.min(), change.max()
        noise = rounding / (1 - discount)
        error = float(patience * (high - low) / 2 + noise)
        if error <= tolerance:
            return Solution(improved + patience * (low + high) / 2, mdp.actions[pairs], error)
        moved = policy.switch_to(pairs) / mdp.size
        stalls += error >= least and (not moved or error < 100 * noise)
        least = min(least, error)
        if stalls > 3:
            raise NotConverged(f"rounding allows an error bound of only {least:.2g}; loosen it, or use solve_exact")
        # A policy that is still changing is not worth evaluating closely.
        goal = max(tolerance / max(patience, 1) / 4**stalls, (high - low) * min(moved, 0.1))
        updated = policy.values(improved, goal)
        updated -= (updated.max() + updated.min()) / 2
        rounding += mdp.rounding * np.abs(updated).max()
        ceiling_rise = discount * (updated - relative).max() + rounding
        relative, rounding = updated, mdp.rounding * np.abs(updated).max() + 8 * _ROUNDING * scale
        worth = _worth(mdp, policy, relative, worth, ceiling_rise)
    raise NotConverged(f"no convergence in {MAX_ROUNDS} rounds; loosen the tolerance")


def _worth(mdp: MDP, policy: PolicyValues, values: np.ndarray, before: np.ndarray, rise: float) -> np.ndarray:
    """r + δ Q values; or just an upper bound, `before + rise`, for a pair where that is below the policy's own."""
    discounted = mdp.discount * values
    if not mdp.sparse:
        worth = before + rise
        worth[policy.pairs] = -np.inf
        own = policy.step(values)
        rivals = np.flatnonzero(worth >= own[mdp.states])
        if len(rivals) < len(worth) // 3:
            worth[policy.pairs] = own
            worth[rivals] = mdp.rewards[rivals] + picked_product(mdp.transitions, rivals, discounted)
            return worth
    worth = mdp.transitions @ discounted
    worth += mdp.rewards
    return worth
