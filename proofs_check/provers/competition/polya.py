"""Pólya (1928): a form that is positive on a simplex, times a high power of the sum of its variables, has no negative
coefficient. With many variables this is far cheaper than splitting by their orderings."""

from __future__ import annotations

from dataclasses import replace

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.polynomial.cones import Cone, Group, cones
from proofs_check.provers.polynomial.inequality import Inequality, holds_by

MAX_POWER = 40
MAX_TERMS = 60_000
TERMS_PER_STEP = 2_000


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    def by_multipliers(inequality: Inequality) -> bool:
        return all(_settles(cone, groups, ladder) for cone, groups in cones(inequality))

    return proof("a Pólya multiplier", trusts=["FLINT"]) if holds_by(by_multipliers, goal) else None


def _settles(cone: Cone, groups: list[Group], ladder: Ladder) -> bool:
    """Where a group's sum is zero, a weak sign follows by continuity, and a strict one is never evident."""
    context = cone.form.context()
    for group in groups * MAX_POWER:
        if cone.is_evident() or len(cone.form) > MAX_TERMS:
            break
        ladder.spend(len(cone.form) // TERMS_PER_STEP)
        cone = replace(cone, form=cone.form * sum(map(context.gen, group)))
    return cone.is_evident()
