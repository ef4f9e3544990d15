"""Arithmetic on matrices whose entries are written out. An entry may be a block, so products keep their order."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.matrices import is_matrix
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import Call, Expr, Node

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
