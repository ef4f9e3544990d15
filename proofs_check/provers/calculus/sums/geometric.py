"""Sums of P(k) r^k, with P a polynomial. The antidifference is Q(k) r^k, which tends to 0 if |r| < 1."""

from __future__ import annotations

from proofs_check.provers.calculus import checked
from proofs_check.provers.calculus.pieces import Range
from proofs_check.provers.calculus.setting import NoMethod, NoValue, RangeFacts, at, moves
from proofs_check.provers.calculus.terms import Term, line, polynomial
from proofs_check.provers.calculus.tidy import tidy
from symbolic import tree
from symbolic.tree import INFINITY, ONE, ZERO, Expr, Var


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
    if span.upper == INFINITY and not shrinks(rate, setting):
        if any(setting.is_(part, "!=") for part in polynomial(term.coefficient, var)):
            raise NoValue
        return ZERO
    before = checked.geometric_factor(term.coefficient, rate, span) * term.kernel
    setting.note("", about=(var, before, term.expr, span.lower, span.upper))
    return (ZERO if span.upper == INFINITY else at(before, var, span.upper + 1)) - at(before, var, span.lower)
