"""A file's LaTeX as lexemes, without comments and verbatim text. A long run of plain prose stays in one piece."""

from __future__ import annotations

import re

from symbolic.latex.lexemes import Lexeme, scan
from symbolic.tree import Span

PARAGRAPH = "\x01"

_BLANK_LINE = re.compile(r"\n(?=[ \t]*\n)")
_UNSET = re.compile(
    r"\\begin\{(verbatim|Verbatim|comment|lstlisting|minted|tikzpicture|filecontents)(\*?)\}.*?(?:\\end\{\1\2\}|\Z)"
    r"|\\verb\*?([^a-zA-Z\s])[^\n]{0,200}?\3|\\(?:url|href)\{[^{}\n]{0,500}\}|(?P<kept>\\[\\%])|%[^\n]*",
    re.DOTALL,
)
_PLAIN = re.compile(r"[^\\${}\[\]#]{40,}")
# The first signs stay apart, since a command before them may take them as arguments.
_HEAD = re.compile(r"(?:\s*+\S){10}\S*+\s++")


def lex(text: str, offset: int) -> list[Lexeme]:
    marked = _BLANK_LINE.sub(PARAGRAPH, text)
    pieces, done = [], 0
    for match in _UNSET.finditer(text):
        if not match["kept"]:
            pieces += [marked[done : match.start()], " " * len(match[0])]
            done = match.end()
    text = "".join([*pieces, marked[done:]])
    lexemes, done = list[Lexeme](), 0
    for plain in _PLAIN.finditer(text):
        if run := _run(text, *plain.span()):
            lexemes += scan(text[done : run.start], offset + done, typed_forms=False)
            lexemes.append(Lexeme(text[run.start : run.end], Span(offset + run.start, offset + run.end)))
            done = run.end
    return lexemes + scan(text[done:], offset + done, typed_forms=False)


def _run(text: str, start: int, end: int) -> Span | None:
    head, last = _HEAD.match(text, start, end), text.rfind(" ", start, end)
    return Span(head.end(), last) if head and head.end() < last and " " in text[head.end() : last] else None


def is_run(lexeme: Lexeme) -> bool:
    return len(lexeme.text) > 1 and " " in lexeme.text and lexeme.text[0] != "\\"


def signs_of(run: Lexeme) -> list[Lexeme]:
    """A run that a macro put in has the span of the macro's use, and so have its signs."""
    signs = scan(run.text, run.span.start, typed_forms=False)
    return signs if run.span.end - run.span.start == len(run.text) else [s._replace(span=run.span) for s in signs]
