"""What a scan found, for people and programs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from proofs_check.manuscript.places import Box, Notice, Place
from proofs_check.report.document import Card, Code, Document, Math, Row, Tone
from proofs_check.report.reportable import Reportable
from proofs_check.scanner.judging.judge import Status

_TONES: dict[Status, Tone] = {Status.CONFIRMED: "good", Status.SUSPECT: "bad"}


@dataclass(frozen=True)
class Step:
    """One link of one display. `slip_line` is where the repair applies; `assumes` lists signs and nonzero factors."""

    file: str
    line: int
    end_line: int
    status: Status
    read_as: str = ""
    uses: tuple[str, ...] = ()
    repairs: tuple[str, ...] = ()
    assumes: tuple[str, ...] = ()
    message: str = ""
    slip_line: int | None = None
    transcript: str = ""
    page: int | None = None
    box: Box | None = None
    part: str = ""

    @property
    def where(self) -> str:
        return str(Place(self.file, self.slip_line or self.line, self.page, self.box, self.part))

    @property
    def is_unbalanced(self) -> bool:
        return self.message.startswith("unbalanced")

    def rows(self) -> list[Row]:
        rows = [Row("read as", (Math(self.read_as),))] * bool(self.read_as)
        rows += [Row("holds as", (Math(repair),)) for repair in self.repairs]
        rows += [Row("using", (Code(use),)) for use in self.uses]
        return rows + [Row("assuming", (Math(condition),)) for condition in self.assumes]

    def card(self) -> Card:
        rows = (*[Row("note", (self.message,))] * bool(self.message), *self.rows())
        tone = _TONES.get(self.status, "neutral")
        return Card(self.status.value, tone, self.where, self.where, self.file, self.read_as, (self.message,), rows)


@dataclass(frozen=True)
class Scan(Reportable):
    """Iterates over its steps. `notices` tell of what could not be read at all."""

    file: str
    steps: tuple[Step, ...]
    notices: tuple[Notice, ...] = ()
    seed: int = 0

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    @property
    def suspects(self) -> list[Step]:
        return [step for step in self if step.status == Status.SUSPECT]

    @property
    def status(self) -> int:
        """The exit status. A file in which nothing could be read is not approved."""
        return 1 if self.suspects else 2 * all(step.status == Status.NOT_READ for step in self)

    @property
    def summary(self) -> str:
        counts = Counter(step.status for step in self)
        claims = len(self.steps) - counts[Status.NOT_A_CLAIM]
        if not self.steps:
            return "no displayed formula was found, so nothing was checked"
        return (
            f"{counts[Status.SUSPECT]} suspect; {counts[Status.CONFIRMED]} of {claims} steps confirmed "
            f"({counts[Status.CONFIRMED] / max(claims, 1):.0%}); not checked: {counts[Status.NEEDS_CONTEXT]} that need "
            f"context, {counts[Status.NOT_READ]} not read; {counts[Status.NOT_A_CLAIM]} other links claim nothing"
        )

    def data(self) -> dict[str, Any]:
        notices = [{"file": place.file, "line": place.line, "message": message} for place, message in self.notices]
        return {"schema": 1, "steps": [asdict(step) for step in self], "notices": notices, "summary": self.summary}

    def lines(self) -> Iterator[str]:
        yield from (f"{place}: warning: {message}" for place, message in self.notices)
        for step in self:
            if step.status == Status.NOT_READ:
                yield f"{step.where}: {'warning' if step.is_unbalanced else 'not-read'}: {step.message}"
        for step in self.suspects:
            yield f"{step.where}: suspect: {step.message}"
            yield from (f"    {row.label:<9}{''.join(row.pieces)}" for row in step.rows())
        yield f"{self.file}: {self.summary}"

    def document(self) -> Document:
        first = [step for step in self if step.status == Status.SUSPECT or step.is_unbalanced]
        others = [step for step in self if not (step.status == Status.SUSPECT or step.is_unbalanced)]
        notes = tuple(f"{place}: {message}" for place, message in self.notices)
        cards = [tuple(step.card() for step in steps) for steps in (first, others)]
        return Document(f"Scan of {self.file}", self.summary, cards[0], cards[1], self.seed, notes)
