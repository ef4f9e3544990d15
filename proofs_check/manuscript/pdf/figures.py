"""What interrupts the text: captions, the rows of a ruled table, and a float in the midst of a display."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import pairwise

from proofs_check.manuscript.pdf.atoms import RELATION, RULE, SIGN, WORD
from proofs_check.manuscript.pdf.lines import Line, Page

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
    """Where a display goes on under a float at the top of a page, the float waits for it, as a footnote does."""
    text = [line for line in lines if not line.in_footnote]
    for at, line in enumerate(text):
        first = line.atoms[0]
        if not (line.displayed and first.kind in (RELATION, SIGN)) or (first.tex == "-" and line.has_relation):
            continue
        start = at
        while start > max(at - _LONGEST_FLOAT, 0) and text[start - 1].page is line.page and text[start - 1].y > line.y:
            start -= 1
        above = text[start:at]
        is_float = any(_FLOAT.match(other.text) for other in above[:1] + above[-4:])
        if start and text[start - 1].displayed and is_float and not any(o.displayed and o.has_relation for o in above):
            for other in above:
                other.in_footnote = True
