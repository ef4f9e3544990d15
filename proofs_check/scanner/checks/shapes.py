"""Products, sums and equations of matrices whose declared sizes do not fit.

Sizes that differ in name may be equal, so a misfit counts only if a transpose or another order would mend it.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from proofs_check.scanner.checks.remark import Remark
from proofs_check.scanner.reading.items import Item, rows_in, spell, split
from proofs_check.scanner.reading.notation import Notation, is_argument_list, is_letter
from proofs_check.scanner.reading.statements import Statement

Shape = tuple[str, str]
_IS_OF_SIZE = re.compile(r"\s*(is|be)\b\s*(an?|the)?\s*(of (size|order|dimensions?)\s*)?|\s*has (size|dimensions?)\s*")
_MATRIX_NAMED = re.compile(r"\s*(\w+ ){0,2}(matrix|vector)\s*")
_NUMBER = ("1", "1")


def remarks(statements: Sequence[Statement], notation: Notation) -> Iterator[Remark]:
    declarations = [_declared(*pair) for pair in zip([None, *statements], statements, strict=False)]
    sizes = defaultdict[str, set[Shape]](set)
    for name, size in (pair for declared in declarations for pair in declared.items()):
        sizes[name].add(size)
    shapes: dict[str, Shape] = {}
    for before, each, declared in zip([None, *statements], statements, declarations, strict=False) if sizes else ():
        if before and before.situation.passage != each.situation.passage:
            shapes = shapes if before.formula.heading == each.formula.heading else {}
        # A name that is given two sizes is reused for another matrix.
        shapes |= {name: size for name, size in declared.items() if len(sizes[name]) == 1}
        rows = (row for side in each.sides for row in rows_in(side))
        if shapes and not any(item.is_sign(r"\otimes", r"\odot", r"\circ") for row in rows for item in row):
            fitting = _Fitting(shapes, notation.sections[each.formula.section].primes_transpose)
            sides = [(side, fitting.of_row(side)) for side in each.sides]
            if all(sign.text == "=" for sign in each.chain.relations):
                fitting.compare(sides, "equal")
            yield from fitting.found[:1]


@dataclass
class _Fitting:
    """A shape is None where it is not known."""

    shapes: dict[str, Shape]
    primes_transpose: bool
    found: list[Remark] = field(default_factory=list)

    def of_row(self, row: list[Item]) -> Shape | None:
        terms = [(term, self._of_term(term)) for term in split(row, "+", "-") if term]
        self.compare(terms, "added")
        return next((shape for _, shape in terms if shape), None)

    def compare(self, parts: Sequence[tuple[list[Item], Shape | None]], verb: str) -> None:
        for (first, a), (second, b) in pairwise((part, shape) for part, shape in parts if shape):
            is_flipped = a != b and (a[::-1] == b or (a[0] == a[1] and b[0] == b[1] and self._is_oblong(a[0], b[0])))
            if is_flipped and "1" not in a:
                self._remark(first, a, second, b, f"they cannot be {verb}")

    def _is_oblong(self, rows: str, columns: str) -> bool:
        """Whether X'X and XX' have these sizes, for some X."""
        return "1" not in (rows, columns) and not {(rows, columns), (columns, rows)}.isdisjoint(self.shapes.values())

    def _remark(self, first: list[Item], a: Shape, second: list[Item], b: Shape, fault: str) -> None:
        said = f"`{spell(first)}` is {' × '.join(a)} and `{spell(second)}` is {' × '.join(b)}, so {fault}"
        self.found.append(Remark(second[0].span.start, said, spell(second)))

    def _of_term(self, term: list[Item]) -> Shape | None:
        shapes = [self._of_item(item, after) for item, after in zip(term, [*term[1:], None], strict=True)]
        factors = [(item, shape) for item, shape in zip(term, shapes, strict=True) if not _is_number(item)]
        whole, run = None, list[Item]()
        for item, shape in factors:
            if whole and shape and _NUMBER not in (whole, shape):
                if whole[1] != shape[0] and (shape[1] == whole[0] or whole[0] == shape[0] or whole[1] == shape[1]):
                    self._remark(run, whole, [item], shape, "this product is not defined")
                whole, run = (whole[0], shape[1]), [*run, item]
            else:
                whole, run = shape, [item]
        return whole if len(run) == len(factors) and whole != _NUMBER else None

    def _of_item(self, item: Item, following: Item | None) -> Shape | None:
        inner = [self.of_row(part) for part in item.parts if not any(sign.is_sign(r"\cell", r"\row") for sign in part)]
        if is_letter(item):
            is_call = following is not None and following.is_bracket("(") and is_argument_list(following.parts[0])
            shape = None if is_call else self.shapes.get(_key(item))
        else:
            is_group = item.kind == "group" or item.is_bracket("(", "[")
            is_plain = is_group and not item.below and not any(sign.is_sign(",", "|") for sign in item.parts[0])
            shape = inner[0] if is_plain and inner else None
        above = spell(item.above)
        if shape is None or item.primes > self.primes_transpose:
            return None
        if item.primes + (above in (r"\top", "T")) == 1 and above in (r"\top", "T", ""):
            return shape[1], shape[0]
        return shape if not item.primes and (not above or above == "-1" and shape[0] == shape[1]) else None


def _is_number(item: Item) -> bool:
    parts = (part for row in item.parts for part in row)
    return item.kind == "number" and not item.below or item.text == r"\frac" and all(p.kind == "number" for p in parts)


def _key(item: Item) -> str:
    """A dated name has one size at every date."""
    is_dated = bool(re.fullmatch(r"t([-+]\d)?", spell(item.below)))
    return f"{item.text}_t" if is_dated else spell([replace(item, above=[], primes=0)])


def _size(row: list[Item]) -> Shape | None:
    row = row[0].parts[0] if len(row) == 1 and row[0].is_bracket("(") and not row[0].above else row
    halves = [spell(half) for half in split(row, r"\cdot")]
    return (halves[0], halves[1]) if len(halves) == 2 and all(halves) else None


def _name(side: list[Item]) -> str:
    return _key(side[0]) if len(side) == 1 and is_letter(side[0]) and not (side[0].above or side[0].primes) else ""


def _declared(before: Statement | None, each: Statement) -> dict[str, Shape]:
    """By `X \\in \\mathbb{R}^{n \\times k}`, "X is an n × k matrix", or "the n × k matrix X"."""
    name, size, words = "", None, each.formula.before.text
    if [sign.text for sign in each.chain.relations] == [r"\in"] and len(each.sides[1]) == 1:
        name, size = _name(each.sides[0]), _size(each.sides[1][0].above)
    elif before and before.aside and each.aside and not (before.chain.relations or each.chain.relations):
        # In "the rank of A is n × k" or "row i of A is 1 × k", nothing is said of A.
        is_subject = not re.search(r"\b(of|in|on|for)\s*$", before.formula.before.text)
        if _IS_OF_SIZE.fullmatch(words) and is_subject:
            name, size = _name(before.sides[0]), _size(each.sides[0])
        elif _MATRIX_NAMED.fullmatch(words) and not re.search(r"\b(of|in|on|for|and|with)\b", words):
            name, size = _name(each.sides[0]), _size(before.sides[0])
        elif re.fullmatch(r"\s*(is|are) in\s*", words) and len(each.sides[0]) == 1:
            name, size = _name(before.sides[0]), _size(each.sides[0][0].above)
    return {name: size} if name and size else {}
