"""A small interior-point solver for semidefinite feasibility (Helmberg, Rendl, Vanderbei and Wolkowicz 1996).

It looks for positive semidefinite blocks X_k with sum_k <A_ik, X_k> = b_i, of the greatest rank. Nothing rests on
its accuracy: the caller checks an exact rounding of the result.
"""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from proofs_check.provers.base import Ladder

MAX_ITERATIONS = 45
FINAL_GAP = 1e-11
MAX_RESIDUAL = 1e-6
DIVERGED = 1e9
CENTRING = 0.2
STEP_SHARE = 0.9
OPERATIONS_PER_STEP = 20_000_000


def feasible_blocks(tensors: list[np.ndarray], totals: np.ndarray, ladder: Ladder) -> list[np.ndarray] | None:
    """`tensors[k][i]` is the symmetric matrix A_ik."""
    sizes = [tensor.shape[1] for tensor in tensors]
    stacked = np.hstack([tensor.reshape(len(totals), -1) for tensor in tensors])
    # Orthonormal equations drop the dependent ones, and keep Newton's system well scaled.
    values, vectors = np.linalg.eigh(stacked @ stacked.T)
    kept = values > 1e-11 * values[-1]
    if np.abs(vectors[:, ~kept].T @ totals).max(initial=0) > MAX_RESIDUAL:
        return None
    change = (vectors[:, kept] / np.sqrt(values[kept])).T
    equations, totals = change @ stacked, change @ totals
    ends = np.cumsum([size * size for size in sizes])[:-1]
    parts = [part.reshape(-1, size, size) for part, size in zip(np.split(equations, ends, 1), sizes, strict=True)]
    primal, dual = [np.eye(size) for size in sizes], [np.eye(size) for size in sizes]
    multipliers = np.zeros(len(totals))
    with suppress(np.linalg.LinAlgError):
        for _ in range(MAX_ITERATIONS):
            ladder.spend(1 + len(sizes) // 6 + len(totals) * equations.size // OPERATIONS_PER_STEP)
            gap = sum(np.vdot(x, s) for x, s in zip(primal, dual, strict=True)) / sum(sizes)
            if gap < FINAL_GAP or np.abs(multipliers).max() > DIVERGED:
                break
            primal, dual, multipliers = _newton_step(parts, totals, primal, dual, multipliers, CENTRING * gap)
    residual = totals - equations @ np.concatenate([x.ravel() for x in primal])
    return primal if np.abs(residual).max() < MAX_RESIDUAL else None


def _newton_step(
    parts: list[np.ndarray],
    totals: np.ndarray,
    primal: list[np.ndarray],
    dual: list[np.ndarray],
    multipliers: np.ndarray,
    gap: float,
) -> tuple[list[np.ndarray], list[np.ndarray], np.ndarray]:
    """Towards A(X) = b, S = A*(y) and X S = gap I."""
    count = len(totals)
    inverses = [np.linalg.inv(s) for s in dual]
    schur, right = np.zeros((count, count)), -totals
    for a, x, inverse in zip(parts, primal, inverses, strict=True):
        flat = a.reshape(count, -1)
        schur += flat @ (x @ a @ inverse).reshape(count, -1).T
        right = right + flat @ (gap * inverse + x - x @ np.tensordot(multipliers, a, 1) @ inverse).ravel()
    shift = np.linalg.solve(schur, right)
    dual_moves = [np.tensordot(multipliers + shift, a, 1) - s for a, s in zip(parts, dual, strict=True)]
    moves = [gap * inverse - x - x @ ds @ inverse for x, ds, inverse in zip(primal, dual_moves, inverses, strict=True)]
    moves = [(move + move.T) / 2 for move in moves]
    length = min(map(_safe_length, primal + dual, moves + dual_moves))
    return (
        [x + length * move for x, move in zip(primal, moves, strict=True)],
        [s + length * move for s, move in zip(dual, dual_moves, strict=True)],
        multipliers + length * shift,
    )


def _safe_length(matrix: np.ndarray, move: np.ndarray) -> float:
    whitening = np.linalg.inv(np.linalg.cholesky(matrix))
    least = np.linalg.eigvalsh(whitening @ move @ whitening.T)[0]
    return min(1.0, -STEP_SHARE / least) if least < 0 else 1.0
