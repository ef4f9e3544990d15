"""Whether an equation or inequality follows from a list of premises, and from which of them."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.system import System
from proofs_check.scanner.judging.facts import Fact
from symbolic import quotient, rational
from symbolic import tree as t
from symbolic.quotient import TooLarge
from symbolic.tree import Expr

MAX_USED = 6
MAX_REMEMBERED = 2_000
# What exact algebra raises on a formula that is too large, or that divides by zero.
BEYOND_REACH = (TooLarge, ZeroDivisionError, OverflowError, RecursionError)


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

    def support(self, difference: Expr, stage: Stage) -> Support | None:
        """Exact. It uses no premise that it can do without."""
        if not seems_zero(difference, stage):
            return None
        for premise in reversed(stage.premises[:-1]):
            fewer = self.last_stage(other for other in stage.premises if other is not premise)
            stage = fewer if seems_zero(difference, fewer) else stage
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
    stated = sum(len(premise.quantities) == 1 for premise in stage.premises)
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


def multiple(target: Expr, premise: Fact, stage: Stage) -> tuple[int, Sequence[Expr]]:
    """The sign of target / premise, and the symbols taken to be positive; 0 if its form does not show a sign."""
    try:
        ratio = t.Div(stage.system.reduce(target), stage.system.reduce(premise.difference))
        ring = rational.Ring(ratio)
        value = ring.quotient(ratio)
    except BEYOND_REACH:
        return 0, ()
    polynomials = (value.numerator, value.denominator)
    signs = [{number > 0 for number in quotient.terms(polynomial).values()} for polynomial in polynomials]
    used = [ring.atoms[i] for polynomial in polynomials for i in quotient.support(polynomial)]
    plain = all(
        isinstance(a, t.Var | t.Pow) or (atoms.is_symbol(a) and not atoms.in_role(a, atoms.ARGUMENT)) for a in used
    )
    # A ratio of two sums is no multiple: `x > 0` is not why `x + y > 0` when both are assumed positive.
    whole = len(ring.quotient(ratio.numerator).numerator) <= len(value.numerator) and len(value.denominator) > 1
    if not plain or whole or any(len(found) != 1 for found in signs) or (used and len(premise.quantities) < 2):
        return 0, ()
    return (1 if signs[0] == signs[1] else -1), list(dict.fromkeys(used))
