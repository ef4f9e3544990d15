"""Antidifferences: of a polynomial times a geometric term, and of terms that are shifts of one another."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from math import factorial

from proofs_check.provers.calculus.finite_differences import differences, falling
from proofs_check.provers.calculus.guesses.partial_fractions import partial_fractions
from proofs_check.provers.calculus.setting import RangeFacts, at, moves
from proofs_check.provers.calculus.term_forms import shift_between
from proofs_check.provers.calculus.terms import Term, TermExpander
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import ZERO, Expr, Var


@dataclass
class _Family:
    """Each of `terms` is weight * `first`(k + shift), by the same place in `members`."""

    first: Term
    members: list[tuple[Expr, int]]
    terms: list[Term]

    @property
    def weight(self) -> Expr:
        return rational.normal(tree.add(*(weight for weight, _ in self.members)))


def _families(terms: list[Term], expander: TermExpander) -> list[_Family]:
    found: list[_Family] = []
    for term in terms:
        for family in found:
            if member := shift_between(family.first, term, expander):
                family.members.append(member)
                family.terms.append(term)
                break
        else:
            constant, parts = rational.factors(term.coefficient)
            moving = tree.multiply(*(part**count for part, count in parts if moves(part, expander.var)))
            fixed = tree.multiply(constant, *(part**count for part, count in parts if not moves(part, expander.var)))
            found.append(_Family(Term(moving, term.powers), [(fixed, 0)], [term]))
    return found


def _antidifference(family: _Family, var: Var) -> Iterator[Expr]:
    """For weights that add up to zero. f(k + s) - f(k) is the difference of f(k) + ... + f(k + s - 1)."""
    least = min(shift for _, shift in family.members)
    for weight, shift in family.members:
        yield from (weight * at(family.first.expr, var, var + step) for step in range(least, shift))


def telescoped(terms: list[Term], expander: TermExpander) -> tuple[Expr, list[Term]]:
    """T and other terms, such that those and T(k + 1) - T(k) add up to the given ones."""
    pieces = expander.collected(part for term in terms for part in partial_fractions(term, expander))
    found = _families(pieces, expander)
    total = tree.add(*(part for one in found if one.weight == ZERO for part in _antidifference(one, expander.var)))
    return total, [term for one in found if one.weight != ZERO for term in one.terms]


def geometric_factor(weight: Expr, rate: Expr, var: Var, setting: RangeFacts) -> Expr:
    """Q with r Q(k + 1) - Q(k) = P(k). With D the forward difference, it is the sum of (-r D)^j P / (r - 1)^(j + 1)."""
    steps = list(enumerate(differences(weight, var)))
    if setting.is_(rate - 1, "!="):
        return tree.add(*((-rate) ** j * step / (rate - 1) ** (j + 1) for j, step in steps))
    return tree.add(*(at(step, var, 0) * falling(var, j + 1) / factorial(j + 1) for j, step in steps))
