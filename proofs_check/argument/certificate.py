"""A polynomial as a sum of products of quantities whose signs are assumed (Handelman 1988), in few terms."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice

from proofs_check.derivation.forms import eliminated
from proofs_check.provers.base import Ladder
from proofs_check.provers.competition.combination import cheapest_weights
from symbolic import tree as t
from symbolic.algebra import quotient, rational
from symbolic.algebra.quotient import Poly
from symbolic.tree import Expr

MAX_PRODUCTS = 2_500
MAX_TERMS = 12
MAX_EXPANDED_TERMS = 150

Product = tuple[int, ...]
# A positive weight, and slacks with their powers.
Term = tuple[Expr, list[tuple[Expr, int]]]


def as_sum_of_products(
    polynomial: Expr, slacks: Sequence[Expr], zeros: Sequence[Expr], ladder: Ladder
) -> list[Term] | None:
    """The sum is exact where the `zeros` vanish."""
    solved = eliminated(zeros, t.variables_of(*zeros))[0]
    ring = rational.Ring(*(t.substitute(part, solved) for part in (polynomial, *slacks)))
    values = {part: ring.quotient(t.substitute(part, solved)) for part in (polynomial, *slacks)}
    target = values[polynomial].numerator
    if not values[polynomial].denominator.is_one() or len(target) > MAX_EXPANDED_TERMS:
        return None
    usable = [s for s in slacks if values[s].denominator.is_one() and not values[s].numerator.is_constant()]
    polys = [values[slack].numerator for slack in usable]
    own = set(quotient.support(target))
    # The slacks in the polynomial's own variables usually do, and give the plainer sum.
    narrow = tuple(n for n, poly in enumerate(polys) if own >= set(quotient.support(poly)))
    for chosen, spare in dict.fromkeys([(narrow, 0), (tuple(range(len(polys))), 0), (tuple(range(len(polys))), 2)]):
        products = _products(target, {n: polys[n] for n in chosen}, spare)
        columns = [quotient.terms(poly) for poly in products.values()]
        weights = cheapest_weights(columns, quotient.terms(target), [1 + len(p) / 100 for p in products], ladder)
        if weights and len(weights) <= MAX_TERMS:
            keys = list(products)
            return [
                (t.Num(weight), [(usable[n], keys[j].count(n)) for n in dict.fromkeys(keys[j])])
                for j, weight in weights.items()
            ]
    return None


def _products(target: Poly, slacks: dict[int, Poly], spare: int) -> dict[Product, Poly]:
    """Those whose degrees pass those of the target and the slacks by `spare` at most, lowest first."""
    limits = [max(degrees) for degrees in zip(*(poly.degrees() for poly in (target, *slacks.values())), strict=True)]

    def fits(poly: Poly) -> bool:
        excess = sum(max(degree - limit, 0) for degree, limit in zip(poly.degrees(), limits, strict=True))
        return excess <= spare and poly.total_degree() <= target.total_degree() + spare

    found: dict[Product, Poly] = {(): target.context().constant(1)}
    last = found
    while last:
        longer = (((*key, n), poly * slacks[n]) for key, poly in last.items() for n in slacks if (n,) >= key[-1:])
        last = dict(islice((pair for pair in longer if fits(pair[1])), MAX_PRODUCTS - len(found)))
        found = found | last
    return found
