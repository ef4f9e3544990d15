"""The pieces of `cases`, `|·|`, `max` and `min`."""

from __future__ import annotations

from collections.abc import Iterator

from symbolic import tree as t
from symbolic.tree import Expr, N, Node, Statement

Piece = tuple[Statement, Expr]


def pieces(node: Node) -> tuple[Piece, Piece] | None:
    """Two conditions that cover the node's domain, each with the node's value there."""
    match node:
        case t.Apply("abs", (arg,)):
            return (t.compare(arg, ">="), arg), (t.compare(arg, "<="), -arg)
        case t.Apply("max" | "min" as name, (first, *rest)) if rest:
            other = t.apply(name, *rest) if len(rest) > 1 else rest[0]
            op: t.Op = ">=" if name == "max" else "<="
            return (t.compare(first, op, other), first), (t.compare(other, op, first), other)
        case t.Cases(((test, value), *rest)):
            if test == t.TRUE or not rest:
                return (test, value), (t.negate(test), value)
            return (test, value), (t.negate(test), rest[0][1] if rest[0][0] == t.TRUE else t.Cases(tuple(rest)))
    return None


def _is_closed(node: Node) -> bool:
    return bool(t.bound_variables(node)) or isinstance(node, t.Moment | t.Defined)


def piecewise_parts(*roots: Node) -> Iterator[Expr]:
    """Those that are evaluated wherever a root is, and so are defined there; inner ones first."""
    seen: set[Node] = set()

    def visit(node: Node) -> Iterator[Expr]:
        if node in seen or _is_closed(node):
            return
        seen.add(node)
        for child in node.children[:1] if isinstance(node, t.Cases | t.Implies) else node.children:
            yield from visit(child)
        if isinstance(node, Expr) and pieces(node):
            yield node

    for root in roots:
        yield from visit(root)


def with_piece(root: N, part: Expr, value: Expr) -> N:
    done: dict[Node, Node] = {part: value}

    def visit(node: Node) -> Node:
        if node not in done:
            done[node] = node if _is_closed(node) else node.map(visit)
        return done[node]

    return visit(root)  # type: ignore[return-value]
