"""What stands before its operand: functions, sums, integrals, limits, maxima, expectations and derivatives."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from proofs_check.scanner.algebra import atoms, tables
from proofs_check.scanner.algebra.atoms import EXPECTATION, UNSTATED
from proofs_check.scanner.algebra.derivatives import slope
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.reading import leibniz
from proofs_check.scanner.reading.items import BIG, FUNCTIONS, Item, rows_in, spell, split
from proofs_check.scanner.reading.notation import MEANS, TRACES, is_letter, moment
from proofs_check.scanner.reading.reader import RowReader
from symbolic import tree as t
from symbolic.latex.errors import ReadError
from symbolic.tree import Expr, Var

MAX_ENTRIES = 25
# Under this key, the ranges keep the variable of the latest integral.
INTEGRATED = ""
_OPERATORS = FUNCTIONS | BIG | MEANS | TRACES | {r"\nabla", r"\arg"}
_ENCLOSED = ("bracket", "group")


def opens(reader: RowReader, row: list[Item]) -> bool:
    item = row[0]
    if leibniz.opens(row):
        return True
    if item.kind != "name" or len(row) < 2 or (row[1].kind == "sign" and item.text not in BIG):
        return False
    if item.text == "E":
        is_dated = spell(item.below)[:1] in ("t", "0") and "E_" not in reader.notation.whole.called
        return row[1].is_bracket("[", r"\{") or ("E" not in reader.notation.standing and (is_dated or not item.below))
    return item.text in _OPERATORS or bool(moment(item.text) and row[1].kind == "bracket")


def read(reader: RowReader, row: list[Item]) -> Expr:
    if leibniz.opens(row):
        return leibniz.read(reader, row)
    item = row.pop(0)
    if item.text in FUNCTIONS:
        return _function(reader, item, row)
    if item.text in TRACES and row[0].kind in _ENCLOSED:
        bracket = row.pop(0)
        return reader.scripted(_trace(reader, bracket.parts[0]), bracket)
    if item.text == r"\nabla" and len(item.below) == 1 and is_letter(item.below[0]) and not item.above:
        return t.Derivative(reader.term(row), (reader.names.symbol(item.below[0]),), True)  # type: ignore[arg-type]
    if item.text in TRACES and is_letter(row[0]) and row[0].below and (not row[1:] or row[1].is_sign("+", "-")):
        return _trace(reader, [row.pop(0)])
    if item.text in TRACES or item.text in (r"\nabla", r"\arg"):
        name, indices = reader.names.template([item])
        return atoms.operator(name, [reader.factor(row) if item.text == r"\nabla" else reader.term(row)], indices)
    if item.text in (r"\sum", r"\prod"):
        return _series(reader, item, row)
    if item.text == r"\int":
        return _integral(reader, item, row)
    if item.text in BIG:
        return _extreme(reader, item, row)
    return _moment(reader, item, row) if moment(item.text) else _expectation(reader, item, row)


def _trace(reader: RowReader, inside: list[Item]) -> Expr:
    matrix = reader.read(inside)
    is_sized = matrix == t.ONE and len(inside) == 1 and inside[0].below
    return reader.read(inside[0].below) if is_sized else atoms.operator(atoms.TRACE, [matrix])


def squared_norm(reader: RowReader, item: Item) -> Expr | None:
    """Of a vector, or Frobenius's of a matrix."""
    if spell(item.above) == "2" and spell(item.below) in ("", "2", "F"):
        with suppress(ReadError):
            inside = reader.read(item.parts[0])
            square = t.Mul((atoms.operator(atoms.TRANSPOSE, [inside]), inside))
            if is_matrix(inside) and spell(item.below) == "F":
                return atoms.operator(atoms.TRACE, [square])
            return square if _is_vector(inside) else None
    return None


def _is_vector(expr: Expr) -> bool:
    """Whether each of its terms ends in a small letter that is no number."""
    if isinstance(expr, t.Add):
        return all(map(_is_vector, expr.terms))
    if isinstance(expr, t.Neg | t.Mul):
        return _is_vector(expr.children[-1])  # type: ignore[arg-type]
    return atoms.is_symbol(expr) and is_matrix(expr) and atoms.is_small(expr)


def is_set_as_vector(expr: Expr, declared: set[str]) -> bool:
    """Whether it is made of small letters in bold, under an arrow or `declared` vectors, and transposes none."""
    symbols = [part.body if isinstance(part, t.Derivative) else part for part in atoms.quantities(expr)]
    vectors = [part for part in symbols if is_matrix(part)]
    stems = (atoms.stem_of(atoms.name_of(part)) for part in vectors)
    is_named = all(stem in declared or re.search("mathbf|boldsymbol|vec", stem) for stem in stems)
    is_set = is_named and all(map(atoms.is_small, vectors))
    return bool(vectors) and is_set and is_matrix(expr) and atoms.TRANSPOSE not in map(atoms.name_of, t.walk(expr))


def _function(reader: RowReader, item: Item, row: list[Item]) -> Expr:
    def applied(argument: Expr) -> Expr:
        name = "ln" if item.text == r"\log" else item.text[1:]
        if name in ("sin", "cos", "tan") and spell(item.above) == "-1":
            return t.Apply("arc" + name, (argument,))
        if spell(item.above) == "-1":
            return atoms.symbol(item.text + "^{-1}", (), [argument])
        if name == "det":
            return atoms.operator(atoms.DETERMINANT, [argument])
        value = t.Apply("log", (reader.read(item.below), argument)) if item.below else t.Apply(name, (argument,))
        return reader.scripted(value, replace(item, below=[]))

    table = row[0].parts[0][0] if row[0].kind in _ENCLOSED and len(row[0].parts[0]) == 1 else row[0]
    if item.text == r"\det" and table.text.endswith(("matrix", "array")):
        row.pop(0)
        return determinant(reader, table)
    if row[0].kind in _ENCLOSED and row[0].above and reader.names.either(spell(row[0].above) == "2"):
        bracket = row.pop(0)
        return reader.scripted(applied(reader.read(bracket.parts[0])), bracket)
    enclosed = row[0].kind in _ENCLOSED or row[0].kind == "command"
    factors = [reader.factor(row)]
    if not enclosed and row and is_letter(row[0]) and reader.names.either(True):
        factors += reader.run(row)
    return applied(t.Mul(tuple(factors)) if factors[1:] else factors[0])


def determinant(reader: RowReader, table: Item) -> Expr:
    rows = [[reader.read(cell) for cell in split(row, r"\cell")] for row in split(table.parts[0], r"\row") if row]
    if not 0 < len(rows) <= tables.MAX_ROWS or any(len(row) != len(rows) for row in rows):
        raise ReadError(table.span, "the determinant is not of a small square matrix", "")
    if any(is_matrix(entry) for row in rows for entry in row):
        raise ReadError(table.span, "a determinant of blocks is not read", "")
    return tables.determinant(rows)


def table(reader: RowReader, item: Item) -> Expr:
    """A matrix with all its entries written out. One with dots is opaque."""
    rows = [split(row, r"\cell") for row in split(item.parts[0], r"\row") if row]
    cells = [cell for row in rows for cell in row]
    is_whole = all(cell and not any("dots" in part.text for part in cell) for cell in cells)
    if not is_whole or len({len(row) for row in rows}) != 1 or len(cells) > MAX_ENTRIES:
        return reader.names.opaque([item])
    try:
        return atoms.operator(f"{atoms.TABLE}{len(rows[0])}", [reader.read(cell) for cell in cells])
    except ReadError:
        return reader.names.opaque([item])


def angled(reader: RowReader, item: Item) -> Expr:
    """An inner product of two, or else an average. One under a named density, such as q(x), is an integral."""
    pieces = split(item.parts[0], ",")
    if len(pieces) == 1 and len(item.below) == 2 and is_letter(item.below[0]) and item.below[1].is_bracket("("):
        outcome = split(item.below[1].parts[0], "|", r"\mid")[0]
        if len(outcome) == 1 and is_letter(outcome[0]) and outcome[0].is_plain:
            with suppress(ReadError):
                var = _variable(reader, outcome[0])
                body = reader.binding(
                    [outcome[0].text], lambda: t.Mul((reader.read(item.below), reader.read(pieces[0])))
                )
                return reader.scripted(t.Integral(var, body, UNSTATED, UNSTATED, span=item.span), item)
    name, indices = reader.names.template([replace(item, parts=[[]], above=[])])
    try:
        made = atoms.operator(
            atoms.INNER if pieces[1:] and not item.below else name, [*map(reader.read, pieces)], indices
        )
    except ReadError:
        return reader.names.opaque([item])
    return reader.scripted(made, item)


def _series(reader: RowReader, item: Item, row: list[Item]) -> Expr:
    kind: Any = t.Sum if item.text == r"\sum" else t.Product
    head, *start = split(item.below, "=", r"\ge")
    ends: tuple[Expr, Expr]
    if len(head) == 1 and len(start) == 1 and (item.above or item.below[1].text == r"\ge"):
        var = _variable(reader, head[0])
        ends = reader.ranges[var.name] = reader.read(start[0]), reader.read(item.above) if item.above else t.INFINITY
    else:
        letters = [part for inner in rows_in(row) for part in inner if part.text in reader.notation.indices]
        named = [part for part in item.below if is_letter(part)] or letters
        if not named or len(split(head, ",")) > 1:
            raise ReadError(item.span, "the index of this sum is not clear", "")
        var = _variable(reader, named[0])
        text, indices = reader.names.template([replace(item, text="")], named[0].text)
        over = atoms.symbol(atoms.OPAQUE + text, indices) if item.below[1:] or item.above else UNSTATED
        ends = reader.ranges.get(var.name, (over, over)) if over == UNSTATED else (over, over)
    body = reader.binding([atoms.stem_of(var.name)], lambda: reader.signed(row))
    return kind(var, _moving_with(body, var, reader.names.variable(atoms.stem_of(var.name))), *ends, span=item.span)


def _moving_with(body: Expr, var: Var, letter: Var) -> Expr:
    """A name that spells out a bound x' or x_t has a slot for the bare letter only. It must move with the variable."""

    def moved(node: Any) -> Any:
        is_spelled = isinstance(node, t.Call) and re.search(f"{atoms.SLOT}['_^]", node.name)
        return replace(node, args=tuple(var if arg == letter else arg for arg in node.args)) if is_spelled else node

    return body if var == letter else t.rewrite(body, moved)


def _variable(reader: RowReader, item: Item) -> Var:
    var = (
        reader.names.variable(item.text)
        if item.is_plain and item.text in reader.notation.indices
        else reader.names.symbol(item, [])
    )
    if not isinstance(var, Var):
        raise ReadError(item.span, f"`{spell([item])}` is not read as a bound variable", "")
    return var


def _integral(reader: RowReader, item: Item, row: list[Item]) -> Expr:
    depth, end = 1, 0
    for end, part in enumerate(row):
        depth += (part.text == r"\int") - (part.text == "d" and part.is_plain and end + 1 < len(row))
        if not depth:
            break
    if depth:
        raise ReadError(item.span, "the integral's differential was not found", "")
    inside = row[:end]
    del row[: end + 1]
    while inside and inside[-1].is_sign(r"\cdot"):
        inside.pop()
    is_plain = is_letter(row[0]) and not (row[1:] and row[1].is_bracket("("))
    measure = reader.names.symbol(row.pop(0), []) if is_plain else reader.factor(row)
    candidates = (
        [measure] if is_plain else [v for v in t.variables_of(measure) if v.name not in reader.notation.indices]
    )
    var: Any = (candidates or t.variables_of(measure) or [UNSTATED])[0]
    body = reader.binding([atoms.stem_of(atoms.name_of(var))], lambda: reader.read(inside)) if inside else t.ONE
    if not isinstance(var, Var):
        stand_in = Var(shown(var))
        body, measure, var = t.substitute(body, {var: stand_in}), stand_in, stand_in
    body = _moving_with(body, var, reader.names.variable(atoms.stem_of(var.name)))
    reader.ranges[INTEGRATED] = var, var
    over = reader.names.opaque([replace(item, text="")]) if item.below or item.above else UNSTATED
    ends = (reader.read(item.below), reader.read(item.above)) if item.below and item.above else (over, over)
    return t.Integral(var, body if measure == var else t.Mul((body, slope(measure, var))), *ends, span=item.span)


def _extreme(reader: RowReader, item: Item, row: list[Item]) -> Expr:
    if item.text in (r"\max", r"\min") and not item.below and row[0].kind == "bracket":
        options = split(row[0].parts[0], ",")
        if len(options) > 1:
            bracket = row.pop(0)
            return reader.scripted(t.Apply(item.text[1:], tuple(map(reader.read, options))), bracket)
    letter, *point = split(item.below, r"\to")
    if item.text == r"\lim" and len(letter) == 1 == len(point) and point[0] and not point[0][-1].above:
        var = _variable(reader, letter[0])
        return t.Limit(var, reader.binding([letter[0].text], lambda: reader.signed(row)), reader.read(point[0]))
    is_whole = item.text.endswith("lim") or (len(row) > 1 and row[0].kind == "bracket" and row[1].kind == "sign")
    body = reader.signed(row) if is_whole else reader.read([row.pop(0) for _ in range(len(row))])
    return atoms.operator(spell([item]).replace("|", r"\mid "), [body])


def _expectation(reader: RowReader, item: Item, row: list[Item]) -> Expr:
    label, dates = reader.names.subscript(item.below)
    name = EXPECTATION + label.replace("|", r"\mid ") + spell([replace(item, text="", below=[])])
    first = row[0]
    alone = len(row) == 1 or row[1].kind == "sign" or opens(reader, row[1:]) or not first.is_bracket("(")
    is_compound = first.is_bracket("(") and len(first.parts[0]) > 1
    # Nobody brackets a lone symbol to raise it, so E[X]^2 has one reading.
    squared = first.above and (is_compound or (first.parts and first.parts[0][1:] and not reader.names.either(True)))
    if first.kind not in _ENCLOSED or squared or not (alone or reader.names.either(not item.below)):
        factors = [reader.factor(row)]
        while row and row[0].kind != "sign" and not (row[0].text == item.text and not dates):
            factors.append(reader.factor(row))
        return atoms.operator(name, [t.Mul(tuple(factors)) if factors[1:] else factors[0]], dates)
    operands, given = reader.operands(row.pop(0))
    if len(operands) > 1:
        return atoms.symbol(item.text + label + given, dates, operands)
    return reader.scripted(atoms.operator(name + given, operands, dates), first)


def _moment(reader: RowReader, item: Item, row: list[Item]) -> Expr:
    label, dates = reader.names.subscript(item.below)
    bracket = row.pop(0)
    operands, given = reader.operands(bracket)
    return reader.scripted(
        atoms.operator(rf"\mathrm{{{moment(item.text).title()}}}{label}{given}", operands, dates), bracket
    )
