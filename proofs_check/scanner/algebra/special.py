"""Factorials and binomial coefficients as values of the gamma function, in which they can cancel."""

from __future__ import annotations

from typing import Any

from proofs_check.scanner.algebra import atoms
from symbolic import tree as t
from symbolic.tree import Expr


def is_count(node: t.Node) -> bool:
    return isinstance(node, t.Apply) and node.function in ("binom", "factorial")


def _as_gammas(node: Any) -> Any:
    if not is_count(node):
        return node
    top = t.apply("Gamma", node.args[0] + 1)
    if node.function == "factorial":
        return top
    n, k = node.args
    return top / (t.apply("Gamma", k + 1) * t.apply("Gamma", n - k + 1))


def in_gammas(expr: Expr) -> Expr:
    """Outside sums and the like, which have their own normal form."""
    if not isinstance(expr, atoms.ARITHMETIC) or not any(map(is_count, atoms.parts_of(expr))):
        return expr
    return _as_gammas(expr.map(in_gammas))
