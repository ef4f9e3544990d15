"""Reads the lines above the first section once, for all the sections under which they read the same.

How a line is read depends on the table of names, which a whole scope settles. So a section may go on from the shared
lines only if it changes nothing in that table that bears on them. Any other section reads them again.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from proofs_check.claims_file.entries import Entry
from proofs_check.claims_file.lines import DECLARATIONS
from proofs_check.claims_file.scopes import ScopeReader
from symbolic.latex.errors import ReadError
from symbolic.latex.names import Names
from symbolic.latex.symbols import Symbol
from symbolic.latex.syntax import Syntax

Blame = Callable[[Entry, ReadError], None]

_LETTER = re.compile(r"\\[A-Za-z]+|[^\W\d_]|'")
_QUANTIFIERS = ("for all", "every", "exists")
# A name in these is only ever spared a refusal, so they may grow.
_SPARING = ("factors", "letters", "exponents", "separate", "closing", "zeroth_bases")


class SharedLines:
    def __init__(self, entries: Sequence[Entry], blame: Blame) -> None:
        self._entries, self._blame = entries, blame
        symbols = [symbol for entry in entries for symbol in _symbols(entry)]
        texts = (text for s in symbols for text in (s.name, s.raised, *(piece.text for piece in s.outer)))
        self._letters = {letter for text in texts for letter in _LETTER.findall(text)}
        bodies = (entry.body for entry in entries if entry.body)
        self._quantified = [body for body in bodies if any(part.kind in _QUANTIFIERS for part in _parts(body))]
        self._read: dict[object, ScopeReader | None] = {}

    def under(self, own: Sequence[Entry]) -> ScopeReader:
        """The reader of a section's scope, which has taken the shared lines."""
        declared = [entry for entry in own if self._declares(entry)]
        key = tuple((e.line.keyword, h.symbol.name, *(p.name for p in h.parameters)) for e in declared for h in e.heads)
        if self._entries and not any(entry.line.keyword == "index" for entry in own):
            if key not in self._read:
                self._read[key] = self._faultless(declared)
            if base := self._read[key]:
                scope = base.with_lines([e for e in own if not self._declares(e)], self._blame)
                if scope and self._read_alike(base.names, scope.names):
                    return scope
        return self._taken(ScopeReader([*self._entries, *own], self._blame))

    def _taken(self, scope: ScopeReader) -> ScopeReader:
        for entry in self._entries:
            scope.take(entry)
        return scope

    def _faultless(self, declared: Sequence[Entry]) -> ScopeReader | None:
        faults: list[ReadError] = []
        scope = self._taken(ScopeReader([*self._entries, *declared], lambda _, fault: faults.append(fault)))
        return None if faults or scope.has_conflicts else scope

    def _declares(self, entry: Entry) -> bool:
        """Whether it is a plain declaration that may bear on the shared lines."""
        is_plain = entry.line.keyword in DECLARATIONS and not (entry.law or entry.fault)
        return is_plain and (entry.line.keyword == "random" or any(self._bears(h.symbol.stem) for h in entry.heads))

    def _bears(self, name: Any) -> bool:
        """Of a name, or of a family."""
        return not self._letters.isdisjoint(_LETTER.findall(name if isinstance(name, str) else name[0]))

    def _read_alike(self, before: Names, after: Names) -> bool:
        for table, old in vars(before).items():
            new = getattr(after, table)
            if table in _SPARING:
                changed = old - new
            elif old == new or table == "symbols" or (table == "labels" and not before.indices):
                continue
            elif table == "extents":
                changed = [name for name in self._bound_in_one_line(before) if old[name] != new[name]]
            elif table == "meanings":
                added = [new[name] for name in new.keys() - old.keys()]
                if not old.items() <= new.items() or any(meaning.kind == "random" for meaning in added):
                    return False
                changed = [meaning.symbol.stem for meaning in added]
            elif isinstance(old, bool) or (table == "primed" and "'" in self._letters):
                return False
            else:
                changed = old ^ new if isinstance(old, set) else [k for k in {*old, *new} if old.get(k) != new.get(k)]
            if any(map(self._bears, changed)):
                return False
        return True

    def _bound_in_one_line(self, names: Names) -> Iterator[str]:
        """A quantifier may bind a second name if that stands nowhere else."""
        for body in self._quantified:
            for name in {names.settle(part.value).name for part in _parts(body) if part.kind == "name"}:
                start, end = names.extents.get(name, (-1, -1))
                if body.span.start <= start and end <= body.span.end:
                    yield name


def _parts(syntax: Syntax) -> Iterator[Syntax]:
    yield syntax
    for part in syntax.parts:
        yield from _parts(part)


def _symbols(entry: Entry) -> Iterator[Symbol]:
    for head in (*entry.heads, *entry.unknowns, *entry.others):
        yield from (head.symbol, *head.parameters)
    yield from (part.value for part in (_parts(entry.body) if entry.body else ()) if isinstance(part.value, Symbol))
