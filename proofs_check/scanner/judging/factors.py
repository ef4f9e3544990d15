"""Edits to a product of matrices: a factor that was lost, misnamed, left uninverted or untransposed, or misplaced.

Each needs algebra, so they are screened where every matrix is 1 × 1. A step that holds there can be wrong only in an
order or a transpose. One that fails there needs an edit that mends it there.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.matrices import holds_matrix, is_matrix
from proofs_check.scanner.judging import changes, scalars
from proofs_check.scanner.judging.deduction import Deducer, seems_zero
from proofs_check.scanner.judging.facts import Fact
from proofs_check.scanner.reading.links import Reading
from symbolic import tree as t
from symbolic.algebra.edits import Edit
from symbolic.tree import Compare, Expr

MAX_SIZE, MAX_LETTERS, MAX_SCREENED, MAX_KEPT = 90, 8, 250, 24
Path = tuple[int, ...]


def edits(target: Fact, reading: Reading, premises: Sequence[Fact], deducer: Deducer) -> list[Edit]:
    root = Compare(reading.left, "=", reading.right)  # type: ignore[arg-type]
    if not holds_matrix(root) or atoms.size(root) > MAX_SIZE or not scalars.has_case(reading):
        return []
    stage = deducer.last_stage(map(scalars.of_fact, premises))
    products = list(_products((), root))
    if seems_zero(scalars.of_fact(target).difference, stage):
        return [edit for path, node in products for edit in _reorderings(path, node)][:MAX_KEPT]
    held = (q for fact in (target, *premises) for q in atoms.ordered(fact.quantities) if is_matrix(q))
    letters = list(dict.fromkeys(held))[:MAX_LETTERS]
    options = islice((edit for path, node in products for edit in _refactorings(path, node, letters)), MAX_SCREENED)
    return [edit for edit in options if seems_zero(scalars.gap(edit.applied(root), reading.moves), stage)][:MAX_KEPT]


def _products(path: Path, node: Any) -> Iterator[tuple[Path, t.Mul]]:
    """The right side's first."""
    if isinstance(node, t.Mul) and any(map(is_matrix, node.factors)):
        yield path, node
    for at, child in reversed(list(enumerate(node.children))) if not atoms.is_symbol(node) else ():
        yield from _products((*path, at), child) if holds_matrix(child) else ()


def _turned(matrix: Expr) -> Expr:
    return atoms.operator(atoms.TRANSPOSE, [matrix])


def _reorderings(path: Path, node: t.Mul) -> Iterator[Edit]:
    factors = node.factors
    for at, factor in enumerate(factors):
        if atoms.name_of(factor) == atoms.TRANSPOSE:
            yield Edit(1.9, changes.TRANSPOSE, (*path, at), factor, factor.children[0])
        elif is_matrix(factor):
            yield Edit(1.7, changes.LOST_TRANSPOSE, (*path, at), factor, _turned(factor))
        if at and is_matrix(factor) and is_matrix(factors[at - 1]) and factor != factors[at - 1]:
            swapped = (*factors[: at - 1], factor, factors[at - 1], *factors[at + 1 :])
            yield Edit(2.0, changes.ORDER, path, node, t.Mul(swapped))


def _refactorings(path: Path, node: t.Mul, letters: Sequence[Expr]) -> Iterator[Edit]:
    factors = node.factors
    for at, factor in enumerate(factors):
        if not is_matrix(factor):
            continue
        inverse = factor.base if isinstance(factor, t.Pow) else t.Pow(factor, t.Neg(t.ONE))
        yield Edit(1.7, changes.EXPONENT, (*path, at), factor, inverse)
        for letter in letters if atoms.is_symbol(factor) else ():
            if letter != factor and (kin := changes.kinship(factor, letter)):
                yield Edit(*kin, (*path, at), factor, letter)
    for at in (at for at in range(len(factors) + 1) if at == len(factors) or is_matrix(factors[at])):
        # Beside itself, a matrix may be idempotent.
        beside = {*factors[max(at - 1, 0) : at + 1]}
        for letter in (letter for letter in letters if beside.isdisjoint((letter, _turned(letter)))):
            for lost in (letter, _turned(letter), t.Pow(letter, t.Neg(t.ONE))):
                yield Edit(2.3, changes.LOST_FACTOR, path, node, t.Mul((*factors[:at], lost, *factors[at:])))
