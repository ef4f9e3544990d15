"""The exact long run of the N-CBR chain.

Trembles make every finite sequence of profiles possible. One that plays each profile in each context overwrites every
memory, so it leads from all states to the same one. Hence there is one closed class: what can be reached from there.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod

from flint import fmpq

from numeric.models.case_based.balance import Term, balanced_law, limit_law
from numeric.models.case_based.game import Game, Profile, State
from numeric.value import exact


class TooManyStates(ValueError):
    """The search passed its limit."""


def reset(game: Game, state: State) -> State:
    """Where the sequence that overwrites every memory leads."""
    for context in game.contexts:
        for last in game.profiles:
            for profile in (*context.history, last):
                state = game.step(state, profile)
    return state


@dataclass(frozen=True)
class Chain:
    """`targets[m][p]` is the number of the state that follows state m when profile p is played."""

    game: Game
    states: list[State]
    targets: list[list[int]]

    @staticmethod
    def reached_from(game: Game, start: State, most: int | None = None) -> Chain:
        states, numbers, targets = [start], {start: 0}, []
        for state in states:
            following = [game.step(state, profile) for profile in game.profiles]
            for new in following:
                if numbers.setdefault(new, len(states)) == len(states):
                    states.append(new)
            if most is not None and len(states) > most:
                raise TooManyStates
            targets.append([numbers[new] for new in following])
        return Chain(game, states, targets)

    @staticmethod
    def recurrent(game: Game, most: int | None = None) -> Chain:
        return Chain.reached_from(game, reset(game, game.filled_with(None)), most)

    @cached_property
    def favourites(self) -> list[tuple[tuple[int, ...], ...]]:
        return [self.game.favourites(state) for state in self.states]

    def _play(self, epsilon: Fraction) -> list[list[fmpq]]:
        noise = fmpq(*epsilon.as_integer_ratio())
        chances = {best: self.game.chances(best, noise) for best in set(self.favourites)}
        return [chances[best] for best in self.favourites]

    def law(self, epsilon: Fraction) -> list[fmpq]:
        """The stationary law, for 0 < ε ≤ 1."""
        return balanced_law([zip(*row, strict=True) for row in zip(self.targets, self._play(epsilon), strict=True)])

    def limit(self) -> list[fmpq]:
        """The limit of the stationary law as ε falls to 0. The stochastically stable states have positive mass."""
        terms = {best: [self._leading_term(best, p) for p in self.game.profiles] for best in set(self.favourites)}
        moves = (
            ((source, target), term)
            for source, best in enumerate(self.favourites)
            for target, term in zip(self.targets[source], terms[best], strict=True)
        )
        return limit_law(len(self.states), moves)

    def _leading_term(self, favourites: Sequence[Sequence[int]], profile: Profile) -> Term:
        players = list(zip(profile, favourites, self.game.sizes, strict=True))
        trembles = sum(a not in best for a, best, _ in players)
        return trembles, fmpq(1, prod(len(best) if a in best else size for a, best, size in players))

    def outcomes(self, epsilon: Fraction) -> dict[Profile, Fraction]:
        """The long-run probability of each profile, trembles included; at ε = 0, its limit as noise vanishes."""
        # The masses are long fractions, so those of states that play alike are added first.
        masses: dict[tuple[fmpq, ...], fmpq] = defaultdict(fmpq)
        for mass, chances in zip(self.law(epsilon) if epsilon else self.limit(), self._play(epsilon), strict=True):
            masses[tuple(chances)] += mass
        return {
            profile: exact(sum(mass * chances[p] for chances, mass in masses.items()))
            for p, profile in enumerate(self.game.profiles)
        }
