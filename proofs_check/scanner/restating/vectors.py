"""Products with a vector of ones, and dot products, in terms of the vectors' entries."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from proofs_check.scanner.algebra import atoms, standard
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.matrices import is_column, is_matrix
from proofs_check.scanner.reading.customs import Customs
from proofs_check.scanner.reading.links import Link, Reading
from proofs_check.scanner.restating.parts import parts, plain_name, replaced, totals
from symbolic import tree as t
from symbolic.tree import Expr, Var

_ONES = re.compile(r"(?:1|\\(?:mathbf|boldsymbol)\{1\})_\{([A-Za-z#])\}")


def _count(vector: Expr) -> Expr | None:
    """Of a vector of ones."""
    match = _ONES.fullmatch(plain_name(vector))
    if not match:
        return None
    return atoms.in_role(vector, atoms.INDEX)[0] if match[1] == atoms.SLOT else Var(match[1])


def ones(reading: Reading, customs: Customs) -> Reading:
    """1'1 is the number of entries, and 1'x that times the mean of x, if the link names this mean."""
    said: list[str] = []
    means = {plain_name(part): part for part in parts(reading) if isinstance(part, Var) and not is_matrix(part)}

    def total(row: Expr, column: Expr) -> Expr | None:
        pair = (*row.children, column) if atoms.name_of(row) == atoms.TRANSPOSE else ()
        for unit, other in (pair, pair[::-1]) if pair else ():
            count, name = _count(unit), rf"\bar{{{plain_name(other)}}}"  # type: ignore[arg-type]
            is_averaged = isinstance(other, Var) and is_column(other) and name in means.keys() - customs.reserved
            if count is not None and (other == unit or is_averaged):
                said.append(rf"{shown(unit)} \text{{ is a column of }} {shown(count)} \text{{ ones}}")
                if other == unit:
                    return count
                said.append(rf"{shown(means[name])} \text{{ is the mean of the entries of }} {shown(other)}")
                return t.Mul((count, means[name]))
        return None

    def multiplied(node: Any) -> Any:
        if not isinstance(node, t.Mul):
            return node
        kept: list[Expr] = []
        for factor in node.factors:
            value = total(kept[-1], factor) if kept else None
            kept.append(factor if value is None else standard.meaning(t.Mul((kept.pop(), factor)), value))
        return replace(node, factors=tuple(kept)) if kept[1:] else kept[0]

    if not any(map(_count, parts(reading))):
        return reading
    left, right = (t.rewrite(side, multiplied) for side in (reading.left, reading.right))  # type: ignore[type-var]
    return replace(reading, left=left, right=right, assumed=(*reading.assumed, *dict.fromkeys(said)))


def _entry_name(vector: Expr) -> str:
    """With one more index, and without the marks."""
    name = atoms.name_of(vector).lstrip(atoms.MARKS)
    return f"{name[:-1]},{atoms.SLOT}}}" if vector.children else f"{name}_{{{atoms.SLOT}}}"


def _is_dot_product(node: Any) -> bool:
    vectors = node.children if atoms.name_of(node) == atoms.INNER else ()
    return len(vectors) == 2 and all(atoms.is_symbol(v) and not atoms.in_role(v, atoms.ARGUMENT) for v in vectors)


def _is_whole(total: t.Sum, bound: set[Var]) -> bool:
    """Whether it can run through all the entries of a vector."""
    is_counted = total.lower == t.ONE and isinstance(total.upper, Var) and total.upper not in bound
    return is_counted or total.lower == total.upper == atoms.UNSTATED


def by_entries(reading: Reading, link: Link) -> Reading:
    """<u, v> as the sum of u_l v_l. In a chain that starts from it, those entries are numbers, even if set in bold."""
    own = parts(reading)
    products = [p for p in (*own, *t.walk(link.head or t.ZERO)) if link.customs.has_dot_product and _is_dot_product(p)]
    names = {_entry_name(vector) for product in products for vector in product.args}  # type: ignore[union-attr]
    entries = {
        part: replace(part, name=part.name.lstrip(atoms.MATRIX + atoms.COLUMN + atoms.SYMMETRIC))
        for part in own
        if atoms.name_of(part).lstrip(atoms.MARKS) in names
    }
    sums = [total for total in totals(reading) if isinstance(total, t.Sum)]
    through = [total for total in sums if any(e.children[-1] == total.var for e in t.walk(total.body) if e in entries)]
    bound = {total.var for total in sums}
    if len({(total.lower, total.upper) for total in through}) != 1 or not _is_whole(through[0], bound):
        return reading
    named = {entry.name.lstrip(atoms.MARKS): entry.name for entry in entries.values()}
    values: dict[Any, Expr] = dict(entries)
    for product in (p for p in own if p in products and through[0].var not in t.free_variables(p)):
        if all(_entry_name(vector) in named for vector in product.args):
            pair = (atoms.symbol(named[_entry_name(v)], [*v.children, through[0].var]) for v in product.args)
            values[product] = replace(through[0], body=t.Mul(tuple(pair)))
    listed = ", ".join(dict.fromkeys(map(shown, entries)))
    return replaced(reading, values, rf"{listed} \text{{ run through all the entries of real vectors}}")
