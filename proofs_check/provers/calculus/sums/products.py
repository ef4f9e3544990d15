"""A product of powers of linear factors, by Gamma's recurrence, and of exponentials, by summing their exponents."""

from __future__ import annotations

from proofs_check.provers.calculus.limits.one_sided import Approach
from proofs_check.provers.calculus.pieces import Range
from proofs_check.provers.calculus.setting import INFINITIES, NoMethod, NoValue, RangeFacts, moves
from proofs_check.provers.calculus.sums.ranges import Accumulation
from proofs_check.provers.calculus.sums.summation import summation
from proofs_check.provers.calculus.terms import Expander, line
from proofs_check.provers.calculus.tidy import tidy
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import INFINITY, ONE, Expr, Pow, Var, apply, compare


def product(var: Var, body: Expr, lower: Expr, upper: Expr, setting: RangeFacts) -> Expr:
    setting.note("evaluation of a product")
    return tidy(Accumulation(var, tree.multiply, _product, setting).of(body, lower, upper), setting)


def _product(formula: Expr, span: Range) -> Expr:
    if span.upper != INFINITY:
        return _finite(formula, span)
    last = span.outside.fresh(span.var, formula, span.lower, span.var)
    partial = _finite(
        formula, Range(span.var, span.lower, last, span.outside.within(last, compare(last, ">=", span.lower)))
    )
    if (value := Approach(last, INFINITY).limit(partial, span.outside)) in INFINITIES:
        raise NoValue
    return value


def _finite(formula: Expr, span: Range) -> Expr:
    var, setting, count = span.var, span.outside, rational.normal(span.upper - span.lower + 1)
    whole = Expander(var, span.inside).power(formula, ONE)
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
