"""The threshold p̂ in continuous time: the printed formulas, the derived ones, and what the slides say of it."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import sympy as sp
from hypothesis import strategies as st

from numeric.roots import ball, certified_root
from numeric.value import Number, bounded
from proofs_check.catalogue import Entry, Fails, crosscheck, instances, lemma, result, unchecked
from proofs_check.models.model import Params
from proofs_check.models.poisson_bandit import closed_forms, solving
from proofs_check.papers.bandit_games import _games
from proofs_check.papers.printed import same_as_derived
from proofs_check.papers.strategies import MIDDLING, SHARE
from symbolic.models import poisson_bandit as derived

_DIGITS = 150
_HAIR = Fraction(1, 10**50)
_BALLS = "ball arithmetic"
_TRADE_OFF = "Trade-Off"
_NEARLY_ONE = 1 - Fraction(1, 10**20)


def _below(first: Number, second: Number) -> bool:
    """Whether the first is surely the smaller."""
    return bounded(first).value + bounded(first).error < bounded(second).value - bounded(second).error


def _cutoffs(game: Params) -> list[Number]:
    found = solving.constants(game, _DIGITS)
    return [found[name] for name in ("p_N_star", "p_hat", "p_1_star")]


def _shown(game: Params) -> Fails:
    return Fails(dict(zip(("p_N^*", r"\hat p", "p_1^*"), map(float, _cutoffs(game)), strict=True)))


def _between(lower: Number, upper: Number, share: Fraction) -> Fraction:
    return bounded(lower).value + share * (bounded(upper).value - bounded(lower).value)


def _slack(game: Params, belief: Fraction) -> Number:
    return closed_forms.slack({**game, "p": belief}, 5)


def _holds_from_p_hat(game: Params, share: Fraction) -> bool | Fails:
    planner, p_hat, alone = _cutoffs(game)
    fails_below = not _below(planner, p_hat) or _below(_slack(game, _between(planner, p_hat, share)), 0)
    return (fails_below and _below(0, _slack(game, _between(p_hat, alone, share)))) or _shown(game)


def _changes_sign(game: Params) -> bool | Fails:
    planner, p_hat, alone = _cutoffs(game)
    ends = (_between(0, planner, 1 - _HAIR), _between(0, p_hat, 1 - _HAIR), _between(p_hat, alone, _HAIR))
    signs = [_below(0, _slack(game, belief)) for belief in (*ends, bounded(alone).value)]
    return signs == [False, False, True, True] or _shown(game)


def _efficient(game: Params) -> bool:
    """By the sign of the slack just above p_N*, and so without the criterion that is being checked."""
    planner, _, alone = _cutoffs(game)
    return _below(0, _slack(game, _between(planner, alone, _HAIR)))


def _efficient_iff_small_jump(game: Params) -> bool | Fails:
    return _efficient(game) == closed_forms.is_efficient(game) or _shown(game)


def _efficient_with_small_news(r: Fraction, players: int, nearest: Fraction) -> bool | Fails:
    ratios = list(takewhile(lambda ratio: ratio <= nearest, (1 - Fraction(1, 10**k) for k in count(1))))
    games = [{"r": r, "s": (1 + ratio) / 2, "h": 1, "lambda0": ratio, "lambda1": 1, "N": players} for ratio in ratios]
    short = [_below(*_cutoffs(game)[:2]) for game in games]
    return not all(short) or Fails({"ratios at which p̂ is surely above p_N*": f"all {len(ratios)}"})


def _efficient_in_the_limit(impatience: Fraction, players: int) -> bool | Fails:
    def scaled_exponent(team: int) -> Fraction:
        return certified_root(lambda x: x + (-x).expm1() - ball(impatience / team), 0, 1 + impatience, 20).value

    rates = {"r": impatience, "lambda0": _NEARLY_ONE, "lambda1": 1}
    game = {**rates, "s": (1 + _NEARLY_ONE) / 2, "h": 1, "N": players}
    return _efficient(game) == (1 / scaled_exponent(players) - 1 / scaled_exponent(1) > 1) or _shown(game)


def _reaches_single_agent_iff_conclusive(game: Params) -> bool | Fails:
    _, p_hat, alone = _cutoffs(game)
    return (_below(p_hat, alone) if game["lambda0"] else p_hat == alone) or _shown(game)


def _derived(id: str, place: str, what: str, name: str, derive: Callable[[], sp.Expr]) -> Entry:
    def in_symbols() -> sp.Expr:
        after = derived.jumped(derived.p)
        values = {derived.V_N(after, derived.p): sp.Symbol("V"), derived.V_1(after): sp.Symbol("U")}
        return derive().xreplace({derived.p_hat: derived.p}).xreplace(values)

    return same_as_derived(
        f"hkr-derived-{id}", place, what, Path(__file__).with_name("slides.claims"), name, in_symbols
    )


def _slope(expansion: Callable[[], Any]) -> Callable[[], sp.Expr]:
    return lambda: expansion().result.right.diff(derived.period)


ENTRIES = [
    unchecked(
        "hkr-markov-index",
        "Markov Strategies",
        "A Markov strategy is indexed by t = Δ, 2Δ, …",
        "It is a definition. As transcribed it leaves out t = 0, which every other strategy has.",
    ),
    _derived(
        "jump", "A Bound on Experimentation", "The belief after a success", "j", lambda: derived.jump().result.right
    ),
    _derived("risky", "A Bound on Experimentation", "The gain from R", "R", _slope(derived.risky_expansion)),
    _derived("safe", "A Bound on Experimentation", "The gain from S", "S", _slope(derived.safe_expansion)),
    _derived("cutoff", "Upper Bound", "The efficient cutoff", "P", lambda: derived.planner_cutoff().result.right),
    _derived(
        "slack",
        _TRADE_OFF,
        "The equation for p̂",
        "G",
        lambda: derived.p_hat_equation().result.left - derived.p_hat_equation().result.right,
    ),
    crosscheck(
        "hkr-closed-forms",
        "Lower Bound; Upper Bound; Trade-Off",
        "The exponents and the three cutoffs agree with a solver that does not use the HJB equation",
        lambda **game: solving.by_first_passage(game, solving.constants(game, 20)),
        [
            _games.TWO_PLAYERS,
            _games.TEN_PLAYERS,
            _games.EFFICIENT,
            _games.SMALL_NEWS,
            *_games.CONCLUSIVE,
            *_games.UNEVEN,
        ],
        method="first-passage sums",
    ),
    result("Trade-off (it holds from one belief p̂ on)"),
    lemma(
        "hkr-ic-implies",
        _TRADE_OFF,
        "Between p_N* and p_1*, the trade-off holds exactly from p̂ on",
        _holds_from_p_hat,
        {"game": _games.games(), "share": MIDDLING},
        examples=30,
        method=_BALLS,
        note="Above p_1* the inequality can fail again, so the equivalence needs that range.",
    ),
    lemma(
        "hkr-phat-unique",
        _TRADE_OFF,
        "The slack is negative below p_N*, changes sign at p̂, and is still positive at p_1*",
        _changes_sign,
        {"game": _games.games()},
        examples=30,
        method=_BALLS,
        note="With the slack's concavity, this makes p̂ the only root in the range.",
    ),
    result("Trade-off (p̂ = p_N* just if j(p_N*) ≤ p_1*), if λ0 > 0"),
    lemma(
        "hkr-iff-efficient",
        _TRADE_OFF,
        "p̂ = p_N* if and only if j(p_N*) ≤ p_1*",
        _efficient_iff_small_jump,
        {"game": _games.games()},
        examples=40,
        method=_BALLS,
    ),
    result("Conclusion (it is efficient if λ0 is close to λ1)"),
    instances(
        "hkr-small-news-printed",
        "Trade-Off; Concluding Remarks",
        "The limit is efficient once λ0 is close enough to λ1",
        _efficient_with_small_news,
        lambda: [{"r": Fraction(2), "players": 2, "nearest": _NEARLY_ONE}],
        method=_BALLS,
        erratum="result",
        trusts=("FLINT", "the derived equation for p̂", "hkr-never-efficient for the other ratios"),
        note="Small news is not enough: the players must also be patient. If r ≥ N λ1 the limit is inefficient "
        "at every λ0. The slides' formal condition, j(p_N*) ≤ p_1*, is right; only its gloss in words is not.",
    ),
    lemma(
        "hkr-small-news",
        "Trade-Off; Concluding Remarks",
        "With λ0 close to λ1, the limit is efficient if 1/x_N - 1/x_1 > 1 and not if it is below 1, "
        "where x_n - 1 + exp(-x_n) = r/(n λ1)",
        _efficient_in_the_limit,
        {"impatience": MIDDLING.map(lambda x: x / (1 - x)), "players": st.integers(2, 12)},
        examples=25,
        method=_BALLS,
    ),
    result("Trade-off (p̂ = p_1* just if λ0 = 0)"),
    lemma(
        "hkr-iff-conclusive",
        "Trade-Off; Construction of Equilibria",
        "p̂ = p_1* if and only if λ0 = 0",
        _reaches_single_agent_iff_conclusive,
        {"game": _games.games(st.one_of(SHARE, st.just(Fraction(0))))},
        examples=30,
        method=_BALLS,
    ),
]
