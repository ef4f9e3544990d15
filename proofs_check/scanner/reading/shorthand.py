"""Shorthand for sums and products, written out: `x_1 + \\dots + x_n`, `\\sum_{i,j}` and `\\iint`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from proofs_check.scanner.reading.items import Item, rows_in, spell, split

_DOTS = r"\dots"
Row = list[Item]
Ends = list[tuple[Row, Row, bool]]


def written_out(row: Sequence[Item]) -> Row:
    found = [part for item in row for part in _repeated(item)]
    at = next((at for at, item in enumerate(found) if item.text == _DOTS), None)
    if not at or not found[at + 1 :]:
        return found
    return (_as_sum(found, at) if found[at - 1].is_sign("+", "-") else _as_product(found, at)) or found


def _repeated(item: Item) -> Row:
    if item.text == r"\iint" and item.is_plain:
        return [Item("name", r"\int", item.span)] * 2
    if item.text not in (r"\sum", r"\prod"):
        return [item]
    head, *start = split(item.below, "=")
    letters = split(head, ",")
    if len(letters) < 2 or any(len(letter) != 1 for letter in letters) or start[1:]:
        return [item]
    if any(part.is_sign(",") for part in (*item.below[len(head) :], *item.above)):
        return [item]
    return [replace(item, below=[*letter, *item.below[len(head) :]]) for letter in letters]


def _as_sum(row: Row, at: int) -> Row | None:
    signs = [n for n, item in enumerate(row) if item.is_sign("+", "-")]
    if at + 1 not in signs or row[at + 1].text != row[at - 1].text:
        return None
    last = row[at + 2 : next((n for n in signs if n > at + 1), len(row))]
    return _gathered(row, at, r"\sum", [row[at - 1]], last)


def _as_product(row: Row, at: int) -> Row | None:
    times = row[at - 1 : at] if row[at - 1].is_sign(r"\cdot") else []
    rest = row[at + 1 + len(times) :]
    last = rest[: next((n for n, item in enumerate(rest) if item.kind == "sign"), len(rest))]
    # After a slash or a function, the first factor does not stand on a par with the others.
    is_plain = not any(item.is_sign("/") or item.text in (r"\ln", r"\log", r"\exp") for item in row[:at])
    return _gathered(row, at, r"\prod", times, last) if is_plain else None


def _gathered(row: Row, at: int, sign: str, joint: Row, last: Row) -> Row | None:
    """The terms that lead up to the dots must count up by one."""
    used = {item.text for inner in rows_in(last) for item in inner}
    letter = next((Item("name", name, row[at].span) for name in "ij" if name not in used), None)
    if not last or letter is None or any(item.text == _DOTS for inner in rows_in(last) for item in inner):
        return None
    start, step, first = at, len(last) + len(joint), None
    while start >= step and _stands_alone(row, start - step, joint):
        ends: Ends = []
        body = _pattern(row[start - step : start - len(joint)], last, letter, ends, False)
        if body is None or not _is_counted(ends):
            break
        if first and int(spell(ends[0][0])) != int(spell(first[0])) - 1:
            return None
        start, first = start - step, (ends[0][0], ends[0][1], body)
    if first is None:
        return None
    span = row[at].span
    total = Item("name", sign, span, below=[letter, Item("sign", "=", span), *first[0]], above=first[1])
    whole = Item("bracket", "(", span, [[total, Item("bracket", "(", span, [first[2]])]])
    return [*row[:start], whole, *written_out(row[at + 1 + step :])]


def _stands_alone(row: Row, start: int, joint: Row) -> bool:
    """Whether a term that starts here is whole, and has the sign of the others."""
    if not (joint and joint[0].is_sign("+", "-")):
        return True
    return row[start - 1].is_sign(joint[0].text) if start else joint[0].text == "+"


def _is_counted(ends: Ends) -> bool:
    """Whether one whole number became one letter, such as n or n - 1, and did so in a subscript or an argument."""
    if len({(spell(first), spell(last)) for first, last, _ in ends}) != 1:
        return False
    first, last, _ = ends[0]
    is_end = last[0].kind == "name" and last[0].text != r"\infty" and (len(last) == 1 or last[1].is_sign("+", "-"))
    return spell(first).isdigit() and is_end and any(is_index for _, _, is_index in ends)


def _pattern(first: Row, last: Row, letter: Item, ends: Ends, is_index: bool) -> Row | None:
    """The last term with the letter wherever the first differs from it. `ends` gathers those places."""
    if spell(first) == spell(last):
        return last
    if len(first) == 1 and spell(first).isdigit() and last:
        ends.append((first, last, is_index))
        return [letter]
    if len(first) != len(last):
        return None
    made: Row = []
    for old, new in zip(first, last, strict=True):
        if old.kind == "number" and new.kind == "name" and old.is_plain and new.is_plain:
            made += _pattern([old], [new], letter, ends, is_index) or []
            continue
        if (old.kind, old.text, old.primes, len(old.parts)) != (new.kind, new.text, new.primes, len(new.parts)):
            return None
        pairs = [(old.below, new.below, True), (old.above, new.above, False)]
        pairs += [(a, b, new.kind == "bracket") for a, b in zip(old.parts, new.parts, strict=True)]
        below, above, *parts = found = [_pattern(a, b, letter, ends, index) for a, b, index in pairs]
        if any(part is None for part in found):
            return None
        made.append(replace(new, below=below or [], above=above or [], parts=[part or [] for part in parts]))
    return made
