"""Sets a derivation, as it is printed and as mpmath evaluates it, beside a certified number and beside itself."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

import mpmath
import sympy as sp

from numeric.value import Bounded, bounded, exact
from proofs_check.models.model import Comparison
from proofs_check.models.printed_program import Reading, Run, mp

MOST_DIGITS, INTEGRAL_DIGITS = 500, 12
_MOST_WORKING_DIGITS, _LINE_DIGITS = 2500, 15


@lru_cache(maxsize=256)
def _integrates(expr: sp.Expr) -> bool:
    return expr.has(sp.Integral)


def _precisions(reading: Reading, digits: int) -> Iterator[int]:
    yield digits + 20
    numbers = [bounded(value).value for value in reading.values.values() if not callable(value)]
    size = max((max(abs(x.numerator), x.denominator).bit_length() // 3 for x in numbers), default=0)
    target = bounded(reading.certified).value
    size += abs(target.numerator.bit_length() - target.denominator.bit_length()) // 3
    yield from (2 * (digits + size) + 60, 4 * (digits + size) + 300)


def beside_certified(name: str, reading: Reading, digits: int) -> Comparison | None:
    """The printed result beside the certified number; None if mpmath cannot settle on a value.

    A disagreement may be cancellation, so it counts only if it stays the same at far higher precisions.
    """
    integrates = _integrates(reading.derivation.result.right)
    digits, target = min(digits, INTEGRAL_DIGITS if integrates else MOST_DIGITS), bounded(reading.certified)
    pairs: list[Comparison | None] = []
    for working in _precisions(reading, digits):
        if working > _MOST_WORKING_DIGITS:
            return None
        with mp.workdps(working):
            pairs.append(pair := _attempt(name, Run(reading), target, digits))
        if pair and pair.agrees:
            return pair
    rough, fine = pairs[-2:]
    settled = rough and fine and abs(bounded(rough.solver).value - bounded(fine.solver).value) <= fine.gap / 10**6
    return fine if settled else None


def _attempt(name: str, run: Run, target: Bounded, digits: int) -> Comparison | None:
    try:
        found = run.result()
    except (ArithmeticError, ValueError, TypeError, mpmath.libmp.NoConvergence):
        return None
    if not (isinstance(found, mp.mpf) and mp.isfinite(found) and (not found or abs(mp.mag(found)) < 10**6)):
        return None
    return Comparison(
        name,
        target,
        Bounded(exact(found), Fraction(0), certified=False),
        (abs(target.value) or Fraction(1)) / 10**digits,
    )


def each_line(reading: Reading) -> list[Comparison]:
    """The two sides of every line that applies. All must hold at once, under the one set of values."""
    with mp.workdps(3 * _LINE_DIGITS):
        run, slack, pairs = Run(reading), mp.mpf(10) ** -_LINE_DIGITS, []
        for position, line in enumerate(reading.derivation.steps, 1):
            name = f"line {position} ({line.why})"
            # A term of first order is then far above the slack, and one of second order far below.
            bound = {line.remainder: mp.mpf(10) ** -10} if line.remainder else {}
            applies = run.holds(line.where, bound, slack)
            if line.root:
                pairs.append(Comparison(f"the range in {name}", 1, int(applies)))
            if applies or line.otherwise is not None:
                left, right = exact(run.value(line.left, bound)), exact(run.right(line, bound))
                pairs.append(Comparison(name, left, right, exact(slack) * max(Fraction(1), abs(left))))
    return pairs
