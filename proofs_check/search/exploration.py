"""What a search may still spend."""

from __future__ import annotations

import math
from random import Random
from typing import NamedTuple

from numeric.sampling.region import Region
from proofs_check.provers.base import FULL, NORMAL, QUICK
from proofs_check.search.identities import never_holds
from proofs_check.witness.evidence import Evidence
from symbolic.tree import Statement


class Budget(NamedTuple):
    """Counts for one plain problem of typical size. `work` caps them all, in units of about a millisecond."""

    points: int
    varieties: int
    cases: int
    samples: int
    generations: int
    reductions: int
    proofs: int
    work: int


_BUDGETS = {
    QUICK: Budget(4, 3, 0, 600, 15, 8, 3, 1000),
    NORMAL: Budget(20, 2, 4, 1200, 10, 3, 1, 2000),
    FULL: Budget(120, 4, 32, 12000, 300, 64, 8, 5000),
}
# After a proof no trials need be counted, so nearly all the work is in floats.
_AFTER_A_PROOF = _BUDGETS[NORMAL]._replace(points=6)
# After a long witness, so many more are shrunk in the hope of a short one.
_SECOND_LOOKS = 5


class Finished(Exception):
    """The search has its answer, or nothing left to spend."""


class SearchState:
    """Where witnesses need proofs, only so many are tried as trials, and as many again as counterexamples."""

    def __init__(self, found: Evidence, seed: int, effort: int, proved: bool = False) -> None:
        self.effort = QUICK if effort <= QUICK else NORMAL if effort <= NORMAL else FULL
        self.quick = self.effort == QUICK
        self.proved = proved
        self.budget = _AFTER_A_PROOF if proved else _BUDGETS[self.effort]
        self.opened, self.ladder = found.opened, found.ladder
        self.rng = Random(f"{seed} {self.effort}")
        self._seeds, self._generic = Random(f"{seed} {self.effort} floats"), Random(seed)
        self.found = found
        self.trials_left, self.refutations_left = self.budget.proofs, self.budget.proofs + 2
        self.witness_size, self.second_looks = math.inf, _SECOND_LOOKS
        self.work = 0.0

    def next_seed(self) -> int:
        """Apart from the other draws, so that searches share the designs that are made from these."""
        return self._seeds.getrandbits(32)

    def rules_out(self, wanted: Statement, region: Region | None = None) -> bool:
        """Whether an identity shows that no point, or none of the region, is worth a look."""
        return never_holds(wanted, region.solved if region else (), self._generic)

    def is_late(self) -> bool:
        return self.work > self.budget.work or not (self.quick or self.ladder.seconds_left())

    def spend(self, work: float) -> None:
        """Work is estimated from the problem, never timed, so that a slow machine looks as far as a fast one."""
        if self.is_late():
            raise Finished
        self.work += work

    def doubt(self, reason: str) -> None:
        self.found.doubt = self.found.doubt or reason
