"""Berk–Nash equilibrium as a square system of equations, with a parameter t that makes it easy at 1 and exact at 0.

Each of the conditions "a ≥ 0, b ≥ 0, ab = 0" gets one unknown y, with a = φ(y) and b = φ(y) - y, where
φ(y) = (y + √(y² + t²/4)) / 2. At t = 0 this is the positive part. For t > 0 it is smooth, and ab = t²/16.

    choices   y for each pair:       a is σ - ε, and b is what the action loses
    shares    y for each atom of μ:  a is its weight, and b is how far its K is above the least
    pushes    y for each coordinate: θ = φ(y) - φ(y - 1) lies in [0, 1], and b = θ - y has b + b³ = the slope of K

For t > 0, payoffs are mixed with an arbitrary bias, atoms are pulled to their anchors, and the true chain restarts
with probability t², so that it has one stationary law. The atoms of a finite Θ are all its points, and do not move.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from numeric.berk_nash.divergence import Jets, jets, row_divergences
from numeric.berk_nash.families import Box
from numeric.berk_nash.problem import SubjectiveMDP

_IMAGINARY_STEP = 1e-30


class Unknowns(NamedTuple):
    """Views of a vector, or of a stack of them. `tops` are the states' values, up to a constant."""

    choices: np.ndarray
    tops: np.ndarray
    masses: np.ndarray
    shares: np.ndarray
    least: np.ndarray
    pushes: np.ndarray


class Guess(NamedTuple):
    """A profile to be verified: σ - ε, the states' masses, and the atoms' places and weights."""

    intents: np.ndarray
    masses: np.ndarray
    places: np.ndarray
    weights: np.ndarray


class Primitives(NamedTuple):
    """The problem's numbers, in the arithmetic that is in use."""

    truth: np.ndarray
    payoffs: np.ndarray
    discount: Any
    tremble: Any


@dataclass
class Equations:
    """There is an atom for each row of `anchors`. `bias` is added to the pairs' payoffs as t rises."""

    problem: SubjectiveMDP
    anchors: np.ndarray
    tremble: Fraction = Fraction(0)
    bias: Any = field(default=0)

    @cached_property
    def _ends(self) -> list[int]:
        pairs, states = self.problem.truth.shape
        return np.cumsum([0, pairs, states, states, len(self.anchors), 1, self.anchors.size]).tolist()

    @property
    def size(self) -> int:
        return self._ends[-1]

    def split(self, vector: np.ndarray) -> Unknowns:
        *parts, pushes = (vector[..., start:end] for start, end in zip(self._ends, self._ends[1:], strict=False))
        return Unknowns._make([*parts, pushes.reshape(*vector.shape[:-1], *self.anchors.shape)])

    @cached_property
    def _floats(self) -> Primitives:
        problem = self.problem
        payoffs = problem.unit_payoffs.astype(float)
        return Primitives(problem.float_truth, payoffs, float(problem.discount), float(self.tremble))

    @cached_property
    def _fixed_jets(self) -> Jets:
        kernels = self.problem.family.sample
        none = np.empty((len(kernels), 0, *kernels.shape[1:]))
        return Jets(kernels, none, row_divergences(self.problem, kernels), none[..., 0], none[:, None, ..., 0][:, :0])

    def _jets(self, places: np.ndarray) -> Jets:
        return jets(self.problem, places) if isinstance(self.problem.family, Box) else self._fixed_jets

    def read(self, vector: np.ndarray, t: Any = None, signs: np.ndarray | None = None) -> Guess:
        """With no t, the positive parts are taken, by the signs of `signs` if it is given."""
        y, sides = self.split(vector), self.split(vector.real if signs is None else signs)

        def positive(part: np.ndarray, side: np.ndarray, t: Any) -> np.ndarray:
            return part * (side > 0) if t is None else (part + np.sqrt(part * part + t * t / 4)) / 2

        wide = None if t is None else np.asarray(t)[..., None]
        places = positive(y.pushes, sides.pushes, wide) - positive(y.pushes - 1, sides.pushes - 1, wide)
        return Guess(positive(y.choices, sides.choices, t), y.masses, places, positive(y.shares, sides.shares, t))

    def write(self, guess: Guess) -> np.ndarray:
        """The unknowns that best fit a profile at t = 0."""
        problem, (_, payoffs, discount, tremble) = self.problem, self._floats
        local, strategy = self._jets(guess.places), guess.intents + tremble
        kernel, outcomes = np.tensordot(guess.weights, local.kernels, 1), strategy * guess.masses[problem.origin]
        rewards, chain = (kernel * payoffs).sum(axis=1), problem.state_sums(strategy[:, None] * kernel)
        values = np.linalg.solve(np.eye(len(chain)) - discount * chain, problem.state_sums(strategy * rewards))
        worth = rewards + discount * kernel @ (values - values[0])
        tops = problem.state_sums(guess.intents * worth) / problem.state_sums(guess.intents)
        heights = local.rows @ outcomes
        least = guess.weights @ heights
        on_edge = (guess.places <= 0) | (guess.places >= 1)
        choices = np.where(guess.intents > 0, guess.intents, worth - tops[problem.origin])
        shares = np.where(guess.weights > 0, guess.weights, least - heights)
        slopes = local.row_slopes @ outcomes
        pushes = guess.places - on_edge * slopes / np.cbrt(1 + slopes**2)
        return np.concatenate([choices, tops, guess.masses, shares, [least], pushes.ravel()])

    def residuals(
        self, vectors: np.ndarray, guess: Guess, t: Any, numbers: Primitives, kernel: Any, rows: Any, row_slopes: Any
    ) -> np.ndarray:
        """For a stack of vectors, in any arithmetic. `kernel` is the believed one, and `rows` the divergences."""
        problem, y = self.problem, self.split(vectors)
        losses, strategy = guess.intents - y.choices, guess.intents + numbers.tremble
        values = y.tops - problem.state_sums(losses, axis=1) * numbers.tremble
        onward = (kernel @ (values - values[:, :1])[..., None])[..., 0]
        worth = np.einsum("nls,ls->nl", kernel, numbers.payoffs) + onward * numbers.discount
        outcomes = strategy * y.masses[:, problem.origin]
        arrivals = (outcomes @ numbers.truth) * (1 - t * t) + t * t / len(problem.states)
        heights, slopes = (rows @ outcomes[..., None])[..., 0], (row_slopes @ outcomes[:, None, :, None])[..., 0]
        wide = np.asarray(t)[..., None]
        # The cube lets an edge hold back even the infinite slope of a root.
        beyond = y.pushes - guess.places
        pulls = slopes * (1 - wide) + (guess.places - self.anchors) * wide + beyond + beyond * beyond * beyond
        parts = [
            worth * (1 - t) + t * self.bias + losses - y.tops[:, problem.origin],
            problem.state_sums(strategy, axis=1) - 1,
            # The balance equations alone would leave the total mass free at t = 0.
            arrivals - y.masses + 1 - y.masses.sum(axis=1, keepdims=True),
            heights * (1 - t) - (guess.weights - y.shares) - y.least,
            guess.weights.sum(axis=1, keepdims=True) - 1,
            pulls.reshape(len(vectors), -1),
        ]
        return np.concatenate(parts, axis=1)

    def linearised(self, vector: np.ndarray, t: float) -> tuple[np.ndarray, np.ndarray]:
        """The residuals and their Jacobian, with t in its last column, by complex steps (Squire and Trapp, 1998)."""
        stack = np.append(vector, t) + 1j * _IMAGINARY_STEP * np.eye(self.size + 1)
        vectors, ts = stack[:, :-1], stack[:, -1:]
        guess = self.read(vectors, ts if t else None)
        local, shifts = self._jets(guess.places[0].real), 1j * guess.places.imag
        kernel = np.tensordot(guess.weights, local.kernels, 1)
        kernel += np.tensordot(guess.weights[..., None] * shifts, local.kernel_slopes, 2)
        rows = local.rows + np.einsum("nja,jal->njl", shifts, local.row_slopes)
        row_slopes = local.row_slopes + np.einsum("nja,jabl->njbl", shifts, local.row_curvatures)
        found = self.residuals(vectors, guess, ts, self._floats, kernel, rows, row_slopes)
        return found[0].real, found.imag.T / _IMAGINARY_STEP
