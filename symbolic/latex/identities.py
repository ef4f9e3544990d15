"""An undeclared `I` beside a matrix is the identity. It is a number anywhere else, as in a matrix's entries."""

from __future__ import annotations

import re

from symbolic import tree as t
from symbolic.latex.names import Names
from symbolic.tree import N, Node

_IDENTITY = re.compile(r"(?:I|\\(?:mathbf|boldsymbol|mathbb|mathrm)\{I\})(?:_(?:(\w)|\{(\d+)\}))?")
_LINEAR = t.Add | t.Neg | t.Mul


def with_identities(node: N, names: Names) -> N:
    """Of a node whose children have been through this already."""
    asks_for_a_matrix = isinstance(node, t.MatrixProperty) or getattr(node, "function", "") in (
        "det",
        "tr",
        "transpose",
    )
    joins = isinstance(node, _LINEAR | t.Compare | t.Chain) and any(map(names.is_matrix, node.children))
    return node.map(lambda child: _marked(child, names)) if asks_for_a_matrix or joins else node


def _marked(node: Node, names: Names) -> Node:
    match node:
        case t.Var(name) if name not in names.meanings and (found := _IDENTITY.fullmatch(name)):
            size = found[1] or found[2]
            kind = names.meanings[size].kind if size in names.meanings else "real"
            given = None if not size else t.as_expr(int(size)) if size.isdigit() else t.Var(size, kind)
            return t.Identity(t.ONE, given, span=node.span, written=name)
        case t.Pow(base, t.Num() as power) if t.is_integer(power):
            return t.Pow(_marked(base, names), power, span=node.span)  # type: ignore[arg-type]
    return node.map(lambda child: _marked(child, names)) if isinstance(node, _LINEAR | t.Div) else node
