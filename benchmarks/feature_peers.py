"""What a user of SymPy or mpmath would write for the same answers as `feature_claims`. None shows a side condition."""

import mpmath
import sympy as sp
from sympy import stats

a, b, x = sp.symbols("a b x", positive=True)


def _names(stem: str, n: int) -> tuple[sp.Symbol, ...]:
    return sp.symbols(f"{stem}1:{n + 1}", positive=True)


def signals(n: int, k: int) -> None:
    precisions, prior = _names("b", n), sp.Rational(1, k)
    covariance, shared = sp.diag(*(1 / one for one in precisions)) + prior * sp.ones(n), prior * sp.ones(n, 1)
    assert sp.cancel(prior - shared.dot(covariance.inv() * shared) - 1 / (k + sum(precisions))) == 0


def portfolio(n: int, k: int) -> None:
    weights = _names("w", n)
    total = sum(weight * stats.Exponential(f"R{i}", k) for i, weight in enumerate(weights))
    assert sp.expand(stats.variance(total) - sum(weight**2 for weight in weights) / k**2) == 0


def logit(n: int, k: int) -> None:
    prices = _names("p", n)
    shares = [sp.exp(-k * price) / (1 + sum(sp.exp(-k * other) for other in prices)) for price in prices]
    pairs = ((i, j) for i in range(n) for j in range(n) if i != j)
    assert all(sp.expand(shares[i].diff(prices[j]) - k * shares[i] * shares[j]) == 0 for i, j in pairs)


def cournot(n: int, k: int) -> None:
    outputs, costs = _names("q", n), _names("c", n)
    slopes = [((a - k * sum(outputs) - cost) * own).diff(own) for own, cost in zip(outputs, costs, strict=True)]
    assert sp.expand(sp.solve(slopes, outputs)[outputs[0]] * k * (n + 1) - a - sum(costs) + (n + 1) * costs[0]) == 0


def determinant(n: int, k: int) -> None:
    own = _names("a", n)
    found = (sp.diag(*own) + k * b * sp.ones(n)).det("domain-ge")
    assert sp.expand(found - sp.prod(own) * (1 + sum(k * b / one for one in own))) == 0


def remainder(n: int, k: int) -> None:
    terms = sum((-1) ** (i + 1) * (k * x) ** i / i for i in range(1, n + 1))
    assert sp.series(sp.log(1 + k * x), x, 0, n + 1).removeO() == terms


def system(n: int, k: int) -> None:
    prices, levels = sp.symbols(f"p1:{n + 1}"), _names("a", n)
    found = sp.solve([k * prices[i] - b * prices[(i + 1) % n] - levels[i] for i in range(n)], prices)
    assert len([sp.factor(value) for value in found.values()]) == n


def integral(n: int, k: int) -> None:
    with mpmath.workdps(n + 5):
        assert mpmath.quad(lambda z: mpmath.exp(-z * z) / (k + z), [0, 1]) > 0
