from fractions import Fraction as F

import numpy as np

from numeric.bayesian_agent import BayesianAgent, simulate
from proofs_check.models.smdp import subjective_mdp
from proofs_check.models.smdp.examples import deferred_investment, untried_arm

ARM = subjective_mdp(**untried_arm() | {"delta": "9/10"})
POINTS = [(F(1, 4),), (F(3, 4),)]


def test_values_are_exact_when_learning_ends():
    problem = subjective_mdp(**deferred_investment(F(1, 10)))
    worth = BayesianAgent(problem, problem.family.points).prospects([F(1, 2)] * 2).pair_values
    assert [value.value for value in worth[:4]] == [F(1, 20), F(1, 20), F(1, 15), F(27, 500)]
    assert not any(value.error for value in worth)


def test_the_bounds_hold_the_value_of_a_one_armed_bandit():
    # The belief is a function of wins less losses, so value iteration on that count is an independent route.
    good = 1 / (1 + 3.0 ** -np.arange(-40, 41))
    win, values = 0.25 + good / 2, np.zeros(81)
    for _ in range(400):
        up, down = np.append(values[1:], values[-1]), np.append(values[0], values[:-1])
        values = np.maximum(0.5 + 0.9 * values, win * (1 + 0.9 * up) + (1 - win) * 0.9 * down)
    found = BayesianAgent(ARM, POINTS).prospects([F(3, 4), F(1, 4)], work=4000)
    assert abs(found.values[0].value - values[39]) <= found.values[0].error < 0.05
    assert found.experimentation[1].value > found.experimentation[1].error


def test_a_patient_agent_experiments_where_a_myopic_one_does_not():
    agent, doubtful = BayesianAgent(ARM, POINTS, exact=False), np.array([0.55, 0.45])
    myopic = BayesianAgent(subjective_mdp(**untried_arm() | {"delta": 0}), POINTS, exact=False)
    assert agent.policy(1)(0, doubtful) == [0, 1]
    assert myopic.policy()(0, doubtful) == [1, 0]


def test_a_path_follows_the_true_kernel_and_bayes_rule():
    agent = BayesianAgent(ARM, POINTS, exact=False)
    path = simulate(agent, [0.5, 0.5], lambda state, belief: [0, 1], 3000, seed=1)
    wins = path.states.sum()
    assert abs(wins / 3000 - 0.75) < 0.05 and (path.pairs[1:] == 2 * path.states[:-1] + 1).all()
    assert np.isclose(path.log_beliefs[-1, 0], -(2 * wins - 3000) * np.log(3))
