"""A moment is finite if its arguments are surely defined, and bounded by a polynomial or continuous on a box."""

from __future__ import annotations

from proofs_check.provers.base import CALCULUS, NORMAL, QUICK, Goal, Ladder, Proof, features, proof
from symbolic import tree as t
from symbolic.chance import at_outcome, is_random, sure_statement, unused_outcome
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
    return _surely(inside, facts, sure, ladder, min(ladder.effort, NORMAL))


def _surely(
    target: Statement, facts: list[Statement], sure: list[Statement], ladder: Ladder, effort: int = QUICK
) -> Proof | None:
    outcome = unused_outcome(target, *facts, *sure)
    return ladder.prove([*facts, *(at_outcome(s, outcome) for s in sure)], at_outcome(target, outcome), effort)


def _on_a_box(arg: Expr, facts: list[Statement], sure: list[Statement], ladder: Ladder) -> Proof | None:
    if features(arg) & {"Cases", "Guarded", "Indexed", "floor", "ceil", *CALCULUS}:
        return None
    bounds = [s for s in sure if isinstance(s, t.Compare)]
    bounds += [t.Compare(s.right, t.MIRRORED[s.op], s.left) for s in bounds]
    box: list[Statement] = []
    for var in filter(is_random, t.variables_of(arg)):
        closed: t.Op
        for closed in ("<=", ">="):
            ends = [s.right for s in bounds if s.left == var and s.op in (closed, closed[0]) and not is_random(s.right)]
            if not ends:
                return None
            box += [t.compare(var, closed, end) for end in ends]
    calls = [node for node in t.walk(arg) if isinstance(node, t.Call) and is_random(node)]
    is_closed = set(box) <= set(bounds)
    inside = [_where_known(call, facts) or t.Truth(is_closed) for call in calls]
    return _surely(t.all_of([t.Defined(arg), *inside]), facts, box, ladder)


def _where_known(call: t.Call, facts: list[Statement]) -> Statement | None:
    """That the call is within a range over which something is assumed of its function. At the edge it may blow up."""
    ranges = []
    for fact in facts:
        if isinstance(fact, t.ForAll | t.Shape):
            own = t.bound_variables(fact)
            for other in t.walk(fact):
                if isinstance(other, t.Call) and other.name == call.name and own == other.args:
                    ranges.append(t.substitute(fact.domain, dict(zip(other.args, call.args, strict=True))))
    return t.any_of(ranges) if ranges else None
