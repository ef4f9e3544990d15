"""The implicit function theorem: where F(x, a) = 0 and F_x is invertible, dx/da = -F_x⁻¹ F_a."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from symbolic import tree as t
from symbolic.tree import Expr, Statement, Var


def determinant(rows: Sequence[Sequence[Expr]]) -> Expr:
    if not rows:
        return t.ONE
    minors = ((n, [[*row[:n], *row[n + 1 :]] for row in rows[1:]]) for n, e in enumerate(rows[0]) if e != t.ZERO)
    return t.add(*((-1) ** n * rows[0][n] * determinant(minor) for n, minor in minors))


def residuals(node: t.Implied) -> list[Expr]:
    return [part.left - part.right for part in t.conjuncts(node.condition) if _is_equation(part, node)]  # type: ignore[attr-defined]


def _is_equation(statement: Statement, node: t.Implied) -> bool:
    is_own = not t.free_variables(statement).isdisjoint(node.variables)
    return is_own and isinstance(statement, t.Compare) and statement.op == "="


def _at_solution(node: t.Implied, part: t.N) -> t.N:
    return t.substitute(part, {var: replace(node, position=n) for n, var in enumerate(node.variables)})


def rate(node: t.Implied, var: Var, derivative: Callable[[Expr, Var], Expr]) -> Expr:
    """By Cramer's rule, for as many equations as unknowns."""
    moved = [var if n == node.position else unknown for n, unknown in enumerate(node.variables)]
    above, below = (
        determinant([[derivative(f, x) for x in by] for f in residuals(node)]) for by in (moved, node.variables)
    )
    return _at_solution(node, t.Div(-above, below))


def needed(
    node: t.Implied,
    var: Var,
    smoothness: Callable[[Expr, Var], Statement],
    steady: Callable[[Statement, Var], Statement],
) -> Iterator[Statement]:
    """The equations are smooth at the solution, and no inequality is tight there."""
    yield t.Truth(len(residuals(node)) == len(node.variables) and all(x.kind == "real" for x in node.variables))
    for moving in (var, *node.variables):
        yield from (_at_solution(node, smoothness(f, moving)) for f in residuals(node))
        bounds = (part for part in t.conjuncts(node.condition) if not _is_equation(part, node))
        # That nothing is better need not last. But then the node is not `unique`, and its rate refutes nothing.
        yield from (_at_solution(node, steady(s, moving)) for s in bounds if node.unique or not isinstance(s, t.Not))
