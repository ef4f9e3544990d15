"""Joins the glyphs of which TeX builds one sign: tall brackets, long arrows, struck relations, dots and braces."""

from __future__ import annotations

from proofs_check.manuscript.pdf.atoms import (
    BRACE,
    DIGIT,
    FENCE,
    JITTER,
    MARK,
    NAME,
    OPERATOR,
    PIECE,
    RELATION,
    ROOT,
    RULE,
    SIGN,
    UNKNOWN,
    WORD,
    Atom,
    doubt,
    joined,
)  # fmt: skip

_STACKS = {
    "⎛⎝": "(", "⎞⎠": ")", "⎡⎣": "[", "⎤⎦": "]", "⎡": r"\lceil", "⎤": r"\rceil", "⎣": r"\lfloor", "⎦": r"\rfloor",
    "⎧⎨⎩": r"\{", "⎫⎬⎭": r"\}", "⎷": r"\surd",
}  # fmt: skip
_OVERLAPS = {
    ("=", r"\implies"): r"\implies", (r"\impliedby", r"\implies"): r"\iff", (r"\impliedby", "="): r"\impliedby",
    ("-", r"\to"): r"\to", (r"\leftarrow", "-"): r"\leftarrow", (r"\leftarrow", r"\to"): r"\leftrightarrow",
    (r"\in", "/"): r"\notin", ("=", "/"): r"\ne", ("-", "-"): "-",
    (r"\sim", "="): r"\cong", ("|", "="): r"\models", (r"\perp", r"\perp"): r"\perp\!\!\!\perp",
}  # fmt: skip
_FIRSTS = {first for first, _ in _OVERLAPS}
_NEGATED = {"=": r"\ne", r"\in": r"\notin"}
_STARTERS = {FENCE, PIECE, BRACE, RELATION, SIGN, MARK, ROOT, UNKNOWN}


def assembled(atoms: list[Atom]) -> list[Atom]:
    result: list[Atom] = []
    at, count = 0, len(atoms)
    while at < count:
        atom = atoms[at]
        at += 1
        if at + 1 < count and atoms[at].tex == atom.tex and _is_overprinted(atom, atoms[at], atoms[at + 1]):
            tex = rf"\boldsymbol{{{atom.tex}}}" if atom.kind in (NAME, WORD, DIGIT) else atom.tex
            atom, at = joined(tex, NAME if atom.kind == WORD else atom.kind, atoms[at - 1 : at + 2], atom), at + 2
        elif atom.kind in _STARTERS and at < count:
            if atom.kind == BRACE:
                atom, at = _brace(atoms, at - 1)
            elif atom.tex in (".", r"\cdot"):
                atom, at = _dots(atoms, at - 1)
            elif atoms[at].left < atom.right + JITTER:
                atom, at = _stack(atoms, at - 1)
                while at < count and (sign := _overlap(atom, atoms[at])):
                    atom, at = sign, at + 1
        result.append(atom)
    return result


def _is_overprinted(first: Atom, *others: Atom) -> bool:
    """`\\pmb` makes a glyph bold by printing it three times."""
    return all(
        atom.tex == first.tex and max(abs(atom.left - first.left), abs(atom.y - first.y)) < 0.07 * first.size
        for atom in others
    )


def _stack(atoms: list[Atom], start: int) -> tuple[Atom, int]:
    first, end = atoms[start], start + 1
    while end < len(atoms) and _is_stacked(atoms[end - 1], atoms[end]):
        end += 1
    if end == start + 1:
        return first, end
    parts = atoms[start:end]
    texts = {part.tex for part in parts if part.kind != UNKNOWN}
    ends = "".join(sorted(part.tex for part in parts if part.kind == PIECE and part.tex != "⎪"))
    is_bar = texts in ({"|"}, {r"\|"}) and first.kind == parts[-1].kind == FENCE
    tex = first.tex if is_bar else _STACKS.get(ends, "")
    # A floor is known by its missing top, which must not be a top that went unrecognised.
    if not tex or (len(ends) == 1 and tex != r"\surd" and any(part.kind == UNKNOWN for part in parts)):
        tex = doubt("a tall bracket is not known")
    whole = joined(tex, ROOT if tex == r"\surd" else FENCE, parts, first)
    whole.y, whole.size, whole.loose = (whole.top + whole.bottom) / 2, 0, True
    return whole, end


def _is_stacked(one: Atom, other: Atom) -> bool:
    kinds = (FENCE, PIECE, ROOT, UNKNOWN)
    if one.kind not in kinds or other.kind not in kinds or abs(one.left - other.left) > JITTER:
        return False
    if PIECE not in (one.kind, other.kind) and one.tex != other.tex:
        return False
    return max(one.bottom, other.bottom) <= min(one.top, other.top) + JITTER


def _overlap(one: Atom, other: Atom) -> Atom | None:
    if other.kind == OPERATOR or abs(one.y - other.y) > 0.5 * other.size or other.left < one.left - other.size:
        return None
    tex = ""
    if r"\not" in (one.tex, other.tex) and one.kind == other.kind == RELATION:
        struck = other if one.tex == r"\not" else one
        return joined(_NEGATED.get(struck.tex, rf"\not{struck.tex}"), RELATION, [struck], struck)
    if (
        one.tex == "/"
        and other.kind == RELATION
        and other.left < one.middle < other.right
        and abs(one.y - other.y) < 0.1
    ):
        return joined(_NEGATED.get(other.tex, rf"\not{other.tex}"), RELATION, [other], other)
    if one.tex == r"\mapstochar":
        tex = {r"\to": r"\mapsto", "-": r"\mapstochar"}.get(other.tex, "")
    elif (
        one.tex in _FIRSTS and other.left < one.right - 0.1 * other.size and abs(one.size - other.size) < 0.1 * one.size
    ):
        is_level = abs(one.y - other.y) < 0.1 * one.size or one.tex == r"\sim"
        tex = _OVERLAPS.get((one.tex, other.tex), "") * is_level
    if not tex:
        return None
    sign = joined(tex, SIGN if tex == "-" else RELATION, [one, other], one if other.tex == "/" else other)
    if tex == r"\cong":
        sign.y += 0.5
    return sign


def _dots(atoms: list[Atom], start: int) -> tuple[Atom, int]:
    dots = atoms[start : start + 3]
    first, last = dots[0], dots[-1]
    if len(dots) < 3 or any(dot.tex != first.tex or dot.size != first.size for dot in dots):
        return first, start + 1
    across, down = (last.left - first.left) / first.size, (first.y - last.y) / first.size
    if abs(dots[1].y - (first.y + last.y) / 2) > JITTER or not (-0.1 < across < 1.3 and -0.1 < down < 1.1):
        return first, start + 1
    tex = r"\vdots" if across < 0.1 else r"\ddots" if down > 0.1 else r"\dots" if first.tex == "." else r"\cdots"
    whole = joined(tex, MARK, dots, last)
    # The last of the slanting dots is raised by a point.
    whole.y -= tex == r"\ddots"
    return whole, start + 3


def _brace(atoms: list[Atom], start: int) -> tuple[Atom, int]:
    first, end = atoms[start], start + 1
    while end < len(atoms) and atoms[end].kind in (BRACE, RULE, UNKNOWN):
        last, part = atoms[end - 1], atoms[end]
        is_on = part.left < last.right + 3 * JITTER and part.right > last.right
        if not is_on or part.bottom > last.top + JITTER or part.top < last.bottom - JITTER:
            break
        end += 1
    return joined(first.tex, BRACE, atoms[start:end], first), end
