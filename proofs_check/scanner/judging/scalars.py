"""A step among matrices, with each taken as 1 × 1.

That never confirms. But there order and symmetry do not matter, so a wrong sign or factor shows on its own.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.matrices import holds_matrix, is_matrix
from proofs_check.scanner.algebra.normal import normalised
from proofs_check.scanner.judging.deduction import Deducer, seems_zero
from proofs_check.scanner.judging.facts import Fact, prepared
from proofs_check.scanner.reading.links import Moves, Reading
from symbolic import tree as t
from symbolic.tree import Expr, Node

_UNMARKED = str.maketrans("", "", atoms.MATRIX + atoms.COLUMN + atoms.SYMMETRIC)


def has_case(reading: Reading) -> bool:
    """Not if a size shows, as it does in a table, a trace or a determinant."""
    parts = list(t.walk(*filter(None, (reading.left, reading.right))))
    return any(map(is_matrix, parts)) and not any(map(_shows_size, parts))


def _shows_size(node: Node) -> bool:
    name = atoms.name_of(node)
    is_determinant = name == atoms.DETERMINANT or (isinstance(node, t.Apply) and node.function == "abs")
    return (
        is_determinant or name.startswith((atoms.TABLE, atoms.TRACE, atoms.OPAQUE)) or atoms.stem_of(name) in ("I", "1")
    )


def _unmarked(node: Any) -> Any:
    return replace(node, name=node.name.translate(_UNMARKED)) if atoms.MATRIX in atoms.name_of(node) else node


@lru_cache(maxsize=1 << 14)
def _scalar(expr: Any) -> Any:
    return _unmarked(expr.map(_scalar)) if holds_matrix(expr) else expr


def of_reading(reading: Reading) -> Reading:
    moves = frozenset((_scalar(mover), _scalar(cause)) for mover, cause in reading.moves)
    return Reading(_scalar(reading.left), _scalar(reading.right), moves)


@lru_cache(maxsize=1 << 10)
def of_fact(fact: Fact) -> Fact:
    return replace(fact, left=normalised(_scalar(fact.left)), right=normalised(_scalar(fact.right)))


def gap(equation: t.Compare, moves: Moves) -> Expr:
    plain = frozenset((_scalar(mover), _scalar(cause)) for mover, cause in moves)
    return t.Add((prepared(_scalar(equation.left), plain), t.Neg(prepared(_scalar(equation.right), plain))))


def needed(target: Fact, candidates: Sequence[Fact], deducer: Deducer) -> list[Fact] | None:
    """The premises from which the step seems to follow there, if it does."""
    gap, originals = of_fact(target).difference, {of_fact(fact): fact for fact in candidates}
    stages = chain([deducer.start], deducer.stages(originals))
    stage = next((stage for stage in stages if seems_zero(gap, stage)), None)
    return [originals[premise] for premise in deducer.pruned(gap, stage).premises] if stage else None
