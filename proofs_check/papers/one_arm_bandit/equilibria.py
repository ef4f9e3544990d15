"""Theorems 3 to 5 and Section 2, on equilibria that are computed."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from numeric.models.one_arm.equilibrium import Reply, Rival, best_reply, mixed_entry, rival_with, rough_equilibrium
from numeric.models.one_arm.payoffs import Floats
from numeric.models.one_arm.simulation import Strategy, simulate
from numeric.value import bounded
from proofs_check.catalogue import Entry, Fails, crosscheck, instances, result, unchecked
from proofs_check.models.model import Comparison
from proofs_check.models.one_arm import closed_forms, solving
from proofs_check.papers.one_arm_bandit._games import ANY_FAMILY, NORMAL, PATIENT, SHARP, STAGES, solved

_METHOD = "the Bellman equations, solved in floats"
_PATHS = 2000
_FAR = 100
_SHOWN = slice(STAGES + 1)
_AFTER_ENTRY = slice(1, STAGES + 1)
# Positions about the cutoffs.
_POSITIONS = np.linspace(-4, 3, 29)
# Above the solver's error for normal payoffs.
_NOISE = 1e-8


def _ordered(**named: Floats | float) -> bool | Fails:
    """Whether each is below the next by more than the solver's noise."""
    values = list(named.values())
    rising = all(np.all(np.asarray(b) - a > _NOISE) for a, b in zip(values, values[1:], strict=False))
    return rising or Fails(named)


def _no_profitable_deviation(found: Reply) -> bool | Fails:
    reply = best_reply(found.walk, rival_with(found.walk, list(found.active)))
    moved = np.abs(reply.active - found.active)[_SHOWN].max()
    profitable = simulate(found.walk.game, Strategy(found.active, found.dropped), _PATHS).profitable
    settled = moved < 100 * math.exp(-found.walk.efolds)
    return (settled and not profitable) or Fails({"a best reply moves by": moved, "profitable": profitable})


def _simulated_value(**game: Any) -> list[Comparison]:
    found = solved(**game)
    return solving.simulated(found, solving.entry_value(found, found), 2 * _PATHS)


def _is_pure(found: Reply) -> bool | Fails:
    mixture, game = mixed_entry(found), found.walk.game
    alone = game.payoff(found.walk.value_alone(game.start))
    values = {"entering alone": alone, "entering with the rival": found.entry_value, "chance of entry": mixture}
    return mixture is None or Fails(values)


def _cutoffs_are_best_replies(found: Reply) -> bool | Fails:
    """Staying pays exactly above each stage's cutoff, and entry is strict."""
    offsets = _POSITIONS[_POSITIONS != 0]
    signs = all(np.all(found.value(n, found.posteriors[n] + offsets) * offsets > 0) for n in range(STAGES + 1))
    return signs and _is_pure(found)


def _at_one_player_cutoff(game: dict[str, Any]) -> dict[str, Any]:
    return {**game, "p0": bounded(closed_forms.one_player_cutoff(game, 20)).value.limit_denominator(10**9)}


def _entry_changes_sign(found: Reply) -> bool | Fails:
    below, above = (found.walk.value_alone(found.walk.game.start + side * 1e-6) for side in (-1, 1))
    return below < 0 < above or Fails({"entering, just below this prior": below, "just above it": above})


def _two_equilibria(found: Reply) -> bool | Fails:
    alone = found.walk.value_alone(found.walk.game.start)
    return abs(alone) < _NOISE < found.entry_value or Fails({"entering alone": alone, "together": found.entry_value})


def _tends_to_zero(found: Reply) -> bool | Fails:
    """Over a long horizon, the cutoffs keep under the bound in the proof of Lemma 19, which all but vanishes."""
    far = rough_equilibrium(found.walk.game, _FAR)
    bound = far.walk.alone.cutoff - far.rival.news[: _FAR + 1]
    last = {"the last bound": far.walk.game.belief(bound[-1]), "nearly 0": 1e-5}
    return _ordered(cutoffs=far.active[: _FAR + 1], bounds=bound) and _ordered(**last)


def _reply_to_staying(found: Reply) -> Reply:
    return best_reply(found.walk, Rival.never_leaving(STAGES))


def _strictly_below_alone(reply: Reply) -> bool | Fails:
    game = reply.walk.game
    return _ordered(**{r"\pi_n": game.belief(reply.active[_SHOWN]), r"\pi_*": game.belief(reply.walk.alone.cutoff)})


def _replies_are_ordered(found: Reply) -> bool | Fails:
    """To a rival who never leaves, to one who keeps the one-player cutoff, and to one whose cutoffs go up and down."""
    alone, horizon = found.walk.alone.cutoff, len(found.active)
    rivals = ([alone] * horizon, [alone - 2 * (n % 3) for n in range(horizon)])
    for reply in (_reply_to_staying(found), *(best_reply(found.walk, rival_with(found.walk, each)) for each in rivals)):
        if reply.active[_SHOWN].max() > alone + _NOISE or np.diff(reply.active[_SHOWN]).max() > _NOISE:
            return Fails({"cutoffs": found.walk.game.belief(reply.active[_SHOWN])})
    return True


def _stays_if_high(found: Reply) -> bool | Fails:
    bound = 1 - math.exp(found.walk.alone.cutoff - found.walk.game.start)
    return _ordered(zero=0, bound=bound, **{"chance of staying to the horizon": found.rival.active(True)[-1]})


def _leaves_if_low(found: Reply) -> bool | Fails:
    """Each stage takes off a share of those still active that does not dwindle."""
    hazards = found.rival.leave
    return _ordered(zero=0, **{"half the middle hazard": hazards[STAGES // 2] / 2, "the last": hazards[STAGES]})


def _continuous(found: Reply) -> bool | Fails:
    coarse, fine = (np.abs(np.diff(found.value(2, np.linspace(-4, 1, points)))).max() for points in (101, 401))
    return fine < 0.3 * coarse or Fails({"largest jump": coarse, "on a grid four times finer": fine})


def _undiscounted(found: Reply, value: Callable[[Floats], Floats], news: float) -> Floats:
    """At the private positions, in payoffs of that stage, up to a constant factor."""
    return value(_POSITIONS + news) * (1 - found.walk.game.belief(_POSITIONS + news))


def _with_active_rival(found: Reply, n: int) -> Floats:
    return _undiscounted(found, lambda y: found.value(n, y), found.rival.news[n])


def _rises_with_the_stage(found: Reply) -> bool | Fails:
    values = np.array([_with_active_rival(found, n) for n in range(STAGES + 1)])
    return bool(np.diff(values, axis=0).min() > -_NOISE) or Fails({"least rise": np.diff(values, axis=0).min()})


def _chain_of_situations(found: Reply) -> bool | Fails:
    rival, alone = found.rival, np.vectorize(found.walk.value_alone)
    for n in range(1, STAGES):
        now, stayed = (np.maximum(0, _with_active_rival(found, stage)) for stage in (n, n + 1))
        left = np.maximum(0, _undiscounted(found, alone, rival.news[n] + rival.exit_news[n]))
        high = found.walk.game.belief(_POSITIONS + rival.news[n])
        leaves = rival.leave[n] * (1 - high + high * math.exp(rival.exit_news[n]))
        unseen = leaves * left + (1 - leaves) * stayed
        if (now - unseen).max() > _NOISE or (left - stayed).max() > _NOISE:
            return Fails({"stage": n, "A - D": (now - unseen).max(), "F - E": (left - stayed).max()})
    return True


def _entry(
    id: str,
    place: str,
    statement: str,
    holds: Callable[[Reply], bool | Fails],
    games: Sequence[dict[str, Any]] | Callable[[], list[dict[str, Any]]] = ANY_FAMILY,
    **more: Any,
) -> Entry:
    cases = games if callable(games) else lambda: games
    return instances(id, place, statement, lambda **game: holds(solved(**game)), cases, method=_METHOD, **more)


ENTRIES = [
    crosscheck(
        "rsv-payoff",
        "Section 1.1.1",
        "The expected sum of discounted payoffs until the exit is the value of the Bellman equations",
        _simulated_value,
        ANY_FAMILY[1:],
        method="simulated play",
        within=0.5,
        note="As transcribed, the sum's upper limit has i where it means t.",
    ),
    _entry(
        "rsv-mixed-entry",
        "Theorem 4",
        "With a prior a little below π*, there is an equilibrium in which each player enters at random",
        lambda found: not _is_pure(found),
        [{**PATIENT, "p0": PATIENT["p0"] * 41 / 100}],
        note="Entering is then a loss alone and a gain together. This is evidence against Theorem 4 at stage 0, and no "
        "certified counterexample.",
    ),
    _entry(
        "rsv-indifferent-entry",
        "Lemma 16",
        "Against a rival who leaves at once, the value of entering changes sign at a prior of π*",
        _entry_changes_sign,
        lambda: [_at_one_player_cutoff(SHARP)],
        note="Leaving and entering are then both optimal. This is evidence against Lemma 16 at stage 0.",
    ),
    _entry(
        "rsv-multiplicity",
        "Section 2.3",
        "With a prior of π*, both leaving and both entering are equilibria",
        _two_equilibria,
        lambda: [_at_one_player_cutoff(game) for game in NORMAL[1:]],
    ),
    _entry(
        "rsv-reply-to-staying",
        "Footnote 5",
        "Against a rival who never leaves, the best reply is π* at every stage",
        lambda found: bool(np.abs(_reply_to_staying(found).active[_SHOWN] - found.walk.alone.cutoff).max() < _NOISE),
        [SHARP],
        note="She tells nothing. This is evidence that only the weak form of P3 extends to all best replies.",
    ),
    _entry(
        "rsv-rationalizable",
        "Footnote 5",
        "A best reply to a cutoff strategy has cutoffs that do not rise and are at most π*",
        _replies_are_ordered,
        NORMAL[1:],
    ),
    _entry("rsv-leave-low", "Section 2.4", "With a low arm, a player leaves in finite time", _leaves_if_low),
    unchecked(
        "rsv-extensions",
        "Sections 1.2 and 1.2.1",
        "The results extend to extra signals, to unequal priors and to any number of players",
        "The paper states no model for these. They inherit the exceptions at stage 0.",
    ),
    unchecked(
        "rsv-reversible",
        "Section 2.1",
        "With reversible decisions, the private belief and the public history are a Markov chain",
        "It is about every equilibrium of a game that the paper only sketches.",
    ),
    result("Theorem 3 (existence)"),
    _entry(
        "rsv-thm3",
        "Theorem 3",
        "There is a symmetric equilibrium: its cutoffs are a best reply, and no simulated deviation gains",
        _no_profitable_deviation,
        ANY_FAMILY[1:],
        note="The proof's continuity fails at stage 0, where the belief is the prior. Priors above π*, "
        "where all enter, and the rest, where all may leave, need treating apart.",
    ),
    result("Theorem 4 and Lemma 16 (cutoff strategies), if p0 > π*"),
    _entry(
        "rsv-thm4", "Theorem 4", "With a prior above π*, the best reply is a cutoff rule", _cutoffs_are_best_replies
    ),
    result("Theorem 5, P1 (the cutoffs do not rise)"),
    _entry(
        "rsv-p1",
        "Theorem 5, P1",
        "The cutoffs do not rise while the rival is active",
        lambda found: _ordered(later=found.active[_AFTER_ENTRY], earlier=found.active[:STAGES]),
    ),
    _entry(
        "rsv-d3-monotone",
        "Appendix D.3",
        "Before discounting, the continuation payoff with an active rival does not fall from one stage to the next",
        _rises_with_the_stage,
        NORMAL,
    ),
    _entry(
        "rsv-d3-steps",
        "Appendix D.3",
        "Situation A is worth at most D, and F at most E",
        _chain_of_situations,
        NORMAL,
        note="As transcribed, D has player j's belief where it means i's, and the last comparison has D for F.",
    ),
    result("Theorem 5, P2 (they tend to 0), if p0 > π*"),
    _entry(
        "rsv-p2",
        "Theorem 5, P2; Lemma 19",
        "The cutoffs keep under the bound in the proof of Lemma 19, which is below 1e-5 by stage 100",
        _tends_to_zero,
        NORMAL[:2],
        note="This needs both players to enter. Otherwise it holds only by a choice of cutoffs that are never used.",
    ),
    _entry(
        "rsv-lemma19-step",
        "Proof of Lemma 19",
        "At the cutoff, the posterior is at most π*",
        lambda found: _ordered(posterior=found.posteriors[_SHOWN], alone=found.walk.alone.cutoff),
        note="The proof also needs the rival's chance of being active with a high arm to be bounded away from 0.",
    ),
    result("Theorem 5, P3 (their order), if p0 > π*"),
    _entry(
        "rsv-p3-first", "Theorem 5, P3", "When both enter, the cutoffs are strictly below π*", _strictly_below_alone
    ),
    _entry(
        "rsv-p3-second",
        "Theorem 5, P3",
        "Every cutoff with an active rival is below every cutoff after an exit",
        lambda found: _ordered(active=found.active[_SHOWN].max(), dropped=found.dropped[_AFTER_ENTRY]),
        note="The exit must have a positive chance. When both enter, the cutoff after an exit at stage 0 is arbitrary.",
    ),
    result("Lemma 18 (with a high arm she may stay for ever), stated for any prior"),
    _entry(
        "rsv-stay-forever",
        "Section 2.4",
        "With a prior above π* and a high arm, a player stays for ever with positive probability",
        _stays_if_high,
    ),
    result("Lemmas 13 and 14 (the continuation payoff)"),
    _entry(
        "rsv-lemma13",
        "Lemma 13",
        "The continuation payoff is continuous in the private belief",
        _continuous,
        note="As transcribed, the proof's (7) refers to an integral that has no number.",
    ),
]
