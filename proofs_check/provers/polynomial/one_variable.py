"""A polynomial as one in a single generator v, with coefficients whose signs are shown in the same way.

- For v >= 0 it is enough that no coefficient is negative. On an interval, and in degree one, that checks the two ends.
- a v^2 + b v + c is nonnegative if a, c and 4ac - b^2 are.
- For v >= 0 it is enough that it starts nonnegative and rises.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.polynomial.inequality import Inequality, holds_by
from proofs_check.provers.polynomial.signs import POSITIVE
from symbolic.algebra import quotient

MAX_TERMS = 3_000
TERMS_PER_STEP = 40


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    return proof("one variable at a time", trusts=["FLINT"]) if holds_by(_Search(ladder).shows, goal) else None


@dataclass(frozen=True)
class _Search:
    ladder: Ladder
    answers: dict[tuple[str, bool], bool] = field(default_factory=dict)

    def shows(self, inequality: Inequality) -> bool:
        if inequality.is_evident():
            return True
        if len(inequality.poly) > MAX_TERMS:
            return False
        key = (str(inequality.poly), inequality.strict)
        if key not in self.answers:
            self.ladder.spend(1 + len(inequality.poly) // TERMS_PER_STEP)
            inequality = inequality.simplified()
            self.answers[key] = inequality.is_evident() or any(map(self._shows_all, _reductions(inequality)))
        return self.answers[key]

    def _shows_all(self, parts: list[Inequality]) -> bool:
        left = [part for part in parts if not part.is_evident()]
        self.ladder.spend(sum(len(part.poly) for part in left) // TERMS_PER_STEP)
        return not any(part.fails_on_a_sample() for part in left) and all(map(self.shows, left))


def _reductions(inequality: Inequality) -> Iterator[list[Inequality]]:
    """Lists of inequalities that together imply this one."""
    poly, region, degrees = inequality.poly, inequality.region, inequality.poly.degrees()
    weak = replace(inequality, strict=False)
    powers = {i: quotient.in_powers_of(poly, i) for i in sorted(quotient.support(poly), key=degrees.__getitem__)}
    for index, coefficients in powers.items():
        if region.is_nonnegative(index) or all(odd.is_zero() for odd in coefficients[1::2]):
            parts = [replace(weak, poly=coefficient) for coefficient in coefficients]
            yield [replace(inequality, poly=coefficients[0]), *parts[1:]]
            if inequality.strict and region.generators[index] == POSITIVE:
                yield [*parts[:-1], replace(inequality, poly=coefficients[-1])]
    for coefficients in powers.values():
        if len(coefficients) == 3:
            c, b, a = coefficients
            discriminant = quotient.times(4 * a, c) - quotient.times(b, b)
            yield [replace(weak, poly=a), replace(weak, poly=c), replace(inequality, poly=discriminant)]
    for index, coefficients in powers.items():
        # The slope matters on the whole way from 0 to v, where a constraint on v need not hold.
        unconstrained = all(index not in constraint.support for constraint in region.constraints)
        if region.is_nonnegative(index) and unconstrained and len(coefficients) > 2:
            yield [replace(inequality, poly=coefficients[0]), replace(weak, poly=poly.derivative(index))]
