"""All stationary laws of a finite Markov chain.

Each closed communicating class carries exactly one law with m P = m, and every stationary law is a mixture of these.

In floats they come from state reduction (Grassmann, Taksar and Heyman, 1985). Watching the chain only outside a set B
gives the chain P_AA + P_AB N P_BA on the rest A, where N = (I - P_BB)^-1 counts visits to B; and m_B = m_A P_AB N.
With 1 - P_ii always taken as the sum of the other entries in its row, nothing is ever subtracted. So each probability
has a small relative error, however tiny it is and however nearly the chain decomposes.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from numeric.rational_matrix import Rational, solve_linear
from numeric.value import NotConverged

BLOCK = 192  # States removed at once: enough for matrix products to do nearly all the work.
BALANCE_TOLERANCE = 1e-11
MAX_DENSE_STATES = 12_000
_ROW_TOLERANCE = 1e-9
_TINY = 1e-290  # Below this, a float has begun to lose digits to underflow.


def reachable(support: Any) -> np.ndarray:
    """Entry (i, j) says whether j can follow i after no or more steps. For small dense chains."""
    reach = np.asarray(support, dtype=bool) | np.eye(len(support), dtype=bool)
    while not np.array_equal(further := reach @ reach, reach):
        reach = further
    return reach


def closed_classes(chain: Any) -> list[list[int]]:
    """The recurrent classes of a dense or sparse matrix, ordered by their first states."""
    support = (chain if hasattr(chain, "tocsr") else np.asarray(chain)) != 0
    size = support.shape[0]
    if isinstance(support, np.ndarray):
        if np.count_nonzero(support) - np.count_nonzero(support.diagonal()) == size * (size - 1):
            return [list(range(size))]
        if size <= 32:
            reach = reachable(support)
            recurrent = np.flatnonzero((reach <= reach.T).all(axis=1))
            return [np.flatnonzero(reach[i]).tolist() for i in recurrent if reach[i].argmax() == i]
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    graph = csr_array(support)
    count, labels = connected_components(graph, connection="strong")
    sources, targets = (labels[ends] for ends in graph.nonzero())
    closed = np.setdiff1d(np.arange(count), sources[sources != targets])
    members = np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])
    return sorted(members[label].tolist() for label in closed)


def exact_stationary_laws(chain: Iterable[Sequence[Rational]]) -> list[list[Fraction]]:
    """One exact law for each closed class, in the order of `closed_classes`."""
    rows = [list(row) for row in chain]
    if not rows or any(len(row) != len(rows) or min(row) < 0 or sum(filter(None, row)) != 1 for row in rows):
        raise ValueError("a chain is a square matrix whose rows are probabilities that sum to 1")
    laws = []
    for members in closed_classes([[bool(entry) for entry in row] for row in rows]):
        balance = [[rows[i][j] - 1 if i == j else rows[i][j] for i in members] for j in members[1:]]
        masses = solve_linear([[1] * len(members), *balance], [1] + [0] * len(balance))
        by_state = dict(zip(members, masses, strict=True))
        laws.append([by_state.get(state, Fraction(0)) for state in range(len(rows))])
    return laws


def stationary_laws(chain: Any) -> np.ndarray:
    """One row for each closed class of a dense or sparse matrix.

    At every state the flows in and out agree to `BALANCE_TOLERANCE`, relatively, or `NotConverged` is raised.
    """
    chain = chain.tocsr().astype(float) if hasattr(chain, "tocsr") else np.asarray(chain, dtype=float)
    if chain.ndim != 2 or chain.shape[0] != chain.shape[1]:
        raise ValueError("a chain is a square matrix")
    row_error(chain)
    classes = closed_classes(chain)
    laws = np.zeros((len(classes), chain.shape[0]))
    for law, members in zip(laws, classes, strict=True):
        law[members] = irreducible_law(chain if len(members) == len(law) else chain[members][:, members])
    return laws


def row_error(rows: Any) -> float:
    """How far the rows' sums are from 1. Raises ValueError unless the rows are probabilities, up to rounding."""
    error = float(np.abs(rows @ np.ones(rows.shape[1]) - 1).max())
    if not (error <= _ROW_TOLERANCE and rows.min() >= 0):
        raise ValueError("each row of transition probabilities must be nonnegative and sum to 1")
    return error


def irreducible_law(chain: Any) -> np.ndarray:
    """The law of a chain that is known to be irreducible. Its diagonal is never read."""
    rates = _off_diagonal(chain)
    # A large block can overflow where single states, rescaled one by one, do not.
    for block in (BLOCK, 1):
        with np.errstate(all="ignore"):
            law = _reduce_dense(rates, block) if isinstance(rates, np.ndarray) else _reduce_sparse(rates, block)
            inflow, outflow = law @ rates, law * (rates @ np.ones(len(law)))
            if (np.abs(inflow - outflow) <= BALANCE_TOLERANCE * outflow + _TINY).all():
                return law
    raise NotConverged("the stationary probabilities span more than floats can hold; use exact_stationary_laws")


def _off_diagonal(chain: Any) -> Any:
    if isinstance(chain, np.ndarray):
        rates = chain.copy()
        np.fill_diagonal(rates, 0)
        return rates
    from scipy.sparse import csr_array, tril, triu

    return csr_array(tril(chain, -1) + triu(chain, 1))


def _visits(rates: np.ndarray, leak: np.ndarray) -> np.ndarray:
    """N = (I - P_BB)^-1, from the rates within B and each state's total rate of leaving B."""
    size = len(leak)
    if size == 1:
        return 1 / leak[:, None]
    if size == 2:
        there, back = rates[0, 1], rates[1, 0]
        determinant = leak[0] * (leak[1] + back) + there * leak[1]
        return np.array([[leak[1] + back, there], [back, leak[0] + there]]) / determinant
    half = size // 2
    forward = rates[:half, half:]
    first = _visits(rates[:half, :half], leak[:half] + forward.sum(axis=1))
    returns, exits = rates[half:, :half] @ first, first @ forward
    second = _visits(rates[half:, half:] + returns @ forward, leak[half:] + returns @ leak[:half])
    visits = np.empty((size, size))
    visits[half:, half:] = second
    visits[half:, :half] = second @ returns
    visits[:half, half:] = exits @ second
    visits[:half, :half] = first + exits @ visits[half:, :half]
    return visits


def _reduce_dense(rates: np.ndarray, block: int) -> np.ndarray:
    size = len(rates)
    work = rates.copy()
    starts = range(0, size - 1, block)
    for start in starts:
        end = min(start + block, size - 1)
        if start:
            # Only now do this block's rows and columns take in the paths through the earlier blocks.
            work[start:end, start:] += work[start:end, :start] @ work[:start, start:]
            work[end:, start:end] += work[end:, :start] @ work[:start, start:end]
        visits = _visits(work[start:end, start:end], work[start:end, end:].sum(axis=1))
        work[end:, start:end] = work[end:, start:end] @ visits
    law = np.zeros(size)
    law[-1] = 1
    for start in reversed(starts):
        end = min(start + block, size - 1)
        law[start:end] = law[end:] @ work[end:, start:end]
        law /= law.sum()
    return law


def _reduce_sparse(rates: Any, block: int) -> np.ndarray:
    """Removes states of low degree, no two of them neighbours, until what is left is small or dense."""
    size = rates.shape[0]
    if size <= BLOCK or rates.nnz > size * size // 50:
        if size > MAX_DENSE_STATES:
            raise NotConverged(f"the chain fills in to over {MAX_DENSE_STATES} densely linked states; lump some")
        return _reduce_dense(rates.toarray(), block)
    links = (rates + rates.T).tocsr()
    rank = np.diff(links.indptr) + np.random.default_rng(size).random(size)
    lowest = rank < np.minimum.reduceat(np.append(rank[links.indices], np.inf), links.indptr[:-1])
    gone, kept = np.flatnonzero(lowest), np.flatnonzero(~lowest)
    if not len(gone):
        return np.full(size, np.nan)
    exits, staying = rates[gone][:, kept], rates[kept]
    entries = (staying[:, gone] / exits.sum(axis=1)).tocsr()
    law = np.empty(size)
    law[kept] = _reduce_sparse(_off_diagonal(staying[:, kept] + entries @ exits), block)
    law[gone] = law[kept] @ entries
    return law / law.sum()
