"""A quick guess at whether a goal is true, so that provers spend no time on false ones. It is never evidence."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from numeric.kernel.witness import PASSES, Witness, examine
from proofs_check.provers.base import features
from proofs_check.search import planner
from proofs_check.search.logic import needed
from proofs_check.search.points import Values, point
from symbolic import tree as t
from symbolic.tree import Expr, Problem, Statement, Var

if TYPE_CHECKING:
    from numeric.sampling.sampler import Cloud

_OPAQUE = {"Call", "Moment", "Indexed", "random", "ForAll", "Exists", "Shape", "Sum", "Product", "Integral", "Limit"}


@lru_cache(maxsize=256)
def _cloud(facts: tuple[Statement, ...], variables: tuple[Var, ...]) -> Cloud:
    from numeric.sampling.sampler import Cloud, Hunt

    assumed = tuple(part for fact in facts for part in t.conjuncts(needed(fact)))
    return Cloud(Hunt(planner.region(assumed, variables), assumed, t.TRUE))


def suspects(facts: tuple[Statement, ...], target: Statement) -> Iterator[Values]:
    """A few points at which the facts seem to hold and the target to fail."""
    if not features(target, *facts) & _OPAQUE:
        cloud = _cloud(facts, tuple(t.variables_of(target, *facts)))
        found = (point(cloud.hunt.region, at, 1e-9) for at in cloud.meeting(needed(target, False)))
        yield from (values for values in found if values is not None)


def may_vanish(facts: tuple[Statement, ...], expr: Expr) -> bool:
    """False if the expression seems to keep one sign wherever the facts hold."""
    return bool(features(expr, *facts) & _OPAQUE) or not _cloud(
        facts, tuple(t.variables_of(expr, *facts))
    ).keeps_its_sign(expr)


@lru_cache(maxsize=4096)
def may_hold(facts: tuple[Statement, ...], target: Statement) -> bool:
    problem = Problem(facts, target)
    return not any(examine(problem, Witness(at), passes=PASSES[1:2]).refutes for at in suspects(facts, target))
