"""Threads atoms into rows. An atom carries its row on, is a script of the last one, opens a table, or ends the row."""

from __future__ import annotations

import re
from dataclasses import dataclass

from proofs_check.manuscript.pdf.atoms import (
    AXIS,
    BUILT,
    FENCE,
    JITTER,
    MARK,
    OPERATOR,
    RELATION,
    RULE,
    SIGN,
    SMALLER,
    Atom,
    doubt,
    joined,
)  # fmt: skip
from proofs_check.manuscript.pdf.spelling import BARS, CLOSERS, OPENERS, Type, spell
from proofs_check.manuscript.pdf.stacking import (
    are_stacked,
    with_accents,
    with_limits,
    with_slanted_fractions,
    with_words,
)
from proofs_check.manuscript.pdf.tables import table, with_row_vectors

MAX_DEPTH = 12
# TeX has three sizes. Below this share of the prose's size, a script's scripts are no smaller than it.
_SMALLEST = 0.65
# How far from its row's axis a loose atom may be centred, in ems.
_AXIS_SLACK = 0.075
# Only such a script may have a second beside it, as in `{x^*}^2`. After any other, a script has come apart.
_PLAIN_SCRIPT = re.compile(r"(\\[a-zA-Z]+|[A-Za-z0-9*]| |, ){1,5}|[a-z] [-+] 1|- 1")


def rows(atoms: list[Atom], setting: Type) -> list[list[Atom]]:
    if len(atoms) == 1:
        return [atoms]
    atoms = with_slanted_fractions(with_words(with_accents(atoms, setting, rows)), setting, rows)
    threader = _Threader(with_limits(atoms, setting, rows), setting)
    found = []
    while threader.at < len(threader.atoms):
        found.append(threader.row([], setting.size, False))
    return found


@dataclass(slots=True)
class _Line:
    """Until a glyph shows the baseline, `size` is a guess."""

    axis: float
    size: float
    is_script: bool
    prose: float
    baseline: float | None = None

    def misfit(self, atom: Atom) -> float:
        """Below 1 if the atom may stand on this line."""
        is_bracket = atom.kind == FENCE
        if self.is_script and atom.size * SMALLER > self.size and not is_bracket:
            return 9
        if atom.loose or self.baseline is None:
            rise = atom.axis - self.axis
            # `\big` centres its bracket as in the size of the prose, even in a script.
            own = AXIS * max(0, self.prose - (self.size if atom.loose else atom.size))
            lifts = (0, own) if is_bracket and atom.loose else (0, -own) if self.baseline is None else (0,)
            return min(abs(rise - lift) + 0.25 * lift**2 for lift in lifts) / (_AXIS_SLACK * self.size + JITTER / 3)
        shift = abs(atom.y - self.baseline)
        if is_bracket and atom.size > SMALLER * self.size:
            # `\left` centres its bracket on the axis, and may take it from a larger font.
            return abs(atom.axis - self.axis) / (_AXIS_SLACK * self.size + JITTER / 3) + 0.3 * (
                atom.size * SMALLER > self.size
            )
        if atom.size > SMALLER * self.size and (not self.is_script or atom.kind in (SIGN, RELATION, MARK)):
            return shift / (0.11 * self.size)
        return shift / (JITTER / 2) + 0.5 * (atom.size < SMALLER * self.size)


class _Threader:
    def __init__(self, atoms: list[Atom], setting: Type) -> None:
        self.atoms, self.setting, self.at = atoms, setting, 0

    def row(self, outer: list[_Line], size: float, is_script: bool) -> list[Atom]:
        """`outer` are the lines that this row hangs from, and that an atom may return to."""
        atoms = self.atoms
        last = atoms[self.at]
        line = _Line(last.axis, max(size, last.size) if last.loose else last.size, is_script, self.setting.size)
        if last.kind == FENCE and is_script:
            line.size = min(line.size, size)
        elif not last.loose:
            line.baseline = last.y
        row, nucleus, has_gap = [last], last, False
        self.at += 1
        while self.at < len(atoms) and nucleus.kind != RULE:
            atom = atoms[self.at]
            is_next = atom.left > last.right - self._overlap(last, line)
            is_plain = atom.y == line.baseline and atom.size == line.size
            if is_script and atom.tex in CLOSERS and not any(part.kind == FENCE for part in row):
                break
            if is_next and (is_plain or self._carries_on(atom, line, outer)):
                if line.baseline is None and not atom.loose and atom.kind != FENCE:
                    line.baseline, line.size, line.axis = atom.y, atom.size, atom.axis
                has_gap = has_gap or atom.left - last.right > 0.7 * line.size
                row.append(atom)
                last = nucleus = atom
                self.at += 1
            elif len(outer) < MAX_DEPTH and (whole := self._hang(atom, last, nucleus, line, outer)):
                if whole.order > last.order:
                    row.append(whole)
                    nucleus = whole
                else:
                    row[-1] = whole
                    nucleus = whole if whole.is_bare else nucleus
                last = whole
            else:
                break
        return with_row_vectors(row, self.setting) if has_gap else row

    @staticmethod
    def _overlap(last: Atom, line: _Line) -> float:
        """How far negative space may pull an atom back."""
        return min(0.55 * line.size, 0.6 * (last.right - last.left) + 0.1 * line.size) + JITTER

    @staticmethod
    def _carries_on(atom: Atom, line: _Line, outer: list[_Line]) -> bool:
        misfit = line.misfit(atom)
        if misfit >= 1 or atom.kind == RULE:
            return False
        return not line.is_script or all(misfit <= other.misfit(atom) for other in outer)

    def _hang(self, atom: Atom, last: Atom, nucleus: Atom, line: _Line, outer: list[_Line]) -> Atom | None:
        """The last atom with a script or a table added, if one starts here."""
        rise = atom.axis - line.axis
        if last.kind == FENCE and last.tex not in CLOSERS and last.is_bare and rise > 0:
            start = self.at
            if whole := self._table(last, line, outer):
                return whole
            self.at = start
        if atom.kind == RULE or any(other.misfit(atom) < 1 and _may_return(atom, other) for other in outer):
            return None
        is_smallest = line.size < _SMALLEST * self.setting.size
        size = line.size if line.baseline is not None or line.is_script else max(line.size, self.setting.size)
        if atom.size > (size / SMALLER if is_smallest or atom.kind == FENCE else size * SMALLER):
            return None
        if (
            not last.bottom - (1.3 if last.above else 0.75) * size
            < atom.axis
            < max(last.top, line.axis + 0.3 * size) + 1.1 * size
        ):
            return None
        if abs(rise) < 0.06 * size:
            return None
        side = "above" if rise > 0 else "below"
        slant = 0.75 if nucleus.kind == OPERATOR else 0.4 if nucleus.face.alphabet == r"\mathscr" else 0.3
        is_free = not getattr(last, side) and -slant < (atom.left - nucleus.right) / size < slant + 0.05
        is_free = is_free and not (nucleus.tex == r"\prime" and side == "below")
        # The subscript that follows a superscript starts under it, and is not its own.
        is_free = is_free and atom.left > nucleus.left + 0.3 * (nucleus.right - nucleus.left) + JITTER
        is_second = not last.is_bare and -0.05 < (atom.left - last.right) / size < 0.3
        if not (is_free or is_second):
            return None
        is_before = nucleus.kind in (RELATION, SIGN) and atom.left - last.right > 0.18 * size
        script = self.row([*outer, line], size if is_smallest else 0.75 * size, True)
        is_odd = (nucleus.tex in ("+", "-") and not is_before) or _is_cut_short(script)
        # A fraction in a script has parts of the smallest size. A larger one is off its axis for some other reason.
        is_odd |= atom.kind == BUILT and atom.loose and atom.size > 0.66 * max(size, self.setting.size)
        if is_before or (nucleus.tex in OPENERS and last.is_bare):
            whole = joined("{}", BUILT, script, last)
        elif getattr(last, side):
            is_odd |= atom.loose or atom.kind == FENCE or not _PLAIN_SCRIPT.fullmatch(getattr(last, side))
            whole = joined(f"{{{spell([last], self.setting)}}}", BUILT, [last, *script], last)
        else:
            whole = joined(last.tex, last.kind, [last, *script], last)
            whole.below, whole.above = last.below, last.above
            if last.kind == FENCE:
                # Its partner is found by its height.
                whole.span = last.span or last.height
        setattr(whole, side, doubt("a script is in doubt") if is_odd else spell(script, self.setting))
        return whole

    def _table(self, opener: Atom, line: _Line, outer: list[_Line]) -> Atom | None:
        lines: list[list[Atom]] = []
        height = opener.top + 0.6 * line.size
        while self.at < len(self.atoms):
            atom = self.atoms[self.at]
            if atom.left < opener.right - 0.2 * line.size or not opener.bottom - 0.2 * line.size < atom.axis < height:
                break
            if atom.kind == FENCE and abs(atom.top - opener.top) + abs(atom.bottom - opener.bottom) < 1:
                break
            lines.append(self.row([*outer, line], line.size, False))
            height = atom.axis - 0.3 * line.size
        if len(lines) < 2 or lines[-1][0].axis > line.axis:
            return None
        closer = self.atoms[self.at] if self.at < len(self.atoms) else opener
        if closer is opener or closer.kind != FENCE or closer.tex in OPENERS or abs(closer.height - opener.height) > 1:
            if opener.tex in BARS:
                return None
            whole = table(opener, lines, None, self.setting)
        else:
            self.at += 1
            whole = table(opener, lines, closer, self.setting)
        if not are_stacked(lines):
            whole.tex = doubt("the rows of a table overlap")
        return whole


def _is_cut_short(script: list[Atom]) -> bool:
    """Whether it ends as no whole script would, so that some of it must have been taken for something else."""
    last = script[-1]
    if len(script) == 1:
        return last.kind == OPERATOR or last.tex in OPENERS or last.tex in CLOSERS
    return last.kind in (OPERATOR, RELATION) or last.tex in ("(", "[")


def _may_return(atom: Atom, line: _Line) -> bool:
    return atom.loose or atom.size > SMALLER * line.size
