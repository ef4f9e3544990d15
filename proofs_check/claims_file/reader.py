"""Reads a whole claims text: its sections, ids and remarks, and who is told of each line that cannot be read."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import get_args

from proofs_check.claims_file.entries import Entry, parse_line
from proofs_check.claims_file.lines import CHECKS, KEYWORDS, MACRO, REMARKS, ClaimsText, Line
from proofs_check.claims_file.scopes import ScopeReader
from proofs_check.claims_file.shared import SharedLines
from proofs_check.records.claim import Item, Unreadable
from proofs_check.records.verdict import Coverage, Gravity, Source
from symbolic.latex.errors import ReadError
from symbolic.latex.macros import Macros


class FileReader:
    """A section with no id that matches `only` is not read with the shared lines, and its claims are `Unreadable`."""

    def __init__(self, document: ClaimsText, only: str = "*") -> None:
        self._document, self._only = document, only
        self._items: dict[int, Item] = {}
        self._ids: dict[str, int] = {}
        self._broken: dict[int, tuple[Entry, ReadError]] = {}
        self._reported: set[int] = set()

    def read(self, lines: Sequence[Line]) -> list[Item]:
        """One item for each claim, and one for each broken line that no claim has reported."""
        folder, macros = Path(self._document.file).parent, Macros()
        sections: list[list[Line]] = [[]]
        for line in lines:
            sections += [[]] if line.keyword == "section" else []
            sections[-1].append(line)
        shared = [parse_line(line, macros, folder) for line in sections[0]]
        # A shared line may rely on each section's declarations, so it is read alone only if a claim needs that.
        if len(sections) == 1 or any(entry.line.keyword in CHECKS for entry in shared):
            self._scope(ScopeReader(shared, self._blame), shared)
        shared = [e for e in shared if sections[1:] and (e.line.keyword not in CHECKS or e.line.fault)]
        reads_all, above = self._is_wanted(shared), SharedLines(shared, self._blame)
        for section in sections[1:]:
            own_macros = macros.copy()
            own = [parse_line(line, own_macros, folder) for line in section]
            if reads_all or self._is_wanted(own):
                self._scope(above.under(own), own)
            else:
                left_out = ReadError(section[0].span, "the section is left out", "choose one of its ids")
                own = [replace(e, fault=left_out) if e.line.keyword in CHECKS else e for e in own]
                self._scope(ScopeReader(own, self._blame), own)
        for entry, fault in self._broken.values():
            line = entry.line
            if fault.span.start not in self._reported or line.keyword not in (*KEYWORDS, MACRO):
                number = self._document.line_of(line.start)
                text = " ".join(self._document.text[line.start : line.span.end].split())
                source = Source(f"line-{number}", text, self._document.file, number)
                self._items[line.start] = Unreadable(source, self._document.describe(fault))
        return [self._items[start] for start in sorted(self._items)]

    def _is_wanted(self, entries: Sequence[Entry]) -> bool:
        ids = (entry.id or f"line-{self._document.line_of(entry.line.start)}" for entry in entries)
        return any(fnmatchcase(name, self._only) for name in ids)

    def _scope(self, scope: ScopeReader, own: Sequence[Entry]) -> None:
        remarks: dict[str, str] = {}
        _check_remarks(own)
        for entry in own:
            keyword = entry.line.keyword
            if keyword in ("section", *REMARKS) and not entry.fault:
                earlier = remarks.get("note", "") if keyword == "note" else ""
                remarks[keyword] = f"{earlier} {entry.line.words}".strip()
            if keyword not in CHECKS:
                scope.take(entry)
                continue
            self._items[entry.line.start] = self._item(scope, entry, remarks)
            remarks = {name: text for name, text in remarks.items() if name in ("section", "place", "result")}

    def _blame(self, entry: Entry, fault: ReadError) -> None:
        self._broken.setdefault(entry.line.start, (entry, fault))

    def _item(self, scope: ScopeReader, entry: Entry, remarks: dict[str, str]) -> Item:
        line, document = entry.line, self._document
        number = document.line_of(line.start)
        covers: Coverage = remarks.get("covers", "statement").lower()  # type: ignore[assignment]
        source = Source(
            entry.id or f"line-{number}",
            entry.statement,
            document.file,
            number,
            line.keyword == "erratum",
            remarks.get("section", ""),
            remarks.get("place", ""),
            covers,
            remarks.get("note", ""),
            result=remarks.get("result", ""),
            gravity=remarks.get("gravity", "").lower(),  # type: ignore[arg-type]
        )
        try:
            first = self._ids.setdefault(source.id, number)
            item = scope.read(entry, source)
            if first != number:
                raise ReadError(line.span, f"the id `{source.id}` is already used on line {first}", "choose another")
        except ReadError as fault:
            self._reported.add(fault.span.start)
            return Unreadable(source, document.describe(fault))
        return item


def _check_remarks(entries: Sequence[Entry]) -> None:
    """Gives its fault to each remark that says nothing definite, or that would land on the wrong claim."""
    next_check = ""
    for entry in reversed(entries):
        keyword, words, span = entry.line.keyword, entry.line.words.lower(), entry.line.span
        if keyword in CHECKS:
            next_check = keyword
        elif entry.fault:
            continue
        elif keyword == "covers" and words not in get_args(Coverage):
            entry.fault = ReadError(span, "`covers` is unclear", "write statement, step or instances")
        elif keyword == "gravity" and words not in get_args(Gravity):
            entry.fault = ReadError(span, "`gravity` is unclear", "write result, proof, typo or edge")
        elif keyword == "gravity" and next_check != "erratum":
            entry.fault = ReadError(span, "no erratum follows this `gravity`", "put it above the `erratum` line")
        elif keyword == "result" and not words:
            entry.fault = ReadError(span, "the result has no title", "write one, as in `result Proposition 2`")
