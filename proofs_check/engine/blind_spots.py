"""Trials say nothing of a region in which the claim has no known value, such as the corners of a solved family."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.engine.attempt import facts_of
from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.base import NORMAL, QUICK
from symbolic import tree as t
from symbolic.chance import at_outcome
from symbolic.domain import side_conditions
from symbolic.tree import Problem, Statement


def may_have_blind_spot(problem: Problem, ladder: ProverLadder, effort: int) -> bool:
    """Unless it is shown to have none. A kink, or the edge of a region, does not count."""
    needed = side_conditions(at_outcome(problem.target))
    if all(exact for _, exact in needed):
        return False
    known = ladder.prepare(facts_of(problem.assumptions, problem.target))
    for condition, exact in needed:
        if found := ladder.establish(known, condition, QUICK):
            known = found[0]
        elif exact or ladder.establish(known, _with_its_edge(condition), min(effort, NORMAL)):
            known = ladder.prepare((*known, condition))
        else:
            return True
    return False


def _with_its_edge(condition: Statement) -> Statement:
    match condition:
        case t.Compare(_, "<" | ">" | "<=" | ">=" as op):
            return replace(condition, op="<=" if op[0] == "<" else ">=")
        case t.And(args):
            return t.all_of(map(_with_its_edge, args))
        case t.Or(args) if t.TRUE not in (wider := [*map(_with_its_edge, args)]):
            return t.any_of(wider)
        case t.Implies(premise, conclusion) if (inner := _with_its_edge(conclusion)) != t.TRUE:
            return t.Implies(premise, inner)
        case t.ForAll(body=body) if (inner := _with_its_edge(body)) != t.TRUE:
            return replace(condition, body=inner)
    return t.TRUE
