"""Subscripts, superscripts and primes: how far each reaches, and whether a superscript can be a power."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from symbolic.latex import vocabulary as known
from symbolic.latex.errors import ReadError
from symbolic.latex.lexemes import Lexeme, Stream, braced
from symbolic.latex.signs import DIGITS
from symbolic.latex.symbols import Symbol, argument, is_latin, is_letter, join, label_pieces

_WORDS = known.UPRIGHT | {r"\max", r"\min"}
# Set upright, these may still be exponents: `-rt`, `10`, `1/2`, `n-1`.
_ARITHMETIC = re.compile(r"^[-\d.]+$|^-|[+/]|-(?![A-Za-z]{2})")


@dataclass
class Scripts:
    """`starred` if the superscript was typed after `**`, and so is a power."""

    below: list[Lexeme] = field(default_factory=list)
    above: list[Lexeme] = field(default_factory=list)
    primes: int = 0
    starred: bool = False
    end: int = 0


def take_scripts(stream: Stream, exponential: bool = False) -> Scripts:
    """`exponential` says that the base is `e`, whose exponent is often typed without its braces."""
    scripts = Scripts()
    while stream.peek() in ("_", "^", "'", "**"):
        sign = stream.take()
        taken = [sign]
        if scripts.above and sign.text == "**" and not scripts.starred and scripts.above[-1].text in known.MARKS:
            scripts.above += _typed_exponent(stream, sign)
        elif sign.text == "_":
            if scripts.below:
                raise ReadError(sign.span, "a double subscript is ambiguous", "add braces")
            taken = scripts.below = _script(stream, sign, exponential)
        elif scripts.above and (sign.text != "'" or scripts.above[-1].text not in known.MARKS):
            raise ReadError(sign.span, "a double superscript is ambiguous", "write `(a^b)^c` or `a^{b^c}`")
        elif sign.text == "'":
            scripts.primes += 1
        else:
            scripts.starred = sign.text == "**"
            typed = scripts.starred or stream.peek() == "(" or (stream.peek() == "-" and stream.touching(1) in DIGITS)
            taken = scripts.above = _typed_exponent(stream, sign) if typed else _script(stream, sign, exponential)
        scripts.end = taken[-1].span.end
    return scripts


def _script(stream: Stream, sign: Lexeme, exponential: bool) -> list[Lexeme]:
    bare, taken = stream.peek(), argument(stream, sign)
    following, after = stream.touching(), stream.touching(1)
    if not taken:
        raise ReadError(sign.span, f"`{sign.text}` has nothing in it", "remove it")
    if bare in DIGITS:
        unclear = following in DIGITS or (following == "." and after in DIGITS)
        unclear |= (sign.text, bare, following) == ("^", "1", "/")
    elif is_latin(bare) and is_latin(following):
        word = (bare + following + after).islower() and is_latin(after) and stream.peek(2) not in ("_", "^")
        unclear = exponential if sign.text == "^" else word and following != "d"
    else:
        unclear = bare in ("**", "-", "+") and (bare == "**" or is_letter(following)) or bare in known.KEYWORDS
    if unclear:
        cause = f"without braces `{sign.text}` takes one character, but more may be meant"
        raise ReadError(sign.span, cause, f"write `x{sign.text}{{23}}` or `x{sign.text}{{2}} \\cdot 3`")
    return taken


def _typed_exponent(stream: Stream, sign: Lexeme) -> list[Lexeme]:
    """A bracket, or a signed number or name, as a program would take it."""
    if stream.peek() in ("(", "{"):
        inside = stream.enclosed("(", ")") if stream.peek() == "(" else stream.argument(sign)
        if not inside:
            raise ReadError(sign.span, "the exponent is empty", "fill it in")
        return inside
    taken = [stream.take()] if stream.peek() == "-" else []
    taken += argument(stream, sign)
    if taken[-1].text in DIGITS:
        while stream.touching() in DIGITS or (stream.touching() == "." and stream.touching(1) in DIGITS):
            taken.append(stream.take())
    elif stream.peek() == "_":
        taken += [stream.take(), *braced(_script(stream, sign._replace(text="_"), False), sign.span)]
    if is_letter(stream.touching()) or (stream.touching() in ("(", "'") and taken[-1].text not in DIGITS):
        raise ReadError(sign.span, "it is unclear where this exponent ends", "put it in brackets")
    return taken


def split_superscript(symbol: Symbol, scripts: Scripts) -> tuple[Symbol, list[Lexeme]]:
    """The name with the part of its superscript that is surely a label, and the rest, which may be a power."""
    above = scripts.above
    if scripts.starred or not above:
        return symbol, above
    while above and (above[0].text in known.MARKS or above[0].text in (r"\prime", "'")):
        if above[0].text in known.MARKS:
            symbol = symbol._replace(marks=join((symbol.marks, above[0].text)))
        else:
            symbol = symbol._replace(primes=symbol.primes + 1)
        above = above[1:]
    if not above:
        return symbol, above
    try:
        pieces = label_pieces(above)
    except ReadError:
        return symbol, above
    symbol = symbol._replace(raised=join(piece.text for piece in pieces))
    last = pieces[-1].text if pieces else ""
    is_word = len(pieces) == 1 and pieces[0].lexemes[0].text in _WORDS and "_" not in last and "^" not in last
    if last in known.MARKS or (is_word and len(last) > 1 and not _ARITHMETIC.search(last)):
        return symbol.with_raised_label(), []
    if last in known.DOUBTFUL_MARKS or is_word:
        return symbol.with_raised_label()._replace(must_be_declared=True), []
    return symbol, above
