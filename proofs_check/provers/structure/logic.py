"""Takes the target's connectives apart."""

from __future__ import annotations

from collections.abc import Iterable

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from symbolic import tree as t
from symbolic.domain import conditions
from symbolic.tree import Statement


def prove_each(
    goals: Iterable[tuple[Iterable[Statement], Statement]], ladder: Ladder, method: str = ""
) -> Proof | None:
    parts = []
    for facts, target in goals:
        if not (part := ladder.prove(facts, target, ladder.effort)):
            return None
        parts.append(part)
    return proof(method, *parts)


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    facts = goal.facts
    match goal.target:
        case t.And(args):
            return prove_each(((facts, arg) for arg in args), ladder)
        case t.Implies(premise, conclusion):
            return _conclude((*facts, premise), conclusion, ladder)
        case t.Iff(left, right):
            return prove_each([(facts, t.Implies(left, right)), (facts, t.Implies(right, left))], ladder)
        case t.ForAll(variables, domain, body):
            renamed = _renamed(variables, goal)
            return _conclude((*facts, t.substitute(domain, renamed)), t.substitute(body, renamed), ladder)
        case t.Not(t.Implies(premise, conclusion)):
            return prove_each([(facts, premise), ((*facts, premise), t.negate(conclusion))], ladder)
        case t.Not(arg) if not isinstance(opposite := t.negate(arg), t.Not):
            return ladder.prove(facts, opposite, ladder.effort)
        case t.Defined(expr) if goal.target not in (needed := conditions(expr)):
            return ladder.prove(facts, t.all_of(needed), ladder.effort)
    return None


def _conclude(facts: tuple[Statement, ...], target: Statement, ladder: Ladder) -> Proof | None:
    """A premise that cannot hold settles the matter too, even if the target is then undefined."""
    return ladder.prove(facts, target, ladder.effort) or ladder.prove(facts, t.FALSE)


def _renamed(variables: tuple[t.Var, ...], goal: Goal) -> dict[t.Var, t.Var]:
    taken = {var.name for var in t.variables_of(*goal.facts)}
    renamed: dict[t.Var, t.Var] = {}
    for var in variables:
        if var.name in taken:
            renamed[var] = t.fresh(var, goal.target, *goal.facts, *renamed.values())
    return renamed
