"""Text as TeX sees it: commands and single characters. Typed and pasted forms become their LaTeX here."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from symbolic.latex.errors import ReadError
from symbolic.latex.vocabulary import GREEK, TYPED
from symbolic.tree import Span


class Lexeme(NamedTuple):
    """`spaced` if white space comes before it; `typed` if it was written as a word or a Unicode sign."""

    text: str
    span: Span
    spaced: bool = True
    typed: bool = False


_DIGRAPHS = {
    "<=>": r"\iff", "==>": r"\implies", "=>": r"\implies", "<=": r"\le", ">=": r"\ge", "->": r"\to", "==": "=",
    "!=": "!=", ":=": ":=", "**": "**",
}  # fmt: skip
_SIGNS = {
    "−": "-", "–": "-", "‐": "-", "‑": "-", "‒": "-", "×": r"\cdot", "·": r"\cdot", "⋅": r"\cdot", "∙": r"\cdot",
    "∗": "*", "÷": "/", "∕": "/", "⁄": "/", "≤": r"\le", "⩽": r"\le", "≦": r"\le", "≥": r"\ge", "⩾": r"\ge",
    "≧": r"\ge", "≠": r"\ne", "≈": r"\approx", "≡": r"\equiv", "≔": ":=", "∈": r"\in", "∉": r"\notin",
    "∞": r"\infty", "√": r"\sqrt", "∑": r"\sum", "∏": r"\prod", "∫": r"\int", "∂": r"\partial", "→": r"\to",
    "⇒": r"\implies", "⟹": r"\implies", "⇐": r"\impliedby", "⇔": r"\iff", "⟺": r"\iff", "∧": "and", "∨": "or",
    "¬": "not", "∀": r"\forall", "∃": r"\exists", "′": "'", "’": "'", "″": "' '", "‴": "' ' '", "∣": "|",
    "⌊": r"\lfloor", "⌋": r"\rfloor", "⌈": r"\lceil", "⌉": r"\rceil", "ℓ": r"\ell", "∆": r"\Delta",
    "ε": r"\varepsilon", "ϵ": r"\epsilon", "φ": r"\varphi", "ϕ": r"\phi", "ϑ": r"\vartheta", "ϱ": r"\varrho",
    "ϖ": r"\varpi", "ς": r"\varsigma", "λ": r"\lambda", "Λ": r"\Lambda", "…": r"\dots",
    "∪": r"\cup", "∩": r"\cap", "∖": r"\setminus", "≷": r"\gtrless", "≶": r"\lessgtr",
}  # fmt: skip
_COMBINING = {
    "\u0304": r"\bar", "\u0305": r"\bar", "\u0302": r"\hat", "\u0303": r"\tilde", "\u0307": r"\dot",
    "\u0308": r"\ddot", "\u0332": r"\underline", "\u030c": r"\check", "\u0338": r"\not",
}  # fmt: skip
_STYLES = {"DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal", "FRAKTUR": r"\mathfrak", "BOLD": r"\boldsymbol"}
_INVISIBLE = "\u200b-\u200f\u2060-\u2062\ufeff\u00ad"
_PATTERN = re.compile(
    rf"(?P<space>[\s{_INVISIBLE}]+)|(?P<command>\\[A-Za-z]+|\\.)|(?P<accented>.[\u0300-\u036f])"
    r"|(?P<word>[A-Za-z]{2,}(?![\u0300-\u036f]))|(?P<digraph><=>|==>|[<>=!:]=|[=-]>|\*\*)"
    r"|(?P<raised>[⁰¹²³⁴-⁾ⁱⁿ]+)|(?P<lowered>[₀-₎ₐ-ₜᵢⱼ]+)|(?P<other>.)",
    re.DOTALL,
)
# Twice as fast as a named tuple's own constructor, which matters with a lexeme for each sign of a paper.
_new = tuple.__new__
_ITALIC_LATIN = re.compile("[\U0001d434-\U0001d467\u210e]")


def scan(text: str, offset: int = 0, typed_forms: bool = True) -> list[Lexeme]:
    """Never fails: a character without a meaning is refused where it is used. Spans start at `offset`.

    Without `typed_forms`, `pi` and `<=` are two signs each, as they are to TeX.
    """
    if not text.isascii():
        text = _ITALIC_LATIN.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), text)
    found: list[Lexeme] = []
    spaced = True
    for match in _PATTERN.finditer(text):
        kind, written, start = match.lastgroup, match[0], match.start() + offset
        if kind == "space":
            spaced = True
            continue
        span = _new(Span, (start, start + len(written)))
        if kind == "command" or (kind == "other" and written.isascii()):
            found.append(_new(Lexeme, ("\\ " if written[1:].isspace() else written, span, spaced, False)))
        elif (kind == "word" and written not in TYPED) or (kind in ("word", "digraph") and not typed_forms):
            for at, sign in enumerate(written, start):
                found.append(_new(Lexeme, (sign, _new(Span, (at, at + 1)), spaced and at == start, False)))
        else:
            found += [Lexeme(part, span, spaced and not i, True) for i, part in enumerate(_spell(kind, written))]
        spaced = False
    return found


def _spell(kind: str | None, written: str) -> list[str]:
    if kind == "word":
        return [TYPED[written]]
    if kind == "digraph":
        return [_DIGRAPHS[written]]
    if kind in ("raised", "lowered"):
        plain = unicodedata.normalize("NFKC", written).replace("−", "-")
        return ["^" if kind == "raised" else "_", "{", *plain, "}"]
    if kind == "accented":
        if written[1] not in _COMBINING:
            return list(written)
        accent, base = _COMBINING[written[1]], _spell_character(written[0])
        return [accent, *base] if accent == r"\not" else [accent, "{", *base, "}"]
    return list(_spell_character(written))


@cache
def _spell_character(character: str) -> tuple[str, ...]:
    if character in _SIGNS:
        return tuple(_SIGNS[character].split())
    name = unicodedata.name(character, "").split()
    if name[:1] == ["GREEK"] and len(name) == 4:
        command = "\\" + (name[3].title() if name[1] == "CAPITAL" else name[3].lower())
        return (command if command in GREEK else character,)
    # One step of decomposition, since a full one would turn the epsilon of one shape into the other.
    steps = unicodedata.decomposition(character).split()
    parts = "".join(chr(int(step, 16)) for step in steps if step[0] != "<")
    if steps[:1] == ["<fraction>"] and len(parts) == 3:
        return (r"\frac", parts[0], parts[2])
    if len(parts) == 2 and parts[1] in _COMBINING:
        return tuple(_spell("accented", parts))
    if len(parts) != 1 or steps[0] in ("<super>", "<sub>", "<circle>"):
        return (character,)
    font = next((command for style, command in _STYLES.items() if style in name), None)
    return (font, "{", *_spell_character(parts), "}") if font else _spell_character(parts)


def spelled(lexemes: Iterable[Lexeme]) -> str:
    return "".join(lexeme.text for lexeme in lexemes)


def braced(lexemes: Sequence[Lexeme], span: Span) -> list[Lexeme]:
    return [Lexeme("{", span), *lexemes, Lexeme("}", span)]


class Stream:
    """Lexemes taken from the front, onto which more can be put back."""

    def __init__(self, lexemes: Sequence[Lexeme]) -> None:
        self._rest = list(reversed(lexemes))

    def __len__(self) -> int:
        return len(self._rest)

    def peek(self, ahead: int = 0) -> str:
        return self._rest[-1 - ahead].text if ahead < len(self._rest) else ""

    def touching(self, ahead: int = 0) -> str:
        """Like `peek`, but empty if white space comes first."""
        return self.peek(ahead) if ahead < len(self._rest) and not self._rest[-1 - ahead].spaced else ""

    def take(self) -> Lexeme:
        return self._rest.pop()

    def skip(self, *texts: str) -> bool:
        """Takes these lexemes if they come next."""
        if any(self.peek(ahead) != text for ahead, text in enumerate(texts)):
            return False
        self.drop(len(texts))
        return True

    def drop(self, count: int) -> None:
        del self._rest[len(self._rest) - count :]

    def put_back(self, lexemes: Sequence[Lexeme]) -> None:
        self._rest.extend(reversed(lexemes))

    def argument(self, owner: Lexeme) -> list[Lexeme]:
        """A TeX argument: the inside of a pair of braces, or else one lexeme."""
        if self.peek() in ("", "}"):
            raise ReadError(owner.span, f"`{owner.text}` lacks an argument", "give it in braces")
        return self.enclosed("{", "}") if self.peek() == "{" else [self.take()]

    def optional(self) -> list[Lexeme] | None:
        return self.enclosed("[", "]") if self.peek() == "[" else None

    def enclosed(self, opener: str, closer: str) -> list[Lexeme]:
        """Takes the opener that comes next and all up to its closer, and returns what is between."""
        first, depth, rest = self.take(), 1, self._rest
        for at in range(len(rest) - 1, -1, -1):
            depth += (rest[at].text == opener) - (rest[at].text == closer)
            if not depth:
                inside = rest[:at:-1]
                del rest[at:]
                return inside
        raise ReadError(first.span, f"this `{opener}` is never closed", f"add the missing `{closer}`")
