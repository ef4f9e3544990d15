"""The games on which the appendix is checked, and what its entries ask of a chain."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import prod
from typing import Any

import numpy as np
from hypothesis import strategies as st

from numeric.markov import closed_classes
from numeric.models.case_based.chain import Chain
from numeric.models.case_based.game import Game, State
from proofs_check.models.case_based import CHICKEN, DILEMMA, STAG_HUNT
from proofs_check.models.case_based.reading import profile_names, read_game

Payoffs = Sequence[Sequence[int]]
# Perceptions that both players share, and that depend on play.
ROW_ACTION = {"C,C": "C", "C,D": "C", "*": "D"}
AGREEMENT = {"C,C": "same", "D,D": "same", "*": "different"}
BOTH_COOPERATED = {"C,C": "yes", "*": "no"}
TEXTBOOK = (DILEMMA, STAG_HUNT, CHICKEN)


def parameters(payoffs: Payoffs, perceptions: Any = "none", sizes: Sequence[int] = (2, 2)) -> dict[str, Any]:
    """The payoffs are listed by profile: CC, CD, DC, DD in a 2×2 game."""
    actions = [list("CDE"[:size]) for size in sizes]
    table = dict(zip(profile_names(actions).values(), payoffs, strict=True))
    return {"actions": actions, "payoffs": table, "perceptions": perceptions}


def game(payoffs: Payoffs, perceptions: Any = "none", sizes: Sequence[int] = (2, 2)) -> Game:
    return read_game(parameters(payoffs, perceptions, sizes))


@cache
def ordinal_games() -> Sequence[Payoffs]:
    """The 75² ways for two players to rank four outcomes with ties: 726 up to the names of players and actions."""
    orders = [order for order in product(range(1, 5), repeat=4) if len(set(order)) == max(order)]
    # With the profiles numbered in binary, renaming a player's actions flips a bit.
    flips = [[n ^ mask for n in range(4)] for mask in range(4)]
    games = set()
    for row, column in product(orders, repeat=2):
        views = tuple(zip(row, column, strict=True)), tuple((column[n], row[n]) for n in (0, 2, 1, 3))
        games.add(min(tuple(view[n] for n in flip) for view in views for flip in flips))
    return sorted(games)


def every_ordinal_game() -> Iterator[dict[str, Any]]:
    return ({"payoffs": payoffs} for payoffs in ordinal_games())


def payoff_tables(sizes: Sequence[int], levels: int) -> st.SearchStrategy[Payoffs]:
    profile = st.tuples(*(st.integers(1, levels) for _ in sizes))
    return st.lists(profile, min_size=prod(sizes), max_size=prod(sizes))


def quiet_moves(played: Game, state: State) -> list[tuple[tuple[int, ...], State]]:
    """The profiles that can be played with no tremble, and where they lead."""
    return [(profile, played.step(state, profile)) for profile in product(*played.favourites(state))]


def quiet_classes(chain: Chain) -> list[list[int]]:
    """The recurrent classes of the chain without noise."""
    support = np.zeros((len(chain.states),) * 2, dtype=bool)
    for source, best in enumerate(chain.favourites):
        for profile in product(*best):
            support[source, chain.targets[source][chain.game.profiles.index(profile)]] = True
    return closed_classes(support)
