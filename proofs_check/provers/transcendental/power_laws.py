"""The laws of powers, exp and ln: an identity vanishes in normal form, and other goals are left with fewer atoms."""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof
from proofs_check.provers.transcendental import ALGEBRAIC
from proofs_check.provers.transcendental.setting import against_zero, normalised
from symbolic import tree

METHOD = "laws of powers and logarithms"


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    setting, target = normalised(goal, ladder)
    if comparison := against_zero(target):
        expr, op = comparison
        if expr == tree.ZERO and op in ("=", ">="):
            return setting.proof(METHOD)
        if op == "=" and not any(isinstance(fact, tree.Compare) and fact.op == "=" for fact in setting.facts):
            return None
    if target == goal.target and set(setting.facts) <= set(goal.facts):
        return None
    found = setting.prove(target, ALGEBRAIC)
    return found and setting.proof(METHOD, found)
