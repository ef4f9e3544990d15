"""Checks what `guesses` finds: an antiderivative by differentiating, and a sum or product by differencing.

Each function is given something that is defined throughout the range, and raises `NoMethod` if the guess fails.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain

from proofs_check.provers.base import NORMAL
from proofs_check.provers.calculus.continuity import is_defined
from proofs_check.provers.calculus.guesses import antiderivatives, antidifferences, products
from proofs_check.provers.calculus.guesses import substitutions as changes
from proofs_check.provers.calculus.pieces import Range
from proofs_check.provers.calculus.setting import NoMethod, NoValue, RangeFacts, at, moves
from proofs_check.provers.calculus.terms import Term, TermExpander, polynomial
from symbolic import tree
from symbolic.algebra import rational
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.tree import INFINITY, Expr, Var, compare


def antiderivative(term: Term, span: Range) -> Expr:
    """It is differentiable, and so continuous, at every point of the open range."""
    with _guessing():
        found = antiderivatives.Integrator(span.var, span.inside).of_term(term)
    inside = _checking(span.inside)
    _require(_is_smooth(found, span.var, inside) and _agree(derivative(found, span.var), term.expr, span.var, inside))
    return found


def substitutions(term: Term, span: Range) -> Iterator[tuple[Var, Expr, Expr]]:
    """Each (u, g, f) has term = f(g) g', with g smooth and strictly monotone on the range, and f a function of u."""
    var, expander, inside = span.var, TermExpander(span.var, span.inside), _checking(span.inside)
    with _guessing():
        for named, value, body in chain(changes.by_inverting(term, expander), changes.by_half_angle(term, expander)):
            slope, back = derivative(value, var), at(body, named, value)
            monotone = not moves(body, var) and _is_smooth(value, var, inside) and inside.shows(compare(slope, "!="))
            if monotone and is_defined(back, inside) and _agree(back * slope, term.expr, var, inside):
                new = inside.fresh(Var(named.name), term.expr, value, span.lower, span.upper, body)
                yield new, value, at(body, named, new)


def geometric_factor(weight: Expr, rate: Expr, span: Range) -> Expr:
    """The polynomial Q for which Q(k) rate^k has the difference weight(k) rate^k."""
    var, outside = span.var, _checking(span.outside)
    with _guessing():
        parts = polynomial(antidifferences.geometric_factor(weight, rate, var, span.outside), var)
    factor = tree.add(*(part * var**degree for degree, part in enumerate(parts)))
    _require(all(is_defined(part, outside) for part in parts))
    _require(_agree(rate * at(factor, var, var + 1) - factor, weight, var, _checking(span.inside)))
    return factor


def telescoped(terms: list[Term], span: Range) -> tuple[Expr, list[Term]]:
    """T and other terms, such that at each index those and T(k + 1) - T(k) add up to the given ones."""
    var, inside = span.var, _checking(span.inside)
    with _guessing():
        total, rest = antidifferences.telescoped(terms, TermExpander(var, span.inside))
    parts, given = [at(total, var, var + 1), -total, *(term.expr for term in rest)], [term.expr for term in terms]
    _require(all(part in given or is_defined(part, inside) for part in parts))
    _require(_agree(tree.add(*parts), tree.add(*given), var, inside))
    return total, rest


def running_product(formula: Expr, span: Range, summation: Callable[..., Expr]) -> tuple[Var, Expr]:
    """A new index, and the product from the start of the range up to that index."""
    var, last = span.var, span.outside.fresh(span.var, formula, span.lower, span.upper, span.var)
    inside = Range(last, span.lower, span.upper, span.outside).inside
    with _guessing():
        found = products.product(formula, Range(var, span.lower, last, inside), summation)
    inside = _checking(inside)
    _require(not moves(found, var) and is_defined(found, inside))
    _require(_agree(at(found, last, span.lower), at(formula, var, span.lower), last, inside))
    before_the_end = inside if span.upper == INFINITY else inside.within(last, compare(last + 1, "<=", span.upper))
    _require(_agree(at(found, last, last + 1), found * at(formula, var, last + 1), last, before_the_end))
    return last, found


@contextmanager
def _guessing() -> Iterator[None]:
    """That something has no value is not for a guess to say."""
    try:
        yield
    except NoValue:
        raise NoMethod from None


def _checking(setting: RangeFacts) -> RangeFacts:
    return replace(setting, effort=NORMAL, allowance=None)


def _require(shown: bool) -> None:
    if not shown:
        raise NoMethod


def _is_smooth(expr: Expr, var: Var, setting: RangeFacts) -> bool:
    return is_defined(expr, setting) and setting.shows(smoothness(expr, var))


def _agree(first: Expr, second: Expr, var: Var, setting: RangeFacts) -> bool:
    """For expressions that are defined on the setting's range."""
    with suppress(NoMethod):
        if rational.is_zero(first - second) or not TermExpander(var, setting).terms(first - second):
            return True
    return setting.shows(compare(first, "=", second))
