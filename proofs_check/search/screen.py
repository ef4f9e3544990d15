"""A quick guess at whether a goal is true, so that provers spend no time on false ones. It is never evidence."""

from __future__ import annotations

from functools import lru_cache

from numeric.kernel.witness import PASSES, Witness, examine
from numeric.sampling import sampler
from proofs_check.provers.base import features
from proofs_check.search import planner
from proofs_check.search.logic import needed
from proofs_check.search.points import point
from symbolic import tree as t
from symbolic.tree import Problem, Statement, Var

_OPAQUE = {"Call", "Moment", "Indexed", "random", "ForAll", "Exists", "Shape", "Sum", "Product", "Integral", "Limit"}


@lru_cache(maxsize=256)
def _cloud(facts: tuple[Statement, ...], variables: tuple[Var, ...]) -> sampler.Cloud:
    assumed = tuple(part for fact in facts for part in t.conjuncts(needed(fact)))
    return sampler.Cloud(sampler.Hunt(planner.region(assumed, variables), assumed, t.TRUE))


@lru_cache(maxsize=4096)
def may_hold(facts: tuple[Statement, ...], target: Statement) -> bool:
    if features(target, *facts) & _OPAQUE:
        return True
    cloud = _cloud(facts, tuple(t.variables_of(target, *facts)))
    for coordinates in cloud.meeting(needed(target, False)):
        values = point(cloud.hunt.region, coordinates, 1e-9)
        if values is not None and examine(Problem(facts, target), Witness(values), passes=PASSES[1:2]).refutes:
            return False
    return True
