"""Compares one expression at two ordered values of a variable, by the sign of its derivative between them.

This takes a variable away, which matters most where the degree is high, as in an annuity over many periods.
"""

from __future__ import annotations

from itertools import permutations

from proofs_check.provers.base import CALCULUS, NORMAL, Goal, Ladder, Proof, features, proof
from proofs_check.provers.polynomial.setting import comparisons
from proofs_check.provers.polynomial.subgoals import by_any
from symbolic import tree
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.tree import Compare, Expr, Op, Var, compare


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    target = goal.target
    if not isinstance(target, Compare) or target.op in ("=", "!=") or features(target) & {"Moment", *CALCULUS}:
        return None
    for first, second, op in (
        (target.left, target.right, target.op),
        (target.right, target.left, tree.MIRRORED[target.op]),
    ):
        own = [
            [v for v in tree.variables_of(a) if v not in tree.free_variables(b)]
            for a, b in permutations((first, second))
        ]
        match own:
            case [[Var(kind="real") as low], [Var(kind="real") as high]] if (
                tree.substitute(first, {low: high}) == second
            ):
                if ordered := ladder.prove(goal.facts, compare(low, "<=" if "=" in op else "<", high)):
                    found = _by_the_slope(first, low, high, tree.MIRRORED[op], goal, ladder)
                    return found and proof("the sign of the derivative", found, Proof(trusts=ordered.trusts))
    return None


def _by_the_slope(expr: Expr, low: Var, high: Var, op: Op, goal: Goal, ladder: Ladder) -> Proof | None:
    """Uses of the ends only those facts that are shown to hold all the way between them."""
    between = tree.fresh(low, goal.target, *goal.facts)
    inside = (*goal.facts, compare(low, "<=", between), compare(between, "<=", high))
    facts = [fact for fact in goal.facts if not tree.free_variables(fact) & {low, high}]
    # The expression's own side conditions are among the facts, and it is cheaper to prove them afresh.
    plain = [f for f in comparisons(goal.facts) if f.op != "!=" and len(tree.free_variables(f) & {low, high}) == 1]
    bounds = [fact for fact in comparisons(inside) if fact.op != "!="]
    kept = []
    for fact in plain:
        moved = tree.substitute(fact, {low: between, high: between})
        if shown := ladder.prove(bounds, moved):
            facts.append(moved)
            kept.append(Proof(trusts=shown.trusts))
    moving = tree.substitute(expr, {low: between})
    needed = [tree.Defined(moving), smoothness(moving, between), compare(derivative(moving, between), op)]
    found = by_any("", facts, [needed], ladder, min(ladder.effort, NORMAL))
    return found and proof("", found, *kept)
