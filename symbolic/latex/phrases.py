"""Words that are read only in their phrase, so that `as` and `to` stay products, and `large` a label, elsewhere."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from symbolic.latex.lexemes import Lexeme
from symbolic.tree import Span

COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")
MATRIX_QUALITIES = (
    *("invertible", "singular", "symmetric"),
    *(f"{sign} {semi}definite" for sign in ("positive", "negative") for semi in ("", "semi")),
)
# Each wording of where eigenvalues lie, with its short name.
EIGENVALUE_PLACES = {f"{where} the unit circle": where for where in ("inside", "outside")} | {
    f"with {sign} real part{s}": sign for sign in ("negative", "positive") for s in ("", "s")
}
_OF_A_MATRIX = re.compile(
    rf"(?<!\S)(is (nonsingular|{'|'.join(MATRIX_QUALITIES)})|"
    rf"has (exactly )?\w+ eigenvalues?( ({'|'.join(EIGENVALUE_PLACES)}))?)(?!\S)"
)
_PAIRS = {
    ("is", "defined"),
    ("exists", "unique"),
    ("a", "unique"),
    (r"\exists", "unique"),
    ("close", "to"),
    ("enough", "to"),
    *(("sufficiently", word) for word in ("small", "large", "close")),
    *((word, "enough") for word in ("small", "large", "close")),
}
WORDS = frozenset(word for pair in _PAIRS for word in pair if word.isalpha()) - {"a"} | {"as", "has", "exactly"}
WORDS |= {
    *COUNTS,
    "eigenvalue",
    "eigenvalues",
    "nonsingular",
    *" ".join([*MATRIX_QUALITIES, *EIGENVALUE_PLACES]).split(),
}
_ARROWS = frozenset({r"\to", r"\rightarrow", r"\longrightarrow", r"\downarrow", r"\uparrow", r"\searrow", r"\nearrow"})
_EITHER_SIGN = frozenset({r"\gtrless", r"\lessgtr", r"\gtreqless", r"\lesseqgtr", r"\gtreqqless", r"\lesseqqgtr"})


def with_phrases(lexemes: Sequence[Lexeme]) -> list[Lexeme]:
    """Each word of a phrase becomes one lexeme."""
    words = list(_words(lexemes))
    found = {word for pair in pairwise(words) if (pair[0][0], pair[1][0]) in _PAIRS for word in pair}
    for text, start, end in words:
        if text == "as" and (meaning := _meaning_of_as(lexemes[:start], lexemes[end:])):
            found.add((meaning, start, end))
    found.update(_said_of_matrices(words))
    merged = list(lexemes)
    for text, start, end in sorted(found, key=lambda word: -word[1]):
        span = Span(lexemes[start].span.start, lexemes[end - 1].span.end)
        merged[start:end] = [] if text == "a" else [Lexeme(text, span, typed=True)]
    return merged


def _said_of_matrices(words: list[tuple[str, int, int]]) -> Iterator[tuple[str, int, int]]:
    texts = [text for text, _, _ in words]
    if "semi" in texts and texts[(at := texts.index("semi")) + 1 : at + 3] == ["-", "definite"]:
        yield from _said_of_matrices([*words[:at], ("semidefinite", words[at][1], words[at + 2][2]), *words[at + 3 :]])
        return
    sentence = " ".join(text.replace(" ", "") for text in texts)
    for phrase in _OF_A_MATRIX.finditer(sentence):
        first = sentence.count(" ", 0, phrase.start())
        for text, start, end in words[first : first + phrase[0].count(" ") + 1]:
            yield COUNTS[int(text)] if text in list("012345678") else text, start, end


def _words(lexemes: Sequence[Lexeme]) -> Iterator[tuple[str, int, int]]:
    """Each run of letters, and each other lexeme that is no layout of text, with its start and end."""
    start = 0
    for end in range(1, len(lexemes) + 1):
        last, following = lexemes[end - 1].text, lexemes[end] if end < len(lexemes) else None
        if following and not following.spaced and _is_letter(last) and _is_letter(following.text):
            continue
        if last not in ("{", "}", r"\text", "\\ ", "~", r"\,", r"\;"):
            yield "".join(lexeme.text for lexeme in lexemes[start:end]), start, end
        start = end


def _is_letter(text: str) -> bool:
    return len(text) == 1 and text.isalpha()


def _meaning_of_as(before: Sequence[Lexeme], after: Sequence[Lexeme]) -> str:
    """It opens `as x \\to 0`, or joins `A \\gtrless B as C \\gtrless D`."""
    texts = [lexeme.text for lexeme in after]
    for at, text in enumerate(texts):
        if text in _ARROWS:
            return "as" if at and not {"=", "<", ">", "+", "-", "(", r"\lim"}.intersection(texts[:at]) else ""
    earlier = {lexeme.text for lexeme in before}
    has_arrow = {r"\iff", "iff", r"\Leftrightarrow", r"\Longleftrightarrow", r"\implies"} & {*earlier, *texts}
    return "iff" if _EITHER_SIGN & earlier and _EITHER_SIGN.intersection(texts) and not has_arrow else ""
