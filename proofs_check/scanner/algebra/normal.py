"""Brings a tree to where rational algebra can take over: equal symbols and operators become equal atoms."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from proofs_check.scanner.algebra import atoms, matrices, operators, series
from proofs_check.scanner.algebra.growth import MAX_TESTED, bounded
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import Expr


@lru_cache(maxsize=1 << 16)
def normalised(expr: Expr) -> Expr:
    """Of a tree whose derivatives are carried out."""
    return rebuilt(expr.map(normalised)) if expr.children else expr


@lru_cache(maxsize=1 << 16)
def rebuilt(node: Any) -> Expr:
    """The normal form of a node whose children are in normal form."""
    if not isinstance(node, t.Add | t.Mul | t.Neg | t.Div):
        bounded(node, MAX_TESTED)
    match node:
        case t.Mul():
            return matrices.multiplied(node)
        case t.Pow(base) if matrices.is_matrix(base):
            return matrices.raised(node)
        case t.Add(terms) if atoms.ELLIPSIS in terms:
            return series.continued(terms) or node
        case t.Sum():
            return operators.summed(node)
        case t.Integral():
            return operators.integrated(node)
        case t.Apply("ln", (t.Product(var, body, lower, upper),)):
            return operators.summed(t.Sum(var, t.apply("ln", body), lower, upper))
        case t.Product() | t.Limit():
            return operators.bound(type(node), *node.parts())
        case t.Call(atoms.TRANSPOSE, (matrix,)):
            return matrices.transposed(matrix)
        case t.Call(atoms.INVERSE, (matrix,)):
            return matrices.raised(t.Pow(matrix, -t.ONE))
        case t.Call(atoms.WORD, letters):
            return matrices.multiplied(t.Mul(letters))
        case t.Call() if atoms.is_operator(node, atoms.EXPECTATION):
            return operators.expected(node)
        case t.Call() if atoms.is_operator(node, atoms.VARIANCE) or atoms.is_operator(node, atoms.COVARIANCE):
            return operators.covariance(node)
        case t.Apply("max" | "min" as name, args):
            return atoms.operator(f"\\{name}", sorted(map(rational.normal, args), key=atoms.order_key))
        case t.Call():
            return rational.canonical(node)
    return node
