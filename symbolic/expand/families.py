"""Indexed families. `x_1` is a name of its own, so a sum over `x_i` would not see it move."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from symbolic import tree as t
from symbolic.expand.errors import ExpansionError
from symbolic.tree import Indexed, Node, Var


def may_be_member(name: str, family: Indexed) -> bool:
    return name.startswith(f"{family.stem}_") and name.endswith(family.suffix)


def may_share_a_family(node: Node, varied: Collection[str]) -> bool:
    """Whether it holds a family of which a member varies, or a member of a family that varies."""
    families = [part for part in t.walk(node) if isinstance(part, Indexed)]
    parted = (name.partition("_") for name in varied)
    stems = tuple(f"{stem}_" for stem, mark, rest in parted if mark and rest[:1] in "^'")
    is_member = any(var.name.startswith(stems) for var in t.free_variables(node))
    return is_member or any(may_be_member(name, family) for name in varied for family in families)


def _digits_apart(labels: tuple[str, ...]) -> tuple[str, ...]:
    """The numbers in a member's subscript, however its letters and commas were grouped."""
    return tuple(number for label in labels for number in re.findall(r"-?\d+", label))


class Families:
    """Remembers the family of each member that has been written out."""

    def __init__(self) -> None:
        self._origin: dict[Var, Indexed] = {}
        self._labels: dict[Var, tuple[str, ...]] = {}
        self._widths: dict[tuple[str, str], int] = {}

    def member(self, family: Indexed, indices: dict[Node, int]) -> Var:
        member = family.member(indices.__getitem__)
        labels = tuple(part if isinstance(part, str) else str(indices[part]) for part in family.subscript)
        if self._labels.setdefault(member, labels := _digits_apart(labels)) != labels:
            raise ExpansionError(f"two members of a family are both written {member.name}; put a comma between indices")
        self._origin[member] = family
        return member

    def note_open(self, family: Indexed) -> None:
        """With indices still open, the twelfth `x_i` could not be told from `x_{ij}` at 1 and 2."""
        if all(not isinstance(part, str) or part.isdigit() for part in family.subscript):
            width = len(family.subscript)
            if self._widths.setdefault((family.stem, family.suffix), width) != width:
                raise ExpansionError(
                    f"{family.stem} has different numbers of indices, so two members could be written alike; "
                    "put a comma between indices"
                )

    def refuse_varying(self, variables: Iterable[Var], *nodes: Node) -> None:
        # A fresh variable has taken its member's place already.
        for var in (var for var in variables if var.kind == "random" or not t.is_fresh(var)):
            # A member with a number for its index is told apart from the others once they are written out.
            numbered = any(map(str.isdigit, var.name))
            for node in t.walk(*nodes) if "_" in var.name else ():
                family = node if isinstance(node, Indexed) else None if numbered else self._origin.get(node)  # type: ignore[call-overload]
                if family and may_be_member(var.name, family):
                    raise ExpansionError(
                        f"{var.name} may be one of the indexed {family.stem}, which would not move with it; "
                        f"write its own term out, and give the rest of the sum a name"
                    )
