"""Sums, integrals and expectations, term by term.

Each is linear, so constants come out and every term gets an atom of its own. A sum or an integral with limits is the
difference of one running total at its two ends, so adjacent ranges add up, an end term can be split off, and an index
can be shifted. Geometric series, powers, exponentials and derivatives are summed or integrated outright. All are
taken to converge.
"""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.atoms import BOUND, EXPECTATION, INDEX, RANDOM, UNSTATED
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.algebra.series import antiderivative, antidifference, is_exponential
from proofs_check.scanner.algebra.terms import terms
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import INFINITY, ONE, ZERO, Call, Expr, Num, Var

MAX_UNROLLED = 6


def _holds(var: Var) -> Any:
    return lambda expr: var in t.free_variables(expr)


def _tidy(expr: Expr) -> Expr:
    return t.rewrite(expr, lambda node: rational.canonical(node) if atoms.is_symbol(node) else node)


def _at(body: Expr, var: Var, point: Expr) -> Expr:
    # A term may hold operators of its own, so this module and `normal` need each other.
    from proofs_check.scanner.algebra.normal import normalised

    return normalised(t.substitute(body, {var: point}))


@lru_cache(maxsize=1 << 13)
def _scaled(factors: tuple[Expr, ...]) -> tuple[Expr, Expr]:
    """A number, and the rest of the product in a form that does not depend on how it was written."""
    if all(isinstance(factor, Var | Call) for factor in factors) and len(set(factors)) == len(factors):
        return ONE, t.multiply(*sorted(factors, key=atoms.order_key))
    exponents: dict[Expr, Expr] = {}
    for factor in factors:
        base, exponent = (factor.base, factor.exponent) if isinstance(factor, t.Pow) else (factor, ONE)
        base, exponent = (t.E, base.args[0] * exponent) if is_exponential(base) else (base, exponent)
        exponents[base] = exponents.get(base, ZERO) + exponent
    merged = [
        t.apply("exp", power) if base == t.E else base ** rational.normal(power) for base, power in exponents.items()
    ]
    number, parts = rational.factors(t.multiply(*merged))
    return Num(number), t.multiply(*(part**power for part, power in sorted(parts, key=lambda p: atoms.order_key(p[0]))))


def bound(kind: Any, var: Var, body: Expr, *rest: Any) -> Expr:
    """The binder, with its variable named for how many binders it holds."""
    inner = [int(n.var.name[1:].rstrip("'")) for n in atoms.parts_of(body) if isinstance(n, atoms.Binder)]
    name = t.Var(f"{BOUND}{1 + max(inner, default=0)}")
    name = t.fresh(name, *(t.free_variables(body) - {var}))
    return rational.canonical(kind(name, _tidy(t.substitute(body, {var: name})), *rest))


def summed(node: t.Sum) -> Expr:
    var, lower, upper = node.var, node.lower, node.upper
    count = None if upper in (INFINITY, lower) else rational.normal(upper - lower + 1)
    if isinstance(count, Num) and count.value in range(MAX_UNROLLED + 1):
        return t.add(*(_at(node.body, var, lower + n) for n in range(int(count.value))))
    return t.add(*(c * _sum_of(t.multiply(*rest), var, lower, upper) for c, rest in terms(node.body, _holds(var))))


def _sum_of(term: Expr, var: Var, lower: Expr, upper: Expr) -> Expr:
    if lower == upper or t.Neg(INFINITY) == lower:
        number, core = _scaled((term,))
        return number * bound(t.Sum, var, core, lower, upper)
    if (known := antidifference(term, var)) and (known.decays or upper != INFINITY):
        return (ZERO if upper == INFINITY else _at(known.value, var, upper + 1)) - _at(known.value, var, lower)
    offset = _offset(term, var)
    total: Expr = ZERO
    for constant, rest in terms(_at(term, var, var - offset), _holds(var)):
        number, core = _scaled(rest)
        end = upper if upper == INFINITY else upper + offset
        total += constant * number * (_running(core, var, end) - _running(core, var, lower + offset - 1))
    return total


def _offset(term: Expr, var: Var) -> Expr:
    """What is added to the index in the first symbol that it runs through."""
    for member in atoms.ordered(atoms.quantities(term)):
        for index in member.args if isinstance(member, Call) else ():
            if var in t.free_variables(index) and var not in t.free_variables(rest := rational.normal(index - var)):
                return rest
    return ZERO


def _running(core: Expr, var: Var, end: Expr) -> Expr:
    """The sum from 1 to `end`, with the terms split off by which `end` passes a plain letter, or 0."""
    if end == INFINITY:
        return bound(t.Sum, var, core, ONE, end)
    end = rational.normal(end)
    extra = next(
        (p.value for p in (end.terms if isinstance(end, t.Add) else (end,)) if isinstance(p, Num)), Fraction(0)
    )
    steps = int(extra) if extra.denominator == 1 and abs(extra) <= MAX_UNROLLED else 0
    base = rational.normal(end - steps)
    ends = t.add(*(_at(core, var, base + n) for n in range(min(steps, 0) + 1, max(steps, 0) + 1)))
    return (ZERO if base == ZERO else bound(t.Sum, var, core, ONE, base)) + (ends if steps > 0 else -ends)


def integrated(node: t.Integral) -> Expr:
    var = node.var
    total: Expr = ZERO
    for constant, rest in terms(node.body, _holds(var)):
        number, core = _scaled(rest)
        if node.lower == node.upper:
            is_labelled = isinstance(node.lower, Var) and node.lower.name[:1] in ("", atoms.OPAQUE)
            total += constant * number * bound(t.Integral, var, core, node.lower, node.upper) * int(is_labelled)
        else:
            total += constant * number * (_primitive(core, var, node.upper) - _primitive(core, var, node.lower))
    return total


def _primitive(core: Expr, var: Var, point: Expr) -> Expr:
    known = antiderivative(core, var)
    if known and known.decays and point == INFINITY:
        return ZERO
    if known and INFINITY not in atoms.parts_of(point):
        return ZERO if point == ZERO and isinstance(core, t.Pow) and core.base == var else _at(known.value, var, point)
    return bound(t.Integral, var, core, UNSTATED, point)


def expected(node: Call) -> Expr:
    def of(body: Expr) -> Call:
        return Call(node.name, (body, *node.args[1:]), node.orders, node.parameters)

    mean = of(ONE)
    total: Expr = ZERO
    for constant, rest in terms(node.args[0], lambda expr: _is_random(expr, mean)):
        number, core = _scaled(rest)
        if atoms.is_operator(core, EXPECTATION) and _knows_more(core, node):
            core = expected(of(core.args[0]))  # type: ignore[attr-defined]
        elif isinstance(core, t.Sum):
            core = summed(t.Sum(core.var, expected(of(core.body)), core.lower, core.upper))
        elif core != ONE:
            core = rational.canonical(of(core))
        total += constant * number * core
    return total


def covariance(node: Call) -> Expr:
    """Cov(X, Y) = E[XY] - E[X] E[Y]. For vectors it stays as it is."""
    operands = atoms.in_role(node, atoms.OPERAND)
    if any(map(is_matrix, operands)):
        return rational.canonical(node)

    def mean(body: Expr) -> Expr:
        return expected(
            atoms.operator(EXPECTATION + node.name[len(atoms.VARIANCE) :], [body], atoms.in_role(node, INDEX))
        )

    return mean(t.Mul((operands[0], operands[-1]))) - mean(operands[0]) * mean(operands[-1])


def _is_later(date: Expr, now: Expr) -> bool:
    """Unless it is shown not to be."""
    gap = rational.normal(date - now)
    return gap.value > 0 if isinstance(gap, Num) else not isinstance(date, Num)


def _knows_more(inner: Any, outer: Call) -> bool:
    """Whether the law of iterated expectations applies."""
    dates = atoms.in_role(inner, INDEX), atoms.in_role(outer, INDEX)
    if dates[0] and dates[1] and inner.name == outer.name:
        return _is_later(dates[0][0], dates[1][0])
    return outer.name == EXPECTATION and (bool(dates[0]) or "|" in inner.name)


@lru_cache(maxsize=1 << 15)
def _is_random(expr: Expr, mean: Call) -> bool:
    if atoms.is_operator(expr, EXPECTATION):
        name = atoms.name_of(expr)
        return name != EXPECTATION if name != mean.name else _knows_more(expr, mean)
    if atoms.is_symbol(expr):
        name, now, dates = atoms.name_of(expr), atoms.in_role(mean, INDEX), atoms.in_role(expr, INDEX)
        if now and dates:
            related = [date for date in dates if t.free_variables(date) & t.free_variables(now[0])] or dates[-1:]
            own = _is_later(related[-1], now[0])
        else:
            given = mean.name.partition("|")[2].split(",")
            own = (
                RANDOM in name or name.endswith("'") or any(Var("t") in t.free_variables(d) for d in dates)
            ) and not any(
                name.lstrip(atoms.MATRIX + RANDOM).partition("_")[0] == known.partition("_")[0] and not dates
                for known in given
            )
        return (
            own
            or name.startswith(atoms.OPAQUE)
            or any(_is_random(a, mean) for a in atoms.in_role(expr, atoms.ARGUMENT))
        )
    return any(_is_random(child, mean) for child in expr.children)
