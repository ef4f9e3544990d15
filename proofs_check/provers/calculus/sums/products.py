"""A product is the last of its running products, or their limit."""

from __future__ import annotations

from proofs_check.provers.calculus import checked
from proofs_check.provers.calculus.limits.one_sided import Approach
from proofs_check.provers.calculus.pieces import Range
from proofs_check.provers.calculus.setting import INFINITIES, NoValue, RangeFacts, at
from proofs_check.provers.calculus.sums.ranges import Accumulation
from proofs_check.provers.calculus.sums.summation import summation
from proofs_check.provers.calculus.tidy import tidy
from symbolic import tree
from symbolic.tree import INFINITY, Expr, Var


def product(var: Var, body: Expr, lower: Expr, upper: Expr, setting: RangeFacts) -> Expr:
    setting.note("evaluation of a product")
    return tidy(Accumulation(var, tree.multiply, _product, setting).of(body, lower, upper), setting)


def _product(formula: Expr, span: Range) -> Expr:
    last, partial = checked.running_product(formula, span, summation)
    if span.upper != INFINITY:
        return at(partial, last, span.upper)
    if (value := Approach(last, INFINITY).limit(partial, span.outside)) in INFINITIES:
        raise NoValue
    return value
