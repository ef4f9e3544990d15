"""Each program in the catalogue fails when a hypothesis is dropped or a rule of the model is changed."""

from dataclasses import replace

import pytest

from numeric.models.case_based import chain
from numeric.models.case_based.chain import Chain
from numeric.models.case_based.game import Game
from proofs_check.papers.case_based_reasoning import perception
from symbolic.models import case_based as derived
from tests.planted_faults import assert_caught, without_a_fault, wrap
from tests.worked_examples import plant

PAPER = "case-based-reasoning"


def worst_actions(right, game, state):
    return tuple(tuple(a for a, paid in enumerate(row) if paid == min(row)) for row in game.recalled(state))


def first_impressions_last(right, game, state, profile):
    tried = all(row[a] not in (None, float("inf")) for row, a in zip(game.recalled(state), profile, strict=True))
    after = right(game, state, profile)
    return after._replace(tables=state.tables) if tried else after


def private(right, payoffs, seen="none"):
    return right(payoffs, seen if seen == "none" else [seen, "own"])


def no_self_loops(right, game):
    found = right(game)
    return replace(found, targets=[[t for t in row if t != m] for m, row in enumerate(found.targets)])


FAULTS = {
    "the worst action is picked": (
        wrap(Game, "favourites", worst_actions),
        [
            "recurrent-is-ir",
            "never-revisited",
            "belief-above-maximin",
            "never-replayed",
            "prop-5-2-two-by-two",
            "prop-5-2-larger",
        ],
    ),
    "memories are never overwritten": (
        wrap(Game, "step", first_impressions_last),
        ["prop-5-1-exploration", "state-sufficient", "p0-reducible"],
    ),
    "a setback is forgotten": (wrap(Game, "step", lambda right, game, state, profile: state), ["memory-drops"]),
    "no one ever explores": (
        wrap(Game, "chances", lambda right, game, best, epsilon: right(game, [[0]] * len(best), 0 * epsilon)),
        ["all-explored"],
    ),
    "the perception is not common": (
        wrap(perception, "game", private),
        ["threads-own-clock", "threads-same-limit", "drop-conditioning", "prop-5-1-perception"],
    ),
    "perceptions are ignored": (
        wrap(perception, "game", lambda right, payoffs, seen="none": right(payoffs)),
        ["prop-5-1-needs-commonness"],
    ),
    "no sequence resets the memories": (
        wrap(chain, "reset", lambda right, game, state: state),
        ["thread-unireducible", "irreducible"],
    ),
    "one state takes all the mass": (
        wrap(Chain, "limit", lambda right, found: [int(m == 0) for m in range(len(found.states))]),
        ["prop-5-2-pure-maximin"],
    ),
    "no state repeats": (wrap(Chain, "recurrent", no_self_loops), ["aperiodic"]),
    "noise does not vanish": (
        wrap(Chain, "limit", lambda right, found: found.law(perception.NOISE)),
        ["stable-is-recurrent", "long-run-solvers"],
    ),
    "a slip in the table": (lambda monkeypatch: monkeypatch.setitem(perception.COUNTERS[2], 13, 4), ["thread-table"]),
    "a wrong closed form": (
        lambda monkeypatch: plant(monkeypatch, derived, "outcome", lambda right: 2 * right),
        ["stag-hunt-derived", "chicken-derived"],
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(monkeypatch, fault):
    assert_caught(PAPER, monkeypatch, *FAULTS[fault])


def test_every_check_has_a_planted_fault():
    assert without_a_fault(PAPER, FAULTS) == {"cross-references"}
