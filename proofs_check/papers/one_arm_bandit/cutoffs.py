"""The one-player cutoff and the large game: the printed formulas, the derived ones and the solvers."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any

from hypothesis import strategies as st

from numeric.models.one_arm import large_games
from numeric.models.one_arm.game import Game
from numeric.models.one_arm.walk import Walk, cutoff_alone
from numeric.value import bounded
from proofs_check.catalogue import Entry, Fails, crosscheck, instances, lemma, result
from proofs_check.models.model import Comparison
from proofs_check.models.one_arm import closed_forms
from proofs_check.papers.one_arm_bandit._games import NORMAL, PATIENT
from proofs_check.papers.printed import same_as_derived
from proofs_check.papers.strategies import MIDDLING
from symbolic.models import one_arm as derived

_DIGITS = 15
_LARGE = "Section 1.2.1"
_FLOATS = "floats"


def _one_player(**game: Any) -> list[Comparison]:
    return [Comparison("pi_star", closed_forms.one_player_cutoff(game, _DIGITS), cutoff_alone(Game.of(**game)))]


def _falls_with_patience(**game: Any) -> bool | Fails:
    discounts = (1 - Fraction(1, 100**k) for k in range(1, 5))
    cutoffs = [float(closed_forms.one_player_cutoff({**game, "delta": delta}, 5)) for delta in discounts]
    return all(later < earlier / 10 for earlier, later in pairwise(cutoffs)) or Fails({r"\pi_*": cutoffs})


def _entering_pays(delta: Fraction, sigma: Fraction, share: Fraction) -> bool | Fails:
    params = {**PATIENT, "delta": delta, "sigma": sigma}
    cutoff = bounded(closed_forms.one_player_cutoff(params, 5)).value
    game = Game.of(**{**params, "p0": cutoff + (1 - cutoff) * share / 10})
    value = Walk(game, fine=False).value_alone(game.start)
    return value > 0 or Fails({"value of entering alone": game.payoff(value)})


def _lowest(params: dict[str, Any]) -> float:
    return Game.of(**params).position(bounded(closed_forms.large_game_cutoff(params, _DIGITS)).value)


def _critical_share(**params: Any) -> list[Comparison]:
    counted = large_games.critical_share(Game.of(**params), _lowest(params))
    return [Comparison("rho_c", closed_forms.critical_share(params, _DIGITS), counted)]


def _excess(params: dict[str, Any], players: int) -> float:
    """How far above π_c, in log-odds, a symmetric stage-1 cutoff can be."""
    lowest = _lowest(params)
    return large_games.highest_first_cutoff(Walk(Game.of(**params), fine=False), lowest, players) - lowest


def _bounded_and_telling(**params: Any) -> bool:
    game, lowest = Game.of(**params), _lowest(params)
    highest = Walk(game, fine=False).alone.cutoff
    telling = all(large_games.public_news(game, cutoff, 1, 1) < 0 for cutoff in (lowest, highest))
    return telling and all(0 < _excess(params, players) < highest - lowest for players in (2, 10))


def _tends_to_pi_c(**params: Any) -> bool | Fails:
    excesses = [abs(_excess(params, players)) for players in (3, 30, 10_000)]
    return excesses[0] > excesses[1] > 1e-8 > excesses[2] or Fails({"distance in log-odds": excesses})


def _derived(id: str, place: str, what: str, name: str, derive: Callable[[], Any]) -> Entry:
    file = Path(__file__).with_name("paper.claims")
    return same_as_derived(f"rsv-derived-{id}", place, what, file, name, lambda: derive().result.right)


ENTRIES = [
    _derived("posterior", "Equation (2)", "The formula for the posterior odds", "Q", derived.posterior_odds),
    _derived("after-exit", "Section 1.2", "The cutoff after an exit", "C", derived.cutoff_after_exit),
    _derived("pi-c", _LARGE, "The large game's cutoff", r"\pi_c", derived.large_game_cutoff),
    _derived("rho-c", _LARGE, "The critical share", r"\rho_c", derived.critical_share),
    crosscheck(
        "rsv-one-player",
        "Section 1.2",
        "A player on her own has one constant cutoff π*, at which its formula and the Bellman equation agree",
        _one_player,
        NORMAL,
        method="Nyström's method",
    ),
    instances(
        "rsv-patient",
        "Section 1.2",
        "π* falls to 0 as δ tends to 1",
        _falls_with_patience,
        lambda: NORMAL,
        method="ball arithmetic",
        note="By P3 the cutoffs with an active rival fall with it.",
    ),
    result("Section 1.2.1 (large games)"),
    lemma(
        "rsv-enter",
        _LARGE,
        "With a prior above π*, entering pays even if the others are ignored",
        _entering_pays,
        {"delta": MIDDLING, "sigma": st.integers(1, 8).map(Fraction), "share": MIDDLING},
        examples=15,
        method=_FLOATS,
    ),
    crosscheck(
        "rsv-rho-c-normal",
        _LARGE,
        "With normal payoffs, the public likelihood of the exits turns at the derived ρ_c",
        _critical_share,
        NORMAL,
        method="the binomial likelihood",
    ),
    instances(
        "rsv-stage1-bounded",
        _LARGE,
        "The stage-1 cutoff lies between π_c and π*, and an exit then is more likely with a low arm",
        _bounded_and_telling,
        lambda: NORMAL,
        method=_FLOATS,
    ),
    instances(
        "rsv-large-stage1",
        _LARGE,
        "The stage-1 cutoff of a symmetric equilibrium tends to π_c as the players become many",
        _tends_to_pi_c,
        lambda: NORMAL,
        method="bounds from two simpler players, in floats",
    ),
]
