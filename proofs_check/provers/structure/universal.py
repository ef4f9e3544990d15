"""Instances of `for all` facts at the arguments that a goal uses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from proofs_check.provers.base import Goal, features
from symbolic import tree as t
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.domain import conditions
from symbolic.tree import Expr, Node, Statement, Var

MAX_INSTANCES = 36
MAX_ORDER = 2


def applications(*roots: Node) -> list[t.Call | t.Indexed]:
    """The calls and indexed names outside binders and moments."""
    found: dict[t.Call | t.Indexed, None] = {}
    seen: set[Node] = set()
    pending = list(reversed(roots))
    while pending:
        node = pending.pop()
        if node not in seen and not t.bound_variables(node) and not isinstance(node, t.Moment):
            seen.add(node)
            if isinstance(node, t.Call | t.Indexed):
                found[node] = None
            pending.extend(reversed(node.children))
    return list(found)


def still_needed(goal: Goal) -> list[Statement]:
    """The `for all` facts that instances do not replace: beside an integral, they say where a domain may end."""
    return [fact for fact in goal.facts if isinstance(fact, t.ForAll) and {"Integral", "Call"} <= features(goal.target)]


def _head(node: t.Call | t.Indexed) -> str:
    return node.name if isinstance(node, t.Call) else node.stem


def instances(fact: t.ForAll, ground: Sequence[Statement]) -> Iterator[Statement]:
    """Each is `domain ⟹ body` at some values. The domain's side conditions come first, as it may be undefined."""
    order = max((sum(call.orders) for call in applications(*ground) if isinstance(call, t.Call)), default=0)
    bodies = dict.fromkeys(_with_derivatives(fact, min(order, MAX_ORDER)))
    for values in islice(_assignments(fact, ground), MAX_INSTANCES):
        if all(var.kind != "integer" or t.is_integer(value) for var, value in values.items()):
            premises = [c for value in values.values() for c in conditions(value)]
            domain = t.substitute(fact.domain, values)
            for body in bodies:
                instance = t.substitute(body, values)
                for premise in reversed([*premises, *conditions(domain), *t.conjuncts(domain)]):
                    instance = t.Implies(premise, instance)
                yield instance


def _assignments(fact: t.ForAll, ground: Sequence[Statement]) -> Iterator[dict[Var, Expr]]:
    # A bound variable is one number, so a moment would not average over it.
    used, free = applications(*ground), [var for var in t.variables_of(*ground) if var.kind != "random"]
    partial: dict[tuple[tuple[Var, Expr], ...], None] = {}
    for pattern, call in product(applications(fact.body), used):
        if _head(pattern) == _head(call) and len(pattern.children) == len(call.children):
            pairs = zip(pattern.children, call.children, strict=True)
            matched = {var: arg for var, arg in pairs if isinstance(var, Var) and var in fact.variables}
            partial[tuple(matched.items())] = None  # type: ignore[arg-type]
    arguments = list(dict.fromkeys(arg for call in used for arg in call.children if isinstance(arg, Expr)))
    # A fact about no function at all is tried at the goal's own variables.
    for known in partial if applications(fact.body) else [()]:
        rest = [var for var in fact.variables if var not in dict(known)]
        choices = [dict.fromkeys([*([var] if var in free else []), t.ONE, *arguments, *free]) for var in rest]
        for chosen in islice(product(*choices), MAX_INSTANCES // max(len(partial), 1) + 1):
            yield dict(known) | dict(zip(rest, chosen, strict=True))


def _with_derivatives(fact: t.ForAll, order: int) -> Iterator[Statement]:
    """An identity that holds on an open set can be differentiated there."""
    yield fact.body
    match fact.body:
        case t.Compare(left, "=", right) if applications(fact.body):
            for var in fact.variables:
                if var.kind == "real" and all(is_open(part, var) for part in t.conjuncts(fact.domain)):
                    smooth = t.all_of([smoothness(left, var), smoothness(right, var)])
                    # The domain itself may say that the sides are smooth, as t > 0 does of t^r.
                    is_smooth = set(t.conjuncts(smooth)) <= set(t.conjuncts(fact.domain))
                    if is_smooth and not any(isinstance(node, t.Guarded) for node in t.walk(fact)):
                        once = t.Compare(derivative(left, var), "=", derivative(right, var))
                        yield from _with_derivatives(replace(fact, body=once), order - 1) if order > 1 else [once]


def is_open(statement: Statement, var: Var) -> bool:
    """Whether it stays true when `var` moves a little."""
    match statement:
        case t.Compare(left, "<" | ">" | "!=", right):
            return smoothness(left, var) == smoothness(right, var) == t.TRUE
    return var not in t.free_variables(statement)
