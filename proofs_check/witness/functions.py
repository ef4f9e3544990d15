"""Puts actual functions in for unknown ones."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from symbolic import tree as t
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.domain import conditions
from symbolic.tree import Call, Expr, N, Node, Statement, Var


@dataclass(frozen=True)
class Function:
    parameters: tuple[Var, ...]
    body: Expr

    @property
    def is_explicit(self) -> bool:
        """Whether it is one formula in its own parameters, so that nothing in a claim can move or capture it."""
        unknown = any(isinstance(node, Call | t.Indexed | t.Moment) for node in t.walk(self.body))
        own = {var for var in self.parameters if var.kind == "real"}
        return len(own) == len(self.parameters) and t.free_variables(self.body) <= own and not unknown


def calls(*nodes: Node) -> dict[str, list[Call]]:
    found: dict[str, list[Call]] = {}
    for node in t.walk(*nodes):
        if isinstance(node, Call):
            found.setdefault(node.name, []).append(node)
    return found


@lru_cache(maxsize=1024)
def domain(function: Function) -> Statement:
    """Where the function is smooth. It is taken on one side of a pole only, so that its domain has no gaps."""
    smooth = (smoothness(function.body, parameter) for parameter in function.parameters)
    parts = t.conjuncts(t.all_of([*conditions(function.body), *smooth]))
    return t.all_of(
        t.Compare(part.left, ">", part.right) if isinstance(part, t.Compare) and part.op == "!=" else part
        for part in parts
    )


@lru_cache(maxsize=1024)
def differentiated(body: Expr, parameters: tuple[Var, ...], orders: tuple[int, ...]) -> Expr:
    for parameter, order in zip(parameters, orders, strict=True):
        for _ in range(order):
            body = derivative(body, parameter)
    return body


def instantiated(root: N, functions: Mapping[str, Function]) -> N:
    def actual(node: Node) -> Node:
        if not isinstance(node, Call) or node.name not in functions:
            return node
        function = functions[node.name]
        value = differentiated(function.body, function.parameters, node.orders)
        at = dict(zip(function.parameters, node.args, strict=True))
        defined = [t.Defined(arg) for arg in node.args if conditions(arg)]
        guard = t.all_of([*defined, t.substitute(domain(function), at)])
        return t.substitute(value, at) if guard == t.TRUE else t.Guarded(t.substitute(value, at), guard)

    return t.rewrite(root, actual) if functions else root
