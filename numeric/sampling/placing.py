"""Arrays of a region's points, in floating point. `region.placed` gives single ones exactly."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping

import numpy as np

from numeric.sampling.floats import NO_ERROR, Array, Estimate, Floats, everywhere, somewhere
from numeric.sampling.region import EDGE, Coordinate, Region
from symbolic.tree import Var


def _either(test: Array, first: Callable[[], Array], second: Callable[[], Array]) -> Array:
    """As `numpy.where`, but a branch that no point takes is not worked out. Most ranges are alike at all points."""
    return first() if everywhere(test) else np.where(test, first(), second()) if somewhere(test) else second()


def _chosen(test: Array, first: Array, second: Array) -> Array:
    return first if everywhere(test) else np.where(test, first, second) if somewhere(test) else second


def _range(step: Coordinate, at: Floats) -> tuple[Array, Array, Array, Array]:
    """The ends of a variable's range, and whether each is closed."""
    unbounded: list[Array] = [-math.inf, math.inf, False, False]
    lower, upper, low_closed, high_closed = unbounded
    for bound in step.bounds:
        slope = at.estimate(bound.slope).value
        end = at.estimate(bound.offset).value / -slope
        if somewhere(rising := slope > 0):
            raised = _chosen(rising, end > lower, False)
            lower, low_closed = _chosen(raised, end, lower), _chosen(raised, not bound.strict, low_closed)
        if somewhere(falling := slope < 0):
            cut = _chosen(falling, end < upper, False)
            upper, high_closed = _chosen(cut, end, upper), _chosen(cut, not bound.strict, high_closed)
    if step.var.kind == "integer":
        lower = _chosen(low_closed, np.ceil(lower), np.floor(lower) + 1) - 0.5
        upper = _chosen(high_closed, np.floor(upper), np.ceil(upper) - 1) + 0.5
    return lower, upper, low_closed, high_closed


def _place_one(step: Coordinate, u: Array, at: Floats, wanted: Array | None) -> None:
    lower, upper, low_closed, high_closed = _range(step, at)
    has_lower, has_upper = abs(lower) < math.inf, abs(upper) < math.inf

    def by_range(*ways: Callable[[], Array]) -> Array:
        """The ways are for two ends, a lower one, an upper one, and none."""
        return _either(has_lower, lambda: _either(has_upper, *ways[:2]), lambda: _either(has_upper, *ways[2:]))

    if wanted is not None:
        aimed = by_range(
            lambda: np.log(wanted - lower) - np.log(upper - wanted),
            lambda: np.log(wanted - lower),
            lambda: -np.log(upper - wanted),
            lambda: np.arcsinh(wanted),
        )
        np.copyto(u, within(aimed, EDGE), where=aimed == aimed)
    grown = np.exp(within(u, step.reach) if step.reach < math.inf else u)

    def between() -> Array:
        part = (upper - lower) / (1 + grown)
        return np.where(u < 0, lower + part * grown, upper - part)

    x = by_range(between, lambda: lower + grown, lambda: upper - 1 / grown, lambda: (grown - 1 / grown) / 2)
    if step.var.kind == "integer":
        x = np.minimum(np.maximum(np.floor(x + 0.5), lower + 0.5), upper - 0.5)
    else:
        x = np.where(high_closed & (u >= EDGE), upper, x) if somewhere(high_closed) else x
        x = np.where(low_closed & (u <= -EDGE), lower, x) if somewhere(low_closed) else x
    at.values[step.var] = Estimate(x, NO_ERROR)


def within(x: Array, size: float) -> Array:
    return np.minimum(np.maximum(x, -size), size)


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
