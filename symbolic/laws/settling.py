"""Drops the cases and guards that the assumptions plainly settle, once nothing more will be differentiated."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbolic import tree as t
from symbolic.algebra.rational import TooLarge
from symbolic.domain import conditions, unguarded
from symbolic.laws import families
from symbolic.laws.pieces import moves
from symbolic.laws.regions import Region
from symbolic.scope import Law
from symbolic.tree import Compare, Expr, Node, Statement, compare

_MAX_PARTS = 80


def _is_plain(statement: Node) -> bool:
    nodes = list(t.walk(statement))
    return len(nodes) < _MAX_PARTS and not any(t.bound_variables(node) or t.is_random(node) for node in nodes)


def region_of(statements: Sequence[Statement], start: Region | None = None) -> Region:
    parts = (part for each in statements for part in t.conjuncts(each) if isinstance(part, Compare) and _is_plain(part))
    region = start or Region()
    for part in parts:
        try:
            region = region.given([part])
        except (ZeroDivisionError, TooLarge):
            continue
    return region


def of_ranks(point: Expr, unknown: Sequence[Law], region: Region) -> Iterator[Statement]:
    """What is known of each unknown distribution function at a point inside its range."""
    for law in unknown if not conditions(point) and _is_plain(point) else ():
        if all(map(region.shows, families.support(law, point))) and (rank := families.below(law, point)):
            yield from (compare(rank, ">"), compare(rank, "<", 1), compare(families.density(law, point), ">"))


class Settling:
    """`unknown` are the laws whose distribution functions are unknown."""

    def __init__(self, region: Region, unknown: Sequence[Law]) -> None:
        self._region, self._unknown = region, unknown
        self._done: dict[Node, Node] = {}

    def __call__(self, node: t.N) -> t.N:
        if node not in self._done:
            self._done[node] = self._settled(node) if node.children else node
        return self._done[node]  # type: ignore[return-value]

    def _given(self, *facts: Statement, without: Sequence[t.Var] = ()) -> Settling:
        names = {var.name for var in without}
        kept = (fact for fact in self._region.facts if names.isdisjoint(var.name for var in t.free_variables(fact)))
        region = region_of(facts, Region(frozenset(kept)))
        unknown = [law for law in self._unknown if not any(moves(end, without) for end in law.parameters[:2])]
        return Settling(region.given(fact for var in without for fact in of_ranks(var, unknown, region)), unknown)

    def _shows(self, statement: Statement) -> bool:
        """That it is defined and true."""
        match statement:
            case t.And(args):
                return all(map(self._shows, args))
            case t.Defined(expr):
                return statement not in conditions(expr) and all(map(self._shows, conditions(expr)))
            case t.ForAll(variables, domain, body):
                return not conditions(domain) and self._given(domain, without=variables)._shows(body)
        try:
            return _is_plain(statement) and all(map(self._region.shows, (*conditions(statement), unguarded(statement))))
        except TooLarge:
            return False

    def _settled(self, node: Node) -> Node:
        match node:
            case t.Moment() | t.Exists() | t.Implied() | t.Solution() | t.Extremum():
                return node
            case t.Cases(((test, value), *rest)):
                if self._shows(test := self(test)):
                    return self(value)
                if rest and self._shows(t.negate(test)):
                    return self(t.Cases(tuple(rest)))
            case t.Guarded(value, test, exact):
                kept = [part for part in t.conjuncts(self(test)) if not self._shows(part)]
                return t.Guarded(self(value), t.all_of(kept), exact) if kept else self(value)
            case t.Implies(premise, conclusion):
                premise = self(premise)
                is_idle = premise == compare(0, "=")
                return self(conclusion) if is_idle else t.Implies(premise, self._given(premise)(conclusion))
            case t.ForAll(variables, domain, body):
                return replace(node, body=self._given(domain, without=variables)(body))
            case t.Shape(var, expr, domain=domain):
                return replace(node, expr=self._given(domain, without=[var])(expr))
            case t.Integral() | t.Sum():
                inside = self._given(without=[node.var])(node.body)
                return replace(node, body=inside, lower=self(node.lower), upper=self(node.upper))
        return node if t.bound_variables(node) else node.map(self)
