"""A whole paper as links: two neighbouring sides and the relation between them, read and placed.

The workers load this, and none of the readers.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from proofs_check.scanner.reading.cues import Cue
from proofs_check.scanner.reading.customs import Customs
from proofs_check.scanner.reading.purposes import Purpose
from proofs_check.scanner.reading.situations import Situation
from symbolic.tree import Expr, Span

LOOKAHEAD = 12

Moves = frozenset[tuple[Expr, Expr]]


class Doubt(Enum):
    """Why a formula may have been misread."""

    TWO_READINGS = auto()
    OPERATOR = auto()  # a letter such as d or Δ, or a word, was read as a factor of what follows it
    SHIFT = auto()  # a lag operator was read as a factor, although it leaves constants alone
    PRIME = auto()  # a primed name was read as a transpose, although it stands alone as if it were being defined


@dataclass(frozen=True)
class Reading:
    """A side is None if it could not be read. `moves` is what the chain says depends on what.

    `assumed` names the customs under which it was restated.
    """

    left: Expr | None
    right: Expr | None
    moves: Moves = frozenset()
    assumed: tuple[str, ...] = ()


@dataclass(eq=False)
class Link:
    """`position` counts displayed chains, `rank` the links before it in its own, and `head` is its chain's first side.

    `number` counts all links. A formula with no relation is a link with only a left side. `written` holds
    the sides as LaTeX, and `written_head` the head. `fault` says why a side could
    not be read. `unknown` names the commands that nothing defines, and also the functions and operators that were read
    as factors, which are `acting`. `dependences` is as in `Roles`, and the rest as in `Statement`.
    It `introduces` its right side if that is a name which the paper has not used before.
    """

    span: Span
    relation: str
    readings: tuple[Reading, ...]
    section: int
    position: int
    cue: Cue
    rank: int = 0
    head: Expr | None = None
    labels: tuple[str, ...] = ()
    aside: bool = False
    explains: bool = False
    fault: str = ""
    written: tuple[str, str] = ("", "")
    written_head: str = ""
    situation: Situation = Situation()
    qualifier: str = ""
    unknown: tuple[str, ...] = ()
    display: int = 0
    acting: tuple[str, ...] = ()
    dependences: frozenset[tuple[str, str]] = frozenset()
    number: int = 0
    customs: Customs = Customs()
    doubts: frozenset[Doubt] = frozenset()
    purpose: Purpose = Purpose.NONE
    unsymmetric: frozenset[str] = frozenset()
    introduces: bool = False

    @property
    def transcript(self) -> str:
        return f"{self.written[0]} {self.relation} {self.written[1]}".strip()


@dataclass(frozen=True)
class Part:
    """`before` are taken for true, `own` are judged, and `after` may explain them. `skipped` overran the time limit.

    Those of `before` that are `doubted` were found suspect elsewhere, and are judged too, for their repairs.
    """

    before: tuple[Link, ...]
    own: tuple[Link, ...]
    after: tuple[Link, ...]
    skipped: frozenset[int] = frozenset()
    doubted: frozenset[int] = frozenset()
