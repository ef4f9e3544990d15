"""Removes one root r = x^(1/n) from a comparison of A + B r^j with zero, by raising both parts to the power n."""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.provers.base import Goal
from proofs_check.provers.polynomial.inequality import as_written
from proofs_check.provers.polynomial.setting import PolynomialFacts, difference, read
from symbolic import tree
from symbolic.algebra import quotient
from symbolic.algebra.quotient import Poly, Quotient
from symbolic.tree import Root, Statement, compare


def without_a_root(goal: Goal, most_terms: int) -> Iterator[list[Statement]]:
    """Lists of statements that together imply the target, and have one root fewer."""
    if not (reading := read(goal)) or len(reading[1]) != 1 or not _roots(reading[0]):
        return
    setting, (target,) = reading
    op = target.op
    if op in ("=", "!="):
        poly = setting.ring.quotient(difference(target)).numerator
    elif written := as_written(goal):
        setting, poly, op = written[0], written[1].poly, ">" if written[1].strict else ">="
    else:
        return
    value, expr = _reduced(setting, poly), setting.ring.expr
    if not (parts := _binomial(setting, value.numerator)):
        if value.numerator != poly:
            yield [compare(expr(value), op)]
        return
    root, j, a, b = parts
    a, b = Quotient.of(a, value.denominator), Quotient.of(b, value.denominator)
    first, second = a**root.index, b**root.index * setting.ring.quotient(root.arg) ** j
    if len(first.numerator) + len(second.numerator) > most_terms:
        return
    if root.index % 2:
        yield [compare(expr(first + second), op)]
    elif op == "=":
        yield [compare(expr(first - second), op), compare(expr(a) * expr(b), "<=")]
    elif op == "!=":
        yield [compare(expr(first - second), op)]
    else:
        yield [compare(expr(a), ">="), compare(expr(first - second), op)]
        yield [compare(expr(b), ">="), compare(expr(second - first), op)]
        yield [compare(expr(b), ">"), tree.Or((compare(expr(a), op), compare(expr(second - first), op)))]
        yield [compare(expr(a), op), tree.Or((compare(expr(b), ">="), compare(expr(first - second), op)))]


def _roots(setting: PolynomialFacts) -> list[tuple[int, Root]]:
    """With their generators, outer ones before those that they hold."""
    found = [(index, atom) for index, atom in enumerate(setting.ring.atoms) if isinstance(atom, Root)]
    return sorted(found, key=lambda pair: -sum(1 for _ in tree.walk(pair[1])))


def _reduced(setting: PolynomialFacts, poly: Poly) -> Quotient:
    """The same value, with each root to a power below its index."""
    ring = setting.ring
    value = Quotient(poly, ring.one)
    for index, root in _roots(setting):
        if value.numerator.degrees()[index] >= root.index:
            total, arg = Quotient(0 * ring.one, ring.one), ring.quotient(root.arg)
            for degree, coefficient in enumerate(quotient.in_powers_of(value.numerator, index)):
                low = coefficient * ring.context.gen(index) ** (degree % root.index)
                total += Quotient.of(low, value.denominator) * arg ** (degree // root.index)
            value = total
    return value


def _binomial(setting: PolynomialFacts, poly: Poly) -> tuple[Root, int, Poly, Poly] | None:
    for index, root in _roots(setting):
        a, *higher = quotient.in_powers_of(poly, index)
        if sum(not coefficient.is_zero() for coefficient in higher) == 1:
            return root, len(higher), a, higher[-1]
    return None
