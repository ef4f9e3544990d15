"""Moments: linearity, then what every distribution obeys.

Each expectation is expanded over products of random atoms, and written with their means and covariances as new
variables. These then meet: a covariance matrix has no negative principal minor (Cauchy–Schwarz); what is surely
positive has a positive mean; and a function that lies above its tangent at the mean obeys Jensen's inequality.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement

from proofs_check.provers.base import NORMAL, Goal, Ladder, Proof, proof
from proofs_check.provers.structure.means import Means
from symbolic import tree as t
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.chance import at_outcome, has_finite_moments, is_random, sure_statement, unused_outcome
from symbolic.expand.matrices import written_out
from symbolic.tree import Expr, Op, Statement

MAX_MINOR_BASIS = 5


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    means = Means(goal)
    if not means.covers(goal.target):
        return None
    facts = [means.expanded(fact) for fact in goal.facts if not sure_statement(fact) and means.covers(fact)]
    target = means.expanded(goal.target)
    if found := ladder.prove(facts, target):
        return proof("linearity of expectation", found)
    sure = [means.expanded(s) for fact in goal.facts if (s := sure_statement(fact)) and means.covers(s)]
    products = means.products()
    # Each step sees the facts that the one before it added.
    for method, learn in (
        ("Cauchy–Schwarz and positivity of expectation", _positivity),
        ("Jensen's inequality", _jensen),
    ):
        facts += list(learn(means, products, facts, sure, ladder))
        if found := ladder.prove(facts, target, ladder.effort):
            return proof(method, found)
        if ladder.effort < NORMAL:
            break
    return None


def _positivity(
    means: Means, products: list[Expr], facts: list[Statement], sure: list[Statement], ladder: Ladder
) -> Iterator[Statement]:
    basis, whole = means.basis()[:MAX_MINOR_BASIS], list(means.arguments)
    spread = [expr for expr in means.spread if has_finite_moments(expr)]
    groups = [group for size in (1, 2, 3) for group in combinations(basis, size) if size < 3 or len(basis) == 3]
    for group in dict.fromkeys([*groups, *combinations(spread, 1), *combinations(spread, 2)]):
        minor = written_out(
            t.apply("det", t.Matrix(tuple(tuple(means.covariance(a, b) for b in group) for a in group)))
        )
        assert isinstance(minor, Expr)
        yield t.compare(minor, ">=")

    margins = [s.left - s.right for s in sure if isinstance(s, t.Compare) and s.op != "!="]
    margins = [margin for margin in margins if has_finite_moments(margin)]
    pairs = [a * b for a, b in combinations_with_replacement(margins, 2)] if len(margins) <= 4 else []
    equal = [(s.left - s.right) * other for s in sure if isinstance(s, t.Compare) and s.op == "=" for other in basis]
    outcome = unused_outcome(*facts, *sure, *products, *whole)
    known = [*facts, *(at_outcome(s, outcome) for s in sure)]
    for expr in dict.fromkeys([*products, *whole, *margins, *pairs, *filter(has_finite_moments, equal)]):
        ops: Sequence[Op] = ("=", ">", "<", ">=", "<=")
        if op := next((op for op in ops if ladder.prove(known, t.compare(at_outcome(expr, outcome), op))), None):
            yield t.compare(means.mean(expr), op)


def _jensen(
    means: Means, products: list[Expr], facts: list[Statement], sure: list[Statement], ladder: Ladder
) -> Iterator[Statement]:
    outcome = unused_outcome(*facts, *sure, *products)
    known = [*facts, *(at_outcome(s, outcome) for s in sure)]
    for expr in products:
        randoms = [var for var in t.variables_of(expr) if is_random(var)]
        if expr in randoms or any(isinstance(node, t.Indexed) for node in t.walk(expr)):
            continue
        centre = {var: means.mean(var) for var in randoms}
        at_centre = t.substitute(expr, centre)
        # Any slope will do, since its term has mean 0; the tangent's is only the likeliest to work.
        slopes = [t.substitute(derivative(expr, var), centre) for var in randoms]
        tangent = at_centre + t.add(*(m * (var - centre[var]) for m, var in zip(slopes, randoms, strict=True)))
        ops: Sequence[Op] = (">=", "<=")
        for op in ops:
            above = at_outcome(t.compare(expr, op, tangent), outcome)
            if _convex_kink(expr, op) or (ladder.plausible(known, above) and ladder.prove(known, above, NORMAL)):
                yield t.compare(means.mean(expr), op, at_centre)
                if len(randoms) == 1:
                    yield from _strict_jensen(means, expr, randoms[0], op, above, known, outcome, ladder)


def _strict_jensen(
    means: Means, expr: Expr, var: t.Var, op: Op, above: t.Compare, known: list[Statement], outcome: int, ladder: Ladder
) -> Iterator[Statement]:
    strict: Op = ">" if op == ">=" else "<"
    off_centre = t.compare(at_outcome(var, outcome), "!=", means.mean(var))
    if ladder.prove([*known, off_centre], t.Compare(above.left, strict, above.right), NORMAL):
        at_centre = t.substitute(expr, {var: means.mean(var)})
        yield t.Implies(t.compare(means.covariance(var, var), ">"), t.compare(means.mean(expr), strict, at_centre))


def _convex_kink(expr: Expr, op: Op) -> bool:
    """`|·|` and `max` of linear functions are convex, and `min` is concave, though they may have no tangent."""
    if not isinstance(expr, t.Apply) or expr.function not in (("abs", "max") if op == ">=" else ("min",)):
        return False
    randoms = [var for var in t.variables_of(expr) if is_random(var)]
    return all(
        smoothness(arg, var) == t.TRUE and not is_random(derivative(arg, var)) for arg in expr.args for var in randoms
    )
