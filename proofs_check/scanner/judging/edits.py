"""The small edits of a link that could undo a slip, and a fast screen of them at a point."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.algebra.points import Point, is_pointwise
from proofs_check.scanner.judging.deduction import BEYOND_REACH
from proofs_check.scanner.judging.facts import prepared
from proofs_check.scanner.reading.links import Moves
from symbolic import tree as t
from symbolic.algebra.edits import Edit, single_edits
from symbolic.tree import Compare, Expr, Node, Var

# Dearer edits are tried only where the paper says that the step is derived.
MAX_COST, MAX_UNANNOUNCED_COST = 3.35, 2.35
MAX_NAMES, MAX_BRACKETS = 14, 4
MAX_SIZE = 260
# Edits inside a sum, an expectation or a matrix product need algebra before they can be screened.
MAX_DEEP_EDITS = 60
# These turn too many right equations into other right equations, as a special case or a definition does.
_UNTELLING = ("an extra term", "the relation", "an index", "an extra function", "a function")


def _further(found: Sequence[Edit], brackets: Sequence[Expr]) -> Iterator[Edit]:
    """Any small number for another, a complement too many, and a bracket of an earlier equation left out."""
    for edit in {(edit.path, edit.kind): edit for edit in found}.values():
        old: Any = edit.old
        if edit.kind == "a number" and old.value.denominator == 1:
            values = {*range(2, 10), 12, 16, old.value**2} - {old.value}
            yield from (replace(edit, cost=2.5, new=t.as_expr(value)) for value in sorted(values))
        elif edit.kind == "an extra term" and old.terms[0] == t.ONE and isinstance(old.terms[-1], t.Neg):
            yield replace(edit, cost=2.0, kind="a complement", new=old.terms[-1].arg if len(old.terms) == 2 else old)
        elif edit.kind == "a dropped factor":
            yield from (replace(edit, cost=2.6, new=t.Mul((bracket, old))) for bracket in brackets)


class Edits:
    """Symbols with their indices are edited whole, as the names that a typist sees."""

    def __init__(self, left: Expr, right: Expr, moves: Moves, others: Sequence[Expr], max_cost: float) -> None:
        self.moves, self.has_matrices = moves, is_matrix(left) or is_matrix(right)
        self._meanings: dict[Node, Any] = {}
        self.root = Compare(self._named(left), "=", self._named(right))
        named = [self._named(other) for other in others]
        names = list(dict.fromkeys([*self._meanings, *(name for name in named if isinstance(name, Var))]))[:MAX_NAMES]
        brackets = list(dict.fromkeys(part for part in named if isinstance(part, t.Add)))[:MAX_BRACKETS]
        found = single_edits(self.root, names) if atoms.size(self.root) <= MAX_SIZE else []  # type: ignore[arg-type]
        self._shallow: list[Edit] = []
        self._deep: list[Edit] = []
        self._lineages: dict[tuple[int, ...], list[Node]] = {(): [self.root]}
        for edit in sorted([*found, *_further(found, brackets)], key=lambda edit: edit.cost):
            if edit.cost <= max_cost and edit.kind not in _UNTELLING and edit.path and self._is_plain(edit):
                is_shallow = all(map(self._is_arithmetic, self._ancestors(edit)[1:]))
                (self._shallow if is_shallow else self._deep).append(edit)
        del self._deep[MAX_DEEP_EDITS:]
        self._prepared: dict[Node, Expr] = {}

    def _named(self, node: Any) -> Any:
        is_flat = all(atoms.size(argument) == 1 for argument in atoms.in_role(node, atoms.ARGUMENT))
        if atoms.is_symbol(node) and is_flat or (isinstance(node, t.Derivative) and atoms.is_symbol(node.body)):
            name = (
                node
                if isinstance(node, Var)
                else Var(f"{atoms.stem_of(atoms.name_of(node))}_{shown(node)} ", span=node.span)
            )
            if node != atoms.UNSTATED:
                self._meanings.setdefault(name, node)
            return name
        return node.map(self._named)

    def _ancestors(self, edit: Edit) -> list[Node]:
        return self._lineage(edit.path[:-1])

    def _lineage(self, path: tuple[int, ...]) -> list[Node]:
        if path not in self._lineages:
            above = self._lineage(path[:-1])
            self._lineages[path] = [*above, above[-1].children[path[-1]]]
        return self._lineages[path]

    def _is_plain(self, edit: Edit) -> bool:
        for node, position in zip(self._ancestors(edit), edit.path, strict=True):
            if isinstance(node, t.Call) and node.parameters[position] == atoms.INDEX:
                return False
            if position and isinstance(node, t.Derivative):
                return False
            if position > 1 and isinstance(node, atoms.Binder) and edit.kind != "a number":
                return False
        return True

    def meaning(self, node: Any) -> Any:
        if isinstance(node, Var):
            return self._meanings.get(node, node)
        return node.map(self.meaning)

    def applied(self, edit: Edit) -> tuple[Expr, Expr]:
        edited = self.meaning(edit.applied(self.root))
        return edited.left, edited.right

    def _value(self, node: Any, point: Point, known: dict[Node, float]) -> float:
        found = known.get(node)
        if found is None:
            if self._is_arithmetic(node):
                found = point.combine(node, [self._value(child, point, known) for child in node.children])
            else:
                if node not in self._prepared:
                    self._prepared[node] = prepared(self.meaning(node), self.moves)
                found = point.value(self._prepared[node])
            known[node] = found
        return found

    def _is_arithmetic(self, node: Node) -> bool:
        """Whether its value is that of its children combined, as a product of matrices is not."""
        return isinstance(node, t.Add | t.Neg) if self.has_matrices else is_pointwise(node)

    def promising(self, point: Point, deep: bool = True) -> Iterator[Edit]:
        """Those under which the two sides agree at the point."""
        known: dict[Node, float] = {}
        for edit in self._shallow + self._deep * deep:
            try:
                if self._agrees(edit, point, known):
                    yield edit
            except BEYOND_REACH:
                continue

    def _agrees(self, edit: Edit, point: Point, known: dict[Node, float]) -> bool:
        ancestors = self._ancestors(edit)
        depth = next((n for n, node in enumerate(ancestors) if n and not self._is_arithmetic(node)), len(ancestors))
        changed = (
            edit.new if depth == len(ancestors) else replace(edit, path=edit.path[depth:]).applied(ancestors[depth])
        )
        value = self._value(changed, point, known)
        for n in range(depth - 1, 0, -1):
            values = [self._value(child, point, known) for child in ancestors[n].children]
            values[edit.path[n]] = value
            value = point.combine(ancestors[n], values)
        other = self._value(self.root.children[1 - edit.path[0]], point, known)
        return math.isfinite(value) and math.isclose(value, other, rel_tol=1e-9)
