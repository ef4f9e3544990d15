"""The sign of a sum or an integral from that of its body, and so the comparison of two over one range."""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.provers.base import NORMAL, Goal, Ladder, Proof, proof
from proofs_check.provers.calculus.linearity import outer_operators
from proofs_check.provers.calculus.pieces import Range, has_fitting_variable
from proofs_check.provers.calculus.setting import INFINITIES, RangeFacts, at
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import ZERO, Compare, Integral, Op, Sum, compare

_SIGNS: tuple[Op, ...] = (">", "<", ">=", "<=")


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not isinstance(target := goal.target, Compare) or not (nodes := outer_operators(target)):
        return None
    setting = RangeFacts(goal.facts, ladder, effort=min(ladder.effort, NORMAL))
    if any(_has_sign(joined, target.op, setting) for joined in _under_one_sign(target, nodes, setting)):
        return setting.proof("comparison term by term")
    signs = [next((compare(n, op) for op in _SIGNS if _has_sign(n, op, setting)), tree.TRUE) for n in nodes]
    new = [sign for sign in signs if sign not in (tree.TRUE, *goal.facts)]
    found = ladder.prove([*goal.facts, *new], target, setting.effort) if new else None
    return found and proof("signs term by term", found, setting.proof(""))


def _under_one_sign(target: Compare, nodes: list[Sum | Integral], setting: RangeFacts) -> Iterator[Sum | Integral]:
    """The difference of the sides as one sum or integral, what is outside being spread evenly over the range."""
    first = nodes[0]
    if any(type(node) is not type(first) or node.var.kind != first.var.kind for node in nodes):
        return
    if any((node.lower, node.upper) != (first.lower, first.upper) for node in nodes):
        return
    var, rest, body = setting.fresh(first.var, target), target.left - target.right, ZERO + ZERO
    for node in nodes:
        parts = rational.coefficients(rest, node)
        if parts is None or len(parts) > 2 or (len(parts) == 2 and outer_operators(parts[1])):
            return
        rest, weight = (*parts, ZERO, ZERO)[:2]
        body += weight * at(node.body, node.var, var)
    if rest == ZERO:
        yield type(first)(var, body, first.lower, first.upper)
    elif INFINITIES.keys().isdisjoint((first.lower, first.upper)):
        length = first.upper - first.lower + isinstance(first, Sum)
        if setting.shows(compare(length, ">")):
            yield type(first)(var, body + rest / length, first.lower, first.upper)


def _has_sign(node: Sum | Integral, op: Op, setting: RangeFacts) -> bool:
    """For a node that is defined."""
    if op == "!=":
        return False
    var = setting.fresh(node.var, node)
    body, lower, upper, strict = at(node.body, node.var, var), node.lower, node.upper, op in ("<", ">")
    if not has_fitting_variable(node) or lower == tree.INFINITY or upper == -tree.INFINITY:
        return False
    # A reversed sum is empty, but a reversed integral changes sign.
    order_matters = INFINITIES.keys().isdisjoint((lower, upper)) and (strict or isinstance(node, Integral))
    ordered = compare(lower, "<" if strict and isinstance(node, Integral) else "<=", upper)
    if order_matters and not setting.shows(ordered):
        return False
    inside = setting.given(*Range(var, lower, upper, setting).contains(var))
    if inside.shows(compare(body, op)):
        return True
    # A sum of terms of one weak sign has the strict sign of any one of them.
    weak: Op = "<=" if op == "<" else ">="
    ends = [end for end in (lower, upper) if isinstance(node, Sum) and tree.is_integer(end)]
    return (
        strict
        and any(setting.shows(at(compare(body, op), var, end)) for end in ends)
        and inside.shows(compare(body, weak))
    )
