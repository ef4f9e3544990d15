"""The target as a sum of squares, each times a product of nonnegative generators or times a fact (Putinar 1993)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.competition.gram import Block, certificate
from proofs_check.provers.polynomial.inequality import Inequality, after_moves
from proofs_check.provers.polynomial.signs import NONNEGATIVE, ZERO, Constraint
from symbolic.algebra import quotient
from symbolic.algebra.quotient import Monomial, Poly, TooLarge

MAX_MONOMIALS = 700
MAX_TERMS = 600

# A sum of exponents, as the generators that it adds up, with its least and greatest value.
Bound = tuple[tuple[int, ...], int, int]


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    inequality = after_moves(goal)
    if not inequality or not 1 < len(inequality.poly) <= MAX_TERMS or not ladder.plausible(goal.facts, goal.target):
        return None
    for poly, blocks in _attempts(inequality):
        found = certificate(poly, blocks, ladder)
        if found and (not inequality.strict or _cannot_vanish(inequality, found)):
            return proof("a sum of squares", trusts=["FLINT"])
    return None


def _attempts(inequality: Inequality) -> Iterator[tuple[Poly, list[Block]]]:
    poly, region = inequality.poly, inequality.region
    if not inequality.fails_on_a_sample():
        yield poly, _blocks(inequality, _diagonal(inequality))
        # This vanishes only at the origin, where the sign follows by continuity.
        exponents = {i: 1 if region.is_nonnegative(i) else 2 for i in quotient.support(poly)}
        larger = replace(inequality, poly=poly * sum(poly.context().gen(i) ** n for i, n in exponents.items()))
        yield larger.poly, _blocks(larger, _diagonal(larger))
    elif facts := [c.upward() for c in region.constraints if c.upward().signs <= NONNEGATIVE]:
        used = sorted(set(quotient.support(poly)).union(*(fact.support for fact in facts)))
        lowest = int(max(poly.total_degree(), *(fact.poly.total_degree() for fact in facts)))
        for degree in range(lowest, lowest + 3):
            blocks: list[Block] = []
            for multiplier in (poly.context().constant(1), *(fact.poly for fact in facts)):
                room = degree - int(multiplier.total_degree())
                monomials = _monomials(inequality, used, [(tuple(used), 0, room)])
                blocks += (
                    Block(block.multiplier * multiplier, block.basis) for block in _blocks(inequality, monomials)
                )
            yield poly, blocks


def _diagonal(inequality: Inequality) -> list[Monomial]:
    """The monomials that can be squares of terms: in the Newton polytope, and either present or able to cancel."""
    terms, used = quotient.terms(inequality.poly), quotient.support(inequality.poly)
    sets = [*combinations(used, 1), *combinations(used, 2), tuple(used)]
    sums = {chosen: [sum(monomial[i] for i in chosen) for monomial in terms] for chosen in sets}
    found = _monomials(inequality, used, [(chosen, min(values), max(values)) for chosen, values in sums.items()])
    while True:
        pairs = (pair for alike in _by_parity(found).values() for pair in combinations(alike, 2))
        midpoints = {tuple((a + b) // 2 for a, b in zip(*pair, strict=True)) for pair in pairs}
        kept = [monomial for monomial in found if monomial in midpoints or terms.get(monomial, 0) > 0]
        if len(kept) == len(found):
            return kept
        found = kept


def _monomials(inequality: Inequality, used: list[int], bounds: list[Bound]) -> list[Monomial]:
    """Those within the bounds that cannot be negative."""
    found = [(0,) * inequality.poly.context().nvars()]
    for index in used:
        own = [bound for bound in bounds if index in bound[0]]
        degrees = range(0, min(high for _, _, high in own) + 1, 1 if inequality.region.is_nonnegative(index) else 2)
        longer = (monomial[:index] + (degree,) + monomial[index + 1 :] for monomial in found for degree in degrees)
        found = [
            monomial
            for monomial in longer
            if all(
                (low if index == chosen[-1] else 0) <= sum(monomial[i] for i in chosen) <= high
                for chosen, low, high in own
            )
        ]
        if len(found) > MAX_MONOMIALS:
            raise TooLarge
    return found


def _by_parity(monomials: list[Monomial]) -> dict[Monomial, list[Monomial]]:
    classes = defaultdict(list)
    for monomial in monomials:
        classes[tuple(degree % 2 for degree in monomial)].append(monomial)
    return classes


def _blocks(inequality: Inequality, monomials: list[Monomial]) -> list[Block]:
    term = inequality.poly.context().term
    return [
        Block(term(exp_vec=parity), [term(exp_vec=[degree // 2 for degree in monomial]) for monomial in alike])
        for parity, alike in _by_parity(monomials).items()
    ]


def _cannot_vanish(inequality: Inequality, blocks: list[Block]) -> bool:
    """The matrices are definite, so the sum is zero only where each multiplier times each member of its basis is."""
    zeros = (Constraint(block.multiplier * member, ZERO) for block in blocks for member in block.basis)
    return inequality.region.assuming(zeros).last.empty
