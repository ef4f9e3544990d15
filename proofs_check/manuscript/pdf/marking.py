"""Adds highlights with notes to a PDF. They are appended as an update, so the copy starts with the original's bytes."""

from __future__ import annotations

import io
from collections.abc import Sequence

from pypdf import PdfWriter
from pypdf.annotations import Highlight
from pypdf.generic import ArrayObject, FloatObject, NameObject, TextStringObject

from proofs_check.manuscript.pdf import Remark
from proofs_check.manuscript.pdf.reading import frame, opened

RED, YELLOW = "ffa8a8", "fff0a0"
# Around the ink, in points.
MARGIN = 1.5


def marked(data: bytes, remarks: Sequence[Remark]) -> bytes:
    reader = opened(data)
    # An update to a locked file would have to be locked too, so such a file is written anew.
    writer = PdfWriter(clone_from=reader) if reader.is_encrypted else PdfWriter(reader, incremental=True)
    for remark in remarks:
        (a, b, c, d, e, f), _, _ = frame(reader.pages[remark.page - 1])
        left, top, right, bottom = remark.box
        shown = [(x - e, -y - f) for y in (top - MARGIN, bottom + MARGIN) for x in (left - MARGIN, right + MARGIN)]
        # The frame only turns and shifts the page, so its transpose undoes it.
        corners = [(a * x + b * y, c * x + d * y) for x, y in shown]
        xs, ys = zip(*corners, strict=True)
        highlight = Highlight(
            rect=(min(xs), min(ys), max(xs), max(ys)),
            quad_points=ArrayObject(FloatObject(number) for corner in corners for number in corner),
            highlight_color=RED if remark.alarm else YELLOW,
            printing=True,
        )
        highlight[NameObject("/T")] = TextStringObject("proofs-check")
        highlight[NameObject("/Contents")] = TextStringObject(remark.text)
        writer.add_annotation(remark.page - 1, highlight)
    output = io.BytesIO()
    writer.write(output)
    return output.getvalue()
