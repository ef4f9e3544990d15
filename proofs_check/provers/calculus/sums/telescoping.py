"""Terms that are shifts of one another. The sum of f(k + s) is the sum of f(k), give or take s terms at each end."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from proofs_check.provers.calculus.continuity import is_defined
from proofs_check.provers.calculus.setting import at, moves
from proofs_check.provers.calculus.terms import Expander, Term
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import ZERO, Expr

MAX_SHIFT = 4


@dataclass
class Family:
    """Each of `terms` is weight * `first`(k + shift), by the same place in `members`."""

    first: Term
    members: list[tuple[Expr, int]]
    terms: list[Term]

    @property
    def weight(self) -> Expr:
        return rational.normal(tree.add(*(weight for weight, _ in self.members)))


def shift_between(first: Term, second: Term, expander: Expander) -> tuple[Expr, int] | None:
    """(weight, shift) with second(k) = weight * first(k + shift)."""
    for shift in sorted(range(-MAX_SHIFT, MAX_SHIFT + 1), key=abs) if len(first.powers) == len(second.powers) else ():
        match expander.terms(at(first.expr, expander.var, expander.var + shift)):
            case [moved] if moved.powers == second.powers:
                weight = rational.normal(second.coefficient / moved.coefficient)
                if not moves(weight, expander.var) and is_defined(weight, expander.setting):
                    return weight, shift
    return None


def families(terms: list[Term], expander: Expander) -> list[Family]:
    found: list[Family] = []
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
            found.append(Family(Term(moving, term.powers), [(fixed, 0)], [term]))
    return found


def ends(family: Family, var: tree.Var, lower: Expr, upper: Expr) -> Iterator[Expr]:
    """What is left of the sum of a family whose weights add up to zero."""
    assert family.weight == ZERO
    least = min(shift for _, shift in family.members)
    for weight, shift in family.members:
        for step in range(least, shift):
            yield weight * (at(family.first.expr, var, upper + 1 + step) - at(family.first.expr, var, lower + step))
