"""Replaces `for all` facts by their instances."""

from __future__ import annotations

from proofs_check.provers.base import NORMAL, Goal, Ladder, Proof, proof
from proofs_check.provers.structure.universal import instances, still_needed
from symbolic import tree as t


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    ground = [fact for fact in goal.facts if not isinstance(fact, t.ForAll)]
    found = [
        instance
        for fact in goal.facts
        if isinstance(fact, t.ForAll)
        for instance in instances(fact, [goal.target, *ground])
    ]
    if not found:
        return None
    ladder.spend(len(found))
    rest = ladder.prove([*ground, *found, *still_needed(goal)], goal.target, min(ladder.effort, NORMAL))
    return rest and proof("instances of the `for all` assumptions", rest)
