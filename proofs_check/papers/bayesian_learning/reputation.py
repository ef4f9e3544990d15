"""The reputation bound with an explicit k, against an adversary who picks the rational type's play."""

from __future__ import annotations

from dataclasses import asdict, replace
from fractions import Fraction
from math import inf, log
from pathlib import Path
from typing import Any

from hypothesis import strategies as st

from numeric.models.bayes.divergence import Law, divergence
from numeric.models.bayes.reputation import Reputation
from proofs_check.catalogue import AtMost, Fails, instances, lemma, result, unchecked
from proofs_check.models.closed_form import evaluate_exactly
from proofs_check.papers.bayesian_learning._examples import law, laws
from proofs_check.papers.printed import same_as_derived
from proofs_check.papers.strategies import MIDDLING
from proofs_check.solution import formula
from symbolic.models import bayes as derived

PRODUCT_CHOICE = Reputation(((2, 0), (3, 1)), ((3, 2), (0, 1)), law(1, 0))
_PAYOFFS = st.lists(st.permutations(range(3)), min_size=2, max_size=2)
_GAMES = st.one_of(
    st.builds(Reputation, st.just(PRODUCT_CHOICE.long_run), st.just(PRODUCT_CHOICE.short_run), laws(2, least=0)),
    st.builds(Reputation, _PAYOFFS, _PAYOFFS, laws(2, least=0)),
)


def _pooling_has_no_bad_period(**primitives: Any) -> bool | Fails:
    """With "bad" as printed: a reply in B_ε, which holds the best replies to the commitment itself."""
    game = Reputation(**primitives)
    replies = game.best_replies(game.commitment)
    return not replies or Fails({"replies under pooling, all in B_ε": replies})


def _near_forecasts_are_good(game: Reputation, forecast: Law) -> bool:
    good = set(game.best_replies(forecast)) <= set(game.best_replies(game.commitment))
    return game.margin > 0 and (good or game.distance(forecast) >= game.margin)


def _bad_periods(game: Reputation, prior: Fraction, periods: int) -> Fraction:
    return game.worst_total(
        lambda forecast: Fraction(game.distance(forecast) >= game.margin), prior, Fraction(1), periods
    )


def _horizon(game: Reputation) -> int:
    """Beliefs branch only under a mixed commitment."""
    return 7 if max(game.commitment) == 1 else 3


def _few_bad_periods(game: Reputation, prior: Fraction) -> tuple[AtMost, AtMost]:
    """A short horizon cannot near the bound for a mixed commitment, so that is set beside the count that implies it.

    Each bad period spends its forecast's divergence from the commitment, out of a total of -ln μ.
    """
    bound, affordable = game.bad_period_bound(prior), 0.0
    if max(game.commitment) < 1:
        nearest = (game.commitment[0] + side * game.margin for side in (-1, 1))
        costs = (float(divergence(game.commitment, (p, 1 - p))) for p in nearest if 0 < p < 1)
        affordable = -log(prior) / min(costs, default=inf)
    return AtMost(_bad_periods(game, prior, _horizon(game)), bound), AtMost(affordable, bound)


def _bound_is_attained(prior: Fraction) -> bool | Fails:
    [real] = formula("bayes.bad_periods").evaluate(mu=prior, eta=PRODUCT_CHOICE.margin).values.values()
    worst = _bad_periods(PRODUCT_CHOICE, prior, 8)
    return worst == PRODUCT_CHOICE.bad_period_bound(prior) == int(Fraction(real)) or Fails({"bad periods": worst})


def _earns_the_bound(game: Reputation, prior: Fraction, discount: Fraction) -> AtMost:
    high, low = game.payoff(game.commitment), min(map(min, game.long_run))
    lost = game.worst_total(lambda forecast: high - game.payoff(forecast), prior, discount, _horizon(game))
    # No more periods can be bad than are played, which sharpens the bound and keeps its power small.
    k = min(game.bad_period_bound(prior), _horizon(game))
    values: dict[Any, Any] = {derived.delta: discount, derived.k: k, derived.high: high, derived.low: low}
    earned, bound = high - (1 - discount) * lost, evaluate_exactly(derived.reputation_bound().result.right, values)
    return AtMost(high - earned, high - bound)


_OUTLINE, _THEOREM = "Reputation effects, outline of proof", "Theorem (Fudenberg and Levine)"
_ATTAINED = {"game": PRODUCT_CHOICE, "prior": Fraction(1, 10)}
_ADVERSARY = "exact dynamic programming against an adversary"

ENTRIES = [
    unchecked(
        "nash-exists",
        "Reputation effects",
        "The reputation game has a Nash equilibrium",
        "It rests on a fixed-point theorem for a game of infinite horizon.",
    ),
    result("Theorem (Fudenberg and Levine)"),
    instances(
        "bad-period-def-printed",
        _OUTLINE,
        "A period is bad if the reply is in B_ε, and pooling has no bad period",
        _pooling_has_no_bad_period,
        lambda: [asdict(PRODUCT_CHOICE)],
        covers="step",
        erratum="typo",
        trusts=("exact fractions", "numeric.models.bayes.reputation"),
        note="Bad must mean a reply outside B_ε. The transcription may have lost a stroke through the ∈.",
    ),
    lemma(
        "bad-period-def",
        _OUTLINE,
        "Within some η > 0 of the commitment, each best reply is one to the commitment",
        _near_forecasts_are_good,
        {"game": _GAMES, "forecast": laws(2, least=0)},
    ),
    lemma(
        "few-bad-periods",
        _OUTLINE,
        "The mean number of bad periods is at most k",
        _few_bad_periods,
        {"game": _GAMES, "prior": MIDDLING},
        examples=25,
        method=_ADVERSARY,
        note="k is ln μ / ln(1 - η) rounded down for a pure commitment, and -ln μ / (2η²) rounded up otherwise.",
        hard=lambda: [_ATTAINED, {**_ATTAINED, "game": replace(PRODUCT_CHOICE, commitment=law("11/20", "9/20"))}],
    ),
    instances(
        "few-bad-periods-tight",
        _OUTLINE,
        "In the product-choice game, some forecasts make exactly k periods bad",
        _bound_is_attained,
        lambda: ({"prior": Fraction(1, n)} for n in (3, 10, 16, 100)),
        method=_ADVERSARY,
    ),
    lemma(
        "reputation-bound-games",
        _THEOREM,
        "Imitating the commitment type earns at least δ^k u* + (1 - δ^k) u_min",
        _earns_the_bound,
        {"game": _GAMES, "prior": MIDDLING, "discount": MIDDLING},
        examples=25,
        method=_ADVERSARY,
        hard=lambda: [{**_ATTAINED, "discount": Fraction(9, 10)}],
    ),
    same_as_derived(
        "reputation-bound-derived",
        _THEOREM,
        "The payoff after k bad periods",
        Path(__file__).with_name("slides.claims"),
        "W",
        lambda: derived.reputation_bound().result.right,
    ),
]
