"""A long sum is enclosed without taking each term."""

from fractions import Fraction

import mpmath
import pytest
from flint import arb

from numeric import kernel
from symbolic import tree as t
from tests.support import problem


def value(text, n, bits=64):
    expr = problem(f"integer n\nclaim {text} > 0").target.left
    return kernel.evaluate(expr, {t.Var("n", "integer"): Fraction(n)}, bits)


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        (r"\sum_{k=1}^n \frac{1}{k}", mpmath.harmonic),
        (r"\sum_{k=1}^n \ln k", lambda n: mpmath.loggamma(n + 1)),
        (r"\sum_{k=-5}^n k^3", lambda n: mpmath.mpf(n * (n + 1) // 2) ** 2 - 225),
        (r"\sum_{k=0}^n 0.999^k", lambda n: 1000 * (1 - mpmath.mpf("0.999") ** (n + 1))),
        (r"\sum_{k=1}^n |k - 500|", lambda n: mpmath.mpf(499 * 250 + (n - 500) * (n - 499) // 2)),
        (r"\prod_{k=1}^n (1 + 1/k)", lambda n: mpmath.mpf(n + 1)),
    ],
)
@pytest.mark.parametrize("n", [1001, 123_457, 10**9])
def test_the_ball_holds_the_sum_and_is_narrow(text, reference, n):
    with mpmath.workdps(40):
        exact = arb(str(reference(n)))
    found = value(text, n)
    assert found.overlaps(exact) and found.rad() < 1e-4 * exact


def test_alternating_terms_are_not_taken_for_smooth():
    assert value(r"\sum_{k=0}^n (-1)^k (k - 1500)", 2999) == -1500


@pytest.mark.parametrize("n", [3000, 10**9])
def test_one_undefined_term_leaves_no_value(n):
    with pytest.raises((kernel.Undefined, kernel.Unknown)):
        value(r"\sum_{k=1}^n \frac{1}{k - 1777}", n)


def test_a_higher_precision_gives_the_exact_sum():
    assert value(r"\sum_{k=1}^n k", 3000, bits=256) == 3000 * 3001 // 2
