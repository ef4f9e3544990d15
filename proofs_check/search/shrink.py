"""Makes a witness as small as it can, so that a person can check it on paper."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import Any

from numeric.kernel import Undefined, Unknown
from numeric.sampling.region import Region
from proofs_check.search.points import Values, approximately, completed
from symbolic import tree as t

_PLAIN = tuple(map(Fraction, ("1", "0", "2", "-1", "1/2", "3", "1/3", "2/3", "-2", "4", "1/4", "3/4", "-1/2")))
_SHORT, _IRRATIONAL, _UNWIELDY = 8, 40, 600
_MAX_APPROXIMATIONS, _FINEST_STEP = 40, 9


def _length(value: Any) -> float:
    if type(value) is Fraction:
        top, bottom = value.as_integer_ratio()
        bits = (height := abs(top) + bottom).bit_length()
        return bits + height / (1 << bits) + 0.3 * (top < 0)
    nodes = t.walk(value) if isinstance(value, t.Expr) else None
    return _IRRATIONAL + (sum(_length(n.value) if isinstance(n, t.Num) else 1 for n in nodes) if nodes else 50)


def size(values: Values) -> float:
    return sum(map(_length, values.values()))


def is_short(values: Values) -> bool:
    return all(_length(value) <= _SHORT for value in values.values())


def is_unwieldy(values: Values) -> bool:
    """Whether some closed form is so long that a small interval says more."""
    return any(isinstance(value, t.Expr) and len(repr(value)) > _UNWIELDY for value in values.values())


def _approximations(value: Fraction) -> Iterator[Fraction]:
    """Simpler fractions on the way to the value: its convergents, and some of the mediants between them."""
    older, old, rest = (0, 1), (1, 0), abs(value)
    while True:
        whole, part = divmod(rest, 1)
        round_steps = (m * 10**k for k in range(len(str(whole))) for m in (1, 2, 5))
        # With these, a descent to a threshold halves its distance each time.
        nearly = (whole - (whole >> k) for k in range(3, min(whole.bit_length() - 1, _FINEST_STEP)))
        every = {*round_steps, *nearly, whole // 2, whole * 3 // 4, whole - 1, whole, whole + 1}
        steps = sorted(n for n in every if n > 0)
        for n in steps[:: 1 + len(steps) // 24]:
            if n <= whole + 1:
                yield Fraction(n * old[0] + older[0], n * old[1] + older[1]) * (1 if value > 0 else -1)
        if not part:
            return
        older, old, rest = old, (whole * old[0] + older[0], whole * old[1] + older[1]), 1 / part


@lru_cache(maxsize=1024)
def _simpler(value: Fraction) -> list[tuple[float, Fraction]]:
    """Values to try in its place, each with its length, shortest first."""
    return sorted((_length(x), x) for x in {*_PLAIN, *islice(_approximations(value), _MAX_APPROXIMATIONS)})


def shrunk(
    values: Values, region: Region, accepts: Callable[[Values], bool], tries: int, late: Callable[[], bool]
) -> Values:
    """Greedy descent on the total length. Variables that are tied move together, and also alone."""
    improved, tried = True, set()
    while improved:
        improved = False
        for var in region.free:
            with suppress(Undefined, Unknown):
                tied = [other for other in region.free if values[other] == values[var]]
                near = {step.var: approximately(step.var, values) for step in region.roots}
                irrational = not all(isinstance(value, Fraction) for value in values.values())
                for length, simpler in _simpler(approximately(var, values)):
                    if not (irrational or length < _length(values[var])):
                        break
                    if simpler == values[var]:
                        continue
                    for moved in [tied, [var]] if len(tied) > 1 else [tied]:
                        free = {other: simpler if other in moved else values[other] for other in region.free}
                        if (key := (*free.values(), *near.values())) in tried:
                            continue
                        tried.add(key)
                        trial = completed(region, {**free, **near})
                        tries -= 1
                        if tries < 0 or late():
                            return values
                        if trial is not None and size(trial) < size(values) and accepts(trial):
                            values, improved = trial, True
                            irrational = not all(isinstance(value, Fraction) for value in values.values())
                            break
    return values
