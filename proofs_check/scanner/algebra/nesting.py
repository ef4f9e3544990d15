"""Sums and integrals inside one another, in an order that does not depend on the written one.

All are first drawn to the front of one product. They are then put back one variable at a time, each around the
factors that hold it, in the order that leaves the fewest and the smallest. That needs absolute convergence.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations
from typing import Any, NamedTuple

from proofs_check.scanner.algebra import atoms, chance
from proofs_check.scanner.algebra.atoms import BOUND
from proofs_check.scanner.algebra.terms import holding, scaled, terms
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import Expr, Var

MAX_NESTED = 4
_SQUARE = t.as_expr(2)


class _Total(NamedTuple):
    kind: Any
    var: Var
    lower: Expr
    upper: Expr


def bound(kind: Any, var: Var, body: Expr, *rest: Any) -> Expr:
    """The binder, with its variable named for how many binders it holds."""
    inner = [n.var.name.count(BOUND) for n in atoms.parts_of(body) if isinstance(n, atoms.Binder)]
    name = Var(BOUND * (1 + max(inner, default=0)))
    while name in t.free_variables(body) - {var}:
        name = Var(name.name + "'")
    body = t.rewrite(t.substitute(body, {var: name}), lambda n: rational.canonical(n) if atoms.is_symbol(n) else n)
    return rational.canonical(kind(name, body, *rest))


@lru_cache(maxsize=1 << 12)
def ordered(kind: Any, var: Var, core: Expr, lower: Expr, upper: Expr) -> Expr:
    """The sum or integral of a product whose factors all hold the variable."""
    if not any(isinstance(part, t.Sum | t.Integral) for part in atoms.parts_of(core)):
        return bound(kind, var, core, lower, upper)
    totals: list[_Total] = []
    factors = list(_drawn_out(kind(var, core, lower, upper), totals))
    orders = permutations(totals) if 1 < len(totals) <= MAX_NESTED else ()
    found = [each for order in orders if (each := _put_back(order, factors))]
    if not found:
        return bound(kind, var, core, lower, upper)
    return min(found, key=lambda each: (each[0], atoms.order_key(each[1])))[1]


def _drawn_out(node: Expr, totals: list[_Total]) -> Iterator[Expr]:
    if isinstance(node, t.Mul):
        for factor in node.factors:
            yield from _drawn_out(factor, totals)
    elif isinstance(node, t.Pow) and node.exponent == _SQUARE and isinstance(node.base, t.Sum | t.Integral):
        yield from _drawn_out(t.Mul((node.base, node.base)), totals)
    elif isinstance(node, t.Sum | t.Integral):
        var = t.fresh(Var("v"), node, *(total.var for total in totals))
        totals.append(_Total(type(node), var, node.lower, node.upper))
        yield from _drawn_out(t.substitute(node.body, {node.var: var}), totals)
    else:
        yield node


def _put_back(order: tuple[_Total, ...], factors: list[Expr]) -> tuple[tuple[int, int], Expr] | None:
    """The first of the order is innermost. The cost is the count and the size of the binders that stay."""
    whole, count, size = t.multiply(*factors), 0, 0
    for at, (kind, var, lower, upper) in enumerate(order):
        if any(var in t.free_variables(end) for outer in order[at:] for end in (outer.lower, outer.upper)):
            return None
        (constant, rest), *others = terms(whole, holding(var))
        if others or not rest:
            return None
        number, core = scaled(rest)
        total = chance.marginal(core, var, lower, upper)
        if total is None:
            total, count, size = bound(kind, var, core, lower, upper), count + 1, size + atoms.size(core)
        whole = constant * number * total
    return (count, size), rational.normal(whole)
