"""The weighted Kullback-Leibler divergence K(m, θ) = Σ m(s, x) Σ Q(s' | s, x) ln(Q / Q_θ), and its minimisers."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from flint import arb

from numeric.berk_nash.families import BITS, Box, Points, as_ball
from numeric.berk_nash.problem import SubjectiveMDP
from numeric.precision import precision

_LEAST = 1e-14  # Floats treat a smaller probability as this one, so that every divergence is finite.
NEGLIGIBLE = 1e-11
_STARTS = 8
_FRACTIONS = 0.25 ** np.arange(12)


def divergence(problem: SubjectiveMDP, outcomes: Any, kernel: np.ndarray) -> arb:
    """A ball around K. It is +∞ if the kernel rules out a transition that occurs, and NaN if it may."""
    with precision(BITS):
        total = arb(0)
        for mass, true_row, row in zip(outcomes, problem.truth, kernel, strict=True):
            for true, believed in zip(true_row, row, strict=True) if mass else ():
                if true and believed == 0:
                    return arb.pos_inf()
                if true:
                    ratio = as_ball(true) / believed if isinstance(believed, arb) else as_ball(true / believed)
                    total += as_ball(mass * true) * ratio.log()
        return total


def closest_points(problem: SubjectiveMDP, outcomes: Any) -> list[int]:
    """The numbers of the minimisers in a finite Θ. Divergences that agree to about 150 places count as tied."""
    assert isinstance(problem.family, Points)
    values = [divergence(problem, outcomes, kernel) for kernel in problem.family.kernels]
    least = min(values, key=arb.mid)
    return [number for number, value in enumerate(values) if not value > least]


def row_divergences(problem: SubjectiveMDP, kernels: np.ndarray) -> np.ndarray:
    """In floats, the divergence of each row of each kernel. K is their mean under m."""
    truth = problem.float_truth
    least = _LEAST if isinstance(problem.family, Box) else 1e-300
    return (truth * (np.log(np.where(truth > 0, truth, 1)) - np.log(np.maximum(kernels, least)))).sum(axis=-1)


class Jets(NamedTuple):
    """At each of several places: the kernel and the rows' divergences, with their derivatives in θ."""

    kernels: np.ndarray
    kernel_slopes: np.ndarray
    rows: np.ndarray
    row_slopes: np.ndarray
    row_curvatures: np.ndarray


def jets(problem: SubjectiveMDP, places: np.ndarray) -> Jets:
    assert isinstance(problem.family, Box)
    kernels, slopes, curvatures = problem.family.float_jets(places)
    floored = np.maximum(kernels, _LEAST)
    # Where a model rules a move out, K is finite only if its row is unused, and then the row has no slope.
    ratios = problem.float_truth / floored * (kernels > NEGLIGIBLE)
    second = np.einsum("jls,jals,jbls->jabl", ratios / floored, slopes, slopes)
    second -= np.einsum("jls,jabls->jabl", ratios, curvatures)
    return Jets(kernels, slopes, row_divergences(problem, kernels), -np.einsum("jls,jals->jal", ratios, slopes), second)


def local_minima(problem: SubjectiveMDP, outcomes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Places in a box where K is least locally, the best first, and K at each. Untrusted: see `floor` for a bound."""
    box = problem.family
    assert isinstance(box, Box)
    remaining = np.argsort(row_divergences(problem, box.sample) @ outcomes, kind="stable")
    starts: list[np.ndarray] = []
    while len(remaining) and len(starts) < _STARTS:
        starts.append(box.grid[remaining[0]])
        remaining = remaining[np.abs(box.grid[remaining] - starts[-1]).max(axis=1) > 0.25]
    places, values = np.array(starts), np.full(len(starts), np.inf)
    for _ in range(60):
        trials = (places[:, None] + _descents(problem, outcomes, places)).clip(0, 1)
        heights = row_divergences(problem, box.float_kernels(trials)) @ outcomes
        before, values = values, heights.min(axis=1)
        places = trials[np.arange(len(places)), heights.argmin(axis=1)]
        if (values > before - 1e-16).all():
            break
    order = np.argsort(values, kind="stable")
    return places[order], values[order]


def _descents(problem: SubjectiveMDP, outcomes: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Steps of many lengths from each place, along Newton's direction and along the gradient's."""
    local = jets(problem, places)
    slope = local.row_slopes @ outcomes
    free = ~(((places <= 0) & (slope > 0)) | ((places >= 1) & (slope < 0)))
    slope = slope * free
    scales, axes = np.linalg.eigh(local.row_curvatures @ outcomes * free[:, None] * free[:, :, None])
    newton = np.einsum("jab,jb,jcb,jc->ja", axes, 1 / np.maximum(np.abs(scales), 1e-9), axes, slope)
    directions = np.stack([newton, slope], axis=1)
    directions /= np.maximum(np.abs(directions).max(axis=2, keepdims=True), 1)
    return -(directions[:, :, None] * _FRACTIONS[:, None]).reshape(len(places), -1, places.shape[1])
