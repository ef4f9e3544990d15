"""A transcendental goal is cut at its kinks first, since the methods that suit it need smooth pieces."""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof, features
from proofs_check.provers.structure import pieces
from proofs_check.provers.transcendental import ATOMS


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    return pieces.prove(goal, ladder) if features(goal.target) & ATOMS else None
