"""Finds probabilities, correlations, conditional moments and indicators among lexemes, and takes them apart.

A bar in a moment's brackets conditions if it is left over when the other bars are paired as absolute values.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from symbolic.latex.errors import ReadError
from symbolic.latex.lexemes import Lexeme, Stream
from symbolic.latex.symbols import is_latin

_OPENERS = frozenset({"(", "[", r"\{", "{", r"\lvert", r"\lbar"})
_CLOSERS = frozenset({")", "]", r"\}", "}", r"\rvert", r"\rbar"})
_RELATIONS = frozenset({"=", "<", ">", r"\le", r"\ge", r"\ne", r"\in", r"\notin", "in"})
_JOINS = _RELATIONS | {"+", "-", ",", "/", "*", r"\cdot", "and", "or", "not"}
_STYLES = frozenset({r"\mathrm", r"\operatorname", r"\mathbb", r"\mathbf", r"\mathsf", r"\boldsymbol", r"\mathcal"})
_OPERATORS = {"E": "E", r"\Var": "Var", r"\Cov": "Cov", r"\Pr": "Pr", "Pr": "Pr", "Prob": "Pr", "P": "Pr"}
_OPERATORS |= {"Corr": "Corr", "corr": "Corr", "1": "1", "I": "1"}


class Found(NamedTuple):
    """`operator` is `1` for an indicator."""

    operator: str
    args: list[list[Lexeme]]
    given: list[list[Lexeme]]


def statistic(first: Lexeme, stream: Stream, follows_a_letter: bool) -> Found | None:
    """Takes one from the stream if it starts with `first`. A moment with no condition is left to the grammar."""
    word, ahead = _word(first, stream)
    is_styled = first.text in _STYLES
    if word not in _OPERATORS or (follows_a_letter and len(word) > 1) or (word == "I" and not is_styled):
        return None
    operator, is_below = _OPERATORS[word], word in ("1", "I") and is_styled and stream.peek(ahead) == "_"
    opener, length = stream.peek(ahead + is_below), _length(stream, ahead + is_below)
    if opener not in (("{",) if is_below else ("(", "[", r"\{")) or not length:
        if word == r"\Pr":
            raise ReadError(first.span, r"`\Pr` needs its event in brackets", r"write `\Pr(X > 0)`")
        return None
    texts = [stream.peek(ahead + is_below + n) for n in range(1, length - 1)]
    bar = _conditioning_bar(texts, first) if operator != "1" else None
    if word in ("1", "I", "P") and not _RELATIONS.intersection(
        texts if is_below else (texts[n] for n in _outermost(texts))
    ):
        return None
    if word == "Pr" and not is_styled and not _RELATIONS.intersection(texts):
        return None
    if operator in ("E", "Var", "Cov") and bar is None:
        return None
    stream.drop(ahead + is_below)
    inside = [stream.take() for _ in range(length)][1:-1]
    if is_below and texts[0] == r"\{" and texts[-1] == r"\}":
        inside = inside[1:-1]
    return Found(operator, _listed(inside[:bar]), [] if bar is None else _listed(inside[bar + 1 :]))


def _word(first: Lexeme, stream: Stream) -> tuple[str, int]:
    """What is spelt from here, in any font, and how many lexemes of the stream it takes."""
    if first.text in _STYLES:
        length = _length(stream, 0) if stream.peek() == "{" else 0
        return ("".join(map(stream.peek, range(1, length - 1))), length) if length else (stream.peek(), 1)
    ahead = 0
    while is_latin(first.text) and ahead < 4 and is_latin(stream.touching(ahead)):
        ahead += 1
    return first.text + "".join(map(stream.peek, range(ahead))), ahead


def _length(stream: Stream, start: int) -> int:
    """Of the bracket that opens there, or 0 if none does or it is never closed."""
    depth = 0
    for at in range(start, len(stream)):
        depth += (stream.peek(at) in _OPENERS) - (stream.peek(at) in _CLOSERS)
        if depth <= 0:
            return at - start + 1 if at > start else 0
    return 0


def _outermost(texts: Sequence[str]) -> list[int]:
    found, depth = [], 0
    for at, text in enumerate(texts):
        found += [at] if not depth else []
        depth += (text in _OPENERS) - (text in _CLOSERS)
    return found


def _conditioning_bar(texts: list[str], owner: Lexeme) -> int | None:
    outer = _outermost(texts)
    marks = [at for at in outer if texts[at] == r"\mid"]
    bars = [at for at in outer if texts[at] == "|" and texts[at + 1 : at + 2] != ["_"]]
    if not marks and len(bars) % 2:
        marks = [at for at in bars if _pair_up(texts, bars, 0, at) and _pair_up(texts, bars, at + 1, len(texts))]
    elif not marks:
        return None
    if len(marks) != 1:
        raise ReadError(owner.span, "it is unclear which bar conditions", r"write one `\mid`, and commas after it")
    return marks[0]


def _pair_up(texts: list[str], bars: list[int], start: int, end: int) -> bool:
    """Whether the bars in this stretch are absolute values, with something between and beside them."""
    depth, after_operand = 0, False
    for at in range(start, end):
        if at in bars:
            after_operand = after_operand and depth > 0
            depth += -1 if after_operand else 1
        elif not after_operand and texts[at] in _JOINS - {"-", "not"}:
            return False
        else:
            after_operand = texts[at] not in _JOINS
    return after_operand and not depth


def _listed(lexemes: list[Lexeme]) -> list[list[Lexeme]]:
    cuts = [at for at in _outermost([lexeme.text for lexeme in lexemes]) if lexemes[at].text in (",", ";")]
    return [lexemes[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(lexemes)], strict=True)]
