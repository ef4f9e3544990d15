"""Where a paper's prose starts and ends, and how far apart its lines are."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from proofs_check.manuscript.pdf.lines import Line, Page
from proofs_check.manuscript.pdf.spelling import is_word

# Letters hang into the margin by up to this many points.
HANG = 2.5


class Margins:
    """The places at which many lines of prose start, and end; and the number of the latest equation."""

    def __init__(self, pages: Iterable[Page]) -> None:
        prose = [line for page in pages for line in page.lines if line.words >= 5]
        self.lefts = _frequent([line.left for line in prose])
        self.rights = _frequent([line.right for line in prose])
        self.last_tag = ""

    def is_right(self, x: float) -> bool:
        return any(abs(x - right) < HANG for right in self.rights)

    def is_overfull(self, line: Line) -> bool:
        return line.right > max(self.rights, default=line.right) + 2 * HANG

    def is_centred(self, line: Line) -> bool:
        right = min((x for x in self.rights if x > line.right), default=line.right)
        return abs((right - line.right) / line.size - self.indent(line)) < 3

    def is_just_centred(self, line: Line) -> bool:
        """To within a point, as a line of prose is only by chance."""
        left = max((x for x in self.lefts if x < line.left - HANG), default=None)
        right = min((x for x in self.rights if x > line.right + HANG), default=None)
        return left is not None and right is not None and abs(line.left - left - (right - line.right)) < 1.2

    def indent(self, line: Line) -> float:
        """In ems. Slides may have too little prose to show a margin, so there any line that opens with a word does."""
        lefts: Sequence[float] = self.lefts or [
            other.left for other in line.page.lines if is_word(other.atoms[0], line.page.setting)
        ]
        return (line.left - max((x for x in lefts if x < line.left + HANG), default=line.left)) / line.size


def _frequent(places: list[float]) -> list[int]:
    counts, least = Counter(map(round, places)), max(2, 0.1 * len(places))
    return [
        x
        for x, count in counts.items()
        if count + counts[x + 1] + counts[x - 1] >= least and 0.1 * len(places) <= 4 * count
    ]


def extra_space(upper: Line | None, lower: Line | None) -> float:
    """Beyond that between two lines of a paragraph, in ems. It is infinite at the top or foot of a column."""
    if not upper or not lower or upper.page is not lower.page or lower.y > upper.y:
        return float("inf")
    setting = lower.page.setting
    return (upper.bottom - lower.top) / lower.size - (setting.leading / setting.size - 1)
