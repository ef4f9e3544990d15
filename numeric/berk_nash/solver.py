"""The search for equilibria. Every one that it returns has passed the verifier."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, combinations, islice

import numpy as np

from numeric.berk_nash.equilibrium import Equilibrium, certified, vanishing_limit
from numeric.berk_nash.problem import SubjectiveMDP
from numeric.berk_nash.roots import Root, settle
from numeric.berk_nash.starts import better_place, between, path_ends, pure_starts
from numeric.value import NotConverged

MAX_EQUILIBRIA = 24
TREMBLES = (Fraction(1, 10**3), Fraction(1, 10**6))
_PATHS = 2
_MAX_PATHS = 12
_MAX_MIXTURES = 15


def _fitting(roots: Iterable[Root | None]) -> Iterator[Root]:
    return (root for root in roots if root and better_place(root) is None)


def _first_certified(roots: Iterable[Root], digits: int) -> tuple[Root, Equilibrium] | None:
    return next(((root, found) for root in roots if (found := certified(root, digits))), None)


def _first(problem: SubjectiveMDP, digits: int, tremble: Fraction) -> tuple[Root, Equilibrium]:
    paths = [path_ends(problem, attempt, tremble) for attempt in range(_MAX_PATHS)]

    def pure() -> Iterator[Root]:
        yield from _fitting(settle(problem, guess, tremble) for guess in pure_starts(problem))

    if found := _first_certified(chain(paths[0], pure(), *paths[1:]), digits):
        return found
    raise NotConverged(
        "no equilibrium could be verified. A problem that is not regular may have none; "
        "if Θ is a box, try a smaller one, or a finite set of its points"
    )


def one_equilibrium(problem: SubjectiveMDP, digits: int = 20, tremble: Fraction = Fraction(0)) -> Equilibrium:
    """An equilibrium among the strategies with σ ≥ tremble, or `NotConverged`."""
    return _first(problem, digits, tremble)[1]


def perfect_equilibrium(problem: SubjectiveMDP, digits: int = 20) -> Equilibrium | None:
    """The limit, as trembles vanish, of the trembling equilibria that the first path leads to."""
    for tremble in TREMBLES:
        for root in islice(path_ends(problem, 0, tremble), 1):
            if found := vanishing_limit(root, digits):
                return found
    return None


class _Collection:
    """Equilibria that differ in strategy or outcomes. A continuum is kept as one point for each support."""

    def __init__(self, problem: SubjectiveMDP, digits: int) -> None:
        self.problem, self.digits = problem, digits
        self.found: list[Equilibrium] = []
        self.roots: list[Root] = []

    def _position(self, behaviour: np.ndarray, isolated: bool) -> int | None:
        for position, known in enumerate(self.found):
            theirs = np.array(known.profile.strategy + known.profile.outcomes, dtype=float)
            same_support = ((theirs > 0) == (behaviour > 0)).all()
            if same_support and (np.abs(theirs - behaviour).max() < 1e-7 or not (isolated or known.isolated)):
                return position
        return None

    def add(self, found: Equilibrium | None) -> None:
        if found:
            behaviour = np.array(found.profile.strategy + found.profile.outcomes, dtype=float)
            if (position := self._position(behaviour, found.isolated)) is None:
                self.found.append(found)
            elif found.perfect and not self.found[position].perfect:
                self.found[position] = found

    def listed(self, root: Root) -> Equilibrium | None:
        guess = root.guess
        behaviour = np.append(guess.intents, guess.intents * guess.masses[self.problem.origin])
        position = self._position(behaviour, root.isolated)
        return None if position is None else self.found[position]

    def consider(self, root: Root | None) -> None:
        if not root or len(self.found) >= MAX_EQUILIBRIA:
            return
        if self.listed(root) is None and better_place(root) is None and (found := certified(root, self.digits)):
            self.add(found)
            self.roots.append(root)


def equilibria(problem: SubjectiveMDP, digits: int = 20) -> list[Equilibrium]:
    """Every equilibrium that the search finds, the perfect ones first. There may be others: see `completeness`."""
    collection = _Collection(problem, digits)
    root, first = _first(problem, digits, Fraction(0))
    collection.add(first)
    collection.roots.append(root)
    for guess in pure_starts(problem):
        collection.consider(settle(problem, guess))
    for attempt in range(1, _PATHS + 1):
        collection.consider(next(path_ends(problem, attempt), None))
    for one, other in islice(combinations(collection.roots, 2), _MAX_MIXTURES):
        for guess in between(problem, one.guess, other.guess):
            collection.consider(settle(problem, guess))
    collection.add(perfect_equilibrium(problem, digits))
    for root in collection.roots:
        if not ((listed := collection.listed(root)) and listed.perfect):
            trembling = _fitting(root.trembling(tremble) for tremble in TREMBLES)
            collection.add(next(filter(None, (vanishing_limit(near, digits) for near in trembling)), None))
    return sorted(collection.found, key=lambda found: not found.perfect)
