"""Edits that make a claim true by emptying it."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress

from proofs_check.records.claim import Claim
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import Node, Statement


def comparisons(statement: Statement) -> list[t.Compare]:
    found = [link for node in t.walk(statement) for link in getattr(node, "links", [node])]
    return [node for node in found if isinstance(node, t.Compare)]


def leaves(node: Node) -> Counter[Node]:
    return sum(map(leaves, node.children), Counter()) if node.children else Counter([node])


def is_trivial(statement: Statement, claim: Claim) -> bool:
    """It says what was assumed, or that a thing is itself, or has a part that nobody would write."""
    old = set(t.walk(claim.statement))
    assumed = {link for assumption in claim.scope.assumptions for link in comparisons(assumption)}
    assumed |= {t.Compare(link.right, t.MIRRORED[link.op], link.left) for link in assumed}
    if statement in assumed or (t.free_variables(claim.statement) and not t.free_variables(statement)):
        return True
    moving = {*claim.scope.definitions, *(var.name for system in claim.scope.implicits for var in system.unknowns)}
    for node in t.walk(statement):
        if isinstance(node, t.Derivative) and isinstance(node.body, t.Var) and node.body.name not in moving:
            return True
    with suppress(rational.TooLarge, ZeroDivisionError):
        links = set(comparisons(statement)).difference(comparisons(claim.statement))
        new_sides = statement.children != claim.statement.children
        if isinstance(statement, t.Compare) and new_sides and any(_is_reworded(statement, link) for link in assumed):
            return True
        rearranging = is_rearrangement(claim.statement)
        idle = any(_is_idle(node) for node in t.walk(statement) if node not in old)
        return idle or any(_says_nothing(link, rearranging) for link in links)
    return False


def _is_reworded(first: t.Compare, second: t.Compare) -> bool:
    return first.op == second.op and rational.is_zero(first.left - first.right - second.left + second.right)


def is_rearrangement(statement: Statement) -> bool:
    """An equation with the same names and numbers on both sides, laid out otherwise, as in -(x - y) = -x - y."""
    if not (isinstance(statement, t.Compare) and statement.op == "="):
        return False
    return leaves(statement.left) == leaves(statement.right) and _layout(statement.left) != _layout(statement.right)


def _layout(node: Node) -> Counter[tuple[type, type]]:
    return Counter(
        (type(parent), type(child)) for parent in t.walk(node) for child in parent.children if child.children
    )


def _says_nothing(link: t.Compare, rearranging: bool) -> bool:
    if rearranging and is_rearrangement(link):
        return False
    sides = {link.left, link.right}
    if t.ZERO in sides and any(isinstance(side, t.Pow) and side.exponent == t.as_expr(2) for side in sides):
        return True
    return leaves(link.left) == leaves(link.right) and rational.is_zero(link.left - link.right)


def _is_idle(node: Node) -> bool:
    """A term or factor that meets its twin, a factor of 0, a first power, a chain that turns back, an empty range,
    or a shape of a constant."""
    match node:
        case t.Add(parts) | t.Mul(parts) | t.Apply("max" | "min", parts):
            sizes = [part.arg if isinstance(part, t.Neg) else part for part in parts]
            sizes += [part.base for part in parts if isinstance(part, t.Pow) and isinstance(node, t.Mul)]
            return len(set(sizes)) < len(sizes) or (t.ZERO in parts and not isinstance(node, t.Apply))
        case t.Div(top, bottom):
            above, below = (set(getattr(side, "factors", [side])) for side in (top, bottom))
            return top == t.ZERO or bool(above & below)
        case t.Chain(_, ops):
            return {"<", ">"} <= {op[0] for op in ops}
        case t.Pow(_, exponent):
            return exponent in (t.ZERO, t.ONE)
        case t.Sum(_, _, lower, upper) | t.Integral(_, _, lower, upper):
            return lower == upper
        case t.Shape(var, expr):
            return not t.free_variables(expr) or (
                var in t.free_variables(expr) - t.free_variables(rational.normal(expr))
            )
    return False
