"""Makes a witness as small as it can, so that a person can check it on paper."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

from numeric.kernel import Undefined, Unknown
from numeric.region import Region, simplest_near
from proofs_check.search.points import Values, approximately, completed
from symbolic import tree as t

_PLAIN = tuple(map(Fraction, ("1", "0", "2", "-1", "1/2", "3", "1/3", "2/3", "-2", "4", "1/4", "3/4", "-1/2")))
_IRRATIONAL = 40


def _length(value: Any) -> float:
    if isinstance(value, Fraction):
        height = abs(value.numerator) + value.denominator
        return height.bit_length() + height / 2 ** height.bit_length() + 0.3 * (value < 0)
    nodes = t.walk(value) if isinstance(value, t.Expr) else None
    return _IRRATIONAL + (sum(_length(n.value) if isinstance(n, t.Num) else 1 for n in nodes) if nodes else 200)


def size(values: Values) -> float:
    return sum(map(_length, values.values()))


def _simpler(value: Fraction) -> Iterator[Fraction]:
    yield from _PLAIN
    for share in (Fraction(9, 10), Fraction(1, 3), *(Fraction(1, 10**k) for k in (1, 2, 3, 5, 8))):
        yield simplest_near(value, abs(value) * share)
    yield from (simplest_near(value * k, abs(value * k) / 3) for k in (2, 10))


def shrunk(values: Values, region: Region, accepts: Callable[[Values], bool], tries: int) -> Values:
    """Greedy descent on the total length. Variables that are tied move together, and also alone."""
    improved = True
    while improved:
        improved = False
        for var in region.free:
            with suppress(Undefined, Unknown):
                tied = [other for other in region.free if values[other] == values[var]]
                near = {step.var: approximately(step.var, values) for step in region.roots}
                irrational = not all(isinstance(value, Fraction) for value in values.values())
                for simpler in dict.fromkeys(_simpler(approximately(var, values))):
                    if simpler == values[var] or not (irrational or _length(simpler) < _length(values[var])):
                        continue
                    for moved in [tied, [var]] if len(tied) > 1 else [tied]:
                        free = {other: simpler if other in moved else values[other] for other in region.free}
                        trial = completed(region, {**free, **near})
                        tries -= 1
                        if tries < 0:
                            return values
                        if trial is not None and size(trial) < size(values) and accepts(trial):
                            values, improved = trial, True
                            break
    return values
