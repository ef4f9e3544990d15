"""An inequality reduced to the sign of one polynomial: what the provers for hard cases start from."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

from flint import fmpq

from proofs_check.provers.base import Goal
from proofs_check.provers.polynomial import signs as sign_of
from proofs_check.provers.polynomial.region import Region
from proofs_check.provers.polynomial.setting import PolynomialFacts, difference, read
from proofs_check.provers.polynomial.signs import ALLOWED, NONNEGATIVE, NONZERO, POSITIVE, ZERO, Signs
from symbolic.algebra import quotient
from symbolic.algebra.quotient import Poly, TooLarge

SAMPLES = 40
_SAMPLE_VALUES = [fmpq(text) for text in ("1", "1", "2", "3", "1/2", "2/3", "5/4", "7", "1/9", "60", "1/70")]


@dataclass(frozen=True)
class Inequality:
    """To show: `poly` is positive in the region, or just nonnegative unless `strict`."""

    region: Region
    poly: Poly
    strict: bool

    @property
    def wanted(self) -> Signs:
        return POSITIVE if self.strict else NONNEGATIVE

    def is_evident(self) -> bool:
        return self.region.evident(self.poly) <= self.wanted

    def simplified(self) -> Inequality:
        """A sufficient inequality, without the factors whose signs are known."""
        if len(self.poly) > quotient.MAX_FACTORED_TERMS or self.is_evident():
            return self
        constant, parts = quotient.factorise(self.poly)
        rest = self.poly.context().constant(1 if constant > 0 else -1 if constant else 0)
        for factor, exponent in parts:
            known = NONNEGATIVE if exponent % 2 == 0 and not self.strict else self.region.sign(factor)
            known = sign_of.power(known, exponent)
            if known <= self.wanted:
                continue
            rest = -rest if sign_of.opposite(known) <= self.wanted else rest * factor ** (2 - exponent % 2)
        return Inequality(self.region, rest, self.strict)

    def fails_on_a_sample(self) -> bool:
        """Whether it is false at a point where the generators have their signs. Other constraints are ignored."""
        points = _samples(tuple(self.region.generators), self.poly.context().nvars())
        return any(not sign_of.of_number(self.poly(*point)) <= self.wanted for point in points)


@cache
def _samples(generators: tuple[Signs, ...], size: int) -> list[list[object]]:
    rng = random.Random(0)
    signs = [sorted(own - ZERO) or [0] for own in generators] + [[1]] * (size - len(generators))
    spreads = [1, *([3, 7, len(_SAMPLE_VALUES)] * (SAMPLES // 3))]
    return [[rng.choice(_SAMPLE_VALUES[:spread]) * rng.choice(own) for own in signs] for spread in spreads]


@lru_cache(maxsize=64)
def as_written(goal: Goal) -> tuple[PolynomialFacts, Inequality] | None:
    """An inequality in the setting's own atoms that is enough for the goal."""
    if not (reading := read(goal)) or len(reading[1]) != 1 or reading[1][0].op in ("=", "!="):
        return None
    (*_, setting), (target,) = reading[0].refinements(), reading[1]
    value = setting.ring.quotient(difference(target))
    below = setting.region.sign(value.denominator) & NONZERO
    poly = value.numerator * min(below) if len(below) == 1 else quotient.times(value.numerator, value.denominator)
    allowed = ALLOWED[target.op]
    return setting, Inequality(setting.region, poly if 1 in allowed else -poly, 0 not in allowed).simplified()


@lru_cache(maxsize=64)
def after_moves(goal: Goal) -> Inequality | None:
    """The same, with as many facts as can be built into the generators."""
    if not (written := as_written(goal)):
        return None
    region, inequality = written[0].region, written[1]
    try:
        return Inequality(region.last, region.carried(inequality.poly), inequality.strict).simplified()
    except TooLarge:
        # Returned, so that the failure is cached for the provers that follow.
        return None


def holds_by(method: Callable[[Inequality], bool], goal: Goal) -> bool:
    """For a method that uses the signs of the generators, and no other constraint."""
    inequality = after_moves(goal)
    if inequality is None or inequality.poly.is_constant() or inequality.is_evident():
        return inequality is not None and inequality.is_evident()
    return not inequality.fails_on_a_sample() and method(inequality)
