"""Parses each line by itself, under the macros above it. What its names mean is settled later, for a whole scope."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from proofs_check.claims_file import indices, laws, solve_lines
from proofs_check.claims_file.lines import CHECKS, DECLARATIONS, KEYWORDS, MACRO, REMARKS, Line
from proofs_check.manuscript.quoting import override, quote
from proofs_check.records.errors import InputError
from symbolic.latex.errors import MAX_SYMBOLS, ReadError, too_long
from symbolic.latex.grouping import Head, head
from symbolic.latex.layout import strip_layout
from symbolic.latex.lexemes import Lexeme, Stream, scan
from symbolic.latex.macros import DEFINERS, Macros
from symbolic.latex.syntax import Syntax, parse_tokens
from symbolic.latex.tokens import tokenize

_ID = re.compile(r"\s*([^\s\\$=<>{}|,]+) ?:(?!=)")


@dataclass
class Entry:
    """A line as syntax. `heads` are the names that it declares, defines or solves for; they may outlive a `fault`."""

    line: Line
    id: str = ""
    statement: str = ""
    heads: list[Head] = field(default_factory=list)
    unknowns: list[Head] = field(default_factory=list)
    # The name of a law; and its distribution function, or the variables given on an `independent` line.
    law: str = ""
    others: list[Head] = field(default_factory=list)
    body: Syntax | None = None
    point: Syntax | None = None
    fault: ReadError | None = None


def parse_line(line: Line, macros: Macros, folder: Path) -> Entry:
    entry = Entry(line, fault=line.fault)
    text, offset = line.text, line.offset
    if line.keyword in CHECKS:
        if label := _ID.match(text):
            entry.id, text, offset = label[1], text[label.end() :], offset + label.end()
        entry.statement = " ".join(text.split())
    if entry.fault:
        return entry
    try:
        # Even to count the symbols of such a line would take seconds.
        if len(entry.statement or text) > 8 * MAX_SYMBOLS:
            entry.statement = f"{entry.statement[:200]}…"
            raise too_long(line.span)
        if line.keyword == MACRO:
            _define(scan(text, offset), macros, folder)
        elif line.keyword == "paper":
            _load_paper(line, macros, folder)
        elif line.keyword == "solve":
            _parse_solve(entry, macros)
        elif line.keyword == "evaluate":
            expression, point = solve_lines.expression_and_point(solve_lines.Text(text, offset))
            entry.body, entry.point = _parsed(expression, macros), point and _parsed(point, macros)
        elif line.keyword not in KEYWORDS:
            raise _unknown(line)
        elif line.keyword not in ("section", *REMARKS):
            _parse_formula(entry, scan(text, offset), macros)
    except ReadError as fault:
        entry.fault = fault
    return entry


def likely_keyword(word: str) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(word, KEYWORDS, 1, 0.8)), None)


def _unknown(line: Line) -> ReadError:
    if likely := likely_keyword(line.keyword):
        return ReadError(line.span, f"`{line.keyword}` is not a keyword", f"did you mean `{likely}`?")
    remedy = "start it with `assume`, `let`, `claim` or another keyword, or indent it to continue the line above"
    return ReadError(line.span, "the line starts with no keyword", remedy)


def _define(lexemes: list[Lexeme], macros: Macros, folder: Path) -> None:
    stream = Stream(lexemes)
    while stream:
        if stream.peek() not in DEFINERS:
            raise ReadError(stream.take().span, "this is no part of the macro's definition", "give it its own line")
        replaces = stream.peek() not in (r"\newcommand", r"\providecommand")
        name = macros.define(stream)
        if replaces and macros.papers:
            override(name, folder, macros)


def _load_paper(line: Line, macros: Macros, folder: Path) -> None:
    try:
        quote(folder / line.words.strip('"'), folder, macros)
    except (InputError, OSError, ValueError) as error:
        raise ReadError(
            line.span, str(error), "a paper's path starts from the claims file's folder, which must hold its inputs"
        ) from None


def _parsed(part: solve_lines.Text, macros: Macros) -> Syntax:
    return parse_tokens(tokenize(strip_layout(macros.expand(scan(*part)))), part.span)


def _parse_solve(entry: Entry, macros: Macros) -> None:
    parsed = partial(_parsed, macros=macros)
    unknowns, names, conditions = solve_lines.outline(solve_lines.Text(entry.line.text, entry.line.offset))
    entry.heads = list(map(head, parsed(names).members("list")))
    entry.unknowns = list(map(head, parsed(unknowns).members("list")))
    entry.body = Syntax("solve", tuple(solve_lines.conditions(conditions, parsed)), None, conditions.span)


def _parse_formula(entry: Entry, written: list[Lexeme], macros: Macros) -> None:
    keyword = entry.line.keyword
    try:
        lexemes = strip_layout(macros.expand(written))
    except ReadError:
        if keyword == "let":  # With its name known, a broken definition costs only the claims that use it.
            with suppress(ReadError):
                entry.heads = _heads(strip_layout(macros.expand(_split(written, _DEFINED_AS, entry)[0])), entry)
        raise
    if keyword == "independent":
        members, given = laws.split_given(lexemes)
        entry.heads, entry.others = _heads(members, entry), [] if given is None else _heads(given, entry)
        return
    if keyword == "index":
        names, values = _split(lexemes, ["=", r"\in"], entry)
        entry.heads = _heads(names, entry)
        lexemes = indices.split_range(values, entry.line.span)
    elif keyword == "random" and any(lexeme.text == r"\sim" for lexeme in lexemes):
        names, law = _split(lexemes, [r"\sim"], entry)
        entry.heads = _heads(names, entry)
        entry.law, function, lexemes = laws.split_law(law, entry.line.span)
        entry.others = _heads(function, entry) if entry.law == "on" else []
    elif keyword in DECLARATIONS:
        entry.heads = _heads(lexemes, entry)
        return
    if keyword in _SEPARATORS and (keyword != "derive" or any(lexeme.text == "from" for lexeme in lexemes)):
        before, lexemes = _split(lexemes, _SEPARATORS[keyword], entry)
        entry.heads = _heads(before, entry)
    entry.body = parse_tokens(tokenize(lexemes), entry.line.span)


_DEFINED_AS = ("=", ":=", r"\equiv")
_SEPARATORS = {"let": _DEFINED_AS, "implicit": (":",), "matrix": (":",), "derive": ("from",)}
_FORMS = {
    "matrix": r"matrix X: n \times k",
    "index": r"index i, j = 1, \dots, n",
    "let": "let N = E",
    "implicit": "implicit p(t): S",
    "derive": "derive x, y from S, S",
    "random": r"random X \sim N(0, 1)",
}


def _split(lexemes: list[Lexeme], signs: Sequence[str], entry: Entry) -> tuple[list[Lexeme], list[Lexeme]]:
    depth = 0
    for at, lexeme in enumerate(lexemes):
        depth += (lexeme.text == "{") - (lexeme.text == "}")
        if lexeme.text in signs and not depth:
            return lexemes[:at], lexemes[at + 1 :]
    raise ReadError(entry.line.span, f"the line lacks its `{signs[0]}`", f"write `{_FORMS[entry.line.keyword]}`")


def _heads(lexemes: list[Lexeme], entry: Entry) -> list[Head]:
    heads = [head(part) for part in parse_tokens(tokenize(lexemes), entry.line.span).members("list")]
    if entry.line.keyword == "let" and len(heads) > 1:
        raise ReadError(heads[1].span, "a `let` line defines one name", "give each its own line")
    return heads
