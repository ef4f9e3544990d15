"""How a paper's symbols and operators are kept in ordinary trees.

A symbol is a `Var`, or a `Call` whose arguments are its indices and then its arguments proper: `c_{t+1}(m)` is
`c_{#}` at (t + 1, m). So a shift of time is a substitution, and a dot is a derivative in an index. A name opens with
`MATRIX` if its order in a product matters, and with `RANDOM` if it stays inside an expectation. A matrix may then
be marked as a `COLUMN` or as `SYMMETRIC`.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TypeGuard

from symbolic import tree as t
from symbolic.tree import Call, Expr, Node, Var

INDEX, ARGUMENT, OPERAND = "index", "argument", "operand"
SLOT, MATRIX, RANDOM, OPAQUE, BOUND = "#", "■", "□", "?", "§"
COLUMN, SYMMETRIC = "▮", "◆"
MARKS = MATRIX + RANDOM + COLUMN + SYMMETRIC
# In a name: the bar before a call's conditions, and that the call is a probability. In a range: the sum's own index.
GIVEN, CHANCE, OWN = "¦", "¶", "@"
# A name opens with EVENT if it is one, and has MEANS before the kind of its standard meaning.
EVENT, MEANS, KERNEL = "¿", "¤", "kernel"
TRACE, TABLE, INNER = r"\mathrm{tr}", "table", "inner"
EXPECTATION, TRANSPOSE, INVERSE, WORD = r"\mathbb{E}", "transpose", "inverse", "word"
# A `NUMBER` is a word from a row to a column.
NUMBER, POWER, DETERMINANT = WORD + " of size 1", "power", r"\det"
# The number of rows of a square matrix. As a trace, it is a number.
SIZE = TRACE + r"\,I_{\mathrm{size}}"
# The dot and the cross between two vectors are not told apart, so no law is known for it.
VECTOR_PRODUCT = "vector product"
VARIANCE, COVARIANCE = r"\mathrm{Var}", r"\mathrm{Cov}"
# Stands for the limits of a sum or an integral that shows none.
UNSTATED = Var("")
ELLIPSIS, PLUS_OR_MINUS = Var(OPAQUE + r"\dots"), Var(OPAQUE + r"(\pm 1)")
ARITHMETIC = (t.Add, t.Neg, t.Mul, t.Div, t.Pow, t.Root, t.Apply)
IMAGINARY = Var(OPAQUE + "i")
Binder = t.Sum | t.Product | t.Integral | t.Limit


def symbol(name: str, indices: Sequence[Expr] = (), arguments: Sequence[Expr] = ()) -> Expr:
    roles = (INDEX,) * len(indices) + (ARGUMENT,) * len(arguments)
    return Call(name, (*indices, *arguments), (0,) * len(roles), roles) if roles else Var(name)


def operator(name: str, operands: Sequence[Expr], indices: Sequence[Expr] = ()) -> Call:
    roles = (OPERAND,) * len(operands) + (INDEX,) * len(indices)
    return Call(name, (*operands, *indices), (0,) * len(roles), roles)


def is_operator(node: Node, name: str = "") -> bool:
    return isinstance(node, Call) and node.parameters[0] == OPERAND and node.name.startswith(name)


def is_symbol(node: Node) -> bool:
    return isinstance(node, Var) or (isinstance(node, Call) and not is_operator(node))


def name_of(node: Node) -> str:
    return node.name if isinstance(node, (Var, Call)) else ""


def in_role(node: Node, role: str) -> list[Expr]:
    return (
        [a for a, own in zip(node.args, node.parameters, strict=True) if own == role] if isinstance(node, Call) else []
    )


def is_exponential(node: Node) -> TypeGuard[t.Apply]:
    return isinstance(node, t.Apply) and node.function == "exp"


def is_word(node: Node) -> bool:
    """Whether it is a plain upright word, which may be a unit."""
    return bool(re.fullmatch(r"\\mathrm\{[a-z]{3,}\}", name_of(node))) and not node.children


def is_small(symbol: Node) -> bool:
    """Whether its letter is in lower case."""
    return bool(re.fullmatch(r"(\\[a-z]+\{)*\\?[a-z]+\}*", stem_of(name_of(symbol))))


def is_opaque(node: Node) -> bool:
    return name_of(node).startswith(OPAQUE)


def differentiated(call: Call, position: int, times: int = 1) -> Call:
    orders = tuple(order + times * (at == position) for at, order in enumerate(call.orders))
    return Call(call.name, call.args, orders, call.parameters)


def without_arguments(call: Call) -> Expr:
    return symbol(call.name, in_role(call, INDEX))


@lru_cache(maxsize=1 << 12)
def stem_of(name: str) -> str:
    return re.split(r"[_^'¦¶¤]", name.lstrip(MARKS))[0]


@lru_cache(maxsize=1 << 16)
def quantities(node: Node) -> frozenset[Expr]:
    """The symbols and unresolved derivatives in a tree, at any depth, but not those that only index others."""
    if isinstance(node, t.Derivative):
        return frozenset([node])
    if isinstance(node, Var):
        return frozenset([node] if node.name[:1] not in ("", BOUND) else [])
    if isinstance(node, Call):
        inside = [part for part in in_role(node, OPERAND) + in_role(node, ARGUMENT) if part != Var("t")]
        return frozenset([node] if is_symbol(node) else []).union(*map(quantities, inside))
    return frozenset().union(*map(quantities, node.children))


@lru_cache(maxsize=1 << 16)
def parts_of(node: Node) -> frozenset[Node]:
    return frozenset([node]).union(*map(parts_of, node.children))


@lru_cache(maxsize=1 << 16)
def size(node: Node) -> int:
    return 1 if is_symbol(node) and not in_role(node, ARGUMENT) else 1 + sum(map(size, node.children))


@lru_cache(maxsize=1 << 16)
def order_key(node: Node) -> str:
    """Sorts trees the same way in every run."""
    return repr(node)


@lru_cache(maxsize=1 << 14)
def ordered(nodes: frozenset[Expr]) -> tuple[Expr, ...]:
    return tuple(sorted(nodes, key=order_key))


@lru_cache(maxsize=1 << 14)
def occurrences(node: Node, quantity: Expr) -> int:
    if node == quantity or quantity not in parts_of(node):
        return int(node == quantity)
    return sum(occurrences(child, quantity) for child in node.children)
