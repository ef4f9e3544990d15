"""The facts and the negated target, built into the variables one by one, leave a constraint of the wrong sign."""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.polynomial.setting import read
from proofs_check.provers.polynomial.signs import Constraint
from symbolic import tree

MAX_TERMS = 60


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not (reading := read(goal)):
        return None
    start, targets = reading
    *_, setting = start.refinements()
    denied = [setting.constraint(tree.Compare(t.left, tree.NEGATED[t.op], t.right)) for t in targets]
    if sum(len(constraint.poly) for constraint in denied) > MAX_TERMS:
        return None
    region = setting.region
    carried = (Constraint(region.carried(constraint.poly), constraint.signs) for constraint in denied)
    if region.last.assuming(carried).last.empty:
        return proof("contradiction among signs", trusts=["FLINT"])
    return None
