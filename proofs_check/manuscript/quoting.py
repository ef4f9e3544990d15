"""What a paper offers to a claims file: its macros, and its displays by label."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from proofs_check.manuscript.chains import RELATIONS, continues
from proofs_check.manuscript.definitions import doubt_about
from proofs_check.manuscript.document import FIXED, Formula, Manuscript
from proofs_check.manuscript.lexing import PARAGRAPH, is_run, signs_of
from proofs_check.manuscript.places import UNREADABLE
from proofs_check.manuscript.tidying import WORDS, tidy
from proofs_check.records.errors import InputError
from symbolic.latex.errors import ReadError
from symbolic.latex.layout import GAP, IGNORED
from symbolic.latex.lexemes import Lexeme, Stream, scan, spelled
from symbolic.latex.macros import Macro, Macros

_ONE_ROW = ("equation", "multline", "displaymath", "dmath", r"\]", "$$")
_SPACE = IGNORED | {GAP, r"\qquad", "&"}
_CONDITION = re.compile(
    rf"\\forall|\\exists|{re.escape(WORDS)}\W*(?:for|if|when(?:ever)?|provided|unless|as|given|s\.?t|su(?:bject|ch)|on)\b"
)


def quote(path: Path, home: Path, macros: Macros) -> None:
    """Adds the paper to `macros`. Each display is read under the definitions that hold where it stands."""
    paper = _read(path, home, macros)
    for name, macro in paper.macros.items():
        if name in FIXED:
            continue
        known, fault = macros.table.get(name), macro.fault
        if macro.doubtful:
            fault = doubt_about(name)
        elif known and not known.means(macro):
            fault = ReadError(None, "the paper defines it in another way", r"use `\renewcommand` below its line")
        default = None if macro.default is None else _as_pasted(macro.default)
        macros.table[name] = replace(macro, body=_as_pasted(macro.body), default=default, fault=fault)
    macros.papers += (path,)


def override(name: str, home: Path, macros: Macros) -> None:
    """The user has defined one of the papers' macros again, and means it for their displays too."""
    macros.overridden |= {name}
    for path in macros.papers:
        _read(path, home, macros)


def _read(path: Path, home: Path, macros: Macros) -> Manuscript:
    paper = Manuscript(path, home, {name: macros.table[name] for name in macros.overridden})
    if paper.lost_preamble:
        raise InputError(f"{paper.lost_preamble.place}: {paper.lost_preamble.message}, and it may define macros")
    seen: set[str] = set()
    for display in _displays(paper.formulas):
        for lexemes, labels in _statements(display):
            for label in labels:
                key = spelled(scan(label))
                twice = ReadError(None, f"the paper has two formulas labelled `{label}`", "paste the one meant")
                macros.formulas[key] = Macro(fault=twice) if key in seen else _quoted(lexemes, display, paper)
                seen.add(key)
    return paper


def _quoted(lexemes: list[Lexeme], display: Formula, paper: Manuscript) -> Macro:
    if display.doubt:
        return Macro(fault=doubt_about(display.doubt))
    if any(lexeme.text == UNREADABLE for lexeme in lexemes):
        where = paper.sources.place(lexemes[0].span.start)
        unread = ReadError(None, f"the formula at {where} could not be read with certainty", "type it in")
        return Macro(fault=display.fault or unread)
    while lexemes and lexemes[-1].text in _SPACE:
        lexemes = lexemes[:-1]
    if spelled(lexemes[-1:]) in (".", ",", ";") and spelled(lexemes[-2:-1]) != r"\right":
        lexemes = lexemes[:-1]
    # What is left unexpanded had LaTeX's own meaning here, whatever the paper makes of it later.
    return Macro([part._replace(typed=True) if part.text in paper.macros else part for part in _as_pasted(lexemes)])


def _displays(formulas: Sequence[Formula]) -> list[Formula]:
    """Each whole again, where `\\intertext` has parted it."""
    found: list[Formula] = []
    for formula in formulas:
        if formula.resumes and found:
            first = found[-1]
            lexemes = [*first.lexemes, *scan(r"\\"), *formula.lexemes]
            found[-1] = replace(first, lexemes=lexemes, doubt=first.doubt or formula.doubt)
        elif formula.displayed:
            found.append(formula)
    return found


def _statements(display: Formula) -> Iterator[tuple[list[Lexeme], list[str]]]:
    lexemes, labels, above = list[Lexeme](), list[str](), list[Lexeme]()
    for row, own in _rows(display):
        tidied = _tidied(row)
        if _stands_apart(tidied, above, lexemes):
            yield lexemes, labels
            lexemes, labels = [], []
        has_signs = any(part.text not in _SPACE for part in row)
        lexemes += [*scan(r"\\"), *row] if lexemes and has_signs else row
        labels += own
        above = tidied if has_signs else above
    yield lexemes, labels


def _tidied(row: list[Lexeme]) -> list[Lexeme]:
    try:
        return tidy(row).lexemes
    except ReadError:
        return row


def _stands_apart(row: list[Lexeme], above: list[Lexeme], statement: list[Lexeme]) -> bool:
    """In doubt it does not: rows that are wrongly joined are refused, but a statement cut short would be checked."""
    before, signs = ([part.text for part in parts if part.text not in _SPACE] for parts in (above, row))
    if continues(above, row) or any(_CONDITION.match(edge) for edge in (before[-1], signs[0])):
        return False
    return before == [r"\vdots"] or UNREADABLE in before or any(part.text in RELATIONS for part in _tidied(statement))


def _rows(display: Formula) -> Iterator[tuple[list[Lexeme], list[str]]]:
    stream, row, labels, depth = Stream(display.lexemes), list[Lexeme](), list[str](), 0
    while stream:
        lexeme = stream.take()
        depth += (lexeme.text in (r"\begin", "{")) - (lexeme.text in (r"\end", "}"))
        try:
            if lexeme.text == r"\label":
                labels.append("".join(" " * part.spaced + part.text for part in stream.argument(lexeme)).strip())
            elif lexeme.text == "\\\\" and not depth and display.closer not in _ONE_ROW:
                stream.skip("*")
                if stream.touching() == "[":
                    stream.optional()
                yield row, labels
                row, labels = [], []
            else:
                row.append(lexeme)
        except ReadError:
            row.append(lexeme._replace(text=UNREADABLE))
    yield row, labels


def _as_pasted(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    """Letters and signs that touch in the paper join into words and digraphs, as they do in a claims file."""
    pasted: list[Lexeme] = []
    signs = [
        sign for part in lexemes for sign in (signs_of(part) if is_run(part) else [part]) if sign.text != PARAGRAPH
    ]
    for is_plain, group in groupby(signs, lambda part: len(part.text) == 1 and not part.typed):
        run = list(group)
        if not is_plain:
            pasted += run
            continue
        text = " " * run[0].spaced + run[0].text
        for before, part in zip(run, run[1:], strict=False):
            touches = before.span == part.span or (
                before.span.end == part.span.start == part.span.end - 1 and _one(before)
            )
            text += " " * (part.spaced or not touches) + part.text
        first, *rest = scan(text) or run
        pasted += [first._replace(spaced=run[0].spaced), *rest]
    return pasted


def _one(lexeme: Lexeme) -> bool:
    """Whether it stands in the source as it is, and did not come from a macro."""
    return lexeme.span.end - lexeme.span.start == 1
