"""Looks in floating point for coordinates of a region at which statements hold. It only suggests points.

Each statement has a margin, which is positive where it holds by more than the rounding error. Samples aimed at edges,
ties, many scales and the statements' own constants start differential evolution (Storn and Price, 1997) on that margin.
"""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from numeric.sampling import designs
from numeric.sampling.designs import ISLANDS
from numeric.sampling.floats import EPSILON, NO_ERROR, Array, Estimate, Floats, as_float, everywhere, somewhere
from numeric.sampling.placing import place, within
from numeric.sampling.region import EDGE, Region
from symbolic import tree
from symbolic.tree import Expr, Statement, Var

# Relative margins are flat where the sides differ in sign, and absolute ones fade towards 0 at small scales. So each
# island weighs the size of the sides, the size of their terms, and 1 in its own way.
_SCALES = np.array([[1, 0, 0], [1, 0.1, 0], [0, 0, 1], [1, 0, 0], [1, 0, 1], [1, 1e-4, 0]], dtype=float).T[:, :, None]
_SMALL_VALUES = (0, 0, 1, 1, 1, 2, 3, -1, -2, 0.5, 0.5, 0.25, 0.75, 1 / 3)
_LINE = np.concatenate([[-EDGE, -24, -16, -11, -8], np.linspace(-6, 6, 25), [8, 11, 16, 24, EDGE]])
_UNDEFINED, _INFEASIBLE, _FOUND = -1e6, -2.0, 1e4
_POLISHING_GENERATIONS = 12
_ORDERS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_PADDING = Var("#")


@dataclass(frozen=True)
class Hunt:
    """To find: a point of the region where `assumed` and `wanted` hold. Negation occurs only on atoms and `exists`.

    `ranges` has the region of each quantifier's domain. `reach` caps all coordinates.
    """

    region: Region
    assumed: tuple[Statement, ...]
    wanted: Statement
    ranges: Mapping[Statement, Region] = field(default_factory=dict)
    reach: float = EDGE

    def margin(self, statement: Statement, at: Floats, lenient: bool) -> Array:
        """In [-1, 1], or NaN where undefined. `lenient` gives ties, and what floats cannot tell, the benefit."""
        match statement:
            case tree.Compare():
                return _compared(statement, at, lenient or statement in self.region.enforced)
            case tree.And(args):
                margins = [self.margin(arg, at, lenient) for arg in args]
                shortfall = sum(np.minimum(margin, 0) for margin in margins) / len(margins)
                return np.where(shortfall < 0, shortfall, reduce(np.minimum, margins))
            case tree.Or(args):
                return reduce(np.fmax, (self.margin(arg, at, lenient) for arg in args))
            case tree.ForAll() | tree.Not(tree.Exists()) if statement in self.ranges:
                return self._everywhere(statement, at)
        truth = at.truth(statement)
        return np.where(np.isnan(truth), 1.0 if lenient else -1.0, 2 * truth - 1)

    def shortfall(self, at: Floats) -> Array:
        """0 where the assumptions may hold, and less the further they are from it."""
        parts = (self._shortfall(statement, at) for statement in self.assumed)
        return reduce(operator.add, [part for part in parts if part is not None] or [0.0])

    def _shortfall(self, statement: Statement, at: Floats) -> Array | None:
        """Lenient, except that a strict comparison fails where its sides are the very same float."""
        if not isinstance(statement, tree.Compare) or statement.op == "=":
            return np.minimum(self.margin(statement, at, True), 0.0)
        left, right = at.estimate(statement.left), at.estimate(statement.right)
        # The region sees to most assumptions, and then no margin is needed.
        gap = left.value - right.value
        if everywhere(held := abs(gap) > 0 if statement.op == "!=" else _ORDERS[statement.op](gap, 0.0)):
            return None
        tied = gap == 0
        short = 0.0 if everywhere(held | tied) else np.minimum(self.margin(statement, at, True), 0.0)
        is_weak = statement.op in ("<=", ">=")
        return short if is_weak else np.where(tied & np.isfinite(left.error + right.error), -1e-3, short)

    def _everywhere(self, statement: Statement, at: Floats) -> Array:
        """The least margin on a grid over the quantifier's domain."""
        region, absent = self.ranges[statement], isinstance(statement, tree.Not)
        quantifier = statement.arg if isinstance(statement, tree.Not) else statement
        assert isinstance(quantifier, tree.ForAll | tree.Exists)
        shuffle = np.random.default_rng(0).permutation
        lines = [_LINE] if len(region.steps) == 1 else [np.append(shuffle(_LINE), 0) for _ in region.steps]
        inner = place(region, [at.new_axis(line) for line in lines], at.values)
        inside = inner.truth(quantifier.domain) == 1
        body = tree.negate(quantifier.body) if absent else quantifier.body
        # A continuous function has no root only if it keeps one sign.
        apart = isinstance(body, tree.Compare) and body.op == "!="
        bodies = [tree.Compare(body.left, op, body.right) for op in ("<", ">")] if apart else [body]  # type: ignore[attr-defined]
        margins = (np.nan_to_num(self.margin(part, inner, True), nan=1.0 if absent else -1.0) for part in bodies)
        padding = at.new_axis(np.zeros(len(lines[0]) if lines else 1))
        return reduce(np.maximum, (np.where(inside, margin + padding, 1.0).min(axis=0) for margin in margins))

    def score(self, u: Array, wanted: Array | None = None) -> Array:
        """Feasible points rank above others. Of points that are found, plain ones with a clear margin come first."""
        nought = np.zeros(u.shape[1:])
        # A quantifier's grid goes in front of the points' axes, so one value must have these even if none is free.
        at = place(self.region, u, {_PADDING: Estimate(nought, NO_ERROR)}, wanted)
        shortfall = self.shortfall(at)
        score = margin = self.margin(self.wanted, at, False) + nought
        if somewhere(found := margin > 0):
            score = np.where(found, _FOUND + np.log(margin) - np.minimum(abs(u), EDGE / 4).sum(axis=0), margin)
        if somewhere(shortfall):
            score = np.where(shortfall < 0, _INFEASIBLE + shortfall + 0 * margin, score + shortfall)
        return np.fmax(score, _UNDEFINED)


@lru_cache(maxsize=64)
def _weights(length: tuple[int, ...]) -> tuple[Array, ...]:
    """The islands' scales, written out for each point, which is faster than to broadcast them."""
    of_size, of_terms, of_one = _SCALES + np.zeros(length)
    return of_size, of_terms / EPSILON, of_one, of_one + 1e-300


def _compared(comparison: tree.Compare, at: Floats, lenient: bool) -> Array:
    (left, left_error), (right, right_error) = at.estimate(comparison.left), at.estimate(comparison.right)
    gap, error, size = left - right, 4 * (left_error + right_error), abs(left) + abs(right)
    distance = abs(gap)
    if comparison.op == "=":
        clear = (error + 1e-9 * size + 1e-300) * lenient - distance
    else:
        clear = distance if comparison.op == "!=" else gap if comparison.op in (">", ">=") else -gap
        clear = clear + error + 1e-300 * (comparison.op in ("<=", ">=")) if lenient else clear - error
    of_size, of_error, of_one, least = _weights(np.shape(gap)[-1:])
    scale = of_size * size + of_error * error + of_one * distance + least
    margin = within(clear / scale, 1.0)
    if lenient and comparison.op in ("=", "<=", ">="):
        margin = np.where(clear > 0, np.maximum(margin, 1e-3), margin)
    if everywhere(np.isfinite(scale)):
        return margin
    # An infinite side is as far from the other as can be. An infinite error leaves the matter open.
    beyond = np.where(np.isinf(error), 1.0 if lenient else -1.0, np.sign(clear))
    return np.where(np.isnan(gap), np.nan, np.where(np.isfinite(scale), margin, beyond))


def _aimed(hunt: Hunt, size: int, seed: int) -> tuple[Array, Array]:
    """Coordinates, and the values that some of them are to have instead."""
    design = designs.design(len(hunt.region.steps), size, seed)
    u = np.where(design.edged, np.copysign(EDGE, design.u), within(design.u, hunt.reach))
    nodes = tree.walk(hunt.wanted, *hunt.assumed)
    constants = sorted({as_float(node.value) for node in nodes if isinstance(node, tree.Num)})
    pool = [*_SMALL_VALUES, *(near for c in constants if c for near in (c, -c, 1 / c, 2 * c, c / 2, c * c))]
    return u, np.take(pool, (design.choice * len(pool)).astype(int)) * design.factor


def _next_generation(hunt: Hunt, u: Array, score: Array, moves: designs.Moves) -> tuple[Array, Array]:
    """Each point gives way to the best of its children, unless that is worse."""
    dimension, (_, brood, size) = len(u), moves.elite.shape
    flat = u.reshape(dimension, -1)
    ranked = np.argsort(-score, kind="stable") + size * np.arange(ISLANDS)[:, None]
    first, second, third = (flat.take(places, axis=1) for places in moves.partners)
    own, pull, other, stride = moves.weights
    young = own * u[:, :, None] + pull * flat.take(ranked.take(moves.elite), axis=1) + other * third
    young += stride * (first - second) + moves.jump
    young = (
        within(young, EDGE)
        if hunt.reach == EDGE
        else np.where(abs(young) >= EDGE, np.copysign(EDGE, young), within(young, hunt.reach))
    )
    scores = hunt.score(young.reshape(dimension, ISLANDS, -1)).reshape(ISLANDS, brood, size)
    for child in range(brood):
        better = scores[:, child] >= score
        u, score = np.where(better, young[:, :, child], u), np.maximum(scores[:, child], score)
    return u, score


class Suggestion(NamedTuple):
    """`found` says that the statements hold here in floats; otherwise this is as near as the search came."""

    coordinates: list[float]
    found: bool


def suggestions(hunt: Hunt, samples: int, generations: int, seed: int) -> list[Suggestion]:
    """The best feasible point of each island, best first."""
    # A pass costs much the same for many points as for few, and in few dimensions more children do as well as more
    # generations.
    brood = 3 if len(hunt.region.free) <= 2 else 2 if len(hunt.region.free) <= 4 else 1
    islands = np.arange(ISLANDS)[:, None]
    with np.errstate(all="ignore"):
        u, wanted = _aimed(hunt, samples // ISLANDS, seed)
        score = hunt.score(u, wanted)
        kept = np.argsort(-score, kind="stable")[:, : min(48, 16 + 4 * len(u))]
        u, score = u[:, islands, kept], score[islands, kept]
        polishing = _POLISHING_GENERATIONS // brood
        for generation in range(round(generations / brood) if len(u) else 0):
            polishing -= somewhere(score > 0)
            if not polishing:
                break
            u, score = _next_generation(hunt, u, score, designs.moves(len(u), score.shape[1], brood, seed, generation))
    best = sorted(zip(score.max(axis=1).tolist(), u[:, range(ISLANDS), score.argmax(axis=1)].T.tolist(), strict=True))
    return [Suggestion(point, height > 0) for height, point in reversed(best) if height > _INFEASIBLE]


class Cloud:
    """A fixed sample of a region, on which many statements can be tried cheaply."""

    def __init__(self, hunt: Hunt, size: int = 240) -> None:
        self.hunt = hunt
        with np.errstate(all="ignore"):
            self._u, wanted = _aimed(hunt, size // ISLANDS, 0)
            self._at = place(hunt.region, self._u, {}, wanted)
            self._feasible = hunt.shortfall(self._at) + np.zeros(self._u.shape[1:]) == 0

    def meeting(self, statement: Statement) -> Iterator[list[float]]:
        """The coordinates of the two points that meet the statement best, and of the plainest that may just meet it."""
        at = Floats(self._at.values)
        plainness = 1 / (1 + abs(self._u).sum(axis=0))
        for lenient, count in ((False, 2), (True, 1)):
            with np.errstate(all="ignore"):
                margin = self.hunt.margin(statement, at, lenient)
                rank = np.where(self._feasible & (margin > 0), plainness * (1 if lenient else margin**0.2), 0).ravel()
            for index in np.argsort(-rank, kind="stable")[:count]:
                if rank[index]:
                    yield self._u.reshape(len(self._u), rank.size)[:, index].tolist()

    def keeps_its_sign(self, expr: Expr) -> bool:
        """Whether it is clear of 0, on one side, at each of many points. Points in doubt are passed over."""
        with np.errstate(all="ignore"):
            value, error = Floats(self._at.values).estimate(expr)
            above, below, nought = (
                np.count_nonzero(self._feasible & test) for test in (value > error, value < -error, value == 0)
            )
        return not (nought or (above and below)) and above + below > self._feasible.size / 3
