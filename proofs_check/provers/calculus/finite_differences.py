"""The calculus of finite differences, for polynomials."""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.provers.calculus.setting import at
from proofs_check.provers.calculus.terms import polynomial
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import Expr, Var


def differences(expr: Expr, var: Var) -> Iterator[Expr]:
    """A polynomial and its forward differences, up to the last that is not zero."""
    for _ in polynomial(expr, var):
        yield expr
        expr = rational.normal(at(expr, var, var + 1) - expr)


def falling(top: Expr, count: int) -> Expr:
    return tree.multiply(*(top - step for step in range(count)))
