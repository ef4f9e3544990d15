"""Invertibility, definiteness and counts of eigenvalues, as statements about the entries of a matrix."""

from __future__ import annotations

from itertools import combinations

from symbolic import tree as t
from symbolic.algebra.rational import TooLarge
from symbolic.domain import side_conditions, unguarded
from symbolic.expand.eigenvalues import has_roots
from symbolic.expand.errors import ExpansionError
from symbolic.expand.matrices import determinant, square
from symbolic.tree import ONE, ZERO, Expr, Matrix, Statement


def in_entries(node: t.MatrixProperty) -> Statement:
    """Of a node whose matrix is written out."""
    if not isinstance(node.matrix, Matrix):
        raise ExpansionError("this is said only of a matrix; write its entries out, or declare it with `matrix`")
    matrix = square(node.matrix)
    rows, order = matrix.rows, range(len(matrix.rows))
    mirrored = [t.Compare(rows[i][j], "=", rows[j][i]) for i, j in combinations(order, 2) if rows[i][j] != rows[j][i]]
    if node.quality in ("invertible", "singular"):
        return t.compare(determinant(matrix), "!=" if node.quality == "invertible" else "=")
    if node.quality == "symmetric":
        return _where_defined(matrix, t.all_of(mirrored))
    if node.count is None:
        return _where_defined(matrix, _definite(matrix, node.quality), *mirrored)
    if node.count > len(rows):
        raise ExpansionError(f"a {len(rows)} by {len(rows)} matrix has only {len(rows)} eigenvalues")
    # The characteristic polynomial's coefficients are sums of principal minors.
    sums = [t.add(*(unguarded(_minor(matrix, part)) for part in combinations(order, n + 1))) for n in order]
    try:
        counted = has_roots([ONE, *(s if n % 2 else -s for n, s in enumerate(sums))], node.count, node.quality)
    except TooLarge:
        raise ExpansionError("the criterion for this count is too large; put numbers in, or split the matrix") from None
    return _where_defined(matrix, counted)


def _minor(matrix: Matrix, part: tuple[int, ...]) -> Expr:
    return determinant(Matrix(tuple(tuple(matrix.rows[i][j] for j in part) for i in part)))


def _definite(matrix: Matrix, quality: str) -> Statement:
    """Sylvester's criterion: the leading minors for a definite matrix, all principal ones for a semidefinite."""
    order, weak = range(len(matrix.rows)), quality.endswith("semidefinite")
    parts = [part for n in order for part in (combinations(order, n + 1) if weak else [tuple(order[: n + 1])])]
    above: t.Op = ">=" if weak else ">"
    turned = t.MIRRORED[above] if quality.startswith("negative") else above
    return t.all_of(t.compare(_minor(matrix, part), turned if len(part) % 2 else above) for part in parts)


def _where_defined(matrix: Matrix, statement: Statement, *needed: Statement) -> Statement:
    entries = [t.Defined(entry) for row in matrix.rows for entry in row if side_conditions(entry)]
    guard = t.all_of([*entries, *needed])
    return statement if guard == t.TRUE else t.And((t.compare(t.Guarded(ZERO, guard), "="), statement))
