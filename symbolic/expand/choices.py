"""Writes out solved names and extrema, and hands them to the scope's solver."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, Protocol

from symbolic import tree as t
from symbolic.expand.context import Context
from symbolic.expand.dependence import Dependence, Operator
from symbolic.expand.errors import ExpansionError
from symbolic.expand.matrices import as_number
from symbolic.expand.moments import Moments
from symbolic.scope import Scope
from symbolic.tree import Expr, Node, Var

Choice = t.Solution | t.Extremum


class Expanding(Protocol):
    scope: Scope
    dependence: Dependence
    moments: Moments

    def __call__(self, node: Any, context: Context) -> Any: ...

    def vary(self, operator: Operator, variables: Collection[Var], body: Node, written: Node, inside: Context) -> None:
        """Refuses where it is unclear what else moves."""


def solved(node: Choice, expander: Expanding, context: Context, refuse_moving: Callable[..., None]) -> Expr:
    """The solver learns which names are bound or varied around the node, since the assumptions are not about those."""
    if any(var.kind == "random" for var in node.variables):
        raise ExpansionError("a random variable cannot be chosen or solved for; use a name of its own")
    inner = context.binding({var.name: var for var in node.variables})
    written: tuple[Node, ...] = node.conditions if isinstance(node, t.Solution) else (node.domain, node.body)
    parts = tuple(as_number(expander(part, inner)) for part in written)
    if isinstance(node, t.Solution):
        parts = tuple(p if isinstance(p, t.Optimal) else expander.moments.surely(p, inner) for p in parts)
    for part, before in zip(parts, written, strict=True):
        expander.vary("choice", node.variables, part, before, inner)
        _refuse_no_choice(part)
    refuse_moving(node.variables, *parts)
    if isinstance(node, t.Solution):
        _refuse_assumed(node, expander)
        if absent := [var for var in node.variables if var not in t.variables_of(*parts)]:
            raise ExpansionError(f"no condition holds the unknown {absent[0].name}; give it one, or leave it out")
        expanded: Choice = replace(node, conditions=parts)
    else:
        if any(isinstance(part, t.Matrix) or t.is_random(part) for part in parts):
            raise ExpansionError(rf"\{node.operator} needs a number that is not random; take its expectation")
        expanded = replace(node, domain=parts[0], body=parts[1])
    solver = expander.scope.solver
    return solver(expanded, context.names, context.moving) if solver else expanded


def _refuse_no_choice(condition: Node) -> None:
    if isinstance(condition, t.Optimal) and t.is_random(condition):
        raise ExpansionError(f"{condition.chosen[0].name} is chosen for a random payoff; take its expectation")


def _refuse_assumed(node: t.Solution, expander: Expanding) -> None:
    scope = expander.scope
    assumed = (*scope.assumptions, *(equation for system in scope.implicits for equation in system.equations))
    for name in sorted({var.name for var in node.variables} & free_names(scope, *assumed)):
        raise ExpansionError(
            f"{name} is an unknown of a `solve` line, but an assumption is about it; "
            "put that under `subject to`, or among the line's conditions"
        )


def free_names(scope: Scope, *nodes: Node) -> set[str]:
    """The free variables of written trees, seen through definitions."""
    done: dict[Node, set[str]] = {}

    def visit(node: Node) -> set[str]:
        if node not in done:
            found = set().union(*map(visit, node.children)) - {var.name for var in t.bound_variables(node)}
            if isinstance(node, Var | t.Call) and (definition := scope.definitions.get(node.name)):
                found |= visit(definition.body) - {parameter.name for parameter in definition.parameters}
            done[node] = found | {var.name for var in t.free_variables(node) if var.name not in scope.definitions}
        return done[node]

    return set().union(*map(visit, nodes))


def has_choices(scope: Scope, *nodes: Node) -> bool:
    """Whether written trees use a solved name or an extremum, at any depth."""
    return any(isinstance(node, Choice) for root in nodes for node in scope.parts_used(root))


def parameters_of(scope: Scope, written: Node) -> list[Var]:
    """Its free names, if it holds a choice. One may drop out of the solution only by what is assumed of it."""
    return list(map(Var, sorted(free_names(scope, written)))) if has_choices(scope, written) else []


def as_solution(node: Choice) -> t.Solution:
    """The line whose solution is the best choice."""
    if isinstance(node, t.Solution):
        return replace(node, position=0)
    choice = t.Optimal(node.variables, node.body, node.domain, "min" if node.operator[-3:] in ("min", "inf") else "max")
    names = (f"{{{name}}}^*" if "^" in name else f"{name}^*" for name in map(t.written_name, node.variables))
    return t.Solution(node.variables, (choice,), 0, tuple(names))


def at_their_arguments(node: t.N, scope: Scope, bound: frozenset[Var] = frozenset()) -> t.N:
    """A line that was too hard for all values of an argument may be easy at the value that the argument now has."""
    if scope.solver is None or not any(isinstance(part, Choice) for part in t.walk(node)) or isinstance(node, Choice):
        return node
    match node:
        case t.Cases((usual, (t.TRUE, (t.Solution() | t.Extremum()) as rest))) if not any(
            var in bound or var.kind == "random" for var in t.free_variables(rest)
        ):
            return t.Cases((usual, (t.TRUE, scope.solver(rest, frozenset(), frozenset()))))  # type: ignore[return-value]
    inner = bound.union(t.bound_variables(node))
    return node.map(lambda child: at_their_arguments(child, scope, inner))
