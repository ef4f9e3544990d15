"""The rules of the N-CBR model.

Each player perceives a label, which is a function of the last few action profiles. For each label and action she
remembers the payoff that she got the last time. With probability 1 - ε she picks uniformly among the actions of highest
remembered payoff at the current label, and with probability ε uniformly among all her actions. The payoff that she
then gets replaces the remembered one. Only the order of a player's payoffs matters.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, NamedTuple

Profile = tuple[int, ...]
History = tuple[Profile, ...]  # Oldest first.
Table = tuple[tuple[int, ...], ...]  # One player's remembered payoffs, by label and action.


class Context(NamedTuple):
    """As much of the recent history as anyone will ever perceive: the labels now, and what each profile leads to."""

    history: History
    labels: tuple[int, ...]
    after: dict[Profile, int]


class State(NamedTuple):
    context: int
    tables: tuple[Table, ...]


def _numbered(keys: Iterable[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]


@dataclass(frozen=True)
class Game:
    """`perceive(player, history)` is what she makes of the last `memory` profiles."""

    payoffs: Mapping[Profile, Sequence[int]]
    perceive: Callable[[int, History], Hashable] = lambda player, history: None
    memory: int = 0

    @cached_property
    def profiles(self) -> list[Profile]:
        return sorted(self.payoffs)

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return tuple(last + 1 for last in self.profiles[-1])

    @cached_property
    def possible_payoffs(self) -> list[list[list[int]]]:
        """By player and action, in increasing order."""
        return [
            [sorted({paid[i] for profile, paid in self.payoffs.items() if profile[i] == a}) for a in range(size)]
            for i, size in enumerate(self.sizes)
        ]

    @cached_property
    def maximins(self) -> list[int]:
        return [max(possible[0] for possible in player) for player in self.possible_payoffs]

    def individually_rational(self, profile: Profile) -> bool:
        return all(paid >= floor for paid, floor in zip(self.payoffs[profile], self.maximins, strict=True))

    @cached_property
    def contexts(self) -> list[Context]:
        """Histories are merged when no continuation lets anyone tell them apart."""
        histories = list(product(self.profiles, repeat=self.memory))
        by_player = [_numbered(self.perceive(i, history) for history in histories) for i in range(len(self.sizes))]
        labels = dict(zip(histories, zip(*by_player, strict=True), strict=True))
        number = dict(zip(histories, _numbered(labels.values()), strict=True))

        def after(history: History) -> dict[Profile, int]:
            return {profile: number[(*history, profile)[1:]] for profile in self.profiles}

        for _ in range(self.memory - 1):
            number = dict(zip(histories, _numbered((labels[h], *after(h).values()) for h in histories), strict=True))
        examples = {number[history]: history for history in histories}
        return [Context(history, labels[history], after(history)) for history in examples.values()]

    @cached_property
    def label_counts(self) -> list[int]:
        return [max(seen) + 1 for seen in zip(*(context.labels for context in self.contexts), strict=True)]

    @property
    def state_count(self) -> int:
        tables = zip(self.possible_payoffs, self.label_counts, strict=True)
        return len(self.contexts) * prod(prod(map(len, possible)) ** labels for possible, labels in tables)

    def states(self) -> Iterator[State]:
        """Every state in which each remembered payoff is one that its action can bring."""
        tables = zip(self.possible_payoffs, self.label_counts, strict=True)
        choices = [product(product(*possible), repeat=labels) for possible, labels in tables]
        return (State(*pair) for pair in product(range(len(self.contexts)), product(*choices)))

    def filled_with(self, entry: Any) -> State:
        return State(
            0, tuple(((entry,) * n,) * labels for n, labels in zip(self.sizes, self.label_counts, strict=True))
        )

    def recalled(self, state: State) -> list[tuple[int, ...]]:
        """What each player remembers of her actions in situations like this one."""
        return [table[label] for table, label in zip(state.tables, self.contexts[state.context].labels, strict=True)]

    def favourites(self, state: State) -> tuple[tuple[int, ...], ...]:
        """The actions among which each player picks if she does not tremble."""
        return tuple(tuple(a for a, paid in enumerate(row) if paid == max(row)) for row in self.recalled(state))

    def chances(self, favourites: Sequence[Sequence[int]], epsilon: Any) -> list[Any]:
        """The probability of each profile."""
        mixtures = [
            [epsilon / size + (a in best) * (1 - epsilon) / len(best) for a in range(size)]
            for size, best in zip(self.sizes, favourites, strict=True)
        ]
        return [prod(factors) for factors in product(*mixtures)]

    def step(self, state: State, profile: Profile) -> State:
        context, tables = self.contexts[state.context], []
        for table, label, a, paid in zip(state.tables, context.labels, profile, self.payoffs[profile], strict=True):
            row = table[label]
            tables.append(
                table if row[a] == paid else (*table[:label], (*row[:a], paid, *row[a + 1 :]), *table[label + 1 :])
            )
        return State(context.after[profile], tuple(tables))
