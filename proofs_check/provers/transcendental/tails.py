"""The range of a lone variable is cut into a compact core, which suits subdivision, and tails, which suit limits."""

from __future__ import annotations

from fractions import Fraction
from itertools import pairwise

from proofs_check.provers.base import NORMAL, Goal, Ladder, Proof
from proofs_check.provers.transcendental import atoms
from proofs_check.provers.transcendental.segments import Axis
from proofs_check.provers.transcendental.setting import Subgoal, normalised, prove_all
from symbolic import tree
from symbolic.tree import Num, compare

METHOD = "a core and its tails"
SCALES = (8, 256)


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    setting, target = normalised(goal, ladder)
    variables = tree.variables_of(target)
    if len(variables) != 1 or not atoms.weight(target) or not setting.is_worth_trying(target):
        return None
    [var] = variables
    bounds = Axis(var, target, setting).bounds
    low, high = (next((b.value for b in bounds[side] if isinstance(b, Num)), None) for side in (1, -1))
    for scale in SCALES:
        cuts = _cuts(low, high, scale)
        ranges = [[compare(var, "<=", cuts[0])], [compare(var, ">=", cuts[-1])]]
        ranges += ([compare(var, ">=", a), compare(var, "<=", b)] for a, b in pairwise(cuts))
        if found := prove_all(Subgoal(setting.assuming(*facts), target, NORMAL) for facts in ranges):
            return setting.proof(METHOD, *found)
    return None


def _cuts(low: Fraction | None, high: Fraction | None, scale: int) -> list[Fraction]:
    near = Fraction(1, scale)
    if low is not None:
        return [low + near, low + scale] if high is None else [low + (high - low) * t for t in (near, 1 - near)]
    return [Fraction(-scale), -near, near, Fraction(scale)] if high is None else [high - scale, high - near]
