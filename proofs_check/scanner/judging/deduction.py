"""Whether an equation or inequality follows from a list of premises, and from which of them."""

from __future__ import annotations

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.system import System
from proofs_check.scanner.judging.facts import Fact
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.quotient import TooLarge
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
    said = {premise.left for premise in stage.premises}
    if any(stage.system.seems_zero(quantity) for quantity in atoms.quantities(difference) - said):
        return True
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
    """The sign of target / premise, and the factors taken to be positive; 0 if its form does not show a sign."""
    try:
        sides = [stage.system.reduce(side) for side in (target, premise.difference)]
        constant, factors = rational.factors(t.Div(*sides))
        written = [node.denominator for node in t.walk(*sides) if isinstance(node, t.Div)]
        divisors = [part for node in written for part in (node.factors if isinstance(node, t.Mul) else (node,))]
        signs = [_sign(factor, divisors) for factor, _ in factors]
        # `x > 0` is not why `x + y > 0`, even if both are taken to be positive.
        shared = {factor for factor, _ in rational.factors(sides[0])[1]} & dict(rational.factors(sides[1])[1]).keys()
    except BEYOND_REACH:
        return 0, ()
    if not constant or 0 in signs or (factors and not any(isinstance(factor, t.Add) for factor in shared)):
        return 0, ()
    sign = math.prod(sign ** abs(power) for sign, (_, power) in zip(signs, factors, strict=True))
    return (sign if constant > 0 else -sign), [sign * factor for sign, (factor, _) in zip(signs, factors, strict=True)]


def _sign(factor: Expr, divisors: Sequence[Expr]) -> int:
    """Plain symbols are taken to be positive, and so are their sums, 1 less a share, and what is divided by."""
    if any(atoms.in_role(quantity, atoms.ARGUMENT) and any(quantity.orders) for quantity in atoms.quantities(factor)):  # type: ignore[attr-defined]
        return 0
    for sign in (1, -1):
        terms = rational.normal(sign * factor).terms if isinstance(factor, t.Add) else (sign * factor,)  # type: ignore[attr-defined]
        negative = [term for term in terms if isinstance(term, t.Neg) or (isinstance(term, t.Num) and term.value < 0)]
        are_shares = all(atoms.stem_of(atoms.name_of(q)).startswith("\\") for q in atoms.quantities(factor))
        if not negative or (len(terms) == 2 and t.ONE in terms and are_shares):
            return sign
        if any(rational.is_zero(divisor - sign * factor) for divisor in divisors):
            return sign
    return 0
