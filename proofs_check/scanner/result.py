"""What a scan found, for people and programs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from proofs_check.inputs.files import write_output
from proofs_check.manuscript.places import Notice
from proofs_check.report import format_of
from proofs_check.report.document import Document
from proofs_check.report.reportable import Reportable
from proofs_check.scanner.status import Status
from proofs_check.scanner.steps import Line, Step


@dataclass(frozen=True, repr=False)
class Scan(Reportable):
    """Iterates over its steps. `notices` tell of what could not be read at all.

    `hunches` are the weaker suspicions, if asked for. It is `incomplete` if nothing could be read in some file.
    """

    file: str
    steps: tuple[Step, ...]
    notices: tuple[Notice, ...] = ()
    seed: int = 0
    hunches: tuple[Step, ...] = ()
    incomplete: bool = False
    layout: tuple[Line, ...] = ()

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    @property
    def suspects(self) -> list[Step]:
        return [step for step in self if step.status == Status.SUSPECT]

    @property
    def status(self) -> int:
        """The exit status. A file in which nothing could be read is not approved."""
        return 1 if self.suspects else 2 * self.incomplete

    @property
    def summary(self) -> str:
        counts = Counter(step.status for step in self)
        claims = len(self.steps) - counts[Status.NOT_A_CLAIM]
        if not self.steps:
            return "no displayed formula was found, so nothing was checked"
        return (
            f"{counts[Status.SUSPECT]} suspect; {counts[Status.CONFIRMED]} of {claims} steps confirmed "
            f"({counts[Status.CONFIRMED] / max(claims, 1):.0%}); not checked: {counts[Status.NEEDS_CONTEXT]} that need "
            f"context, {counts[Status.NOT_READ]} not read; {counts[Status.NOT_A_CLAIM]} more with no claim"
        )

    def data(self) -> dict[str, Any]:
        notices = [{"file": place.file, "line": place.line, "message": message} for place, message in self.notices]
        steps, hunches = ([asdict(step) for step in group] for group in (self.steps, self.hunches))
        return {"schema": 1, "steps": steps, "hunches": hunches, "notices": notices, "summary": self.summary}

    def lines(self) -> Iterator[str]:
        yield from (f"{place}: warning: {message}" for place, message in self.notices)
        named = set()
        for step in self:
            if step.status == Status.NOT_READ:
                yield f"{step.where}: not-read: {step.message}"
            elif step.message.startswith("nothing defines") and step.message not in named:
                named.add(step.message)
                yield f"{step.where}: warning: {step.message}, so no step that holds it is checked"
        for step in (*self.suspects, *self.hunches):
            yield f"{step.where}: {'suspect' if step.status == Status.SUSPECT else 'hunch'}: {step.message}"
            yield from (f"    {row.label:<9}{''.join(row.pieces)}" for row in step.rows())
        yield f"{self.file}: {self.summary}"

    def document(self) -> Document:
        first, others = (*self.suspects, *self.hunches), [step for step in self if step.status != Status.SUSPECT]
        notes = tuple(f"{place}: {message}" for place, message in self.notices)
        cards = [tuple(step.card() for step in steps) for steps in (first, others)]
        return Document(f"Scan of {self.file}", self.summary, cards[0], cards[1], self.seed, notes)

    def render(self, format: str = "text") -> str:
        if format != "html":
            return super().render(format)
        from proofs_check.scanner.page import page

        return page(self.document(), self.layout, self.hunches)

    def save(self, path: Path | str) -> None:
        is_page = format_of(Path(path)) == "html"
        return write_output(Path(path), self.render("html")) if is_page else super().save(path)
