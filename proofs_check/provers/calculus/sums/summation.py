"""A sum, term by term; a series that will not come apart is the limit of its partial sums."""

from __future__ import annotations

from contextlib import suppress

from proofs_check.provers.calculus.continuity import is_defined
from proofs_check.provers.calculus.limits.one_sided import Approach
from proofs_check.provers.calculus.partial_fractions import partial_fractions
from proofs_check.provers.calculus.pieces import Range
from proofs_check.provers.calculus.setting import INFINITIES, NoMethod, NoValue, RangeFacts
from proofs_check.provers.calculus.sums.geometric import geometric
from proofs_check.provers.calculus.sums.power_series import power_series
from proofs_check.provers.calculus.sums.ranges import Accumulation
from proofs_check.provers.calculus.sums.telescoping import Family, ends, families
from proofs_check.provers.calculus.terms import Expander, Term
from proofs_check.provers.calculus.tidy import tidy
from symbolic import tree
from symbolic.tree import INFINITY, ZERO, Expr, Var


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
    expander = Expander(span.var, span.inside)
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
    pieces = expander.collected(part for term in (*divergent, *others) for part in partial_fractions(term, expander))
    groups = families(pieces, expander)
    found.append(_telescoped([family for family in groups if family.weight == ZERO], span))
    try:
        rest = [_by_a_formula(term, span) for family in groups if family.weight != ZERO for term in family.terms]
    except NoValue:  # what is divergent in one term may cancel in another
        raise NoMethod from None
    return tree.add(*found, *rest)


def _telescoped(groups: list[Family], span: Range) -> Expr:
    last = span.var if span.upper == INFINITY else span.upper
    left = tree.add(*(term for family in groups for term in ends(family, span.var, span.lower, last)))
    # A gap between two shifts brings in values of the terms that the sum itself does not hold.
    if not is_defined(left, span.inside):
        raise NoMethod
    if span.upper == INFINITY and (left := Approach(span.var, INFINITY).limit(left, span.outside)) in INFINITIES:
        raise NoMethod
    return left


def _by_a_formula(term: Term, span: Range) -> Expr:
    with suppress(NoMethod):
        return geometric(term, span)
    return power_series(term, span)
