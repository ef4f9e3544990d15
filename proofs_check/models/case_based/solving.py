"""A game's exact long run, beside the one found by enumerating all states in floats."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from numeric.models.case_based.chain import Chain, TooManyStates
from numeric.models.case_based.enumeration import Enumeration
from numeric.models.case_based.game import Game, Profile
from numeric.value import Number
from proofs_check.models.case_based import check_assumptions
from proofs_check.models.case_based.reading import profile_names, read_game
from proofs_check.models.closed_form import evaluate_exactly
from proofs_check.models.model import Comparison, Params, SolvedModel
from proofs_check.records.errors import InputError

if TYPE_CHECKING:
    from symbolic.models.derivation import Derivation

MAX_RECURRENT_STATES = 1000
# Of states × players × digits in the denominator of ε, which is about the length of the exact law's fractions.
MAX_LAW_DIGITS = 30_000


def _chain(game: Game, epsilon: Fraction | None) -> Chain:
    try:
        chain = Chain.recurrent(game, MAX_RECURRENT_STATES)
    except TooManyStates:
        limit = f"{MAX_RECURRENT_STATES:,} recurrent states"
        raise InputError(f"the chain is too large: the limit is {limit}; use fewer actions or perceptions") from None
    digits = MAX_LAW_DIGITS // (len(chain.states) * len(game.sizes))
    if epsilon and epsilon.denominator >= 10**digits:
        raise InputError(f"epsilon is too long: in this game the limit is {digits} digits in its denominator")
    return chain


def _value(derivation: Derivation, epsilon: Fraction) -> Fraction:
    closed_form = derivation.result.right
    return evaluate_exactly(closed_form, dict.fromkeys(closed_form.free_symbols, epsilon))


def _closed_forms(game: Game, epsilon: Fraction) -> Iterator[tuple[Profile, Fraction]]:
    if game.sizes == (2, 2) and len(game.contexts) == 1:
        from symbolic.models import case_based as derived

        payoffs = tuple(tuple(game.payoffs[profile]) for profile in game.profiles)
        yield from ((profile, _value(derived.outcome(payoffs, profile), epsilon)) for profile in game.profiles)


def _notes(game: Game, limit: Mapping[Profile, Fraction], names: Mapping[Profile, str]) -> tuple[str, ...]:
    def listed(holds: Callable[[Profile], object]) -> str:
        return "; ".join(name for profile, name in names.items() if holds(profile))

    return (
        f"Stochastically stable outcomes: {listed(limit.get)}.",
        f"Individually rational outcomes: {listed(game.individually_rational)}.",
    )


def solve(params: Params, digits: int) -> SolvedModel:
    check_assumptions(params)
    game, names = read_game(params), profile_names(params["actions"], "_")
    if len(set(names.values())) < len(names):
        raise InputError("actions: two profiles would print under one name; take the underscores out")
    chain, enumeration = _chain(game, params["epsilon"]), Enumeration(game)
    values: dict[str, Number] = {"n_recurrent_states": len(chain.states)}
    comparisons = [Comparison("n_recurrent_states", len(chain.states), sum(map(len, enumeration.classes)))]
    noises = {"limit": Fraction(0)} | ({"eps": params["epsilon"]} if params["epsilon"] else {})
    laws = {kind: chain.outcomes(epsilon) for kind, epsilon in noises.items()}
    for kind, epsilon in noises.items():
        for profile, estimate in enumeration.outcomes(epsilon).items():
            values[f"{kind}_{names[profile]}"] = laws[kind][profile]
            comparisons.append(Comparison(f"{kind}_{names[profile]}", laws[kind][profile], estimate))
        for profile, closed_form in _closed_forms(game, epsilon):
            comparisons.append(Comparison(f"{kind}_{names[profile]}, derived", closed_form, laws[kind][profile]))
    method = "a second chain on all states, solved in floats; for a 2×2 game, also the law derived as a function of ε"
    return SolvedModel(
        values, tuple(comparisons), method, _notes(game, laws["limit"], profile_names(params["actions"]))
    )


def formula(derive: Callable[[], Derivation], params: Params, digits: int) -> Fraction:
    check_assumptions(params)
    return _value(derive(), params["epsilon"])
