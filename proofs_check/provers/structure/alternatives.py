"""Proves one alternative of the target, or the target under each alternative of a fact."""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof
from proofs_check.provers.structure.logic import prove_each
from symbolic import tree as t
from symbolic.tree import Statement


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if isinstance(goal.target, t.Or):
        for chosen in goal.target.args:
            others = [t.negate(arg) for arg in goal.target.args if arg != chosen]
            if found := ladder.prove(goal.facts, t.Implies(t.all_of(others), chosen), ladder.effort):
                return found
        return None
    wanted = t.free_variables(goal.target)
    for fact in goal.facts:
        options = _alternatives(fact)
        if options and not set(options) & set(goal.facts) and (not wanted or wanted & t.free_variables(fact)):
            rest = [other for other in goal.facts if other != fact]
            return prove_each((([*rest, option], goal.target) for option in options), ladder, "cases")
    return None


def _alternatives(fact: Statement) -> tuple[Statement, ...]:
    match fact:
        case t.Or(args):
            return args
        case t.Implies(premise, conclusion):
            return t.negate(premise), t.And((premise, conclusion))
        case t.Iff(left, right):
            return t.And((left, right)), t.And((t.negate(left), t.negate(right)))
    return ()
