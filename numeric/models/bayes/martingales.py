"""Processes on a finite tree, their upcrossings, and the linear programme behind Dubins' inequality.

An upcrossing of [a, b] starts when the process is at or below a, perhaps at time 0, and ends when it is next at or
above b. The crossing times v_1 < v_2 < … are these starts and ends in turn.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from numeric.value import Bounded, NotConverged

Values = Sequence[Fraction]
_PROGRAMME_TOLERANCE = 1e-7  # That of HiGHS.


class Path(NamedTuple):
    """`branches[: n + 1]` is what is known at time n."""

    chance: Fraction
    branches: tuple[int, ...]
    values: Values


@dataclass(frozen=True)
class Process:
    paths: Sequence[Path]

    def mean(self, of: Callable[[Values], Fraction | int]) -> Fraction:
        return sum((path.chance * of(path.values) for path in self.paths), Fraction(0))

    def mapped(self, change: Callable[[Values], Values]) -> Process:
        return Process([path._replace(values=change(path.values)) for path in self.paths])

    def is_supermartingale(self, own_past: bool = False) -> bool:
        """Given all that is known at each time or, with `own_past`, given only the values so far."""
        drift: dict[tuple[object, ...], Fraction] = defaultdict(Fraction)
        for chance, branches, values in self.paths:
            for n in range(1, len(values)):
                drift[tuple((values if own_past else branches)[:n])] += chance * (values[n] - values[n - 1])
        return all(change <= 0 for change in drift.values())

    def __str__(self) -> str:
        return "; ".join(f"({', '.join(map(str, path.values))}) with probability {path.chance}" for path in self.paths)


def switched(first: Process, second: Process, stops: Callable[[tuple[int, ...]], bool]) -> Process:
    """Follows `first` until a node at which `stops` holds and `second` is no higher, and `second` from then on."""
    paths = []
    for (chance, branches, old), (_, _, new) in zip(first.paths, second.paths, strict=True):
        time = next((n for n in range(len(old)) if stops(branches[: n + 1]) and new[n] <= old[n]), len(old))
        paths.append(Path(chance, branches, (*old[:time], *new[time:])))
    return Process(paths)


def crossing_times(values: Values, a: Fraction, b: Fraction) -> list[int]:
    times: list[int] = []
    for n, value in enumerate(values):
        if value >= b if len(times) % 2 else value <= a:
            times.append(n)
    return times


def upcrossings(values: Values, a: Fraction, b: Fraction) -> int:
    return len(crossing_times(values, a, b)) // 2


def ancillary(values: Values, a: Fraction, b: Fraction, k: int) -> Values:
    """After j < k upcrossings it is (b/a)^j, times X/a while the next is under way. After k it stays at (b/a)^k."""
    times = crossing_times(values, a, b)[: 2 * k]
    stages = (divmod(sum(time <= n for time in times), 2) for n in range(len(values)))
    return [(b / a) ** j * (x / a if rising else 1) for (j, rising), x in zip(stages, values, strict=True)]


def most_likely_upcrossings(start: Fraction, a: Fraction, b: Fraction, k: int) -> Bounded:
    """The greatest P(U ≥ k) among supermartingales that move on {0, a, b} for 2k steps.

    The unknowns are the probabilities of the paths. Each history has the constraint E[increment; history] ≤ 0.
    """
    from scipy.optimize import linprog

    grid = (Fraction(0), a, b)
    paths = [(start, *moves) for moves in product(grid, repeat=2 * k)]
    drifts: dict[Values, list[float]] = defaultdict(lambda: [0.0] * len(paths))
    for column, path in enumerate(paths):
        for n in range(1, len(path)):
            drifts[path[:n]][column] = float(path[n] - path[n - 1])
    losses = [-float(upcrossings(path, a, b) >= k) for path in paths]
    found = linprog(losses, list(drifts.values()), [0] * len(drifts), [[1] * len(paths)], [1])
    if not found.success:
        raise NotConverged(f"the linear programme failed: {found.message}")
    return Bounded.of(-found.fun, _PROGRAMME_TOLERANCE)
