"""The engine's ladder, for the scan's small questions. Loading NumPy or z3 would take longer than all of them."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from random import Random

from numeric.kernel.evaluator import Outcome
from numeric.kernel.witness import PASSES, Witness, examine
from proofs_check.engine.ladder import Facts, ProverLadder
from proofs_check.provers.base import features
from symbolic import tree as t
from symbolic.tree import Statement

TRIES = 64
_WHOLE = [Fraction(n) for n in (0, 1, 1, 2, 3, 5, -1, -2)]
_REAL = [*_WHOLE, Fraction(1, 2), Fraction(1, 3), Fraction(3, 4), Fraction(1, 10), Fraction(-1, 2), Fraction(7, 2)]
_UNSAMPLED = {"Call", "Moment", "Indexed", "ForAll", "Exists", "Shape", "Sum", "Product", "Integral", "Limit"}


class LightLadder(ProverLadder):
    def plausible(self, facts: Iterable[Statement], target: Statement) -> bool:
        given = tuple(facts)
        found = _holds_at_plain_points(given, target)
        return super().plausible(given, target) if found is None else found


@lru_cache(maxsize=1 << 12)
def _holds_at_plain_points(facts: Facts, target: Statement) -> bool | None:
    """None if no small fractions meet the facts. A target that is undefined where they hold has no proof either."""
    if features(target, *facts) & _UNSAMPLED:
        return True
    random, variables, problem = Random(0), t.variables_of(target, *facts), t.Problem(facts, target)
    is_met = False
    for _ in range(TRIES):
        values = {var: random.choice(_WHOLE if var.kind == "integer" else _REAL) for var in variables}
        found = examine(problem, Witness(values), passes=PASSES[:1])
        if found.feasible and Outcome.TRUE not in found.target:
            return False
        is_met |= found.feasible
    return True if is_met else None
