"""A term of a series, or an entry of a table, that breaks the pattern of all the others."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from proofs_check.scanner.checks.remark import Remark
from proofs_check.scanner.reading.items import Item, rows_in, spell, split
from proofs_check.scanner.reading.notation import Notation, is_letter
from proofs_check.scanner.reading.statements import Statement

MAX_SLOTS = 12


class _Term(NamedTuple):
    """`slots` are its subscripts, sign by sign, and `frame` is all the rest."""

    items: list[Item]
    frame: str
    slots: tuple[str, ...]


def remarks(statements: Sequence[Statement], _: Notation) -> Iterator[Remark]:
    rows = (row for each in statements for side in each.sides for row in rows_in(side, scripts=False))
    for row in rows:
        if any(item.is_sign(r"\row") for item in row):
            yield from _odd_entry([split(line, r"\cell") for line in split(row, r"\row")])
        elif len(row) > 4:
            for signs in (("+",), (",",)):
                yield from _odd_term(split(row, *signs))


def _term(items: list[Item]) -> _Term:
    frame, slots = list[str](), list[str]()
    for item in (item for row in rows_in(items, scripts=False) for item in row):
        own = _indices(item.below) if is_letter(item) else []
        frame.append(f"{item.text}{len(own)}{item.primes}{spell(item.above)}")
        slots += own
    return _Term(items, " ".join(frame), tuple(slots))


def _indices(script: list[Item]) -> list[str]:
    pieces = [spell(piece) for piece in split(script, ",") if piece]
    return list(pieces[0]) if len(pieces) == 1 and len(pieces[0]) == 2 and pieces[0].isalnum() else pieces


def _odd_term(pieces: list[list[Item]]) -> Iterator[Remark]:
    """As the second of `a_1 x_1 + a_2 x_1 + \\dots + a_n x_n`, where two subscripts move together in the others."""
    terms = [_term(piece) for piece in pieces if piece and spell(piece) != r"\dots"]
    is_dotted = len(terms) < sum(map(bool, pieces))
    if len(terms) < 4 - is_dotted or len({term.frame for term in terms}) > 1 or len(terms[0].slots) > MAX_SLOTS:
        return
    columns = list(zip(*(term.slots for term in terms), strict=True))
    for running, other in permutations(columns, 2):
        odd = [at for at, (a, b) in enumerate(zip(running, other, strict=True)) if a != b]
        if len(odd) == 1 and len(set(running)) == len(running) and other.count(other[odd[0]]) == 2:
            yield _broken(terms[odd[0]], "terms", other[odd[0]], running[odd[0]])
            return


def _odd_entry(cells: list[list[list[Item]]]) -> Iterator[Remark]:
    """In all the others, one subscript names the row and one the column."""
    terms = {(r, c): _term(cell) for r, line in enumerate(cells) for c, cell in enumerate(line) if cell}
    terms = {place: term for place, term in terms.items() if 2 <= len(term.slots) <= MAX_SLOTS}
    if len(terms) < 6 or len({term.frame for term in terms.values()}) > 1:
        return
    odd: dict[tuple[int, int], tuple[str, str]] = {}
    axes = set()
    for slot in range(len(next(iter(terms.values())).slots)):
        values = {place: term.slots[slot] for place, term in terms.items()}
        axis, found = min(((axis, _exceptions(values, axis)) for axis in (0, 1)), key=lambda pair: len(pair[1]))
        axes |= {axis} if len(set(values.values())) > 1 else set()
        odd |= found
    if len(odd) == 1 and len(axes) == 2:
        ((row, column), (written, meant)), *_ = odd.items()
        term, mirror = terms[row, column], terms.get((column, row))
        # A symmetric table may repeat an entry across its diagonal.
        if meant and (row == column or not mirror or mirror.slots != term.slots):
            yield _broken(term, "entries", written, meant)


def _exceptions(values: dict[tuple[int, int], str], axis: int) -> dict[tuple[int, int], tuple[str, str]]:
    """What differs from the rest of its row or column, with what the rest has if at least two agree."""
    lines = defaultdict[int, Counter[str]](Counter)
    for place, value in values.items():
        lines[place[axis]][value] += 1
    usual = {at: counts.most_common(1)[0] for at, counts in lines.items()}
    found = ((place, value, *usual[place[axis]]) for place, value in values.items())
    return {place: (value, common * (count > 1)) for place, value, common, count in found if value != common}


def _broken(term: _Term, kind: str, written: str, meant: str) -> Remark:
    said = f"`{spell(term.items)}` has the index {written}, where the pattern of the other {kind} calls for {meant}"
    return Remark(term.items[0].span.start, said, spell(term.items))
