"""Arithmetic on matrices whose entries are written out. An entry may be a block, so products keep their order."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations, permutations
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.matrices import is_matrix, words_of
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import Call, Expr, Node

MAX_ROWS = 3
Rows = list[tuple[Expr, ...]]


def is_table(node: Node) -> bool:
    return isinstance(node, Call) and node.name.startswith(atoms.TABLE)


def rows_of(table: Any) -> Rows:
    width = int(table.name.removeprefix(atoms.TABLE))
    return [table.args[at : at + width] for at in range(0, len(table.args), width)]


def combined(node: Any, normal: Callable[[Expr], Expr]) -> Expr | None:
    """The node as one table, if its children allow that."""
    rows = _rows(node)
    if rows is None:
        return None
    entries = [rational.normal(normal(entry)) for row in rows for entry in row]
    if len(entries) == 1 or set(entries) == {t.ZERO}:
        return entries[0]
    return atoms.operator(f"{atoms.TABLE}{len(rows[0])}", entries)


def determinant(rows: Sequence[Sequence[Expr]]) -> Expr:
    terms = []
    for columns in permutations(range(len(rows))):
        term = t.Mul(tuple(row[column] for row, column in zip(rows, columns, strict=True)))
        terms.append(t.Neg(term) if sum(a > b for a, b in combinations(columns, 2)) % 2 else term)
    return t.Add(tuple(terms))


def measured(node: Any) -> Expr | None:
    """The trace or determinant of a small square table of numbers, plus a multiple of the identity."""
    is_bars = isinstance(node, t.Apply) and node.function == "abs"
    if not (is_bars or atoms.name_of(node) in (atoms.TRACE, atoms.DETERMINANT)) or not is_matrix(node.args[0]):
        return None
    terms = words_of(node.args[0])
    shift, others = t.add(*(c for c, word in terms if not word)), [term for term in terms if term[1]]
    (scale, (table, *more)), *rest = others
    rows = rows_of(table) if is_table(table) and not (more or rest or any(map(is_matrix, table.children))) else []
    if not 0 < len(rows) <= MAX_ROWS or len(rows) != len(rows[0]):
        return None
    entries = [[scale * entry + shift * int(i == j) for j, entry in enumerate(row)] for i, row in enumerate(rows)]
    is_trace = atoms.name_of(node) == atoms.TRACE
    return t.add(*(row[i] for i, row in enumerate(entries))) if is_trace else determinant(entries)


def _each(table: Expr, change: Callable[[Expr], Expr]) -> Rows:
    return [tuple(map(change, row)) for row in rows_of(table)]


def _rows(node: Any) -> Rows | None:
    match node:
        case t.Neg(arg):
            return _each(arg, t.Neg)
        case t.Div(top, bottom) if not is_matrix(bottom):
            return _each(top, lambda entry: t.Div(entry, bottom))
        case t.Add(terms) if all(map(is_table, terms)) and len({(n.name, len(n.args)) for n in terms}) == 1:  # type: ignore[attr-defined]
            return [tuple(map(t.Add, zip(*row, strict=True))) for row in zip(*map(rows_of, terms), strict=True)]
        case t.Mul(factors) if all(is_table(factor) or not is_matrix(factor) for factor in factors):
            return _product(factors)
        case Call(atoms.TRANSPOSE, (table,)):
            return list(zip(*_each(table, lambda entry: atoms.operator(atoms.TRANSPOSE, [entry])), strict=True))
        case t.Pow(Call(args=(a, b, c, d)) as table) if rational.integer_exponent(node) == -1:
            if len(rows_of(table)) == 2 and not any(map(is_matrix, table.args)):
                return [tuple(entry / (a * d - b * c) for entry in row) for row in ((d, -b), (-c, a))]
    return None


def _product(factors: tuple[Expr, ...]) -> Rows | None:
    scalar = t.multiply(*(factor for factor in factors if not is_table(factor)))
    first, *others = filter(is_table, factors)
    rows = _each(first, lambda entry: t.Mul((scalar, entry)))
    for other in map(rows_of, others):
        if len(other) != len(rows[0]):
            return None
        columns = list(zip(*other, strict=True))
        rows = [tuple(t.Add(tuple(map(t.Mul, zip(row, c, strict=True)))) for c in columns) for row in rows]
    return rows
