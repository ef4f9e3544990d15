"""`latex paper.pdf`, and the marked copy that `scan paper.pdf -o marked.pdf` writes."""

from __future__ import annotations

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from proofs_check.cli.output import emit
from proofs_check.inputs.files import read_bytes, write_output
from proofs_check.manuscript import pdf
from proofs_check.records.errors import InputError

if TYPE_CHECKING:
    from proofs_check.scanner.result import Scan
    from proofs_check.scanner.steps import Step


@contextmanager
def _bytes_of(path: Path) -> Iterator[bytes]:
    data = read_bytes(path, pdf.MAX_BYTES)
    try:
        yield data
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def latex(args: Namespace) -> int:
    path = Path(args.formula)
    if args.steps:
        raise InputError("--steps is for a model's formula, and not for a PDF")
    with _bytes_of(path) as data:
        displays, notices = pdf.listed(data)
    if args.format == "json":
        warnings = [{"page": place.page, "message": message} for place, message in notices]
        listing = {"file": path.as_posix(), "displays": [one._asdict() for one in displays], "notices": warnings}
        emit(args, json.dumps(listing, indent=2) + "\n")
    else:
        emit(args, "\n".join(map(_entry, displays)))
    for place, message in notices:
        print(f"{place._replace(file=path.as_posix())}: warning: {message}", file=sys.stderr)
    read = sum(not display.cause for display in displays)
    print(f"{path}: {read} of {len(displays)} displays read", file=sys.stderr)
    return 0 if read else 2


def _entry(display: pdf.Printed) -> str:
    where = ", ".join([f"% page {display.page}", *(f"({number})" for number in display.numbers)])
    return f"{where}: not-read: {display.cause}\n" if display.cause else f"{where}\n{display.latex}\n"


def write_marked(result: Scan, source: Path, target: Path) -> None:
    """Suspects are red. What could not be read is yellow, since it is still the reader's to check."""
    remarks = [
        pdf.Remark(step.page, step.box, _note(step), step.status == "suspect")
        for step in result
        if step.page and step.box and step.status in ("suspect", "not-read")
    ]
    with _bytes_of(source) as data:
        copy = pdf.marked(data, remarks)
    write_output(target, copy)


def _note(step: Step) -> str:
    rows = (f"{row.label}: {''.join(row.pieces)}" for row in step.rows())
    return "\n".join([f"{step.status.value}: {step.message}", *rows])
