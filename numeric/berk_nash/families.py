"""The agent's models Q_θ, for θ in a finite set or in a box.

A kernel is an array with a row for each feasible pair (s, x) and a column for each next state. Exact kernels hold
Fractions, or balls where a formula is irrational.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from numeric.floats import Floats
from numeric.kernel import Undefined, Unknown
from numeric.kernel.evaluator import Evaluator
from numeric.kernel.scalars import ball, rational
from numeric.rational_matrix import rational_matrix
from numeric.value import exact
from symbolic.tree import ONE, ZERO, Expr, Num, Var

BITS = 512
GRID_POINTS = 1200
Point = tuple[Fraction, ...]
_EDGE = 1e-12  # Floats stay this far inside the box, where the slope of a root is finite.
_STEP = 1e-5


def as_ball(entry: Any) -> arb:
    return entry if isinstance(entry, arb) else arb(rational(entry))


def centre(entry: Any) -> Fraction:
    return exact(entry.mid()) if isinstance(entry, arb) else entry


def entrywise(change: Callable[[Any], Any]) -> Callable[[Any], Any]:
    # FLINT leaves floating-point flags set, which NumPy would report as warnings.
    return np.errstate(all="ignore")(np.frompyfunc(change, 1, 1))


balls, centres = entrywise(as_ball), entrywise(centre)


@dataclass(frozen=True, eq=False)
class Points:
    """A finite Θ: `kernels[j]` is the kernel at `points[j]`."""

    names: tuple[str, ...]
    points: tuple[Point, ...]
    kernels: np.ndarray

    def __contains__(self, point: Point) -> bool:
        return point in self.points

    def kernel(self, point: Point) -> np.ndarray:
        return self.kernels[self.points.index(point)]

    @cached_property
    def sample(self) -> np.ndarray:
        """Every kernel, in floats."""
        return self.kernels.astype(float)


@dataclass(frozen=True, eq=False)
class Box:
    """Q_θ = Σ_k coefficients[k] · features[k](θ), where `slopes[i][k]` is the derivative of feature k in θ_i.

    Methods on floats take places in the unit cube, which stands for the box, and give slopes in those coordinates.
    """

    variables: tuple[Var, ...]
    lower: Point
    upper: Point
    features: tuple[Expr, ...]
    slopes: tuple[tuple[Expr, ...], ...]
    coefficients: np.ndarray

    @staticmethod
    def between(corner: np.ndarray, *others: np.ndarray) -> Box:
        """The affine family on the unit cube with the kernel `corner` at 0, and `others[i]` at the ith unit vector."""
        variables = tuple(Var(f"θ{number}") for number in range(1, len(others) + 1))
        features: tuple[Expr, ...] = (ONE, *variables)
        slopes = tuple(tuple(ONE if feature == var else ZERO for feature in features) for var in variables)
        coefficients = np.array([corner, *(other - corner for other in others)], dtype=object)
        zeros, ones = (Fraction(0),) * len(others), (Fraction(1),) * len(others)
        return Box(variables, zeros, ones, features, slopes, coefficients)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(var.name for var in self.variables)

    @property
    def dimension(self) -> int:
        return len(self.variables)

    @cached_property
    def affine(self) -> bool:
        return all(isinstance(slope, Num) for row in self.slopes for slope in row)

    @cached_property
    def widths(self) -> np.ndarray:
        return np.array(self.upper, dtype=object) - np.array(self.lower, dtype=object)

    def __contains__(self, point: Point) -> bool:
        ends = zip(self.lower, point, self.upper, strict=False)
        return len(point) == self.dimension and all(low <= value <= high for low, value, high in ends)

    def point(self, place: Sequence[Any]) -> Point:
        return tuple(low + width * Fraction(u) for low, width, u in zip(self.lower, self.widths, place, strict=True))

    def moving(self, pairs: np.ndarray) -> np.ndarray:
        """Which parameters occur in the rows that a mask picks."""
        used = (self.coefficients[:, pairs] != 0).any(axis=(1, 2))
        return (np.array([[slope != ZERO for slope in row] for row in self.slopes]) & used).any(axis=1)

    # Exactly, or in balls.

    @cached_property
    def _matrix(self) -> fmpq_mat:
        return rational_matrix(self.coefficients.reshape(len(self.features), -1))

    def _combined(self, rows: Sequence[Sequence[Expr]], point: Sequence[Any]) -> np.ndarray:
        with ctx.workprec(BITS):
            evaluator = Evaluator(dict(zip(self.variables, point, strict=True)))
            values = [[evaluator.value(expr) for expr in row] for row in rows]
            if all(isinstance(value, fmpq) for row in values for value in row):
                entries = list(map(exact, (fmpq_mat(values) * self._matrix).entries()))
            else:
                entries = (arb_mat([list(map(ball, row)) for row in values]) * arb_mat(self._matrix)).entries()
        return np.array(entries, dtype=object).reshape(len(rows), *self.coefficients.shape[1:])

    def kernel(self, point: Sequence[Any]) -> np.ndarray:
        return self._combined([self.features], point)[0]

    def kernel_slopes(self, point: Sequence[Any], directions: Sequence[int]) -> np.ndarray:
        """The kernel's derivatives in the parameters with these numbers."""
        return self._combined([self.slopes[i] for i in directions], point)

    def _over(self, low: Point, high: Point) -> Evaluator:
        return Evaluator(dict(zip(self.variables, map(_span, low, high), strict=True)))

    def clear_of_zero(self, expr: Expr) -> bool:
        """Whether one enclosure shows that the expression is nowhere 0 in the box."""
        middle, radius = _enclosure(self._over(self.lower, self.upper), expr)
        return abs(middle) > radius

    def enclosures(self, lows: np.ndarray, highs: np.ndarray, slopes: bool) -> tuple[np.ndarray, np.ndarray]:
        """Centres and radii, by cell, of the features and then of their slopes. An unknown one has a huge radius."""
        rows = (self.features, *self.slopes) if slopes else (self.features,)
        found = np.empty((len(lows), len(rows), len(self.features), 2))
        with ctx.workprec(80):
            for cell, (low, high) in enumerate(zip(lows, highs, strict=True)):
                evaluator = self._over(self.point(low), self.point(high))
                found[cell] = [[_enclosure(evaluator, expr) for expr in row] for row in rows]
        found[:, 1:] *= self.widths.astype(float)[: len(rows) - 1, None, None]
        return found[..., 0], found[..., 1] * (1 + 1e-15) + np.abs(found[..., 0]) * 1e-15

    # In floats.

    @cached_property
    def table(self) -> np.ndarray:
        """The coefficients, with a row for each feature."""
        return self.coefficients.reshape(len(self.features), -1).astype(float)

    def _float_values(self, rows: Sequence[Sequence[Expr]], places: np.ndarray) -> np.ndarray:
        points = np.array(self.lower, dtype=float) + self.widths.astype(float) * places.clip(_EDGE, 1 - _EDGE)
        floats = Floats({var: points[..., i] for i, var in enumerate(self.variables)})
        values = np.empty((*places.shape[:-1], len(rows), len(self.features)))
        with np.errstate(all="ignore"):
            for i, k in np.ndindex(values.shape[-2:]):
                values[..., i, k] = floats.estimate(rows[i][k]).value
        return values

    def _kernels(self, values: np.ndarray) -> np.ndarray:
        return (values @ self.table).reshape(*values.shape[:-1], *self.coefficients.shape[1:])

    def float_kernels(self, places: np.ndarray) -> np.ndarray:
        return self._kernels(self._float_values([self.features], places)[..., 0, :])

    def float_jets(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The kernels at the places, with their first derivatives and, by central differences, their second."""
        size, steps = self.dimension, _STEP * np.eye(self.dimension)
        inside = places[:, None].clip(2 * _STEP, 1 - 2 * _STEP)
        stencil = np.concatenate([places[:, None], inside + steps, inside - steps], axis=1)
        values = self._float_values([self.features, *self.slopes], stencil)
        slopes = values[:, :, 1:] * self.widths.astype(float)[:, None]
        curvature = (slopes[:, 1 : size + 1] - slopes[:, size + 1 :]) / (2 * _STEP)
        return self._kernels(values[:, 0, 0]), self._kernels(slopes[:, 0]), self._kernels(curvature)

    @cached_property
    def grid(self) -> np.ndarray:
        """Places spread through the inside of the cube."""
        if self.dimension > 4:
            return np.random.default_rng(0).random((GRID_POINTS, self.dimension))
        count = min(int(GRID_POINTS ** (1 / self.dimension)), 200)
        return np.array(list(product((np.arange(count) + 0.5) / count, repeat=self.dimension)))

    @cached_property
    def sample(self) -> np.ndarray:
        """The kernels on the grid, in floats."""
        return self.float_kernels(self.grid)


Family = Points | Box


def _span(low: Fraction, high: Fraction) -> Fraction | arb:
    if low == high:
        return low
    # Rounding must not carry a cell that ends at 0 out of the domain of a root.
    cell = as_ball(low).union(as_ball(high))
    return cell.nonnegative_part() if low >= 0 else cell


def _enclosure(evaluator: Evaluator, expr: Expr) -> tuple[float, float]:
    try:
        value = ball(evaluator.value(expr))
    except (Undefined, Unknown):
        return 0.0, 1e100
    return float(value.mid()), float(value.rad())
