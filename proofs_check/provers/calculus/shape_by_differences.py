"""A sequence has a shape if its first or second differences have the sign, at every integer of the domain's hull."""

from __future__ import annotations

from proofs_check.provers.base import NORMAL, Goal, Ladder, Proof, proof
from proofs_check.provers.calculus.hull import hull, working_facts
from proofs_check.provers.calculus.setting import RangeFacts, at
from symbolic import tree
from symbolic.tree import compare


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    shape = goal.target
    if not isinstance(shape, tree.Shape) or shape.var.kind != "integer":
        return None
    setting = RangeFacts(working_facts(goal), ladder, effort=min(ladder.effort, NORMAL))
    var, expr, closed, _ = hull(shape, setting, "integer")
    weights = (-1, 1) if shape.shape in ("increasing", "decreasing") else (1, -2, 1)
    sign = 1 if shape.shape in ("increasing", "convex") else -1
    difference = tree.add(*(sign * weight * at(expr, var, var + step) for step, weight in enumerate(weights)))
    facts = [at(fact, var, var + step) for step in range(len(weights)) for fact in closed.facts]
    found = ladder.prove(facts, compare(difference, ">" if shape.strict else ">="), ladder.effort)
    return found and proof("the sign of the differences", found, setting.proof(""))
