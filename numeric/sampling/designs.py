"""The random numbers of a search in floats. They know nothing of its statements, so one draw serves many searches."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np

from numeric.sampling.floats import Array

ISLANDS = 6
# Coordinates an island, in a draw that is worth its memory.
_SMALL = 1000

T = TypeVar("T")


def _kept_if_small(draw: Callable[..., T]) -> Callable[..., T]:
    kept = lru_cache(maxsize=128)(draw)
    return lambda dimension, size, *rest: (kept if dimension * size <= _SMALL else draw)(dimension, size, *rest)


class Design(NamedTuple):
    """Coordinates, and where they go to an edge. Where `factor` is not NaN, `choice` in [0, 1) picks a value."""

    u: Array
    edged: Array
    choice: Array
    factor: Array


@_kept_if_small
def design(dimension: int, size: int, seed: int) -> Design:
    rng, shape = np.random.default_rng(seed), (dimension, ISLANDS, size)

    def one_of(*values: float) -> Array:
        return np.take(values, rng.integers(len(values), size=shape[1:]))

    def often(*chances: float) -> Array:
        return rng.random(shape) < one_of(*chances)

    u = rng.standard_normal(shape) * one_of(0.5, 1, 1, 2, 2, 4, 8)
    u = np.where(often(0, 0, 0.25), u * 4, u)
    blur = rng.standard_normal(shape) * one_of(0, 0, 1e-4, 1e-2, 0.1)
    u = np.where(often(0, 0, 0, 0.5, 1), u[:1] + blur, u)
    return Design(u, often(0, 0, 0.15, 0.4), rng.random(shape), np.where(often(0, 0, 0.3, 0.9), 1 + blur, np.nan))


class Moves(NamedTuple):
    """One generation's chances. Partners are places among all the islands' points, and the elite's is by rank."""

    partners: Array
    elite: Array
    weights: Array
    jump: Array


@_kept_if_small
def moves(dimension: int, size: int, brood: int, seed: int, generation: int) -> Moves:
    """Each coordinate of a child is a weighted sum of those of its parent, three partners and an elite, and a jump."""
    rng, shape = np.random.default_rng((seed, generation)), (ISLANDS, brood, size)
    first = size * np.arange(ISLANDS)[:, None, None]
    stride, kind, reach = rng.random((3, *shape))
    stride, towards, jumps = 0.3 + 0.7 * stride, kind < 0.6, kind > 0.8
    crossed, shaken, redrawn = rng.random((3, dimension, *shape))
    # A coordinate far out has a flat margin, so only a fresh draw brings it back.
    crossed, redrawn = (crossed < 0.9) & ~jumps, (redrawn < 0.3 / dimension) & jumps
    pull = crossed * towards * stride
    own = np.where(crossed, towards - pull, ~jumps)
    weights = np.stack([own, pull + (jumps & ~redrawn), crossed & ~towards, crossed * stride])
    spread = np.where(redrawn, 2, 10 ** (4 * reach - 3) * (shaken < 0.5) * jumps)
    partners, elite = first + rng.integers(size, size=(3, *shape)), first + rng.integers(1 + size // 6, size=shape)
    return Moves(partners, elite, weights, spread * rng.standard_normal(spread.shape))
