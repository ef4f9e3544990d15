"""A rigorous lower bound on K(m, ·) over a box.

Write P = m Q for the law of transitions. Since -ln is convex, for any positive table R

    K(m, θ)  ≥  Σ P ln(Q / R) + Σ P (1 - Q_θ / R).

With R the kernel at a point of an affine family, the right side is affine in θ and is least at a corner. Otherwise R is
the kernel at the centre of a cell, the last sum is enclosed by Taylor's theorem, and cells are halved until each
is settled. The bound's shortfall is of second order in a cell's width.
"""

from __future__ import annotations

from collections import defaultdict
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from numeric.berk_nash.divergence import divergence
from numeric.berk_nash.families import BITS, Box, Point, as_ball
from numeric.berk_nash.problem import SubjectiveMDP
from numeric.precision import precision

MAX_CELLS = 60_000
_ROUNDING = float(np.finfo(float).eps)


def tangent_gap(problem: SubjectiveMDP, outcomes: Any, point: Point) -> arb:
    """In an affine family, how far K at the point can exceed its minimum. It is 0 just at the minimisers."""
    box = problem.family
    assert isinstance(box, Box) and box.affine
    law = np.asarray(outcomes, dtype=object)[:, None] * problem.truth
    seen, kernel = law != 0, box.kernel(point)
    if (kernel[seen] == 0).any():
        return arb.pos_inf()
    slopes = -(box.kernel_slopes(point, range(box.dimension))[:, seen] @ (law[seen] / kernel[seen]))
    ends = zip(slopes, point, box.lower, box.upper, strict=True)
    with precision(BITS):
        return as_ball(sum(max(slope * (value - low), slope * (value - high)) for slope, value, low, high in ends))


def pooled_floor(problem: SubjectiveMDP, outcomes: Any) -> arb:
    """The least K of any kernel that, as the family does, gives equal rows to pairs with equal formulas."""
    assert isinstance(problem.family, Box)
    alike = defaultdict(list)
    for pair in np.flatnonzero(outcomes):
        alike[tuple(problem.family.coefficients[:, pair].flat)].append(pair)
    masses, pooled = np.asarray(outcomes, dtype=object), problem.truth.copy()
    for pairs in alike.values():
        pooled[pairs] = masses[pairs] @ problem.truth[pairs] / Fraction(masses[pairs].sum())
    return divergence(problem, outcomes, pooled)


def subdivided_floor(problem: SubjectiveMDP, outcomes: Any, wanted: float) -> float:
    """A lower bound on K, which reaches `wanted` unless K falls below that or `MAX_CELLS` cells do not settle it."""
    box = problem.family
    assert isinstance(box, Box)
    masses = np.array(outcomes, dtype=float)
    law = (masses[:, None] * problem.float_truth).ravel()
    moving = box.moving(np.array(outcomes) != 0)
    lows, highs = np.zeros((1, box.dimension)), np.ones((1, box.dimension))
    spent, settled = 0, np.inf
    while True:
        floors, heights = _cell_floors(box, law, problem.float_truth.ravel(), lows, highs)
        spent += len(lows)
        unsettled = floors < wanted
        if not unsettled.any() or heights.min() < wanted or spent + 2 * unsettled.sum() > MAX_CELLS:
            return min(settled, floors.min())
        settled = floors[~unsettled].min(initial=settled)
        lows, highs = lows[unsettled], highs[unsettled]
        halves = np.eye(box.dimension)[((highs - lows) * moving).argmax(axis=1)] * (highs - lows) / 2
        lows, highs = np.concatenate([lows, lows + halves]), np.concatenate([highs - halves, highs])


def _cell_floors(
    box: Box, law: np.ndarray, truth: np.ndarray, lows: np.ndarray, highs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A lower bound on K over each cell, and about its value at each centre."""
    seen = law > 0
    law, truth, table = law[seen], truth[seen], box.table[:, seen]
    slack = (len(law) + len(table) + 20) * _ROUNDING
    middle, half = (lows + highs) / 2, (highs - lows) / 2
    at_centre, centre_error = box.enclosures(middle, middle, derivatives=True)
    centres, radii = box.enclosures(lows, highs, derivatives=True)

    def log_ratio(reference: np.ndarray) -> np.ndarray:
        logs = np.log(truth / reference)
        return logs @ law - slack * (1 + np.abs(logs) @ law)

    def top(weights: np.ndarray, sizes: np.ndarray, centre: np.ndarray, radius: np.ndarray) -> np.ndarray:
        """The most that Σ weight · feature can be. `sizes` bounds the terms that cancel in each weight."""
        return (weights * centre + np.abs(weights) * radius + slack * sizes * (np.abs(centre) + radius)).sum(axis=-1)

    reference = np.maximum(at_centre[:, 0] @ table, 1e-100)
    weights, sizes = ((law / reference @ part.T)[:, None] for part in (table, np.abs(table)))
    central, across = (
        [top(sign * weights, sizes, *enclosed) for sign in (1, -1)]
        for enclosed in ((at_centre, centre_error), (centres, radii))
    )
    first, second = slice(1, box.dimension + 1), slice(box.dimension + 1, None)
    bends = np.maximum(*across)[:, second] * (half[:, :, None] * half[:, None]).reshape(len(half), -1)
    taylor = central[0][:, 0] + (np.maximum(*central)[:, first] * half).sum(axis=1) + bends.sum(axis=1) / 2
    tangent = log_ratio(reference) + law.sum() - np.minimum(taylor, across[0][:, 0])
    # Where the kernel nears 0 the tangent is too steep, but K is at least its value at the kernel's largest entries.
    largest = centres[:, 0] @ table + (radii[:, 0] + slack * (np.abs(centres) + radii)[:, 0]) @ np.abs(table)
    floors = np.fmax(tangent, log_ratio(largest.clip(1e-100, 1)))
    return np.nan_to_num(floors, nan=-np.inf), np.log(truth / reference) @ law
