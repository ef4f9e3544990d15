"""The sign of a product, from cases on the sign of its lightest factor."""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof
from proofs_check.provers.transcendental import atoms, monotone
from proofs_check.provers.transcendental.setting import AtomFacts, Subgoal, against_zero, prove_all
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import Expr

METHOD = "signs of factors"


def unsettled(expr: Expr, setting: AtomFacts) -> tuple[int, list[tuple[Expr, int]]]:
    """A sign, and the factors of unknown sign, lightest first, to the power 1 or 2. Together they have its sign."""
    constant, parts = rational.factors(expr)
    sign = (constant > 0) - (constant < 0)
    left = []
    for part, power in parts:
        if known := setting.sign(part):
            sign *= known ** abs(power)
        elif power % 2 or (power > 0 and not setting.is_nonzero(part)):
            left.append((part, 2 - power % 2))
    return sign, sorted(left, key=lambda pair: (atoms.weight(pair[0]), len(pair[0].children)))


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    setting, target = monotone.with_lighter_facts(goal, ladder)
    comparison = against_zero(target)
    if not comparison or comparison[1] == "=" or not atoms.weight(comparison[0]):
        return None
    expr, op = comparison
    sign, parts = unsettled(expr, setting)
    if not parts or (len(parts) == 1 and parts[0][1] == 1) or not setting.is_worth_trying(target):
        return None
    (first, power), *others = parts
    rest = tree.multiply(sign, *(part**n for part, n in others))
    subgoals = [] if op == ">=" else [Subgoal(setting, tree.compare(first, "!="))]
    if power == 2 or op == "!=":
        subgoals.append(Subgoal(setting.assuming(tree.compare(first, "!=")), tree.compare(rest, op)))
    else:
        for side in (1, -1):
            absent = tree.compare(side * first, "<=")
            case = setting.assuming(tree.negate(absent))
            excluded = setting.plausible(absent) and setting.prove(absent)
            subgoals.append(Subgoal(setting, absent) if excluded else Subgoal(case, tree.compare(side * rest, op)))
    found = prove_all(subgoals)
    return None if found is None else setting.proof(METHOD, *found)
