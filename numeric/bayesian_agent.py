"""An agent who learns: the Bellman equation with the belief as a state (Esponda and Pouzo, 2016, equation 12).

    W(s, μ) = max over x of Σ Q_μ(s' | s, x) [π(s, x, s') + δ W(s', B(s, x, s', μ))],   B being Bayes' rule.

W is at most the value of being told θ, and at least that of any strategy that ignores the evidence. Looking further
ahead before using these bounds closes them by a factor δ for each period, and at once when nothing is left to learn.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from numeric.berk_nash.families import Point, centres
from numeric.berk_nash.problem import SubjectiveMDP
from numeric.rational_matrix import Rational
from numeric.value import Bounded

MAX_WORK = 60_000  # Posteriors times the points that each has, in one exact evaluation.
MAX_DEPTH = 200
Policy = Callable[[int, np.ndarray], ArrayLike]  # A state and a belief give the probabilities of its actions.


class _OutOfWork(Exception):
    pass


class BayesianAgent:
    """Beliefs are vectors of probabilities on the given points of Θ: Fractions, or floats if `exact` is off."""

    def __init__(self, problem: SubjectiveMDP, points: Sequence[Point], exact: bool = True) -> None:
        self.problem, self.pairs = problem, problem.by_state(range(len(problem.pairs)))
        kernels = np.array([centres(problem.family.kernel(point)) for point in points])
        plans = [problem.plan(kernel) for kernel in kernels]
        policies = {tuple(pairs[worth[pairs].argmax()] for pairs in self.pairs) for _, worth in plans}
        strategies = [np.bincount(policy, minlength=len(problem.pairs)).astype(object) for policy in sorted(policies)]
        fixed = [[problem.strategy_values(kernel, strategy) for kernel in kernels] for strategy in strategies]
        kind = object if exact else float
        self.kernels, self._payoffs = kernels.astype(kind), problem.payoffs.astype(kind)
        self._informed, self._fixed = np.array([values for values, _ in plans], kind), np.array(fixed, kind)
        self._discount: Any = problem.discount if exact else float(problem.discount)
        self._known: dict[tuple[Any, ...], np.ndarray] = {}
        self._work: float = np.inf

    def update(self, belief: np.ndarray, pair: int, state: int) -> np.ndarray:
        """Bayes' rule. After a transition that the belief rules out, it is left as it was."""
        joint = belief * self.kernels[:, pair, state]
        return joint / total if (total := joint.sum()) else belief

    def bounds(self, state: int, belief: np.ndarray, depth: int) -> np.ndarray:
        """A lower and an upper bound on W, from looking `depth` periods ahead."""
        key = (state, depth, *belief)
        if key not in self._known:
            self._work -= len(belief)
            if self._work < 0:
                raise _OutOfWork
            found = np.array([(self._fixed[:, :, state] @ belief).max(), self._informed[:, state] @ belief])
            if depth and found[0] < found[1]:
                found = np.max([self.pair_bounds(pair, belief, depth - 1) for pair in self.pairs[state]], axis=0)
            self._known[key] = found
        return self._known[key]

    def _future(self, pair: int, belief: np.ndarray, depth: int) -> np.ndarray:
        chances = belief @ self.kernels[:, pair]
        return np.sum([p * self.bounds(s, self.update(belief, pair, s), depth) for s, p in enumerate(chances) if p], 0)

    def pair_bounds(self, pair: int, belief: np.ndarray, depth: int) -> np.ndarray:
        """Bounds on the value of an action, with optimal play afterwards."""
        return belief @ self.kernels[:, pair] @ self._payoffs[pair] + self._discount * self._future(pair, belief, depth)

    def prospects(self, belief: Sequence[Rational], tolerance: Rational = 0, work: int = MAX_WORK) -> Prospects:
        """Everything at one belief, looking ahead until the bounds are within `tolerance` or the work is spent."""
        weights, pairs = np.array([Fraction(weight) for weight in belief]), range(len(self.problem.pairs))
        self._work = np.inf
        futures = np.array([self._future(pair, weights, 0) for pair in pairs])
        self._work, depth = work, 1
        try:
            while depth <= MAX_DEPTH and (futures[:, 1] - futures[:, 0]).max() > tolerance:
                futures = np.array([self._future(pair, weights, depth) for pair in pairs])
                depth += 1 + depth // 3
        except _OutOfWork:
            pass
        self._work = np.inf
        kernel = np.tensordot(weights, self.kernels, 1)
        worth = (kernel * self._payoffs).sum(axis=1)[:, None] + self._discount * futures
        gains = futures - (kernel @ self.problem.plan(kernel)[0])[:, None]
        return Prospects._make(
            [Bounded(Fraction(low + high, 2), Fraction(high - low, 2)) for low, high in rows]
            for rows in (np.maximum.reduceat(worth, self.problem.first), worth, gains)
        )

    def policy(self, depth: int = 0) -> Policy:
        """Takes the action with the best lower bound, looking `depth` periods beyond the next. Optimal if δ = 0."""

        def choose(state: int, belief: np.ndarray) -> list[float]:
            self._known.clear()
            worth = [self.pair_bounds(pair, belief, depth)[0] for pair in self.pairs[state]]
            return np.eye(len(worth))[np.argmax(worth)].tolist()

        return choose


class Prospects(NamedTuple):
    """W by state; and by pair, the action's value and the value of experimentation, E W(S', μ') - E V_μ(S')."""

    values: list[Bounded]
    pair_values: list[Bounded]
    experimentation: list[Bounded]


class Path(NamedTuple):
    """In each period: the pair chosen, the state that followed, and the logarithm of the belief held after it."""

    pairs: np.ndarray
    states: np.ndarray
    log_beliefs: np.ndarray


def simulate(agent: BayesianAgent, prior: Any, policy: Policy, periods: int, seed: int = 0, state: int = 0) -> Path:
    """A history under the true kernel. Beliefs are kept as logarithms, so that a point can return from underflow."""
    moves = agent.problem.float_truth.cumsum(axis=1)
    with np.errstate(divide="ignore"):
        evidence, logs = np.log(agent.kernels.astype(float)), np.log(np.array(prior, dtype=float))
    path = Path(np.empty(periods, dtype=int), np.empty(periods, dtype=int), np.empty((periods, len(logs))))
    for period, (choice, chance) in enumerate(np.random.default_rng(seed).random((periods, 2))):
        odds = np.cumsum(policy(state, np.exp(logs)))
        pair = agent.pairs[state][odds.searchsorted(choice * odds[-1], "right")]
        state = int(moves[pair].searchsorted(chance * moves[pair, -1], "right"))
        joint = logs + evidence[:, pair, state]
        if (total := np.logaddexp.reduce(joint)) > -np.inf:
            logs = joint - total
        path.pairs[period], path.states[period], path.log_beliefs[period] = pair, state, logs
    return path
