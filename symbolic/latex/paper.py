"""What a LaTeX document offers to formulas quoted from it: its macros, and its displays by label."""

from __future__ import annotations

import re
from collections.abc import Iterator

from symbolic.latex.errors import ReadError
from symbolic.latex.layout import DISPLAYS
from symbolic.latex.lexemes import Lexeme, scan, spelled
from symbolic.latex.macros import Macro, Macros

_COMMENT = re.compile(r"(\\.)|%.*")
_EDGE = re.compile(rf"\\(begin|end)\s*\{{({'|'.join(DISPLAYS)})\*?\}}|(?<!\\)\\([\[\]])")
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_ROW_SIGN = re.compile(r"\\begin\b|\\end\b|\\\\(?:\[[^\]\[]{1,20}\])?|\\.|[{}]")
_CONTINUATION = re.compile(
    r"(?:[\s&]|\\[,;!]|\\q?quad|\\nonumber|\\notag|\\label\{[^{}]*\}|\{\})*"
    r"(?:[-+=<>/]|\\(?:[lg]eq?|[lg]eqslant|neq?|equiv|approx|cdot|times)(?![a-z]))"
)
_ONE_ROW = ("equation", "multline", "displaymath", "math", None)


def without_comments(text: str) -> str:
    """Comments become spaces, so that offsets stay as they are."""
    return _COMMENT.sub(lambda match: match[1] or " " * len(match[0]), text)


def learn_paper(text: str, macros: Macros) -> None:
    text = without_comments(text)
    macros.learn(text)
    seen: set[str] = set()
    for formula in _formulas(text):
        for label in _LABEL.findall(formula):
            key = spelled(scan(label))
            twice = ReadError(None, f"the paper has two formulas labelled `{label}`", "paste the one meant")
            macros.formulas[key] = Macro(fault=twice) if key in seen else Macro(_without_closing_stop(formula))
            seen.add(key)


def _without_closing_stop(formula: str) -> list[Lexeme]:
    return scan(re.sub(r"(?<!\\)(?<!\\right)[.,;](\s|\\nonumber|\\notag)*$", "", _LABEL.sub(" ", formula)))


def _formulas(text: str) -> Iterator[str]:
    opening = None
    for edge in _EDGE.finditer(text):
        if edge[1] == "begin" or edge[3] == "[":
            opening = edge
        elif opening:
            body = text[opening.end() : edge.start()]
            body = re.sub(r"^\s*\{\d+\}", "", body) if opening[2] == "alignat" else body
            yield from [body] if opening[2] in _ONE_ROW else _chains(body)
            opening = None


def _chains(display: str) -> Iterator[str]:
    """A row belongs with the one above it if it starts with a relation or an operator."""
    start = depth = 0
    for sign in _ROW_SIGN.finditer(display):
        depth += (sign[0] in (r"\begin", "{")) - (sign[0] in (r"\end", "}"))
        if not depth and sign[0].startswith("\\\\") and not _CONTINUATION.match(display, sign.end()):
            yield display[start : sign.start()]
            start = sign.end()
    yield display[start:]
