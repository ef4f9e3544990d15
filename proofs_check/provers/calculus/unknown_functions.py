"""Where an unknown function is known to have a value.

Its domain may end anywhere, as that of ln(c - b) does at b. It is continuous where it has a value, and smooth in the
interior of those points. A point at which it has a derivative lies in that interior.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from proofs_check.provers.calculus.setting import RangeFacts, at, moves
from proofs_check.provers.structure.universal import is_open
from symbolic import tree
from symbolic.domain import conditions
from symbolic.tree import Call, Compare, Expr, Node, Statement, Var


class _Use(NamedTuple):
    """The call has a value wherever its `variables` meet the `premises`."""

    call: Call
    variables: tuple[Var, ...] = ()
    premises: tuple[Statement, ...] = ()


def values_used(node: Node) -> list[Statement]:
    """That the calls which the node evaluates have values. A claim is about those functions for which they do."""
    calls = (use.call for use in _uses(node) if use == _Use(use.call))
    return [tree.Defined(call) for call in calls if not conditions(call)]


def has_value(call: Call, setting: RangeFacts) -> bool:
    """A derivative has one only in the interior, so it is continuous there too."""
    if any(call.orders):
        return all(is_interior(call, position, setting) for position, order in enumerate(call.orders) if order)
    return any(_covers(use, call, setting) for use in _known(call, setting))


def is_interior(call: Call, position: int, setting: RangeFacts) -> bool:
    """Whether the function has values on both sides of the call's argument at this position."""
    for use in _known(call, setting):
        arg = use.call.args[position]
        if use.call.orders[position]:
            if _covers(use, call, setting):
                return True
        elif isinstance(arg, Var) and arg in use.variables and arg.kind == "real" and use.call.args.count(arg) == 1:
            strict = tuple(_strictly(premise, arg) for premise in use.premises)
            if all(is_open(p, arg) for p in strict) and _covers(use._replace(premises=strict), call, setting):
                return True
    return False


def reaches(expr: Expr, var: Var, end: Expr, setting: RangeFacts) -> bool:
    """Whether the unknown functions may be evaluated at an end of a range of integration.

    A function is taken to have values on the whole closed range, unless an assumption confines it to a domain.
    """
    for call in (node for node in tree.walk(expr) if isinstance(node, Call) and moves(node, var)):
        confined = any(use.variables and use.premises for use in _known(call, setting))
        if confined and not has_value(at(call, var, end), setting):
            return False
    return True


def _known(call: Call, setting: RangeFacts) -> Iterator[_Use]:
    for fact in setting.facts:
        yield from (use for use in _uses(fact) if use.call.name == call.name and len(use.call.args) == len(call.args))


def _uses(node: Node) -> Iterator[_Use]:
    match node:
        case tree.ForAll(_, domain, inner) | tree.Shape(_, inner, domain=domain) | tree.Implies(domain, inner):
            for call, variables, premises in _uses(inner):
                yield _Use(call, (*tree.bound_variables(node), *variables), (*tree.conjuncts(domain), *premises))
        case tree.Cases() | tree.Moment() | tree.Guarded(exact=False):
            pass
        case Compare(left, _, right) if {left, right} & {tree.INFINITY, -tree.INFINITY}:
            pass
        case _ if not tree.bound_variables(node):
            yield from [_Use(node)] if isinstance(node, Call) else []
            for child in node.children:
                yield from _uses(child)


def _covers(use: _Use, call: Call, setting: RangeFacts) -> bool:
    pairs = list(zip(use.call.args, call.args, strict=True))
    values = {own: arg for own, arg in pairs if own in use.variables}
    if set(values) != set(use.variables):
        return False
    needed = [tree.IsInteger(values[var]) for var in use.variables if var.kind == "integer"]
    same = [Compare(moved, "=", arg) for own, arg in pairs if (moved := tree.substitute(own, values)) != arg]
    return all(map(setting.shows, (*needed, *same, *(tree.substitute(premise, values) for premise in use.premises))))


def _strictly(premise: Statement, var: Var) -> Statement:
    if isinstance(premise, Compare) and premise.op in ("<=", ">=") and moves(premise, var):
        return replace(premise, op="<" if premise.op == "<=" else ">")
    return premise
