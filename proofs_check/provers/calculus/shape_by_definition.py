"""A shape from its definition, over two or three points of the domain."""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.calculus.hull import working_facts
from symbolic import tree


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not isinstance(goal.target, tree.Shape):
        return None
    found = ladder.prove(working_facts(goal), goal.target.pointwise(), ladder.effort)
    return found and proof("the definition of the shape", found)
