"""Verdicts, and the record that holds one with its evidence."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

Coverage = Literal["statement", "step", "instances"]
# Gravest first: a conclusion changes or needs a new hypothesis; only a proof fails; a misprint; a boundary case.
Gravity = Literal["result", "proof", "typo", "edge"]


class Verdict(StrEnum):
    """Best first."""

    PROVED = "proved"
    CONDITIONAL = "conditional"
    SUPPORTED = "supported"
    UNCHECKED = "unchecked"
    UNDECIDED = "undecided"
    VACUOUS = "vacuous"
    MISMATCH = "mismatch"
    REFUTED = "refuted"
    ERROR = "error"

    @property
    def badness(self) -> int:
        return list(Verdict).index(self)


# The verdicts under which a claim stands, best first.
HOLDS = (Verdict.PROVED, Verdict.CONDITIONAL, Verdict.SUPPORTED)


@dataclass(frozen=True)
class Source:
    """Where a claim stands and what it says of itself."""

    id: str
    statement: str
    file: str = ""
    line: int = 0
    erratum: bool = False
    section: str = ""
    place: str = ""
    covers: Coverage = "statement"
    note: str = ""
    paper: str = ""
    result: str = ""
    gravity: Gravity | Literal[""] = ""


@dataclass(frozen=True)
class Finding:
    """What a check found. `sides` pairs each side's LaTeX with its value at the witness."""

    verdict: Verdict
    method: str = ""
    message: str = ""
    trusts: tuple[str, ...] = ()
    witness: dict[str, str] | None = None
    sides: tuple[tuple[str, str], ...] = ()
    conditions: tuple[str, ...] = ()
    trials: int = 0
