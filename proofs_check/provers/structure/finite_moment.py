"""A moment is finite if its arguments are surely defined, and bounded by a polynomial or continuous on a box."""

from __future__ import annotations

from proofs_check.provers.base import CALCULUS, NORMAL, Goal, Ladder, Proof, features, proof
from symbolic import tree as t
from symbolic.chance import at_any_outcome, at_outcome, is_random, sure_statement
from symbolic.tree import Expr, Statement


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    match goal.target:
        case t.Defined(t.Moment(_, args)):
            sure = [statement for fact in goal.facts if (statement := sure_statement(fact))]
            facts = [fact for fact in goal.facts if not sure_statement(fact)]
            parts = [_on_a_box(arg, facts, sure, ladder) or _small(arg, facts, sure, ladder) for arg in args]
            if all(parts):
                return proof("a bound at every outcome", *filter(None, parts))
    return None


def _small(arg: Expr, facts: list[Statement], sure: list[Statement], ladder: Ladder) -> Proof | None:
    size = t.add(1, *(var**2 for var in t.variables_of(arg) if is_random(var)))
    inside = t.And((t.compare(arg, "<=", size), t.compare(arg, ">=", -size)))
    return ladder.prove(at_any_outcome(facts, sure), at_outcome(inside), min(ladder.effort, NORMAL))


def _on_a_box(arg: Expr, facts: list[Statement], sure: list[Statement], ladder: Ladder) -> Proof | None:
    if features(arg) & {"Cases", "Guarded", "Indexed", "floor", "ceil", *CALCULUS}:
        return None
    bounds = [s for s in sure if isinstance(s, t.Compare)]
    bounds += [t.Compare(s.right, t.MIRRORED[s.op], s.left) for s in bounds]
    box = []
    for var in filter(is_random, t.variables_of(arg)):
        closed: t.Op
        for closed in ("<=", ">="):
            ends = [s.right for s in bounds if s.left == var and s.op in (closed, closed[0]) and not is_random(s.right)]
            if not ends:
                return None
            box += [t.compare(var, closed, end) for end in ends]
    return ladder.prove(at_any_outcome(facts, box), t.Defined(at_outcome(arg)))
