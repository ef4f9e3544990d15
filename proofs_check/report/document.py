"""A report before it has a format. Each format decides how text and formulas are kept harmless in it."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from proofs_check import __version__

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

Tone = Literal["good", "neutral", "open", "erratum", "bad", "error"]
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Math(str):
    """LaTeX from the printer, to be typeset."""


class Code(str):
    """Source text, to be shown letter for letter."""


class Paste(Code):
    """The source of the formula before it, for formats that typeset that one."""


@dataclass(frozen=True)
class Row:
    label: str
    pieces: tuple[str, ...]


@dataclass(frozen=True)
class Picture:
    """`draw` gives None if there turns out to be nothing to show."""

    name: str
    caption: str
    draw: Callable[[], Canvas | None]


@dataclass(frozen=True)
class Card:
    """One result. `gist` and `remark` are its short form, and `rows` its long one."""

    status: str
    tone: Tone
    name: str
    where: str
    group: str
    gist: str
    remark: tuple[str, ...]
    rows: tuple[Row, ...]
    picture: Picture | None = None
    seconds: float = 0.0

    @property
    def labelled_rows(self) -> list[tuple[str, Row]]:
        """A label that repeats the one above it is left blank."""
        above = ["", *(row.label for row in self.rows)]
        return [("" if row.label == last else row.label, row) for row, last in zip(self.rows, above, strict=False)]


@dataclass(frozen=True)
class Document:
    """`findings` are the cards that a reader must look at, and come first."""

    title: str
    summary: str
    findings: tuple[Card, ...]
    others: tuple[Card, ...]
    seed: int
    notes: tuple[str, ...] = ()
    pictures: Callable[[], Iterable[Picture]] = field(default=tuple)

    @property
    def colophon(self) -> str:
        return f"Made with {', '.join(f'{name} {number}' for name, number in versions().items())}; seed {self.seed}."

    @property
    def groups(self) -> dict[str, list[Card]]:
        found: dict[str, list[Card]] = {}
        for card in self.others:
            found.setdefault(card.group, []).append(card)
        return found


class Reportable:
    """A result that every format can show, and that renders in Jupyter."""

    def document(self) -> Document:
        raise NotImplementedError

    def data(self) -> dict[str, Any]:
        """What `--format json` prints."""
        raise NotImplementedError

    def lines(self) -> Iterable[str]:
        """What `--format text` prints."""
        from proofs_check.report.as_text import document_lines

        return document_lines(self.document())

    def render(self, format: str = "text") -> str:
        from proofs_check.report import render

        return render(self, format)

    def save(self, path: Path | str) -> None:
        """Writes the format that the suffix names."""
        from proofs_check.report import format_of, save

        save(self, Path(path), format_of(Path(path)))

    def __str__(self) -> str:
        return self.render().rstrip()

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        from proofs_check.report.as_html import fragment

        return fragment(self.document())


@cache
def versions() -> dict[str, str]:
    from importlib.metadata import version

    libraries = {name: version(name) for name in ("python-flint", "z3-solver", "sympy", "mpmath", "hypothesis")}
    return {"proofs-check": __version__, "Python": sys.version.split()[0], **libraries}


def one_line(text: str) -> str:
    """Without control characters, which could steer a terminal or break an XML file."""
    return _CONTROL.sub(" ", text)
