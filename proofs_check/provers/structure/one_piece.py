"""Replaces a piecewise expression by the piece that the facts select."""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.structure.piecewise import pieces, piecewise_parts, with_piece


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    smooth_facts = [fact for fact in goal.facts if not any(piecewise_parts(fact))]
    for part in piecewise_parts(goal.target, *goal.facts):
        for condition, value in pieces(part) or ():
            if selected := ladder.prove(smooth_facts, condition):
                facts = [with_piece(fact, part, value) for fact in goal.facts]
                rest = ladder.prove(facts, with_piece(goal.target, part, value), ladder.effort)
                return rest and proof("", rest, Proof(trusts=selected.trusts))
    return None
