"""MDPs and stationary laws of 2,000 states, beside QuantEcon.

Both sides get the same arrays and are warm. The MDP objects are built outside the clock. The peer's time is that of
its fastest method among those that reach the accuracy asked, and each side's answer is checked before it counts.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import sparse

from numeric.markov import stationary_laws
from numeric.mdp import MDP, solve

STATES = 2000
ACTIONS = 5
VALUE_ERROR = 1e-6
LAW_ERROR = 1e-12
TARGET = 2.0
Row = tuple[str, float, str, float, float]


def _timed(work: Callable[[], Any]) -> tuple[float, Any]:
    """The least CPU time over about half a second of runs, and over at least two unless they are very slow."""
    times: list[float] = []
    while sum(times) < (4 if len(times) < 2 else 0.5) and len(times) < 1000:
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return min(times), result


def _normalised(weights: Any) -> Any:
    sums = np.asarray(weights.sum(axis=1)).reshape(-1, 1)
    return sparse.csr_matrix(weights.multiply(1 / sums)) if sparse.issparse(weights) else weights / sums


def _dense(random: np.random.Generator, rows: int) -> np.ndarray:
    return _normalised(random.random((rows, STATES)))


def _in_blocks(random: np.random.Generator, rows: int, link: float) -> np.ndarray:
    """Ten groups of states, joined only by moves that are `link` times as likely as the others."""
    same = (np.arange(rows) * 10 // rows)[:, None] == np.arange(STATES) * 10 // STATES
    return _normalised(random.random((rows, STATES)) * np.where(same, 1, link))


def _sparse(random: np.random.Generator, targets: np.ndarray) -> Any:
    rows, width = targets.shape
    starts = np.arange(rows + 1) * width
    return _normalised(sparse.csr_matrix((random.random(targets.size), targets.ravel(), starts), (rows, STATES)))


def _scattered(random: np.random.Generator, rows: int) -> Any:
    return _sparse(random, np.array([random.choice(STATES, 5, replace=False) for _ in range(rows)]))


def _banded(random: np.random.Generator, rows: int) -> Any:
    nearby = (np.arange(rows) * STATES // rows - 2).clip(0, STATES - 5)
    return _sparse(random, nearby[:, None] + np.arange(5))


def _mdp_row(kind: str, rewards: np.ndarray, transitions: Any, discount: float) -> Row:
    from quantecon.markov import DiscreteDP

    states, actions = np.divmod(np.arange(len(rewards)), ACTIONS)
    ours, peer = (
        MDP(rewards, transitions, states, discount),
        DiscreteDP(rewards, transitions, discount, states, actions),
    )
    seconds, solution = _timed(lambda: solve(ours, VALUE_ERROR))
    exact_seconds, exact = _timed(lambda: peer.solve("policy_iteration", max_iter=10_000))
    if np.abs(solution.values - exact.v).max() > VALUE_ERROR:
        raise AssertionError(f"wrong values on the {kind} MDP")
    times = {"policy iteration": exact_seconds}
    # Plain value iteration is never the fastest: it is the modified method with no inner steps and a looser bound.
    inner_seconds, inner = _timed(lambda: peer.solve("mpi", epsilon=2 * VALUE_ERROR, max_iter=250))
    if np.abs(inner.v - exact.v).max() <= VALUE_ERROR:
        times["modified policy iteration"] = inner_seconds
    best = min(times, key=times.__getitem__)
    return f"MDP, {kind}, δ = {discount}", seconds, f"QuantEcon {best}", times[best], TARGET


def _law_row(kind: str, chain: Any) -> Row:
    from quantecon import MarkovChain

    seconds, ours = _timed(lambda: stationary_laws(chain))
    peer_seconds, theirs = _timed(lambda: MarkovChain(chain).stationary_distributions)
    if not np.allclose(ours, theirs, rtol=LAW_ERROR, atol=0):
        raise AssertionError(f"wrong law on the {kind} chain")
    return f"Stationary law, {kind}", seconds, "QuantEcon", peer_seconds, TARGET


def rows() -> Iterator[Row]:
    """(work, our seconds, peer's name, peer's seconds, target ratio)."""
    random = np.random.default_rng(0)
    kinds: dict[str, Callable[[int], Any]] = {
        "dense": lambda count: _dense(random, count),
        "dense, nearly decomposable": lambda count: _in_blocks(random, count, 1e-9),
        "sparse": lambda count: _scattered(random, count),
        "sparse, banded": lambda count: _banded(random, count),
    }
    for kind, make in kinds.items():
        rewards, transitions = random.random(STATES * ACTIONS), make(STATES * ACTIONS)
        for discount in (0.95, 0.999):
            yield _mdp_row(kind, rewards, transitions, discount)
        yield _law_row(kind, make(STATES))
