"""Closed forms of single terms: a power of the variable times a geometric or exponential factor, and a few more.

By parts, the sum of n^k r^n and the integral of x^k e^{ax} come down to those with a smaller k.
"""

from __future__ import annotations

from math import comb
from typing import NamedTuple, TypeGuard

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.derivatives import slope
from symbolic import tree as t
from symbolic.algebra import powers, rational
from symbolic.tree import ONE, ZERO, Call, Expr, Var

MAX_DEGREE = 3


class Primitive(NamedTuple):
    """`decays` if it vanishes at infinity whenever the sum or integral converges."""

    value: Expr
    decays: bool = False


def is_exponential(expr: Expr) -> TypeGuard[t.Apply]:
    return isinstance(expr, t.Apply) and expr.function == "exp"


def _without_powers(term: Expr, var: Var) -> tuple[int, list[Expr]]:
    """The degree of the term in the variable, and its other factors."""
    degree, others = 0, []
    for factor in term.factors if isinstance(term, t.Mul) else (term,) * (term != ONE):
        power = rational.integer_exponent(factor) if isinstance(factor, t.Pow) and factor.base == var else None
        if factor == var or (power is not None and power > 0):
            degree += power or 1
        else:
            others.append(factor)
    return degree, others


def _ratio(factors: list[Expr], var: Var) -> Expr | None:
    """Of each term to the one before, if the product is geometric."""
    ratio: Expr = ONE
    for factor in factors:
        if not (isinstance(factor, t.Pow) or is_exponential(factor)):
            return None
        base, exponent = (factor.base, factor.exponent) if isinstance(factor, t.Pow) else (t.E, factor.args[0])
        step = rational.normal(exponent / var)
        if var in t.free_variables(step) | t.free_variables(base):
            return None
        ratio *= t.apply("exp", step) if base == t.E else base**step
    return ratio


def antidifference(term: Expr, var: Var) -> Primitive | None:
    """F with F(n + 1) - F(n) equal to the term."""
    degree, others = _without_powers(term, var)
    ratio = _ratio(others, var)
    if ratio is None or degree > MAX_DEGREE:
        return None
    is_flat = rational.is_zero(ratio - 1)
    known: list[Expr] = []
    for k in range(degree + 1):
        if is_flat:
            known.append((var ** (k + 1) - t.add(*(comb(k + 1, j) * known[j] for j in range(k)))) / (k + 1))
        else:
            known.append((var**k - ratio * t.add(*(comb(k, j) * known[j] for j in range(k)))) / (ratio - 1))
    return Primitive(t.multiply(known[-1], *others), not is_flat)


def antiderivative(term: Expr, var: Var) -> Primitive | None:
    if isinstance(term, Call) and atoms.is_symbol(term) and var in term.args:
        position, is_alone = term.args.index(var), sum(var in t.free_variables(arg) for arg in term.args) == 1
        return Primitive(atoms.differentiated(term, position, -1)) if is_alone and term.orders[position] else None
    degree, others = _without_powers(term, var)
    if not others:
        return Primitive(var ** (degree + 1) / (degree + 1))
    if len(others) == 1 and is_exponential(others[0]) and degree <= MAX_DEGREE:
        if not (rate := _rate(others[0].args[0], var)):
            return None
        found: Expr = ZERO
        for k in range(degree + 1):
            found = (var**k - k * found) / rate
        return Primitive(found * others[0], True)
    base, exponent = (term.base, term.exponent) if isinstance(term, t.Pow) else (term, ONE)
    if var in t.free_variables(exponent) or not (rate := _rate(base, var)):
        return None
    return Primitive((t.apply("ln", base) if exponent == -ONE else base ** (exponent + 1) / (exponent + 1)) / rate)


def _rate(linear: Expr, var: Var) -> Expr | None:
    rate = rational.normal(slope(linear, var))
    return None if rate == ZERO or var in t.free_variables(rate) else rate


def continued(terms: tuple[Expr, ...]) -> Expr | None:
    """`a + ar + ar^2 + \\dots`, with or without a last term, in closed form. Three terms must show the ratio."""
    at = terms.index(atoms.ELLIPSIS)
    if at < 3 or atoms.ELLIPSIS in terms[at + 1 :]:
        return None
    ratio = rational.normal(terms[at - 1] / terms[at - 2])
    if ratio == ONE or not powers.is_zero(terms[at - 3] * ratio - terms[at - 2], lambda part: atoms.is_symbol(part)):
        return None
    after = terms[at + 1 :]
    if after and not atoms.quantities(ratio) <= atoms.quantities(after[0]):
        return None
    rest = (terms[at - 1] - (after[0] if after else ZERO)) / (1 - ratio)
    return t.add(*terms[: at - 1], rest, *after)
