"""Writes a vector as a nonnegative combination of others: found in floating point, then made and checked exactly."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq_mat

from numeric.sampling.floats import as_float
from proofs_check.provers.base import Ladder
from symbolic.algebra.quotient import TooLarge, to_fmpq, to_fraction

Vector = Mapping[Any, Fraction | int]

MAX_EXACT_ENTRIES = 1_500_000
MAX_ENTRIES = 400_000
ENTRIES_PER_STEP = 300
MAX_MAGNITUDE = 1e15
NEGLIGIBLE = 1e-11
SIMPLE_DENOMINATOR = 10_000


def remainder(columns: Sequence[Vector], weights: Sequence[Fraction], total: Vector) -> dict[Hashable, Fraction]:
    """The entries in which the combination falls short of the total."""
    left = defaultdict(Fraction, {row: Fraction(entry) for row, entry in total.items()})
    for column, weight in zip(columns, weights, strict=True):
        for row, entry in column.items():
            left[row] -= weight * entry
    return {row: entry for row, entry in left.items() if entry}


def corrected(columns: Sequence[Vector], guess: Sequence[Fraction], total: Vector) -> list[Fraction] | None:
    """Weights of any sign whose combination is exactly the total. They differ from the guess in the first columns."""
    weights = list(guess)
    if error := remainder(columns, weights, total):
        rows = _numbered([*columns, error])
        if len(rows) * len(columns) > MAX_EXACT_ENTRIES:
            raise TooLarge
        matrix = fmpq_mat(len(rows), len(columns) + 1)
        for position, column in enumerate([*columns, error]):
            for row, entry in column.items():
                matrix[rows[row], position] = to_fmpq(entry)
        echelon, rank = matrix.rref()
        pivot = -1
        for row in range(rank):
            pivot = next(j for j in range(pivot + 1, len(columns) + 1) if echelon[row, j])
            if pivot == len(columns):
                return None
            weights[pivot] += to_fraction(echelon[row, len(columns)])
    return None if remainder(columns, weights, total) else weights


def _numbered(vectors: Sequence[Vector]) -> dict[Hashable, int]:
    return {row: number for number, row in enumerate(dict.fromkeys(row for vector in vectors for row in vector))}


def is_nonnegative_combination(
    columns: Sequence[Vector], total: Vector, needed: Collection[int] | None, ladder: Ladder
) -> bool:
    """If columns are `needed`, at least one of them must have a positive weight."""
    if needed is not None:
        # The needed weights add up to at least some t <= 1, and t is made as large as can be.
        columns = [{**column, "needed": 1} if j in needed else column for j, column in enumerate(columns)]
        columns += [{"needed": -1}, {"cap": 1}, {"needed": -1, "cap": 1}]
        total = {**total, "cap": 1}
    weights = cheapest_weights(columns, total, [0] * (len(columns) - 1) + [-int(needed is not None)], ladder)
    return weights is not None and (needed is None or any(j in needed for j in weights))


def cheapest_weights(
    columns: Sequence[Vector], total: Vector, costs: Sequence[float], ladder: Ladder
) -> dict[int, Fraction] | None:
    """Positive weights, by column, whose combination is exactly the total."""
    rough = _linear_program(columns, total, costs, ladder)
    used = [j for j, weight in enumerate(rough) if weight > NEGLIGIBLE]
    guess = [Fraction(rough[j]).limit_denominator(SIMPLE_DENOMINATOR) for j in used]
    weights = corrected([columns[j] for j in used], guess, total) if used else None
    if weights is None or min(weights) < 0:
        return None
    return {j: weight for j, weight in zip(used, weights, strict=True) if weight}


def _linear_program(columns: Sequence[Vector], total: Vector, costs: Sequence[float], ladder: Ladder) -> list[float]:
    """A basic solution, or nothing."""
    from scipy.optimize import linprog
    from scipy.sparse import coo_array

    rows = _numbered([total, *columns])
    entries = [(as_float(entry), rows[row], j) for j, column in enumerate(columns) for row, entry in column.items()]
    totals = [as_float(total.get(row, 0)) for row in rows]
    if (
        not 0 < len(entries) <= MAX_ENTRIES
        or max(map(abs, [*totals, *(entry[0] for entry in entries)])) > MAX_MAGNITUDE
    ):
        return []
    ladder.spend(5 + len(entries) // ENTRIES_PER_STEP)
    values, *positions = zip(*entries, strict=True)
    result = linprog(
        costs,
        A_eq=coo_array((values, tuple(positions)), shape=(len(rows), len(columns))),
        b_eq=totals,
        method="highs-ds",
        options={"maxiter": 20_000, "time_limit": max(ladder.seconds_left(), 0.01)},
    )
    return list(result.x) if result.status == 0 else []
