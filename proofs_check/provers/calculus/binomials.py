"""Writes binomial coefficients by the Gamma function, whose recurrence the laws of powers then use."""

from __future__ import annotations

from math import factorial

from proofs_check.provers.base import NORMAL, Goal, Ladder, Proof, proof
from proofs_check.provers.calculus.finite_differences import falling
from proofs_check.provers.calculus.setting import RangeFacts, literal_integer
from symbolic import tree
from symbolic.tree import ZERO, Apply, Expr, Node, apply, compare

MAX_FACTORS = 12


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    plain = tuple(fact for fact in goal.facts if not _coefficients(fact))
    setting = RangeFacts(plain, ladder, effort=min(ladder.effort, NORMAL))
    values = {node: _by_gamma(node.args[0], node.args[1], setting) for node in _coefficients(goal.target, *goal.facts)}
    if not (known := {node: value for node, value in values.items() if value is not None}):
        return None
    *facts, target = (tree.substitute(statement, known) for statement in (*goal.facts, goal.target))
    found = ladder.prove(facts, target, ladder.effort)
    return found and proof("binomial coefficients as factorials", found, setting.proof(""))


def _coefficients(*nodes: Node) -> list[Apply]:
    return [node for node in tree.walk(*nodes) if isinstance(node, Apply) and node.function == "binom"]


def _by_gamma(n: Expr, k: Expr, setting: RangeFacts) -> Expr | None:
    if (count := literal_integer(k)) is not None and count <= MAX_FACTORS:
        return falling(n, count) / factorial(count) if count >= 0 else ZERO
    if not (setting.shows(tree.IsInteger(k)) and setting.shows(compare(n, ">", -1))):
        return None
    # 1/Gamma(x) = x/Gamma(x + 1) reaches the first zero on each side of Pascal's triangle.
    below: list[Expr] = []
    for x in (k + 1, n - k + 1):
        if setting.shows(compare(x, ">")):
            below.append(1 / apply("Gamma", x))
        elif setting.shows(compare(x, ">", -1)):
            below.append(x / apply("Gamma", x + 1))
        else:
            return None
    return tree.multiply(apply("Gamma", n + 1), *below)
