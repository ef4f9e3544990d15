"""Which lines are displayed. A display holds mathematics, and is numbered, or indented, or set off by space."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from proofs_check.manuscript.pdf.atoms import BUILT, FENCE, MARK, NAME, OPERATOR, WORD, Atom
from proofs_check.manuscript.pdf.lines import END_OF_PROOF, Line, Page, is_number, is_tag
from proofs_check.manuscript.pdf.spelling import is_word, plain

_LABEL = re.compile(r"\(?(\d{1,2}(\.\d+)*|[a-zA-Z]|[ivxIVX]{1,4})[.)]|\[\w+\]")
_BULLETS = (r"\bullet", r"\text{--}", r"\circ", "*", r"\cdot", r"\star", r"\diamond")
_CAPTION = re.compile(r"(Fig(ure|\.)|Table|Panel|Algorithm|Notes?|Source)\b", re.IGNORECASE)
# Letters hang into the margin by up to this many points.
_HANG = 2.5


class Margins:
    """The places at which many lines of prose start, and end."""

    def __init__(self, pages: Iterable[Page]) -> None:
        prose = [line for page in pages for line in page.lines if line.words >= 5]
        self.lefts = _frequent([line.left for line in prose])
        self.rights = _frequent([line.right for line in prose])

    def is_right(self, x: float) -> bool:
        return any(abs(x - right) < _HANG for right in self.rights)

    def indent(self, line: Line) -> float:
        """In ems."""
        return (line.left - max((x for x in self.lefts if x < line.left + _HANG), default=line.left)) / line.size


def _frequent(places: list[float]) -> list[int]:
    counts = Counter(map(round, places))
    return [x for x, count in counts.items() if count + counts[x + 1] + counts[x - 1] >= 0.1 * len(places) <= 4 * count]


def extra_space(upper: Line | None, lower: Line | None) -> float:
    """Beyond that between two lines of a paragraph, in ems. It is infinite at the top or foot of a column."""
    if not upper or not lower or upper.page is not lower.page or lower.y > upper.y:
        return float("inf")
    setting = lower.page.setting
    return (upper.bottom - lower.top) / lower.size - (setting.leading / setting.size - 1)


def find_displays(page: Page, margins: Margins) -> None:
    """Sets `displayed` and `tag`."""
    tags = [line for line in page.lines if is_tag(line.atoms)]
    page.lines = lines = [line for line in page.lines if line not in tags]
    neighbours = list(zip([None, *lines], lines, [*lines[1:], None], strict=False))
    starts = [float(x) for x in margins.lefts]
    plain_lines = []
    for above, line, below in neighbours:
        if line.signs or line.words < 3:
            _take_tag(line, margins)
        label = _label(line)
        if label or not _is_mathematical(line):
            starts += [line.left, line.atoms[label].left] * bool(label or line.words > 2)
        elif line.tag or (line.words > 2 and _is_worded_display(above, line, below, margins)):
            line.displayed = True
        elif line.words > 2:
            starts.append(line.left)
        else:
            plain_lines.append((above, line, below))
    for above, line, below in plain_lines:
        line.displayed = _is_display(above, line, below, any(abs(line.left - x) < _HANG for x in starts), margins)
    for tag in tags:
        _place(tag, page)


def _is_mathematical(line: Line) -> bool:
    atoms = line.atoms
    if atoms[0].face.typewriter and atoms[-1].face.typewriter or atoms[0].tex in END_OF_PROOF:
        return False
    if line.words and atoms[0].kind == WORD and _CAPTION.match(atoms[0].tex):
        return False
    return line.signs > 0 or (not line.words and any(not atom.is_bare for atom in atoms))


def _take_tag(line: Line, margins: Margins) -> None:
    atoms, size = line.atoms, line.size
    if atoms[-1].tex == ")":
        at = max((n for n, atom in enumerate(atoms) if atom.tex == "("), default=0)
        tag, gap = is_tag(atoms[at:]) if at else "", (atoms[at].left - atoms[at - 1].right) / size
        at_margin = margins.is_right(line.right)
        least = 2 if line.words > 5 else 0.45 if at_margin and is_number(tag) and line.words < 3 else 0.9
        if tag and gap > least and (at_margin or is_number(tag)) and line.signs:
            line.tag, line.atoms = tag, atoms[:at]
    if atoms[0].tex == "(" and not line.tag:
        at = next((n for n, atom in enumerate(atoms[:-1], 1) if atom.tex == ")"), 0)
        tag, gap = is_tag(atoms[:at]), (atoms[at].left - atoms[at - 1].right) / size
        if tag and gap > (2 if line.words > 3 else 0.9) and margins.indent(line) < 0.5 and line.signs:
            line.tag, line.atoms = tag, atoms[at:]
    if line.tag:
        line.measure()


def _label(line: Line) -> int:
    """How many atoms the label of a list's item has."""
    atoms, text = line.atoms, ""
    for count, (atom, following) in enumerate(zip(atoms[:6], atoms[1:], strict=False), 1):
        if atom.loose or not atom.is_bare or (atom.kind == WORD and atom.face.italic and not line.words):
            return 0
        text += plain(atom)
        gap = (following.left - atom.right) / line.size
        if gap > 0.14:
            is_bullet = count == 1 and atom.tex in _BULLETS and gap > 0.4
            is_counter = atom.kind in (MARK, FENCE) and gap > 0.3 and all(part.kind != NAME for part in atoms[:count])
            return count * bool(not line.tag and (is_bullet or (is_counter and _LABEL.fullmatch(text))))
    return 0


def _is_worded_display(above: Line | None, line: Line, below: Line | None, margins: Margins) -> bool:
    is_after_display = bool(above and above.displayed) or bool(above and above.words < 3 and above.has_relation)
    is_tall = any(_is_display_style(atom, line) for atom in line.atoms)
    if not (line.has_relation or is_tall) or line.size > 1.1 * line.page.setting.size:
        return False
    is_clear = extra_space(above, line) > 0.15 and extra_space(line, below) > 0.15
    if is_tall and is_clear and not is_word(line.atoms[0], line.page.setting):
        return True
    if margins.indent(line) < 2.2 or (margins.is_right(line.right) and not (is_after_display and is_clear)):
        return False
    # The lines of a quotation or of a list's item start at one place.
    is_flush = any(
        other and other.words > 4 and other.signs < other.words and abs(other.left - line.left) < 1
        for other in (above, below)
    )
    is_set_off = is_after_display or is_tall or max(extra_space(above, line), extra_space(line, below)) > 0.3
    return is_set_off and not is_flush and (line.signs * 2 >= line.words or is_tall or is_clear)


def _is_display_style(atom: Atom, line: Line) -> bool:
    return (
        atom.kind in (BUILT, OPERATOR)
        and atom.height > 1.55 * line.size
        and (atom.size > 0.9 * line.size or not atom.size)
    )


def _is_display(above: Line | None, line: Line, below: Line | None, is_flush: bool, margins: Margins) -> bool:
    """Of a line with few words or none."""
    first, space = line.atoms[0], extra_space(above, line)
    opens_with_word = is_word(first, line.page.setting) and first.is_bare
    if line.size > 1.15 * line.page.setting.size and line.words:
        return False
    if not is_flush:
        runs_on = above and not above.displayed and space < 0.1 and -2 < (line.left - above.left) / line.size < 3.5
        is_sentence = opens_with_word and margins.indent(line) < 2.2
        return (
            not (runs_on and not _is_tall(line)) and not is_sentence and (line.has_relation or line.signs >= line.words)
        )
    if opens_with_word:
        return False
    if above and above.displayed and space < 0.5:
        return True
    is_set_off = space > 0.45 and extra_space(line, below) > 0.15
    if space == float("inf"):
        return is_set_off and (_is_tall(line) or not line.words and line.right - line.left > 12 * line.size)
    return is_set_off and (line.has_relation or _is_tall(line) or not line.words and len(line.atoms) > 8)


def _is_tall(line: Line) -> bool:
    return any(_is_display_style(atom, line) for atom in line.atoms)


def _place(tag: Line, page: Page) -> None:
    """A number on a line of its own stands beside the middle of a block, or under a row that left no room for it."""

    def distance(line: Line) -> float:
        return abs(line.y - tag.y) + abs(line.atoms[0].order - tag.atoms[0].order) / 1e4

    after = next(
        (at for at, line in enumerate(page.lines) if line.atoms[0].order > tag.atoms[0].order), len(page.lines)
    )
    is_left = (
        after < len(page.lines)
        and tag.right < page.lines[after].left + tag.size
        and page.lines[after].y > tag.y - 3 * tag.size
    )
    step = (
        1
        if is_left and not (after and page.lines[after - 1].displayed and page.lines[after - 1].left < tag.left)
        else -1
    )
    block, at = [], after - (step < 0)
    while 0 <= at < len(page.lines) and not page.lines[at].tag and (page.lines[at].displayed or not block):
        block.append(page.lines[at])
        at += step
    if block and is_number(is_tag(tag.atoms)) and block[0].words < 3 and block[0].signs:
        block[0].displayed = True
    block = [line for line in block if line.displayed]
    if block and min(max(line.bottom - tag.y, tag.y - line.top) for line in block) < 2.5 * tag.size:
        min(block, key=distance).tag = is_tag(tag.atoms)
    else:
        page.lines.insert(after, tag)
