"""A definite integral: cut at kinks and singularities, test convergence at each end, then evaluate each piece."""

from __future__ import annotations

from contextlib import suppress

from proofs_check.provers.calculus import checked
from proofs_check.provers.calculus.continuity import continuous, has_no_jumps
from proofs_check.provers.calculus.integrals.standard import normal_mixture, standard_integral
from proofs_check.provers.calculus.limits.one_sided import Approach
from proofs_check.provers.calculus.pieces import Cut, Range
from proofs_check.provers.calculus.setting import INFINITIES, NoMethod, NoValue, RangeFacts, at, moves
from proofs_check.provers.calculus.terms import Term, TermExpander
from proofs_check.provers.calculus.tidy import tidy
from proofs_check.provers.calculus.unknown_functions import reaches
from symbolic import tree
from symbolic.domain import side_conditions
from symbolic.tree import ZERO, Expr, Var

MAX_CUTS = 6
MAX_SUBSTITUTIONS = 2


def integral(var: Var, body: Expr, lower: Expr, upper: Expr, setting: RangeFacts) -> Expr:
    setting.note("integration")
    parts = (
        sign * _piece(formula, span) for sign, formula, span in convergent_pieces(var, body, lower, upper, setting)
    )
    return tidy(tree.add(*parts), setting)


def convergent_pieces(
    var: Var, body: Expr, lower: Expr, upper: Expr, setting: RangeFacts
) -> list[tuple[int, Expr, Range]]:
    """(orientation, formula, range) for open intervals on which the body is continuous, and not shown to diverge."""
    for condition, exact in side_conditions(body):
        if moves(condition, var):
            break
        if not setting.shows(condition) and not setting.decide(condition):
            raise NoValue if exact else NoMethod
    if lower in INFINITIES or upper in INFINITIES:
        direction = INFINITIES.get(upper, 0) - INFINITIES.get(lower, 0)
        if not direction:
            raise NoMethod
    elif not (direction := setting.sign(upper - lower)):
        return []
    ends = (lower, upper) if direction > 0 else (upper, lower)
    found = _cut(body, Range(var, *ends, setting), 0)
    for formula, span in found:
        for end in approaches(span):
            with suppress(NoMethod):
                if not converges_at(formula, end, span):
                    raise NoValue
    return [(1 if direction > 0 else -1, formula, span) for formula, span in found]


def _cut(body: Expr, span: Range, depth: int) -> list[tuple[Expr, Range]]:
    try:
        formula = span.formula(body)
    except Cut as cut:
        if depth == MAX_CUTS:
            raise NoMethod from None
        halves = ((span.lower, cut.point), (cut.point, span.upper))
        return [piece for ends in halves for piece in _cut(body, Range(span.var, *ends, span.outside), depth + 1)]
    if not has_no_jumps(formula, span.var, span.inside):
        raise NoMethod
    return [(formula, span)]


def approaches(span: Range) -> tuple[Approach, Approach]:
    return Approach(span.var, span.lower, 1), Approach(span.var, span.upper, -1)


def _continuous_up_to(expr: Expr, end: Approach, span: Range) -> bool:
    if end.point in INFINITIES or not reaches(expr, end.var, end.point, span.outside):
        return False
    return continuous(at(expr, end.var, end.point), end.var, span.outside)


def converges_at(formula: Expr, end: Approach, span: Range) -> bool:
    if _continuous_up_to(formula, end, span):
        return True
    try:
        return end.integrable(formula, span.outside)
    except NoValue:  # the formula is defined inside the range, so this can only come of contradictory facts
        raise NoMethod from None


def _value_at(expr: Expr, end: Approach, span: Range) -> Expr:
    if _continuous_up_to(expr, end, span):
        return tidy(at(expr, end.var, end.point), span.outside)
    try:
        return end.limit(expr, span.outside)
    except NoValue:
        raise NoMethod from None


def _piece(formula: Expr, span: Range, substitutions: int = 0) -> Expr:
    antiderivative, others = ZERO + ZERO, []
    for term in TermExpander(span.var, span.inside).terms(formula):
        with suppress(NoMethod):
            others.append(normal_mixture(term, span))
            continue
        try:
            antiderivative += checked.antiderivative(term, span)
        except NoMethod:
            others.append(_without_antiderivative(term, span, substitutions))
    first, last = (_value_at(antiderivative, end, span) for end in approaches(span))
    if first in INFINITIES or last in INFINITIES:
        raise NoValue
    if not others and not substitutions:
        span.outside.note("", about=(span.var, antiderivative, formula, span.lower, span.upper))
    return tree.add(last, -first, *others)


def _without_antiderivative(term: Term, span: Range, substitutions: int) -> Expr:
    """Finite, or else `NoMethod`: one term's divergence says nothing of the sum's."""
    with suppress(NoMethod):
        return standard_integral(term, span)
    if substitutions == MAX_SUBSTITUTIONS:
        raise NoMethod
    if span.lower in INFINITIES and span.upper not in INFINITIES:
        with suppress(NoMethod, NoValue):
            mirrored = Range(span.var, -span.upper, tree.INFINITY, span.outside)
            return _piece(at(term.expr, span.var, -span.var), mirrored, substitutions)
    for new, value, integrand in checked.substitutions(term, span):
        with suppress(NoMethod, NoValue):
            ends = [_value_at(value, end, span) for end in approaches(span)]
            pieces = convergent_pieces(new, integrand, ends[0], ends[1], span.outside)
            return tree.add(*(sign * _piece(formula, part, substitutions + 1) for sign, formula, part in pieces))
    raise NoMethod
