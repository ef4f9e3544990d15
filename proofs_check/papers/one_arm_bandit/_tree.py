"""The game with finitely many payoffs and stages, in exact arithmetic and by enumeration.

The rival follows given cutoffs. Her status at stage n is the stage before n at which she left, or ACTIVE.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

from hypothesis import strategies as st

from proofs_check.papers.strategies import MIDDLING

Path = tuple[int, ...]

ACTIVE = -1
STAGES = 3
STATES = (True, False)


class History(NamedTuple):
    """What a player knows: her own signals, one for each past stage, and the rival's status."""

    path: Path
    status: int


@dataclass(frozen=True, repr=False)
class Tree:
    high: tuple[Fraction, ...]
    low: tuple[Fraction, ...]
    prior: Fraction
    cutoffs: tuple[Fraction, ...]
    delta: Fraction
    loss: Fraction

    def __repr__(self) -> str:
        high, low, cutoffs = (", ".join(map(str, values)) for values in (self.high, self.low, self.cutoffs))
        return (
            f"signal chances ({high}) or ({low}), prior {self.prior}, rival's cutoffs ({cutoffs}), "
            f"discount {self.delta}, mean payoffs 1 or {-self.loss}"
        )

    def paths(self, length: int) -> Iterator[Path]:
        return product(range(len(self.high)), repeat=length)

    def chance(self, path: Path, good: bool) -> Fraction:
        return prod(((self.high if good else self.low)[signal] for signal in path), start=Fraction(1))

    def probability(self, length: int, good: bool, event: Callable[[Path], bool]) -> Fraction:
        return sum((self.chance(path, good) for path in self.paths(length) if event(path)), Fraction(0))

    def weigh(self, if_high: Fraction, if_low: Fraction) -> Fraction:
        """The posterior, from the chances of all that was seen."""
        return self.prior * if_high / (self.prior * if_high + (1 - self.prior) * if_low)

    @cached_property
    def beliefs(self) -> dict[Path, Fraction]:
        paths = (path for length in range(STAGES + 1) for path in self.paths(length))
        return {path: self.weigh(self.chance(path, True), self.chance(path, False)) for path in paths}

    def status(self, path: Path) -> int:
        return next((n for n in range(len(path)) if self.beliefs[path[:n]] <= self.cutoffs[n]), ACTIVE)

    @cached_property
    def status_chances(self) -> list[dict[int, dict[bool, Fraction]]]:
        """By stage, status and state, for each status that can occur."""
        tables: list[dict[int, dict[bool, Fraction]]] = [{} for _ in range(STAGES + 1)]
        for path in self.beliefs:
            chances = tables[len(path)].setdefault(self.status(path), dict.fromkeys(STATES, Fraction(0)))
            for good in STATES:
                chances[good] += self.chance(path, good)
        return tables

    def histories(self, stage: int) -> list[History]:
        return [History(path, status) for path in self.paths(stage) for status in self.status_chances[stage]]

    def _joint(self, history: History, good: bool) -> Fraction:
        return self.chance(history.path, good) * self.status_chances[len(history.path)][history.status][good]

    def posterior(self, history: History) -> Fraction:
        return self.weigh(self._joint(history, True), self._joint(history, False))

    def successors(self, history: History) -> dict[History, Fraction]:
        """With their chances, given the history."""
        (path, status), stage = history, len(history.path)
        statuses = {ACTIVE, stage} & self.status_chances[stage + 1].keys() if status == ACTIVE else {status}
        following = [History(path + step, after) for step in self.paths(1) for after in sorted(statuses)]
        weights = [self.prior * self._joint(h, True) + (1 - self.prior) * self._joint(h, False) for h in following]
        total = sum(weights)
        return {after: weight / total for after, weight in zip(following, weights, strict=True)}

    def flow(self, history: History) -> Fraction:
        posterior = self.posterior(history)
        return self.delta ** len(history.path) * (posterior - (1 - posterior) * self.loss)

    def staying(self, horizon: int = STAGES) -> dict[History, Fraction]:
        """W at each history before the horizon, by which she must have left."""
        worth: dict[History, Fraction] = {}
        for stage in reversed(range(horizon)):
            for history in self.histories(stage):
                onward = (chance * max(0, worth.get(after, 0)) for after, chance in self.successors(history).items())
                worth[history] = self.flow(history) + sum(onward)
        return worth


def chances(size: int) -> st.SearchStrategy[tuple[Fraction, ...]]:
    weights = st.lists(st.integers(1, 9), min_size=size, max_size=size)
    return weights.map(lambda drawn: tuple(Fraction(weight, sum(drawn)) for weight in drawn))


@st.composite
def trees(draw: st.DrawFn, most_signals: int = 3) -> Tree:
    """The rival's cutoffs are drawn near the prior, so that she often leaves at some stages and stays at others."""
    signals, prior = draw(st.integers(2, most_signals)), draw(MIDDLING)
    high = draw(chances(signals))
    low = draw(chances(signals).filter(lambda drawn: drawn != high))
    ratios = [Fraction(draw(st.integers(5, 9 if stage == 0 else 11)), 10) for stage in range(STAGES)]
    cutoffs = tuple(prior * ratio / (prior * ratio + 1 - prior) for ratio in ratios)
    return Tree(high, low, prior, cutoffs, draw(MIDDLING), prior / (1 - prior) * Fraction(draw(st.integers(5, 20)), 10))
