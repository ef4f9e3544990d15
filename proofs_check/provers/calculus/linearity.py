"""Relates sums and integrals by linearity, by their ranges, and by integration by parts."""

from __future__ import annotations

from contextlib import suppress

from proofs_check.provers.base import NORMAL, Goal, Ladder, Proof, proof
from proofs_check.provers.calculus.linear_form import LinearForms
from proofs_check.provers.calculus.setting import Fork, NoMethod, RangeFacts
from symbolic import tree
from symbolic.tree import Compare, Expr, Integral, Node, Sum, Var


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not isinstance(goal.target, Compare) or not outer_operators(goal.target):
        return None
    setting = RangeFacts(goal.facts, ladder, effort=min(ladder.effort, NORMAL))
    index, dummy = (setting.fresh(var, goal.target) for var in (Var("k", "integer"), Var("s")))
    forms = LinearForms(setting, index, dummy, goal.target)
    comparisons = [statement for statement in (goal.target, *goal.facts) if isinstance(statement, Compare)]
    values: dict[Expr, Expr] = {}
    for node in outer_operators(*comparisons):
        with suppress(NoMethod, Fork):
            values[node] = _in_unknowns(node, forms)
    if values.keys().isdisjoint(outer_operators(goal.target)):
        return None
    facts = [tree.substitute(fact, values) if isinstance(fact, Compare) else fact for fact in goal.facts]
    target = tree.substitute(goal.target, values)
    if found := ladder.prove(facts, target, setting.effort):
        return proof("linearity", found, setting.proof(""))
    relations = []
    with suppress(Fork):
        relations = list(forms.by_parts())
    found = ladder.prove([*facts, *relations], target, setting.effort) if relations else None
    return found and proof("integration by parts", found, setting.proof(""))


def _in_unknowns(node: Sum | Integral, forms: LinearForms) -> Expr:
    """A factor that comes out of the body may hold a sum of its own."""
    value = forms.of(node)
    return tree.substitute(value, {inner: _in_unknowns(inner, forms) for inner in outer_operators(value)})


def outer_operators(*nodes: Node) -> list[Sum | Integral]:
    """The sums and integrals that are defined wherever the nodes are."""
    found: list[Sum | Integral] = []
    for node in nodes:
        if isinstance(node, Sum | Integral):
            found.append(node)
        elif not (
            tree.bound_variables(node) or isinstance(node, tree.Cases | tree.Moment | tree.Implies | tree.Defined)
        ):
            found += outer_operators(*node.children)
    return list(dict.fromkeys(found))
