"""From the bytes of a PDF to its passages. This runs in a worker, which is killed if a file holds it up."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pypdf import PageObject, PdfReader
from pypdf.errors import DependencyError

from proofs_check.manuscript.pdf import MAX_PAGES, Printed, figures, furniture
from proofs_check.manuscript.pdf.atoms import RULE, UNKNOWN, WORD, Atom
from proofs_check.manuscript.pdf.content import Matrix, Painter
from proofs_check.manuscript.pdf.displays import Display, passages
from proofs_check.manuscript.pdf.layout import find_displays
from proofs_check.manuscript.pdf.lines import Compositor, Line, Page
from proofs_check.manuscript.pdf.margins import Margins
from proofs_check.manuscript.pdf.writing import Writer
from proofs_check.manuscript.places import Converted, Notice, Place
from proofs_check.records.errors import InputError

MAX_PAGE_BYTES = 10_000_000
MAX_PAGE_ATOMS, MAX_ATOMS = 50_000, 2_000_000
# A page with fewer words and signs than this may be a wrapper around another file's page.
_NEARLY_EMPTY = 60
_COUNTED = re.compile(r"(.*?)(\d+)[a-z]?")


def read(data: bytes) -> Converted:
    found, notices = _passages(data)
    writer = Writer(found)
    return Converted(writer.latex, writer.marks, notices)


def listed(data: bytes) -> tuple[list[Printed], list[Notice]]:
    found, notices = _passages(data)
    return [_printed(passage) for passage in found if isinstance(passage, Display)], notices


def _printed(display: Display) -> Printed:
    latex = "" if display.cause else "".join(text for text, _, _ in display.pieces(r"\tag"))
    return Printed(display.where.page, display.where.box, display.numbers, latex, display.cause)


def opened(data: bytes) -> PdfReader:
    if b"%PDF-" not in data[:1024]:
        raise InputError("the file is empty" if not data else "this is not a PDF, whatever its name says")
    try:
        reader = PdfReader(io.BytesIO(data))
        # Publishers often lock a file with the empty password.
        count = len(reader.pages) if not reader.is_encrypted or reader.decrypt("") else None
    except (DependencyError, NotImplementedError):
        count = None
    except Exception as error:
        raise InputError(f"the PDF is damaged or cut short ({error}); fetch or typeset it again") from None
    if count is None:
        raise InputError("the PDF is encrypted; open it with its password, and save a copy that has none")
    if count > MAX_PAGES:
        raise InputError(f"the PDF has {count:,} pages, and the limit is {MAX_PAGES:,}; split it")
    return reader


def frame(page: PageObject) -> tuple[Matrix, float, float]:
    """The map to the page as it is shown, with the origin at its top left; and its width and height."""
    box = [float(number) for number in page.cropbox]
    (left, right), (bottom, top) = sorted(box[::2]), sorted(box[1::2])
    turns = page.rotation // 90 % 4
    matrices: list[Matrix] = [
        (1, 0, 0, 1, -left, -top),
        (0, -1, 1, 0, -bottom, left),
        (-1, 0, 0, -1, right, bottom),
        (0, 1, -1, 0, top, -right),
    ]
    width, height = (top - bottom, right - left) if turns % 2 else (right - left, top - bottom)
    return matrices[turns], width, height


def _passages(data: bytes) -> tuple[list[Line | Display], list[Notice]]:
    pages, notices = _pages(opened(data))
    furniture.clear(pages)
    margins = Margins(pages)
    for page in pages:
        find_displays(page, margins)
        figures.mark_tables(page)
    lines = [line for page in pages for line in page.lines]
    figures.set_floats_aside(lines)
    text = list(passages([line for line in lines if not line.in_footnote]))
    notes = list(passages([line for line in lines if line.in_footnote]))
    notices += _missing(lines)
    order = {line: at for at, line in enumerate(lines)}
    return sorted(
        text + notes, key=lambda passage: order[passage if isinstance(passage, Line) else passage.lines[0]]
    ), notices


def _missing(lines: list[Line]) -> list[Notice]:
    """A gap in the numbers shows that a display was taken for something else."""
    numbered = [(match[1], int(match[2]), line) for line in lines if (match := _COUNTED.fullmatch(line.tag))]
    known = {(prefix, count) for prefix, count, _ in numbered}
    return [
        Notice(
            Place(page=line.page.number), f"no display was found for the number ({prefix}{lost}), here or just before"
        )
        for (earlier, last, _), (prefix, count, line) in zip(numbered, numbered[1:], strict=False)
        if earlier == prefix and count < last + 6
        for lost in range(last + 1, count)
        if (prefix, lost) not in known
    ]


def _pages(reader: PdfReader) -> tuple[list[Page], list[Notice]]:
    painter, compositor = Painter(), Compositor()
    pages, painted, faults, total = [], [], dict[int, str](), 0
    for number, source in enumerate(reader.pages, 1):
        with _noting_fault(faults, number):
            width, height = _paint(source, painter)
            total += len(painter.atoms)
            _check(painter, width * height)
            compositor.survey(width, height, painter.atoms)
            painted.append((number, width, height, painter.atoms, painter.drawings))
        if total > MAX_ATOMS:
            raise InputError(f"the PDF has more than {MAX_ATOMS:,} words and signs; split it")
    for one in painted:
        with _noting_fault(faults, one[0]):
            pages.append(compositor.page(*one))
    if not any(page.lines for page in pages):
        cause = next(iter(faults.values()), "it holds no text")
        raise InputError(f"no page of the PDF can be read: {cause}; ask for the LaTeX source, or a PDF typeset from it")
    return pages, [Notice(Place(page=number), f"the page is not read: {fault}") for number, fault in faults.items()]


@contextmanager
def _noting_fault(faults: dict[int, str], number: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        faults[number] = str(error)
    except Exception as error:
        faults[number] = f"it is damaged ({type(error).__name__}: {str(error)[:80]})"


def _paint(page: PageObject, painter: Painter) -> tuple[float, float]:
    matrix, width, height = frame(page)
    contents: Any = page["/Contents"] if "/Contents" in page else []  # noqa: SIM401
    data = b"\n".join(part.get_object().get_data() for part in (contents if isinstance(contents, list) else [contents]))
    if len(data) > MAX_PAGE_BYTES:
        raise InputError(f"its drawing is longer than {MAX_PAGE_BYTES:,} bytes")
    resources: Any = page["/Resources"] if "/Resources" in page else {}  # noqa: SIM401
    painter.paint(data, resources, matrix, lambda form: _area(form) > 0.7 * width * height)
    words = (
        sum(atom.kind == WORD for atom in painter.atoms) if len(painter.atoms) < 5 * _NEARLY_EMPTY else _NEARLY_EMPTY
    )
    if words < _NEARLY_EMPTY / 2 and any(_area(ink) > width * height / 5 for ink in painter.drawings):
        painter.paint(data, resources, matrix, lambda form: _area(form) > width * height / 5)
    if len(painter.atoms) > MAX_PAGE_ATOMS:
        raise InputError(f"it has more than {MAX_PAGE_ATOMS:,} words and signs")
    return width, height


def _area(atom: Atom) -> float:
    return (atom.right - atom.left) * atom.height


def _check(painter: Painter, area: float) -> None:
    glyphs = [atom for atom in painter.atoms if atom.kind != RULE]
    if len(glyphs) < _NEARLY_EMPTY and any(_area(image) > 0.7 * area for image in painter.images):
        raise InputError("it is a scanned image, and holds no typeset glyphs")
    if glyphs and all(atom.face.name == "bitmaps" for atom in glyphs) and len({atom.size for atom in glyphs}) != 1:
        raise InputError("its fonts are bitmaps (Type 3), whose glyphs have no names")
    if len(glyphs) > _NEARLY_EMPTY and sum(atom.kind == UNKNOWN for atom in glyphs) > 0.6 * len(glyphs):
        raise InputError("its fonts do not say what their glyphs are")
