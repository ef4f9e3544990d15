"""Fits a displayed formula to the page. Widths are estimates, in letters of Computer Modern."""

from __future__ import annotations

import re
from collections.abc import Iterator

# What is left of the standard article's line after the indents.
LINE = 54

_TOKEN = re.compile(r"\\(?:left|right)[()\[\]]|\\[A-Za-z]+|\\.|\S")
_INNERMOST = re.compile(r"\\left\(((?:(?!\\left\(|\\right\)).)*?) ?\\right\)")
_WEIGHTS = {
    "+": 2.2,
    "-": 2.2,
    "=": 2.4,
    "(": 0.7,
    ")": 0.7,
    ",": 0.8,
    r"\ln": 1.8,
    r"\exp": 3,
    r"\sum": 3,
    r"\prod": 3,
}
_SCRIPT = 0.75


def is_tall(latex: str) -> bool:
    return bool(re.search(r"\\(frac|int|sum|prod)", latex))


def with_plain_brackets(latex: str) -> str:
    """Brackets stretch only round something tall."""
    while (plain := _INNERMOST.sub(lambda m: m[0] if is_tall(m[1]) else f"({m[1]})", latex)) != latex:
        latex = plain
    return latex


def width(latex: str) -> float:
    return _group(iter(_TOKEN.findall(latex)))


def _group(tokens: Iterator[str]) -> float:
    """Up to the closing brace."""
    return sum(_piece(token, tokens) for token in iter(lambda: next(tokens, "}"), "}"))


def _piece(token: str, tokens: Iterator[str]) -> float:
    if token == "{":
        return _group(tokens)
    if token == r"\frac":
        return 0.5 + max(_piece(next(tokens), tokens) for _ in range(2))
    if token in "^_":
        return _SCRIPT * _piece(next(tokens), tokens)
    if token.startswith((r"\left", r"\right")):
        return 1.4
    return 0 if token in (r"\bar", r"\hat", r"\dot") else _WEIGHTS.get(token, 1.35 if token.isupper() else 1)


def _breaks(latex: str) -> Iterator[tuple[int, int]]:
    """Each place before an operator outside all braces, with the number of brackets that are open there."""
    braces = brackets = 0
    for token in _TOKEN.finditer(latex):
        braces += (token[0] == "{") - (token[0] == "}")
        brackets += (token[0][-1] in "([") - (token[0][-1] in ")]")
        if not braces and token[0] in ("+", "-", "=", r"\big") and latex[: token.start()].rstrip()[-1:] not in "=([":
            yield token.start(), brackets


def broken(latex: str) -> list[str]:
    """Lines that fit, broken inside as few brackets as can be."""
    if width(latex) <= LINE:
        return [latex]
    places, lines, start = list(_breaks(latex)), [], 0
    while width(latex[start:]) > LINE:
        later = [(place, depth, width(latex[start:place])) for place, depth in places if place > start]
        fitting = [(filled < LINE / 3, depth, -place) for place, depth, filled in later if filled <= LINE]
        if not later:
            break
        end = -min(fitting)[2] if fitting else later[0][0]
        lines.append(latex[start:end].rstrip())
        start = end
    return [_balanced(line) for line in (*lines, latex[start:])]


def _balanced(line: str) -> str:
    """A stretched bracket that a break parts from its mate gets an invisible one."""
    unclosed = unopened = 0
    for side in re.findall(r"\\(left|right)\b", line):
        unopened += side == "right" and not unclosed
        unclosed = unclosed + 1 if side == "left" else max(unclosed - 1, 0)
    return r"\left.{} " * unopened + line + r" \right." * unclosed
