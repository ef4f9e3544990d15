from fractions import Fraction as F
from math import prod
from random import Random

import pytest
from sympy import Rational

from numeric.models.case_based.chain import Chain
from numeric.models.case_based.game import Game
from proofs_check.models.case_based import CHICKEN, DILEMMA
from proofs_check.papers.case_based_reasoning._games import AGREEMENT, ordinal_games, parameters
from proofs_check.records.errors import InputError
from proofs_check.records.verdict import Verdict
from proofs_check.solution import solve
from symbolic.models import case_based as derived
from tests.planted_faults import wrap
from tests.worked_examples import assert_all_digits, assert_matches, plant, reference, value_of

BASE = parameters(CHICKEN) | {"epsilon": "1/100"}


def distinct(*sizes):
    return parameters([[n] * len(sizes) for n in range(prod(sizes))], sizes=sizes)


@pytest.mark.parametrize("case", reference("case-based"))
def test_reference_values(case):
    assert_matches("case-based", case)


@pytest.mark.parametrize("seed", range(30))
def test_the_routes_agree_on_games_with_ties_and_perceptions(seed):
    random = Random(seed)
    sizes = random.choice([(2, 2), (2, 2), (2, 3), (2, 2, 2), (1, 3), (3,), (2, 1, 2)])
    payoffs = [[random.randint(-1, 1) for _ in sizes] for _ in range(prod(sizes))]
    seen = random.choice(["none", "own", ["others", "none"], AGREEMENT]) if sizes == (2, 2) else "none"
    epsilon = random.choice([1, "1/2", "1e-6", "1e-20"])
    found = assert_all_digits("case-based", parameters(payoffs, seen, sizes) | {"epsilon": epsilon}, 100)
    for kind in ("limit", "eps"):
        assert sum(value for name, value in found.numbers.items() if name.startswith(kind)) == 1


def test_a_private_perception_moves_the_limit():
    payoffs = ((2, 3), (4, 4), (1, 1), (3, 2))
    found = solve("case-based", parameters(payoffs, ["others", "none"]))
    assert [found[f"limit_{name}"] for name in ("C_C", "C_D", "D_D")] == [F(1, 8), F(13, 16), F(1, 16)]
    assert solve("case-based", parameters(payoffs))["limit_C_D"] == 1


def test_each_player_seeing_the_other_halves_cooperation():
    found = solve("case-based", parameters(DILEMMA, "others") | {"epsilon": "0.1"}, 5)
    assert (found["n_recurrent_states"], found.values["eps_C_C"]) == (340, "0.012806")


def test_a_common_perception_two_periods_deep_changes_nothing():
    deep = solve("case-based", BASE | {"perceptions": {"C, C; C, D": "betrayed", "*": "not"}})
    assert deep.verdict is Verdict.SUPPORTED
    assert deep["eps_C_C"] == solve("case-based", BASE)["eps_C_C"]


def test_only_the_order_of_payoffs_matters_and_it_is_read_exactly():
    close = parameters([[1 + F(paid, 10**40) for paid in pair] for pair in CHICKEN])
    assert solve("case-based", BASE | close).values == solve("case-based", BASE).values


def test_formulas_match_the_reference_values():
    for name, case in zip(("dilemma", "stag_hunt", "chicken"), reference("case-based"), strict=False):
        assert value_of(f"case-based.{name}_cooperation", 40, epsilon="0.01") == F(case["values"]["eps_C_C"])


def test_there_are_726_ordinal_games():
    assert len(ordinal_games()) == 726


def test_a_tiny_error_in_the_closed_form_is_a_mismatch(monkeypatch):
    plant(monkeypatch, derived, "outcome", lambda right: right + Rational(1, 10**50))
    assert solve("case-based", BASE).verdict is Verdict.MISMATCH


@pytest.mark.parametrize(
    "fault",
    [
        wrap(Game, "favourites", lambda right, *args: tuple(best[:1] for best in right(*args))),
        wrap(Game, "chances", lambda right, game, best, epsilon: right(game, best, epsilon / 2)),
        wrap(Chain, "limit", lambda right, chain: chain.law(F(1, 10**6))),
    ],
)
def test_a_wrong_rule_in_the_exact_chain_is_a_mismatch(monkeypatch, fault):
    fault(monkeypatch)
    payoffs = ((1, 1), (2, 2), (1, 0), (2, 2), (1, 2), (3, 1))
    assert solve("case-based", BASE | parameters(payoffs, sizes=(2, 3))).verdict is Verdict.MISMATCH


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"epsilon": 0}, "0 < epsilon <= 1"),
        ({"epsilon": 2}, "0 < epsilon <= 1"),
        ({"actions": [["C", "C"], ["C", "D"]]}, "different names"),
        ({"actions": [["C,", "D"], ["C", "D"]]}, "cannot name an action"),
        ({"payoffs": [1, 2]}, "table from profiles"),
        ({"payoffs": {"C,C": [1, 1]}}, "give an entry for 'C,D'"),
        ({"payoffs": BASE["payoffs"] | {"C,X": [1, 1]}}, "does not fit"),
        ({"payoffs": BASE["payoffs"] | {"C, C": [1, 1]}}, "given twice"),
        ({"payoffs": BASE["payoffs"] | {"C,C": [1]}}, "each of the 2 players"),
        ({"perceptions": "other"}, "Did you mean others"),
        ({"perceptions": ["own"]}, "each of the 2 players"),
        ({"perceptions": {"C,C": 1}}, "give an entry"),
        ({"perceptions": {";".join(["C,C"] * 30): 1}}, "256 histories"),
        ({"actions": [["C", "D"]] * 40}, "6 players"),
        ({"perceptions": "profile"}, "100,000 states"),
        (distinct(2, 2, 3), "1,000 recurrent states"),
        (distinct(3, 3) | {"epsilon": "1e-500"}, "27 digits"),
    ],
)
def test_an_error_names_the_broken_assumption_or_limit(change, message):
    with pytest.raises(InputError, match=message):
        solve("case-based", BASE | change)
