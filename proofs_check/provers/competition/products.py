"""The target as a nonnegative combination of monomials times products of facts (Handelman 1988) and of squares.

The candidates are those that can cancel a term that is in the way, and a linear program picks their weights.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations, combinations_with_replacement

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.competition.combination import is_nonnegative_combination
from proofs_check.provers.polynomial import signs as sign_of
from proofs_check.provers.polynomial.inequality import Inequality, after_moves, as_written
from proofs_check.provers.polynomial.signs import NONNEGATIVE, NONZERO, POSITIVE, ZERO, Constraint
from symbolic.algebra import quotient
from symbolic.algebra.quotient import Monomial

MAX_FACTS = 24
MAX_TERMS = 300
MAX_ENTRIES = 12_000
ROUNDS = 2
TRIALS_PER_STEP = 200


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if (
        not (written := as_written(goal))
        or not written[1].region.constraints
        or not ladder.plausible(goal.facts, goal.target)
    ):
        return None
    if _is_combination(written[1], ladder) or ((moved := after_moves(goal)) and _is_combination(moved, ladder)):
        return proof("products of the assumptions", trusts=["FLINT"])
    return None


def _is_combination(inequality: Inequality, ladder: Ladder) -> bool:
    if len(inequality.poly) > MAX_TERMS or not inequality.region.constraints:
        return False
    context, generators = inequality.poly.context(), inequality.region.generators
    blocks = [(block, quotient.terms(block.poly)) for block in _blocks(inequality)]
    target = quotient.terms(inequality.poly)
    found: dict[tuple[int, Monomial], Constraint] = {}
    wanted, done, room = set(target), set[Monomial](), MAX_ENTRIES
    for _ in range(ROUNDS):
        done |= wanted
        for monomial in sorted(wanted):
            if room < 0:
                break
            ladder.spend(1 + sum(len(terms) for _, terms in blocks) // TRIALS_PER_STEP)
            for number, (block, terms) in enumerate(blocks):
                for shift in (shift for shift in _shifts(terms, monomial) if (number, shift) not in found):
                    factor = context.term(exp_vec=shift)
                    signs = sign_of.times(block.signs, sign_of.from_coefficients(factor, generators))
                    found[number, shift] = Constraint(factor * block.poly, signs)
                    room -= len(terms)
        wanted = {m for c in found.values() if c.signs <= NONNEGATIVE for m in quotient.terms(c.poly)} - done
    monomials = (context.term(exp_vec=monomial) for monomial in sorted(done | wanted))
    candidates = [*found.values(), *(Constraint(m, sign_of.from_coefficients(m, generators)) for m in monomials)]
    candidates = [c for c in candidates if c.signs <= NONNEGATIVE]
    candidates += [Constraint(-c.poly, ZERO) for c in candidates if c.signs == ZERO]
    needed = {j for j, c in enumerate(candidates) if c.signs == POSITIVE} if inequality.strict else None
    return is_nonnegative_combination([quotient.terms(c.poly) for c in candidates], target, needed, ladder)


def _blocks(inequality: Inequality) -> Iterator[Constraint]:
    """The facts, their products in pairs, and the squares of sums and differences of two generators."""
    context, degree = inequality.poly.context(), inequality.poly.total_degree()
    facts = [c.upward() for c in inequality.region.constraints if c.signs != NONZERO and len(c.poly) <= MAX_TERMS]
    facts = facts[:MAX_FACTS]
    yield from facts
    for first, second in combinations_with_replacement([fact for fact in facts if fact.signs != ZERO], 2):
        small = len(first.poly) * len(second.poly) <= MAX_TERMS
        if small and first.poly.total_degree() + second.poly.total_degree() <= degree + 1:
            yield Constraint(quotient.times(first.poly, second.poly), sign_of.times(first.signs, second.signs))
    used = quotient.support(inequality.poly)
    for i, j in combinations(used, 2):
        for direction in (
            (-1,) if inequality.region.is_nonnegative(i) and inequality.region.is_nonnegative(j) else (1, -1)
        ):
            yield Constraint((context.gen(i) + direction * context.gen(j)) ** 2, NONNEGATIVE)


def _shifts(terms: Iterable[Monomial], monomial: Monomial) -> Iterator[Monomial]:
    """The monomials that take one of the terms to this one."""
    for term in terms:
        shift = tuple(a - b for a, b in zip(monomial, term, strict=True))
        if min(shift) >= 0:
            yield shift
