"""What a page is made of: glyphs, words and rules, and the larger things that are built from them.

Lengths are in points, and heights grow upwards. Atoms stay in the order in which the page draws them. TeX draws a row
from left to right and a stack from top to bottom, so each part of a formula is one unbroken run of atoms.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from proofs_check.manuscript.pdf.faces import PLAIN, Face
from proofs_check.manuscript.places import UNREADABLE

# The kinds of atom. A WORD is letters of a text font, which may be prose or mathematics. A PIECE is part of a tall
# bracket, and a BRACE part of a horizontal brace. A CURVE is an open line that is not level or upright, and a
# DRAWING any other ink.
WORD, NAME, DIGIT, MARK, SIGN, RELATION = "word", "name", "digit", "mark", "sign", "relation"
FENCE, OPERATOR, ROOT, ACCENT, PIECE, BRACE = "fence", "operator", "root", "accent", "piece", "brace"
RULE, CURVE, DRAWING, BUILT, UNKNOWN = "rule", "curve", "drawing", "built", "unknown"

# The height of fraction bars and of the middle of brackets, in ems. Fonts differ by a few hundredths.
AXIS = 0.25
# How far the baselines of a displayed fraction lie above and below the axis, in ems, in most fonts.
FRACTION_SHIFTS = (0.427, 0.936)
# dvips rounds positions to its pixels, and lets them drift.
JITTER = 0.45
# A script is smaller than this share of its base. Fonts that are scaled to match each other differ less.
SMALLER = 0.9


@dataclass(slots=True)
class Atom:
    """`y` is the baseline, or for a `loose` atom, such as a fraction or a tall bracket, the axis that it is centred on.

    `top` and `bottom` bound the ink. The `size` of a loose atom is the least that its row can have.
    `order` counts the atoms that the page drew before it. `span` is a bracket's own height, once it has scripts.
    """

    tex: str
    kind: str
    left: float
    right: float
    y: float
    top: float
    bottom: float
    size: float
    order: int
    face: Face = PLAIN
    loose: bool = False
    below: str = ""
    above: str = ""
    span: float = 0

    @property
    def axis(self) -> float:
        return self.y if self.loose else self.y + AXIS * self.size

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def is_bare(self) -> bool:
        return not (self.below or self.above)


def joined(tex: str, kind: str, parts: Sequence[Atom], like: Atom) -> Atom:
    """An atom that covers the parts, and stands on the line of `like`."""
    first = parts[0]
    left, right, top, bottom, order = first.left, first.right, first.top, first.bottom, first.order
    for part in parts:
        if part.left < left:
            left = part.left
        if part.right > right:
            right = part.right
        if part.top > top:
            top = part.top
        if part.bottom < bottom:
            bottom = part.bottom
        if part.order < order:
            order = part.order
    return Atom(tex, kind, left, right, like.y, top, bottom, like.size, order, like.face, like.loose)


def doubt(cause: str) -> str:
    """Stands in a formula for what cannot be read, and so spoils whatever is built from it."""
    return f"{UNREADABLE}{{{cause}}}"
