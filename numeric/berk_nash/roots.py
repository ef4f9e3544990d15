"""Roots of the equations at t = 0: found in floats, pinned where they are not isolated, and refined to many digits."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from flint import arb

from numeric.berk_nash.divergence import NEGLIGIBLE
from numeric.berk_nash.equations import Equations, Guess, Primitives
from numeric.berk_nash.families import BITS, Box, Points, balls, centres, entrywise
from numeric.berk_nash.homotopy import RANK_TOLERANCE, newton
from numeric.berk_nash.problem import SubjectiveMDP
from numeric.kernel import Undefined, Unknown
from numeric.precision import precision

Condition = tuple[int, int | None, Fraction]  # The unknown with the first number, less that with the second, is this.
_midpoints = entrywise(arb.mid)
_logs = entrywise(lambda entry: entry.log() if entry > 0 else arb(-690))


@lru_cache(maxsize=8)
def twins(problem: SubjectiveMDP) -> np.ndarray:
    """For each pair, its like in the first state that offers the agent the same actions, payoffs and prospects."""
    family = problem.family
    kernels = family.coefficients if isinstance(family, Box) else centres(family.kernels)
    seen: dict[tuple[object, ...], np.ndarray] = {}
    return np.concatenate(
        [
            seen.setdefault((*problem.payoffs[pairs].flat, *kernels[:, pairs].flat), pairs)
            for pairs in problem.by_state(range(len(problem.pairs)))
        ]
    )


@dataclass(frozen=True)
class Root:
    """`conditions` are extra linear equations, which pick one root out of a continuum."""

    equations: Equations
    vector: np.ndarray
    conditions: tuple[Condition, ...] = ()

    @property
    def guess(self) -> Guess:
        return Guess._make(np.where(part > NEGLIGIBLE, part, 0) for part in self.equations.read(self.vector))

    def _with_conditions(
        self, residual: np.ndarray, vector: np.ndarray, convert: Callable[[Fraction], Any]
    ) -> np.ndarray:
        extra = [vector[a] - (0 if b is None else vector[b]) - convert(gap) for a, b, gap in self.conditions]
        return np.append(residual, extra)

    def _system(self, vector: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        residual, jacobian = self.equations.linearised(vector, 0)
        unit = np.eye(len(vector))
        rows = [unit[a] - (0 if b is None else unit[b]) for a, b, _ in self.conditions]
        return self._with_conditions(residual, vector, float), np.vstack([jacobian[:, :-1], *rows])

    def settled(self) -> Root | None:
        vector = newton(self._system, self.vector)
        return None if vector is None else replace(self, vector=vector)

    def trembling(self, tremble: Fraction) -> Root | None:
        """The nearby root under another tremble."""
        return replace(self, equations=replace(self.equations, tremble=tremble)).settled()

    def _free_directions(self) -> np.ndarray:
        _, sizes, directions = np.linalg.svd(self._system(self.vector)[1])
        return directions[sizes < RANK_TOLERANCE * sizes[0]]

    @property
    def isolated(self) -> bool:
        """Whether, to first order, no other strategy or distribution nearby solves the equations."""
        free = self.equations.split(replace(self, conditions=())._free_directions())
        moves = np.concatenate([free.choices[:, self.guess.intents > 0], free.masses], axis=1)
        return not (np.abs(moves) > 1e-6).any()

    def pinned(self) -> Root | None:
        """A root nearby with a short decimal in each coordinate that is free to move."""
        root: Root | None = self
        while root and len(free := root._free_directions()):
            # The unknowns that are shown to the user are the ones to pin.
            numbers = root.equations.split(np.arange(root.equations.size))
            shown = np.where(root.vector > 0, 1, 1e-3)
            shown[np.concatenate([numbers.tops, numbers.least])] = 1e-3
            index = int((np.linalg.norm(free, axis=0) * shown).argmax())
            if any(index == a and b is None for a, b, _ in root.conditions):
                return None
            pins = ((index, None, round(Fraction(root.vector[index]), places)) for places in (2, 5, 9))
            trials = [replace(root, conditions=(*root.conditions, pin)) for pin in pins]
            signs = root.vector > NEGLIGIBLE
            root = next((t for t in map(Root.settled, trials) if t and ((t.vector > NEGLIGIBLE) == signs).all()), None)
        return root

    def refined(self, error: Fraction) -> Guess | None:
        """The profile in Fractions, once Newton's steps are far below `error`. Only residuals need many digits."""
        problem, inverse = self.equations.problem, np.linalg.pinv(self._system(self.vector)[1], RANK_TOLERANCE / 10)
        with precision(BITS), np.errstate(all="ignore"):
            given = (problem.truth, problem.unit_payoffs, problem.discount, self.equations.tremble)
            numbers, vector = Primitives._make(map(balls, given)), entrywise(arb)(self.vector)
            last = np.inf
            while True:
                try:
                    residual = self._with_conditions(self._precise(vector, numbers), vector, balls).astype(float)
                except (Undefined, Unknown):
                    return None
                step = inverse @ residual
                size = max(np.abs(step).max(), np.abs(residual).max())
                if not size < last / 10:
                    return None
                vector, last = _midpoints(vector - step), size
                if size < error / 100:
                    return self.equations.read(centres(vector), signs=self.vector)

    def _precise(self, vector: np.ndarray, numbers: Primitives) -> np.ndarray:
        family = self.equations.problem.family
        guess = self.equations.read(vector[None], signs=self.vector[None])
        # A coordinate that is held at an edge does not move, and the slope there, which may be infinite, is not needed.
        held = np.abs(self.equations.split(self.vector).pushes - 0.5) > 0.5 + NEGLIGIBLE
        if isinstance(family, Box):
            found = [_precise_jet(family, *atom) for atom in zip(guess.places[0], held, strict=True)]
            kernels, slopes = map(np.array, zip(*found, strict=True))
            rows = _precise_rows(numbers.truth, kernels)
            ratios = np.where(kernels > NEGLIGIBLE, numbers.truth / kernels, 0)
            row_slopes = -(slopes * ratios[:, None]).sum(axis=3)
        else:
            kernels, rows = _precise_points(self.equations.problem)
            row_slopes = np.empty((len(rows), 0, rows.shape[1]), dtype=object)
        in_use = self.equations.split(self.vector).shares > 0
        kernel = np.tensordot(guess.weights[:, in_use], kernels[in_use], 1)
        residual = self.equations.residuals(vector[None], guess, 0, numbers, kernel, rows, row_slopes)[0]
        residual[len(residual) - held.size :][held.ravel()] = 0
        return residual


def _precise_rows(truth: np.ndarray, kernels: np.ndarray) -> np.ndarray:
    return (truth * (_logs(truth) - _logs(kernels))).sum(axis=2)


@lru_cache(maxsize=2)
def _precise_points(problem: SubjectiveMDP) -> tuple[np.ndarray, np.ndarray]:
    assert isinstance(problem.family, Points)
    kernels = balls(problem.family.kernels)
    return kernels, _precise_rows(balls(problem.truth), kernels)


def _precise_jet(box: Box, place: np.ndarray, held: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    point = [value.mid() for value in balls(np.array(box.lower)) + balls(box.widths) * place]
    kernel = balls(box.kernel(point))
    slopes = np.full((box.dimension, *kernel.shape), arb(0))
    for i in np.flatnonzero(~held).tolist():
        slopes[i] = balls(box.kernel_slopes(point, [i])[0]) * balls(box.widths[i])
    return kernel, slopes


def settle(problem: SubjectiveMDP, guess: Guess, tremble: Fraction = Fraction(0)) -> Root | None:
    """A root near the guess. Twin states that the guess treats alike stay alike, and idle atoms are dropped."""
    equations = Equations(problem, guess.places, tremble)
    like = twins(problem)
    alike = problem.state_sums(np.abs(guess.intents - guess.intents[like])) < 1e-6
    ties = tuple(
        (pair, int(twin), Fraction(0)) for pair, twin in enumerate(like) if pair != twin and alike[problem.origin[pair]]
    )
    root = Root(equations, equations.write(guess), ties).settled()
    if root and isinstance(problem.family, Box) and len((fewer := merged(root.guess)).weights) < len(guess.weights):
        return settle(problem, fewer, tremble)
    return root


def merged(guess: Guess) -> Guess:
    """The guess with one atom for each place that has weight."""
    leaders = (np.abs(guess.places[:, None] - guess.places).max(axis=2) < 1e-6).argmax(axis=1)
    weights = np.bincount(leaders, guess.weights, len(leaders))
    return guess._replace(places=guess.places[weights > 0], weights=weights[weights > 0] / weights.sum())
