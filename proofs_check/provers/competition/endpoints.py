"""A rational function that is concave in a variable between two bounds is least at one of them."""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.provers.base import NORMAL, Goal, Ladder, Proof, proof
from proofs_check.provers.competition.summands import as_sum
from proofs_check.provers.polynomial.setting import comparisons, difference
from proofs_check.provers.polynomial.subgoals import by_any
from symbolic import tree
from symbolic.algebra import rational
from symbolic.algebra.differentiate import derivative
from symbolic.tree import Expr, Num, Var, compare


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not (reading := as_sum(goal.target)):
        return None
    gap, op = rational.normal(tree.add(*reading[0])), reading[1]
    hidden = tree.variables_of(*(atom for atom in rational.atoms(gap) if not isinstance(atom, Var)))
    for var in (var for var in tree.variables_of(gap) if var.kind == "real" and var not in hidden):
        bounds = dict(_bounds(goal, var))
        if len(bounds) < 2:
            continue
        (low, above), (high, below) = bounds[1], bounds[-1]
        others = [fact for fact in goal.facts if var not in tree.free_variables(fact)]
        others.append(compare(low, "<" if above or below else "<=", high))
        concave = [tree.Defined(gap), compare(rational.normal(derivative(derivative(gap, var), var)), "<=")]
        closed = [*others, compare(low, "<=", var), compare(var, "<=", high)]
        if shape := by_any("", closed, [concave], ladder, NORMAL):
            ends = [compare(tree.substitute(gap, {var: end}), op) for end in (low, high)]
            if found := by_any("", others, [ends], ladder, ladder.effort):
                return proof("concavity", shape, found)
    return None


def _bounds(goal: Goal, var: Var) -> Iterator[tuple[int, tuple[Expr, bool]]]:
    """1 for a lower bound and -1 for an upper, with its value and whether it is strict."""
    # Later bounds win, and those that tie variables together are usually the tighter.
    for fact in sorted(comparisons(goal.facts), key=lambda fact: len(tree.free_variables(fact))):
        parts = rational.coefficients(difference(fact), var) if fact.op not in ("=", "!=") else None
        if parts and len(parts) == 2 and isinstance(parts[1], Num):
            side = 1 if (parts[1].value > 0) == (">" in fact.op) else -1
            yield side, (rational.normal(-parts[0] / parts[1]), "=" not in fact.op)
