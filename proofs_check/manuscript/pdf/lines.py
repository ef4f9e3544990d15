"""One page as lines, in the order in which it draws them. For TeX that is the order of reading, also in columns."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from proofs_check.manuscript.pdf.atoms import (
    AXIS,
    BUILT,
    DIGIT,
    MARK,
    NAME,
    OPERATOR,
    RELATION,
    RULE,
    SIGN,
    SMALLER,
    UNKNOWN,
    WORD,
    Atom,
)  # fmt: skip
from proofs_check.manuscript.pdf.faces import PLAIN, Face
from proofs_check.manuscript.pdf.graphs import without_labels
from proofs_check.manuscript.pdf.marginalia import TextBlock
from proofs_check.manuscript.pdf.pieces import assembled
from proofs_check.manuscript.pdf.rows import rows
from proofs_check.manuscript.pdf.rules import with_rules
from proofs_check.manuscript.pdf.spelling import Type, is_word, plain
from proofs_check.manuscript.pdf.stacking import line_of

END_OF_PROOF = (r"\square", r"\blacksquare")
# The share of a slide's height that its head or its foot takes, and the largest size of their print, in points.
_SLIDE_RIM, _TINY = 0.1, 6.1
BULLETS = (r"\bullet", r"\text{--}", r"\circ", "*", r"\cdot", r"\star", r"\diamond", r"\triangleright")
_MATHEMATICAL = {NAME, SIGN, RELATION, OPERATOR, BUILT, UNKNOWN}
_TAG_SIGNS = {"*": "*", r"\star": "*", r"\dagger": "dagger", r"\ddagger": "ddagger", "-": "-"}


@dataclass(slots=True)
class Page:
    number: int
    width: float
    height: float
    setting: Type
    drawings: list[Atom]
    lines: list[Line] = field(default_factory=list)

    @property
    def is_slide(self) -> bool:
        return self.width > self.height


@dataclass(slots=True, eq=False)
class Line:
    """`top` and `bottom` are at least those of a strut. A `broken` line is several rows that do not form one."""

    page: Page
    atoms: list[Atom]
    left: float = 0
    right: float = 0
    top: float = 0
    bottom: float = 0
    y: float = 0
    size: float = 0
    words: int = 0
    signs: int = 0
    has_relation: bool = False
    broken: bool = False
    tag: str = ""
    displayed: bool = False
    opens_item: bool = False
    opens_footnote: bool = False
    in_footnote: bool = False

    def measure(self) -> Line:
        atoms, setting = self.atoms, self.page.setting
        first = max(atoms[:4], key=lambda atom: atom.size) if self.broken else line_of(atoms)
        self.size = first.size if not first.loose else max(first.size, setting.size)
        self.y = first.axis - AXIS * self.size
        self.left, self.right = min([atom.left for atom in atoms]), max([atom.right for atom in atoms])
        self.top = max(self.y + 0.7 * self.size, max([atom.top for atom in atoms]))
        self.bottom = min(self.y - 0.3 * self.size, min([atom.bottom for atom in atoms]))
        words = signs = 0
        for atom in atoms:
            if atom.kind != WORD:
                signs += atom.kind in _MATHEMATICAL
                self.has_relation |= atom.kind == RELATION
            elif len(atom.tex) > 6 or is_word(atom, setting):
                words += 1
            else:
                signs += (atom.face.italic and not setting.has_math_italic) or bool(atom.below)
        self.words, self.signs = words, signs
        return self

    @property
    def columns(self) -> int:
        """How many stretches wide gaps part it into."""
        return 1 + sum(b.left - a.right > 0.9 * self.size for a, b in pairwise(self.atoms))

    @property
    def text(self) -> str:
        """Roughly as it reads."""
        atoms = self.atoms
        gaps = [0.0, *(atom.left - last.right for last, atom in zip(atoms, atoms[1:], strict=False))]
        return "".join(" " * (gap > 0.14 * self.size) + plain(atom) for gap, atom in zip(gaps, atoms, strict=True))


class Compositor:
    """Learns how the paper is set: its type from a `survey` of all pages, and its spacing as they go by."""

    def __init__(self) -> None:
        self._letters: Counter[tuple[float, Face]] = Counter()
        self._block = TextBlock()
        self._has_math_stops = False
        self._steps: Counter[float] = Counter()
        self._shifts: Counter[tuple[float, float]] = Counter()

    def survey(self, width: float, height: float, atoms: list[Atom]) -> None:
        self._has_math_stops = self._has_math_stops or any(a.tex in ".," and a.face.alphabet == "" for a in atoms)
        words = [atom for atom in atoms if atom.kind == WORD and len(atom.tex) > 2]
        # The small print at the top and foot of a slide may be most of its words.
        rim = _SLIDE_RIM * height * (width > height)
        words = [word for word in words if rim < -word.y < height - rim and word.size > _TINY * bool(rim)] or words[:1]
        self._letters.update([(round(word.size, 2), word.face) for word in words])

    def page(self, number: int, width: float, height: float, atoms: list[Atom], drawings: list[Atom]) -> Page:
        # Slides move what they have not yet uncovered off the page.
        atoms = [atom for atom in atoms if -height < atom.y < 0 and -width < atom.left < 2 * width]
        setting = self._setting(atoms)
        atoms = without_labels(self._block.inside(number, atoms, setting), drawings, setting.size)
        atoms, drawings = _without_frames(atoms, drawings, setting)
        page = Page(number, width, height, setting, drawings)
        for row in rows(with_rules(assembled(atoms), setting), setting) if atoms else ():
            if row[0].kind == RULE:
                drawings.append(row[0])
            else:
                _add(page, row)
        return page

    def _setting(self, atoms: list[Atom]) -> Type:
        words = [atom for atom in atoms if atom.kind == WORD and len(atom.tex) > 2][::3]
        steps = [
            round(a.y - b.y, 1) for a, b in zip(words, words[1:], strict=False) if a.size < a.y - b.y < 2.6 * a.size
        ]
        self._steps.update(steps)
        sizes = Counter(round(atom.size, 2) for atom in atoms if atom.size) if not self._letters else Counter()
        size, face = max(self._letters, key=self._letters.__getitem__, default=(max(sizes, default=10), PLAIN))
        has_math_italic = any(
            atom.kind == NAME and len(atom.tex) == 1 and not atom.face.alphabet and atom.tex not in "gvwy"
            for atom in atoms
        )
        # A page that is mostly displays has few plain steps from one line to the next.
        usual = [step for step, count in self._steps.items() if count * 3 >= max(self._steps.values())]
        return Type(size, face, has_math_italic, self._has_math_stops, min(usual, default=1.2 * size), self._shifts)


def _without_frames(atoms: list[Atom], drawings: list[Atom], setting: Type) -> tuple[list[Atom], list[Atom]]:
    """Drops the rules that form boxes. A box of a letter's size is the sign that ends a proof."""
    posts = defaultdict(list)
    for drawing in drawings:
        if drawing.right - drawing.left < 1.6 < drawing.height:
            posts[round(drawing.middle)].append(drawing)
    if not posts:
        return atoms, drawings
    kept, used = [], set()
    for atom in atoms:
        ends = [
            [
                post
                for x in range(round(end) - 1, round(end) + 2)
                for post in posts.get(x, ())[:200]
                if _meets(post, atom)
            ]
            for end in ((atom.left, atom.right) if atom.kind == RULE else ())
        ]
        if not (ends and all(ends)):
            kept.append(atom)
            continue
        used |= {id(post) for end in ends for post in end}
        post = ends[0][0]
        if max(atom.right - atom.left, post.height) < setting.size and atom.y < post.y:
            box = (atom.left, atom.right, post.bottom, post.top, post.bottom)
            kept.append(Atom(END_OF_PROOF[0], NAME, *box, setting.size, atom.order))
    return kept, [drawing for drawing in drawings if id(drawing) not in used]


def _meets(post: Atom, rule: Atom) -> bool:
    return min(abs(post.top - rule.y), abs(post.bottom - rule.y)) < 1


def _add(page: Page, row: list[Atom]) -> None:
    if row[0].tex in (",", ".", ";") and is_tag(row[1:]):
        row = row[1:]
    line = Line(page, row).measure()
    last = page.lines[-1] if page.lines else None
    if last and _is_footnote_mark(last, line):
        page.lines[-1], line.opens_footnote = line, True
    elif last and _is_item_mark(last, line):
        page.lines[-1], line.opens_item = line, True
    elif not last or is_tag(line.atoms) or is_tag(last.atoms) or not _is_fragment(last, line):
        page.lines.append(line)
    # A stop after a block of rows stands at the height of the block's middle.
    elif not all(atom.kind == MARK and atom.tex in ".,;" for atom in row):
        last.atoms, last.broken = last.atoms + row, True
        last.measure()


def _is_footnote_mark(mark: Line, line: Line) -> bool:
    is_raised = 0 < mark.y - line.y < line.size / 2 and -1 < line.left - mark.right < line.size
    is_small = mark.size < SMALLER * line.size and line.size < 0.95 * line.page.setting.size
    return is_raised and is_small and all(atom.kind in (DIGIT, SIGN) for atom in mark.atoms) and line.words > 0


def _is_item_mark(mark: Line, line: Line) -> bool:
    """Slides raise their bullets, and set an item's number in a ball."""
    is_mark = all(atom.kind == DIGIT for atom in mark.atoms) and mark.size < SMALLER * line.size
    is_mark |= len(mark.atoms) == 1 and (mark.atoms[0].kind == UNKNOWN or mark.atoms[0].tex in BULLETS)
    is_beside = 0.35 < (line.left - mark.right) / line.size < 1.3 and 0 <= mark.y - line.y < 0.3 * line.size
    return is_mark and is_beside and len(mark.atoms) < 3 and line.size > 0.7 * line.page.setting.size


def _is_fragment(last: Line, line: Line) -> bool:
    size = max(last.size, line.size)
    overlap = (
        min(
            max(a.top for a in one.atoms) - min(a.bottom for a in other.atoms)
            for one, other in ((last, line), (line, last))
        )
        if line.top > last.bottom + 1
        else 0
    )
    if overlap > 0.25 * size or abs(line.y - last.y) < 0.7 * size:
        return True
    is_near = line.left - last.right < 3 * size or not (last.words or line.words)
    return 0 < line.y - last.y < 6 * size and line.left > last.left - size and is_near


def is_tag(atoms: list[Atom]) -> str:
    """The text of an equation's number, if that is all that these atoms are."""
    if (
        not 2 < len(atoms) < 12
        or atoms[0].tex != "("
        or atoms[-1].tex != ")"
        or atoms[0].loose
        or not atoms[-1].is_bare
    ):
        return ""
    text = ""
    for last, atom in zip(atoms, atoms[1:-1], strict=False):
        if atom.left - last.right > 0.14 * atom.size or atom.below or atom.above.replace(r"\prime", "").strip():
            return ""
        if (
            atom.kind == DIGIT
            or (atom.kind == WORD and not atom.face.italic)
            or atom.tex in (".", r"\text{-}", r"\text{'}")
        ):
            text += plain(atom) + "'" * atom.above.count("\\")
        elif atom.tex in _TAG_SIGNS and (text or atom.tex != "-"):
            text += _TAG_SIGNS[atom.tex]
        else:
            return ""
    return text if text.isascii() else ""
