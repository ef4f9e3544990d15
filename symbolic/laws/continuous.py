"""The integral of one term against one continuous law, between two points of its support."""

from __future__ import annotations

from math import perm

from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.domain import side_conditions
from symbolic.laws.families import below, density, ends, root
from symbolic.laws.pieces import exp, moves
from symbolic.laws.regions import INFINITIES, Region
from symbolic.laws.terms import Term, terms
from symbolic.scope import POINT, Law
from symbolic.tree import INFINITY, ONE, ZERO, Expr, Var, compare

# Euler's constant, which is the mean of the standard Gumbel law.
_EULER = t.Neg(t.Integral(POINT, t.apply("ln", POINT) * t.apply("exp", -POINT), ZERO, INFINITY))


def between(term: Term, x: Var, law: Law, lower: Expr, upper: Expr, region: Region) -> Expr:
    """Each factor of the term moves with `x`. Where no rule applies, the integral is left to the provers."""
    if term.kernel == ONE and (last := below(law, upper)) is not None and (first := below(law, lower)) is not None:
        return last - first
    found = _RULES[law.family](term, x, law, (lower, upper), region)
    return t.Integral(x, rational.normal(term.kernel * density(law, x)), lower, upper) if found is None else found


Bounds = tuple[Expr, Expr]


def _slope(term: Term, x: Var) -> Expr | None:
    """The c of an exponent c x."""
    slope = rational.normal(term.exponent / x)
    return None if moves(slope, [x]) else slope


def _powers(term: Term, x: Var, *bases: Expr) -> list[Expr] | None:
    """The power of each base, if the factors are nothing else."""
    found = dict.fromkeys(map(rational.normal, bases), ZERO + ZERO)
    for factor, k in term.factors:
        base, power = factor.parts() if isinstance(factor, t.Pow) else (factor, ONE)
        if isinstance(factor, t.Root):
            base, power = factor.arg, ONE / factor.index
        if base not in found or moves(power, [x]):
            return None
        found[base] += k * power
    return [rational.normal(power) for power in found.values()]


def _whole_part(value: Expr) -> int:
    """Its constant term, if that is a small whole number."""
    last = value.terms[-1] if isinstance(value, t.Add) else value
    return int(last.value) if isinstance(last, t.Num) and t.is_integer(last) and abs(last.value) < 200 else 0


def _gamma(arg: Expr, region: Region) -> Expr:
    """With its argument lowered as far as it stays positive, so that quotients cancel."""
    arg, factors = rational.normal(arg), []
    while (_whole_part(arg) > 0 or (isinstance(arg, t.Num) and arg.value < 200)) and region.shows(compare(arg, ">", 1)):
        factors.append(arg := rational.normal(arg - 1))
    known = {ONE: ONE, ONE / 2: t.Root(t.PI)}
    return t.multiply(*factors, known.get(arg, t.apply("Gamma", arg)))


def _power(base: Expr, exponent: Expr) -> Expr:
    whole = _whole_part(exponent := rational.normal(exponent))
    return base ** rational.normal(exponent - whole) * base**whole


def _normal(term: Term, x: Var, law: Law, bounds: Bounds, region: Region) -> Expr | None:
    """For mean 0, by parts: M(k) = (k - 1) s M(k - 2) - s [x^(k-1) f(x)]."""
    if term.rough([x]) or term.exponent != ZERO:
        return None
    variance, found = law.parameters[1], [between(Term(ONE, ()), x, law, *bounds, region)]
    for k in range(1, term.degree(x) + 1):
        first, last = (ZERO if end in INFINITIES else end ** (k - 1) * _scaled_density(variance, end) for end in bounds)
        found.append((k - 1) * variance * found[k - 2] + first - last)
    return found[-1]


def _scaled_density(variance: Expr, point: Expr) -> Expr:
    height = 1 / t.Root(2 * t.PI) if point == ZERO else t.apply("phi", point / root(variance))
    return root(variance) * height


def _uniform(term: Term, x: Var, law: Law, bounds: Bounds, region: Region) -> Expr | None:
    if term.rough([x]) or term.exponent != ZERO:
        is_standard = law.parameters == (ZERO, ONE)
        return _beta(term, x, Law("Beta", (ONE, ONE)), bounds, region) if is_standard else None
    k = term.degree(x) + 1
    return (bounds[1] ** k - bounds[0] ** k) * density(law, x) / k


def _exponential(term: Term, x: Var, law: Law, bounds: Bounds, region: Region) -> Expr | None:
    if (slope := _slope(term, x)) is None or (powers := _powers(term, x, x)) is None:
        return None
    rate, k = law.parameters[0], term.degree(x)
    decay = rational.normal(rate - slope)
    if decay == ZERO or (bounds[1] != INFINITY and not region.sign(decay)):
        return None
    if not term.rough([x]):
        first, last = (
            t.add(*(perm(k, j) * end ** (k - j) / decay ** (j + 1) for j in range(k + 1))) * exp(-decay * end)
            if end != INFINITY
            else t.Guarded(ZERO, compare(slope, "<", rate))
            for end in bounds
        )
        return t.Add((t.Neg(last), first)) * rate
    if bounds != ends(law) or region.sign(decay) != 1:
        return None
    shape = powers[0] + 1
    return t.Guarded(rate * _gamma(shape, region) / _power(decay, shape), compare(shape, ">"))


def _beta(term: Term, x: Var, law: Law, bounds: Bounds, region: Region) -> Expr | None:
    if bounds != ends(law) or term.exponent != ZERO or (powers := _powers(term, x, x, 1 - x)) is None:
        return None
    (a, b), (p, q) = law.parameters, powers
    if not term.rough([x]):
        return t.multiply(*((a + j) / (a + b + j) for j in range(term.degree(x))))
    above, under = (
        t.multiply(*(_gamma(arg, region) for arg in args)) for args in ((a + p, b + q, a + b), (a, b, a + b + p + q))
    )
    return t.Guarded(above / under, t.And((compare(a + p, ">"), compare(b + q, ">"))))


def _pareto(term: Term, x: Var, law: Law, bounds: Bounds, region: Region) -> Expr | None:
    if term.exponent != ZERO or (powers := _powers(term, x, x)) is None:
        return None
    (least, shape), (p,) = law.parameters, powers
    if rational.is_zero(shape - p) or (bounds[1] != INFINITY and not region.sign(shape - p)):
        return None
    first, last = (
        t.Guarded(ZERO, compare(shape, ">", p))
        if end == INFINITY
        else end**p * (ONE if end == least else (least / end) ** shape)
        for end in bounds
    )
    return t.Add((t.Neg(last), first)) * shape / (shape - p)


def _gumbel(term: Term, x: Var, law: Law, bounds: Bounds, region: Region) -> Expr | None:
    """The density times the distribution function of another draw with that scale is a multiple of such a density."""
    (location, scale), rivals, rest = law.parameters, ZERO + ZERO, ZERO + ZERO
    for part in terms(term.exponent, [x]):
        if not part.factors and not moves(level := rational.normal(part.exponent - (location - x) / scale), [x]):
            rivals -= part.weight * exp(level)
        else:
            rest += part.weight * part.kernel
    if rivals != ZERO:
        if region.sign(1 + rivals) != 1:
            return None
        best = Law("Gumbel", (location + scale * t.apply("ln", 1 + rivals), scale))
        return between(term._replace(exponent=rational.normal(rest)), x, best, *bounds, region) / (1 + rivals)
    if bounds != ends(law) or term.rough([x]) or (slope := _slope(term, x)) is None:
        return None
    mean = location + scale * _EULER
    if slope == ZERO:
        return {1: mean, 2: mean**2 + (t.PI * scale) ** 2 / 6}.get(term.degree(x))
    value = exp(slope * location) * _gamma(1 - slope * scale, region)
    return None if term.factors else t.Guarded(value, compare(slope * scale, "<", 1))


def _general(term: Term, x: Var, law: Law, bounds: Bounds, region: Region) -> Expr | None:
    """F(x) is uniform. A running integral goes by parts, so that no integral lies within another."""
    rank = below(law, x)
    match term:
        case Term(_, ((t.Integral(var, body, start, stop) as running, 1),), t.ZERO) if (
            rank is not None
            and law.family == "unknown"
            and {start, stop, *bounds}.isdisjoint(INFINITIES)
            and [end for end in (start, stop) if moves(end, [x])] == [x]
            and not (side_conditions(body) or (var != x and moves(body, [x])))
        ):
            before, after = (t.Mul((t.substitute(running, {x: end}), below(law, end) or ZERO)) for end in bounds)
            rest = t.Integral(x, t.substitute(body, {var: x}) * rank, *bounds)
            return t.Add((after, t.Neg(before), rest if start == x else t.Neg(rest)))
    if term.exponent != ZERO or rank is None or [base for base, k in term.factors if k > 0] != [rank]:
        return None
    if len(term.factors) > 1:
        return None
    k = term.factors[0][1] + 1
    first, last = (t.as_expr(below(law, end) or ZERO) ** k for end in bounds)
    return (last - first) / k


_RULES = {
    "N": _normal,
    "U": _uniform,
    "Exp": _exponential,
    "Beta": _beta,
    "Pareto": _pareto,
    "Gumbel": _gumbel,
    "unknown": _general,
    "defined": _general,
}
