"""A product of powers of linear factors, by Gamma's recurrence, and of exponentials, by summing their exponents."""

from __future__ import annotations

from collections.abc import Callable

from proofs_check.provers.calculus.pieces import Range
from proofs_check.provers.calculus.setting import NoMethod, moves
from proofs_check.provers.calculus.terms import TermExpander, line
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import ONE, Expr, Pow, apply


def product(formula: Expr, span: Range, summation: Callable[..., Expr]) -> Expr:
    var, setting, count = span.var, span.outside, rational.normal(span.upper - span.lower + 1)
    whole = TermExpander(var, span.inside).power(formula, ONE)
    factors = [whole.coefficient**count]
    for base, exponent in whole.powers:
        if not moves(base, var) and setting.is_(base, ">"):
            factors.append(Pow(base, summation(var, exponent, span.lower, span.upper, setting)))
            continue
        found = line(base, var)
        if moves(exponent, var) or not found or span.inside.known_sign(base) <= 0:
            raise NoMethod
        if not (direction := setting.sign(found[1])):
            raise NoMethod
        step = direction * found[1]
        least, most = (found[0] / step + direction * end for end in (span.lower, span.upper)[::direction])
        factors.append((step**count * apply("Gamma", most + 1) / apply("Gamma", least)) ** exponent)
    return tree.multiply(*factors)
