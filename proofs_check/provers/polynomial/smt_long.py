"""z3 again, as the last resort: for longer, and with more orders of the variables, on which its time depends most."""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof
from proofs_check.provers.polynomial.smt import by_attempts
from proofs_check.provers.polynomial.solver import Attempt

LONG = (Attempt(300), *(Attempt(100, shuffle=seed) for seed in range(2, 8)), Attempt(300, "smt"), Attempt(1500))


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    return by_attempts(goal, ladder, LONG) if ladder.plausible(goal.facts, goal.target) else None
