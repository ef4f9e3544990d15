"""Uses an assumed shape: by its definition, and on an open domain by the weak sign that it gives a derivative."""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.structure.universal import is_open
from symbolic import tree
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.tree import TRUE, Shape, Statement, compare


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not any(isinstance(fact, Shape) for fact in goal.facts):
        return None
    facts = [new for fact in goal.facts for new in (_consequences(fact) if isinstance(fact, Shape) else [fact])]
    found = ladder.prove(facts, goal.target, ladder.effort)
    return found and proof("an assumed shape", found)


def _consequences(shape: Shape) -> Iterator[Statement]:
    yield shape.pointwise()
    var, slope, smooth = shape.var, shape.expr, []
    if var.kind != "real" or not all(is_open(part, var) for part in tree.conjuncts(shape.domain)):
        return
    for _ in range(1 if shape.shape in ("increasing", "decreasing") else 2):
        smooth.append(smoothness(slope, var))
        slope = derivative(slope, var)
    sign: Statement = compare(slope, ">=" if shape.shape in ("increasing", "convex") else "<=")
    for premise in reversed([part for part in smooth if part != TRUE]):
        sign = tree.Implies(premise, sign)
    yield tree.ForAll((var,), shape.domain, sign)
