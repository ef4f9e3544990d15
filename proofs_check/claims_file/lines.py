"""Splits a claims text into lines: a keyword each, with comments removed and continuations joined."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass

from symbolic.latex.errors import ReadError
from symbolic.tree import Span

CHECKS = ("claim", "erratum", "derive", "evaluate")
DECLARATIONS = ("real", "integer", "constant", "function", "random")
REMARKS = ("place", "covers", "note", "result", "gravity")
_OTHERS = ("section", "assume", "let", "solve", "implicit", "independent", "index", "matrix", "paper")
KEYWORDS = (*CHECKS, *DECLARATIONS, *REMARKS, *_OTHERS)
MACRO = "macro"

_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufeff]")
_BREAK = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
_KEYWORD = re.compile(r"\s*([A-Za-z]+)(?![\w^'])(:(?!=))?")
_DEFINER = re.compile(r"\s*\\((re)?newcommand|providecommand|g?def|let|Declare[A-Za-z]+)(?![A-Za-z])")
# A `%` that touches a digit, or follows one and starts no words, is kept, to be refused as a percentage.
_COMMENT = re.compile(r"(\\.)|(?<=\d)(%|[^\S\n]%(?= *(?:$|[,.<>=)]))).*|%.*", re.MULTILINE)
_PROSE = re.compile(r"(?:\b[a-z]{2,},? ){2}[a-z]{2}|^[^=<>\\]*[a-z]{2}[.,;]\s*$")
_CONTINUES = re.compile(
    r"\s*(?:[-+*/=<>&^(,−≤≥]|\\(?:[lg]eq?|neq?|cdot|times|implies|iff|quad)(?![a-z])|(?:and|or|if|for|is)\b)"
)
_OPENS = re.compile(r"\\begin\b|(?<!\\)\\\[|(?<!\\)\{")
_CLOSES = re.compile(r"\\end\b|(?<!\\)\\\]|(?<!\\)\}")


@dataclass
class Line:
    """`keyword` is as written, in lower case, and may be unknown. `text` follows it, and starts at `offset`."""

    keyword: str
    text: str
    offset: int
    start: int
    fault: ReadError | None = None

    @staticmethod
    def opening(row: str, start: int) -> Line:
        """The line that starts with this row of text."""
        first = start + len(row) - len(row.lstrip())
        if _DEFINER.match(row):
            return Line(MACRO, row, start, first)
        keyword = _KEYWORD.match(row)
        if keyword is None:
            return Line("", row, start, first)
        return Line(keyword[1].lower(), row[keyword.end() :], start + keyword.end(), first)

    @property
    def span(self) -> Span:
        return Span(self.start, self.offset + len(self.text))

    @property
    def words(self) -> str:
        return " ".join(self.text.split())


class ClaimsText:
    """A text with its name, which turns offsets into places."""

    def __init__(self, text: str, file: str = "") -> None:
        self.file = file
        self.text = _BREAK.sub("\n", text.removeprefix("\ufeff"))
        self._starts = [0, *(match.end() for match in re.finditer("\n", self.text))]

    def line_of(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def describe(self, error: ReadError) -> str:
        line = self.line_of(error.span.start)
        return f"{self.file or '<text>'}:{line}:{error.span.start - self._starts[line - 1] + 1}: {error}"

    def lines(self) -> list[Line]:
        written = _INVISIBLE.sub(" ", self.text)
        text = _COMMENT.sub(lambda match: match[1] or (match[2] or "").ljust(len(match[0])), written)
        rows = [(start, row) for start, row in zip(self._starts, text.split("\n"), strict=True) if row.strip()]
        indents = [_indent(self.text[start : start + len(row)]) for start, row in rows]
        margin = min(indents, default=0)
        lines: list[Line] = []
        ends: list[int] = []
        unclosed = 0
        for (start, row), indent in zip(rows, indents, strict=True):
            line = Line.opening(row, start)
            is_known = line.keyword in KEYWORDS or line.keyword == MACRO
            if lines and (indent > margin or (unclosed > 0 and not is_known)):
                ends[-1] = start + len(row)
                if is_known and not (lines[-1].keyword in REMARKS and _is_prose(line)):
                    cause = "this line starts with a keyword, but is indented and so continues the one above"
                    lines[-1].fault = lines[-1].fault or ReadError(line.span, cause, "remove the indent")
            elif lines and _CONTINUES.match(row):
                ends[-1] = start + len(row)
                cause = "this line seems to continue the one above"
                lines[-1].fault = lines[-1].fault or ReadError(line.span, cause, "indent it")
            else:
                lines.append(line)
                ends.append(start + len(row))
                unclosed = 0
            if lines[-1].keyword not in ("section", *REMARKS):
                unclosed += len(_OPENS.findall(row)) - len(_CLOSES.findall(row))
        for line, end in zip(lines, ends, strict=True):
            line.text = text[line.offset : end]
            if line.keyword in ("section", *REMARKS):
                line.text = re.sub(r"(?<![\d\\])%.*", "", written[line.offset : end])
        return lines


def _is_prose(line: Line) -> bool:
    """Whether a row that starts with a keyword reads as the rest of a remark's sentence."""
    untitled = line.keyword == "result" and not re.match(r"\s*[A-Z0-9]", line.text)
    return untitled or bool(_PROSE.search(line.text))


def _indent(row: str) -> int:
    visible = _INVISIBLE.sub("", row)
    return len(visible) - len(visible.lstrip())
