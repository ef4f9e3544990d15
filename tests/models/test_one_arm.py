from fractions import Fraction as F

import mpmath as mp
import numpy as np
import pytest

from numeric.models.one_arm import equilibrium, large_games, payoffs, simulation, walk
from numeric.models.one_arm.game import Game
from numeric.value import NotConverged
from proofs_check import registry
from proofs_check.plots import figure
from proofs_check.records.errors import InputError
from proofs_check.records.verdict import Verdict
from proofs_check.solution import formula, solve
from symbolic.models import one_arm as derived
from tests.worked_examples import plant, reference, value_of

ROWS = reference("one-arm")
PATIENT, SHARP = ROWS[0]["params"], ROWS[1]["params"]


def game(params, **more):
    return Game.of(**{name: F(value) for name, value in (params | more).items()})


@pytest.mark.parametrize("row", ROWS)
def test_reference_values(row):
    solution = solve("one-arm", row["params"], 40)
    assert solution.verdict is Verdict.SUPPORTED
    for name, text in row["values"].items():
        assert abs(F(solution.values[name]) - F(text)) <= F(row["tolerance"].get(name, F(text) / 10**38)), name
        # The reference has 12 decimals, so it also tests the error estimates.
        if name in row["tolerance"]:
            assert abs(solution[name].value - F(text)) <= solution[name].error + F(1, 10**12), name


def test_the_integral_for_the_one_player_cutoff_agrees_with_its_series():
    found = value_of("one-arm.one_player_cutoff", 150, delta="0.5", theta_high=1, theta_low=-1, sigma="0.5")
    with mp.workdps(170):
        odds = mp.exp(mp.fsum(mp.erfc(mp.sqrt(2 * n)) / (n * 2**n) for n in range(1, 150))) / 2
        assert abs(mp.mpf(found.numerator) / found.denominator - odds / (1 + odds)) < mp.mpf(10) ** -150


def test_bayes_formulas():
    normal = {"theta_high": 1, "theta_low": -1, "sigma": 2, "p0": "0.2"}
    assert value_of("one-arm.private_odds", **normal, payoffs=[1, 3, -2]) == pytest.approx(np.e / 4, rel=1e-15)
    status = {"chance_high": "0.1", "chance_low": "0.4"}
    assert value_of("one-arm.cutoff_after_exit", pi_star="0.2", **status) == F(1, 2)
    assert value_of("one-arm.posterior_odds", p="0.5", **status) == F(1, 4)


def test_a_critical_share_far_below_the_floats_keeps_its_digits():
    assert not formula("one-arm.critical_share").at(PATIENT | {"sigma": 200}, 40).errors
    with pytest.raises(NotConverged, match="exponent"):
        formula("one-arm.critical_share").at(PATIENT | {"sigma": "1e5"})


@pytest.mark.parametrize("name", registry.model("one-arm").formulas)
def test_each_formula_has_steps(name):
    assert "align" in formula(f"one-arm.{name}").latex(steps=True)


@pytest.mark.parametrize(
    ("name", "spoilt"), [("one_player_cutoff", "pi_star"), ("large_game_cutoff", "pi_c"), ("critical_share", "rho_c")]
)
def test_a_small_error_in_a_closed_form_is_a_mismatch(monkeypatch, name, spoilt):
    derived.critical_share()
    plant(monkeypatch, derived, name, lambda right: right * (10**10 + 1) / 10**10)
    assert [pair.name for pair in solve("one-arm", SHARP).outcome.comparisons if not pair.agrees] == [spoilt]


def test_a_prior_far_above_the_cutoffs_has_the_news_of_a_straight_fall():
    """The first exits are then 17 deviations a step away, and at their cutoff to within a small overshoot."""
    params = {"delta": "0.0009", "theta_high": 1, "theta_low": "-0.17", "sigma": "27.2", "p0": "0.75"}
    solution, fall = solve("one-arm", params), game(params).start
    assert "pi_dropped_1" not in solution.values
    overshoot = game(params).position(solution["pi_dropped_4"].value) - fall
    assert overshoot == pytest.approx(4 * game(params).payoffs.scale ** 2 / fall, rel=0.02)


def test_a_prior_just_below_the_one_player_cutoff_has_three_equilibria():
    solution = solve("one-arm", PATIENT | {"p0": "0.205"})
    assert float(solution["mixed_entry"]) == pytest.approx(0.435518, abs=1e-6)
    assert float(solution["entry_value"]) == pytest.approx(0.0650517, abs=1e-7)
    assert any("both leaving at once" in note for note in solution.outcome.notes)


@pytest.mark.parametrize("prior", ["0.36", "0.1"])
def test_no_cutoffs_are_given_where_nobody_enters(prior):
    assert set(solve("one-arm", SHARP | {"p0": prior}).values) == {"pi_star", "pi_c", "rho_c"}


def test_the_general_solver_holds_the_normal_answer_within_its_errors():
    solution = solve("one-arm", SHARP | {"sigma_low": "1.000000001"})
    for name, text in ROWS[1]["values"].items():
        if name.startswith("pi_") and name != "pi_c":
            assert abs(solution[name].value - F(text)) <= solution[name].error < 2e-3, name


@pytest.mark.parametrize(
    "family", [payoffs.Normal(1, -1, 1, 2), payoffs.Normal(1, -1, 2, 1), payoffs.Student(1, -1, 1, 1, 3)]
)
def test_a_step_with_no_monotone_ratio_has_the_simulated_law(family):
    ratios = np.diff(family.log_ratio(np.linspace(-9, 9, 50)))
    assert ratios.min() < 0 < ratios.max()
    levels = np.linspace(-3, 3, 13)
    for good in (True, False):
        mean, spread = family.state(good)
        steps = family.log_ratio(mean + spread * family.noise(np.random.default_rng(0), (100_000, 1)))
        assert family.below(levels, good) == pytest.approx((steps <= levels).mean(axis=0), abs=0.006)
        assert family.below(levels, good) + family.above(levels, good) == pytest.approx(1)


@pytest.mark.parametrize("family", [{"sigma_low": 2}, {"degrees": 3}])
def test_other_families_agree_with_simulated_play(family):
    assert solve("one-arm", SHARP | family | {"paths": 10_000}).verdict is Verdict.SUPPORTED


def test_a_cutoff_near_a_rounding_boundary_is_kept():
    assert float(solve("one-arm", PATIENT | {"sigma_low": 3})["pi_dropped_3"]) == pytest.approx(0.85, abs=3e-4)


def test_the_simulation_finds_the_deviation_from_bad_cutoffs():
    found = equilibrium.rough_equilibrium(game(SHARP), 6)
    trial = simulation.simulate(game(SHARP), simulation.Strategy(found.active + 2, found.dropped), 4000)
    assert "active cutoffs -0.6" in trial.profitable


@pytest.mark.parametrize(("exits", "least", "most"), [(300, 0, 1e-50), (450, 1 - 1e-12, 1)])
def test_a_large_game_herds_at_stage_two(exits, least, most):
    solution = solve("one-arm", SHARP | {"players": 1001, "exits": exits})
    assert float(solution["pi_stage_1_at_most"]) == pytest.approx(1 / 3, abs=1e-12)
    assert least <= float(solution["pi_stage_2_at_least"]) <= float(solution["pi_stage_2_at_most"]) <= most


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"delta": 1}, "0 < delta < 1"),
        ({"theta_low": 0}, "theta_low < 0 < theta_high"),
        ({"sigma": 0}, "sigma > 0"),
        ({"p0": 1}, "0 < p0 < 1"),
        ({"degrees": 1}, "degrees > 1"),
        ({"stages": 0}, "stages"),
        ({"exits": 3}, "needs a value for players"),
        ({"players": 3, "exits": 3}, "exits < players"),
        ({"players": 3, "p0": "0.1"}, "p0 > pi_star"),
    ],
)
def test_a_broken_assumption_is_named(change, message):
    with pytest.raises(InputError, match=message):
        solve("one-arm", SHARP | change)


def test_solvers_that_do_not_converge_raise(monkeypatch):
    with pytest.raises(NotConverged, match="horizon"):
        equilibrium.equilibrium(game(PATIENT, delta="0.9999", sigma=50), 6)
    with pytest.raises(NotConverged, match="grid"):
        walk.cutoff_alone(game(PATIENT, delta="0.999999999", sigma=10_000))
    with pytest.raises(NotConverged, match="players"):
        large_games.highest_first_cutoff(walk.Walk(game(SHARP), False), 0, 10**9)
    monkeypatch.setattr(equilibrium, "MAX_ROUNDS", 2)
    with pytest.raises(NotConverged, match="did not settle"):
        equilibrium.equilibrium(game(SHARP), 6)


def test_an_equilibrium_out_of_reach_leaves_the_closed_forms_and_a_note():
    solution = solve("one-arm", PATIENT | {"delta": "0.9999", "sigma": 50})
    assert solution.verdict is Verdict.SUPPORTED
    assert "pi_active_0" not in solution.values
    assert any("left out" in note and "horizon" in note for note in solution.outcome.notes)


def test_the_figure_ends_the_path_at_the_first_cutoff_that_it_meets():
    cutoffs, _, _, path, _ = (line.get_ydata() for line in figure("cutoffs", **SHARP).axes[0].lines)
    assert cutoffs[1] == pytest.approx(float(ROWS[1]["values"]["pi_active_1"]))
    assert list(path <= cutoffs[: len(path)]) == [False] * (len(path) - 1) + [True]


def test_a_patient_player_with_a_weak_signal_gets_nine_digits():
    params = {"delta": "0.97", "theta_high": "0.5", "theta_low": "-1.5", "sigma": 5, "p0": "0.7", "paths": 1000}
    assert solve("one-arm", params)["pi_active_6"].error < 1e-10
