"""Products of matrices whose declared sizes do not fit."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofs_check.scanner.checks.remark import Remark
from proofs_check.scanner.reading.items import Item, rows_in, spell, split
from proofs_check.scanner.reading.notation import Notation, is_letter
from proofs_check.scanner.reading.statements import Statement

Shape = tuple[str, str]
_IS_OF_SIZE = re.compile(r"\s*(is|be)\s+(an?|the)?\s*")
_MATRIX_NAMED = re.compile(r"\s*(\w+ )?matrix\s*")


def remarks(statements: Sequence[Statement], _: Notation) -> Iterator[Remark]:
    shapes: dict[str, Shape] = {}
    declared = {
        pair for pair_of in zip([None, *statements], statements, strict=False) for pair in _declared(*pair_of).items()
    }
    counts = Counter(name for name, _ in declared)
    for before, each in zip([None, *statements], statements, strict=False):
        if before and before.situation.passage != each.situation.passage:
            shapes = shapes if before.formula.heading == each.formula.heading else {}
        # A name that is given two sizes is reused for another matrix.
        shapes |= {name: size for name, size in _declared(before, each).items() if counts[name] == 1}
        if any(item.is_sign(r"\otimes") for side in each.sides for row in rows_in(side) for item in row):
            continue
        for row in (row for side in each.sides for row in rows_in(side, scripts=False)) if shapes else ():
            for first, second in zip(row, row[1:], strict=False):
                a, b = _shape(first, shapes), _shape(second, shapes)
                # Sizes that differ in name may be equal, so another order or a transpose must fit.
                if a and b and a[1] != b[0] and (b[1] == a[0] or a[0] == b[0] or a[1] == b[1]):
                    sizes = [f"`{spell([item])}` is {' × '.join(size)}" for item, size in ((first, a), (second, b))]
                    said = f"{sizes[0]} and {sizes[1]}, so this product is not defined"
                    yield Remark(first.span.start, said, spell([first, second]))


def _size(row: list[Item]) -> Shape | None:
    halves = [spell(half) for half in split(row, r"\cdot")]
    return (halves[0], halves[1]) if len(halves) == 2 and all(halves) else None


def _name(side: list[Item]) -> str:
    return spell(side) if len(side) == 1 and is_letter(side[0]) and not side[0].above else ""


def _declared(before: Statement | None, each: Statement) -> dict[str, Shape]:
    """By `X \\in \\mathbb{R}^{n \\times k}`, "X is an n × k matrix", or "the n × k matrix X"."""
    name, size, words = "", None, each.formula.before.text
    if [sign.text for sign in each.chain.relations] == [r"\in"] and len(each.sides[1]) == 1:
        name, size = _name(each.sides[0]), _size(each.sides[1][0].above)
    elif before and before.aside and each.aside and not (before.chain.relations or each.chain.relations):
        if _IS_OF_SIZE.fullmatch(words):
            name, size = _name(before.sides[0]), _size(each.sides[0])
        elif _MATRIX_NAMED.fullmatch(words):
            name, size = _name(each.sides[0]), _size(before.sides[0])
        elif re.fullmatch(r"\s*(is|are) in\s*", words) and len(each.sides[0]) == 1:
            name, size = _name(before.sides[0]), _size(each.sides[0][0].above)
    return {name: size} if name and size else {}


def _shape(item: Item, shapes: dict[str, Shape]) -> Shape | None:
    found = shapes.get(spell([replace(item, above=[], primes=0)])) if is_letter(item) else None
    if found and spell(item.above) in (r"\top", "T") and not item.primes:
        return found[1], found[0]
    return found if not (item.above or item.primes) else None
