from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

from numeric.mdp import MDP, solve, solve_exact
from numeric.value import NotConverged


def test_exact_values_and_every_optimal_action():
    # Staying pays 1 for ever, which ties with taking 10 once.
    solution = solve_exact([[1, 10, 3], [0]], [[[1, 0], [0, 1], [0, 1]], [[0, 1]]], Fraction(9, 10))
    assert solution.values == [10, 0]
    assert solution.action_values == [[10, 10, 3], [0]]
    assert solution.optimal == [[0, 1], [0]]


@pytest.mark.parametrize("discount", [0, 0.5, 0.95, 0.999])
@pytest.mark.parametrize("tolerance", [1, 1e-3, 1e-6])
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_the_error_bound_holds(discount, tolerance, form):
    random = np.random.default_rng(1)
    for _ in range(6):
        counts = random.integers(1, 6, 7)
        rows = random.multinomial(16, random.dirichlet(np.full(7, 0.2), counts.sum()))
        rewards, splits = random.integers(-9, 9, counts.sum()), counts.cumsum()[:-1]
        exact = solve_exact(
            np.split(rewards.astype(object), splits),
            np.split(rows.astype(object) * Fraction(1, 16), splits),
            Fraction(discount),
        )
        found = solve(MDP(rewards, form(rows / 16), np.repeat(range(7), counts), discount), tolerance)
        assert found.error <= tolerance
        for value, action, truth, worth in zip(
            found.values, found.policy, exact.values, exact.action_values, strict=True
        ):
            assert abs(Fraction(value) - truth) <= found.error
            assert truth - worth[action] <= 2 * found.error


def _slowly_mixing(kind, size, random):
    origins, rows = np.repeat(np.arange(size), 3), np.zeros((3 * size, size))
    if kind == "groups":
        return random.random(rows.shape) * np.where(origins[:, None] // 30 == np.arange(size) // 30, 1, 1e-8)
    for step in (-1, 0, 1):
        targets = (origins + step) % size if kind == "ring" else (origins + step).clip(0, size - 1)
        rows[np.arange(3 * size), targets] += random.random(3 * size)
    return rows


@pytest.mark.parametrize("kind", ["groups", "ring", "line"])
@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_slowly_mixing_chains(kind, form):
    size, discount, random = 150, 0.999, np.random.default_rng(2)
    rows, rewards = _slowly_mixing(kind, size, random), random.random(3 * size)
    rows /= rows.sum(axis=1, keepdims=True)
    found = solve(MDP(rewards, form(rows), np.repeat(range(size), 3), discount), 1e-6)
    pairs = 3 * np.arange(size) + found.policy
    values = np.linalg.solve(np.eye(size) - discount * rows[pairs], rewards[pairs])
    assert np.abs((rewards + discount * rows @ values).reshape(size, 3).max(axis=1) - values).max() < 1e-9
    assert np.abs(found.values - values).max() <= found.error + 1e-9


def test_tables_may_mark_infeasible_actions():
    found = solve(MDP.of_tables([[-np.inf, 1], [2, 0]], [[[1, 0], [0, 1]], [[0, 1], [1, 0]]], 0.5))
    assert found.policy.tolist() == [1, 0]
    assert found.values == pytest.approx([3, 4])


def test_a_tolerance_below_rounding_raises():
    with pytest.raises(NotConverged, match="solve_exact"):
        solve(MDP([1, 0.3], [[0.3, 0.7], [0.6, 0.4]], [0, 1], 0.999), 1e-16)


@pytest.mark.parametrize(
    "arguments",
    [
        ([1], [[1]], [0], 1),
        ([1], [[0.5]], [0], 0.5),
        ([np.nan], [[1]], [0], 0.5),
        ([1, 1], [[1, 0], [0, 1]], [0, 0], 0.5),
        ([1, 1], [[1, 0], [0, 1]], [1, 0], 0.5),
    ],
)
def test_what_is_not_an_mdp_is_refused(arguments):
    with pytest.raises(ValueError):
        MDP(*arguments)
