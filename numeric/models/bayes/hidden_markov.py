"""The exact likelihood of what a hidden Markov chain emits, by the forward algorithm."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from numeric.models.bayes.divergence import Law


class HiddenMarkov(NamedTuple):
    """The rows of `moves` and `outputs` are the laws, in each state, of the next state and of what is seen."""

    start: Law
    moves: Sequence[Law]
    outputs: Sequence[Law]

    def likelihood(self, word: Sequence[int]) -> Fraction:
        forward, states = self.start, range(len(self.start))
        for y in word:
            seen = [forward[x] * self.outputs[x][y] for x in states]
            forward = [sum((seen[x] * self.moves[x][z] for x in states), Fraction(0)) for z in states]
        return sum(forward, Fraction(0))
