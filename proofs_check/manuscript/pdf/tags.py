"""Equation numbers: on the right or on the left, in their row or on a line of their own."""

from __future__ import annotations

import re

from proofs_check.manuscript.pdf.lines import Line, Page, is_tag
from proofs_check.manuscript.pdf.margins import HANG, Margins

_NUMBER = re.compile(r"[A-Z]{0,3}[.-]?\d{1,3}([.-]\d{1,3})*[.-]?[a-z]?'*")


def is_number(tag: str) -> bool:
    return bool(_NUMBER.fullmatch(tag))


def take_tag(line: Line, margins: Margins) -> None:
    """Parts a row from the number at one of its ends."""
    atoms, size = line.atoms, line.size
    if atoms[-1].tex == ")":
        at = max((n for n, atom in enumerate(atoms) if atom.tex == "("), default=0)
        tag, gap = is_tag(atoms[at:]) if at else "", (atoms[at].left - atoms[at - 1].right) / size
        at_margin = margins.is_right(line.right) or margins.is_overfull(line)
        least = 2 if line.words > 5 else 0.45 if at_margin and is_number(tag) and line.words < 3 else 0.9
        # A row that is too wide may touch its number.
        is_next = tag == re.sub(r"\d+$", lambda last: str(int(last[0]) + 1), margins.last_tag) and not line.words
        if tag and (gap > least and (at_margin or is_number(tag)) or (at_margin and is_next)):
            line.tag, line.atoms = tag, atoms[:at]
    if atoms[0].tex == "(" and not line.tag:
        at = next((n for n, atom in enumerate(atoms[:-1], 1) if atom.tex == ")"), 0)
        tag, gap = is_tag(atoms[:at]), (atoms[at].left - atoms[at - 1].right) / size
        if tag and gap > (2 if line.words > 3 else 0.9 if line.words else 0.7) and margins.indent(line) < 0.5:
            line.tag, line.atoms = tag, atoms[at:]
    if line.tag:
        margins.last_tag = line.tag
        line.measure()


def place_beside(tag: Line, lines: list[Line]) -> bool:
    """Gives a number to the row at its own height, which was drawn just before it or just after it."""
    order = tag.atoms[0].order
    after = next((at for at, line in enumerate(lines) if line.atoms[0].order > order), len(lines))
    for line in lines[max(after - 1, 0) : after + 1]:
        if abs(line.y - tag.y) < 0.15 * tag.size and line.signs and not line.tag:
            line.tag = is_tag(tag.atoms)
            return True
    return False


def place_near(tag: Line, page: Page) -> None:
    """A number on a line of its own stands beside the middle of a block, or under a row that left no room for it."""

    def distance(line: Line) -> float:
        return abs(line.y - tag.y) + abs(line.atoms[0].order - tag.atoms[0].order) / 1e4

    after = next(
        (at for at, line in enumerate(page.lines) if line.atoms[0].order > tag.atoms[0].order), len(page.lines)
    )
    is_left = (
        after < len(page.lines)
        and tag.left < page.lines[after].left + HANG
        and page.lines[after].y > tag.y - 3 * tag.size
    )
    step = (
        1
        if is_left and not (after and page.lines[after - 1].displayed and page.lines[after - 1].left < tag.left)
        else -1
    )
    block, at = list[Line](), after - (step < 0)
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
