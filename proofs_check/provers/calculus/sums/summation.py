"""A sum, term by term; a series that will not come apart is the limit of its partial sums."""

from __future__ import annotations

from contextlib import suppress

from proofs_check.provers.calculus import checked
from proofs_check.provers.calculus.limits.one_sided import Approach
from proofs_check.provers.calculus.pieces import Range
from proofs_check.provers.calculus.setting import INFINITIES, NoMethod, NoValue, RangeFacts, at
from proofs_check.provers.calculus.sums.geometric import geometric
from proofs_check.provers.calculus.sums.power_series import power_series
from proofs_check.provers.calculus.sums.ranges import Accumulation
from proofs_check.provers.calculus.terms import Term, TermExpander
from proofs_check.provers.calculus.tidy import tidy
from symbolic import tree
from symbolic.tree import INFINITY, Expr, Var


def summation(var: Var, body: Expr, lower: Expr, upper: Expr, setting: RangeFacts) -> Expr:
    setting.note("summation")
    return tidy(Accumulation(var, tree.add, _sum, setting).of(body, lower, upper), setting)


def _sum(formula: Expr, span: Range) -> Expr:
    try:
        return _term_by_term(formula, span)
    except NoMethod:
        if span.upper == INFINITY and diverges(formula, span):
            raise NoValue from None
        raise


def diverges(formula: Expr, span: Range) -> bool:
    try:
        return not Approach(span.var, INFINITY).integrable(formula, span.outside)
    except (NoMethod, NoValue):
        return False


def _term_by_term(formula: Expr, span: Range) -> Expr:
    expander = TermExpander(span.var, span.inside)
    found, divergent, others = [], [], []
    for term in expander.terms(formula):
        try:
            found.append(_by_a_formula(term, span))
        except NoValue:
            divergent.append(term)
        except NoMethod:
            others.append(term)
    if len(divergent) == 1 and not others:
        raise NoValue
    rest: list[Term] = []
    if divergent or others:
        antidifference, rest = checked.telescoped([*divergent, *others], span)
        if not (found or rest):
            span.outside.note("", about=(span.var, antidifference, formula, span.lower, span.upper))
        found.append(_between_the_ends(antidifference, span))
    try:
        return tree.add(*found, *(_by_a_formula(term, span) for term in rest))
    except NoValue:  # what is divergent in one term may cancel in another
        raise NoMethod from None


def _between_the_ends(antidifference: Expr, span: Range) -> Expr:
    var = span.var
    change = at(antidifference, var, (var if span.upper == INFINITY else span.upper) + 1)
    change -= at(antidifference, var, span.lower)
    if span.upper == INFINITY and (change := Approach(var, INFINITY).limit(change, span.outside)) in INFINITIES:
        raise NoMethod
    return change


def _by_a_formula(term: Term, span: Range) -> Expr:
    with suppress(NoMethod):
        return geometric(term, span)
    return power_series(term, span)
