"""A report before it has a format. Each format decides how text and formulas are kept harmless in it."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeVar

from proofs_check.records.version import VERSION

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Canvas

T = TypeVar("T")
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


class Sentence(NamedTuple):
    """Of an argument."""

    opening: tuple[str, ...]
    formula: Math


@dataclass(frozen=True)
class Picture:
    """`draw` gives None if there turns out to be nothing to show."""

    name: str
    caption: str
    draw: Callable[[], Canvas | None]


@dataclass(frozen=True)
class Card:
    """One result. `gist` and `remark` are its short form, and `rows` its long one.

    A finding stands under its `heading`. An abridged report gives only the `brief` lines of a card that has them, and
    leaves out one that is `routine`.
    """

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
    heading: str = ""
    brief: tuple[tuple[str, ...], ...] = ()
    routine: bool = False
    argument: tuple[Sentence, ...] = ()

    @property
    def labelled_rows(self) -> list[tuple[str, Row]]:
        """A label that repeats the one above it is left blank."""
        above = ["", *(row.label for row in self.rows)]
        return [("" if row.label == last else row.label, row) for row, last in zip(self.rows, above, strict=False)]


@dataclass(frozen=True)
class StandingRow:
    """One numbered result of a paper."""

    paper: str
    title: str
    standing: str
    tone: Tone
    grounds: str


@dataclass(frozen=True)
class Document:
    """`standings` come first, and then `findings`, the cards that a reader must look at."""

    title: str
    summary: str
    findings: tuple[Card, ...]
    others: tuple[Card, ...]
    seed: int
    notes: tuple[str, ...] = ()
    pictures: Callable[[], Iterable[Picture]] = field(default=tuple)
    standings: tuple[StandingRow, ...] = ()

    @property
    def colophon(self) -> str:
        return f"Made with {', '.join(f'{name} {number}' for name, number in versions().items())}; seed {self.seed}."

    @property
    def groups(self) -> dict[str, list[Card]]:
        return _grouped(self.others, lambda card: card.group)

    @property
    def sections(self) -> dict[str, list[Card]]:
        return _grouped(self.findings, lambda card: card.heading or "Findings")

    @property
    def tables(self) -> dict[str, list[StandingRow]]:
        return _grouped(self.standings, lambda row: f"Results of {row.paper}" if row.paper else "Results")


def _grouped(members: Iterable[T], heading: Callable[[T], str]) -> dict[str, list[T]]:
    found: dict[str, list[T]] = {}
    for member in members:
        found.setdefault(heading(member), []).append(member)
    return found


class Subject(Protocol):
    """What a format needs of the thing that it shows."""

    def document(self) -> Document: ...

    def data(self) -> dict[str, Any]: ...

    def lines(self) -> Iterable[str]: ...


@cache
def versions() -> dict[str, str]:
    from importlib.metadata import version

    libraries = {name: version(name) for name in ("python-flint", "z3-solver", "sympy", "mpmath", "hypothesis")}
    return {"proofs-check": VERSION, "Python": sys.version.split()[0], **libraries}


def one_line(text: str) -> str:
    """Without control characters, which could steer a terminal or break an XML file."""
    return _CONTROL.sub(" ", text)
