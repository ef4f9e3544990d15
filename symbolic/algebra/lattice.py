"""A growing basis, over the rationals, for the exponents or angles that an expression holds.

If E = q_1 B_1 + … + q_n B_n, then exp(E) is a product of powers of the exp(B_k), and sin(E) a polynomial in the
sin(B_k) and cos(B_k). For the powers to be integers each B_k is divided into equal steps, as finely as is needed.
"""

from __future__ import annotations

from fractions import Fraction
from math import lcm

from flint import fmpq_mat

from symbolic.algebra import quotient, rational
from symbolic.tree import ZERO, Expr


class Refined(Exception):
    """A step has become finer, so whatever was written in the old steps must be written again."""


class Lattice:
    """`divisions` says into how many steps each basis element is divided. It outlives the lattice."""

    def __init__(self, first: Expr, divisions: dict[Expr, int], most_steps: int) -> None:
        self.basis = [first]
        self.divisions = divisions
        self.most_steps = most_steps

    def include(self, element: Expr) -> None:
        """Adds an element that is known to be independent of the basis."""
        if element not in self.basis:
            self.basis.append(element)

    def coordinates(self, expr: Expr) -> dict[Expr, Fraction]:
        """`expr` as a rational combination of the basis, which takes in `expr` or its negative if need be."""
        if expr == ZERO:
            return {}
        if (found := self._solve(expr)) is not None:
            return found
        sign = leading_sign(expr)
        self.basis.append(rational.normal(sign * expr))
        return {self.basis[-1]: Fraction(sign)}

    def steps(self, coordinates: dict[Expr, Fraction]) -> list[tuple[Expr, int, int]] | None:
        """Each element, its divisions, and the number of steps taken along it. None if those would be too many."""
        needed = {b: lcm(self.divisions.get(b, 1), q.denominator) for b, q in coordinates.items()}
        if any(n * max(Fraction(1), abs(coordinates[b])) > self.most_steps for b, n in needed.items()):
            return None
        if any(n != self.divisions.get(b, 1) for b, n in needed.items()):
            self.divisions.update(needed)
            raise Refined
        return [(b, n, int(n * coordinates[b])) for b, n in needed.items()]

    def _solve(self, expr: Expr) -> dict[Expr, Fraction] | None:
        if expr in self.basis:
            return {expr: Fraction(1)}
        if not rational.atoms(expr) <= frozenset().union(*map(rational.atoms, self.basis)):
            return None
        ring = rational.Ring(expr, *self.basis)
        values = [ring.quotient(element) for element in (*self.basis, expr)]
        common = ring.one
        for value in values:
            common = quotient.times(common, value.denominator / common.gcd(value.denominator))
        columns = [quotient.times(value.numerator, common / value.denominator).to_dict() for value in values]
        monomials = sorted(set().union(*columns))
        echelon, rank = fmpq_mat([[column.get(m, 0) for column in columns] for m in monomials]).rref()
        found = {}
        for row in echelon.tolist()[:rank]:
            pivot = next(position for position, entry in enumerate(row) if entry)
            if pivot == len(self.basis):
                return None
            if row[-1]:
                found[self.basis[pivot]] = quotient.to_fraction(row[-1])
        return found


def leading_sign(expr: Expr) -> int:
    """1 for just one of `expr` and its negative, and -1 for the other. Zero has 1."""
    numerator = rational.Ring(expr).quotient(expr).numerator
    return -1 if not numerator.is_zero() and numerator.leading_coefficient() < 0 else 1
