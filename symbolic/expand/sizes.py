"""Claims about matrices of unspecified size, at particular sizes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from symbolic import tree as t
from symbolic.expand.errors import ExpansionError
from symbolic.scope import Scope
from symbolic.tree import Statement, Var


def size_variables(statement: Statement, scope: Scope) -> list[Var]:
    """Those of the declared matrices that the claim or an assumption uses."""
    if not any(isinstance(definition.body, t.AnyMatrix) for definition in scope.definitions.values()):
        return []
    equations = (equation for system in scope.implicits for equation in system.equations)
    used = list(scope.parts_used(statement, *scope.assumptions, *equations))
    sizes = t.variables_of(*(node for node in used if isinstance(node, t.AnyMatrix)))
    varied = {var.name for node in used for var in _varied_by(node, scope)}
    for size in (size for size in sizes if size.name in varied):
        raise ExpansionError(f"{size.name} is the size of a matrix, so it cannot take other values; use another name")
    return sizes


def _varied_by(node: t.Node, scope: Scope) -> tuple[Var, ...]:
    if isinstance(node, t.Call) and node.name in scope.definitions:
        return scope.definitions[node.name].parameters
    return node.variables if isinstance(node, t.Derivative) else t.bound_variables(node)


def at_sizes(statement: Statement, scope: Scope, sizes: Mapping[Var, int]) -> tuple[Statement, Scope]:
    """A special case of the claim. The sizes are assumed too, so that a witness shows them."""
    values = {var: t.as_expr(size) for var, size in sizes.items()}
    definitions = {name: replace(old, body=t.substitute(old.body, values)) for name, old in scope.definitions.items()}
    assumed = (*(t.Compare(var, "=", value) for var, value in values.items()), *scope.assumptions)
    return t.substitute(statement, values), replace(scope, assumptions=assumed, definitions=definitions)


def at_witnessed_sizes(statement: Statement, scope: Scope, witness: Mapping[str, str]) -> tuple[Statement, Scope]:
    texts = {var: witness.get(var.name, "") for var in size_variables(statement, scope)}
    return at_sizes(statement, scope, {var: int(text) for var, text in texts.items() if text in list("123456789")})
