r"""Splits what stands below `\sum` or `\prod`: `i=1`, `i`, `i, j`, `j \ne i`, `j=1, j \ne i` or `1 \le i \le n`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from symbolic.latex.errors import ReadError
from symbolic.latex.lexemes import Lexeme

_RELATIONS = frozenset({"=", "<", ">", r"\ne", r"\le", r"\ge", r"\in", r"\notin"})
_DEPTH = dict.fromkeys(("{", "(", "[", r"\{"), 1) | dict.fromkeys(("}", ")", "]", r"\}"), -1)


class Range(NamedTuple):
    """A part that is not written is empty."""

    variable: Sequence[Lexeme]
    lower: Sequence[Lexeme] = ()
    upper: Sequence[Lexeme] = ()
    condition: Sequence[Lexeme] = ()


def split_at(lexemes: Sequence[Lexeme], signs: Sequence[str] | frozenset[str]) -> list[list[Lexeme]]:
    """At each sign that stands in no brackets."""
    parts: list[list[Lexeme]] = [[]]
    depth = 0
    for lexeme in lexemes:
        depth += _DEPTH.get(lexeme.text, 0)
        if lexeme.text in signs and not depth:
            parts.append([])
        else:
            parts[-1].append(lexeme)
    return parts


def ranges(command: Lexeme, below: Sequence[Lexeme], above: Sequence[Lexeme]) -> list[Range]:
    """One for each index, the outermost first."""
    unclear = ReadError(
        command.span,
        "the index and both bounds are needed",
        rf"write `{command.text}_{{i=1}}^{{n}}`, or `{command.text}_i` after `index i = 1, \dots, n`",
    )
    found: list[Range] = []
    tests: list[list[Lexeme]] = []
    for item in split_at(below, (",", "\\\\", ":")):
        sides, signs = split_at(item, _RELATIONS), [x.text for x in item if x.text in _RELATIONS]
        if not all(sides) or (not found and {r"\in", r"\notin"} & set(signs)):
            raise unclear
        if not signs and tests and tests[-1][1:2] and tests[-1][1].text == r"\ne":
            tests.append([*tests[-1][:2], *item])
        elif not signs and not tests and not any(one.lower for one in found):
            found.append(Range(item))
        elif not signs:
            raise unclear
        elif signs == ["="] and above and not tests and not any(one.lower for one in found):
            found = [Range(name, sides[1], above) for name in (*(one.variable for one in found), sides[0])]
        elif found:
            tests.append(item)
        elif signs == [r"\le", r"\le"] and not above:
            found.append(Range(sides[1], sides[0], sides[2]))
        elif len(signs) == 1 and signs != ["="]:
            found.append(Range(sides[0]))
            tests.append(item)
        else:
            raise unclear
    condition = [lexeme for test in tests for lexeme in (command._replace(text="and"), *test)][1:]
    found[-1] = found[-1]._replace(condition=condition)
    return [one._replace(upper=one.upper or above) for one in found]
