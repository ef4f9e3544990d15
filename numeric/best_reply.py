"""Best replies and roots in floating point, from payoffs and conditions alone. It never sees a closed form."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from numeric.sampling.floats import Floats
from symbolic.tree import Expr, Statement, Var

DRAWS, ROUNDS = 400, 5
_LINE = np.sinh(np.linspace(-9, 9, 721))
_HALVINGS = 50


def _scores(payoff: Expr, allowed: Statement, values: Mapping[Var, Any], shape: tuple[int, ...]) -> Any:
    at = Floats(values)
    with np.errstate(all="ignore"):
        value, error = at.estimate(payoff)
        return np.broadcast_to(np.where((at.truth(allowed) == 1) & np.isfinite(value + error), value, -np.inf), shape)


@lru_cache(maxsize=16)
def _random(shape: tuple[int, ...]) -> tuple[Any, list[Any]]:
    """The first draws, and the ever smaller moves of each round."""
    generator = np.random.default_rng(0)
    draws = np.exp(2 * generator.normal(size=shape)) * generator.choice([1, 1, 1, 1, -1, 0], size=shape)
    sizes = 0.3 ** np.arange(ROUNDS)
    return draws, [generator.normal(size=shape) * generator.choice([1, 1, 0.1, 0], size=shape) * size for size in sizes]


def best_replies(chosen: Sequence[Var], payoff: Expr, allowed: Statement, given: Mapping[Var, Any], count: int) -> Any:
    """For each of `count` given points, the best choice in a wide random search that then narrows around it."""
    rows = np.arange(count)
    fixed = {var: np.reshape(value, (count, 1)) for var, value in given.items()}
    shape = (len(chosen), count, DRAWS)
    draws, rounds = _random(shape)
    for moves in rounds:
        scores = _scores(payoff, allowed, {**fixed, **dict(zip(chosen, draws, strict=True))}, shape[1:])
        best = draws[:, rows, scores.argmax(axis=1)]
        draws = best[..., None] + moves * (abs(best[..., None]) + 0.1)
        draws[..., 0] = best
    return best


def brackets(var: Var, zero: Expr, given: Mapping[Var, float]) -> list[tuple[float, float]]:
    """Short intervals over which it changes sign."""

    def signs(points: Any) -> Any:
        with np.errstate(all="ignore"):
            return np.sign(Floats({**given, var: points}).estimate(zero).value + 0 * points)

    along = signs(_LINE)
    places = np.flatnonzero(along[:-1] * along[1:] < 0)
    low, high = _LINE[places], _LINE[places + 1]
    for _ in range(_HALVINGS // 5 if len(places) else 0):
        inner = np.linspace(low, high, 17)
        step, columns = np.maximum((signs(inner) != along[places]).argmax(axis=0), 1), np.arange(len(places))
        low, high = inner[step - 1, columns], inner[step, columns]
    return list(zip(low.tolist(), high.tolist(), strict=True))
