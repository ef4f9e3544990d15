"""The single edits that a typist's slip could have undone, cheapest first.

A cost of 1 is a commonplace slip, such as a wrong subscript. Costs only rank; they are not probabilities.
"""

from __future__ import annotations

import os.path
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import combinations

from symbolic import tree as t
from symbolic.tree import ONE, Expr, Node, Num, Statement, Var

_TWO = t.as_expr(2)
_OPPOSITES = {"max": "min", "min": "max", "sin": "cos", "cos": "sin", "sinh": "cosh", "cosh": "sinh", "Phi": "phi",
              "phi": "Phi", "increasing": "decreasing", "decreasing": "increasing", "convex": "concave",
              "concave": "convex"}  # fmt: skip
_RELATIONS: dict[t.Op, tuple[tuple[float, t.Op], ...]] = {
    "<": ((1.1, "<="), (1.15, ">"), (2.2, ">="), (1.4, "=")),
    ">": ((1.1, ">="), (1.15, "<"), (2.2, "<="), (1.4, "=")),
    "<=": ((1.15, ">="), (2.2, "<")),
    ">=": ((1.15, "<="), (2.2, ">")),
    "=": ((4.5, "<"), (4.5, ">"), (4.6, "<="), (4.6, ">=")),
    "!=": ((2, "="),),
}

Change = tuple[float, str, Node]


@dataclass(frozen=True)
class Edit:
    """Puts `new` in place of `old`, which is reached from the root by the child positions in `path`."""

    cost: float
    kind: str
    path: tuple[int, ...]
    old: Node
    new: Node

    def applied(self, root: t.N) -> t.N:
        return _put(root, self.path, self.new)  # type: ignore[return-value]


def single_edits(root: Node, names: Sequence[Expr]) -> list[Edit]:
    """`names` are what could have been meant in place of a name, or left out."""
    brackets = [node for node in t.walk(root) if isinstance(node, t.Add) and len(list(t.walk(node))) <= 6]
    calls = [node for node in t.walk(root) if isinstance(node, t.Call)]
    found = [
        Edit(cost, kind, path, node, new)
        for path, node, parent, bound in _places(root, (), None, ())
        for cost, kind, new in _Place(node, parent, list(dict.fromkeys([*bound, *names])), brackets, calls).changes()
        if new != node
    ]
    return sorted(found, key=lambda edit: edit.cost)


def _places(
    node: Node, path: tuple[int, ...], parent: Node | None, bound: tuple[Var, ...]
) -> Iterator[tuple[tuple[int, ...], Node, Node | None, tuple[Var, ...]]]:
    yield path, node, parent, bound
    own = t.bound_variables(node)
    # The right side first: that is where a result is written, and so where a slip is likelier.
    for position, child in reversed(list(enumerate(node.children))):
        if position >= len(own):
            yield from _places(child, (*path, position), node, (*bound, *own))


def _put(node: Node, path: tuple[int, ...], new: Node) -> Node:
    if not path:
        return new
    positions = iter(range(len(node.children)))
    changed = node.map(lambda child: _put(child, path[1:], new) if next(positions) == path[0] else child)
    match changed:
        case t.Mul(factors) if any(isinstance(f, t.Neg | t.Mul) for f in factors):
            return t.multiply(*factors)
        case t.Neg(t.Neg(arg)):
            return arg
    return changed


def likeness(first: str, second: str) -> float:
    """The cost of writing one name for the other: low if they share a letter and differ in one mark."""
    stems = [re.sub(r"\\(bar|hat|tilde|overline|underline|dot)|[{}]|[_^'].*", "", name) for name in (first, second)]
    if stems[0] != stems[1]:
        scripts = [name.partition("_")[2] for name in (first, second)]
        return 1.8 if stems[0].lower() == stems[1].lower() else 2.2 if scripts[0] == scripts[1] else 2.6
    a, b = (re.sub(r"[{}_^]", "", name) for name in (first, second))
    shared = len(os.path.commonprefix([a, b])) + len(os.path.commonprefix([a[::-1], b[::-1]]))
    return 1.0 if shared >= max(len(a), len(b)) - 1 else 1.3


def _without(parts: tuple[Expr, ...], position: int) -> tuple[Expr, ...]:
    return parts[:position] + parts[position + 1 :]


def _sum(terms: tuple[Expr, ...]) -> Expr:
    return t.Add(terms) if len(terms) > 1 else terms[0]


def _times(factor: Expr, node: Expr) -> Expr:
    return t.multiply(factor, node)


@dataclass
class _Place:
    node: Node
    parent: Node | None
    names: list[Expr]
    brackets: Sequence[Expr]
    calls: Sequence[t.Call]

    def changes(self) -> Iterator[Change]:
        if isinstance(self.node, Statement):
            yield from _statement_changes(self.node)
        elif isinstance(self.node, Expr) and self.node != t.INFINITY and not _is_index(self.node, self.parent):
            if not (isinstance(self.parent, t.Derivative) and isinstance(self.node, Var)):
                yield from self._by_kind(self.node)
                yield from self._of_any_value(self.node)
            if isinstance(self.node, Var):
                yield from self._other_names(self.node)
        elif isinstance(self.node, Expr) and self.node != t.INFINITY:
            yield from ((1.2, "an index", self.node + step) for step in (1, -1))
        if isinstance(self.node, t.Compare | t.Add | t.Div | t.Mul):
            for a, b in combinations(t.variables_of(self.node)[:8], 2):
                if t.is_random(a) == t.is_random(b) or not any(isinstance(n, t.Moment) for n in t.walk(self.node)):
                    yield likeness(a.name, b.name) + 0.6, "two names swapped", t.substitute(self.node, {a: b, b: a})

    def _other_names(self, var: Var) -> Iterator[Change]:
        for name in self.names:
            yield likeness(var.name, getattr(name, "name", "")), "a name", name

    def _by_kind(self, node: Expr) -> Iterator[Change]:
        match node:
            case Num(value) if node.places:
                for step in (1, -1, 10, -10):
                    yield 1.3, "a digit", replace(node, value=value + Fraction(step, 10**node.places))
                for shift in (1, -1):
                    moved = Num(value * Fraction(10) ** shift, places=max(node.places - shift, 0))
                    yield 1.8, "the decimal point", moved
            case Num(value):
                others = (
                    value + 1,
                    value - 1,
                    2 * value,
                    value / 2,
                    1 / value if value else value,
                    10 * value,
                    value / 10,
                )
                for rank, other in enumerate(others):
                    yield 1.7 + rank / 10, "a number", Num(other)
                if value.denominator > 1:
                    for step in (1, -1, 2, -2):
                        yield 1.9, "a number", Num(Fraction(value.numerator, value.denominator + step or 1))
                yield from ((2.1 if value == 1 else 2.6, "a name", name) for name in self.names)
            case t.Neg(arg):
                yield 1.2, "a sign", arg
            case t.Add(terms):
                yield 1.4, "a sign", t.Add(tuple(-term for term in (terms[::-1] if len(terms) == 2 else terms)))
                if all(isinstance(term, t.Apply | t.Pow) for term in terms):
                    yield 2.9, "a sum that should be a product", t.multiply(*terms)
                for n in range(len(terms)):
                    yield 2.5, "an extra term", _sum(_without(terms, n))
                for extra in (ONE, *self.names):
                    yield from ((3.2, "a dropped term", t.Add((*terms, term))) for term in (extra, -extra))
            case t.Mul(factors):
                if all(isinstance(factor, t.Apply | t.Pow) for factor in factors):
                    yield 2.9, "a product that should be a sum", t.Add(factors)
                for n, factor in enumerate(factors):
                    rest = t.multiply(*_without(factors, n))
                    yield 1.9, "an extra factor", rest
                    yield 2.3, "a factor that should divide", t.Div(rest, factor)
            case t.Div(top, bottom):
                yield 1.6, "a fraction upside down", bottom / top
                yield 2.1, "an extra divisor", top
                yield 2.3, "a divisor that should multiply", _times(top, bottom)
            case t.Pow(base, exponent):
                yield 1.8, "an exponent", base
                yield from ((2.2, "an exponent", base**other) for other in (exponent + 1, exponent - 1))
                yield 1.9, "an exponent", base ** (1 / exponent)
            case t.Root(arg):
                yield 2.0, "an extra root", arg
            case t.Apply(name, args):
                if name in _OPPOSITES:
                    yield 1.5, "a function", replace(node, function=_OPPOSITES[name])
                if len(args) == 1:
                    yield 2.4, "an extra function", args[0]
            case t.Call(orders=orders):
                for n in range(getattr(node, "index_count", 0), len(orders)):
                    for step in (1, -1)[: 1 + bool(orders[n])]:
                        yield (
                            1.5,
                            "a derivative",
                            replace(node, orders=(*orders[:n], orders[n] + step, *orders[n + 1 :])),
                        )
                for call in self.calls:
                    yield 1.9, "a function", call
                if len(orders) == 2:
                    for first in range(sum(orders) + 1):
                        yield 1.1, "a derivative", replace(node, orders=(first, sum(orders) - first))

    def _of_any_value(self, node: Expr) -> Iterator[Change]:
        parent = self.parent
        if not (isinstance(node, t.Neg) or isinstance(parent, t.Neg | t.Mul | t.Div)):
            leading = not isinstance(parent, t.Add) or node is parent.terms[0]
            yield 1.35 if leading else 1.2, "a sign", -node
        if isinstance(node, t.Neg) or node in (t.ZERO, ONE):
            return
        if not isinstance(node, Num | t.Pow) and not (isinstance(parent, t.Pow) and node is parent.base):
            yield 1.8, "a dropped exponent", t.Pow(node, _TWO)
            yield 2.8, "a dropped root", t.Root(node)
            yield from ((3.3, "a dropped exponent", t.Pow(node, name)) for name in self.names)
        if isinstance(node, Var | t.Call):
            yield 2.0, "a complement", t.Add((ONE, -node))
            yield from ((2.4, "an offset of 1", t.Add(terms)) for terms in ((ONE, node), (node, -ONE)))
            yield 2.6, "a reciprocal", t.Div(ONE, node)
        if isinstance(node, Var | t.Mul | t.Div) and not isinstance(parent, t.Add | t.Neg | t.Mul):
            yield from ((3.2, "a dropped term", t.Add((node, term))) for term in (ONE, -ONE))
        # A factor goes with a whole term, and into the upper or lower half of a fraction.
        if not (isinstance(parent, t.Mul) or isinstance(node, t.Div)):
            choices = [(2.0, _TWO), *((2.1, name) for name in self.names), *((2.7, b) for b in self.brackets)]
            choices += [(3.0, t.Add((ONE, sign))) for name in self.names for sign in (name, -name)]
            for cost, factor in choices:
                yield cost, "a dropped factor", _times(factor, node)
                if not isinstance(parent, t.Div):
                    yield cost + 0.3, "a dropped divisor", node / factor


def _statement_changes(node: Statement) -> Iterator[Change]:
    match node:
        case t.Compare(left, op, right):
            yield from ((cost, "the relation", t.Compare(left, other, right)) for cost, other in _RELATIONS[op])
        case t.Chain(_, ops):
            for n, op in enumerate(ops):
                for cost, other in _RELATIONS[op]:
                    yield cost, "the relation", replace(node, ops=(*ops[:n], other, *ops[n + 1 :]))
            yield 1.6, "the relations", replace(node, ops=tuple(t.MIRRORED[op] for op in ops))
            yield (
                1.3,
                "the relations",
                replace(node, ops=tuple(_RELATIONS[op][0][1] if op in "<>" else op for op in ops)),
            )
        case t.Shape(shape=shape, strict=strict):
            yield 1.0, "the direction", replace(node, shape=_OPPOSITES[shape])  # type: ignore[arg-type]
            yield 0.9 if strict else 9, "strictness", replace(node, strict=False)
        case t.Iff(left, right):
            yield from ((3.0, "only one direction", t.Implies(*pair)) for pair in ((left, right), (right, left)))
        case t.Implies(premise, conclusion):
            yield 2.8, "the direction", t.Implies(conclusion, premise)
        case t.And(args):
            yield 2.8, "the connective", t.Or(args)


def _is_index(node: Node, parent: Node | None) -> bool:
    return isinstance(parent, t.Indexed) or (isinstance(parent, t.DefinedMember) and node in parent.indexed.children)
