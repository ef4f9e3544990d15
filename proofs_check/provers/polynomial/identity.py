"""Comparisons whose sides differ by a constant, as rational functions of their atoms."""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.polynomial import setting, signs
from symbolic.rational import Ring


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    for target in setting.alternatives(goal.target) or ():
        gap = Ring(target).quotient(setting.difference(target))
        constant = gap.denominator.is_one() and gap.numerator.is_constant()
        if constant and signs.of_number(gap.numerator.leading_coefficient()) <= signs.ALLOWED[target.op]:
            return proof("rational identity", trusts=["FLINT"])
    return None
