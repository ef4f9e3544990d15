"""What interrupts the text: captions, the rows of a ruled table, and a float in the midst of a display."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import pairwise

from proofs_check.manuscript.pdf.atoms import RELATION, RULE, SIGN, WORD
from proofs_check.manuscript.pdf.lines import Line, Page
from proofs_check.manuscript.pdf.margins import extra_space

_CAPTION = re.compile(r"(Fig(ure|\.)|Table|Panel|Algorithm|Notes?|Source)\b", re.IGNORECASE)
_FLOAT = re.compile(r"(Fig(ure|\.)|Table) ?[A-Z]?[\dIVX]", re.IGNORECASE)
# No float has more lines.
_LONGEST_FLOAT = 60


def is_caption(line: Line) -> bool:
    return bool(line.words and line.atoms[0].kind == WORD and _CAPTION.match(line.atoms[0].tex))


def mark_tables(page: Page) -> None:
    """A table has at least three rules of one length, and only rows with columns between each two."""
    heights = defaultdict(list)
    for rule in page.drawings:
        if rule.kind == RULE:
            heights[round(rule.left), round(rule.right)].append(rule.y)
    for (left, right), ys in heights.items():
        for low, high in pairwise(sorted(ys)) if len(ys) > 2 else ():
            rows = [line for line in page.lines if low < line.y < high and left - 1 < line.left < right]
            if all(not line.tag and line.right < right + 1 and line.columns > 1 for line in rows):
                for line in rows:
                    line.displayed = False


def set_floats_aside(lines: list[Line]) -> None:
    """Where a display goes on past a float, on the next page or column, the float waits for it as a footnote does."""
    last, between = None, list[Line]()
    for line in lines:
        if line.in_footnote:
            continue
        first = line.atoms[0]
        goes_on = line.displayed and first.kind in (RELATION, SIGN) and not (first.tex == "-" and line.has_relation)
        if last and goes_on and _is_float(last, between, line):
            for other in between:
                other.in_footnote = True
        if line.displayed and (goes_on or line.tag or (line.columns < 3 and (line.has_relation or line.signs > 2))):
            last, between = line, []
        else:
            between.append(line)


def _is_float(before: Line, lines: list[Line], after: Line) -> bool:
    if not 0 < len(lines) < _LONGEST_FLOAT or not any(_FLOAT.match(line.text) for line in lines):
        return False
    gaps = extra_space(before, lines[0]), extra_space(lines[-1], after)
    return min(gaps) > 0.5 and max(gaps) == float("inf")
