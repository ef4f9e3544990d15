"""A paragraph as LaTeX: its words, the mathematics between them, and its references to equations."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from itertools import accumulate, groupby, pairwise

from proofs_check.manuscript.pdf.atoms import DIGIT, FENCE, MARK, RELATION, SIGN, UNKNOWN, WORD, Atom
from proofs_check.manuscript.pdf.lines import END_OF_PROOF, Line, is_tag
from proofs_check.manuscript.pdf.spelling import CLOSERS, FUNCTIONS, OPENERS, WORD_SPACE, is_word, plain, spell
from proofs_check.manuscript.places import UNREADABLE

_HYPHEN = r"\text{-}"
_CITING = re.compile(r"equations?|eqs?|eqn", re.IGNORECASE)


def paragraph(lines: list[Line], tags: Container[str]) -> Iterator[tuple[str, Line]]:
    """Pieces of LaTeX, each with the line on which it starts."""
    placed = _strung(lines)
    atoms = [atom for atom, _ in placed]
    gaps = [1.0, *((b.left - a.right) / line.size for (a, _), (b, line) in zip(placed, placed[1:], strict=False)), 1.0]
    texts = _words(placed, gaps, tags)
    breaks = list(accumulate((_is_break(*pair) for pair in pairwise(placed)), initial=0))
    for (is_prose, _), group in groupby(range(len(atoms)), lambda at: (texts[at] is not None, breaks[at])):
        run = list(group)
        start, end = (run[0], run[0]) if is_prose else _formula(atoms, gaps, run[0], run[-1] + 1)
        for at in run:
            space, line = " " * (gaps[at] > WORD_SPACE), placed[at][1]
            if at == start < end:
                tex = spell(atoms[start:end], line.page.setting)
                is_sure = UNREADABLE not in tex and not _is_broken(placed[start:end])
                yield f"{space}${tex if is_sure else UNREADABLE}$", line
            elif not start <= at < end:
                text = texts[at]
                yield space + (_as_text(atoms[at]) if text is None else text), line


def _strung(lines: list[Line]) -> list[tuple[Atom, Line]]:
    """The lines end to end, with divided words made whole."""
    placed: list[tuple[Atom, Line]] = []
    for line in lines:
        atoms = line.atoms
        if len(placed) > 1 and placed[-1][0].tex == _HYPHEN and _is_divided(placed[-2][0], atoms[0]):
            placed.pop()
            head = placed.pop()[0]
            atoms = [
                replace(atoms[0], tex=head.tex + atoms[0].tex, left=atoms[0].left - head.right + head.left),
                *atoms[1:],
            ]
        shift = placed[-1][0].right + 0.27 * line.size - atoms[0].left if placed else 0
        placed += [(replace(atom, left=atom.left + shift, right=atom.right + shift), line) for atom in atoms]
    return placed


def _is_break(one: tuple[Atom, Line], other: tuple[Atom, Line]) -> bool:
    """TeX breaks a formula only at a sign. Any other end of a line ends it, as in a list or a table."""
    (last, line), (first, following) = one, other
    goes_on = last.kind in (SIGN, RELATION) or last.tex in (",", "/", *OPENERS) or first.kind == RELATION
    return line is not following and not (goes_on or first.tex in ("+", r"\times", *CLOSERS))


def _is_divided(head: Atom, tail: Atom) -> bool:
    return head.kind == tail.kind == WORD and head.tex.lower() not in ("first", "second", "best", "steady")


def _is_broken(placed: list[tuple[Atom, Line]]) -> bool:
    """Whether the formula spans a place at which its line fell apart."""
    return any(
        line is other and line.broken and (abs(a.axis - b.axis) > 0.12 * line.size or b.left < a.left)
        for (a, line), (b, other) in zip(placed, placed[1:], strict=False)
    ) or any(line.broken and abs(atom.axis - line.y - line.size / 4) > 0.15 * line.size for atom, line in placed[:1])


def _words(placed: list[tuple[Atom, Line]], gaps: list[float], tags: Container[str]) -> list[str | None]:
    """The text of each atom that is surely prose."""
    atoms = [atom for atom, _ in placed]
    texts: list[str | None] = [None] * len(atoms)
    for at, (atom, line) in enumerate(placed):
        following = atoms[at + 1] if at + 1 < len(atoms) else None
        if texts[at] is not None:
            continue
        if atom.tex.startswith(r"\text{") or atom.tex in END_OF_PROOF or _is_bullet(atom, gaps[at + 1], line):
            texts[at] = _as_text(atom)
        elif atom.tex == "(" and gaps[at] > WORD_SPACE and not (at and atoms[at - 1].kind in (SIGN, RELATION)):
            end = next((n + 1 for n in range(at, min(at + 11, len(atoms))) if atoms[n].tex == ")"), at)
            if (tag := is_tag(atoms[at:end])) in tags:
                texts[at:end] = [rf"\eqref{{{tag}}}", *[""] * (end - at - 1)]
        elif atom.kind == WORD and _is_prose(atoms, gaps, at, line):
            texts[at] = atom.tex
            if following and following.kind == DIGIT and _CITING.fullmatch(atom.tex):
                end = next(n for n in range(at + 2, len(atoms) + 1) if gaps[n] > WORD_SPACE or atoms[n].tex in ",;:)")
                tag = "".join(part.tex for part in atoms[at + 1 : end]).rstrip(".")
                if tag in tags:
                    texts[at + 1 : at + 1 + len(tag)] = [rf"\eqref{{{tag}}}", *[""] * (len(tag) - 1)][: end - at - 1]
    for at, atom in enumerate(atoms):
        beside = [n for n in (at - 1, at + 1) if 0 <= n < len(atoms) and texts[n] and atoms[n].face == atom.face]
        if texts[at] is None and atom.kind == WORD and atom.is_bare:
            is_short_word = atom.tex in ("a", "A") or len(atom.tex) > 2
            if (is_short_word and len(beside) == 2) or (atom.tex in FUNCTIONS and at + 1 in beside):
                texts[at] = atom.tex
    return texts[: len(atoms)]


def _is_bullet(atom: Atom, gap: float, line: Line) -> bool:
    return atom.order == line.atoms[0].order and gap > 0.4 and (atom.kind == UNKNOWN or atom.tex == r"\bullet")


def _is_prose(atoms: list[Atom], gaps: list[float], at: int, line: Line) -> bool:
    atom, setting = atoms[at], line.page.setting
    if atom.below or (atom.above and not (is_word(atom, setting) and re.fullmatch(r"[\d, *]+", atom.above))):
        return False
    before, after = (atoms[n] if 0 <= n < len(atoms) else atom for n in (at - 1, at + 1))
    if before.kind == RELATION or after.kind == RELATION:
        return len(atom.tex) > 3 and is_word(atom, setting) or atom.tex in ("and", "is", "or", "for", "if", "of", "the")
    if after.tex in ("(", "[") and gaps[at + 1] < 0.19 and atom.tex.islower() + (len(atom.tex) > 4) < 2:
        return False
    if is_word(atom, setting) or (before.tex == r"\text{'}" and gaps[at] < WORD_SPACE):
        return True
    # An article, an initial, or a letter of an abbreviation.
    is_textual = not atom.face.bold and (setting.has_math_italic or not atom.face.italic)
    return is_textual and len(atom.tex) == 1 and (gaps[at + 1] > 0.19 or after.kind == MARK or after.tex == ")")


def _formula(atoms: list[Atom], gaps: list[float], start: int, end: int) -> tuple[int, int]:
    """Of a stretch between words, the part that is mathematics: without the sentence's own stops and brackets."""
    while start < end:
        first, last = atoms[start], atoms[end - 1]
        depth = sum((atom.tex in OPENERS) - (atom.tex in CLOSERS) for atom in atoms[start:end])
        if (
            first.kind == MARK
            and not (first.tex == "." and gaps[start + 1] < WORD_SPACE < gaps[start])
            or first.tex in CLOSERS
        ):
            start += 1
        elif (last.kind == MARK and last.tex in ".,;:?") or last.tex in OPENERS or (depth < 0 and last.tex == ")"):
            end -= 1
        elif depth > 0 and first.tex == "(":
            start += 1
        else:
            break
    is_formula = any(atom.kind not in (DIGIT, MARK, FENCE, UNKNOWN) or not atom.is_bare for atom in atoms[start:end])
    return (start, end) if is_formula else (start, start)


def _as_text(atom: Atom) -> str:
    text = plain(atom)
    return text if "\\" not in text or text in (r"\%", r"\&") else ""
