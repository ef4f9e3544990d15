"""Edits inside sums, products, integrals and means, and to their limits.

An identity that holds term by term still holds if each sum has one term, which is plain arithmetic. So edits are
screened there, as cheaply as any other. They are only candidates: exact algebra has the last word.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from proofs_check.scanner.algebra import atoms, chance, standard
from proofs_check.scanner.algebra.atoms import UNSTATED
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.algebra.ranges import is_unranged
from proofs_check.scanner.algebra.system import System
from proofs_check.scanner.judging import changes
from proofs_check.scanner.judging.edits import Edits
from proofs_check.scanner.judging.facts import prepared
from proofs_check.scanner.reading.links import Moves
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.edits import Edit
from symbolic.tree import Expr, Node

MAX_SIZE, MAX_ONE_SIDED, MAX_EDITS = 160, 3, 4
MAX_TERMS, MIN_TERM = 6, 5
_TOTALS = (t.Sum, t.Product, t.Integral)
Path = tuple[int, ...]


def _is_total(node: Node) -> bool:
    return isinstance(node, _TOTALS) or atoms.is_operator(node, atoms.EXPECTATION)


class _OneTerm:
    """`places` leads from a path in the collapsed tree to that in the written one, and `written` from a part."""

    def __init__(self) -> None:
        self.places: dict[Path, Path] = {}
        self.written: dict[Node, Expr] = {}

    def of(self, node: Any, path: Path, place: Path) -> Expr:
        self.places[path] = place
        made = node
        if _is_total(node):
            at = int(isinstance(node, _TOTALS))
            body = self.of(node.children[at], (*path, 0), (*place, at))
            made = t.Pow(body, _weight(node)) if isinstance(node, t.Product) else t.Mul((body, _weight(node)))
        elif isinstance(node, atoms.ARITHMETIC):
            positions = iter(range(len(node.children)))
            made = node.map(lambda child: self.of(child, (*path, at := next(positions)), (*place, at)))
        self.written[made] = node
        return made


def _weight(total: Any) -> Expr:
    """What stands for the count of terms, or the length of the range."""
    if not isinstance(total, _TOTALS):
        return standard.meaning(UNSTATED, t.ONE)
    if chance.is_everything(total.var, total.lower, total.upper):
        return t.Var(atoms.OPAQUE + "count")
    if is_unranged(total) or t.INFINITY in t.walk(total.lower, total.upper):
        return t.Var(f"{atoms.OPAQUE}count {shown(total.lower)} {shown(total.upper)}")
    return standard.meaning(UNSTATED, total.upper - total.lower + int(not isinstance(total, t.Integral)))


def candidates(left: Expr, right: Expr, moves: Moves, system: System, may_edit_left: bool) -> list[Edit]:
    if not any(map(_is_total, atoms.parts_of(right) | atoms.parts_of(left))):
        return []
    if atoms.size(left) + atoms.size(right) > MAX_SIZE or any(is_matrix(prepared(s, moves)) for s in (left, right)):
        return []
    if len((_letters(left) ^ _letters(right)).difference(*map(_letters, system.solved.values()))) > MAX_ONE_SIDED:
        return []
    found = [*_of_limits(left, right), *_inside(left, right, moves, system)]
    return [edit for edit in found if may_edit_left or edit.path[0] == 1][:MAX_EDITS]


def repeated(left: Expr, right: Expr, moves: Moves, system: System) -> list[Edit]:
    """If the sides' terms pair off, one plain edit that mends each of the two or three pairs that differ."""
    if not (isinstance(left, t.Add) and isinstance(right, t.Add) and len(left.terms) == len(right.terms) <= MAX_TERMS):
        return []
    pairs = enumerate(zip(left.terms, right.terms, strict=True))
    odd = [(at, a, b) for at, (a, b) in pairs if a != b and not system.seems_zero(prepared(a - b, moves))]
    if len(odd) not in (2, 3) or any(_letters(a) != _letters(b) or atoms.size(b) < MIN_TERM for _, a, b in odd):
        return []
    mended: dict[tuple[Node, Node], dict[int, Expr]] = {}
    for at, a, b in odd if not (is_matrix(left) or is_matrix(right)) else ():
        for edit in _inside(a, b, moves, system):
            if edit.kind in changes.PLAIN and edit.path[0] == 1:
                mended.setdefault((edit.old, edit.new), {})[at] = replace(edit, path=edit.path[1:]).applied(b)
    wholes = (
        tuple(own.get(at, term) for at, term in enumerate(right.terms))
        for own in mended.values()
        if len(own) == len(odd)
    )
    return [Edit(2.4, changes.REPEATED, (1,), right, t.Add(terms)) for terms in wholes]


def _letters(side: Expr) -> set[str]:
    return {atoms.stem_of(atoms.name_of(quantity)) for quantity in atoms.quantities(side)}


def _inside(left: Expr, right: Expr, moves: Moves, system: System) -> Iterator[Edit]:
    one = _OneTerm()
    sides = [one.of(side, (at,), (at,)) for at, side in enumerate((left, right))]
    gap = prepared(t.Add((sides[0], t.Neg(sides[1]))), moves)
    point = next(system.points(gap), None)
    if point is None or point.value(gap) == 0:
        return
    # An edit may not touch what stands for a count, which the paper does not show.
    others = [_weight(total) for total in t.walk(left, right) if _is_total(total)]
    for edit in Edits(sides[0], sides[1], moves, ()).promising(point, deep=True):
        path = next((edit.path[:n] for n in range(len(edit.path), 0, -1) if edit.path[:n] in one.places), ())
        is_within = path == edit.path or not _is_arithmetic_at(sides, path)
        new = t.substitute(edit.new, one.written)
        if is_within and atoms.parts_of(new).isdisjoint(others) and _keeps_totals(edit, others):
            place = (*one.places[path], *edit.path[len(path) :])
            yield replace(edit, path=place, old=t.substitute(edit.old, one.written), new=new)


def _is_arithmetic_at(sides: Sequence[Expr], path: Path) -> bool:
    node: Node = sides[path[0]]
    for at in path[1:]:
        node = node.children[at]
    return isinstance(node, atoms.ARITHMETIC)


def _keeps_totals(edit: Edit, weights: Sequence[Expr]) -> bool:
    return all(weight in atoms.parts_of(edit.new) for weight in weights if weight in edit.old.children)


def _ranged(node: Node, path: Path) -> Iterator[tuple[Path, Any]]:
    if isinstance(node, _TOTALS) and not is_unranged(node):
        yield path, node
    for at, child in enumerate(node.children if not standard.kind_of(node) else ()):
        yield from _ranged(child, (*path, at))


def _of_limits(left: Expr, right: Expr) -> Iterator[Edit]:
    """A limit on the right that no total of that variable has on the left, where all the others agree."""
    before = [total for _, total in _ranged(left, ())]
    for path, total in _ranged(right, (1,)):
        ranges = {
            (other.lower, other.upper) for other in before if (type(other), other.var) == (type(total), total.var)
        }
        if len(ranges) == 1:
            pairs = list(enumerate(zip((total.lower, total.upper), *ranges, strict=True), 2))
            odd = [(at, old, new) for at, (old, new) in pairs if old != new]
            if len(odd) == 1 and t.INFINITY not in t.walk(*odd[0][1:]):
                at, old, new = odd[0]
                is_named = atoms.is_symbol(old) and atoms.is_symbol(new)
                if is_named or isinstance(rational.normal(old - new), t.Num):
                    yield Edit(1.8, changes.LIMIT, (*path, at), old, new)
