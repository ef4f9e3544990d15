"""A transcendental fact changes places with the target: where the target fails, the fact is shown to be false."""

from __future__ import annotations

from proofs_check.provers.base import NORMAL, Goal, Ladder, Proof
from proofs_check.provers.transcendental import atoms
from proofs_check.provers.transcendental.setting import normalised
from symbolic import domain, tree

METHOD = "contraposition"


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    setting, target = normalised(goal, ladder)
    if not isinstance(target, tree.Compare | tree.Truth):
        return None
    for fact in setting.facts:
        if not isinstance(fact, tree.Compare) or atoms.weight(fact) <= atoms.weight(target):
            continue
        others = setting.given((*(other for other in setting.facts if other != fact), *domain.conditions(fact)))
        swapped = others.assuming(*tree.conjuncts(tree.negate(target)))
        if others.holds(fact) or not swapped.plausible(tree.negate(fact)):
            continue
        if found := swapped.prove(tree.negate(fact), min(ladder.effort, NORMAL)):
            return setting.proof(METHOD, found)
    return None
