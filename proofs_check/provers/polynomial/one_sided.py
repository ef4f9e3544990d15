"""Proves the goal from the lower bounds alone, or from the upper ones.

A variable with both bounds is written as a fraction, which raises the degree and spoils homogeneity for nothing if one
of them is not needed.
"""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof
from proofs_check.provers.polynomial import AFTER_HOLDER
from proofs_check.provers.polynomial.subgoals import by_any
from symbolic import tree
from symbolic.tree import Compare, Num, Statement, Var


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    bounds = {fact: bound for fact in goal.facts if (bound := _bound(fact))}
    boxed = {var for var, side in bounds.values() if (var, not side) in bounds.values()}
    if len(boxed & tree.free_variables(goal.target)) < 2:
        return None
    for dropped in (False, True):
        facts = [fact for fact in goal.facts if bounds.get(fact) not in {(var, dropped) for var in boxed}]
        if found := by_any("", facts, [[goal.target]], ladder, AFTER_HOLDER):
            return found
    return None


def _bound(fact: Statement) -> tuple[Var, bool] | None:
    """The variable that a number bounds, and whether from below."""
    match fact:
        case Compare(Var() as var, "<" | "<=" | ">" | ">=" as op, Num()):
            return var, ">" in op
        case Compare(Num(), "<" | "<=" | ">" | ">=" as op, Var() as var):
            return var, "<" in op
    return None
