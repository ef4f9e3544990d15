"""Sums of P(k) r^k, with P a polynomial.

With D the forward difference, Q = sum over j of (-r D)^j P / (r - 1)^(j + 1) has r Q(k + 1) - Q(k) = P(k).
"""

from __future__ import annotations

from collections.abc import Iterator
from math import factorial

from proofs_check.provers.calculus.pieces import Range
from proofs_check.provers.calculus.setting import NoMethod, NoValue, RangeFacts, at, moves
from proofs_check.provers.calculus.terms import Term, line, polynomial
from proofs_check.provers.calculus.tidy import tidy
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import INFINITY, ONE, ZERO, Expr, Var


def differences(expr: Expr, var: Var) -> Iterator[Expr]:
    """A polynomial and its forward differences, up to the last that is not zero."""
    for _ in polynomial(expr, var):
        yield expr
        expr = rational.normal(at(expr, var, var + 1) - expr)


def falling(top: Expr, count: int) -> Expr:
    return tree.multiply(*(top - step for step in range(count)))


def slopes(term: Term, var: Var, setting: RangeFacts) -> list[tuple[Expr, Expr]]:
    """Each base with the slope of its exponent, if the powers are geometric in `var` with no base zero."""
    found = []
    for base, exponent in term.powers:
        straight = line(exponent, var)
        if moves(base, var) or not straight or not setting.is_(base, "!=" if tree.is_integer(exponent) else ">"):
            raise NoMethod
        found.append((base, straight[1]))
    return found


def ratio(term: Term, var: Var, setting: RangeFacts) -> Expr:
    return tidy(Term(ONE, tuple(slopes(term, var, setting))).kernel, setting)


def shrinks(rate: Expr, setting: RangeFacts) -> bool:
    return setting.is_(rate + 1, ">") and setting.is_(rate - 1, "<")


def geometric(term: Term, span: Range) -> Expr:
    var, setting = span.var, span.outside
    rate = ratio(term, var, setting)
    steps = list(differences(term.coefficient, var))
    if span.upper == INFINITY and not shrinks(rate, setting):
        if any(setting.is_(part, "!=") for part in polynomial(term.coefficient, var)):
            raise NoValue
        return ZERO
    if setting.is_(rate - 1, "!="):
        factor = tree.add(*((-rate) ** j * step / (rate - 1) ** (j + 1) for j, step in enumerate(steps)))
    else:
        factor = tree.add(*(at(step, var, 0) * falling(var, j + 1) / factorial(j + 1) for j, step in enumerate(steps)))
    before = factor * term.kernel
    return (ZERO if span.upper == INFINITY else at(before, var, span.upper + 1)) - at(before, var, span.lower)
