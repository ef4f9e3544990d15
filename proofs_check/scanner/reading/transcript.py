"""A tidied formula back as LaTeX, before any interpretation."""

from __future__ import annotations

from collections.abc import Iterable

from proofs_check.manuscript.chains import RELATIONS
from proofs_check.manuscript.tidying import CELL, WORDS
from symbolic.latex.lexemes import Lexeme

_SPELLINGS = {r"\row": r" \\ ", CELL: " & ", r"\brace": "(", r"\endbrace": ")", r"\unreadable": r"\text{?}"}


def transcript(lexemes: Iterable[Lexeme]) -> str:
    pieces: list[str] = []
    tables: list[str] = []
    texts = (lexeme.text for lexeme in lexemes)
    for text in texts:
        if text == r"\table":
            tables.append(next(texts, r"\matrix")[1:].replace("array", "matrix"))
            text = rf"\begin{{{tables[-1]}}}"
        elif text == r"\endtable":
            text = rf"\end{{{tables.pop() if tables else 'matrix'}}}"
        elif text.startswith(WORDS):
            text = rf"\text{{ {text.removeprefix(WORDS)} }}"
        elif text in RELATIONS or text in ("+", "-"):
            text = f" {text} "
        ends_command = bool(pieces) and pieces[-1][:1] == "\\" and pieces[-1][-1].isalpha()
        pieces += [" "] * (ends_command and text[:1].isalnum()) + [_SPELLINGS.get(text, text)]
    return " ".join("".join(pieces).split())
