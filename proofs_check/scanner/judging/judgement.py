"""What was found of one link."""

from __future__ import annotations

from dataclasses import dataclass

from proofs_check.scanner.judging.deduction import Support
from proofs_check.scanner.judging.slips import Slip
from proofs_check.scanner.reading.links import Link, Reading
from proofs_check.scanner.status import Status

AGREES = "it agrees with the line at which its proof arrives"


@dataclass(frozen=True)
class Judgement:
    """A `hunch` is a suspicion too weak for an alarm. `sibling` is a link that this one should match and does not."""

    link: Link
    status: Status
    reading: Reading
    message: str = ""
    support: Support = Support()
    slip: Slip | None = None
    hunch: bool = False
    sibling: Link | None = None
    counterexample: tuple[str, ...] = ()
