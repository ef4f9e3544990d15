"""Each rule on laws against SciPy's quadrature or an exact enumeration. The parameters stay letters until the end."""

from fractions import Fraction
from itertools import product
from math import cos, exp, inf, log, sqrt

import numpy as np
import pytest
from scipy import integrate, special, stats

from numeric.kernel.evaluator import Evaluator
from numeric.kernel.scalars import ball
from symbolic import tree as t
from symbolic.expand import expand_expression
from tests.support import claim

A, B, K = 1.5, 4.5, 0.75
VALUES = {t.Var("a"): Fraction(A), t.Var("b"): Fraction(B), t.Var("k"): Fraction(K), t.Var("n", "integer"): Fraction(7)}
CONTINUOUS = {
    "N(a, b)": stats.norm(A, sqrt(B)),
    "U[-a, b]": stats.uniform(-A, A + B),
    "U[0, 1]": stats.uniform(),
    "Exp(a)": stats.expon(scale=1 / A),
    "Beta(a, b)": stats.beta(A, B),
    "Pareto(k/2, b)": stats.pareto(B, scale=K / 2),
    "Gumbel(a, k)": stats.gumbel_r(A, K),
    "G on [0, 1]": stats.beta(3, 1),
}
DISCRETE = {
    "Bernoulli(k)": stats.bernoulli(K),
    "Binomial(4, k)": stats.binom(4, K),
    "Binomial(n, k)": stats.binom(7, K),
    "Poisson(a)": stats.poisson(A),
}
ANYWHERE = {
    "X": lambda x: x,
    "(X - k)^2": lambda x: (x - K) ** 2,
    r"\mathbf{1}\{X > k\}": lambda x: x > K,
    r"\max(X, k)": lambda x: max(x, K),
    r"\min(X, 1)^2 \mathbf{1}\{X > -k\}": lambda x: min(x, 1) ** 2 * (x > -K),
    r"X \exp(-k X) \mathbf{1}\{X \ge 1\}": lambda x: x * exp(-K * x) if x >= 1 else 0,
    r"\exp(-k X)": lambda x: exp(-K * x),
    r"\mathbf{1}\{a - b X \le -k\}": lambda x: A - B * x <= -K,
    r"\mathbf{1}\{X = 2\} + X \mathbf{1}\{X \ne 1\}": lambda x: (x == 2) + x * (x != 1),
}
SPECIAL = [
    ("N(a, b)", r"X^3 \mathbf{1}\{-k < X < b\}", lambda x: x**3 * (-K < x < B)),
    ("N(a, b)", r"X \exp(-k X^2)", lambda x: x * exp(-K * x**2)),
    ("N(a, b)", r"X \Phi(k X - 1)", lambda x: x * special.ndtr(K * x - 1)),
    ("N(a, b)", r"\phi(X - k)", lambda x: stats.norm.pdf(x - K)),
    ("N(a, b)", r"(b \exp(X))^k + a^X", lambda x: (B * exp(x)) ** K + A**x),
    ("N(a, b)", r"\cos(X)", cos),
    ("N(a, b)", r"\max(\exp(X) - a, 0)", lambda x: max(exp(x) - A, 0)),
    ("Exp(a)", r"\mathbf{1}\{k \ln(X) < -k\}", lambda x: log(x) < -1),
    ("Binomial(n, k)", r"X \mathbf{1}\{a < X \le b\}", lambda x: x * (A < x <= B)),
    ("Exp(a)", r"X^k \exp(-b X) + \sqrt{X}", lambda x: x**K * exp(-B * x) + sqrt(x)),
    ("Beta(a, b)", r"X^k (1 - X)^a + 1/X", lambda x: x**K * (1 - x) ** A + 1 / x),
    ("U[0, 1]", r"X^k (1 - X)^{b + 2}", lambda x: x**K * (1 - x) ** (B + 2)),
    ("Pareto(k/2, b)", r"X^a \mathbf{1}\{X > 1\} + 1/X", lambda x: x**A * (x > 1) + 1 / x),
    ("Poisson(a)", r"X^3 k^X", lambda x: x**3 * K**x),
    ("Binomial(n, k)", r"X^2 a^X", lambda x: x**2 * A**x),
]


def value(lines, formula):
    read = claim(f"real a, b, k\ninteger n\nconstant \\Phi, \\phi\nlet G(x) = x^3\n{lines}\nclaim {formula} = 0")
    written = expand_expression(read.statement.left, read.scope)
    # That G is a distribution function takes a proof, which the kernel does not give.
    bare = t.rewrite(written, lambda node: t.TRUE if isinstance(node, t.ForAll) else node)
    return float(ball(Evaluator(VALUES).value(bare)))


def mean(law, f, *cuts):
    if law in DISCRETE:
        return sum(f(x) * DISCRETE[law].pmf(x) for x in range(80))
    dist = CONTINUOUS[law]
    lower, upper = max(dist.support()[0], dist.ppf(1e-30) - 9), dist.support()[1]
    upper = 60 if upper == inf and "Pareto" not in law else upper
    points = [lower, *sorted(x for x in {-K, 0.5, K, 1, log(A), exp(-1), B, *cuts} if lower < x < upper), upper]
    return sum(integrate.quad(lambda x: f(x) * dist.pdf(x), *ends)[0] for ends in zip(points, points[1:], strict=False))


ALL = [(law, *pair) for law, pair in product([*CONTINUOUS, *DISCRETE], ANYWHERE.items())] + SPECIAL


@pytest.mark.parametrize(("law", "formula", "f"), ALL, ids=[f"{law} {formula}" for law, formula, _ in ALL])
def test_a_mean_under_one_law(law, formula, f):
    assert value(rf"random X \sim {law}", f"E[{formula}]") == pytest.approx(mean(law, f), rel=1e-5, abs=1e-9)


def on_a_grid(*dists):
    """Quasi-random draws, whose means are right to about three digits."""
    ranks = stats.qmc.Sobol(len(dists), seed=0).random_base2(17)
    return [dist.ppf(column) for dist, column in zip(dists, ranks.T, strict=True)]


OF_THREE = {
    r"E[\max(X, Y + k, Z)]": lambda x, y, z: np.maximum(np.maximum(x, y + K), z).mean(),
    r"\Pr(X + k > \max(Y, Z))": lambda x, y, z: (x + K > np.maximum(y, z)).mean(),
    r"E[X \mid X > Y + k]": lambda x, y, z: x[x > y + K].mean(),
    r"Cov(\min(X, Y), X Z)": lambda x, y, z: np.cov(np.minimum(x, y), x * z)[0, 1],
    r"Corr(X + Y, k X - Z)": lambda x, y, z: np.corrcoef(x + y, K * x - z)[0, 1],
}
CLOSED = [
    *product(["U[-a, b]", "Exp(a)", "G on [0, 1]", "Binomial(4, k)"], OF_THREE),
    *product(["N(a, b)"], list(OF_THREE)[2:]),
    *product(["Gumbel(a, k)"], list(OF_THREE)[:3]),
]


@pytest.mark.parametrize(("law", "formula"), [pair for pair in CLOSED if pair != ("G on [0, 1]", next(iter(OF_THREE)))])
def test_independent_draws(law, formula):
    found = value(f"random X, Y, Z \\sim {law}\nindependent X, Y, Z", formula)
    assert found == pytest.approx(OF_THREE[formula](*on_a_grid(*[(CONTINUOUS | DISCRETE)[law]] * 3)), rel=1e-2)


def test_a_slope_of_zero_leaves_a_mean_defined():
    x, noise = on_a_grid(CONTINUOUS["Exp(a)"], stats.norm())
    found = value("random X \\sim Exp(a)\nrandom Y \\sim N(4 k X/3, 1)", r"E[Y \mathbf{1}\{X - Y < 1\} \mid |Y| \le X]")
    assert found == pytest.approx(((x + noise) * (noise > -1))[abs(x + noise) <= x].mean(), rel=1e-2)


LIKELIHOODS = [
    ("N(a, b)", "N(k X, a)", "2", lambda x: stats.norm.pdf(2, K * x, sqrt(A))),
    ("N(a, b)", "U[X - 1, X + 2]", "2", lambda x: 0 < x < 3),
    ("N(a, b)", r"Bernoulli(\Phi(X))", "1", special.ndtr),
    ("U[-a, b]", "N(X, a)", "2", lambda x: stats.norm.pdf(2, x, sqrt(A))),
    ("U[0, 1]", "U[0, X]", "1/2", lambda x: (x > 0.5) / x),
    ("U[0, 1]", "Binomial(n, X)", "2", lambda x: x**2 * (1 - x) ** 5),
    ("Beta(a, b)", "Binomial(n, X)", "2", lambda x: x**2 * (1 - x) ** 5),
    ("Exp(a)", "Poisson(k X)", "3", lambda x: stats.poisson.pmf(3, K * x)),
    ("Exp(a)", "Exp(X)", "b", lambda x: x * exp(-B * x)),
    ("Bernoulli(k)", "N(X, 1 + X)", "a", lambda x: stats.norm.pdf(A, x, sqrt(1 + x))),
    ("Binomial(4, k)", "Poisson(1 + X)", "2", lambda x: stats.poisson.pmf(2, 1 + x)),
]


@pytest.mark.parametrize(("prior", "law", "seen", "likelihood"), LIKELIHOODS)
def test_bayes_rule(prior, law, seen, likelihood):
    total, first, second = (mean(prior, lambda x, k=k: x**k * likelihood(x), 0, 3) for k in range(3))
    lines = f"random X \\sim {prior}\nrandom S \\sim {law}"
    assert value(lines, f"E[X | S = {seen}]") == pytest.approx(first / total, rel=1e-5)
    assert value(lines, f"Var(X | S = {seen})") == pytest.approx(second / total - (first / total) ** 2, rel=1e-4)


@pytest.mark.parametrize(("first", "second"), [("N(a, b)", "Exp(a)"), ("U[-a, b]", "Exp(a)"), ("Exp(a)", "U[0, 1]")])
def test_given_a_weighted_sum(first, second):
    def weight(x):
        return CONTINUOUS[second].pdf((2 - K * x) / A)

    cuts = 2 / K, (2 - A) / K
    found = value(f"random X \\sim {first}\nrandom Y \\sim {second}\nindependent X, Y", "E[X | k X + a Y = 2]")
    assert found == pytest.approx(mean(first, lambda x: x * weight(x), *cuts) / mean(first, weight, *cuts), rel=1e-5)


def test_normal_updating_against_the_covariance_matrix():
    loadings, variances = np.array([[1, 0, 0], [1, K, 0], [A, -1, 1]]), np.diag([A, B, K])
    joint, means = loadings @ variances @ loadings.T, loadings @ [K, 0, B]
    gain = joint[0, 1:] @ np.linalg.inv(joint[1:, 1:])
    lines = "random X \\sim N(k, a)\nrandom Y \\sim N(0, b)\nrandom Z \\sim N(b, k)\nindependent X, Y, Z"
    given = "X + k Y = 1, a X - Y + Z = 2"
    assert value(lines, f"E[X | {given}]") == pytest.approx(means[0] + gain @ ([1, 2] - means[1:]))
    assert value(lines, f"Var(X | {given})") == pytest.approx(joint[0, 0] - gain @ joint[1:, 0])
