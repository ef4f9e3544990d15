"""Gathers displayed lines into displays, also across pages, and decides whether each was read with certainty."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from proofs_check.manuscript.pdf.atoms import MARK, RELATION, RULE, SIGN, Atom
from proofs_check.manuscript.pdf.lines import END_OF_PROOF, Line, Page
from proofs_check.manuscript.pdf.margins import extra_space
from proofs_check.manuscript.pdf.spelling import spelled
from proofs_check.manuscript.places import UNREADABLE, Place, enclosing

_DOUBT = re.compile(re.escape(UNREADABLE) + r"\{([^{}]*)\}")


def place(page: Page, left: float, top: float, right: float, bottom: float) -> Place:
    return Place(page=page.number, box=(round(left, 2), round(-top, 2), round(right, 2), round(-bottom, 2)))


def place_of(line: Line) -> Place:
    return place(line.page, line.left, line.top, line.right, line.bottom)


@dataclass
class Display:
    """`cause` says why it is not read, if it is not."""

    lines: list[Line]
    rows: list[list[tuple[str, Atom]]]
    cause: str
    ends_proof: bool

    @property
    def where(self) -> Place:
        return enclosing([place_of(line) for line in self.lines])

    @property
    def numbers(self) -> list[str]:
        return [line.tag for line in self.lines if line.tag]

    def pieces(self, number: str) -> Iterator[tuple[str, Line, Atom | None]]:
        """Its LaTeX, with the line and the atom of each piece. `number` is the command for a row's tag."""
        first, last = self.lines[0], self.lines[-1]
        is_aligned = any(text.startswith(" &") for row in self.rows for text, _ in row)
        name = "equation*" if len(self.lines) == 1 else "align*" if is_aligned else "gather*"
        yield f"\\begin{{{name}}}\n", first, None
        for line, row in zip(self.lines, self.rows, strict=True):
            yield from ((text if at else text.lstrip(), line, atom) for at, (text, atom) in enumerate(row))
            tag = f" {number}{{{line.tag}}}" * bool(line.tag)
            yield tag + ("\n" if line is last else " \\\\\n"), line, row[-1][1]
        yield f"\\end{{{name}}}", last, None


def passages(lines: list[Line]) -> Iterator[Line | Display]:
    """Lines of prose, and displays. The labels of figures and the rows of tables are left out."""
    block: list[Line] = []
    for line in [*lines, None]:
        if block and not (line and line.displayed and _is_same_display(block[-1], line)):
            yield from [_display(block)] * _states_something(block)
            block = []
        if line and line.displayed:
            block.append(line)
        elif line:
            yield line


def _is_same_display(last: Line, line: Line) -> bool:
    if line.atoms[0].kind in (RELATION, SIGN) and line.atoms[0].tex != "-" or last.atoms[-1].kind in (RELATION, SIGN):
        return True
    # What comes back to the last row, or starts over it, has come apart from it.
    is_within = last.left < line.left < last.right + 2 * line.size
    if last.page is line.page and is_within and 0 <= line.y - last.y < 3 * line.size:
        return True
    # A scrap that stands far to the side, with no sign to join it on, is a label.
    if len(line.atoms) < 3 and line.atoms[0].kind != SIGN and line.left > last.right + 3 * line.size:
        return False
    return extra_space(last, line) < (0.95 if line.atoms[0].tex == "-" else 0.6)


def _states_something(block: list[Line]) -> bool:
    if any(line.tag for line in block):
        return True
    atoms = [atom for line in block for atom in line.atoms]
    if any(line.has_relation for line in block):
        return not all(len(line.atoms) < 9 and _is_near_ink(line, 1.2 * line.size) for line in block)
    is_table = any(line.columns > 2 for line in block)
    is_label = any(_is_near_ink(line, 1.5 * line.size) for line in block)
    return (
        not is_table
        and not is_label
        and sum(3 if len(atom.tex + atom.above) > 8 else 1 for atom in atoms if atom.kind != MARK) > 2
    )


def _is_near_ink(line: Line, reach: float) -> bool:
    """Other than a background, or the edge of a panel."""
    top, bottom = max(atom.top for atom in line.atoms), min(atom.bottom for atom in line.atoms)
    for ink in line.page.drawings:
        if max(ink.bottom - top, bottom - ink.top, ink.left - line.right, line.left - ink.right) < reach:
            is_wider = ink.left < line.left + 1 and ink.right > line.right - 1
            is_behind = is_wider and ink.top > top + 0.5 and ink.bottom < bottom - 0.5
            is_edge = ink.left < line.left - line.size and ink.right > line.right + line.size
            if (
                not is_behind
                and not (reach and ink.kind == RULE)
                and not (is_edge and (reach or ink.kind != RULE or not bottom < ink.y < top))
            ):
                return True
    return False


def _display(block: list[Line]) -> Display:
    last = block[-1]
    ends_proof = (
        len(last.atoms) > 1
        and last.atoms[-1].tex in END_OF_PROOF
        and last.atoms[-1].left - last.atoms[-2].right > last.size / 2
    )
    if ends_proof:
        last.atoms.pop()
        last.measure()
    rows = [spelled(line.atoms, line.page.setting) for line in block]
    if len(rows) > 1:
        _align(rows)
    found = _DOUBT.search("".join(text for row in rows for text, _ in row))
    cause = found[1] if found else ""
    if not cause and any(line.broken or _is_stray_script(line, block) for line in block):
        cause = "its parts overlap, or stand in no order that is known"
    if not cause and any(_is_near_ink(line, 0) or _is_ruled(line) for line in block):
        cause = "something is drawn in it"
    return Display(block, rows, cause, ends_proof)


def _is_stray_script(line: Line, block: list[Line]) -> bool:
    return not (line.has_relation or line.words) and line.size < 0.8 * max(other.size for other in block)


def _is_ruled(line: Line) -> bool:
    """Whether a rule that went unexplained lies just over or under the line."""
    return any(
        ink.kind == RULE and line.bottom - line.size / 2 < ink.y < line.top + line.size / 2
        and line.left - 3 < ink.left < line.right and ink.right < line.right + line.size
        for ink in line.page.drawings
    )  # fmt: skip


def _align(rows: list[list[tuple[str, Atom]]]) -> None:
    """Puts `&` where most rows have a relation, and before a row that starts beyond that place."""
    places = Counter(round(atom.left) for row in rows for _, atom in row if atom.kind == RELATION)
    if not places:
        return
    anchor = max(places, key=lambda x: places[x] + places[x - 1] + places[x + 1])
    found = [
        next((at for at, (_, atom) in enumerate(row) if atom.kind == RELATION and abs(atom.left - anchor) < 1.6), None)
        for row in rows
    ]
    found = [0 if at is None and row[0][1].left > anchor - 4 else at for at, row in zip(found, rows, strict=True)]
    for at, row in zip(found, rows, strict=True) if sum(at is not None for at in found) > 1 else ():
        if at is not None:
            row[at] = " &" + row[at][0].lstrip(), row[at][1]
