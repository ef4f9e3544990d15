"""One step of a manuscript, as users see it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from proofs_check.manuscript.places import Box, Place
from proofs_check.report.document import Card, Code, Math, Row, Tone
from proofs_check.scanner.status import Status

_TONES: dict[Status, Tone] = {Status.CONFIRMED: "good", Status.SUSPECT: "bad"}


@dataclass(frozen=True)
class Step:
    """One link of one display. `slip_line` is where the repair applies; `assumes` lists what is taken for granted."""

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
    counterexample: tuple[str, ...] = ()
    in_prose: bool = False

    @property
    def where(self) -> str:
        return str(Place(self.file, self.slip_line or self.line, self.page, self.box, self.part))

    def rows(self) -> list[Row]:
        rows = [Row("read as", (Math(self.read_as),))] if self.read_as else [Row("written", (Math(self.transcript),))]
        rows += [Row("fails at", (Math(", ".join(self.counterexample)),))] * bool(self.counterexample)
        rows += [Row("holds as", (Math(repair),)) for repair in self.repairs]
        rows += [Row("using", (Code(use),)) for use in self.uses]
        return rows + [Row("assuming", (Math(condition),)) for condition in self.assumes]

    def card(self) -> Card:
        rows = (*[Row("note", (self.message,))] * bool(self.message), *self.rows())
        tone = _TONES.get(self.status, "neutral")
        return Card(
            self.status.value,
            tone,
            self.where,
            self.where,
            self.file,
            self.read_as or self.transcript,
            (self.message,),
            rows,
        )


class Line(NamedTuple):
    """A step as it is set on the page, or an equation in prose that one rests on. `premises` are anchors.

    In `formula` and `repair`, the changed part stands in `\\mark{…}`.
    """

    anchor: str
    display: str
    title: str
    where: str
    label: str
    formula: str
    continues: bool = False
    step: Step | None = None
    repair: str = ""
    premises: tuple[str, ...] = ()
