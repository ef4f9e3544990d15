"""Brackets that were left out, or closed in the wrong place."""

from __future__ import annotations

from collections.abc import Iterator

from symbolic import tree as t
from symbolic.tree import Expr

MAX_TERMS = 6


def regroupings(node: Expr) -> Iterator[Expr]:
    """The same symbols in the same order, grouped otherwise."""
    if isinstance(node, t.Add) and len(node.terms) <= MAX_TERMS:
        for at, term in enumerate(node.terms):
            before, after = node.terms[:at], node.terms[at + 1 :]
            yield from (
                _sum(*before, made, *after[n:]) for n in (1, 2)[: len(after)] for made in _over(term, after[:n])
            )
            if before and isinstance(term, t.Mul | t.Div):
                yield _sum(*before[:-1], _under(before[-1], term), *after)
    elif isinstance(node, t.Mul) and isinstance(node.factors[-1], t.Add):
        *kept, last = node.factors[-1].terms
        yield _sum(t.Mul((*node.factors[:-1], _sum(*kept))), last)


def _sum(*terms: Expr) -> Expr:
    return t.Add(terms) if terms[1:] else terms[0]


def _over(term: Expr, following: tuple[Expr, ...]) -> Iterator[Expr]:
    """`a b + c` as `a (b + c)`."""
    if isinstance(term, t.Neg):
        yield from map(t.Neg, _over(term.arg, following))
        yield from [t.Neg(_sum(term.arg, *following))] * (len(following) > 1)
    elif isinstance(term, t.Mul):
        for at in range(1, len(term.factors)):
            rest = t.Mul(term.factors[at:]) if term.factors[at + 1 :] else term.factors[at]
            yield t.Mul((*term.factors[:at], _sum(rest, *following)))


def _under(earlier: Expr, term: t.Mul | t.Div) -> Expr:
    """`a + b c` as `(a + b) c`, and `a + b/c` as `(a + b)/c`."""
    if isinstance(term, t.Div):
        return t.Div(_sum(earlier, term.numerator), term.denominator)
    return t.Mul((_sum(earlier, term.factors[0]), *term.factors[1:]))
