"""What a hand may have done to the arguments of a probability."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofs_check.scanner.algebra import atoms, chance
from symbolic.tree import Call, Expr


def variants(call: Call, names: Sequence[Expr]) -> Iterator[tuple[bool, Expr]]:
    """With outcome and condition exchanged, or else with one argument in place of another of the same letter."""
    if not chance.is_written(call) or 2 * atoms.CHANCE in call.name:
        return
    if call.name.endswith(atoms.GIVEN + "1"):
        yield True, replace(call, args=(call.args[1], call.args[0], *call.args[2:]))
    for at, arg in enumerate(call.args):
        for name in names:
            if name not in call.args and atoms.name_of(name) == atoms.name_of(arg) and not chance.sign_of(arg):
                yield False, replace(call, args=(*call.args[:at], name, *call.args[at + 1 :]))
