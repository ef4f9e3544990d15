"""The one table from a file's suffix to the converter that makes LaTeX of it."""

from __future__ import annotations

import re
from collections.abc import Callable
from importlib import import_module
from pathlib import PurePath
from typing import NamedTuple

from proofs_check.inputs.files import MAX_FILE_BYTES, decode
from proofs_check.manuscript import pdf
from proofs_check.manuscript.places import Converted


class Format(NamedTuple):
    """`convert` takes the file's bytes. Its `InputError` gives the cause, and the caller adds the file's name."""

    convert: Callable[[bytes], Converted]
    max_bytes: int = MAX_FILE_BYTES


_INPUTENC = re.compile(rb"^\\usepackage\[(latin[19]|cp125[02]|ansinew)\]\{inputenc\}", re.MULTILINE)


def _latex(data: bytes) -> Converted:
    """In the encoding that it declares, as TeX reads it."""
    declared = _INPUTENC.search(data)
    encoding = declared[1].decode().replace("ansinew", "cp1252") if declared else "utf-8-sig"
    return Converted(decode(data, encoding=encoding))


def _markdown(data: bytes) -> Converted:
    from proofs_check.manuscript import markdown

    return Converted(markdown.as_latex(decode(data)))


def _converter(module: str) -> Callable[[bytes], Converted]:
    return lambda data: import_module(f"proofs_check.manuscript.{module}").convert(data)


LATEX, MARKDOWN = Format(_latex), Format(_markdown)

FORMATS = {
    **dict.fromkeys((".tex", ".ltx", ".latex"), LATEX),
    **dict.fromkeys((".md", ".markdown", ".myst", ".qmd", ".rmd"), MARKDOWN),
    ".ipynb": Format(_converter("notebook"), 10 * MAX_FILE_BYTES),
    ".pdf": Format(pdf.convert, pdf.MAX_BYTES),
    ".lyx": Format(_converter("lyx")),
    ".docx": Format(_converter("word"), 10 * MAX_FILE_BYTES),
}


def format_of(path: PurePath) -> Format:
    """As in TeX, a file with any other suffix is taken for LaTeX."""
    return FORMATS.get(path.suffix.lower(), LATEX)
