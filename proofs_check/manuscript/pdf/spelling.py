"""A row of atoms as LaTeX. Letters of a text font become functions, words or variables, and wide gaps become space."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from proofs_check.manuscript.pdf.atoms import (
    ACCENT,
    BRACE,
    DIGIT,
    FENCE,
    MARK,
    PIECE,
    RELATION,
    ROOT,
    RULE,
    SIGN,
    SMALLER,
    WORD,
    Atom,
    doubt,
)  # fmt: skip
from proofs_check.manuscript.pdf.faces import Face
from symbolic.latex.vocabulary import words

FUNCTIONS = words(
    "exp ln log lg max min sup inf lim det dim ker deg gcd arg Pr sin cos tan cot sec csc arcsin arccos arctan "
    "sinh cosh tanh coth liminf limsup"
)
# In a font that serves both for italic prose and for variables, these are words, as is what has four letters.
SHORT_WORDS = words(
    "if in is it of on or to we an as at be by no so do us up he and for all any the are has let not but can its "
    "iff one two set was see may per our use non new now how why who way low out off own get say fix nor yet due"
)
OPENERS = {"(": ")", "[": "]", r"\{": r"\}", r"\langle": r"\rangle", r"\lfloor": r"\rfloor", r"\lceil": r"\rceil"}
CLOSERS = frozenset(OPENERS.values())
BARS = ("|", r"\|")
ARROWS = (r"\implies", r"\iff", r"\impliedby")
# In ems: the least space between words, and the least that parts two statements.
WORD_SPACE, WIDE_SPACE = 0.14, 0.92

_STRAYS = {
    RULE: "a rule is neither a fraction bar nor a line over or under a formula",
    ACCENT: "an accent stands over nothing",
    PIECE: "a tall bracket is not known",
    BRACE: "a brace spans nothing",
    ROOT: "a root sign has no bar",
}
_CITING = re.compile(
    r"by|from|using|see|eqs?|equations?|lemma|theorem|proposition|corollary|assumption|definition", re.IGNORECASE
)
_FUNCTIONS = re.compile("({0})({0})?".format("|".join(sorted(FUNCTIONS, key=len, reverse=True))))
_TYPED_NAMES = re.compile("[Vv]ar|[Cc]ov|[Cc]orr|[Pp]rob|Pr|log|ln|exp|det|max|min|sin|cos|Beta")
_EXTREMUM = re.compile(r"\\(max|min|sup|inf|lim|operatorname)")
_BOLD = re.compile(r"\\(boldsymbol|mathbf)\{(\\?\w+)\}")
_PRIMES = re.compile(r"(?:\\prime ?)+")


class Type(NamedTuple):
    """How a page is set: the size and face of its prose, and whether variables and stops have a font of their own."""

    size: float
    face: Face
    has_math_italic: bool
    has_math_stops: bool
    leading: float
    # How far the parts of the paper's displayed fractions have stood above and below their bars, in ems.
    fraction_shifts: Counter[tuple[float, float]]


def is_word(atom: Atom, setting: Type) -> bool:
    """Whether these letters of a text font are prose, as far as they alone can tell."""
    if atom.kind != WORD or _FUNCTIONS.fullmatch(atom.tex):
        return False
    if atom.face.italic and setting.has_math_italic or not (atom.face.italic or atom.face.bold):
        return len(atom.tex) > 1
    return atom.tex.lower() in SHORT_WORDS or (len(atom.tex) > 3 and bool(re.search("[aeiouy]", atom.tex[1:].lower())))


def spell(row: Sequence[Atom], setting: Type) -> str:
    if len(row) == 1 and row[0].kind != WORD:
        return _scripted(_nucleus(row[0], setting), row[0])
    return "".join(text for text, _ in spelled(row, setting)).strip()


def spelled(row: Sequence[Atom], setting: Type) -> list[tuple[str, Atom]]:
    """Each atom's LaTeX, with the space before it."""
    size = max(atom.size for atom in row) or setting.size
    gaps = [0.0, *((atom.left - last.right) / size for last, atom in zip(row, row[1:], strict=False)), 0.0]
    prose, sizes = _prose(row, gaps, setting), _sizes(row)
    within_names = _within_names(row, gaps)
    result = []
    for at, atom in enumerate(row):
        last = row[at - 1]
        if prose[at]:
            opens, closes = not (at and prose[at - 1]), not (at + 1 < len(row) and prose[at + 1])
            space = " " * (gaps[at] > WORD_SPACE)
            text = (r"\text{" * opens + space + plain(atom)) + (" " * (gaps[at + 1] > WORD_SPACE) + "}") * closes
            text = _scripted(text, atom)
            if not opens:
                result.append((text, atom))
                continue
        elif atom.tex == "," and _is_in_number(row, gaps, at, setting):
            text = "{,}"
        elif atom.tex in BARS and not atom.loose and _is_between(row, gaps, at):
            text = r"\mid" if atom.tex == "|" else r"\parallel"
        else:
            text = _scripted(sizes.get(at, "") + _nucleus(atom, setting), atom)
        is_padding = any(part.kind == RELATION and part.tex not in ARROWS for part in (atom, last)) and gaps[at] < 1.5
        if gaps[at] > WIDE_SPACE and not is_padding and not (last.below and _EXTREMUM.match(last.tex)):
            text = r" \quad " + text
        elif at and not _touches(last, atom, gaps[at]) and at not in within_names:
            text = " " + text
        result.append((text, atom))
    return result


def plain(atom: Atom) -> str:
    """As it would stand in prose."""
    if atom.kind == WORD:
        return atom.tex
    return re.sub(r"^\\(?:text|mathbf)\{(.*)\}$", r"\1", atom.tex)


def _touches(last: Atom, atom: Atom, gap: float) -> bool:
    """Whether the LaTeX needs no space here. Within a number it must have none."""
    if (
        last.kind == DIGIT
        and atom.kind == DIGIT
        or "." in (last.tex, atom.tex)
        or (last.tex == "," and atom.kind == DIGIT and gap < 0.04)
    ):
        return gap < 0.25 and (last.is_bare or atom.tex == ".")
    is_call = atom.tex in ("(", "[") and last.kind not in (SIGN, RELATION, MARK) and not atom.loose
    is_inside = (last.tex in ("(", "[") or atom.tex in (")", "]")) and not (last.loose or atom.loose)
    return is_call or is_inside or atom.tex in (",", ";") or (last.tex, atom.tex) in ((":", "="), ("=", ":"))


def _within_names(row: Sequence[Atom], gaps: Sequence[float]) -> set[int]:
    """The later letters of `Var` or `log`, typed as variables. They stay together, as they stood in the source."""
    letters = "".join(atom.tex if len(atom.tex) == 1 else " " for atom in row)
    spans = (range(match.start() + 1, match.end()) for match in _TYPED_NAMES.finditer(letters))
    return {at for span in spans if all(row[n - 1].is_bare and gaps[n] < 0.25 for n in span) for at in span}


def _is_in_number(row: Sequence[Atom], gaps: Sequence[float], at: int, setting: Type) -> bool:
    """Outside scripts, TeX leaves space after any other comma."""
    kinds = [atom.kind for atom in row[max(at - 1, 0) : at + 2]]
    return kinds == [DIGIT, MARK, DIGIT] and gaps[at + 1] < 0.04 and row[at].size > SMALLER * setting.size


def _is_between(row: Sequence[Atom], gaps: Sequence[float], at: int) -> bool:
    """A bar with a relation's space on both sides, which neither neighbour accounts for."""
    if min(gaps[at], gaps[at + 1]) < 0.2 or not row[at].is_bare:
        return False
    return row[at - 1].kind not in (SIGN, RELATION, MARK) and row[at + 1].kind not in (SIGN, RELATION, WORD)


def _prose(row: Sequence[Atom], gaps: Sequence[float], setting: Type) -> list[bool]:
    """Which atoms are words of a remark: those set off by space, with the letters and stops that cling to them."""
    prose = [False] * len(row)
    for at, atom in enumerate(row):
        if atom.kind != WORD or not is_word(atom, setting) or not atom.is_bare or not _is_trusted(atom, setting):
            continue
        is_spaced = max(gaps[at], gaps[at + 1]) > 0.2
        is_common = atom.tex.lower() in SHORT_WORDS
        if atom.face.italic and not setting.has_math_italic:
            # `at` and `by` may be products. Only a word has space on both sides that no sign accounts for.
            sides = [(gaps[at], at - 1), (gaps[at + 1], at + 1)]
            spaces = [gap > (0.5 if row[n].kind in (SIGN, RELATION) else 0.2) for gap, n in sides if 0 <= n < len(row)]
            prose[at] = bool(spaces) and all(spaces)
        else:
            is_call = at + 1 < len(row) and row[at + 1].tex in OPENERS and gaps[at + 1] < 0.2
            beside = any(0 <= n < len(row) and is_word(row[n], setting) for n in (at - 1, at + 1))
            is_lone_word = len(atom.tex) > 3 and atom.tex.islower() and min(gaps[at] or 1, gaps[at + 1] or 1) > 0.3
            prose[at] = is_common and (is_spaced or not is_call) or ((beside or is_lone_word) and not is_call)
    for at, atom in enumerate(row):
        is_upright = atom.kind == WORD and atom.is_bare and (setting.has_math_italic or not atom.face.italic)
        if is_upright and len(atom.tex) == 1 and not atom.face.bold and at + 1 < len(row):
            # An abbreviation such as s.t., or an article.
            if (
                [part.kind for part in row[at + 1 : at + 3]] == [MARK, WORD]
                and row[at + 1].tex == "."
                and gaps[at + 2] < WORD_SPACE
            ):
                end = at + 3 + (at + 3 < len(row) and row[at + 3].tex == ".")
                prose[at:end] = [all(part.is_bare for part in row[at:end])] * (end - at)
            prose[at] |= atom.tex in "aA" and prose[at + 1] and (at == 0 or prose[at - 1])
        prose[at] |= at > 0 and prose[at - 1] and atom.tex.startswith(r"\text{") and atom.is_bare
        # A formula's own stops come from its italic font.
        if at and prose[at - 1] and atom.tex in (".", ",") and atom.is_bare and gaps[at] < WORD_SPACE:
            prose[at] |= atom.face == row[at - 1].face and setting.has_math_stops
        if at and prose[at] and row[at - 1].tex in (r"\text{-}", r"\text{--}") and row[at - 1].is_bare:
            prose[at - 1] = setting.has_math_italic
    for start, end in _remarks(row, gaps, prose):
        prose[start:end] = [True] * (end - start)
    return prose


def _remarks(row: Sequence[Atom], gaps: Sequence[float], prose: Sequence[bool]) -> list[tuple[int, int]]:
    """Brackets around words, as in `(by Lemma 2)`, and the numbers that words cite, as in `by (12)`."""
    if not any(atom.kind == WORD and len(atom.tex) > 1 for atom in row):
        return []
    shape = "".join(_role(atom, is_prose) for atom, is_prose in zip(row, prose, strict=True))
    spans = [match.span() for match in re.finditer(r"\([Ww](?:[Ww0.]|\([0.w]+\))*\)", shape)]
    found = [(start, end) for start, end in spans if gaps[start] > 0.3]
    for match in re.finditer(r"(?<=[Ww])\.?(?:\(w?[0.]+w?\)|[0.]*0)(?![0+])", shape):
        if _CITING.fullmatch(row[match.start() - 1].tex):
            found.append((match.start() - 1, match.end()))
    return found


def _role(atom: Atom, is_prose: bool) -> str:
    if not atom.is_bare or atom.loose:
        return "+"
    if atom.kind == WORD and (is_prose or not atom.face.italic) and atom.tex not in FUNCTIONS:
        return "W" if is_prose else "w"
    return "0" if atom.kind == DIGIT else "." if atom.tex in (".", ",") else atom.tex if atom.tex in "()" else "+"


def _is_trusted(atom: Atom, setting: Type) -> bool:
    return atom.face.known or atom.face == setting.face


def _sizes(row: Sequence[Atom]) -> dict[int, str]:
    """`\\left` and `\\right` for tall brackets that have a partner in the row, and a fixed size for the rest."""
    sizes: dict[int, str] = {}
    waiting: list[int] = []
    for at, atom in enumerate(row):
        if atom.kind != FENCE or not atom.loose:
            continue
        sizes[at] = r"\Big"
        partner = row[waiting[-1]] if waiting else None
        closes = partner and (
            partner.tex == atom.tex if atom.tex in BARS else atom.tex in CLOSERS and partner.tex in OPENERS
        )
        if partner and closes and abs(partner.height - (atom.span or atom.height)) < 1:
            sizes[waiting.pop()], sizes[at] = r"\left", r"\right"
        elif atom.tex not in CLOSERS and atom.is_bare:
            waiting.append(at)
    return sizes


def _nucleus(atom: Atom, setting: Type) -> str:
    if atom.kind in _STRAYS or atom.tex in (r"\not", r"\mapstochar"):
        return doubt(_STRAYS.get(atom.kind, "a stroke crosses nothing"))
    is_nameless = atom.face.name == "bitmaps" and r"\mathbb" not in atom.tex
    if not _is_trusted(atom, setting) and (atom.kind in (WORD, DIGIT) or is_nameless):
        name = re.sub(r"[^A-Za-z0-9. -]", "", atom.face.name)
        return doubt("a glyph is a bitmap without a name" if name == "bitmaps" else f"the font {name} is not known")
    if atom.kind != WORD:
        # Some fonts lend their hyphen for the minus sign.
        return {r"\text{-}": "-", r"\text{--}": "-", r"\text{'}": "'"}.get(atom.tex, atom.tex)
    return _letters(atom, setting)


def _letters(atom: Atom, setting: Type) -> str:
    text, face = atom.tex, atom.face
    if not text.isascii():
        return doubt("an accented letter stands in a formula")
    if text in ("argmax", "argmin"):
        return rf"\operatorname{{{text}}}"
    # Some fonts set `\ln\ln` as closely as one word.
    if (names := _FUNCTIONS.fullmatch(text)) and (not face.italic or setting.has_math_italic):
        return " ".join("\\" + name for name in names.groups() if name)
    if text == "mod" and not face.italic:
        return r"\bmod"
    if face.bold and not setting.face.bold:
        command = r"\boldsymbol" if face.italic else r"\mathbf"
        return " ".join(f"{command}{{{part}}}" for part in ([text] if is_word(atom, setting) else text))
    if face.italic and not setting.has_math_italic and _TYPED_NAMES.fullmatch(text):
        return text
    if face.italic:
        return rf"\mathit{{{text}}}" if setting.has_math_italic and len(text) > 1 else " ".join(text)
    command = r"\mathtt" if face.typewriter else r"\mathsf" if face.sans and not setting.face.sans else r"\mathrm"
    return f"{command}{{{text}}}"


def _scripted(nucleus: str, atom: Atom) -> str:
    # Bold scripts of a bold letter are those of `\bm{x_t}`.
    scripts = atom.below + atom.above
    if (
        scripts
        and (bold := _BOLD.fullmatch(nucleus))
        and _BOLD.search(scripts)
        and not _BOLD.sub("", scripts).strip(" ,+-0123456789")
    ):
        below, above = (_BOLD.sub(r"\2", script) for script in (atom.below, atom.above))
        return rf"\{bold[1]}{{{_scripted(bold[2], replace(atom, below=below, above=above))}}}"
    above, primes = atom.above, ""
    if above and (match := _PRIMES.match(above)):
        above, primes = above[match.end() :].strip(), "'" * match[0].count("\\")
    if primes and above and atom.below:
        return f"{nucleus}_{{{atom.below}}}{primes}^{{{above}}}"
    return nucleus + primes + (f"_{{{atom.below}}}" if atom.below else "") + (f"^{{{above}}}" if above else "")
