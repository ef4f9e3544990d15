"""Splits a `solve` line at its words: `x, y as x^*, y^*: x maximises E subject to S; S`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from symbolic.latex.errors import ReadError
from symbolic.latex.syntax import Syntax
from symbolic.tree import Span


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\\(?:text[a-z]*|mbox)\s*\{{\s*(?:{pattern})\s*\}}|(?<![\w\\])(?:{pattern})(?![\w^'])")


_AS, _COLON, _SEMICOLON = _words("as"), re.compile(r"(?<!\\):"), re.compile(r"(?<!\\);")
_VERB, _SUBJECT_TO = _words("(?:max|min)imi[sz]es?"), _words(r"subject\s+to|s\.\s?t\.")
_AT, _EQUALS = _words("at"), re.compile("=")
_FORM = "write `solve x as x^*: x maximises E subject to S`"


class Text(NamedTuple):
    text: str
    offset: int

    @property
    def span(self) -> Span:
        return Span(self.offset, self.offset + len(self.text))

    def split(self, sign: re.Pattern[str]) -> Iterator[Text]:
        """At each sign that stands in no braces."""
        start = 0
        for match in sign.finditer(self.text):
            before = re.sub(r"\\[{}]", "", self.text[: match.start()])
            if before.count("{") == before.count("}"):
                yield Text(self.text[start : match.start()], self.offset + start)
                start = match.end()
        yield Text(self.text[start:], self.offset + start)


def outline(line: Text) -> tuple[Text, Text, Text]:
    """The unknowns, their names and the conditions."""
    head, *rest = line.split(_COLON)
    unknowns, *names = head.split(_AS)
    if not rest or len(names) != 1:
        raise ReadError(line.span, f"the line lacks its `{'as' if rest else ':'}`", _FORM)
    return unknowns, names[0], Text(line.text[rest[0].offset - line.offset :], rest[0].offset)


def expression_and_point(line: Text) -> tuple[Text, Text | None]:
    """Of an `evaluate` line. An `at` that no equation follows is a product."""
    parts = list(line.split(_AT))
    for before, after in reversed(list(pairwise(parts))):
        if len(list(after.split(_EQUALS))) > 1:
            point = Text(line.text[after.offset - line.offset :], after.offset)
            return Text(line.text[: before.span.end - line.offset], line.offset), point
    return line, None


def conditions(written: Text, parse: Callable[[Text], Syntax]) -> Iterator[Syntax]:
    parts = list(written.split(_SEMICOLON))
    for part in parts[:-1] if len(parts) > 1 and not parts[-1].text.strip() else parts:
        chosen, *rest = part.split(_VERB)
        if not rest:
            if len(list(part.split(_SUBJECT_TO))) > 1:
                raise ReadError(part.span, "`subject to` follows no `maximises` or `minimises`", _FORM)
            yield parse(part)
            continue
        objective, *constraint = rest[0].split(_SUBJECT_TO)
        if len(rest) > 1 or len(constraint) > 1:
            raise ReadError(part.span, "two choices stand in one condition", "put a semicolon between them")
        sense = "max" if "maximi" in part.text[len(chosen.text) : objective.offset - part.offset] else "min"
        yield Syntax("optimal", tuple(map(parse, (chosen, objective, *constraint))), sense, part.span)
