from fractions import Fraction as F
from itertools import product
from math import inf, log

import numpy as np
import pytest

from benchmarks.berk_nash import attempt, random_problem
from numeric import kernel
from numeric.berk_nash import conditions
from numeric.berk_nash.completeness import is_complete
from numeric.berk_nash.divergence import closest_points, divergence, row_divergences
from numeric.berk_nash.floor import subdivided_floor
from numeric.berk_nash.problem import Profile
from numeric.berk_nash.solver import equilibria, one_equilibrium
from numeric.berk_nash.tape import Tape
from numeric.berk_nash.verify import GLOBAL_TOLERANCE, verify
from numeric.value import NotConverged
from proofs_check.claims_file import read_expression
from proofs_check.models.smdp import subjective_mdp
from proofs_check.models.smdp.examples import coin, investment, monopoly, untried_arm
from symbolic.tree import Var


def tossed(heads, formula, box=(0, 1)):
    return subjective_mdp(**coin(heads, []) | {"theta": {"p": box}, "model": {"*": {"toss": ["rest", formula]}}})


def gamble(theta, formula, safe, bet="1/4", watch="3/4"):
    """A coin's chance of winning depends on whether one bets on it, which the agent does not suspect."""
    return subjective_mdp(
        states=["lost", "won"],
        actions=["bet", "watch"],
        delta=0,
        transitions={"*": {"bet": ["rest", bet], "watch": ["rest", watch]}},
        payoffs={"*": {"bet": [0, 1], "watch": safe}},
        theta=theta,
        model={"*": {"*": ["rest", formula]}},
    )


def profile(problem, strategy, *belief):
    return Profile(tuple(strategy), tuple(problem.stationary_outcomes(strategy)[0]), belief)


def test_the_verifier_measures_each_condition_apart():
    problem = subjective_mdp(**monopoly())
    low = profile(problem, [1, 0, 1, 0], ((F(5, 7), F(1, 2)), F(1)))
    assert vars(verify(problem, low)) == {
        "optimality": F(8, 10) - F(5, 7),
        "belief": 0,
        "stationarity": 0,
        "belief_at_least": 0,
    }
    wrong = verify(problem, Profile(low.strategy, low.outcomes, (((F(1, 2), F(0)), F(1)),)))
    excess = 5 / 7 * log(10 / 7) + 2 / 7 * log(4 / 7)
    assert wrong.optimality == 0 and excess - 1e-9 < wrong.belief_at_least <= wrong.belief < excess + 1e-6
    assert verify(problem, Profile(low.strategy, (1, 0, 0, 0), low.belief)).stationarity == 1
    assert verify(problem, Profile(low.strategy, low.outcomes, (((F(0), F(0)), F(1)),))).belief_at_least == inf


@pytest.mark.parametrize(
    "strategy, outcomes, belief",
    [
        ((1, 1, 1, 0), (1, 0, 0, 0), (((0, 0), 1),)),
        ((1, 0, 1, 0), (2, 0, -1, 0), (((0, 0), 1),)),
        ((1, 0, 1, 0), (1, 0, 0, 0), (((0, 0), F(1, 2)),)),
        ((1, 0, 1, 0), (1, 0, 0, 0), (((0, 2), 1),)),
    ],
)
def test_the_verifier_refuses_what_is_not_a_profile(strategy, outcomes, belief):
    with pytest.raises(ValueError):
        verify(subjective_mdp(**monopoly()), Profile(strategy, outcomes, belief))


def test_a_local_minimum_is_not_taken_for_a_global_one():
    # The model's chance of heads has a low peak at p = 0 and its highest at p = 1.
    problem = tossed(F(9, 10), "1/10 + (p - 2/5)^2")
    local, best = (verify(problem, profile(problem, [1, 1], ((F(p),), F(1)))) for p in (0, 1))
    assert local.belief_at_least > 0.4 and best.largest <= GLOBAL_TOLERANCE
    assert one_equilibrium(problem).profile.belief == (((1,), 1),)


def test_a_narrow_well_that_the_grid_misses_is_not_verified_away():
    problem = tossed(F(9, 10), r"1/2 + p/10 + \frac{3}{10} \exp(-10^{9} (p - 1/3)^2)")
    assert verify(problem, profile(problem, [1, 1], ((F(1),), F(1)))).belief > 0.1


@pytest.mark.parametrize("seed", [3, 4, 8, 14, 18])
def test_the_floor_is_below_the_divergence_and_near_its_minimum(seed):
    problem = subjective_mdp(**random_problem(seed)[1])
    outcomes = np.full(len(problem.pairs), F(1, len(problem.pairs)))
    places = np.array(list(product(np.linspace(0, 1, 61), repeat=problem.family.dimension)))
    least = (row_divergences(problem, problem.family.float_kernels(places)) @ outcomes.astype(float)).min()
    assert least - 0.01 <= subdivided_floor(problem, outcomes, least - 0.01) <= least
    assert subdivided_floor(problem, outcomes, least + 1e-6) <= least


@pytest.mark.parametrize(
    "text",
    [
        r"x y - (x - y)^2 + (x - 2)^3 / (1 + y^2) + (x + 1)^{-2}",
        r"\sqrt{x} + \sqrt[3]{y - 1/2} + x^{y} + e^{-x} \cdot \ln(x) + \log_2(1 + y)",
        r"\sin(9 x) \cdot \cos(7 y) + \tan(x) + \arctan(y) + \arcsin(x/2) + \arccos(y/2)",
        r"\sinh(x) - \cosh(2 y - 1) + \tanh(x - y)",
    ],
)
def test_enclosures_hold_the_kernels_values(text):
    variables, formula, random = (Var("x"), Var("y")), read_expression(text, "xy"), np.random.default_rng(0)
    points = random.uniform(0.2, 0.8, (70, 2))
    reach = 0.15 * random.random((70, 2)) * (np.arange(70) % 2)[:, None]
    lows, highs = Tape([formula], variables).enclose(points - reach, points + reach / 2)
    for point, low, high in zip(points, lows[:, 0], highs[:, 0], strict=True):
        value = kernel.evaluate(formula, dict(zip(variables, map(F, point), strict=True)), 200)
        assert (F(low) <= value <= F(high)) if isinstance(value, F) else (value > low and value < high)
    assert (highs - lows)[::2].max() < 1e-10


def test_ties_and_infinite_divergences_on_a_finite_set():
    problem, even = subjective_mdp(**coin(F(1, 2), [0, F(1, 4), F(3, 4), F(9, 10)])), [F(1, 2)] * 2
    assert closest_points(problem, even) == [1, 2]
    values = [float(divergence(problem, even, model)) for model in problem.family.kernels[:2]]
    assert values == [inf, pytest.approx(log(2) - log(3) / 2)]


def test_a_mixed_belief_on_a_finite_set():
    # Indifference needs a mean of 2/5, and the two points tie only if the actions are equally frequent.
    found = one_equilibrium(gamble([{"p": "1/4"}, {"p": "3/4"}], "p", "2/5"))
    assert found.profile.strategy == (F(1, 2),) * 4
    assert found.profile.belief == (((F(1, 4),), F(7, 10)), ((F(3, 4),), F(3, 10)))
    assert not found.exhaustive


@pytest.mark.parametrize("seed", [13, 18])
def test_a_mixed_belief_on_a_box(seed):
    assert attempt(seed) == ["verified", "mixed strategy", "mixed belief"]


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 4, 5, 6, 7, 14, 27, 132])
def test_random_regular_problems(seed):
    assert "verified" in attempt(seed)


def test_an_irrational_equilibrium_has_its_digits():
    found = one_equilibrium(gamble({"p": [0, 1]}, "p^2", "1/2"), digits=60)
    ((root,), _), strategy = found.profile.belief[0], found.profile.strategy
    assert strategy == (F(1, 2),) * 4 and found.error < F(1, 10**60)
    assert (root - found.error) ** 2 < F(1, 2) < (root + found.error) ** 2


def test_a_root_with_an_infinite_slope_at_the_edge():
    assert one_equilibrium(tossed(F(1, 10), r"1/2 + \sqrt{p}/4")).profile.belief == (((0,), 1),)
    assert one_equilibrium(tossed(F(1, 2), "p^{1/2}")).profile.belief == (((F(1, 4),), 1),)


def test_a_problem_that_is_not_regular_may_have_no_equilibrium():
    # Any betting rules out the point that makes it attractive; with no betting, that point fits best.
    problem = subjective_mdp(
        states=["lost", "won"],
        actions=["bet", "watch"],
        delta=0,
        transitions={"*": {"bet": ["1/2", "1/2"], "watch": ["1/4", "3/4"]}},
        payoffs={"*": {"bet": [0, 1], "watch": "3/4"}},
        model=[{"*": {"bet": [0, 1], "watch": ["1/4", "3/4"]}}, {"*": {"*": ["1/2", "1/2"]}}],
    )
    with pytest.raises(NotConverged, match="not regular"):
        one_equilibrium(problem)


def test_trembles_bind_and_their_limit_is_perfect():
    problem = subjective_mdp(**untried_arm())
    assert one_equilibrium(problem, tremble=F(1, 10)).profile.strategy == (F(1, 10), F(9, 10)) * 2
    listed = {found.profile.strategy: found.perfect for found in equilibria(problem)}
    assert listed == {(0, 1, 0, 1): True, (1, 0, 1, 0): False}


def test_an_unstable_equilibrium_between_two_stable_ones_is_found():
    problem = gamble({"p": [0, 1]}, "p", "2/5", bet="3/4", watch="1/4")
    found = [one.profile for one in equilibria(problem)]
    assert {one.strategy[0] for one in found} == {0, F(3, 10), 1}
    assert not is_complete(problem, [one for one in found if one.strategy[0] in (0, 1)])


@pytest.mark.parametrize("seed, shown", [(6, True), (15, True), (36, True), (1, False), (10, False), (20, False)])
def test_completeness_is_never_claimed_for_a_list_with_a_gap(seed, shown):
    problem = subjective_mdp(**random_problem(seed)[1])
    found = [one.profile for one in equilibria(problem)]
    assert is_complete(problem, found) == shown
    assert not is_complete(problem, [one for one in found if set(one.strategy) <= {0, 1}][shown:])


@pytest.mark.parametrize(
    "problem, expected",
    [
        (subjective_mdp(**monopoly()), (True, False, True, False, True)),
        (subjective_mdp(**untried_arm()), (True, True, True, False, True)),
        (subjective_mdp(**investment(F(1, 2))), (False, True, True, False, False)),
        (subjective_mdp(**coin(F(1, 2), [F(1, 4), F(3, 4)])), (True, False, False, False, True)),
        (subjective_mdp(**coin(F(1, 2), [F(1, 4), F(2, 3)])), (True, False, True, True, True)),
        (gamble([{"p": "1/4"}, {"p": "3/4"}], "p", 0), (True, False, False, False, True)),
        (tossed(F(1, 3), "p"), (True, True, True, True, True)),
        (tossed(F(1, 3), "p", ("1/2", 1)), (True, False, True, True, True)),
        (tossed(F(1, 2), "p^2/4"), (True, False, None, None, True)),
        (tossed(F(1, 2), "0"), (False, False, None, None, True)),
        (tossed(F(1, 2), r"(\sqrt{(2p - 1)^2} + 1 - 2p)/2"), (None, True, True, None, True)),
    ],
)
def test_the_papers_conditions(problem, expected):
    answers = (
        conditions.regular(problem),
        conditions.correctly_specified(problem),
        *conditions.identified(problem),
        conditions.full_communication(problem),
    )
    assert tuple(answer.holds for answer in answers) == expected
