"""A statement with no variables is evaluated, exactly or in ball arithmetic at rising precision."""

from __future__ import annotations

from numeric import kernel
from numeric.kernel import Outcome
from proofs_check.provers.base import Goal, Ladder, Proof, proof
from symbolic import tree

METHOD = "ball arithmetic"
PRECISIONS = (64, 256, 2048)


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    # Sums and integrals are too costly for a rung that is tried this often.
    if any(tree.free_variables(node) for node in tree.walk(goal.target)):
        return None
    for bits in PRECISIONS:
        if (outcome := kernel.truth(goal.target, {}, bits)).settled:
            return proof(METHOD, trusts=["Arb"]) if outcome is Outcome.TRUE else None
    return None
