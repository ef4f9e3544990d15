"""That an expression rounds to given digits is two inequalities."""

from __future__ import annotations

from fractions import Fraction

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from symbolic import tree


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not isinstance(target := goal.target, tree.Approx):
        return None
    half_unit = Fraction(10) ** -target.places / 2
    above = ladder.prove(goal.facts, tree.compare(target.expr, ">=", target.value - half_unit), ladder.effort)
    below = above and ladder.prove(goal.facts, tree.compare(target.expr, "<=", target.value + half_unit), ladder.effort)
    return above and below and proof("", above, below)
