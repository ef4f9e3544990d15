"""Expanded trees as rational functions of their atoms.

An atom is a variable, or any subtree that is not a sum, product, quotient or power with a small constant integer
exponent. Its arguments are put in normal form, so that ln(x + x) and ln(2x) are one atom. Every result equals its
input wherever the input is defined, and may be defined at more points: collect side conditions first.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

from symbolic import tree
from symbolic.algebra import quotient
from symbolic.algebra.quotient import Monomial, Poly, Quotient, TooLarge
from symbolic.tree import Add, Div, Expr, Mul, Neg, Node, Num, Pow, Var

__all__ = [
    "Ring",
    "TooLarge",
    "atoms",
    "canonical",
    "coefficients",
    "factored",
    "factors",
    "integer_exponent",
    "is_zero",
    "normal",
    "ordered",
    "solve_linear",
]

MAX_TREE_TERMS = 10_000
_OPENED = (Num, Add, Mul, Neg, Div, tree.Statement)


def integer_exponent(power: Pow) -> int | None:
    """The exponent, if the power counts as rational in its base."""
    exponent = power.exponent if isinstance(power.exponent, Num | Var) else _normal_if_possible(power.exponent)
    if isinstance(exponent, Num) and exponent.value.denominator == 1 and abs(exponent.value) <= quotient.MAX_DEGREE:
        return int(exponent.value)
    return None


def _normal_if_possible(node: Node) -> Node:
    try:
        return normal(node) if isinstance(node, Expr) else node
    except TooLarge:
        return node


@lru_cache(maxsize=1 << 14)
def canonical(atom: Expr) -> Expr:
    """The atom with its arguments in normal form."""
    return _shared(atom.map(_normal_if_possible))


@lru_cache(maxsize=1 << 14)
def _shared(atom: Expr) -> Expr:
    """One object for equal atoms, which then compare at once."""
    return atom


@lru_cache(maxsize=1 << 15)
def atoms(node: Node) -> frozenset[Expr]:
    """The canonical atoms of an expression, or of the expressions that a statement holds. Atoms are not opened."""
    if isinstance(node, Pow) and integer_exponent(node) is not None:
        return atoms(node.base)
    if isinstance(node, _OPENED):
        return frozenset().union(*map(atoms, node.children))
    assert isinstance(node, Expr)
    return frozenset([canonical(node)])


@lru_cache(maxsize=1 << 14)
def _rank(atom: Expr) -> tuple[bool, str]:
    return (False, f"{atom.name} {atom.kind}") if isinstance(atom, Var) else (True, repr(atom))


def ordered(found: Iterable[Expr]) -> list[Expr]:
    """Atoms in an order that is the same in every run, variables first."""
    return sorted(found, key=_rank)


class Ring:
    """The rational functions of the atoms in `nodes`. Generator i is `atoms[i]`; `spare` unnamed ones follow."""

    def __init__(self, *nodes: Node, spare: int = 0) -> None:
        self.atoms = ordered(frozenset().union(*map(atoms, nodes)))
        self.index = {atom: position for position, atom in enumerate(self.atoms)}
        self.context = quotient.context(len(self.atoms) + spare)
        self.one = self.context.constant(1)
        self._converted: dict[Expr, Quotient] = {}

    def generator(self, atom: Expr) -> Poly:
        return self.context.gen(self.index[canonical(atom)])

    def quotient(self, expr: Expr) -> Quotient:
        if (found := self._converted.get(expr)) is None:
            found = self._converted[expr] = self._convert(expr)
        return found

    def _convert(self, expr: Expr) -> Quotient:
        if isinstance(expr, Num):
            return Quotient(self.context.constant(quotient.to_fmpq(expr.value)), self.one)
        if isinstance(expr, Add):
            return reduce(operator.add, map(self.quotient, expr.terms or (tree.ZERO,)))
        if isinstance(expr, Mul):
            return reduce(operator.mul, map(self.quotient, expr.factors or (tree.ONE,)))
        if isinstance(expr, Neg):
            return -self.quotient(expr.arg)
        if isinstance(expr, Div):
            return self.quotient(expr.numerator) / self.quotient(expr.denominator)
        if isinstance(expr, Pow) and (exponent := integer_exponent(expr)) is not None:
            return self.quotient(expr.base) ** exponent
        return Quotient(self.generator(expr), self.one)

    def expr(self, value: Poly | Quotient) -> Expr:
        if not isinstance(value, Quotient):
            if len(value) > MAX_TREE_TERMS:
                raise TooLarge
            return tree.add(*map(self._term, value.monoms(), value.coeffs()))
        if value.denominator.is_one():
            return self.expr(value.numerator)
        scale = quotient.to_fmpq(quotient.content(value.numerator, value.denominator))
        return self.expr(value.numerator / scale) / self.expr(value.denominator / scale)

    def _term(self, monomial: Monomial, coefficient: Any) -> Expr:
        powers = [self.atoms[i] if n == 1 else self.atoms[i] ** int(n) for i, n in enumerate(monomial) if n]
        return tree.multiply(int(coefficient.p) if coefficient.q == 1 else quotient.to_fraction(coefficient), *powers)


def is_zero(expr: Expr) -> bool:
    """Whether the expression is zero as a rational function of independent atoms."""
    return Ring(expr).quotient(expr).numerator.is_zero()


@lru_cache(maxsize=1 << 14)
def normal(expr: Expr) -> Expr:
    """One quotient of expanded polynomials in lowest terms. Equal rational functions give equal trees."""
    if isinstance(expr, Num | Var):
        return expr
    ring = Ring(expr)
    return ring.expr(ring.quotient(expr))


def factors(expr: Expr) -> tuple[Fraction, list[tuple[Expr, int]]]:
    """A constant, and the irreducible factors with their powers, which are negative for the denominator."""
    ring = Ring(expr)
    value = ring.quotient(expr)
    above, upper = quotient.factorise(value.numerator)
    below, lower = quotient.factorise(value.denominator)
    return above / below, [(ring.expr(p), n) for p, n in upper] + [(ring.expr(p), -n) for p, n in lower]


def factored(expr: Expr) -> Expr:
    constant, parts = factors(expr)
    numerator = tree.multiply(constant.numerator, *(part**n for part, n in parts if n > 0))
    return numerator / tree.multiply(constant.denominator, *(part**-n for part, n in parts if n < 0))


def coefficients(expr: Expr, atom: Expr) -> list[Expr] | None:
    """The coefficients of the atom's powers, lowest first; None if it is in a denominator or inside another atom."""
    ring = Ring(expr, atom)
    value, atom = ring.quotient(expr), canonical(atom)
    if atom not in ring.index or value.denominator.degrees()[ring.index[atom]] > 0:
        return None
    others = (ring.atoms[i] for poly in (value.numerator, value.denominator) for i in quotient.support(poly))
    if any(other != atom and _holds(other, atom) for other in others):
        return None
    parts = quotient.in_powers_of(value.numerator, ring.index[atom])
    return [ring.expr(Quotient.of(part, value.denominator)) for part in parts]


def _holds(outer: Expr, atom: Expr) -> bool:
    return atom in (tree.free_variables(outer) if isinstance(atom, Var) else tree.walk(outer))


def solve_linear(expr: Expr, atom: Expr) -> tuple[Expr, Expr] | None:
    """(value, coefficient) such that the numerator of `expr` is coefficient * (atom - value), both free of the atom.

    So where `expr` is defined and the coefficient is not zero, `expr` = 0 exactly when atom = value.
    """
    ring = Ring(expr)
    parts = coefficients(ring.expr(ring.quotient(expr).numerator), atom)
    if parts is None or len(parts) != 2:
        return None
    return normal(-parts[0] / parts[1]), parts[1]
