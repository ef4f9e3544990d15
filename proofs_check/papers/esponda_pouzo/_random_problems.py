"""Small random subjective MDPs for Hypothesis. Small whole weights make zeros, ties and reducible chains common."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from hypothesis import strategies as st

from numeric.berk_nash.families import Box, Family, Point, Points
from numeric.berk_nash.problem import Belief, SubjectiveMDP

# A step along a convergent sequence. It is far below any gap between two values that such small problems can have.
NEAR = Fraction(1, 10**40)
DISCOUNTS = (Fraction(0), Fraction(1, 2), Fraction(9, 10))


@dataclass(frozen=True)
class Case:
    """A problem, with two of each thing that a statement may range over. The beliefs have full support."""

    problem: SubjectiveMDP
    strategies: tuple[np.ndarray, np.ndarray]
    outcomes: tuple[np.ndarray, np.ndarray]
    beliefs: tuple[np.ndarray, np.ndarray]
    values: tuple[np.ndarray, np.ndarray]

    @property
    def points(self) -> tuple[Point, ...]:
        assert isinstance(self.problem.family, Points)
        return self.problem.family.points

    @cached_property
    def kernels(self) -> np.ndarray:
        return np.array([self.problem.family.kernel(point) for point in self.points])

    @property
    def largest_payoff(self) -> Fraction:
        return abs(self.problem.payoffs).max()

    def belief_on(self, numbers: list[int]) -> Belief:
        """The first belief, given that θ is one of these points."""
        weights = self.beliefs[0][numbers]
        return tuple((self.points[j], weight / weights.sum()) for j, weight in zip(numbers, weights, strict=True))

    def __str__(self) -> str:
        problem, family = self.problem, self.problem.family
        tables = {"Q": problem.truth, "π": problem.payoffs, "σ": self.strategies, "m": self.outcomes, "μ": self.beliefs}
        tables["Q_θ"] = family.kernels if isinstance(family, Points) else family.coefficients
        shown = (f"{name} = {np.array(table).astype(str).tolist()}".replace("'", "") for name, table in tables.items())
        return "; ".join([f"pairs {problem.pairs}", f"δ = {problem.discount}", *shown])


def towards(start: Any, end: Any, step: Fraction) -> Any:
    return (1 - step) * start + step * end


@st.composite
def cases(
    draw: st.DrawFn,
    *,
    regular: bool = True,
    correct: bool = False,
    box: bool = False,
    static: bool = False,
    discounts: tuple[Fraction, ...] = DISCOUNTS,
) -> Case:
    """In a `correct` problem the first point is true, and the others share some of its rows."""

    def whole(*shape: int) -> np.ndarray:
        size = int(np.prod(shape))
        return np.array(list(draw(st.binary(min_size=size, max_size=size))), dtype=object).reshape(shape)

    def laws(*shape: int, floor: Any = 0) -> np.ndarray:
        weights = np.maximum(whole(*shape) % 7 - 2, 0) + floor
        weights[..., 0] += (weights == 0).all(axis=-1).astype(int).astype(object)
        return weights * Fraction(1) / weights.sum(axis=-1, keepdims=True)

    states, count = draw(st.integers(2, 3)), draw(st.integers(2, 3))
    choices = [2] * states if static else [draw(st.sampled_from((2, 1, 3))) for _ in range(states)]
    pairs = tuple((state, "xyz"[action]) for state in range(states) for action in range(choices[state]))
    rows = [pair % 2 for pair in range(len(pairs))] if static else list(range(len(pairs)))
    truth, payoffs = laws(len(pairs), states)[rows], (whole(len(pairs), states) % 7 - 3)[rows] * Fraction(1)
    kernels = laws(count, len(pairs), states, floor=(truth != 0).astype(int).astype(object) * regular)[:, rows]
    if correct:
        kernels = np.where(whole(count, len(pairs), 1) % 3 == 0, truth, kernels)
        kernels[0] = truth
    family: Family = Points(("θ",), tuple((Fraction(j),) for j in range(count)), kernels)
    if box:
        family = Box.between(kernels[0], kernels[1]) if count == 2 else _square(kernels)
    problem = SubjectiveMDP(tuple("abc"[:states]), pairs, truth, payoffs, draw(st.sampled_from(discounts)), family)
    first, second = (
        (np.concatenate([laws(n) for n in choices]), laws(len(pairs)), laws(count, floor=1), whole(states) % 21 - 10)
        for _ in range(2)
    )
    return Case(problem, *zip(first, second, strict=True))


def _square(kernels: np.ndarray) -> Box:
    """Each of two parameters moves half of the weight from the first kernel to one of the others."""
    return Box.between(kernels[0], (kernels[0] + kernels[1]) / 2, (kernels[0] + kernels[2]) / 2)


def mixed_enough(problem: SubjectiveMDP, strategy: np.ndarray, tremble: Fraction) -> np.ndarray:
    """The strategy, with every action given at least the tremble."""
    return tremble + strategy * (1 - np.bincount(problem.origin).astype(object)[problem.origin] * tremble)


def pure(problem: SubjectiveMDP, worth: np.ndarray) -> np.ndarray:
    """The strategy that takes the first action of greatest worth."""
    return np.concatenate([np.eye(len(row), dtype=int)[row.argmax()] for row in problem.by_state(worth)]) * Fraction(1)


def best(problem: SubjectiveMDP, worth: np.ndarray) -> np.ndarray:
    """Which pairs are of greatest worth at their state."""
    return worth == np.maximum.reduceat(worth, problem.first)[problem.origin]
