"""What a search may still spend."""

from __future__ import annotations

import math
import time
from random import Random
from typing import NamedTuple

from proofs_check.provers.base import FULL, NORMAL, QUICK
from proofs_check.witness.evidence import Evidence


class Budget(NamedTuple):
    """Counts for one plain problem of typical size. `seconds` of CPU time is only a backstop."""

    points: int
    varieties: int
    cases: int
    samples: int
    generations: int
    reductions: int
    proofs: int
    seconds: float


_BUDGETS = {
    QUICK: Budget(4, 3, 0, 600, 15, 8, 3, 1.0),
    NORMAL: Budget(20, 2, 4, 1200, 10, 3, 1, 1.5),
    FULL: Budget(120, 4, 32, 12000, 300, 64, 8, 4.0),
}
# After a long witness, so many more are shrunk in the hope of a short one.
_SECOND_LOOKS = 5


class Finished(Exception):
    """The search has its answer, or no more time."""


class SearchState:
    """Where witnesses need proofs, only so many are tried as trials, and as many again as counterexamples."""

    def __init__(self, found: Evidence, seed: int, effort: int) -> None:
        self.effort = QUICK if effort <= QUICK else NORMAL if effort <= NORMAL else FULL
        self.quick = self.effort == QUICK
        self.budget = _BUDGETS[self.effort]
        self.opened, self.ladder = found.opened, found.ladder
        self.rng = Random(f"{seed} {self.effort}")
        self.found = found
        self.trials_left, self.refutations_left = self.budget.proofs, self.budget.proofs + 2
        self.witness_size, self.second_looks = math.inf, _SECOND_LOOKS
        self._deadline = time.process_time() + self.budget.seconds

    def is_late(self) -> bool:
        return time.process_time() > self._deadline or not (self.quick or self.ladder.seconds_left())

    def check_time(self) -> None:
        if self.is_late():
            raise Finished

    def doubt(self, reason: str) -> None:
        self.found.doubt = self.found.doubt or reason
