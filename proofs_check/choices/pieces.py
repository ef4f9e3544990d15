"""Cuts a region into parts on each of which a tree is one formula, with no cases, kinks or guards."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from typing import Any

from proofs_check.choices.region import Region
from symbolic import tree as t
from symbolic.domain import side_conditions, unguarded
from symbolic.tree import Expr, Node, Statement


class Gap(Enum):
    """Why a part has no formula."""

    UNDEFINED = "undefined"
    NOT_KNOWN = "not known"


def where_defined(node: Node, region: Region) -> Iterator[tuple[Region, Gap | None]]:
    def parts(here: Region, position: int) -> Iterator[tuple[Region, Gap | None]]:
        if position == len(needed):
            yield here, None
            return
        condition, exact = needed[position]
        for part, holds in [(here, True)] if here.shows(condition, hard=True) else truths(condition, here):
            if holds:
                yield from parts(part, position + 1)
            else:
                yield part, Gap.UNDEFINED if exact else Gap.NOT_KNOWN

    needed = side_conditions(node)
    return parts(region, 0)


def pieces(expr: Expr, region: Region) -> Iterator[tuple[Region, Expr | Gap]]:
    for part, missing in where_defined(expr, region):
        yield from [(part, missing)] if missing else formulas(unguarded(expr), part)


def where_true(statement: Statement, region: Region) -> Iterator[tuple[Region, Gap | None]]:
    """The parts on which it is defined and true, and those on which that is not known."""
    first, *rest = sorted(t.conjuncts(statement), key=lambda part: len(side_conditions(part))) or [t.TRUE]
    for part, missing in where_defined(first, region):
        if missing is Gap.NOT_KNOWN:
            yield part, missing
        for smaller, holds in () if missing else truths(unguarded(first), part):
            if holds:
                yield from where_true(t.all_of(rest), smaller) if rest else [(smaller, None)]


def truths(statement: Statement, region: Region) -> Iterator[tuple[Region, bool]]:
    """Of a statement that is defined throughout, and has no guards."""
    match statement:
        case t.Truth(value):
            yield region, value
        case t.Not(arg):
            yield from ((part, not holds) for part, holds in truths(arg, region))
        case t.Implies(premise, conclusion):
            yield from truths(t.Or((t.Not(premise), conclusion)), region)
        case t.Iff(left, right):
            yield from truths(t.And((t.Implies(left, right), t.Implies(right, left))), region)
        case t.And((first, *rest)) | t.Or((first, *rest)):
            for part, holds in truths(first, region):
                if rest and holds == isinstance(statement, t.And):
                    yield from truths(type(statement)(tuple(rest)), part)
                else:
                    yield part, holds
        case t.Compare():
            for part, comparison in formulas(statement, region):
                yield from part.fork(comparison)
        case _:
            yield from region.fork(statement)


def _is_piecewise(node: Node) -> bool:
    return isinstance(node, t.Cases) or (isinstance(node, t.Apply) and node.function in ("abs", "max", "min"))


def formulas(node: Any, region: Region) -> Iterator[tuple[Region, Any]]:
    """Of an expression or comparison that is defined throughout, and has no guards."""
    match node:
        case _ if t.bound_variables(node) or isinstance(node, t.Moment) or not any(map(_is_piecewise, t.walk(node))):
            yield region, node
        case t.Cases(((test, value), *rest)):
            for part, holds in truths(test, region) if rest else [(region, True)]:
                yield from formulas(value if holds else t.Cases(tuple(rest)), part)
        case t.Apply("abs", (arg,)):
            yield from formulas(t.Cases(((t.compare(arg, ">="), arg), (t.TRUE, -arg))), region)
        case t.Apply("max" | "min" as name, (first, *rest)):
            other = t.apply(name, *rest) if len(rest) > 1 else rest[0]
            test = t.compare(first, ">=" if name == "max" else "<=", other)
            yield from formulas(t.Cases(((test, first), (t.TRUE, other))), region)
        case _:
            for part, chosen in _each(tuple(dict.fromkeys(node.children)), region):
                yield part, node.map(chosen.__getitem__)


def _each(nodes: tuple[Node, ...], region: Region) -> Iterator[tuple[Region, dict[Node, Node]]]:
    if not nodes:
        yield region, {}
        return
    for part, first in formulas(nodes[0], region):
        yield from ((smaller, {nodes[0]: first} | rest) for smaller, rest in _each(nodes[1:], part))
