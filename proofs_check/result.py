"""What the referee says of one claim."""

from __future__ import annotations

from dataclasses import dataclass

from proofs_check.verdict import Finding, Source, Verdict


@dataclass(frozen=True)
class Link:
    """One link of a chain."""

    read_as: str
    finding: Finding


@dataclass(frozen=True)
class Repair:
    """A changed statement, or an added assumption, under which the claim gets `verdict`."""

    latex: str
    verdict: Verdict
    edit: str
    is_assumption: bool = False


@dataclass(frozen=True)
class Result:
    """`finding` is that of the worst link. `script` is a claims text that states this claim by itself.

    `derived` is the LaTeX that a `derive` line asked for, and `unneeded` the assumptions that a proof can do without.
    """

    source: Source
    finding: Finding
    read_as: str = ""
    assumptions: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    repairs: tuple[Repair, ...] = ()
    derived: str = ""
    unneeded: tuple[str, ...] | None = None
    script: str = ""
    seconds: float = 0.0

    @property
    def id(self) -> str:
        return self.source.id

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict

    @property
    def witness(self) -> dict[str, str] | None:
        return self.finding.witness

    def status(self, require_proof: bool = False) -> int:
        """The exit status that this result alone would give."""
        verdict = self.verdict
        if verdict is Verdict.ERROR:
            return 2
        if self.source.erratum:
            return 0 if verdict is Verdict.REFUTED else 1
        if verdict in (Verdict.REFUTED, Verdict.VACUOUS, Verdict.MISMATCH):
            return 1
        unproved = require_proof and verdict in (Verdict.CONDITIONAL, Verdict.SUPPORTED)
        return 3 if verdict is Verdict.UNDECIDED or unproved else 0
