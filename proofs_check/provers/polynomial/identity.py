"""Equations whose sides are the same rational function of their atoms. No fact is needed."""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.polynomial.setting import alternatives, difference
from symbolic.algebra import rational


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if any(target.op == "=" and rational.is_zero(difference(target)) for target in alternatives(goal.target) or ()):
        return proof("rational identity", trusts=["FLINT"])
    return None
