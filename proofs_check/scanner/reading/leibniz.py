"""Derivatives written as quotients: dy/dx, (d/dx)(…), and (du/dc)(c_t), ordinary or partial."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.reading.items import Item, spell, split
from proofs_check.scanner.reading.notation import is_argument_list, is_letter
from proofs_check.scanner.reading.reader import RowReader
from symbolic import tree as t
from symbolic.latex.errors import ReadError
from symbolic.tree import Call, Expr

MAX_ORDER = 4
_SIGNS = ("d", r"\partial")


def _is_differential(row: list[Item]) -> bool:
    return len(row) > 1 and row[0].text in _SIGNS and not row[0].below and row[1].kind != "sign"


def _slash(row: list[Item]) -> int:
    """Where the slash of `dy/dx` is, or 0."""
    at = next((at for at, item in enumerate(row[:6]) if item.kind == "sign"), 0) if _is_differential(row) else 0
    return at if at and row[at].is_sign("/") and _is_differential(row[at + 1 :]) else 0


def opens(row: list[Item]) -> bool:
    item = row[0]
    if item.text == r"\frac" and not item.below:
        top, bottom = item.parts
        plain = not any(part.is_sign("+", "-") for part in bottom)
        return bool(top) and top[0].text in _SIGNS and _is_differential(bottom) and plain
    return bool(_slash(row)) or (item.text == r"\partial" and bool(item.below) and len(row) > 1)


def read(reader: RowReader, row: list[Item]) -> Expr:
    slash, item = _slash(row), row[0]
    if slash:
        end = slash + 3
        while _is_differential(row[end:]) or (row[end - 1].text in (r"\ln", r"\log") and row[end:]):
            end += 1 + _is_differential(row[end:])
        top, bottom, item = row[:slash], row[slash + 1 : end], replace(item, above=[])
    elif item.kind == "name":
        end, top, bottom = 1, [item], [part for letter in item.below for part in (replace(item, below=[]), letter)]
    else:
        end, (top, bottom) = 1, item.parts
    del row[:end]
    steps = _steps(reader, bottom, bool(top[0].above) or item.kind == "name")
    named = len(top) == 2 and is_letter(top[1])
    letters = [part.text for part in bottom if is_letter(part) and part.is_plain and part.text != "d"]
    body: Expr
    if named and row and row[0].is_bracket("(") and _is_evaluation(reader, top[1], row[0], steps):
        bracket = row.pop(0)
        return reader.scripted(_evaluated(reader, top[1], bracket, steps), bracket)
    if named:
        body = reader.names.symbol(top[1], complete=True)
        body = body if not atoms.parts_of(body).isdisjoint(steps) else reader.names.symbol(top[1])
    elif top[1:]:
        body = reader.binding(letters, lambda: reader.read(top[1:]))
    else:
        body = reader.binding(letters, lambda: reader.term(row))
    return reader.scripted(_quotient(body, steps, top[0].text != "d"), item)


def _steps(reader: RowReader, bottom: list[Item], is_repeated: bool) -> list[Any]:
    """Unless the derivative `is_repeated`, a power belongs to the variable, as in d/dσ²."""
    steps = []
    marked = [Item("sign", ",", part.span) if part.text == bottom[0].text else part for part in bottom]
    for piece in split(marked, ",")[1:]:
        times = (
            int(piece[-1].above[0].text) if piece and is_repeated and spell(piece[-1].above) in ("2", "3", "4") else 1
        )
        steps += [reader.read([*piece[:-1], replace(piece[-1], above=[])] if times > 1 else piece)] * times
    if len(steps) > MAX_ORDER:
        raise ReadError(bottom[0].span, "the derivative is of too high an order", "")
    return steps


def _quotient(body: Expr, steps: list[Any], partial: bool) -> Expr:
    if all(map(atoms.is_symbol, steps)):
        return t.Derivative(body, tuple(steps), partial)
    inner = tuple(atoms.quantities(steps[0]))
    if len(steps) > 1 or len(inner) != 1:
        raise ReadError(None, "a derivative in a compound expression is not read", "")
    by: Any = inner
    return t.Div(t.Derivative(body, by, partial), t.Derivative(steps[0], by, partial))


def _is_evaluation(reader: RowReader, function: Item, bracket: Item, steps: list[Expr]) -> bool:
    known = reader.notation.parameters.get(function.text, ())
    return is_argument_list(bracket.parts[0]) or (any(len(stems) == 1 for stems in known) and reader.names.either(True))


def _evaluated(reader: RowReader, function: Item, bracket: Item, steps: list[Expr]) -> Expr:
    call = reader.names.symbol(function, bracket.parts[0])
    arguments = atoms.in_role(call, atoms.ARGUMENT)
    if not isinstance(call, Call) or not arguments:
        raise ReadError(function.span, "this derivative is not read", "")
    lists = [stems for stems in reader.notation.parameters.get(function.text, ()) if len(stems) == len(arguments)]
    for step in steps:
        stem = atoms.stem_of(atoms.name_of(step))
        places = [arguments.index(step)] if step in arguments else [s.index(stem) for s in lists if s.count(stem) == 1]
        if not places and len(arguments) > 1:
            call = replace(call, name=rf"\partial_{{{shown(step)}}} {call.name}")
        else:
            call = atoms.differentiated(call, len(call.args) - len(arguments) + (places or [0])[0])
    return call
