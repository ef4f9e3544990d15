"""The mean of one term under a binomial or Poisson law, over the outcomes that meet some tests."""

from __future__ import annotations

from functools import partial
from math import ceil, comb, factorial, floor

from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.laws.families import density, ends, support
from symbolic.laws.pieces import Tests, exp, moves, where
from symbolic.laws.terms import Term
from symbolic.scope import MAX_UNROLLED, Law
from symbolic.tree import ONE, Expr, Var


def summed(term: Term, x: Var, law: Law, tests: Tests) -> Expr:
    """Each test, and each factor of the term, moves with `x`."""

    def at(value: Expr, wanted: Tests) -> Expr:
        inside = [*([] if t.is_integer(value) else [t.IsInteger(value)]), *support(law, value)]
        return where(inside, t.substitute(where(wanted, t.Mul((term.kernel, density(law, value)))), {x: value}))

    def up_to(point: Expr, is_strict: bool, wanted: Tests) -> Expr:
        if isinstance(point, t.Num) and point.value < MAX_UNROLLED:
            count = ceil(point.value) if is_strict else floor(point.value) + 1
            return t.add(*(at(t.as_expr(k), wanted) for k in range(count)))
        last = point if t.is_integer(point) else t.apply("ceil" if is_strict else "floor", point)
        total = partial(t.Sum, x, where(wanted, term.kernel * density(law, x)), t.ZERO)
        last, most = rational.normal(last - int(is_strict)), ends(law)[1]
        return (
            total(last)
            if most == t.INFINITY
            else t.Cases(((t.compare(last, "<=", most), total(last)), (t.TRUE, total(most))))
        )

    whole = _whole(term, x, law)
    for n, each in enumerate(tests):
        parts = rational.coefficients(each.left, x) if isinstance(each, t.Compare) else None
        if not (isinstance(each, t.Compare) and parts and len(parts) == 2 and isinstance(parts[1], t.Num)):
            continue
        point, others = rational.normal(-parts[0] / parts[1]), (*tests[:n], *tests[n + 1 :])
        if each.op == "=":
            return at(point, others)
        if each.op == "!=" and whole is not None:
            return summed(term, x, law, others) - at(point, others)
        if each.op != "!=" and parts[1].value < 0:
            return up_to(point, each.op == ">", others)
        if each.op != "!=" and whole is not None:
            return summed(term, x, law, others) - up_to(point, each.op == ">=", others)
    if whole is not None and not tests:
        return whole
    return t.Sum(x, where(tests, term.kernel * density(law, x)), *ends(law))


def _whole(term: Term, x: Var, law: Law) -> Expr | None:
    """E[x^k z^x], from the derivatives of the generating function."""
    slope = rational.normal(term.exponent / x)
    if moves(slope, [x]):
        return None
    z, k = exp(slope), term.degree(x)
    for factor, power in term.rough([x]):
        if not isinstance(factor, t.Pow) or factor.exponent != x or moves(factor.base, [x]):
            return None
        z *= factor.base**power

    def falling(j: int) -> Expr:
        if law.family == "Poisson":
            return (law.parameters[0] * z) ** j * exp(law.parameters[0] * (z - 1))
        n, p = law.parameters
        value = t.multiply(*(n - i for i in range(j)), (p * z) ** j)
        return value if z == ONE else where([t.compare(n, ">=", j)], value * (1 - p + p * z) ** (n - j))

    return t.add(*(_partitions(k, j) * falling(j) for j in range(k + 1)))


def _partitions(k: int, j: int) -> int:
    """Stirling's number of the second kind."""
    return sum((-1) ** (j - i) * comb(j, i) * i**k for i in range(j + 1)) // factorial(j)
