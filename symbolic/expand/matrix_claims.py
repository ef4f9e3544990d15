"""A claim about matrices of unspecified size, restated in the numbers that their algebra names.

A proof of the restated claim proves the claim at every size. A counterexample to it shows nothing, since the numbers
are not free to take all values.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from symbolic import tree as t
from symbolic.expand.errors import ExpansionError
from symbolic.expand.matrix_algebra import BeyondTheAlgebra, MatrixAlgebra, Sum, Value, transposed
from symbolic.scope import Scope
from symbolic.tree import ONE, TRUE, ZERO, Statement


def in_numbers(statement: Statement, scope: Scope) -> tuple[Statement, Scope]:
    """Raises `BeyondTheAlgebra`. An assumption that is beyond it is left out."""
    restater, assumed = _Restater(scope), []
    for assumption in scope.assumptions:
        with suppress(BeyondTheAlgebra):
            assumed.append(restater.restated(assumption, scope.assumptions))
    target = restater.restated(statement, scope.assumptions)
    return target, replace(scope, assumptions=(*assumed, *dict.fromkeys(restater.facts)))


class _Restater:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.facts: list[Statement] = []

    def restated(self, node: Statement, known: Sequence[Statement]) -> Statement:
        """A statement that means the same where those `known` are true."""
        if not MatrixAlgebra(self.scope).holds_matrices(node):
            return node
        match node:
            case t.Chain():
                return self.restated(t.And(node.links), known)
            case t.And() | t.Or() | t.Not() | t.Iff():
                return node.map(lambda part: self.restated(part, known))
            case t.Implies(premise, conclusion):
                given = (*known, premise)
                then = t.Implies(self.restated(premise, given), self.restated(conclusion, given))
                return t.Implies(self.restated(premise, known), then)
            case t.Compare() | t.MatrixProperty():
                # Each has an algebra of its own, so that it uses no inverse that only another needs.
                algebra = self._algebra(known)
                said = self._compared(node, algebra, known) if isinstance(node, t.Compare) else _property(node, algebra)
                self.facts += algebra.facts
                return t.And((t.compare(t.Guarded(ZERO, t.all_of(algebra.needed)), "="), said))
        raise BeyondTheAlgebra

    def _algebra(self, known: Sequence[Statement], generic: bool = False) -> MatrixAlgebra:
        algebra = MatrixAlgebra(self.scope, generic)
        for fact in filter(algebra.holds_matrices, _conjuncts(known)):
            with suppress(BeyondTheAlgebra):
                _learn(fact, algebra)
        algebra.needed.clear()
        return algebra

    def _compared(self, node: t.Compare, algebra: MatrixAlgebra, known: Sequence[Statement]) -> Statement:
        gap = _gap(node, algebra)
        if node.op in ("=", "!="):
            generic = self._algebra(known, generic=True)
            if algebra.is_zero(gap) or generic.is_zero(_gap(node, generic)):
                return t.Truth(node.op == "=")
        elif isinstance(gap, Sum):
            raise ExpansionError("matrices have no order; write `is positive definite`, or compare entries")
        return t.compare(algebra.norm(gap) if isinstance(gap, Sum) else gap, node.op)


def _conjuncts(statements: Sequence[Statement]) -> Iterator[Statement]:
    for part in t.conjuncts(t.all_of(statements)):
        yield from part.links if isinstance(part, t.Chain) else [part]


def _gap(node: t.Compare, algebra: MatrixAlgebra) -> Value:
    # The first pass meets every inverse, whose relations the second can then use throughout.
    left, right = [algebra.value(side) for side in (node.left, node.right) * 2][2:]
    if ZERO in (node.left, node.right):
        return left if node.right == ZERO else algebra.multiply(-ONE, right)
    return algebra.add(left, algebra.multiply(-ONE, right))


def _skew(matrix: Sum, algebra: MatrixAlgebra) -> Sum:
    skew = algebra.add(matrix, algebra.multiply(-ONE, transposed(matrix)))
    assert isinstance(skew, Sum)
    return skew


def _learn(fact: Statement, algebra: MatrixAlgebra) -> None:
    if isinstance(fact, t.Compare) and fact.op == "=" and isinstance(zero := _gap(fact, algebra), Sum):
        algebra.assume_zero(zero)
    elif isinstance(fact, t.MatrixProperty) and isinstance(matrix := algebra.value(fact.matrix), Sum):
        if fact.quality == "symmetric" or fact.quality.endswith("definite"):
            algebra.assume_zero(_skew(matrix, algebra))
        if fact.quality == "invertible" or fact.quality.endswith(" definite"):
            algebra.inverse(matrix)


def _property(node: t.MatrixProperty, algebra: MatrixAlgebra) -> Statement:
    if not isinstance(matrix := algebra.value(node.matrix), Sum) or node.count is not None:
        raise BeyondTheAlgebra
    determinant = algebra.determinant(matrix)
    if node.quality in ("invertible", "singular"):
        return t.compare(determinant, "!=" if node.quality == "invertible" else "=")
    skew = _skew(matrix, algebra)
    symmetric = TRUE if algebra.is_zero(skew) else t.compare(algebra.norm(skew), "=")
    if node.quality == "symmetric":
        return symmetric
    algebra.needed.append(symmetric)
    if node.quality.startswith("negative"):
        matrix = matrix._replace(terms={word: -coefficient for word, coefficient in matrix.terms.items()})
    semidefinite = algebra.semidefinite(matrix)
    return semidefinite if "semi" in node.quality else t.And((semidefinite, t.compare(determinant, "!=")))
