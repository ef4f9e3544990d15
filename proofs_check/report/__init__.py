"""Results in each output format. A format's module has `render(subject)`, and is imported only when it is used."""

from __future__ import annotations

import os
import re
import zlib
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from proofs_check.inputs.files import check_output, write_output
from proofs_check.records.errors import InputError

if TYPE_CHECKING:
    from proofs_check.report.document import Subject

SUFFIXES = {".txt": "text", ".json": "json", ".md": "markdown", ".tex": "latex", ".html": "html", ".xml": "junit"}
FORMATS = tuple(SUFFIXES.values())
SUFFIXES |= {".htm": "html", ".markdown": "markdown"}
# Plain text under one of these names would not open, or would take the place of someone's claims.
_FOREIGN = {".pdf", ".doc", ".docx", ".odt", ".xls", ".xlsx", ".csv", ".png", ".svg", ".ipynb", ".claims"}


def render(subject: Subject, format: str = "text") -> str:
    if format not in FORMATS:
        raise InputError(f"there is no format {format!r}; choose from {', '.join(FORMATS)}")
    return import_module(f"{__name__}.as_{format}").render(subject)


def format_of(path: Path | None) -> str:
    suffix = path.suffix.lower() if path else ""
    if suffix in _FOREIGN:
        remedy = "write a .tex file and run pdflatex on it" if suffix == ".pdf" else f"use one of {', '.join(SUFFIXES)}"
        raise InputError(f"results are not written as {suffix}; {remedy}")
    return SUFFIXES.get(suffix, "text")


def _figure_folder(path: Path) -> Path:
    """A name that TeX can read, and that no other report beside this one has."""
    name = re.sub(r"[^A-Za-z0-9_-]+", "-", path.stem)[:100]
    if path.name != f"{name}.tex":
        name = f"{name.strip('-') or 'report'}-{zlib.crc32(os.fsencode(path.name)):08x}"
    return path.with_name(f"{name}-figures")


def save(subject: Subject, path: Path, format: str) -> None:
    """A LaTeX report's figures go into a folder beside it, and it compiles without them too."""
    if format != "latex":
        return write_output(path, render(subject, format))
    from proofs_check.report import as_latex

    check_output(path)
    folder = _figure_folder(path)
    for name, picture in as_latex.figures(subject):
        write_output(folder / name, picture, make_folder=True)
    return write_output(path, as_latex.render(subject, folder.name))
