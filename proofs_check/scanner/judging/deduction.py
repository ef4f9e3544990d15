"""Whether an equation or inequality follows from a list of premises, and from which of them."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.system import System
from proofs_check.scanner.judging.facts import BEYOND_REACH, Fact
from symbolic.tree import Expr

MAX_USED = 6
MAX_REMEMBERED = 2_000


class OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class Support:
    """The premises that a statement follows from, where these are positive and these not zero."""

    premises: tuple[Fact, ...] = ()
    positive: tuple[Expr, ...] = ()
    nonzero: tuple[Expr, ...] = ()


@dataclass(frozen=True)
class Stage:
    premises: tuple[Fact, ...]
    system: System


class Deducer:
    def __init__(self, seed: int) -> None:
        self.start = Stage((), System(seed))
        self.deadline = float("inf")
        self._extended: dict[tuple[System, Expr], System | None] = {}

    def begin(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        if len(self._extended) > MAX_REMEMBERED:
            self.start, self._extended = Stage((), System(self.start.system.seed)), {}

    def check_clock(self) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime

    def stages(self, premises: Iterable[Fact], refused: list[Fact] | None = None) -> Iterator[Stage]:
        """One for each premise that adds something to those before it."""
        stage = self.start
        for premise in premises:
            self.check_clock()
            key = (stage.system, premise.difference)
            if key not in self._extended:
                self._extended[key] = _extended(stage.system, premise)
            system = self._extended[key]
            if system is None and refused is not None:
                refused.append(premise)
            if system is not None and system is not stage.system:
                stage = Stage((*stage.premises, premise), system)
                yield stage

    def last_stage(self, premises: Iterable[Fact]) -> Stage:
        return [self.start, *self.stages(premises)][-1]

    def pruned(self, difference: Expr, stage: Stage) -> Stage:
        for premise in reversed(stage.premises[:-1]):
            fewer = self.last_stage(other for other in stage.premises if other is not premise)
            stage = fewer if seems_zero(difference, fewer) else stage
        return stage

    def support(self, difference: Expr, stage: Stage) -> Support | None:
        """Exact. It uses no premise that it can do without."""
        if not seems_zero(difference, stage):
            return None
        stage = self.pruned(difference, stage)
        try:
            is_sound = len(stage.premises) <= MAX_USED and not _is_degenerate(stage, difference)
            positive = stage.system.proves(difference) if is_sound else None
        except BEYOND_REACH:
            return None
        return None if positive is None else Support(stage.premises, tuple(positive), stage.system.nonzero)


def _is_degenerate(stage: Stage, difference: Expr) -> bool:
    """Equations from rival cases can agree where some symbol is a constant. That is no reason to believe them."""
    used = atoms.ordered(frozenset().union(*(premise.quantities for premise in stage.premises)))
    if len(stage.premises) < 2 or len(atoms.quantities(difference)) < 2:
        return False
    said = {premise.left for premise in stage.premises}
    # A condition that was only guessed may also make a product of matrices vanish.
    is_guessed = any(premise.implied for premise in stage.premises)
    products = {part for part in atoms.parts_of(difference) if is_guessed and atoms.is_operator(part, atoms.WORD)}
    if any(map(stage.system.seems_zero, (atoms.quantities(difference) | products) - said)):  # type: ignore[arg-type]
        return True
    stated = sum(len(premise.quantities) == 1 or premise.sets_value for premise in stage.premises)
    pinned = sum(map(stage.system.pins, used))
    return pinned > stated and not (stated and pinned <= 2 * stated) and pinned < len(used)


def _extended(system: System, premise: Fact) -> System | None:
    try:
        return system if system.seems_zero(premise.difference) else system.given(premise.difference, premise.subject)
    except BEYOND_REACH:
        return None


def seems_zero(difference: Expr, stage: Stage) -> bool:
    try:
        return stage.system.seems_zero(difference)
    except BEYOND_REACH:
        return False
