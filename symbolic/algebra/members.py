"""Members of indexed families: when two are one, and how a formula depends on one of them alone."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import FALSE, TRUE, Expr, Indexed, N, Node, Statement, Var

Series = t.Sum | t.Product
_LABEL_PART = re.compile(r"\d+|\\[A-Za-z]+|\S")


@lru_cache(maxsize=1 << 12)
def _parts(member: Indexed) -> tuple[str | Expr, ...]:
    """The subscript with its numerals as numbers, so that `x_{1j}` and `x_{ij}` line up."""
    parts: list[str | Expr] = []
    for part in member.subscript:
        texts = _LABEL_PART.findall(part) if isinstance(part, str) else None
        parts += [part] if texts is None else [t.as_expr(int(text)) if text.isdigit() else text for text in texts]
    return tuple(parts)


def indices(member: Indexed) -> tuple[Expr, ...]:
    return tuple(part for part in _parts(member) if isinstance(part, Expr))


def family_of(member: Indexed) -> tuple[object, ...]:
    """The same for two members just if they differ in their indices alone."""
    labels = tuple(part if isinstance(part, str) else None for part in _parts(member))
    return member.stem, labels, member.suffix, member.kind


def family_name(member: Indexed) -> str:
    """What stands for the whole family in a set of names. No variable has it."""
    return f"{member.stem}_{member.suffix}"


def names_in(node: Node) -> set[str]:
    """The names of its free variables and of its families."""
    families = {family_name(part) for part in t.walk(node) if isinstance(part, Indexed)}
    return families | {var.name for var in t.free_variables(node)}


def with_indices(member: Indexed, values: Iterable[Expr]) -> Indexed:
    given = iter(values)
    return replace(member, subscript=tuple(part if isinstance(part, str) else next(given) for part in _parts(member)))


def as_member(node: Node, like: Indexed) -> Indexed | None:
    """The node as a member of the same family, if it is one. `x_1` is a plain variable, and a member of `x_i`."""
    if isinstance(node, Indexed):
        return node if family_of(node) == family_of(like) else None
    return _numbered(node, like) if isinstance(node, Var) and node.name.startswith(f"{like.stem}_") else None


@lru_cache(maxsize=1 << 12)
def _numbered(var: Var, like: Indexed) -> Indexed | None:
    label = var.name.removeprefix(like.stem).removesuffix(like.suffix)
    for pattern in (r"-?\d{1,9}", r"-?\d"):
        numbers = [int(text) for text in re.findall(pattern, label)]
        if len(numbers) == len(indices(like)):
            member = with_indices(like, map(t.as_expr, numbers))
            if member.member(lambda index: int(index.value)) == var:  # type: ignore[attr-defined]
                return member
    return None


def holds_member(node: Node, like: Indexed) -> bool:
    return any(as_member(part, like) for part in t.walk(node))


def equal_indices(first: Expr, second: Expr) -> Statement:
    gap = rational.normal(first - second)
    return t.Truth(gap == t.ZERO) if isinstance(gap, t.Num) else t.Compare(first, "=", second)


def coincide(first: Indexed, second: Indexed) -> Statement:
    """The condition under which two members of a family are one."""
    tests = list(map(equal_indices, indices(first), indices(second)))
    return FALSE if FALSE in tests else t.all_of(tests)


def neutral(series: Series | type[Series]) -> Expr:
    return t.ZERO if series is t.Sum or isinstance(series, t.Sum) else t.ONE


def only_where(test: Statement, term: Expr, series: Series | type[Series]) -> Expr:
    """The body of a sum or product that passes over the indices at which the test fails."""
    return term if test == TRUE else t.Cases(((test, term), (TRUE, neutral(series))))


def within(index: Expr, lower: Expr, upper: Expr) -> Statement:
    ends = (t.Compare(lower, "<=", index), t.Compare(index, "<=", upper))
    return t.all_of(end for end in ends if t.INFINITY not in t.walk(end))


class Freeing:
    r"""Gives one member a variable of its own, which takes its place wherever it may occur.

    A sum that reaches the member is split: \sum_k f(x_k) is \sum_{k \ne j} f(x_k) + f(z). Any other member that may be
    this one gets both cases. `facts` are known to hold, and `tidy` spells a member whose indices are numbers.
    """

    def __init__(self, member: Indexed, var: Var, facts: Collection[Statement], tidy: Callable[[Any], Node]) -> None:
        self.member, self.var, self._facts, self._tidy = member, var, facts, tidy
        self._done: dict[tuple[Node, frozenset[Statement]], Node] = {}
        self._wholes: dict[Node, Expr] = {}

    def of(self, node: N, apart: frozenset[Statement] = frozenset()) -> N:
        """`apart` are the equations of indices that are known to fail."""
        if (node, apart) not in self._done:
            self._done[node, apart] = self._freed(node, apart) if holds_member(node, self.member) else node
        return self._done[node, apart]  # type: ignore[return-value]

    def restored(self, node: N) -> N:
        """With the member back in its place, and the sums whole again where they have come through unchanged."""
        return t.substitute(node, {**self._wholes, self.var: self._tidy(self.member)})  # type: ignore[dict-item]

    def _freed(self, node: Node, apart: frozenset[Statement]) -> Node:
        if other := as_member(node, self.member):
            test = coincide(other, self.member)
            if test == FALSE or not apart.isdisjoint(t.conjuncts(test)):
                return node
            return self.var if test == TRUE else self._whole(t.Cases(((test, self.var), (TRUE, node))), node)  # type: ignore[arg-type]
        written, node = node, self._named_apart(node, apart)
        if isinstance(node, Series) and (place := self._place(node.var, node.body)):
            same = t.Compare(node.var, "=", place)
            body = only_where(t.negate(same), self.of(node.body, apart | {same}), node)
            own = only_where(self.unsettled(within(place, node.lower, node.upper)), self._at(node, place, apart), node)
            rest = type(node)(node.var, body, self.of(node.lower, apart), self.of(node.upper, apart))
            return self._whole((t.Add if isinstance(node, t.Sum) else t.Mul)((rest, own)), written)
        if isinstance(node, t.Cases) and isinstance(test := node.branches[0][0], t.Compare) and test.op == "!=":
            first = self.of(node.branches[0][1], apart | {t.negate(test)})
            later = tuple((self.of(when, apart), self.of(value, apart)) for when, value in node.branches[1:])
            return t.Cases(((self.of(test, apart), first), *later))
        return node.map(lambda child: self.of(child, apart))

    def _whole(self, split: Expr, whole: Node) -> Expr:
        self._wholes[split] = whole  # type: ignore[assignment]
        return split

    def _named_apart(self, node: Node, apart: frozenset[Statement]) -> Node:
        """A binder's variable is not the member's index of that name, nor one that is known to differ from it."""
        taken = (self.member, self.var, *apart, *self._facts)
        for var in t.bound_variables(node):
            if var in t.variables_of(*taken) or as_member(var, self.member):
                node = _renamed(node, var, t.fresh(var, node, *taken))
        return node

    def _place(self, index: Var, body: Node) -> Expr | None:
        """The one value of the index at which the body may hold the member by that index."""
        places = set()
        for node in _outside(body, index):
            if isinstance(node, Indexed) and index in t.free_variables(node) and as_member(node, self.member):
                pairs = zip(indices(node), indices(self.member), strict=True)
                places.add(next((own for other, own in pairs if other == index), None))
        place = places.pop() if len(places) == 1 else None
        is_left_out = isinstance(body, t.Cases) and body.branches[0][0] == t.Compare(index, "!=", place or index)
        return None if is_left_out else place

    def _at(self, series: Series, place: Expr, apart: frozenset[Statement]) -> Expr:
        return self.of(t.rewrite(t.substitute(series.body, {series.var: place}), self._tidy), apart)

    def unsettled(self, test: Statement) -> Statement:
        """What the facts leave of it."""
        return t.all_of(part for part in t.conjuncts(test) if part not in self._facts)


def _outside(node: Node, var: Var) -> Iterable[Node]:
    """The parts in which the variable is free."""
    if var in t.free_variables(node):
        yield node
        for child in node.children:
            yield from _outside(child, var)


def _renamed(binder: Node, old: Var, new: Var) -> Node:
    outside = {name: getattr(binder, name) for name in ("lower", "upper", "point", "values") if hasattr(binder, name)}
    return replace(binder.map(lambda child: t.substitute(child, {old: new})), **outside)
