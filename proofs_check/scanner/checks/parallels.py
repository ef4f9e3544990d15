"""A row that was copied from the one before, and in which one place was not changed with the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofs_check.scanner.checks.remark import Remark
from proofs_check.scanner.reading.cues import Stance
from proofs_check.scanner.reading.items import Item, spell
from proofs_check.scanner.reading.notation import Notation, is_letter
from proofs_check.scanner.reading.statements import Statement

MIN_CHANGES = 3
Pair = tuple[Item, Item]


def remarks(statements: Sequence[Statement], _: Notation) -> Iterator[Remark]:
    shown = [each for each in statements if not each.aside and each.chain.relations and not each.faults]
    for first, second in zip(shown, shown[1:], strict=False):
        pairs = _paired(*([item for side in each.sides for item in side] for each in (first, second)))
        if pairs is not None and len(first.sides) == len(second.sides):
            yield from _left_behind(pairs)
            yield from _same_name(first, second, pairs)


def _paired(first: Sequence[Item], second: Sequence[Item]) -> list[Pair] | None:
    """The symbols that stand in the same places, if the rows are alike in everything else."""
    if len(first) != len(second):
        return None
    pairs: list[Pair] = []
    for a, b in zip(first, second, strict=True):
        if is_letter(a) and is_letter(b):
            pairs.append((a, b))
            continue
        if (a.kind, len(a.parts)) != (b.kind, len(b.parts)) or (a.kind == "sign" and a.text != b.text):
            return None
        for inner in map(_paired, a.parts, b.parts):
            if inner is None:
                return None
            pairs += inner
    return pairs


def _symbol(item: Item) -> str:
    return spell([replace(item, above=[], primes=0)])


def _left_behind(pairs: Sequence[Pair]) -> Iterator[Remark]:
    """Every symbol with some subscript takes another, but for one occurrence of a symbol that does so elsewhere."""
    moves = Counter((spell(a.below), spell(b.below)) for a, b in pairs if a.text == b.text and a.below and b.below)
    for (old, new), count in moves.items():
        stayed = [b for a, b in pairs if spell(a.below) == old and _symbol(a) == _symbol(b)]
        is_dated = "t" in old or {"+", "-"} & set(old + new)
        if old == new or count < MIN_CHANGES or len(stayed) != 1 or is_dated:
            continue
        changed = sum(a.text == stayed[0].text and (spell(a.below), spell(b.below)) == (old, new) for a, b in pairs)
        said = f"the row before has the index {old} where this one has {new}, but `{_symbol(stayed[0])}` keeps it"
        is_swap = bool(moves[new, old])
        yield Remark(stayed[0].span.start, said, spell(stayed[:1]), bool(changed) or is_swap)


def _same_name(first: Statement, second: Statement, pairs: Sequence[Pair]) -> Iterator[Remark]:
    """Two rows of one display define one symbol, by formulas that differ only in a letter."""
    is_listed = first.display == second.display and not (
        second.chain.lead.strip(",") or first.qualifier or second.qualifier
    )
    is_given = first.situation.is_stated or first.cue.stance < Stance.DERIVED
    differing = [(a, b) for a, b in pairs if a.text != b.text]
    if is_listed and is_given and len(first.sides[0]) == 1 and len(pairs) > 3 and len(differing) == 1:
        name, is_renamed = spell(first.sides[0]), differing[0][0].text[-2:] != differing[0][1].text[-2:]
        if name == spell(second.sides[0]) and is_renamed:
            yield Remark(second.sides[0][0].span.start, f"this display gives `{name}` two different values", name)
