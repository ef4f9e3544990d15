"""What the words say that a formula is for, or by which standard method it was reached."""

from __future__ import annotations

import re
from enum import Flag, auto
from functools import reduce
from operator import or_

from proofs_check.manuscript.lexing import PARAGRAPH


class Purpose(Flag):
    NONE = 0
    OBJECTIVE = auto()
    CONSTRAINT = auto()
    EULER = auto()
    ENVELOPE = auto()
    COSTATE = auto()
    MARGINAL_PRODUCT = auto()
    SET_TO_ZERO = auto()
    ITERATED = auto()
    STEADY = auto()
    LINEARISED = auto()
    DIFFUSION = auto()
    SUMMED = auto()


_WORDS = {
    Purpose.OBJECTIVE: r"m(ax|in)imi[sz](es?|ing)( \w+){0,5}[\s:,]*$",
    Purpose.CONSTRAINT: r"subject to|s\.\s?t\.|(budget|resource|flow|feasibility) constraint|law of motion",
    Purpose.EULER: r"euler (equation|condition)|optimality|labou?r supply",
    Purpose.ENVELOPE: r"envelope|benveniste",
    Purpose.COSTATE: r"co-?state|hamiltonian|maximum principle|first[- ]order|optimality|necessary",
    Purpose.MARGINAL_PRODUCT: r"marginal product|factor (prices|markets)|profit maximi",
    Purpose.SET_TO_ZERO: r"(sett?(ing)?|equat(e|ing))\b.{0,60}(to|equal) (zero|0)|first[- ]order cond",
    Purpose.ITERATED: r"iterat|recursi|(solv|substitut)\w* .{0,40}(forward|backward|repeatedly)|"
    r"(forward|backward|repeated|successive) (solution|substitution)|induction|solution",
    Purpose.DIFFUSION: r"it[oôō]\b|brownian|wiener|diffusion",
    Purpose.SUMMED: r"summing|sum(med)? (up |this |these |it )?(over|across)|"
    r"add(ing)? (\w+ )?(up|over|across)|aggregating",
    Purpose.STEADY: r"steady[- ]state|stationary|fixed point",
    Purpose.LINEARISED: r"lineari[sz]|log[- ]?linear|log[- ]deviation|to (a )?first[- ]order(?! cond)|"
    r"first[- ]order (taylor |log )?approx",
}
_PATTERNS = {purpose: re.compile(rf"\b(?:{words})", re.IGNORECASE) for purpose, words in _WORDS.items()}
_ANY = re.compile("|".join(rf"\b(?:{words})" for words in _WORDS.values()), re.IGNORECASE)
_GOES_ON = re.compile(rf"[\s,{PARAGRAPH}]*(and)?[\s,{PARAGRAPH}]*")
REACH = 200


def purpose(words: str, earlier: Purpose) -> Purpose:
    """`earlier` is that of the formula before, which a bare "and" carries over."""
    if _GOES_ON.fullmatch(words):
        return earlier & ~Purpose.OBJECTIVE
    words = words.rstrip(PARAGRAPH + " ")[-REACH:].rpartition(PARAGRAPH)[2]
    if not _ANY.search(words):
        return Purpose.NONE
    return reduce(or_, (found for found, pattern in _PATTERNS.items() if pattern.search(words)), Purpose.NONE)
