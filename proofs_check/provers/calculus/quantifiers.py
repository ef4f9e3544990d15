"""An assumed `exists` gives values to reason about; a denied one holds if any such values are contradictory."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.calculus.existence import with_new_variables
from symbolic import tree
from symbolic.domain import conditions, side_conditions
from symbolic.tree import FALSE, Compare, Exists, Statement


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    match goal.target:
        case tree.Not(Exists() as denied):
            found = _no_values(denied, goal, ladder)
            return found and proof("no value can do", found)
    facts: list[Statement] = []
    for fact in goal.facts:
        facts += with_new_variables(fact, goal.target, *goal.facts, *facts)[1] if isinstance(fact, Exists) else [fact]
    if tuple(facts) == goal.facts:
        return None
    found = ladder.prove(facts, goal.target, ladder.effort)
    return found and proof("a value that is assumed to exist", found)


def _no_values(denied: Exists, goal: Goal, ladder: Ladder) -> Proof | None:
    *given, last = with_new_variables(denied, *goal.facts)[1] or [tree.TRUE]
    facts = [*goal.facts, *given]
    if all(exact for _, exact in side_conditions(last)):
        facts += conditions(last)
    # Provers of inequalities want a target, so an equation is first denied by one sign or the other.
    signs = [replace(last, op=op) for op in ("<", ">")] if isinstance(last, Compare) and last.op == "=" else []
    for denial in (*signs, tree.negate(last)):
        if ladder.plausible(facts, denial) and (found := ladder.prove(facts, denial, ladder.effort)):
            return found
    return ladder.prove([*facts, last], FALSE, ladder.effort)
