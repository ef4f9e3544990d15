"""Proposition 5-1: the long run depends neither on how players explore nor on a perception that they share.

The appendix drops a conditioning in one line. That is right because a thread, on its own clock, is the chain
with one perceived state, whatever decides when it runs. So the share of its visits that it spends in α tends to π(α).
The whole chain has a limit law ν, which equals its long-run frequencies. Hence ν(SW = i, T^(i) = α) = ν(SW = i) π(α).
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from math import inf
from typing import Any

from hypothesis import strategies as st

from numeric.markov import exact_stationary_laws
from numeric.models.case_based.chain import Chain
from numeric.models.case_based.game import Game, Profile, State
from numeric.value import exact
from proofs_check.catalogue import Fails, instances, lemma, result, unchecked
from proofs_check.models.case_based import DILEMMA
from proofs_check.papers.case_based_reasoning import _games
from proofs_check.papers.case_based_reasoning._games import (
    AGREEMENT,
    BOTH_COOPERATED,
    ROW_ACTION,
    TEXTBOOK,
    Payoffs,
    game,
)

NOISE = Fraction(1, 10)
Memories = tuple[tuple[int, ...], ...]

# The thread table as printed: the state of the world in periods 1 to 15, and each thread's counter by period.
WORLDS = (3, 1, 4, 3, 2, 3, 4, 4, 1, 2, 1, 3, 2, 4, 1)
COUNTERS = {
    1: {2: 1, 9: 2, 11: 3, 15: 4},
    2: {5: 1, 10: 2, 13: 3},
    3: {1: 1, 4: 2, 6: 3, 12: 4},
    4: {3: 1, 7: 2, 8: 3, 14: 4},
}


def _common_perceptions() -> Iterator[dict[str, Any]]:
    pairs = zip(TEXTBOOK, (AGREEMENT, BOTH_COOPERATED, ROW_ACTION), strict=True)
    return ({"payoffs": payoffs, "perception": perception} for payoffs, perception in pairs)


def _thread(state: State, label: int) -> Memories:
    return tuple(table[label] for table in state.tables)


def _thread_law(played: Game, label: int) -> dict[Memories, Fraction]:
    chain, masses = Chain.recurrent(played), defaultdict[Memories, Any](int)
    for state, mass in zip(chain.states, chain.law(NOISE), strict=True):
        if played.contexts[state.context].labels[0] == label:
            masses[_thread(state, label)] += mass
    total = sum(masses.values())
    return {memories: exact(mass / total) for memories, mass in masses.items()}


def _same_law(first: dict[Any, Fraction], second: dict[Any, Fraction]) -> bool | Fails:
    distance = 1 - sum(min(first[key], second[key]) for key in first.keys() & second.keys())
    return not distance or Fails({"distance in total variation": f"{float(distance):.4g}"})


def _has_the_one_state_law(payoffs: Payoffs, perception: Any) -> bool | Fails:
    return _same_law(_thread_law(game(payoffs, perception), 0), _thread_law(game(payoffs), 0))


def _same_outcomes(payoffs: Payoffs, perception: Any) -> bool | Fails:
    return _same_law(
        *(Chain.recurrent(played).outcomes(NOISE) for played in (game(payoffs, perception), game(payoffs)))
    )


def _everything_recurs(payoffs: Payoffs, perception: Any) -> bool:
    chain = Chain.recurrent(played := game(payoffs, perception))
    seen = {
        (player, played.contexts[state.context].labels[player], action)
        for state, best in zip(chain.states, chain.favourites, strict=True)
        for profile, chance in zip(played.profiles, played.chances(best, NOISE), strict=True)
        for player, action in enumerate(profile)
        if chance
    }
    return len(seen) == sum(labels * size for labels, size in zip(played.label_counts, played.sizes, strict=True))


def _exploration_is_forgotten(payoffs: Payoffs, untried: float) -> bool | Fails:
    """An untried action counts as paying `untried`: a player who is sure of it tries it first, or only by a tremble."""
    played = game(payoffs)
    whole = Chain.reached_from(played, played.filled_with(untried))
    matrix = [[Fraction(0)] * len(whole.states) for _ in whole.states]
    for row, targets, best in zip(matrix, whole.targets, whole.favourites, strict=True):
        for target, chance in zip(targets, played.chances(best, NOISE), strict=True):
            row[target] += chance
    laws = exact_stationary_laws(matrix)
    law = {_thread(state, 0): mass for state, mass in zip(whole.states, laws[0], strict=True)}
    return len(laws) == 1 and _same_law(law, _thread_law(played, 0))


def _tables_decide_play(payoffs: Payoffs, perception: Any) -> bool | Fails:
    chain, seen = Chain.recurrent(game(payoffs, perception)), dict[Any, Any]()
    for state, best in zip(chain.states, chain.favourites, strict=True):
        if seen.setdefault(state.tables, best) != best:
            return Fails({"remembered payoffs": state.tables, "actions picked": seen[state.tables], "or": best})
    return True


def _state_sums_up_history(perception: Any, path: Sequence[Profile]) -> bool:
    """What the state recalls is what a search of the whole history finds."""
    played = game(DILEMMA, perception)
    state, history = played.filled_with(None), [*played.contexts[0].history, *path]
    for profile in path:
        state = played.step(state, profile)
    for player, recalled in enumerate(played.recalled(state)):
        views = [played.perceive(player, tuple(history[t : t + played.memory])) for t in range(len(path) + 1)]
        cases = {
            p[player]: played.payoffs[p][player] for p, view in zip(path, views, strict=False) if view == views[-1]
        }
        if recalled != tuple(map(cases.get, range(played.sizes[player]))):
            return False
    return True


def _threads_run_alone(payoffs: Payoffs, perception: Any) -> bool:
    played, alone = game(payoffs, perception), game(payoffs)
    for state, profile in product(Chain.recurrent(played).states, played.profiles):
        running, after = played.contexts[state.context].labels[0], played.step(state, profile)
        single = State(0, tuple((row,) for row in _thread(state, running)))
        moves_alike = _thread(after, running) == _thread(alone.step(single, profile), 0)
        waits = _thread(after, 1 - running) == _thread(state, 1 - running)
        if not (moves_alike and waits and played.favourites(state) == alone.favourites(single)):
            return False
    return True


_PLACE, _EXACT = "Proof of Proposition 5-1", "exact stationary laws at ε = 1/10"
_PRIVATE = ("others", ["others", "none"], "own")
_TWO_BACK = {"C,C;C,C": "twice", "*": "not"}

ENTRIES = [
    unchecked(
        "cross-references",
        _PLACE,
        "Two sentences refer to the second part of Proposition 5-2",
        "It is wording. The second and the first part of Proposition 5-1 seem to be meant.",
    ),
    instances(
        "thread-table",
        _PLACE,
        "The table counts the visits to each state of the world",
        lambda world, t: COUNTERS[world].get(t) == (WORLDS[:t].count(world) if WORLDS[t - 1] == world else None),
        lambda: ({"world": world, "t": t} for world in COUNTERS for t in range(1, len(WORLDS) + 1)),
        exhaustive=True,
        covers="instances",
        trusts=("the table as typed in",),
    ),
    instances(
        "prop-5-1-needs-commonness",
        "Proposition 5-1",
        "A private perception can change the long-run law of play",
        lambda payoffs, perception: not _same_outcomes(payoffs, perception),
        lambda: ({"payoffs": DILEMMA, "perception": seen} for seen in _PRIVATE[:2]),
        method=_EXACT,
        exhaustive=True,
        covers="instances",
        trusts=("exact fractions", "numeric.models.case_based"),
        note="One example proves it.",
    ),
    result("Proposition 5-1, part 2 (nor does the way of exploring)"),
    instances(
        "all-explored",
        _PLACE,
        "Each player takes each action in each state of the world infinitely often",
        _everything_recurs,
        lambda: ({"payoffs": DILEMMA, "perception": seen} for seen in (*_PRIVATE, AGREEMENT)),
    ),
    lemma(
        "prop-5-1-exploration",
        _PLACE,
        "The long run does not depend on how players choose while an action is untried",
        _exploration_is_forgotten,
        {"payoffs": _games.payoff_tables((2, 2), 4), "untried": st.sampled_from((inf, 2.5, -inf))},
        examples=20,
        method=_EXACT,
    ),
    result("Proposition 5-1, part 1 (a common perception does not matter)"),
    instances(
        "state-sufficient-printed",
        _PLACE,
        "The remembered payoffs fully describe the state of the system",
        _tables_decide_play,
        lambda: [{"payoffs": DILEMMA, "perception": ROW_ACTION}],
        erratum="proof",
        trusts=("exact fractions", "numeric.models.case_based"),
        note="When perceptions depend on past play, the state must hold the recent actions too. Here the same memories "
        "lead to different play.",
    ),
    lemma(
        "state-sufficient",
        _PLACE,
        "The remembered payoffs and the recent actions hold all of the history that matters",
        _state_sums_up_history,
        {
            "perception": st.sampled_from((*_PRIVATE, AGREEMENT, [_TWO_BACK, "none"])),
            "path": st.lists(st.tuples(st.integers(0, 1), st.integers(0, 1)), min_size=4, max_size=20),
        },
    ),
    instances(
        "threads-own-clock",
        _PLACE,
        "A thread moves as the chain with one state of the world does, and the others wait",
        _threads_run_alone,
        _common_perceptions,
        note="The threads are independent on their own clocks only: each affects when the others run.",
    ),
    instances(
        "threads-same-limit",
        _PLACE,
        "All threads have the same limiting law",
        lambda payoffs, perception: _same_law(*(_thread_law(game(payoffs, perception), label) for label in (0, 1))),
        _common_perceptions,
        method=_EXACT,
    ),
    instances(
        "drop-conditioning",
        _PLACE,
        "Given that it is running, a thread has the law of the chain with one state of the world",
        _has_the_one_state_law,
        _common_perceptions,
        method=_EXACT,
    ),
    instances(
        "prop-5-1-perception",
        "Proposition 5-1",
        "A common perception does not change the long-run law of play",
        _same_outcomes,
        _common_perceptions,
        method=_EXACT,
    ),
]
