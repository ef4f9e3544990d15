"""Looks in floating point for coordinates of a region at which statements hold. It only suggests points.

Each statement has a margin, which is positive where it holds by more than the rounding error. Samples aimed at edges,
ties, many scales and the statements' own constants start differential evolution (Storn and Price, 1997) on that margin.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

import numpy as np

from numeric.sampling.floats import EPSILON, Array, Estimate, Floats, as_float
from numeric.sampling.region import EDGE, Coordinate, Region
from symbolic import tree
from symbolic.tree import Statement, Var

# Relative margins are flat where the sides differ in sign, and absolute ones fade towards 0 at small scales. So each
# island weighs the size of the sides, the size of their terms, and 1 in its own way.
_SCALES = np.array([[1, 0, 0], [1, 0.1, 0], [0, 0, 1], [1, 0, 0], [1, 0, 1], [1, 1e-4, 0]], dtype=float).T[:, :, None]
_ISLANDS = _SCALES.shape[1]
_SMALL_VALUES = (0, 0, 1, 1, 1, 2, 3, -1, -2, 0.5, 0.5, 0.25, 0.75, 1 / 3)
_LINE = np.concatenate([[-EDGE, -24, -16, -11, -8], np.linspace(-6, 6, 25), [8, 11, 16, 24, EDGE]])
_UNDEFINED, _INFEASIBLE, _FOUND = -1e6, -2.0, 1e4
_POLISHING_GENERATIONS = 12


def _range(step: Coordinate, at: Floats) -> tuple[Array, Array, Array, Array]:
    """The ends of a variable's range, and whether each is closed."""
    unbounded: list[Array] = [np.float64(-np.inf), np.float64(np.inf), np.False_, np.False_]
    lower, upper, low_closed, high_closed = unbounded
    for bound in step.bounds:
        slope = at.estimate(bound.slope).value
        end = -at.estimate(bound.offset).value / slope
        if np.any(raised := (slope > 0) & (end > lower)):
            lower, low_closed = np.where(raised, end, lower), np.where(raised, not bound.strict, low_closed)
        if np.any(cut := (slope < 0) & (end < upper)):
            upper, high_closed = np.where(cut, end, upper), np.where(cut, not bound.strict, high_closed)
    if step.var.kind == "integer":
        lower = np.where(low_closed, np.ceil(lower), np.floor(lower) + 1) - 0.5
        upper = np.where(high_closed, np.floor(upper), np.ceil(upper) - 1) + 0.5
    return lower, upper, low_closed, high_closed


def _by_range(lower: Array, upper: Array, between: Array, above: Array, below: Array, free: Array) -> Array:
    capped = np.isfinite(upper)
    return np.where(np.isfinite(lower), np.where(capped, between, above), np.where(capped, below, free))


def _place_one(step: Coordinate, u: Array, at: Floats, wanted: Array | None) -> None:
    lower, upper, low_closed, high_closed = _range(step, at)
    if wanted is not None:
        above, below = np.log(wanted - lower), -np.log(upper - wanted)
        aimed = _by_range(lower, upper, above + below, above, below, np.arcsinh(wanted))
        u[...] = np.where(np.isnan(aimed), u, np.clip(aimed, -EDGE, EDGE))
    grown = np.exp(np.clip(u, -step.reach, step.reach))
    between = np.where(u < 0, lower + (upper - lower) * grown / (1 + grown), upper - (upper - lower) / (1 + grown))
    x = _by_range(lower, upper, between, lower + grown, upper - 1 / grown, (grown - 1 / grown) / 2)
    if step.var.kind == "integer":
        x = np.clip(np.floor(x + 0.5), lower + 0.5, upper - 0.5)
    else:
        x = np.where(low_closed & (u <= -EDGE), lower, np.where(high_closed & (u >= EDGE), upper, x))
    at.values[step.var] = Estimate(x, np.float64(0))


def _with_roots_at(region: Region, u: Array, before: Floats) -> Floats:
    at = Floats(before.values)
    for step, coordinate in zip(region.roots, u, strict=True):
        _place_one(step, coordinate, at, None)
    return at


def _newton(region: Region, u: Array, before: Floats, rounds: int) -> Floats:
    """Moves the coordinates `u` of the region's last variables towards a root of its equations."""

    def residuals(point: Array) -> Array:
        at = _with_roots_at(region, point, before)
        return np.stack([at.estimate(equation).value + 0 * point[0] for equation in region.equations], axis=-1)

    nudges = 1e-6 * np.eye(len(u)).reshape(len(u), len(u), *[1] * (u.ndim - 1))
    for _ in range(rounds):
        here = residuals(u)
        slopes = np.stack([(residuals(u + nudge) - here) / 1e-6 for nudge in nudges], axis=-1)
        usable = np.isfinite(here).all(axis=-1) & (abs(determinant := np.linalg.det(slopes)) > 0)
        usable &= np.isfinite(determinant)
        slopes[~usable], here[~usable] = np.eye(len(u)), 0
        move = np.moveaxis(np.nan_to_num(np.linalg.solve(slopes, here[..., None])[..., 0]), -1, 0)
        u[...] = np.clip(u - move / np.maximum(1, abs(move).max(axis=0) / 2), 1 - EDGE, EDGE - 1)
    at = _with_roots_at(region, u, before)
    for step in region.roots:
        at.values[step.var] = Estimate(x := at.values[step.var].value, 1e-10 * abs(x))
    return Floats(at.values)


def place(region: Region, u: Array, given: Mapping[Var, Estimate], wanted: Array | None = None) -> Floats:
    """The points with coordinates `u`, which move to reach roots, and to reach the `wanted` values that are not NaN."""
    at = Floats(given)
    count = len(region.free)
    for index, step in enumerate(region.steps[:count]):
        _place_one(step, u[index], at, None if wanted is None else wanted[index])
    if region.equations:
        at = _newton(region, u[count:], at, 5 if wanted is None else 14)
    for var, value in region.solved:
        at.values[var] = at.estimate(value)
    return at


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

    def assumed_margin(self, statement: Statement, at: Floats) -> Array:
        """Lenient, except that a strict comparison fails where its sides are the very same float."""
        margin = self.margin(statement, at, True)
        if isinstance(statement, tree.Compare) and statement.op in ("<", ">", "!="):
            left, right = at.estimate(statement.left), at.estimate(statement.right)
            return np.where((left.value == right.value) & np.isfinite(left.error + right.error), -1e-3, margin)
        return margin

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
        at = place(self.region, u, {Var("#"): Estimate(nought, np.float64(0))}, wanted)
        shortfall = sum((np.minimum(self.assumed_margin(part, at), 0) for part in self.assumed), nought)
        margin = self.margin(self.wanted, at, False) + nought
        found = _FOUND + np.log(margin) - abs(u).clip(max=EDGE / 4).sum(axis=0)
        score = np.where(shortfall < 0, _INFEASIBLE + shortfall, np.where(margin > 0, found, margin))
        return np.where(np.isnan(shortfall + margin), _UNDEFINED, score)


def _compared(comparison: tree.Compare, at: Floats, lenient: bool) -> Array:
    (left, left_error), (right, right_error) = at.estimate(comparison.left), at.estimate(comparison.right)
    gap, error, size = left - right, 4 * (left_error + right_error), abs(left) + abs(right)
    if comparison.op == "=":
        clear = (error + 1e-9 * size + 1e-300) * lenient - abs(gap)
    else:
        clear = abs(gap) if comparison.op == "!=" else gap if comparison.op in (">", ">=") else -gap
        clear = clear + error + 1e-300 * (comparison.op in ("<=", ">=")) if lenient else clear - error
    scale = _SCALES[0] * size + _SCALES[1] * error / EPSILON + _SCALES[2] * (1 + abs(gap))
    margin = np.clip(clear / (scale + 1e-300), -1, 1)
    if lenient and comparison.op in ("=", "<=", ">="):
        margin = np.where(clear > 0, np.maximum(margin, 1e-3), margin)
    if np.isfinite(scale).all():
        return margin
    # An infinite side is as far from the other as can be. An infinite error leaves the matter open.
    beyond = np.where(np.isinf(error), 1.0 if lenient else -1.0, np.sign(clear))
    return np.where(np.isnan(gap), np.nan, np.where(np.isfinite(scale), margin, beyond))


def _aimed(hunt: Hunt, size: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Coordinates, and the values that some of them are to have instead."""
    shape = (len(hunt.region.steps), _ISLANDS, size)

    def often(*chances: float) -> Array:
        return rng.random(shape) < rng.choice(chances, shape[1:])

    u = rng.standard_normal(shape) * rng.choice([0.5, 1, 1, 2, 2, 4, 8], shape[1:])
    u = np.where(often(0, 0, 0.25), u * 4, u)
    blur = rng.standard_normal(shape) * rng.choice([0, 0, 1e-4, 1e-2, 0.1], shape[1:])
    u = np.where(often(0, 0, 0, 0.5, 1), u[:1] + blur, u)
    u = np.clip(u, -hunt.reach, hunt.reach)
    u = np.where(often(0, 0, 0.15, 0.4), np.sign(u) * EDGE, u)
    nodes = tree.walk(hunt.wanted, *hunt.assumed)
    constants = sorted({as_float(node.value) for node in nodes if isinstance(node, tree.Num)})
    pool = [*_SMALL_VALUES, *(near for c in constants if c for near in (c, -c, 1 / c, 2 * c, c / 2, c * c))]
    return u, np.where(often(0, 0, 0.3, 0.9), rng.choice(pool, shape) * (1 + blur), np.nan)


def _offspring(u: Array, score: Array, rng: np.random.Generator) -> Array:
    shape, islands = score.shape, np.arange(_ISLANDS)[:, None]
    first, second, third = (u[:, islands, rng.integers(shape[1], size=shape)] for _ in range(3))
    elite = u[:, islands, np.argsort(-score, kind="stable")[islands, rng.integers(1 + shape[1] // 6, size=shape)]]
    stride, kind = rng.uniform(0.3, 1, shape), rng.random(shape)
    moved = np.where(kind < 0.6, u + stride * (elite - u), third) + stride * (first - second)
    jumped = elite + rng.standard_normal(u.shape) * 10 ** rng.uniform(-3, 1, shape) * (rng.random(u.shape) < 0.5)
    # A coordinate far out has a flat margin, so only a fresh draw brings it back.
    jumped = np.where(rng.random(u.shape) < 0.3 / len(u), 2 * rng.standard_normal(u.shape), jumped)
    return np.where(kind > 0.8, jumped, np.where(rng.random(u.shape) < 0.9, moved, u))


class Suggestion(NamedTuple):
    """`found` says that the statements hold here in floats; otherwise this is as near as the search came."""

    coordinates: list[float]
    found: bool


def suggestions(hunt: Hunt, samples: int, generations: int, seed: int) -> list[Suggestion]:
    """The best feasible point of each island, best first."""
    rng = np.random.default_rng(seed)
    islands = np.arange(_ISLANDS)[:, None]
    with np.errstate(all="ignore"):
        u, wanted = _aimed(hunt, samples // _ISLANDS, rng)
        score = hunt.score(u, wanted)
        kept = np.argsort(-score, kind="stable")[:, : min(48, 16 + 4 * len(u))]
        u, score = u[:, islands, kept], score[islands, kept]
        polishing = _POLISHING_GENERATIONS
        for _ in range(generations if len(u) else 0):
            polishing -= bool(score.max() > 0)
            if not polishing:
                break
            trial = _offspring(u, score, rng)
            trial = np.where(abs(trial) >= EDGE, np.sign(trial) * EDGE, np.clip(trial, -hunt.reach, hunt.reach))
            better = (trial_score := hunt.score(trial)) >= score
            u, score = np.where(better, trial, u), np.where(better, trial_score, score)
    best = sorted(((score[i].max(), u[:, i, score[i].argmax()].tolist()) for i in range(_ISLANDS)), reverse=True)
    return [Suggestion(point, bool(height > 0)) for height, point in best if height > _INFEASIBLE]


class Cloud:
    """A fixed sample of a region, on which many statements can be tried cheaply."""

    def __init__(self, hunt: Hunt, size: int = 240) -> None:
        self.hunt = hunt
        with np.errstate(all="ignore"):
            self._u, wanted = _aimed(hunt, size // _ISLANDS, np.random.default_rng(0))
            self._at = place(hunt.region, self._u, {}, wanted)
            margins = (hunt.assumed_margin(part, self._at) > 0 for part in hunt.assumed)
            self._feasible = reduce(np.logical_and, margins, np.ones(self._u.shape[1:], dtype=bool))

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
