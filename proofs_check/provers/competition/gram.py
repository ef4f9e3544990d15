"""Exact certificates P = sum_k g_k b_k' Q_k b_k with each Q_k positive definite (Peyrl and Parrilo 2008).

Where P has zeros, every solution is singular and cannot be rounded. The bases b_k are then cut down to the range of
the numerical solution, which is rational if the zeros are, and the search is repeated.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np
from flint import fmpq_mat

from proofs_check.provers.base import Ladder
from proofs_check.provers.competition.combination import Vector, corrected
from proofs_check.provers.competition.semidefinite import feasible_blocks
from symbolic.algebra import quotient
from symbolic.algebra.quotient import Poly, TooLarge

MAX_TENSOR_ENTRIES = 4_000_000
MAX_REDUCTIONS = 4
ROUNDING = 2**40
NULL_EIGENVALUE = 1e-5
BASIS_TOLERANCE = 2e-3
BASIS_DENOMINATORS = (1, 2, 4, 6, 12, 30, 100, 1000)


@dataclass(frozen=True)
class Block:
    multiplier: Poly
    basis: list[Poly]

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations_with_replacement(range(len(self.basis)), 2))

    def column(self, i: int, j: int) -> Vector:
        """What entry (i, j) of the symmetric matrix contributes, with its mirror image."""
        return quotient.terms(self.multiplier * self.basis[i] * self.basis[j] * (1 if i == j else 2))


def certificate(poly: Poly, blocks: list[Block], ladder: Ladder) -> list[Block] | None:
    """Blocks with the same multipliers, on which definite matrices give exactly a positive multiple of `poly`."""
    target = quotient.terms(poly / max(map(abs, poly.coeffs())))
    for _ in range(MAX_REDUCTIONS):
        columns = [[block.column(i, j) for i, j in block.pairs] for block in blocks]
        if not blocks or (matrices := _numerical(blocks, columns, target, ladder)) is None:
            return None
        spectra = [np.linalg.eigh(matrix) for matrix in matrices]
        ranges = [vectors[:, values > NULL_EIGENVALUE].T for values, vectors in spectra]
        if all(len(span) == len(block.basis) for span, block in zip(ranges, blocks, strict=True)):
            return blocks if _rounds_exactly(blocks, columns, matrices, target) else None
        blocks = [_restricted(block, span) for block, span in zip(blocks, ranges, strict=True) if len(span)]
    return None


def _numerical(
    blocks: list[Block], columns: list[list[Vector]], target: Vector, ladder: Ladder
) -> list[np.ndarray] | None:
    monomials = dict.fromkeys([*target, *(monomial for own in columns for column in own for monomial in column)])
    rows = {monomial: number for number, monomial in enumerate(monomials)}
    if len(rows) * sum(len(block.basis) ** 2 for block in blocks) > MAX_TENSOR_ENTRIES:
        raise TooLarge
    tensors = [np.zeros((len(rows), len(block.basis), len(block.basis))) for block in blocks]
    for tensor, block, own in zip(tensors, blocks, columns, strict=True):
        for (i, j), column in zip(block.pairs, own, strict=True):
            for monomial, entry in column.items():
                tensor[rows[monomial], i, j] = tensor[rows[monomial], j, i] = entry / (1 if i == j else 2)
    return feasible_blocks(tensors, np.array([float(target.get(monomial, 0)) for monomial in rows]), ladder)


def _restricted(block: Block, span: np.ndarray) -> Block:
    """The block on a simple rational basis near that span, found by elimination with the largest pivots."""
    rows = span.copy()
    for k in range(len(rows)):
        pivot = np.abs(rows[k]).argmax()
        rows[k] /= rows[k, pivot]
        rows -= np.outer(np.where(np.arange(len(rows)) == k, 0, rows[:, pivot]), rows[k])
    basis = [
        sum(b * quotient.to_fmpq(_simple(entry)) for b, entry in zip(block.basis, row, strict=True)) for row in rows
    ]
    return Block(block.multiplier, basis)


def _simple(number: float) -> Fraction:
    nearest = [Fraction(number).limit_denominator(bound) for bound in BASIS_DENOMINATORS]
    return next((near for near in nearest if abs(near - number) < BASIS_TOLERANCE / near.denominator), nearest[-1])


def _rounds_exactly(
    blocks: list[Block], columns: list[list[Vector]], matrices: list[np.ndarray], target: Vector
) -> bool:
    entries = (matrix[pair] for block, matrix in zip(blocks, matrices, strict=True) for pair in block.pairs)
    guess = [Fraction(round(entry * ROUNDING), ROUNDING) for entry in entries]
    if (weights := corrected([column for own in columns for column in own], guess, target)) is None:
        return False
    remaining = iter(weights)
    for block in blocks:
        exact = fmpq_mat(len(block.basis), len(block.basis))
        for i, j in block.pairs:
            exact[i, j] = exact[j, i] = quotient.to_fmpq(next(remaining))
        # The eigenvalues are real, and all positive just when det(t + Q) has only positive coefficients.
        if not all(coefficient > 0 for coefficient in (-exact).charpoly().coeffs()):
            return False
    return True
