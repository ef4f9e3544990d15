"""A function that is once given the variable of another, as in u'(K_t) where every other u takes C and f takes K."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from proofs_check.scanner.checks.remark import Remark
from proofs_check.scanner.reading.items import Item, rows_in, spell
from proofs_check.scanner.reading.notation import Notation, is_letter
from proofs_check.scanner.reading.statements import Statement

USUAL, OTHERS = 5, 3


def remarks(statements: Sequence[Statement], _: Notation) -> Iterator[Remark]:
    calls = defaultdict[str, list[tuple[Item, Statement]]](list)
    for each in statements:
        for letter, bracket in (pair for side in each.sides for row in rows_in(side, False) for pair in pairwise(row)):
            if is_letter(letter) and not letter.below and bracket.is_bracket("(") and len(bracket.parts[0]) == 1:
                calls[letter.text] += [(argument, each) for argument in bracket.parts[0] if is_letter(argument)]
    counts = {name: Counter(_letter(argument) for argument, _ in own) for name, own in calls.items()}
    for name, own in calls.items():
        if len(counts[name]) != 2:
            continue
        (usual, often), (odd, seldom) = counts[name].most_common()
        owners = [other for other, taken in counts.items() if taken[odd] >= OTHERS and not taken[usual]]
        if often >= USUAL and seldom == 1 and owners:
            argument, each = next(call for call in own if _letter(call[0]) == odd)
            is_dated = "t" in spell(argument.below) and any(spell(a.below) == spell(argument.below) for a, _ in own)
            said = (
                f"`{name}` is given `{spell([argument])}` only here, and elsewhere {usual}; `{owners[0]}` takes {odd}"
            )
            yield from [Remark(argument.span.start, said, spell([argument]), not each.aside)] * is_dated


def _letter(argument: Item) -> str:
    """Without its accent or its case."""
    return argument.text.rpartition("{")[2].rstrip("}").lower()
