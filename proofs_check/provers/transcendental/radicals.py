"""A monotone substitution: if a positive variable x stands under an nth root, it is written as x^n."""

from __future__ import annotations

from math import lcm

from proofs_check.provers.base import Goal, Ladder, Proof
from proofs_check.provers.transcendental.setting import normalised
from symbolic import tree
from symbolic.tree import Expr, Root

METHOD = "monotone substitution"
MAX_INDEX = 30


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    setting, target = normalised(goal, ladder)
    roots = [node for node in tree.walk(target, *setting.facts) if isinstance(node, Root)]
    values: dict[Expr, Expr] = {}
    signs = []
    for var in tree.variables_of(target):
        own = [root for root in roots if root.arg == var]
        index = lcm(*(root.index for root in own))
        if var.kind == "real" and 1 < index <= MAX_INDEX and setting.is_positive(var):
            values |= {var: var**index} | {root: var ** (index // root.index) for root in own}
            signs.append(tree.compare(var, ">"))
    if not values:
        return None
    facts = [tree.substitute(fact, values) for fact in setting.facts]
    found = setting.given((*signs, *facts)).prove(tree.substitute(target, values))
    return found and setting.proof(METHOD, found)
