"""The argument signatures of `\\NewDocumentCommand`, and the tests on arguments that its bodies make."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from symbolic.latex.errors import ReadError
from symbolic.latex.lexemes import Lexeme, Stream, spelled
from symbolic.latex.vocabulary import commands

DEFINERS = commands("NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand DeclareDocumentCommand")

_ABSENT, _PRESENT = r"\NoValue", r"\BooleanTrue"
_FENCES = {"o": "[]", "g": "{}"}
# For each test: whether it asks that the argument be given, and its branches.
_TESTS = {
    rf"\If{question}{branches}": (question != "NoValue", branches)
    for question in ("NoValue", "Value", "Boolean")
    for branches in ("T", "F", "TF")
}


class Parameter(NamedTuple):
    """Mandatory if it has no `opener`; a flag such as a star if it has no `closer`."""

    opener: str = ""
    closer: str = ""
    default: Sequence[Lexeme] | None = None


def signature(specification: Sequence[Lexeme], definer: Lexeme) -> list[Parameter]:
    stream, found = Stream(specification), []
    while stream:
        letter = stream.take().text
        kind = letter.lower()
        if kind == "m":
            found.append(Parameter())
        elif kind in ("s", "t"):
            found.append(Parameter("*" if kind == "s" else spelled(stream.argument(definer))))
        elif kind in ("o", "g", "d", "r"):
            fences = _FENCES.get(kind) or [spelled(stream.argument(definer)) for _ in range(2)]
            found.append(Parameter(fences[0], fences[1], stream.argument(definer) if letter.isupper() else None))
        elif kind not in ("+", "!"):
            raise ReadError(definer.span, f"arguments of type `{letter}` are not read", r"use `\newcommand`")
    return found


def argument(parameter: Parameter, use: Lexeme, stream: Stream) -> Sequence[Lexeme]:
    if not parameter.opener:
        return stream.argument(use)
    if stream.peek() != parameter.opener:
        default = [use._replace(text=_ABSENT)] if parameter.default is None else parameter.default
        return [part._replace(span=use.span) for part in default]
    if parameter.closer:
        return stream.enclosed(parameter.opener, parameter.closer)
    return [stream.take()._replace(text=_PRESENT)]


def decided(body: Sequence[Lexeme]) -> list[Lexeme]:
    """The body with each test replaced by the branch that it takes."""
    stream, kept = Stream(body), []
    while stream:
        lexeme = stream.take()
        if lexeme.text not in _TESTS:
            kept.append(lexeme)
            continue
        wanted, names = _TESTS[lexeme.text]
        given = spelled(stream.argument(lexeme)) != _ABSENT
        branches = {name: stream.argument(lexeme) for name in names}
        stream.put_back(branches.get("T" if given == wanted else "F", []))
    return kept
