"""Proposition 5-2: stochastically stable outcomes are individually rational, by the maximin over pure actions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import Any

from hypothesis import strategies as st

from numeric.models.case_based import chain as chains
from numeric.models.case_based.chain import Chain
from numeric.models.case_based.enumeration import Enumeration
from numeric.models.case_based.game import Game, Profile, State
from proofs_check.catalogue import Entry, Fails, crosscheck, instances, lemma, result
from proofs_check.models.case_based import CHICKEN, DILEMMA, STAG_HUNT
from proofs_check.models.model import Comparison
from proofs_check.papers.case_based_reasoning import _games
from proofs_check.papers.case_based_reasoning._games import (
    AGREEMENT,
    TEXTBOOK,
    Payoffs,
    game,
    quiet_classes,
    quiet_moves,
)
from proofs_check.papers.printed import same_as_derived
from proofs_check.solution import solve
from symbolic.models import case_based as derived

_PLACE = "Proof of Proposition 5-2"
_PENNIES = ((1, -1), (-1, 1), (-1, 1), (1, -1))


def _in_every_game(id: str, statement: str, holds: Callable[[Game], bool | Fails], note: str = "") -> Entry:
    return instances(
        id,
        _PLACE,
        f"{statement}, in every 2×2 game with one state of the world",
        lambda payoffs: holds(Game(dict(zip(product((0, 1), repeat=2), payoffs, strict=True)))),
        _games.every_ordinal_game,
        method="exact enumeration of the ordinal games, up to symmetry",
        exhaustive=True,
        trusts=("exact fractions", "numeric.models.case_based"),
        covers="instances",
        note=note,
    )


def _irreducible(payoffs: Payoffs) -> bool | Fails:
    played = game(payoffs)
    transient = set(played.states()) - set(Chain.recurrent(played).states)
    return not transient or Fails({"a transient state's remembered payoffs": min(transient).tables})


def _irreducible_where_recurrent(payoffs: Payoffs, perceptions: Any) -> bool:
    played = game(payoffs, perceptions)
    return list(map(len, Enumeration(played).classes)) == [len(Chain.recurrent(played).states)]


def _one_class(played: Game) -> bool:
    """Some state can be reached from every state."""
    return len({chains.reset(played, state) for state in played.states()}) == 1


def _aperiodic(played: Game) -> bool:
    return any(source in targets for source, targets in enumerate(Chain.recurrent(played).targets))


def _stable_is_recurrent(played: Game) -> bool:
    chain = Chain.recurrent(played)
    return {m for m, mass in enumerate(chain.limit()) if mass} <= set().union(*quiet_classes(chain))


def _recurrent_is_rational(played: Game) -> bool:
    """Over all states, and not only those that are recurrent with noise."""
    states = list(played.states())
    numbers = {state: m for m, state in enumerate(states)}
    chain = Chain(played, states, [[numbers[played.step(state, p)] for p in played.profiles] for state in states])
    induced = {
        profile for members in quiet_classes(chain) for m in members for profile in product(*chain.favourites[m])
    }
    return all(map(played.individually_rational, induced))


def _stable_is_rational(played: Game) -> bool | Fails:
    limit = Chain.recurrent(played).outcomes(Fraction(0))
    wrong = [profile for profile, mass in limit.items() if mass and not played.individually_rational(profile)]
    return not wrong or Fails({"stable, and not individually rational": wrong})


def _quiet_future(played: Game, start: State) -> list[State]:
    future = [start]
    for state in future:
        future += {after for _, after in quiet_moves(played, state)}.difference(future)
    return future


def _setbacks(played: Game) -> Iterator[tuple[State, int, Profile, State]]:
    """Each move without noise that pays a player less than her maximin: the state, she, the profile, the next state."""
    for state in played.states():
        for (profile, after), (player, floor) in product(quiet_moves(played, state), enumerate(played.maximins)):
            if played.payoffs[profile][player] < floor:
                yield state, player, profile, after


def _never_revisited(payoffs: Payoffs) -> bool | Fails:
    played = game(payoffs)
    for state, _, profile, _ in _setbacks(played):
        if any(state in _quiet_future(played, after) for _, after in quiet_moves(played, state)):
            return Fails({"remembered ranks of payoffs": state.tables, "an outcome that they induce": profile})
    return True


def _beliefs_reach_maximin(played: Game) -> bool:
    return all(
        played.recalled(state)[player][action] >= played.maximins[player]
        for state in played.states()
        for player, best in enumerate(played.favourites(state))
        for action in best
    )


def _never_replayed(played: Game) -> bool:
    return all(
        profile[player] not in played.favourites(later)[player]
        for _, player, profile, after in _setbacks(played)
        for later in _quiet_future(played, after)
    )


def _compare(**case: Any) -> tuple[Comparison, ...]:
    return solve("case-based", {**_games.parameters(**case), "epsilon": "1/100"}).outcome.comparisons


def _tie(id: str, name: str, payoffs: Payoffs) -> Entry:
    file = Path(__file__).with_name("appendix.claims")
    what = "The long-run chance of mutual cooperation"
    return same_as_derived(
        id, "Proposition 5-2", what, file, name, lambda: derived.outcome(payoffs, (0, 0)).result.right
    )


def _shaped(sizes: tuple[int, ...], levels: int, *perceptions: Any) -> st.SearchStrategy[Any]:
    return st.tuples(_games.payoff_tables(sizes, levels), st.sampled_from(perceptions), st.just(sizes))


_LARGER = st.one_of(
    _shaped((2, 3), 6, "none"),
    _shaped((3, 3), 3, "none"),
    _shaped((2, 2, 2), 3, "none"),
    _shaped((2, 2), 4, ["others", "none"], ["none", "own"], AGREEMENT, "others"),
)
_SOLVED: tuple[dict[str, Any], ...] = (
    {"payoffs": CHICKEN},
    {"payoffs": ((6, 4), (1, 5), (3, 3), (2, 1), (4, 2), (5, 6)), "sizes": (2, 3)},
    {"payoffs": ((2, 3), (4, 4), (1, 1), (3, 2)), "perceptions": ["others", "none"]},
)

ENTRIES = [
    _in_every_game(
        "thread-unireducible",
        "The chain with noise has one closed class",
        _one_class,
        "This is what the proof of Proposition 5-1 says of a thread.",
    ),
    instances(
        "prop-5-2-pure-maximin",
        "Proposition 5-2",
        "In matching pennies every outcome is stochastically stable",
        lambda payoffs: all(Chain.recurrent(game(payoffs)).outcomes(Fraction(0)).values()),
        lambda: [{"payoffs": _PENNIES}],
        exhaustive=True,
        covers="instances",
        trusts=("exact fractions", "numeric.models.case_based"),
        note="Each pays someone less than the mixed value, so the maximin must be the one over pure actions.",
    ),
    crosscheck(
        "long-run-solvers",
        "Proposition 5-2",
        "The exact laws and limits are those of the independent routes",
        _compare,
        _SOLVED,
        method="a second chain on all states, solved in floats, and the law derived as a function of ε",
    ),
    _tie("stag-hunt-derived", "S", STAG_HUNT),
    _tie("chicken-derived", "C", CHICKEN),
    result("Proposition 5-2 (stable outcomes are individually rational)"),
    instances(
        "irreducible-printed",
        _PLACE,
        "The chain with noise is irreducible",
        _irreducible,
        lambda: [{"payoffs": DILEMMA}],
        erratum="proof",
        trusts=("exact fractions", "numeric.models.case_based"),
        note="Some memories would need the last occurrences of the four outcomes to lie in a cycle, so they never "
        "recur. The chain has one closed class, on which Young's theorem applies.",
    ),
    instances(
        "irreducible",
        _PLACE,
        "The chain with noise has one closed class, on which it is irreducible",
        _irreducible_where_recurrent,
        lambda: ({"payoffs": payoffs, "perceptions": seen} for payoffs in TEXTBOOK for seen in ("others", AGREEMENT)),
    ),
    _in_every_game("aperiodic", "The chain with noise is aperiodic", _aperiodic),
    instances(
        "p0-reducible",
        _PLACE,
        "Without noise, the textbook games have several closed classes",
        lambda payoffs: len(quiet_classes(Chain.recurrent(game(payoffs)))) > 1,
        lambda: ({"payoffs": payoffs} for payoffs in TEXTBOOK),
    ),
    _in_every_game(
        "stable-is-recurrent", "Stochastically stable states are recurrent without noise", _stable_is_recurrent
    ),
    _in_every_game(
        "recurrent-is-ir",
        "States that are recurrent without noise induce only individually rational outcomes",
        _recurrent_is_rational,
    ),
    instances(
        "never-revisited-printed",
        _PLACE,
        "A state that induces an outcome that is not individually rational is never revisited",
        _never_revisited,
        lambda: [{"payoffs": ((1, 1), (2, 2), (1, 3), (3, 4))}],
        covers="step",
        erratum="edge",
        trusts=("exact fractions", "numeric.models.case_based"),
        note="If ties are broken at random, a state induces several outcomes, and another of them may lead back to "
        "it. It is still transient, which is all that the proof needs. The appendix gives no rule for ties.",
    ),
    _in_every_game(
        "never-revisited",
        "Once an outcome that is not individually rational has occurred, the state that induced it never returns",
        lambda played: all(state not in _quiet_future(played, after) for state, _, _, after in _setbacks(played)),
    ),
    _in_every_game(
        "belief-above-maximin", "The chosen action's remembered payoff is at least the maximin", _beliefs_reach_maximin
    ),
    _in_every_game(
        "memory-drops",
        "After a payoff below the maximin, the action is remembered as below it",
        lambda played: all(
            played.recalled(after)[i][p[i]] < played.maximins[i] for _, i, p, after in _setbacks(played)
        ),
    ),
    _in_every_game(
        "never-replayed",
        "Without noise an action remembered as below the maximin is never chosen again",
        _never_replayed,
        "What is chosen in its place need not be the maximin action.",
    ),
    _in_every_game(
        "prop-5-2-two-by-two", "Stochastically stable outcomes are individually rational", _stable_is_rational
    ),
    lemma(
        "prop-5-2-larger",
        "Proposition 5-2",
        "Stochastically stable outcomes are individually rational, with more actions, players or perceptions",
        lambda case: _stable_is_rational(game(*case)),
        {"case": _LARGER},
        examples=25,
    ),
]
