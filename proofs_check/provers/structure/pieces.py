"""Proves the goal on each piece of a piecewise expression."""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof
from proofs_check.provers.structure.logic import prove_each
from proofs_check.provers.structure.piecewise import pieces, piecewise_parts, with_piece
from symbolic import tree as t


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    for part in piecewise_parts(goal.target, *goal.facts):
        cases = []
        for condition, value in pieces(part) or ():
            facts = [with_piece(fact, part, value) for fact in goal.facts]
            cases.append((facts, t.Implies(condition, with_piece(goal.target, part, value))))
        return prove_each(cases, ladder, "cases")
    return None
