"""Symbols and terms that were copied and not changed, or changed by mistake."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from proofs_check.scanner.checks.remark import Remark
from proofs_check.scanner.reading.items import Item, rows_in, spell, split
from proofs_check.scanner.reading.notation import Notation, is_capital, is_letter
from proofs_check.scanner.reading.statements import Statement


def _letters(side: list[Item]) -> list[Item]:
    return [item for row in rows_in(side, scripts=False) for item in row if is_letter(item)]


def remarks(statements: Sequence[Statement], _: Notation) -> Iterator[Remark]:
    stems = Counter(item.text for each in statements for side in each.sides for item in _letters(side))
    for each in statements:
        if each.chain.relations and not each.faults:
            yield from _undressed(each, stems)
            yield from _same_ends(each)
            yield from _lost_minus(each)
            yield from _cancels_itself(each)
            yield from _lone(each, stems)
            yield from _twice(each)


def _same_ends(each: Statement) -> Iterator[Remark]:
    """`x_1 + \\dots + x_1`."""
    for row in (row for side in each.sides for row in rows_in(side, scripts=False)):
        if not any(item.text == r"\dots" for item in row):
            continue
        terms = split(row, "+", ",")
        texts = [spell(term) for term in terms]
        is_counted = any(item.kind == "bracket" and item.text == r"\brace" for side in each.sides for item in side)
        is_sum = len(texts) == 3 and texts[1] == r"\dots" and any(item.is_sign("+") for item in row)
        if is_sum and texts[0] == texts[2] and not is_counted and re.search(r"[_=(]\{?[01]", texts[0]):
            yield Remark(terms[2][0].span.start, "the first and the last term of this sum are the same", texts[2])


def _lost_minus(each: Statement) -> Iterator[Remark]:
    """Nobody writes the power 1, least of all on a symbol whose inverse stands in the same chain."""
    letters = [item for side in each.sides for item in _letters(side) if item.above]
    inverted = {(item.text, spell(item.below)) for item in letters if spell(item.above) == "-1"}
    for item in letters:
        if spell(item.above) == "1" and (item.text, spell(item.below)) in inverted and is_capital(item):
            yield Remark(
                item.span.start, f"`{spell([item])}` seems to have lost the minus of its inverse", spell([item])
            )


def _cancels_itself(each: Statement) -> Iterator[Remark]:
    texts = [spell(side) for side in each.sides]
    for side in each.sides[1:] if "0" not in texts else ():
        terms = split(side, "-")
        if len(terms) == 2 and len(terms[0]) > 1 and spell(terms[0]) == spell(terms[1]) and not split(side, "+")[1:]:
            yield Remark(terms[1][0].span.start, "this side takes a term from itself", spell(terms[1]))


def _twice(each: Statement) -> Iterator[Remark]:
    """`x + x`, or `a x + (1 - a) x`, in the formula for a quantity, where nothing goes on to gather them."""
    if len(each.sides) != 2 or each.aside or each.carried:
        return
    for n, side in enumerate(each.sides):
        other = {spell([item]) for item in _letters(each.sides[1 - n])}
        for row in rows_in(side, scripts=False):
            terms = [list(map(spell, ([item] for item in term))) for term in split(row, "+")]
            if len(terms) == 2 and terms[0] and terms[1] and terms[0][-1] not in other and is_letter(row[-1]):
                is_mixture = terms[1][0] == f"(1-{terms[0][0]})" and terms[0][1:] == terms[1][1:]
                if (is_mixture or terms[0] == terms[1]) and row[-1].below:
                    said = f"both terms of this sum hold `{terms[1][-1]}`, so one of them seems to be miscopied"
                    yield Remark(row[-1].span.start, said, spell(row))


def _undressed(each: Statement, stems: Counter[str]) -> Iterator[Remark]:
    """A letter that has this accent or font only here, in the place of one that the side before has."""
    sides = [_letters(side) for side in each.sides]
    for before, side in zip(sides, sides[1:], strict=False):
        own = {item.text for item in side}
        for item in (item for item in side if stems[item.text] == 1 and len(side) > 2 and "mathbb" not in item.text):
            kin = [other for other in before if _bare(other) == _bare(item) and spell(other.below) == spell(item.below)]
            if kin and kin[0].text not in own and stems[kin[0].text] > 3 and len(before) > 2:
                said = f"`{item.text}` occurs nowhere else, and the side before has `{kin[0].text}` in its place"
                yield Remark(item.span.start, said, item.text)


def _bare(letter: Item) -> str:
    return letter.text.rpartition("{")[2].rstrip("}")


def _lone(each: Statement, stems: Counter[str]) -> Iterator[Remark]:
    """A letter that the paper uses once, in the place of one that another side of the chain has."""
    sides = [_letters(side) for side in each.sides]
    for n, side in enumerate(sides):
        for item in side if n and len(side) > 2 else ():
            if (
                stems[item.text] > 1
                or not item.below
                or len(item.text) > 1
                or item.text == "E"
                or "t" in spell(item.below)
            ):
                continue
            own = {(letter.text, spell(letter.below)) for letter in side}
            meant = {
                spell([other])
                for others in (*sides[:n], *sides[n + 1 :])
                for other in others
                if spell(other.below) == spell(item.below) and (other.text, spell(other.below)) not in own
                if any(letter.text == other.text and letter.below for letter in side)
            }
            if len(meant) == 1:
                said = f"`{spell([item])}` occurs nowhere else, and `{meant.pop()}` is missing from this side"
                yield Remark(item.span.start, said, spell([item]))
