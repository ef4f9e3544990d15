"""Claims files: plain text to claims, and a claim back to text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from proofs_check.claims_file.lines import CHECKS, KEYWORDS, MACRO, ClaimsText, Line
from proofs_check.claims_file.reader import FileReader
from proofs_check.claims_file.writer import standalone
from proofs_check.inputs.files import MAX_FILE_BYTES, read_text
from proofs_check.records.claim import Claim, Derive, Item, Unreadable
from proofs_check.records.errors import InputError
from symbolic.tree import Expr, Statement

__all__ = ["read_claims", "read_claims_file", "read_expression", "read_single", "read_statement", "standalone"]

# A single claim has no use for these lines, so an assumption may start with such a name.
_PLAIN_WORDS = ("section", "note", "place", "result", "gravity")


def read_claims(text: str, file: str = "", only: str = "*") -> list[Item]:
    """The items in order. Raises `InputError` only if the text as a whole is too large or holds nothing to check."""
    document = _document(text, file)
    items = FileReader(document, only).read(document.lines())
    if not items:
        cause = "has no `claim`, `erratum`, `derive` or `evaluate` line" if text.strip() else "is empty"
        raise InputError(f"{file or '<text>'}: the file {cause}; add a line such as `claim x^2 \\ge 0`")
    return items


def read_claims_file(path: str | Path, only: str = "*") -> list[Item]:
    return read_claims(read_text(path), str(path), only)


def read_single(statement: str, assumptions: Sequence[str] = (), keyword: str = "claim") -> Item:
    """One claim. An assumption may start with a keyword of its own, such as `integer` or `let`."""
    return _read_one(keyword, statement, assumptions)


def read_statement(text: str, variables: Iterable[str] = ()) -> Statement:
    """One statement, with these names declared real."""
    item = _read_formula("claim", text, variables)
    assert isinstance(item, Claim)
    return item.statement


def read_expression(text: str, variables: Iterable[str] = ()) -> Expr:
    """One expression, with these names declared real."""
    item = _read_formula("derive", text, variables)
    if not isinstance(item, Derive) or item.expression is None:
        raise InputError(f"`{text}` is not an expression; write one without `from`")
    return item.expression


def _document(text: str, file: str) -> ClaimsText:
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"{file or '<text>'}: the text is longer than {MAX_FILE_BYTES // 10**6} MB; split it")
    return ClaimsText(text, file)


def _read_formula(keyword: str, text: str, variables: Iterable[str]) -> Item:
    item = _read_one(keyword, text, [f"real {name}" for name in variables])
    if isinstance(item, Unreadable):
        raise InputError(f"cannot read `{text}`: {item.message.split(': ', 1)[1]}")
    return item


def _read_one(keyword: str, statement: str, assumptions: Sequence[str]) -> Item:
    """Each text is exactly one line, with no comment in it, so that none can hide or add another."""
    texts = [re.sub(r"\s", " ", text) for text in (*assumptions, statement)]
    document = _document("\n".join(texts), "")
    lines, start = [], 0
    for text in texts[:-1]:
        line = Line.opening(text, start)
        has_keyword = line.keyword in (*KEYWORDS, MACRO) and line.keyword not in (*CHECKS, *_PLAIN_WORDS)
        lines.append(line if has_keyword else Line("assume", text, start, start))
        start += len(text) + 1
    lines.append(Line(keyword, texts[-1], start, start))
    items = FileReader(document).read(lines)
    broken = next((item for item in items if isinstance(item, Unreadable)), None)
    source = replace(items[-1].source, id=re.sub(r"^line-\d+$", "claim", items[-1].source.id), line=1)
    if broken is None:
        return replace(items[-1], source=source)
    number, rest = broken.message.split(":", 2)[1:]
    return Unreadable(source, f"{'<statement>:1' if int(number) == len(texts) else f'<assumption>:{number}'}:{rest}")
