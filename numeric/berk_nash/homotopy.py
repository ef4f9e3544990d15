"""Newton's method on the equations, and the path of their solutions from t = 1 towards t = 0.

At t = 1 there is one solution, and for t > 0 solutions stay bounded. So for almost every bias and set of anchors the
path that starts there reaches t = 0 (Chow, Mallet-Paret and Yorke, 1978). It may turn back on the way, and so it is
followed by its length, with a tangent step and a correction.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from numeric.berk_nash.equations import Equations

RANK_TOLERANCE = 1e-9
_MAX_STEPS = 1500
_LAST_T = 1e-8
Linearised = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


def newton(linearised: Linearised, vector: np.ndarray, steps: int = 30) -> np.ndarray | None:
    """A root near the vector, by damped steps of least length, so that a continuum of roots does no harm."""
    with np.errstate(all="ignore"):
        residual, jacobian = linearised(vector)
        for _ in range(steps):
            if not np.isfinite(jacobian).all() or not np.isfinite(size := np.linalg.norm(residual)):
                return None
            if size < 1e-13:
                break
            step = np.linalg.lstsq(jacobian, residual, rcond=RANK_TOLERANCE)[0]
            for fraction in (1, 1 / 4, 1 / 16, 1 / 64):
                trial = vector - fraction * step / max(np.abs(step).max(), 1)
                if np.linalg.norm((found := linearised(trial))[0]) < size:
                    vector, (residual, jacobian) = trial, found
                    break
            else:
                break
    return vector if np.linalg.norm(residual) < 1e-10 else None


def follow(equations: Equations) -> Iterator[tuple[np.ndarray, float]]:
    """Points (vector, t) of the path, as t first falls below 1/100, 1/1000 and so on."""

    def at_start(vector: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        residual, jacobian = equations.linearised(vector, 1)
        return residual, jacobian[:, :-1]

    start = newton(at_start, np.zeros(equations.size), steps=60)
    if start is None:
        return
    point, downwards = np.append(start, 1), -np.eye(equations.size + 1)[-1]
    tangent, orientation = _tangent(equations.linearised(start, 1)[1], downwards)
    length, milestone = 0.2, 1e-2
    for _ in range(_MAX_STEPS):
        length = min(length, 0.7 * point[-1] / max(-tangent[-1], 1e-9))
        corrected = _corrected(equations, point + length * tangent, tangent, length)
        turned, sign = _tangent(corrected[1], tangent) if corrected else (tangent, 0)
        # A changed orientation means a jump to another branch; or, if no step is short enough, a true crossing.
        if not corrected or turned @ tangent < 0.8 or (sign != orientation and length > 1e-4 * point[-1]):
            length /= 3
            if length < 1e-7 * point[-1]:
                break
            continue
        length *= 2 if turned @ tangent > 0.97 else 1.2
        point, tangent, orientation = corrected[0], turned, sign
        if point[-1] < milestone:
            yield point[:-1], point[-1]
            milestone = point[-1] / 10
            if point[-1] < _LAST_T:
                return
    yield point[:-1], point[-1]


def _tangent(jacobian: np.ndarray, previous: np.ndarray) -> tuple[np.ndarray, float]:
    bordered = np.vstack([jacobian, previous])
    sign = np.linalg.slogdet(bordered)[0]
    if not sign:
        return previous, sign
    tangent = np.linalg.solve(bordered, np.eye(len(previous))[-1])
    return tangent / np.linalg.norm(tangent), sign


def _corrected(
    equations: Equations, point: np.ndarray, tangent: np.ndarray, length: float
) -> tuple[np.ndarray, np.ndarray] | None:
    """The path's point across from a predicted one, and the Jacobian there, if Newton's steps shrink quickly."""
    allowed = length / 3
    for _ in range(6):
        if not 0 < point[-1] < 1:
            return None
        try:
            with np.errstate(all="ignore"):
                residual, jacobian = equations.linearised(point[:-1], point[-1])
                step = np.linalg.solve(np.vstack([jacobian, tangent]), np.append(residual, 0))
        except np.linalg.LinAlgError:
            return None
        size = np.linalg.norm(step)
        if not size <= max(allowed, 1e-11):
            return None
        point, allowed = point - step, size / 2
        if size < 1e-3 * min(point[-1], length) + 1e-11:
            return point, jacobian
    return None
