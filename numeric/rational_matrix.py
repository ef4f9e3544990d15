"""Exact linear systems over the rationals, through FLINT."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction

from flint import fmpq, fmpq_mat

from numeric.value import exact

Rational = int | Fraction


def rational_matrix(rows: Iterable[Iterable[Rational]]) -> fmpq_mat:
    return fmpq_mat([[fmpq(int(entry.numerator), int(entry.denominator)) for entry in row] for row in rows])


def solve_linear(rows: Sequence[Sequence[Rational]], right: Sequence[Rational]) -> list[Fraction]:
    """The solution of a nonsingular square system."""
    solution = rational_matrix(rows).solve(rational_matrix([[entry] for entry in right]))
    return [exact(entry) for entry in solution.entries()]
