"""Monotonicity and convexity from the sign of a derivative.

A function that is continuous on an interval, with a derivative of one weak sign inside it, is monotone; strictly so if
the derivative vanishes on no interval, as it would have to with all the higher ones. The second derivative does the
same for convexity. A max or min of smooth functions has at each point the one-sided derivatives of pieces that are
active there, so for monotonicity each piece is asked only where it is active.
"""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.provers.base import NORMAL, Goal, Ladder, Proof, proof
from proofs_check.provers.calculus.continuity import continuous
from proofs_check.provers.calculus.hull import hull, working_facts
from proofs_check.provers.calculus.setting import RangeFacts, moves
from symbolic import tree
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.tree import FALSE, Apply, Compare, Expr, Statement, Var, compare

MAX_PIECES = 8
HIGHER_DERIVATIVES = 3


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not isinstance(shape := goal.target, tree.Shape):
        return None
    setting = RangeFacts(working_facts(goal), ladder, effort=min(ladder.effort, NORMAL))
    var, expr, closed, interior = hull(shape, setting)
    if not continuous(expr, var, closed):
        return None
    monotone = shape.shape in ("increasing", "decreasing")
    pieces = list(_pieces(expr, var)) if monotone else [((), expr)]
    if len(pieces) > MAX_PIECES:
        return None
    signs = []
    for active, piece in pieces:
        where = interior.given(*active)
        if active and where.shows(FALSE):
            continue
        slope = _derivative(piece, var, where, 1 if monotone else 2)
        signed = slope and (slope if shape.shape in ("increasing", "convex") else -slope)
        if not (found := signed and _positive(signed, var, where, shape.strict)):
            return None
        signs.append(found)
    return proof(f"the sign of the {'' if monotone else 'second '}derivative", *signs, setting.proof(""))


def _derivative(expr: Expr, var: Var, where: RangeFacts, order: int = 1) -> Expr | None:
    for _ in range(order):
        if not where.shows(smoothness(expr, var)):
            return None
        expr = derivative(expr, var)
    return expr


def _positive(slope: Expr, var: Var, where: RangeFacts, strict: bool) -> Proof | None:
    ladder = where.ladder
    if strict and (found := ladder.prove(where.facts, compare(slope, ">"), ladder.effort)):
        return found
    weak = ladder.prove(where.facts, compare(slope, ">="), ladder.effort)
    if not strict or not weak:
        return weak
    flat = where.given(compare(slope, "="))
    higher: Expr | None = slope
    for _ in range(HIGHER_DERIVATIVES):
        if not (higher := higher and _derivative(higher, var, where)):
            return None
        if (flat := flat.given(compare(higher, "="))).shows(FALSE):
            return weak
    return None


def _pieces(expr: Expr, var: Var) -> Iterator[tuple[tuple[Statement, ...], Expr]]:
    """Smooth formulas, each with closed conditions under which it is the expression. They cover every point."""
    kink = _innermost_kink(expr, var)
    if kink is None:
        yield (), expr
        return
    for active, value in _branches(kink):
        for others, piece in _pieces(tree.substitute(expr, {kink: value}), var):
            yield (*active, *others), piece


def _innermost_kink(node: tree.Node, var: Var) -> Expr | None:
    if tree.bound_variables(node) or not moves(node, var):
        return None
    if isinstance(node, tree.Cases):
        return node if len(node.branches) == 2 and isinstance(node.branches[0][0], Compare) else None
    inner = next(filter(None, (_innermost_kink(child, var) for child in node.children)), None)
    return inner or (node if isinstance(node, Apply) and node.function in ("abs", "max", "min") else None)


def _branches(kink: Expr) -> Iterator[tuple[list[Statement], Expr]]:
    if isinstance(kink, tree.Cases):
        # The whole has been shown continuous, so a piece that holds on one side of the edge holds on it too.
        (test, first), (_, second) = kink.branches
        for side, value in ((test, first), (tree.negate(test), second)):
            assert isinstance(side, Compare)
            weak = {"<": "<=", ">": ">=", "!=": None}.get(side.op, side.op)
            yield [Compare(side.left, weak, side.right)] if weak else [], value  # type: ignore[arg-type]
        return
    assert isinstance(kink, Apply)
    options = (kink.args[0], -kink.args[0]) if kink.function == "abs" else kink.args
    for best in options:
        yield (
            [compare(best, "<=" if kink.function == "min" else ">=", other) for other in options if other != best],
            best,
        )
