"""What was found of one link, small enough to send from a worker."""

from __future__ import annotations

from dataclasses import dataclass

from proofs_check.scanner.status import Status

FROM_A_SUSPECT = "it follows only from a suspect line"
REPAIRED = "as repaired"


@dataclass(frozen=True)
class Outcome:
    """`uses` pairs the number of each premise's link with what was done to it.

    `marked` is the step and its repair with the changed part in `\\mark{…}`, and `offset` is where that part stands.
    """

    number: int
    status: Status
    read_as: str = ""
    message: str = ""
    uses: tuple[tuple[int, str], ...] = ()
    repairs: tuple[str, ...] = ()
    assumes: tuple[str, ...] = ()
    counterexample: tuple[str, ...] = ()
    marked: tuple[str, ...] = ()
    offset: int | None = None
    hunch: bool = False
    claim: str | None = None

    def without(self, suspects: set[int]) -> Outcome:
        """Not confirmed, if it rests on one of these links as it was written."""
        if self.status != Status.CONFIRMED or suspects.isdisjoint(n for n, how in self.uses if REPAIRED not in how):
            return self
        return Outcome(self.number, Status.NEEDS_CONTEXT, self.read_as, FROM_A_SUSPECT, claim=self.claim)

    @property
    def firm(self) -> Outcome:
        """Without what is only a hunch."""
        return Outcome(self.number, self.status, self.read_as, claim=self.claim) if self.hunch else self
