"""Finds the edits under which a link's two sides agree at a point.

Through sums, products and quotients, the value that a part would need is worked out from the top, so an edit costs one
comparison. Inside a sum, an expectation or a product of matrices, each edit needs algebra, so only a few are tried.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, combinations
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.asking import is_elementary
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.algebra.points import Point, is_pointwise
from proofs_check.scanner.judging import changes
from proofs_check.scanner.judging.changes import Change, Spot, is_name
from proofs_check.scanner.judging.facts import BEYOND_REACH, prepared
from proofs_check.scanner.reading.links import Moves
from symbolic import tree as t
from symbolic.algebra.edits import Edit
from symbolic.tree import Compare, Expr, Node

MAX_NAMES, MAX_BRACKETS, MAX_SIZE = 16, 5, 300
MAX_TERMS = 16
MAX_DEEP_EDITS, MAX_DEEP_COST = 30, 2.35

_LOSSES = (changes.LOST_LOG, changes.LOST_TRANSPOSE, changes.EXPONENT)

Path = tuple[int, ...]
Fits = Callable[[float], bool]


def _near(wanted: float) -> Fits:
    margin = 1e-9 * abs(wanted)
    return lambda value: abs(value - wanted) <= margin


class Edits:
    """`nearby` are the premises' sides, from which a symbol or a bracket may have been lost."""

    def __init__(self, left: Expr, right: Expr, moves: Moves, nearby: Sequence[Expr]) -> None:
        self.root, self.moves = Compare(left, "=", right), moves
        parts: list[Any] = list(t.walk(left, right, *nearby))
        held = frozenset().union(*map(atoms.quantities, (left, right, *nearby)))
        self.names = [p for p in parts if is_name(p) and p in held and not _is_internal(p)][:MAX_NAMES]
        brackets = [p for p in parts if isinstance(p, t.Add) and atoms.size(p) <= 5 and p.terms[0] == t.ONE]
        self.factors: list[Any] = [*filter(_may_be_lost, self.names), *brackets[:MAX_BRACKETS]]
        sums = (part for part in parts if isinstance(part, t.Add))
        terms = (term.arg if isinstance(term, t.Neg) else term for part in sums for term in part.terms)
        self.terms = [term for term in dict.fromkeys(terms) if atoms.quantities(term) and not _is_internal(term)][
            :MAX_TERMS
        ]
        self.powers = [p for p in dict.fromkeys(parts) if isinstance(p, t.Pow) and not isinstance(p.exponent, t.Num)]
        self.has_logarithms = any(isinstance(part, t.Apply) and part.function == "ln" for part in parts)

    def applied(self, edit: Edit) -> tuple[Expr, Expr]:
        edited = edit.applied(self.root)
        return edited.left, edited.right

    def promising(self, point: Point, deep: bool) -> list[Edit]:
        if atoms.size(self.root) > MAX_SIZE:
            return []
        self._point, self._values = point, dict[int, tuple[Node, float]]()
        self._found: list[Edit] = []
        self._deep: list[tuple[Path, Any, Any, Fits]] = []
        values = [self._value(side) for side in self.root.children]
        for at in (1, 0):
            self._visit((at,), self.root.children[at], None, values[1 - at], _near(values[1 - at]))
        if deep and not self._found:
            self._look_inside()
        return sorted(self._found, key=lambda edit: edit.cost)

    def _value(self, node: Any) -> float:
        if id(node) not in self._values:
            try:
                if _is_idle(node):
                    found = self._value(node.args[0])
                elif node.children and _is_arithmetic(node) and not atoms.is_symbol(node):
                    found = self._point.combine(node, [self._value(child) for child in node.children])
                else:
                    found = self._point.value(prepared(node, self.moves))
            except BEYOND_REACH:
                found = math.nan
            self._values[id(node)] = node, found
        return self._values[id(node)][1]

    def _visit(self, path: Path, node: Any, parent: Any, wanted: float | None, fits: Fits) -> None:
        if _is_idle(node):
            self._visit((*path, 0), node.args[0], parent, wanted, fits)
            return
        is_arithmetic = _is_arithmetic(node)
        for cost, kind, value, build in Spot(
            node, parent, self._value, self.names, self.factors, self.terms, self.has_logarithms, self.powers
        ).changes():
            is_known = value is not None and (is_arithmetic or kind == changes.SIGN or not is_matrix(node))
            if fits(value if is_known and value is not None else self._value(build())):
                self._found.append(Edit(cost, kind, path, node, build()))
        if wanted is not None and isinstance(node, t.Add):
            self._swaps(path, node, fits)
        if not is_arithmetic:
            self._deep += [(path, node, parent, fits)] * bool(node.children)
            return
        editable = _editable(node)
        if not editable or (atoms.is_symbol(node) and self._stands_alone(node)):
            return
        values = [self._value(child) for child in node.children]
        for at, child in editable:
            needed = None if wanted is None else _needed(node, values, at, wanted)
            inner = self._through(node, values, at, fits) if needed is None else _near(needed)
            self._visit((*path, at), child, node, needed, inner)

    def _stands_alone(self, call: t.Call) -> bool:
        """Whether nothing else speaks of this unknown function, so that no other arguments could fit either."""
        if atoms.occurrences(self.root, call) > 1:
            return False
        others = chain(atoms.parts_of(self.root), self._point.mentioned)
        return not any(isinstance(other, t.Call) and other.name == call.name and other != call for other in others)

    def _through(self, node: Any, values: list[float], at: int, fits: Fits) -> Fits:
        return lambda value: fits(self._point.combine(node, [*values[:at], value, *values[at + 1 :]]))

    def _swaps(self, path: Path, node: t.Add, fits: Fits) -> None:
        own = [name for name in self.names if name in atoms.quantities(node)] if atoms.size(node) <= 25 else []
        for a, b in combinations(own, 2):
            if (changes.kinship(a, b) or (0, ""))[1] == changes.INDEX:
                swapped = t.substitute(node, {a: b, b: a})
                self._found += [Edit(1.9, changes.SWAP, path, node, swapped)] * fits(self._value(swapped))

    def _look_inside(self) -> None:
        """A part that stands unchanged on the other side is not where the slip is."""
        options = []
        for path, top, _, fits in self._deep:
            other = atoms.parts_of(self.root.children[1 - path[0]])
            if top not in other:
                # Brackets can be set in only a few other ways, so that is afforded everywhere.
                is_costly = _needs_engine(top, self.root)
                for inner, node, parent in _inside((), top):
                    spot = Spot(
                        node, parent, lambda _: 1.0, [*self.names, *_bound_kin(top)], (), (), self.has_logarithms
                    )
                    # What was copied across is less likely to be wrong than what is new.
                    extra = 0.6 * (node in other and parent in other)
                    options += [
                        (c[0] + extra - _restores(c, other), c, path, inner, top, node, fits)
                        for c in spot.changes()
                        if not is_costly or c[1] == changes.BRACKETS
                    ]
        options.sort(key=lambda option: option[0])
        for rank, (cost, kind, _, build), path, inner, top, node, fits in options[:MAX_DEEP_EDITS]:
            edit = Edit(cost, kind, inner, node, build())
            if rank <= MAX_DEEP_COST and fits(self._value(edit.applied(top))):
                self._found.append(replace(edit, path=(*path, *inner)))


def _needs_engine(top: Node, root: Node) -> bool:
    """Each edit there needs a closed form of its own, which is afforded only if the other side has such a term."""
    binders = [[p for p in atoms.parts_of(part) if isinstance(p, atoms.Binder)] for part in (top, root)]
    is_costly = any(isinstance(p, t.Product | t.Limit) or _is_closable(p) for p in binders[0])
    return is_costly and (len(binders[0]) == len(binders[1]) or atoms.size(top) > 12)


def _is_closable(node: Any) -> bool:
    return node.var in t.free_variables(node.body) and is_elementary(node.body, node.var)


def _restores(change: Change, other: frozenset[Node]) -> float:
    """An edit that gives back a part of the other side is tried first."""
    return 1.0 if change[1] in _LOSSES and (new := change[3]()).children and new in other else 0.0


def _is_idle(node: Node) -> bool:
    return atoms.name_of(node) == atoms.TRANSPOSE and not is_matrix(node)


def _is_internal(name: Node) -> bool:
    return 2 * atoms.CHANCE in atoms.name_of(name) or any(v.name[:1] == atoms.BOUND for v in t.free_variables(name))


def _may_be_lost(name: Node) -> bool:
    """A value such as f(0) is more likely known to be 1 than forgotten."""
    is_unit = atoms.stem_of(atoms.name_of(name)) in ("I", "", "i", "j") or any(map(atoms.is_opaque, name.children))
    is_unit = is_unit or (atoms.name_of(name).endswith("^{#}") and name.children[-1] == t.ZERO)
    at_number = any(isinstance(argument, t.Num) for argument in atoms.in_role(name, atoms.ARGUMENT))
    return not (atoms.is_opaque(name) or atoms.is_word(name) or at_number or is_matrix(name) or is_unit)


def _bound_kin(top: Node) -> list[Expr]:
    """Its symbols with one bound index put for another."""
    indices = {node.var for node in atoms.parts_of(top) if isinstance(node, t.Sum | t.Product)}
    members: list[Expr] = [
        q for q in atoms.ordered(atoms.quantities(top)) if isinstance(q, t.Call) and len(indices) > 1
    ]
    pairs = [(a, b) for a in atoms.ordered(frozenset(indices)) for b in atoms.ordered(frozenset(indices - {a}))]
    return [t.substitute(member, {a: b}) for member in members for a, b in pairs if a in member.children][:6]


@lru_cache(maxsize=1 << 14)
def _is_arithmetic(node: Node) -> bool:
    """Whether its value is that of its children combined, as that of a product of matrices is not."""
    if atoms.MEANS in atoms.name_of(node):
        return False
    if isinstance(node, t.Mul):
        return sum(map(is_matrix, node.factors)) < 2
    if isinstance(node, t.Pow) and is_matrix(node.base):
        return False
    if isinstance(node, t.Call) and (atoms.name_of(node).endswith("^{-1}") or _calls_inverse(node)):
        return False
    return is_pointwise(node) or not node.children


def _calls_inverse(node: t.Call) -> bool:
    return atoms.name_of(node.args[-1]).endswith("^{-1}")


def _editable(node: Any) -> list[tuple[int, Any]]:
    if isinstance(node, t.Call):
        return [(at, arg) for at, arg in enumerate(node.args) if node.parameters[at] != atoms.INDEX]
    if isinstance(node, atoms.Binder):
        return [(1, node.body)]
    return list(enumerate(node.children[:1] if isinstance(node, t.Derivative) else node.children))


def _inside(path: Path, node: Any) -> Iterator[tuple[Path, Any, Any]]:
    for at, child in _editable(node):
        yield (*path, at), child, node
        yield from _inside((*path, at), child)


def _needed(node: Any, values: list[float], at: int, wanted: float) -> float | None:
    """What a child must be for the node to be as wanted, if one value does it."""
    others = [*values[:at], *values[at + 1 :]]
    try:
        match node:
            case t.Neg():
                return -wanted
            case t.Add():
                return wanted - sum(others)
            case t.Mul():
                return wanted / math.prod(others)
            case t.Div():
                return others[0] / wanted if at else wanted * others[0]
    except ZeroDivisionError:
        return math.nan
    return None
