"""Signs read from the coefficients of factors, once the variables are written in terms of nonnegative ones."""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.polynomial.setting import read


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not (reading := read(goal)):
        return None
    start, targets = reading
    for setting in start.refinements():
        if any(map(setting.shows, targets)):
            by_equations = all(target.op == "=" for target in targets)
            return proof("substitution of the assumptions" if by_equations else "signs of factors", trusts=["FLINT"])
    return None
