"""What the referee says of one claim, and of a whole run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from proofs_check.records.options import Options
from proofs_check.records.verdict import Finding, Source, Verdict
from symbolic.tree import Node

MAX_REPAIRS = 3


@dataclass(frozen=True)
class Link:
    """One link of a chain."""

    read_as: str
    finding: Finding


@dataclass(frozen=True)
class Repair:
    """An edited statement, one with its right side worked out afresh, or an added assumption, with its verdict."""

    latex: str
    verdict: Verdict
    edit: str
    kind: Literal["edit", "side", "assumption"] = "edit"
    old: str = ""
    new: str = ""


@dataclass(frozen=True)
class ArgumentStep:
    """`text` is LaTeX prose that leads up to `latex`, a statement that is proved under the claim's assumptions."""

    text: str
    latex: str


@dataclass(frozen=True)
class Ruling:
    """`finding` is that of the worst link. `script` is a claims text that states this claim by itself.

    `derived` is the LaTeX that a `derive` line asked for, and `unneeded` the assumptions that a proof can do without.
    `value` is the exact or bounded number that an `evaluate` line asked for, or the rows of a matrix of them.
    """

    source: Source
    finding: Finding
    read_as: str = ""
    definitions: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    repairs: tuple[Repair, ...] = ()
    derived: str = ""
    unneeded: tuple[str, ...] | None = None
    argument: tuple[ArgumentStep, ...] | None = None
    script: str = ""
    seconds: float = 0.0
    tree: Node | None = None
    value: Any = None

    def __bool__(self) -> bool:
        """So that `assert prove(…)` fails where the command would."""
        return self.status() == 0

    def __float__(self) -> float:
        if self.value is None:
            raise TypeError(f"{self.id} has no value: it is {self.verdict}. {self.finding.message}".strip())
        return float(self.value)

    @property
    def expr(self) -> Any:
        """What was derived, or else the claim, in SymPy and with its definitions written out."""
        from symbolic.algebra.sympy_bridge import to_sympy

        return self.tree and to_sympy(self.tree)

    @property
    def id(self) -> str:
        return self.source.id

    @property
    def verdict(self) -> Verdict:
        return self.finding.verdict

    @property
    def witness(self) -> dict[str, str] | None:
        return self.finding.witness

    def status(self, require_proof: bool = False) -> int:
        """The exit status that this result alone would give."""
        verdict = self.verdict
        if verdict is Verdict.ERROR:
            return 2
        if self.source.erratum:
            return 0 if verdict is Verdict.REFUTED else 1
        if verdict in (Verdict.REFUTED, Verdict.VACUOUS, Verdict.MISMATCH):
            return 1
        unproved = require_proof and verdict in (Verdict.CONDITIONAL, Verdict.SUPPORTED)
        return 3 if verdict is Verdict.UNDECIDED or unproved else 0


R = TypeVar("R", bound=Ruling, covariant=True)


@dataclass(frozen=True)
class Run(Generic[R]):
    """A run's results, in the order of its input.

    `left_out` are the claims that have none, and `unfinished` counts those of them that Ctrl-C cut off.
    """

    results: tuple[R, ...]
    options: Options = field(default_factory=Options)
    seconds: float = 0.0
    unfinished: int = 0
    left_out: tuple[Source, ...] = ()

    def __iter__(self) -> Iterator[R]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __getitem__(self, key: int | str) -> R:
        """By position or by id."""
        return self.results[key] if isinstance(key, int) else {r.id: r for r in reversed(self.results)}[key]

    @property
    def counts(self) -> dict[Verdict, int]:
        counted = Counter(result.verdict for result in self.results)
        return {verdict: counted[verdict] for verdict in Verdict if counted[verdict]}

    @property
    def status(self) -> int:
        """The exit status: 2 for an error, else 1 for a failure, else 3 for something left open, else 0."""
        found = {result.status(self.options.require_proof) for result in self.results}
        return next((status for status in (2, 1, 3) if status in found), 3 if self.unfinished else 0)
