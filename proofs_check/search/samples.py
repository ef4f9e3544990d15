"""Points for provers that guess a certificate before they check it."""

from __future__ import annotations

import numpy as np

from numeric.sampling.placing import place
from proofs_check.search.planner import region
from symbolic import tree
from symbolic.tree import Expr, Statement

POINTS_PER_SPREAD = 120
SPREADS = (0.1, 0.4, 1.0, 2.0, 4.0)


class FloatSamples:
    """Floating-point points at which the facts hold."""

    def __init__(self, facts: tuple[Statement, ...], target: Statement) -> None:
        plan = region(facts, tuple(tree.variables_of(target, *facts)))
        spreads = np.repeat(SPREADS, POINTS_PER_SPREAD)
        coordinates = np.random.default_rng(0).normal(size=(len(plan.steps), len(spreads))) * spreads
        self._kept = np.ones(len(spreads), dtype=bool)
        with np.errstate(all="ignore"):
            self._at = place(plan, coordinates, {})
            for fact in facts:
                self._kept &= self._at.truth(fact) != 0 if fact in plan.enforced else self._at.truth(fact) == 1
                if isinstance(fact, tree.Compare) and fact.op == "=":
                    self._kept &= np.abs(self._at.estimate(fact.left - fact.right).value) < 1e-11

    def of(self, expr: Expr) -> np.ndarray:
        with np.errstate(all="ignore"):
            return np.broadcast_to(self._at.estimate(expr).value, self._kept.shape)[self._kept]
