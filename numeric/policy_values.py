"""The values of a policy up to a constant: h = r + δ P h + c.

Iterating h ← r + δ P h converges at the chain's rate of mixing, so it is tried first. Where that is slow, a dense
chain goes to GMRES, which is quick if only a few modes are slow, and the rest to elimination.
These values are only guesses: the caller bounds the error.
"""

from __future__ import annotations

from typing import Any

import numpy as np

_KRYLOV_STEPS = 40
_NARROW_BAND = 64
_ENTRIES_IN_CACHE = 1 << 15


def picked_product(rows: np.ndarray, picks: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """`rows[picks] @ vector`, without a copy of the rows that is too large for the cache."""
    product = np.empty(len(picks))
    batch = _ENTRIES_IN_CACHE // len(vector) + 1
    for start in range(0, len(picks), batch):
        product[start : start + batch] = rows[picks[start : start + batch]] @ vector
    return product


class PolicyValues:
    """Holds the rows that the current policy picks, and copies only those that change."""

    def __init__(self, rewards: np.ndarray, transitions: Any, discount: float) -> None:
        self._all_rewards, self._all_rows, self._discount = rewards, transitions, discount
        self._dense = isinstance(transitions, np.ndarray)
        lengths = np.empty(0) if self._dense else np.diff(transitions.indptr)
        self._row_length = int(lengths[0]) if len(lengths) and (lengths == lengths[0]).all() else 0
        self.pairs = np.full(transitions.shape[1], -1)
        self._chain: Any = None
        self._methods = [self._iterate, *([self._krylov] if self._dense else [])]

    def switch_to(self, pairs: np.ndarray) -> int:
        """Returns the number of states whose action changes."""
        changed = np.flatnonzero(pairs != self.pairs)
        rows, chain = self._all_rows, self._chain
        if self._dense:
            if chain is not None:
                chain[changed] = rows[pairs[changed]]
        elif chain is not None and self._row_length:
            for mine, theirs in ((chain.data, rows.data), (chain.indices, rows.indices)):
                picked = theirs.reshape(-1, self._row_length).take(pairs[changed], axis=0)
                mine.reshape(-1, self._row_length)[changed] = picked
        elif len(changed):
            self._chain = rows[pairs]
        self.pairs, self._rewards = pairs, self._all_rewards[pairs]
        return len(changed)

    def step(self, values: np.ndarray) -> np.ndarray:
        result = picked_product(self._all_rows, self.pairs, values) if self._chain is None else self._chain @ values
        result *= self._discount
        result += self._rewards
        return result

    def values(self, start: np.ndarray, goal: float) -> np.ndarray:
        """Values that one more step would change by amounts within about `goal` of each other."""
        while self._methods:
            if (found := self._methods[0](start, goal)) is not None:
                return found
            del self._methods[0]
            if self._chain is None:  # Only with many steps ahead does a dense copy repay its cost.
                self._chain = self._all_rows[self.pairs]
        return self._eliminate()

    def _iterate(self, values: np.ndarray, goal: float) -> np.ndarray | None:
        # A dense step costs far more than the test after it, and a sparse one about the same.
        stride, slow = (1, 0.6) if self._dense else (3, 0.9)
        last = np.inf
        while True:
            for _ in range(stride):
                before, values = values, self.step(values)
            change = values - before
            spread = change.max() - change.min()
            rate = min((spread / last) ** (1 / stride), 1) if last < np.inf else 1
            if spread * rate <= goal:
                return values
            if last < np.inf and rate > slow:
                return None
            last = spread

    def _krylov(self, start: np.ndarray, goal: float) -> np.ndarray | None:
        from scipy.sparse.linalg import LinearOperator, gmres

        def centred(values: np.ndarray) -> np.ndarray:
            return values - values.mean()

        operator = LinearOperator(
            self._chain.shape, lambda values: centred(values - self._discount * (self._chain @ values)), dtype=float
        )
        found, failed = gmres(
            operator, centred(self._rewards), centred(start), rtol=0, atol=goal, restart=_KRYLOV_STEPS, maxiter=1
        )
        return None if failed else found

    def _eliminate(self) -> np.ndarray:
        size, chain = len(self.pairs), self._chain
        if self._dense:
            return np.linalg.solve(np.eye(size) - self._discount * chain, self._rewards)
        offsets = np.repeat(np.arange(size), np.diff(chain.indptr)) - chain.indices
        below, above = max(int(offsets.max()), 0), max(-int(offsets.min()), 0)
        if below + above < _NARROW_BAND:
            from scipy.linalg import solve_banded

            places = (above + offsets) * size + chain.indices
            bands = np.bincount(places, -self._discount * chain.data, (below + above + 1) * size).reshape(-1, size)
            bands[above] += 1
            return solve_banded((below, above), bands, self._rewards, overwrite_ab=True, check_finite=False)
        from scipy.sparse import identity
        from scipy.sparse.linalg import splu

        # The transpose is already in the column form that SuperLU wants.
        system = (identity(size, format="csr") - self._discount * chain).T
        return splu(system).solve(self._rewards, trans="T")
