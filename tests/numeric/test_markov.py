from fractions import Fraction

import numpy as np
import pytest
from scipy import sparse

from numeric.markov import BLOCK, closed_classes, exact_stationary_laws, stationary_laws

HALF = Fraction(1, 2)
REDUCIBLE = [[0, 0, 1, 0], [HALF, 0, 0, HALF], [1, 0, 0, 0], [0, 0, 0, 1]]


def test_a_reducible_chain_has_a_law_for_each_closed_class():
    assert closed_classes(REDUCIBLE) == [[0, 2], [3]]
    assert exact_stationary_laws(REDUCIBLE) == [[HALF, 0, HALF, 0], [0, 0, 0, 1]]


@pytest.mark.parametrize("size", [1, 2, 7, 45])
@pytest.mark.parametrize("form", [np.array, sparse.csr_array, sparse.coo_matrix])
def test_floats_agree_with_exact_laws(size, form):
    random = np.random.default_rng(size)
    for _ in range(5):
        weights = random.integers(1, 9, (size, size)) * (random.random((size, size)) < 1.3 / size)
        weights += np.diag(weights.sum(axis=1) == 0)
        rows = [[Fraction(int(weight), int(row.sum())) for weight in row] for row in weights]
        expected = np.array(exact_stationary_laws(rows), dtype=float)
        np.testing.assert_allclose(stationary_laws(form(np.array(rows, dtype=float))), expected, rtol=1e-13)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_a_nearly_decomposable_chain_keeps_its_relative_accuracy(form):
    # Under symmetric weights, a state's probability is proportional to the sum of its row.
    size, random = 2 * BLOCK + 20, np.random.default_rng(0)
    weights = random.random((size, size)) * (random.random((size, size)) < 0.004) + np.eye(size, k=1)
    group = np.arange(size) // 50
    weights = (weights + weights.T) * np.where(group[:, None] == group, 10.0 ** (-3 * group)[:, None], 1e-40)
    sums = weights.sum(axis=1)
    np.testing.assert_allclose(stationary_laws(form(weights / sums[:, None])), [sums / sums.sum()], rtol=1e-12)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("order", [1, -1])
def test_probabilities_may_span_more_than_floats_do(form, order):
    size, up = 400, 0.001
    chain = up * np.eye(size, k=1) + (1 - up) * np.eye(size, k=-1)
    chain[0, 0], chain[-1, -1] = 1 - up, up
    law = stationary_laws(form(chain[::order, ::order]))[0][::order]
    ratio = up / (1 - up)
    np.testing.assert_allclose(law[:80], (1 - ratio) * ratio ** np.arange(80), rtol=1e-11)


@pytest.mark.parametrize("solver", [stationary_laws, exact_stationary_laws])
@pytest.mark.parametrize("rows", [[[HALF, 0], [0, 1]], [[2, -1], [0, 1]], [[HALF, HALF]]])
def test_what_is_not_a_chain_is_refused(solver, rows):
    with pytest.raises(ValueError):
        solver(rows)
