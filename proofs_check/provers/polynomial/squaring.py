"""Removes roots by raising to powers, where what is left is quick to prove."""

from __future__ import annotations

from proofs_check.provers.base import QUICK, Goal, Ladder, Proof
from proofs_check.provers.polynomial.roots import without_a_root
from proofs_check.provers.polynomial.subgoals import by_any

MAX_TERMS = 60


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    return by_any("raising to a power", goal.facts, without_a_root(goal, MAX_TERMS), ladder, QUICK)
