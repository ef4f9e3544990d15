"""What a probability is of: a comparison, a complement or a union."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from proofs_check.scanner.algebra import chance
from proofs_check.scanner.reading.items import Item, spell, split
from symbolic.latex.errors import ReadError
from symbolic.tree import Expr

_COMPLEMENTS = ("c", "C", r"\complement", r"\mathsf{c}")


def event(piece: list[Item], read: Callable[[list[Item]], Expr]) -> Expr | None:
    """None if it has none of these forms."""
    signs = [item.text for item in piece if item.kind == "sign" and item.text not in ("+", "-", "/", r"\cdot")]
    if len(signs) == 1 and signs[0] in chance.RELATIONS:
        try:
            return chance.event(signs[0], *map(read, split(piece, signs[0])))
        except ReadError:
            return None
    if signs == [r"\cup"] and [item.kind for item in piece] == ["name", "sign", "name"]:
        return chance.event(chance.EITHER, *(event([item], read) or read([item]) for item in piece[::2]))
    if len(piece) == 1 and piece[0].text.isupper() and spell(piece[0].above) in _COMPLEMENTS:
        return chance.event(chance.NOT, read([replace(piece[0], above=[])]))
    return None
