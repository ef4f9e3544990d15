import math
from fractions import Fraction as F
from functools import cache

import mpmath as mp
import pytest

from numeric.models.poisson_bandit import lattice, passage, planners, symmetric
from numeric.models.poisson_bandit.game import Game
from numeric.value import NotConverged
from proofs_check import registry
from proofs_check.inputs.parameters import read_parameters
from proofs_check.models.poisson_bandit import PRIMITIVES, closed_forms, solving
from proofs_check.models.poisson_bandit.discrete import game_of
from proofs_check.plots import figure
from proofs_check.records.errors import InputError
from proofs_check.records.verdict import Verdict
from proofs_check.solution import formula, solve
from symbolic.models import poisson_bandit as derived
from tests.worked_examples import plant, reference, value_of

ROWS = reference("poisson-bandit")
BASE, CONCLUSIVE = ROWS[0]["params"], ROWS[3]["params"]


@cache
def solved_row(number):
    return solve("poisson-bandit", ROWS[number - 1]["params"], 40)


@pytest.fixture
def without_extrapolation(monkeypatch):
    monkeypatch.setattr(solving, "by_extrapolation", lambda params, values: [])


@pytest.mark.parametrize("number", range(1, len(ROWS) + 1))
def test_reference_values(number):
    solution = solved_row(number)
    assert solution.verdict is Verdict.SUPPORTED
    for name, text in ROWS[number - 1]["values"].items():
        assert abs(F(solution.values[name]) / F(text) - 1) <= F(1, 10**38), name


@pytest.mark.parametrize("number", [1, 2, 3, 8])
def test_the_extrapolated_threshold_is_near_p_hat(number):
    [pair] = [pair for pair in solved_row(number).outcome.comparisons if "discrete" in pair.name]
    assert abs(pair.solver.value - F(ROWS[number - 1]["values"]["p_hat"])) < 1e-4


def test_a_thousand_digits_of_p_hat_solve_the_printed_trade_off():
    with mp.workdps(1030):
        low, h = mp.mpf("0.2"), mp.mpf("1.5")
        mu_1, mu_2 = (
            mp.findroot(lambda m, n=n: 1 / mp.mpf(n) + low - m * (1 - low) - low ** (m + 1), 1) for n in (1, 2)
        )

        def rate(p):
            return p + (1 - p) * low

        def value(p, q, mu):
            return rate(p) * h + (1 - rate(q) * h) * (1 - p) / (1 - q) * ((1 - p) * q / (p * (1 - q))) ** mu

        found = value_of("poisson-bandit.p_hat_equation", 1000, **BASE)
        p, alone = mp.mpf(found.numerator) / found.denominator, 7 * mu_1 / (12 * mu_1 + 5)
        j = p / rate(p)
        assert (
            abs(rate(p) * (2 * value(j, p, mu_2) - value(j, alone, mu_1) - 1) - (1 - rate(p) * h)) < mp.mpf(10) ** -999
        )


@pytest.mark.parametrize(
    "change",
    [
        {"lambda0": "1e-50"},
        {"lambda0": "0." + "9" * 50, "h": 1, "s": "0." + "9" * 50 + "5"},
        {"r": "1e40"},
        {"r": "1e-9"},
        {"N": 1},
        {"N": 10**9},
        {"s": "1.4" + "9" * 30},
    ],
)
def test_corners_keep_every_digit_and_agree(change, without_extrapolation):
    solution = solve("poisson-bandit", BASE | change, 60)
    assert solution.verdict is Verdict.SUPPORTED
    assert not solution.errors
    assert F(solution.values["p_N_star"]) <= F(solution.values["p_hat"]) <= F(solution.values["p_1_star"])


def test_incentives_lost_in_rounding_are_no_mismatch():
    solution = solve("poisson-bandit", BASE | {"r": "1e-40"})
    assert solution.verdict is not Verdict.MISMATCH
    assert any("rounding" in note for note in solution.outcome.notes)


def test_values_are_s_below_their_cutoffs():
    one_player = {name: value for name, value in BASE.items() if name != "N"}
    assert value_of("poisson-bandit.single_agent_value", **one_player, p="0.3") == 1
    assert value_of("poisson-bandit.value", **BASE, p="0.3", q="0.4") == 1


def test_the_two_expansions_meet_at_p_hat():
    at = BASE | {"p": ROWS[0]["values"]["p_hat"], "Delta": "0.01"}
    risky, safe = (value_of(f"poisson-bandit.{side}_expansion", **at) for side in ("risky", "safe"))
    assert risky == safe > 1


@pytest.mark.parametrize("name", registry.model("poisson-bandit").formulas)
def test_each_formula_has_steps(name):
    assert "align" in formula(f"poisson-bandit.{name}").latex(steps=True)


@pytest.mark.parametrize(("name", "spoilt"), [("planner_cutoff", "p_N_star"), ("p_hat_equation", "p_hat")])
def test_a_small_error_in_a_closed_form_is_a_mismatch(monkeypatch, without_extrapolation, name, spoilt):
    solved_row(1)
    plant(monkeypatch, derived, name, lambda right: right + right / 10**10)
    monkeypatch.setattr(closed_forms, "_compiled", cache(closed_forms._compiled.__wrapped__))
    solution = solve("poisson-bandit", BASE)
    assert solution.verdict is Verdict.MISMATCH
    assert spoilt in {pair.name for pair in solution.outcome.comparisons if not pair.agrees}


def test_layers_agree_with_a_search_of_the_tree_at_a_period_that_fits_no_row():
    game, period, start = Game(F(3), F(1), F(3, 2), F(1, 5), F(1), 2), 0.37, 0.6
    discount = math.exp(-3 * period)

    @cache
    def value(periods, successes):
        if periods > 20:
            return 0
        odds = start / (1 - start) * 5**successes * math.exp(-0.8 * period * periods)
        p = odds / (1 + odds)
        chances = [
            sum(w * math.exp(-m) * m**n for w, m in ((p, period), (1 - p, period / 5))) / math.factorial(n)
            for n in range(10)
        ]
        onward = sum(chance * value(periods + 1, successes + n) for n, chance in enumerate(chances))
        return max(0, (1 - discount) * (1.2 * p - 0.7) + discount * onward)

    anchor = game.position(start)
    found = planners.single_agent(lattice.Lattice(game, period), anchor)
    assert found.value()[found.index(anchor)] == pytest.approx(value(0, 0), abs=1e-8)
    assert value(0, 0) > 0


def test_a_policy_that_changes_one_point_at_a_time_settles_cheaply():
    game = Game(F("0.069"), F("0.61"), F(1), F("0.012"), F(1), 100)
    found = symmetric.extremes(lattice.Lattice(game, symmetric.aligned_period(game, 4), 1e-5, budget=4_000_000), 0)
    assert (found.best >= found.worst - 1e-9)[found.safe | found.risky].all()


def test_payoffs_at_one_period_are_in_order(without_extrapolation):
    solution = solve("poisson-bandit", BASE | {"Delta": "0.02", "p": "0.5"})
    payoffs = [float(solution[name]) for name in ("W_1", "W_worst", "W_best", "W_planner", "V_N_star")]
    assert payoffs == sorted(payoffs)
    assert float(solution["p_tilde_Delta"]) == pytest.approx(0.44856 + 0.21 * 0.02, abs=2e-4)


def test_a_belief_with_no_pure_equilibrium_is_reported(without_extrapolation):
    solution = solve("poisson-bandit", CONCLUSIVE | {"Delta": "0.2", "p": "0.3646"})
    assert any("No pure strongly symmetric equilibrium" in note for note in solution.outcome.notes)
    assert "W_best" not in solution.values
    assert float(solution["p_tilde_Delta"]) == pytest.approx(0.374487, abs=5e-6)


@pytest.mark.parametrize(("selection", "payoff"), [("smallest", 1.0051417), ("largest", 1.0327451)])
def test_three_markov_equilibria(without_extrapolation, selection, payoff):
    solution = solve("poisson-bandit", CONCLUSIVE | {"Delta": "0.1", "p": "0.36097", "selection": selection})
    assert [float(solution[f"kappa_{n}"]) for n in (1, 2, 3)] == pytest.approx([0.0185132, 0.9334105, 1], abs=1e-7)
    assert float(solution["W_markov"]) == pytest.approx(payoff, abs=1e-7)


@pytest.mark.parametrize(
    ("p_low", "p_high", "verdict"),
    [
        ("0.452", "0.9", "an equilibrium"),
        ("0.4487", "0.7", "not an equilibrium"),
        ("0.452", "0.999", "not an equilibrium"),
    ],
)
def test_the_automaton(without_extrapolation, p_low, p_high, verdict):
    assert solve("poisson-bandit", BASE | {"Delta": "0.0063", "p_low": p_low, "p_high": p_high})["automaton"] == verdict


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"r": 0}, "r > 0"),
        ({"s": 0}, "s > 0"),
        ({"lambda0": 1}, "lambda1 > lambda0 >= 0"),
        ({"h": 1}, "lambda1 h > s > lambda0 h"),
        ({"N": 0}, "N >= 1"),
        ({"Delta": 0}, "Delta > 0"),
        ({"p": 1}, "0 < p < 1"),
        ({"Delta": 1, "p_low": "0.5", "p_high": "0.4"}, "p_low < p_high"),
        ({"p_low": "0.5"}, "needs all of Delta"),
        ({"Delta": 1, "N": 1}, "N >= 2"),
        ({"selection": "least"}, "smallest, largest"),
    ],
)
def test_a_broken_assumption_is_named(change, message):
    with pytest.raises(InputError, match=message):
        solve("poisson-bandit", BASE | change)


@pytest.mark.parametrize(("period", "remedy"), [("1e-9", "raise Delta"), ("1e5", "lower Delta")])
def test_a_period_past_the_limits_raises(period, remedy):
    with pytest.raises(NotConverged, match=remedy):
        solve("poisson-bandit", BASE | {"Delta": period})


def test_solvers_that_run_out_of_budget_raise(monkeypatch):
    game = game_of(read_parameters(PRIMITIVES, BASE))
    with pytest.raises(NotConverged, match="did not settle"):
        symmetric.threshold(lattice.Lattice(game, 0.01, budget=10_000))
    with pytest.raises(NotConverged, match="too large"):
        symmetric.limit(game, work=100)
    monkeypatch.setattr(passage, "MAX_TERMS", 10)
    with pytest.raises(NotConverged, match="terms"):
        passage.thresholds(game)


def test_the_figure_shows_thresholds_that_fall_to_p_hat():
    p_hat, thresholds, _ = figure("bandit-values", N=2).axes[1].lines
    assert p_hat.get_ydata()[0] == pytest.approx(0.448559)
    assert (thresholds.get_ydata() - 0.448559) / thresholds.get_xdata() == pytest.approx(0.21, abs=0.005)
