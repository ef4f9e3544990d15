"""Which lines are displayed. A display holds mathematics, and is numbered, or indented, or set off by space."""

from __future__ import annotations

import re

from proofs_check.manuscript.pdf.atoms import (
    BUILT,
    DIGIT,
    FENCE,
    MARK,
    NAME,
    OPERATOR,
    RELATION,
    SIGN,
    UNKNOWN,
    WORD,
    Atom,
)
from proofs_check.manuscript.pdf.figures import is_caption
from proofs_check.manuscript.pdf.lines import BULLETS, END_OF_PROOF, Line, Page, is_tag
from proofs_check.manuscript.pdf.margins import HANG, Margins, extra_space
from proofs_check.manuscript.pdf.spelling import is_word, plain
from proofs_check.manuscript.pdf.tags import place_beside, place_near, take_tag

_LABEL = re.compile(r"\(?(\d{1,2}(\.\d+)*|[a-zA-Z]|[ivxIVX]{1,4})[.)]|\[\w+\]")
_FULL_STOP = re.compile(r"[.?!]['\")]*$")


def find_displays(page: Page, margins: Margins) -> None:
    """Sets `displayed` and `tag`."""
    tags = [line for line in page.lines if is_tag(line.atoms)]
    page.lines = lines = [line for line in page.lines if line not in tags]
    tags = [tag for tag in tags if not place_beside(tag, lines)]
    starts = [float(x) for x in margins.lefts]
    plain_lines = []
    for above, line, below in zip([None, *lines], lines, [*lines[1:], None], strict=False):
        if line.signs and not line.tag:
            take_tag(line, margins)
        label = _label(line)
        if label or line.opens_item or line.opens_footnote or not _is_mathematical(line):
            starts += [line.left, line.atoms[label].left] * bool(label or line.opens_item or line.words > 2)
            if label:
                _open_item(above, line, label)
        elif (
            line.tag
            or _is_centred_on_slide(line)
            or (line.words > 2 and _is_worded_display(above, line, below, margins))
        ):
            line.displayed = True
        elif line.words > 2:
            starts.append(line.left)
        else:
            plain_lines.append((above, line, below))
    for above, line, below in plain_lines:
        line.displayed = _is_display(above, line, below, any(abs(line.left - x) < HANG for x in starts), margins)
    # The first row of a wide display starts at the margin, and only the next row shows what it is.
    for above, line, below in reversed(plain_lines):
        if below and below.displayed and not line.words and extra_space(line, below) < 0.5:
            line.displayed |= extra_space(above, line) > 0.15 or below.atoms[0].kind in (RELATION, SIGN)
    for tag in tags:
        place_near(tag, page)


def _is_mathematical(line: Line) -> bool:
    atoms = line.atoms
    if atoms[0].face.typewriter and atoms[-1].face.typewriter or atoms[0].tex in END_OF_PROOF:
        return False
    # A numbered heading may hold a formula.
    if is_caption(line) or (line.words and atoms[0].kind == DIGIT and atoms[0].face.bold and atoms[1].tex == "."):
        return False
    return line.signs > 0 or (not line.words and any(not atom.is_bare or atom.tex in ("/", r"\{") for atom in atoms))


def _label(line: Line) -> int:
    """How many atoms the label of a list's item has."""
    atoms, text = line.atoms, ""
    for count, (atom, following) in enumerate(zip(atoms[:6], atoms[1:], strict=False), 1):
        if atom.loose or not atom.is_bare or (atom.kind == WORD and atom.face.italic and not line.words):
            return 0
        text += plain(atom)
        gap = (following.left - atom.right) / line.size
        if gap > 0.14:
            is_bullet = (
                count == 1
                and (atom.tex in BULLETS or atom.kind == UNKNOWN or atom.face.name == "bitmaps")
                and gap > 0.4
            )
            is_counter = (
                atom.kind in (MARK, FENCE)
                and following.kind != RELATION
                and gap > 0.3
                and all(part.kind != NAME for part in atoms[:count])
            )
            return count * bool(not line.tag and (is_bullet or (is_counter and _LABEL.fullmatch(text))))
    return 0


def _open_item(above: Line | None, line: Line, label: int) -> None:
    """The label is dropped where a formula would take it in. Before words it may be a reference, or a heading's."""
    first, setting = line.atoms[label], line.page.setting
    is_formula = not (is_word(first, setting) or (line.words and (first.face.bold or first.tex in ("A", "a"))))
    line.opens_item = is_formula or line.atoms[0].tex in BULLETS or 0.15 < extra_space(above, line) < 99
    if is_formula:
        line.atoms = line.atoms[label:]


def _is_centred_on_slide(line: Line) -> bool:
    """In the frame, or in a list of one or two levels, each of which takes 2 em."""
    page, shift = line.page, line.left + line.right - line.page.width
    is_centred = any(abs(shift - 2 * level * page.setting.size) < 2 for level in range(3))
    is_inside = line.left > 0.17 * page.width and line.size < 1.1 * page.setting.size
    return page.is_slide and line.has_relation and is_centred and is_inside


def _is_worded_display(above: Line | None, line: Line, below: Line | None, margins: Margins) -> bool:
    # No line of prose is this tall: it is a list of cases that came apart.
    if line.top - line.bottom > 3 * line.size and line.signs > 2 * line.words:
        return True
    is_after_display = bool(above and above.displayed) or bool(above and above.words < 3 and above.has_relation)
    is_tall = any(_is_display_style(atom, line) for atom in line.atoms)
    if not (line.has_relation or is_tall) or line.size > 1.1 * line.page.setting.size:
        return False
    if above and above.words > 2 and margins.is_right(above.right) and extra_space(above, line) < 0.1 and not is_tall:
        return False
    is_clear = extra_space(above, line) > 0.15 and extra_space(line, below) > 0.15
    if is_tall and is_clear and not is_word(line.atoms[0], line.page.setting):
        return True
    if is_word(line.atoms[0], line.page.setting) and line.words > 4 * line.signs and line.columns == 1 and not is_tall:
        return False
    if is_clear and _is_wide_display(above, line, is_tall, margins):
        return True
    if margins.indent(line) < 2.2 or (margins.is_right(line.right) and not (is_after_display and is_clear)):
        return False
    if is_word(line.atoms[0], line.page.setting) and line.words > 5 and not margins.is_centred(line):
        return False
    # The lines of a quotation or of a list's item start at one place.
    is_flush = any(
        other and other.words > 4 and other.signs < other.words and abs(other.left - line.left) < 1
        for other in (above, below)
    )
    is_set_off = is_after_display or is_tall or max(extra_space(above, line), extra_space(line, below)) > 0.3
    return is_set_off and not is_flush and (line.signs * 2 >= line.words or is_tall or is_clear)


def _is_wide_display(above: Line | None, line: Line, is_tall: bool, margins: Margins) -> bool:
    """Of a line that is set off, and too wide to show an indent. No paragraph starts in the midst of a sentence."""
    is_led_to = above and above.words and extra_space(above, line) < 99 and not _FULL_STOP.search(above.text)
    if margins.is_overfull(line) or (is_led_to and (is_tall or line.columns > 1 or line.signs > 4 * line.words)):
        return True
    return margins.is_just_centred(line) and bool(is_led_to or 2 * line.signs >= line.words or line.columns > 1)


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
    is_clear = min(space, extra_space(line, below)) > 0.3
    if is_clear and line.has_relation and _is_tall(line) and _is_wide_display(above, line, True, margins):
        return True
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
    space_below = extra_space(line, below)
    if not line.words and (_is_tall(line) or margins.is_overfull(line)) and max(space, space_below) > 0.1:
        return True
    if space == float("inf"):
        return space_below > 0.15 and (_is_tall(line) or (not line.words and line.right - line.left > 12 * line.size))
    is_set_off = space > (0.45 if line.words else 0.2) and space_below > 0.1
    return is_set_off and (line.has_relation or _is_tall(line) or (not line.words and len(line.atoms) > 8))


def _is_tall(line: Line) -> bool:
    return any(_is_display_style(atom, line) for atom in line.atoms)
