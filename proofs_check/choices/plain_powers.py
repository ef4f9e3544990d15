"""The normal form under the laws of powers, in atoms of one base each, so that x^(r - 1) is x^r / x.

The normal form takes its atoms from the powers that it meets first, so it is shown the plain ones before the rest.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from symbolic import tree as t
from symbolic.algebra import powers, quotient, rational
from symbolic.algebra.quotient import Quotient
from symbolic.tree import Expr, Node


def in_plain_powers(expr: Expr, is_positive: Callable[[Expr], bool]) -> Expr:
    for _ in range(2):
        expr = powers.reduced(powers.NormalForm(is_positive).of(*_plain(expr), expr)[-1])
        if set(_plain(expr)) <= set(t.walk(expr)):
            break
    return expr


@lru_cache(maxsize=1 << 10)
def _parts(exponent: Expr) -> tuple[Expr, ...]:
    """The terms that long division gives, without their numbers."""
    ring = rational.Ring(exponent)
    value = ring.quotient(exponent)
    whole, rest = divmod(value.numerator, value.denominator)
    terms = [
        t.multiply(*(atom**degree for atom, degree in zip(ring.atoms, monomial, strict=False)))
        for monomial in filter(any, quotient.terms(whole))
    ]
    left = [] if rest.is_zero() else [ring.expr(Quotient.of(rest / rest.leading_coefficient(), value.denominator))]
    return (*terms, *left)


@lru_cache(maxsize=1 << 12)
def _plain(node: Node) -> tuple[Expr, ...]:
    inner = (power for child in node.children if isinstance(node, powers.TRANSPARENT) for power in _plain(child))
    return tuple(dict.fromkeys((*inner, *_own(node))))


def _own(node: Node) -> Iterator[Expr]:
    match node:
        case t.Pow(base, exponent) if not isinstance(exponent, t.Num) and rational.integer_exponent(node) is None:
            yield from (t.Pow(base, part) for part in _parts(exponent))
        case t.Apply("exp", (exponent,)):
            logarithms = [a for a in rational.ordered(rational.atoms(exponent)) if getattr(a, "function", "") == "ln"]
            for atom, weight in zip(logarithms, weights(exponent, logarithms) or (), strict=False):
                yield from (t.apply("exp", rational.normal(part * atom)) for part in _parts(weight))


def weights(expr: Expr, atoms: Sequence[Expr]) -> list[Expr] | None:
    """The coefficient of each, if the expression is linear in them. One atom may stand inside another."""
    names = [t.Var(f"#{n}") for n in range(len(atoms))]
    linear = t.substitute(rational.normal(expr), dict(zip(atoms, names, strict=True)))
    found = [rational.coefficients(linear, name) or [] for name in names]
    is_linear = all(len(parts) == 2 and t.free_variables(parts[1]).isdisjoint(names) for parts in found)
    return [parts[1] for parts in found] if is_linear else None
