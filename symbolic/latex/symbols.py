"""A name as it is written: a stem with its subscript, primes and marks, each in one canonical spelling."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from symbolic.latex import vocabulary as known
from symbolic.latex.errors import ReadError
from symbolic.latex.layout import GAP
from symbolic.latex.lexemes import Lexeme, Stream, braced

_LABEL_SIGNS = frozenset("0123456789+-,*'()|./=<>") | known.commands("infty cdot prime le ge")
_LABEL_COMMANDS = known.LETTERS | known.MARKS | known.DOUBTFUL_MARKS | _LABEL_SIGNS
_SINGLE = re.compile(r"[A-Za-z0-9*+-]|\\[A-Za-z]+")
_COMMAND_END = re.compile(r"\\[A-Za-z]+$")


class Piece(NamedTuple):
    """One letter, sign or word of a label. `letters` are the names in it that could be an index."""

    text: str
    lexemes: tuple[Lexeme, ...]
    letters: frozenset[str]


class Symbol(NamedTuple):
    """`raised` spells a superscript that may be a label or a power; `marks` one that can only be a label.

    `joined` says that the letter touches the letter before it, and `outer` is the subscript of `{u_1}_c`.
    """

    stem: str
    label: tuple[Piece, ...] = ()
    primes: int = 0
    marks: str = ""
    raised: str = ""
    outer: tuple[Piece, ...] = ()
    joined: bool = False
    typed: bool = False
    must_be_declared: bool = False

    @property
    def suffix(self) -> str:
        return "'" * self.primes + ("^" + script(self.marks) if self.marks else "")

    @property
    def name(self) -> str:
        if not (self.label or self.primes or self.marks):
            return self.stem
        subscript = "_" + script(join(piece.text for piece in self.label)) if self.label else ""
        return self.stem + subscript + self.suffix

    @property
    def letters(self) -> frozenset[str]:
        return frozenset().union(*(piece.letters for piece in self.label))

    @property
    def is_bare(self) -> bool:
        return not (self.label or self.primes or self.marks or self.outer)

    def with_raised_label(self) -> Symbol:
        return self._replace(marks=join((self.marks, self.raised)), raised="")


def script(text: str) -> str:
    return text if _SINGLE.fullmatch(text) else f"{{{text}}}"


def join(texts: Iterable[str]) -> str:
    """The texts in a row, with a space only where a command would run into a letter."""
    joined = ""
    for text in texts:
        joined += " " + text if text[:1].isalpha() and _COMMAND_END.search(joined[-20:]) else text
    return joined


def is_latin(text: str) -> bool:
    return len(text) == 1 and text.isascii() and text.isalpha()


def is_letter(text: str) -> bool:
    return is_latin(text) or text in known.LETTERS


def argument(stream: Stream, owner: Lexeme) -> list[Lexeme]:
    """A TeX argument. One without braces keeps its own arguments, as in `x^\\frac12` and `p_\\mathrm{L}`."""
    if stream.peek() == "{":
        return stream.argument(owner)
    taken = stream.argument(owner)
    first = taken[0]
    for _ in range(1 if first.text == r"\sqrt" else known.ARGUMENT_COUNTS.get(first.text, 0)):
        taken += braced(stream.argument(first), first.span)
    return taken


def label_pieces(lexemes: Sequence[Lexeme]) -> tuple[Piece, ...]:
    """Upright type is dropped, so that `b_{OLS}` and `b_{\\text{OLS}}` are one name."""
    stream, pieces = Stream(lexemes), list[Piece]()
    while stream:
        lexeme = stream.take()
        text = lexeme.text
        if text == "{":
            stream.put_back([lexeme])
            pieces += label_pieces(stream.argument(lexeme))
        elif text in ("_", "^") or text in known.UPRIGHT or text in known.ACCENTS or text in known.FONTS:
            inside = argument(stream, lexeme)
            pieces.append(_compound(lexeme, inside, pieces))
        elif text in known.KEYWORDS and len(text) == 2:
            pieces += [Piece(letter, (lexeme._replace(text=letter),), frozenset(letter)) for letter in text]
        elif text in known.KEYWORDS or text in known.FUNCTIONS:
            pieces.append(Piece(text.lstrip("\\"), (lexeme,), frozenset()))
        elif lexeme.typed and text in known.GREEK and lexeme.span.end - lexeme.span.start == 2 == len(text) - 1:
            remedy = f"write `{text}` or `{text[1]} {text[2]}`"
            raise ReadError(lexeme.span, f"`{text[1:]}` may be a Greek letter or two Latin ones", remedy)
        elif is_latin(text) or text in _LABEL_COMMANDS:
            pieces.append(Piece(text, (lexeme,), frozenset([text] if is_letter(text) else [])))
        elif text != GAP:
            raise ReadError(lexeme.span, f"`{text}` cannot be part of a name", "use letters, digits and signs")
    return tuple(pieces)


def _compound(command: Lexeme, inside: list[Lexeme], before: list[Piece]) -> Piece:
    """A word, an accented letter, or the last piece of `before`, which it takes, with a script."""
    parts = label_pieces(inside)
    text, lexemes = join(part.text for part in parts), (command, *braced(inside, command.span))
    letters = frozenset[str]().union(*(part.letters for part in parts))
    if not text:
        raise ReadError(command.span, f"`{command.text}` has nothing in it", "remove it")
    if command.text in known.UPRIGHT:
        return Piece(text, lexemes, frozenset())
    if command.text not in "_^":
        text = f"{command.text}{{{text}}}"
        return Piece(text, lexemes, frozenset([text]))
    if not before or command.text in before[-1].text:
        raise ReadError(command.span, f"`{command.text}` has no letter of its own", "put one before it")
    base = before.pop()
    text = base.text + command.text + script(text)
    return Piece(text, base.lexemes + lexemes, letters | {text})
