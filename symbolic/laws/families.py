"""The laws: where their parameters may lie, their supports, densities, distribution functions and quantiles."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import comb
from typing import Any

from symbolic import tree as t
from symbolic.laws.pieces import exp
from symbolic.laws.regions import INFINITIES
from symbolic.scope import POINT, Law
from symbolic.tree import INFINITY, ONE, ZERO, Expr, Statement, Var, compare

Laws = dict[Var, Law]
_MAX_LISTED = 24


def law_with(law: Law, values: Mapping[Any, Expr]) -> Law:
    return replace(law, parameters=tuple(t.substitute(part, values) for part in law.parameters))


def laws_with(laws: Laws, var: Var, value: Expr) -> Laws:
    """The laws of the other variables, once this one has a value."""
    return {other: law_with(law, {var: value}) for other, law in laws.items() if other != var}


def ancestry(variables: Iterable[Var], laws: Mapping[Var, Law]) -> Laws:
    """The laws of those of the variables that have one, and of all that those depend on."""
    pending = [var for var in variables if var in laws]
    for var in pending:
        pending += [other for other in t.variables_of(*laws[var].parameters) if other in laws and other not in pending]
    return {var: law for var, law in laws.items() if var in pending}


def leaves(laws: Laws) -> list[Var]:
    """The variables on which no law depends."""
    parents = t.variables_of(*(part for law in laws.values() for part in law.parameters))
    return [var for var in laws if var not in parents]


def is_discrete(law: Law) -> bool:
    return law.family in ("Bernoulli", "Binomial", "Poisson", "finite")


def allowed(law: Law) -> list[Statement]:
    """What its parameters must meet."""
    match law.family, law.parameters:
        case ("N" | "Gumbel", (_, spread)) | ("Exp" | "Poisson", (spread,)):
            return [compare(spread, ">")]
        case "Bernoulli", (p,):
            return [compare(p, ">="), compare(p, "<=", 1)]
        case "Binomial", (n, p):
            whole = [] if t.is_integer(n) else [t.IsInteger(n)]
            return [*whole, compare(n, ">="), compare(p, ">="), compare(p, "<=", 1)]
        case "Beta" | "Pareto", parameters:
            return [compare(part, ">") for part in parameters]
        case "finite", parameters:
            values, chances = parameters[::2], parameters[1::2]
            return [*map(compare, values, "<" * len(values), values[1:]), *(compare(p, ">") for p in chances)]  # type: ignore[arg-type]
    return [compare(law.parameters[0], "<", law.parameters[1])]


def ends(law: Law) -> tuple[Expr, Expr]:
    match law.family, law.parameters:
        case "N" | "Gumbel", _:
            return -INFINITY, INFINITY
        case "Exp" | "Poisson", _:
            return ZERO, INFINITY
        case "Bernoulli" | "Beta", _:
            return ZERO, ONE
        case "Binomial", (n, _):
            return ZERO, n
        case "Pareto", (least, _):
            return least, INFINITY
        case "finite", parameters:
            return parameters[0], parameters[-2]
    return law.parameters[0], law.parameters[1]


def support(law: Law, x: Expr, closed: bool = False) -> list[Statement]:
    """Bounds that hold almost surely."""
    lower, upper = ends(law)
    op: t.Op = "<=" if closed or is_discrete(law) else "<"
    return [compare(a, op, b) for a, b in ((lower, x), (x, upper)) if a not in INFINITIES and b not in INFINITIES]


def fills_its_support(law: Law) -> bool:
    """Whether it has a density that is positive throughout. A defined distribution function may have flat parts."""
    return not is_discrete(law) and law.family != "defined"


def outcomes(law: Law) -> list[tuple[Expr, Expr]] | None:
    """Each value with its probability, if there are few."""
    match law.family, law.parameters:
        case "Bernoulli", (p,):
            return [(ZERO, 1 - p), (ONE, p)]
        case "Binomial", (t.Num(size), p) if size.denominator == 1 and 0 <= size <= _MAX_LISTED:
            n = int(size)
            return [(t.as_expr(k), comb(n, k) * p**k * (1 - p) ** (n - k)) for k in range(n + 1)]
        case "finite", parameters:
            return list(zip(parameters[::2], parameters[1::2], strict=True))
    return None


def root(value: Expr) -> Expr:
    return ONE if value == ONE else t.Root(value)


def density(law: Law, x: Expr) -> Expr:
    """Inside the support. For a discrete law, the probability of a whole number."""
    match law.family, law.parameters:
        case "N", (mean, variance):
            return t.apply("phi", (x - mean) / root(variance)) / root(variance)
        case "U", (lower, upper):
            return 1 / (upper - lower)
        case "Exp", (rate,):
            return rate * exp(-rate * x)
        case "Binomial", (n, p):
            ways: Expr = t.apply("binom", n, x)
            if isinstance(x, t.Num) and t.is_integer(x) and 0 <= x.value <= _MAX_LISTED:
                ways = t.multiply(*((n - k) / (k + 1) for k in range(int(x.value))))
            return ways * p**x * (1 - p) ** (n - x)
        case "Poisson", (mean,):
            return exp(-mean) * mean**x / t.apply("factorial", x)
        case "Beta", (a, b):
            return (
                x ** (a - 1) * (1 - x) ** (b - 1) * t.apply("Gamma", a + b) / t.apply("Gamma", a) / t.apply("Gamma", b)
            )
        case "Pareto", (least, shape):
            return shape * least**shape * x ** (-shape - 1)
        case "Gumbel", (location, scale):
            return exp((location - x) / scale - exp((location - x) / scale)) / scale
    return t.substitute(law.parameters[3], {POINT: x})


def below(law: Law, x: Expr) -> Expr | None:
    """The distribution function of a continuous law, on its support, if it has a closed form."""
    if x in ends(law):
        return t.as_expr(ends(law).index(x))
    match law.family, law.parameters:
        case "N", (mean, variance):
            return t.Num(t.Fraction(1, 2)) if x == mean else t.apply("Phi", (x - mean) / root(variance))
        case "U", (lower, upper):
            return (x - lower) / (upper - lower)
        case "Exp", (rate,):
            return 1 - exp(-rate * x)
        case "Pareto", (least, shape):
            return 1 - (least / x) ** shape
        case "Gumbel", (location, scale):
            return exp(-exp((location - x) / scale))
        case "unknown" | "defined", parameters:
            return t.substitute(parameters[2], {POINT: x})
    return None


def quantile(law: Law, rank: Expr) -> Expr | None:
    """It has the law if the rank is uniform on (0, 1)."""
    match law.family, law.parameters:
        case "U", (lower, upper):
            return lower + (upper - lower) * rank
        case "Exp", (rate,):
            return -t.apply("ln", 1 - rank) / rate
        case "Pareto", (least, shape):
            return least * (1 - rank) ** (-1 / shape)
        case "Gumbel", (location, scale):
            return location - scale * t.apply("ln", -t.apply("ln", rank))
    if (listed := outcomes(law)) is None:
        return None
    tests = [compare(rank, "<", t.add(*(p for _, p in listed[: n + 1]))) for n in range(len(listed) - 1)]
    return t.Cases(tuple(zip([*tests, t.TRUE], (value for value, _ in listed), strict=True)))
