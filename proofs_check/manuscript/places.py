"""Where a passage stands in the user's own file, and what a converter makes of such a file."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

# Left, top, right and bottom, in points from the top left of the page.
Box = tuple[float, float, float, float]

# A converter writes this inside a formula that it cannot read with certainty.
UNREADABLE = r"\unreadable"


class Place(NamedTuple):
    """A line of a file, or of a `part` of it such as a notebook's cell; or else a page, from 1, and a box on it."""

    file: str = ""
    line: int = 0
    page: int | None = None
    box: Box | None = None
    part: str = ""

    def __str__(self) -> str:
        if self.page:
            return f"{self.file}, page {self.page}"
        if self.part:
            return f"{self.file}, {self.part}" + f", line {self.line}" * bool(self.line)
        return f"{self.file}:{self.line}"


class Notice(NamedTuple):
    """Something that kept part of the paper from being read."""

    place: Place
    message: str


@dataclass(frozen=True)
class Converted:
    """A file as LaTeX. Each mark, in ascending order, gives the place of the text from its offset to the next mark.

    Without marks, the LaTeX follows the file line for line. A converter leaves `Place.file` empty.
    """

    latex: str
    marks: Sequence[tuple[int, Place]] = ()
    notices: Sequence[Notice] = ()


def enclosing(places: Sequence[Place]) -> Place:
    """The first place, with its box widened to hold the others on its page."""
    first = places[0]
    boxes = [place.box for place in places if place.box and (place.file, place.page) == (first.file, first.page)]
    if not boxes:
        return first
    left, top, right, bottom = zip(*boxes, strict=True)
    return first._replace(box=(min(left), min(top), max(right), max(bottom)))


def joined(pieces: Iterable[tuple[str, Place]]) -> Converted:
    texts, marks, offset = [], [], 0
    for text, place in pieces:
        if text:
            texts.append(text)
            marks.append((offset, place))
            offset += len(text)
    return Converted("".join(texts), marks)


def as_prose(words: str) -> str:
    """Without the signs that would mean something to TeX."""
    return re.sub(r"[\\${}%#]", " ", words)
