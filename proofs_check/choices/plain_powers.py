"""The normal form under the laws of powers, in atoms of one base each, so that x^(r - 1) is x^r / x.

The normal form takes its atoms from the powers that it meets first, so it is shown the plain ones before the rest.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from symbolic import tree as t
from symbolic.algebra import powers, quotient, rational
from symbolic.algebra.quotient import Quotient
from symbolic.tree import Expr, Node


def in_plain_powers(expr: Expr, is_positive: Callable[[Expr], bool]) -> Expr:
    for _ in range(2):
        expr = powers.reduced(powers.NormalForm(is_positive).of(*dict.fromkeys(_plain(expr)), expr)[-1])
        if set(_plain(expr)) <= set(t.walk(expr)):
            break
    return expr


def _parts(exponent: Expr) -> Iterator[Expr]:
    """The terms that long division gives, without their numbers."""
    ring = rational.Ring(exponent)
    value = ring.quotient(exponent)
    whole, rest = divmod(value.numerator, value.denominator)
    for monomial in filter(any, quotient.terms(whole)):
        yield t.multiply(*(atom**degree for atom, degree in zip(ring.atoms, monomial, strict=False)))
    if not rest.is_zero():
        yield ring.expr(Quotient.of(rest / rest.leading_coefficient(), value.denominator))


def _plain(node: Node) -> Iterator[Expr]:
    for child in node.children if isinstance(node, powers.TRANSPARENT) else ():
        yield from _plain(child)
    match node:
        case t.Pow(base, exponent) if not isinstance(exponent, t.Num) and rational.integer_exponent(node) is None:
            yield from (t.Pow(base, part) for part in _parts(exponent))
        case t.Apply("exp", (exponent,)):
            for atom in rational.ordered(rational.atoms(exponent)):
                weights = rational.coefficients(exponent, atom) if getattr(atom, "function", "") == "ln" else None
                if weights and len(weights) == 2:
                    yield from (t.apply("exp", rational.normal(part * atom)) for part in _parts(weights[1]))
