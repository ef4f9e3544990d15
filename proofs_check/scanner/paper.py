"""One manuscript, read into links, and its outcomes as steps."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from proofs_check.manuscript.document import Manuscript
from proofs_check.manuscript.formats import FORMATS
from proofs_check.records.errors import InputError
from proofs_check.scanner import checks
from proofs_check.scanner.checks.remark import Remark
from proofs_check.scanner.outcome import Outcome
from proofs_check.scanner.reading.linking import notation_of, read_links
from proofs_check.scanner.reading.links import Link
from proofs_check.scanner.reading.roles import Roles
from proofs_check.scanner.reading.statements import statements
from proofs_check.scanner.status import Status
from proofs_check.scanner.steps import Step


class Paper:
    def __init__(self, path: Path, manuscript: Manuscript | None = None) -> None:
        manuscript = manuscript or Manuscript(path)
        self.path, self.sources, self.notices = path, manuscript.sources, tuple(manuscript.notices)
        found = list(statements(manuscript.formulas, manuscript.closing_words))
        prose = [*(formula.before.text for formula in manuscript.formulas), manuscript.closing_words]
        notation = notation_of(found, prose)
        self.links = read_links(found, notation, Roles(found, prose))
        self._unchecked, self._notation, self._remarks = found, notation, list[Remark]()
        if all(link.aside for link in self.links) and path.is_file() and path.suffix.lower() not in (*FORMATS, ".zip"):
            remedy = "run `proofs-check check` on it" if path.suffix == ".claims" else "give a .tex or .md file"
            raise InputError(f"{path} holds no displayed formula to scan; {remedy}")

    def check(self) -> None:
        """Makes the checks that need no algebra. They can wait until the workers have been given the parts."""
        self._remarks += checks.remarks(self._unchecked, self._notation) if self._unchecked else []
        self._unchecked = []

    def merged(self, outcomes: Iterable[Outcome]) -> list[Outcome]:
        """In order, with the checks' remarks. Of two outcomes for a link, the one that says more counts."""
        found: dict[int, Outcome] = {}
        for each in outcomes:
            found[each.number] = max(each, found.get(each.number, each), key=_weight)
        self.check()
        for remark in self._remarks:
            holders = [link for link in self.links if link.span.start <= remark.offset <= link.span.end]
            # A stray bracket may stand in a part of the display that is no link.
            before = [link for link in self.links if link.span.start <= remark.offset and not remark.symbol]
            for link in holders[:1] or before[-1:]:
                known = found.get(link.number, Outcome(link.number, Status.NEEDS_CONTEXT))
                found[link.number] = _remarked(known, remark, link)
        return [found[number] for number in sorted(found)]

    def step(self, found: Outcome) -> Step:
        link, sources = self.links[found.number], self.sources
        start, end = sources.extent(link.span.start, link.span.end + 1), sources.place(link.span.end)
        end_line = end.line if (end.file, end.part) == (start.file, start.part) else start.line
        slip_line = None if found.offset is None else min(sources.place(found.offset).line, end_line)
        return Step(
            start.file,
            start.line,
            end_line,
            found.status,
            found.read_as,
            tuple(self._use(self.links[number], how) for number, how in found.uses),
            found.repairs,
            found.assumes,
            found.message,
            slip_line or None,
            link.transcript,
            start.page,
            start.box,
            start.part,
            found.counterexample,
            link.aside,
        )

    def _use(self, premise: Link, how: str) -> str:
        label = "".join(f" ({label})" for label in premise.labels[-1:])
        return f"{self.sources.place(premise.span.start)}{label}{', ' * bool(how)}{how}"


def _weight(found: Outcome) -> int:
    return 3 if found.status == Status.SUSPECT else 2 if found.status == Status.CONFIRMED else found.hunch


def _remarked(known: Outcome, remark: Remark, link: Link) -> Outcome:
    if _weight(known) > remark.sure:
        return known
    marked = link.transcript.replace(remark.symbol, rf"\mark{{{remark.symbol}}}")
    is_unique = bool(remark.symbol) and len(remark.symbol) > 1 and link.transcript.count(remark.symbol) == 1
    plain = Outcome(link.number, Status.SUSPECT if remark.sure else known.status, known.read_as, remark.message)
    return replace(plain, marked=(marked,) * is_unique, offset=remark.offset, hunch=not remark.sure, claim=known.claim)
