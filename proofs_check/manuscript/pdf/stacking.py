"""What stands centred over or under something else: accents, and the limits of operators. Also joins words."""

from __future__ import annotations

from collections.abc import Callable

from proofs_check.manuscript.pdf.atoms import (
    ACCENT,
    BUILT,
    JITTER,
    NAME,
    OPERATOR,
    RELATION,
    RULE,
    SMALLER,
    WORD,
    Atom,
    doubt,
    joined,
)  # fmt: skip
from proofs_check.manuscript.pdf.spelling import FUNCTIONS, WORD_SPACE, Type, spell

Rows = Callable[[list[Atom], Type], list[list[Atom]]]
LONGEST_RUN = 60
# How far to the right of a slanted letter's middle its accent may stand, in ems.
_SKEW = 0.25
# All that is read over or under a letter: the sign of its effect.
_EFFECTS = ("+", "-", "?", "0", "(", ")", "/", r"\pm")


def with_accents(atoms: list[Atom], setting: Type, rows: Rows) -> list[Atom]:
    """From right to left, so that an accent finds those under it in place."""
    places = [at for at, atom in enumerate(atoms) if atom.kind == ACCENT]
    atoms = list(atoms) if places else atoms
    for at in reversed(places):
        accent = atoms[at]
        if base := _accented(accent, atoms[at + 1 : at + LONGEST_RUN], setting, rows):
            count, row = base
            atoms[at : at + 1 + count] = [_with_accent(accent, row, atoms[max(at - 1, 0)], setting)]
        elif at and _is_over(atoms[at - 1], accent) and abs(accent.middle - atoms[at - 1].middle) < 0.2 * accent.size:
            if accent.tex == r"\bar":
                tex = rf"\underline{{{spell([atoms[at - 1]], setting)}}}"
                atoms[at - 1 : at + 1] = [joined(tex, NAME, atoms[at - 1 : at + 1], atoms[at - 1])]
        elif at and (base := _accented(accent, [atoms[at - 1]], setting, rows)):
            atoms[at - 1 : at + 1] = [_with_accent(accent, base[1], accent, setting)]
    return atoms


def _is_over(upper: Atom, lower: Atom) -> bool:
    return -0.15 < (upper.bottom - lower.top) / max(upper.size, lower.size, 1) < 0.4


def _accented(accent: Atom, following: list[Atom], setting: Type, rows: Rows) -> tuple[int, list[Atom]] | None:
    """How many atoms the accent covers, and their row. It is the first alone, if a reader would see it so."""
    if not following or following[0].kind == ACCENT or (following[0].loose and "wide" not in accent.tex):
        return None
    first = following[0]
    em, width = first.size or setting.size, accent.right - accent.left
    is_narrow = width < max(0.62 * em, first.right - first.left + 0.2 * em)
    # A wide accent may be narrower than two letters. Over one tall letter it is shifted about as far to the right.
    second = following[min(1, len(following) - 1)]
    if is_narrow and "wide" in accent.tex and second.kind in (NAME, WORD) and second is not first:
        is_narrow = abs(second.y - first.y) > JITTER or abs(accent.middle - (first.left + second.right) / 2) > 0.04 * em
        if not is_narrow and first.top - first.y > 0.55 * em:
            return None
    if (
        is_narrow
        and -0.13 < (accent.middle - first.middle) / em < _SKEW + JITTER / em + 0.15 * (accent.tex == r"\vec")
        and _is_over(accent, first)
    ):
        return 1, [first]
    best: tuple[float, int] = (0.16 * em, 0)
    right, top = first.right, first.top
    for count, atom in enumerate(following, 1):
        right, top = max(right, atom.right), max(top, atom.top)
        if top > accent.bottom + 0.15 * em or atom.left < first.left - JITTER:
            break
        if atom.size < SMALLER * em and any(_is_next_to(atom, other) for other in following[count : count + 1]):
            continue
        if accent.bottom - top < 0.4 * em and (
            not first.loose or width > min(0.5 * (right - first.left), 1.3 * setting.size)
        ):
            best = min(best, (abs(accent.middle - (first.left + right) / 2 - 0.03 * em), -count))
    found = rows(following[: -best[1]], setting) if best[1] else []
    if (
        [len(row) for row in found] == [1]
        and not found[0][0].is_bare
        and width < 0.62 * max(em, setting.size)
        and _is_over(accent, first)
    ):
        return 1, [first]
    return (-best[1], found[0]) if len(found) == 1 else None


def _is_next_to(atom: Atom, other: Atom) -> bool:
    """An accent never ends between two such glyphs of one script."""
    return atom.size == other.size and abs(atom.y - other.y) < 0.1 and abs(other.left - atom.right) < JITTER


def _with_accent(accent: Atom, row: list[Atom], before: Atom, setting: Type) -> Atom:
    first = row[0]
    is_in_word = before.kind == WORD and before.face == first.face and abs(first.left - before.right) < JITTER
    is_prose = is_in_word and (setting.has_math_italic or not first.face.italic) and not first.face.bold
    if len(row) == 1 and first.kind == WORD and (is_prose or (accent.tex in (r"\acute", r"\grave") and is_in_word)):
        whole = joined(first.tex, WORD, row, first)
    else:
        is_dotless = first.tex == "i" and first.face.italic and first.top - first.y < 0.55 * first.size
        body = r"\imath" if is_dotless and len(row) == 1 and first.is_bare else spell(row, setting)
        whole = joined(f"{accent.tex}{{{body}}}", NAME, row, line_of(row))
    whole.top, whole.order = max(whole.top, accent.top), min(whole.order, accent.order)
    return whole


def line_of(row: list[Atom]) -> Atom:
    """The atom that best shows where the row stands."""
    return next((atom for atom in row if not atom.loose), None) or max(row, key=lambda atom: atom.size)


def with_words(atoms: list[Atom]) -> list[Atom]:
    result = atoms[:1]
    for atom in atoms[1:]:
        last = result[-1]
        if (
            atom.kind == WORD == last.kind
            and abs(atom.left - last.right) < WORD_SPACE * atom.size
            and abs(atom.y - last.y) < 0.1
            and (atom.face is last.face or atom.face == last.face)
            and atom.size > 0.7 * last.size
        ):
            result[-1] = joined(last.tex + atom.tex, WORD, (last, atom), last)
        else:
            result.append(atom)
    return result


def with_slanted_fractions(atoms: list[Atom], setting: Type, rows: Rows) -> list[Atom]:
    """As `\\nicefrac` sets them: small and raised, a stroke, and small on the baseline. The first is no exponent."""
    for at in reversed([at for at, atom in enumerate(atoms[1:-1], 1) if atom.tex == "/"]):
        upper, stroke, lower = (atoms[at - 1 : at + 2] + [atoms[0]] * 3)[:3]
        is_small = 0 < lower.size < SMALLER * stroke.size and abs(upper.size - lower.size) < 0.1 * lower.size
        if stroke.tex != "/" or not is_small or abs(lower.y - stroke.y) > JITTER or upper.y < lower.y + JITTER:
            continue
        start, end = at - 1, at + 2
        while start and abs(atoms[start - 1].y - upper.y) < 0.1 and atoms[start - 1].size == upper.size:
            start -= 1
        while (
            end < len(atoms)
            and atoms[end].size <= lower.size
            and 0 <= atoms[end].left - atoms[end - 1].left < 2 * lower.size
        ):
            end += 1
        parts = (_stack(rows(part, setting), setting) for part in (atoms[start:at], atoms[at + 1 : end]))
        atoms[start:end] = [joined(r"\frac{{{}}}{{{}}}".format(*parts), BUILT, atoms[start:end], stroke)]
    return atoms


def with_limits(atoms: list[Atom], setting: Type, rows: Rows) -> list[Atom]:
    result: list[Atom] = []
    at, count = 0, len(atoms)
    while at < count:
        atom = atoms[at]
        at += 1
        is_under = at < count and atoms[at].size < atom.size and atoms[at].top < atom.bottom + JITTER
        is_over = (
            result
            and atom.kind != WORD
            and result[-1].bottom > atom.top - _reach(atom)
            and result[-1].right > atom.left
        )
        if atom.kind == OPERATOR or ((is_under or is_over) and atom.kind in (WORD, RELATION, NAME)):
            following = atoms[at : at + LONGEST_RUN]
            if atom.kind == WORD and result and result[-1].kind == WORD and not _limit(atom, following, -1, setting):
                pair = _pair(result[-1], atom)
                if pair and _limit(pair, following, -1, setting):
                    atom = pair
                    result.pop()
            lower = _limit(atom, following, -1, setting)
            upper = _limit(atom, result[:-LONGEST_RUN:-1], 1, setting)[::-1] if atom.kind != WORD else []
            # A small operator in a subscript may happen to lie under the superscript.
            if lower or (upper and (atom.kind != OPERATOR or atom.height > 1.15 * setting.size)):
                del result[len(result) - len(upper) :]
                at += len(lower)
                atom = _with_limits(atom, lower, upper, setting, rows)
        result.append(atom)
    return result


def _reach(base: Atom) -> float:
    """How far its ink may reach into what stands over it. An arrow's head is taller than TeX takes it to be."""
    return JITTER + 0.15 * base.size * (base.tex in (r"\to", r"\implies", r"\iff"))


def _pair(first: Atom, second: Atom) -> Atom | None:
    """`arg max`, with one limit under both words."""
    if abs(first.y - second.y) > JITTER or not 0 < second.left - first.right < 0.4 * second.size:
        return None
    return joined(first.tex + second.tex, WORD, [first, second], second)


def _limit(base: Atom, nearby: list[Atom], side: int, setting: Type) -> list[Atom]:
    """The longest run of small atoms that is centred on the base: above it if `side` is 1, and below it if -1."""
    em = base.size or setting.size
    if base.kind != OPERATOR and (
        em < 0.8 * setting.size or (base.kind == WORD and (base.face.italic or em > 1.15 * setting.size))
    ):
        return []
    # The limits of a slanted integral follow its slant.
    middle = base.middle + 0.33 * em * (side > 0 and "int" in base.tex and base.loose)
    slack = (0.35 if "int" in base.tex and base.loose else 0.04 if base.kind == NAME else 0.1) * em + JITTER / 2
    left, right, gap, count = 1e9, -1e9, 1e9, 0
    for n, atom in enumerate(nearby, 1):
        distance = atom.bottom - base.top if side > 0 else base.bottom - atom.top
        if (
            distance < -(_reach(base) if side > 0 else JITTER)
            or distance > 3 * em
            or atom.size > SMALLER * em
            or atom.kind == RULE
        ):
            break
        if (base.kind == NAME and atom.tex not in _EFFECTS) or (n == 1 and atom.kind == OPERATOR):
            break
        left, right, gap = min(left, atom.left), max(right, atom.right), min(gap, distance)
        if abs((left + right) / 2 - middle) < slack and gap < (0.36 if side > 0 else 0.55) * em:
            count = n
    return nearby[:count]


def _with_limits(base: Atom, lower: list[Atom], upper: list[Atom], setting: Type, rows: Rows) -> Atom:
    below, above = (_stack(rows(limit, setting), setting) if limit else "" for limit in (lower, upper))
    is_named = base.kind == WORD and base.tex not in FUNCTIONS
    tex = rf"\operatorname*{{{base.tex}}}" if is_named else spell([base], setting)
    if base.kind in (RELATION, NAME):
        tex = rf"\overset{{{above}}}{{{tex}}}" if above else tex
        tex = rf"\underset{{{below}}}{{{tex}}}" if below else tex
        return joined(tex, base.kind, [*upper, base, *lower], base)
    whole = joined(tex, BUILT, [*upper, base, *lower], base)
    whole.below, whole.above = below, above
    return whole


def _stack(lines: list[list[Atom]], setting: Type) -> str:
    if not are_stacked(lines):
        return doubt("the limits of an operator overlap")
    texts = [spell(line, setting) for line in lines]
    return texts[0] if len(texts) == 1 else r"\substack{" + r" \\ ".join(texts) + "}"


def are_stacked(lines: list[list[Atom]]) -> bool:
    """Whether each row lies wholly under the one before it."""
    return all(
        min(atom.bottom for atom in upper) > max(atom.top for atom in lower) - 1
        for upper, lower in zip(lines, lines[1:], strict=False)
    )
