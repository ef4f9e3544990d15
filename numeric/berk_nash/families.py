"""The agent's models Q_θ, for θ in a finite set or in a box.

A kernel is an array with a row for each feasible pair (s, x) and a column for each next state. Exact kernels hold
Fractions, or balls where a formula is irrational.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat

from numeric.berk_nash.tape import Tape
from numeric.kernel.evaluator import Evaluator
from numeric.kernel.scalars import ball, rational
from numeric.precision import precision
from numeric.rational_matrix import rational_matrix
from numeric.value import exact
from symbolic.tree import ONE, ZERO, Expr, Num, Var

BITS = 512
GRID_POINTS = 1200
Point = tuple[Fraction, ...]
_EDGE = 1e-12  # Floats stay this far inside the box, where the slope of a root is finite.
_HUGE = 1e100  # The radius of an enclosure that is not known.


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
    """Q_θ = Σ_k coefficients[k] · features[k](θ), with the features' derivatives in `slopes[i]` and `curvatures[i][j]`.

    Methods on floats take places in the unit cube, which stands for the box, and give slopes in those coordinates.
    """

    variables: tuple[Var, ...]
    lower: Point
    upper: Point
    features: tuple[Expr, ...]
    slopes: tuple[tuple[Expr, ...], ...]
    curvatures: tuple[tuple[tuple[Expr, ...], ...], ...]
    coefficients: np.ndarray

    @staticmethod
    def between(corner: np.ndarray, *others: np.ndarray) -> Box:
        """The affine family on the unit cube with the kernel `corner` at 0, and `others[i]` at the ith unit vector."""
        variables = tuple(Var(f"θ{number}") for number in range(1, len(others) + 1))
        features: tuple[Expr, ...] = (ONE, *variables)
        slopes = tuple(tuple(ONE if feature == var else ZERO for feature in features) for var in variables)
        coefficients = np.array([corner, *(other - corner for other in others)], dtype=object)
        zeros, ones = (Fraction(0),) * len(others), (Fraction(1),) * len(others)
        flat = (((ZERO,) * len(features),) * len(others),) * len(others)
        return Box(variables, zeros, ones, features, slopes, flat, coefficients)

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

    def point(self, place: Iterable[Any]) -> Point:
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
        with precision(BITS):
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

    # In floats.

    @cached_property
    def table(self) -> np.ndarray:
        """The coefficients, with a row for each feature."""
        return self.coefficients.reshape(len(self.features), -1).astype(float)

    @cached_property
    def _tapes(self) -> tuple[Tape, Tape]:
        second = [row for rows in self.curvatures for row in rows]
        derivatives = [expr for row in (self.features, *self.slopes, *second) for expr in row]
        return Tape(self.features, self.variables), Tape(derivatives, self.variables)

    @cached_property
    def _frame(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The lower corner, the widths, and the factors that turn derivatives in θ into derivatives in the cube."""
        widths = self.widths.astype(float)
        return np.array(self.lower, dtype=float), widths, np.concatenate([[1], widths, np.outer(widths, widths).flat])

    def _enclosed(self, tape: Tape, lows: np.ndarray, highs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        corner, widths, _ = self._frame
        low, high = (corner + widths * ends for ends in (lows, highs))
        low, high = tape.enclose(
            low - 1e-15 * (abs(corner) + widths * lows), high + 1e-15 * (abs(corner) + widths * highs)
        )
        with np.errstate(all="ignore"):
            known = high - low < _HUGE
            return np.where(known, (low + high) / 2, 0), np.where(known, (high - low) / 2, _HUGE)

    def enclosures(self, lows: np.ndarray, highs: np.ndarray, derivatives: bool) -> tuple[np.ndarray, np.ndarray]:
        """Centres and radii, by cell, of the features; then of their slopes, and then of their second derivatives."""
        shape = len(lows), -1, len(self.features)
        centres, radii = (part.reshape(shape) for part in self._enclosed(self._tapes[derivatives], lows, highs))
        scales = self._frame[2][: centres.shape[1], None]
        return centres * scales, (radii + 1e-15 * (radii + np.abs(centres))) * scales

    def clear_of_zero(self, expr: Expr) -> bool:
        """Whether one enclosure shows that the expression is nowhere 0 in the box."""
        whole = np.zeros((1, self.dimension)), np.ones((1, self.dimension))
        middle, radius = self._enclosed(Tape([expr], self.variables), *whole)
        return bool((abs(middle) > radius * (1 + 1e-12)).all())

    def _at(self, places: np.ndarray, derivatives: bool) -> np.ndarray:
        inside = places.reshape(-1, self.dimension).clip(_EDGE, 1 - _EDGE)
        values = self.enclosures(inside, inside, derivatives)[0] @ self.table
        return values.reshape(*places.shape[:-1], -1, *self.coefficients.shape[1:])

    def float_kernels(self, places: np.ndarray) -> np.ndarray:
        return self._at(places, derivatives=False)[..., 0, :, :]

    def float_jets(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The kernels at the places, with their first and second derivatives."""
        size, found = self.dimension, self._at(places, derivatives=True)
        return found[:, 0], found[:, 1 : size + 1], found[:, size + 1 :].reshape(-1, size, size, *found.shape[2:])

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
