"""The N-CBR chain again, by a route that shares neither its transitions nor its solver with the exact one.

Every conceivable state is written as a number whose digits are the context and the remembered payoffs. The closed
classes come from the graph on all of them, and the stationary law from state reduction in floats.
"""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property
from math import prod

import numpy as np
from scipy.sparse import csr_array

from numeric.markov import closed_classes, irreducible_law
from numeric.models.case_based.game import Game, Profile
from numeric.value import Bounded

_ROUNDING = 1e-10
# The limit is read off at the second of these. How far the law has moved since the first estimates the error.
_FAINT, _FAINTEST = 1e-12, 1e-16


def _matrix(targets: np.ndarray, weights: np.ndarray) -> csr_array:
    size, width = targets.shape
    return csr_array((weights.ravel(), (np.repeat(np.arange(size), width), targets.ravel())), shape=(size, size))


class Enumeration:
    def __init__(self, game: Game) -> None:
        self.game = game
        numbers = np.arange(game.state_count)
        place = len(game.contexts)
        context = numbers % place
        after = np.array([[known.after[profile] for profile in game.profiles] for known in game.contexts])
        self.targets = (numbers - context)[:, None] + after[context]
        self.best = []
        for player, possible in enumerate(game.possible_payoffs):
            bases = np.array([len(payoffs) for payoffs in possible])
            label = np.array([known.labels[player] for known in game.contexts])[context]
            places = place * bases.prod() ** label[:, None] * (bases.cumprod() // bases)
            digits = numbers[:, None] // places % bases
            recalled = np.column_stack([np.array(payoffs)[digits[:, a]] for a, payoffs in enumerate(possible)])
            self.best.append(recalled == recalled.max(axis=1, keepdims=True))
            for column, profile in enumerate(game.profiles):
                a = profile[player]
                digit = possible[a].index(game.payoffs[profile][player])
                self.targets[:, column] += (digit - digits[:, a]) * places[:, a]
            place *= int(bases.prod()) ** game.label_counts[player]

    @cached_property
    def classes(self) -> list[list[int]]:
        return closed_classes(_matrix(self.targets, np.ones(self.targets.shape)))

    def _outcomes(self, epsilon: float) -> np.ndarray:
        members = self.classes[0]
        mixtures = [
            (1 - epsilon) * best[members] / best[members].sum(axis=1, keepdims=True) + epsilon / best.shape[1]
            for best in self.best
        ]
        actions = np.array(self.game.profiles).T
        play = np.asarray(prod(mixture[:, own] for mixture, own in zip(mixtures, actions, strict=True)))
        return irreducible_law(_matrix(np.searchsorted(members, self.targets[members]), play).toarray()) @ play

    def outcomes(self, epsilon: Fraction) -> dict[Profile, Bounded]:
        """The long-run probability of each profile; at ε = 0, its limit."""
        law = self._outcomes(max(float(epsilon), _FAINTEST))
        error = _ROUNDING + (np.abs(law - self._outcomes(_FAINT)).max() if epsilon < _FAINTEST else 0)
        return {profile: Bounded.of(mass, error) for profile, mass in zip(self.game.profiles, law, strict=True)}
