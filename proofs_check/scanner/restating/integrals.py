"""An antiderivative, a linear change of variable, an integration by parts, and an inequality term by term."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from typing import Any

from proofs_check.scanner.algebra import atoms, standard
from proofs_check.scanner.algebra.atoms import ARGUMENT, UNSTATED
from proofs_check.scanner.algebra.derivatives import slope
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.ranges import is_unranged
from proofs_check.scanner.reading.customs import Customs
from proofs_check.scanner.reading.links import Reading
from proofs_check.scanner.restating.parts import defined, factors, parts, replaced
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import INFINITY, ZERO, Call, Expr, Integral, Var

MAX_CHANGES, MAX_LINEAR = 2, 14
_ENDLESS = (INFINITY, t.Neg(INFINITY))


def _integrals(*sides: Any) -> list[Integral]:
    return [part for part in t.walk(*sides) if isinstance(part, Integral)]


def changed(reading: Reading, customs: Customs) -> Iterator[Reading]:
    found = _integrals(reading.left, reading.right)
    if any(each.lower == UNSTATED for each in found):
        yield from _differentiated(reading, found)
    elif found and not any(map(is_unranged, found)):
        yield from islice(_substituted(reading), MAX_CHANGES)
        for parted in _by_parts(_with_slopes(reading, customs) if customs.has_densities else reading):
            yield _at_ends(parted, customs)


def _differentiated(reading: Reading, found: list[Integral]) -> Iterator[Reading]:
    """An integral with no limits is indefinite if its variable also stands outside it."""
    var, sides = found[0].var, [side for side in (reading.left, reading.right) if side is not None]
    is_plain = all(each.var == var and each.lower == UNSTATED and not _integrals(each.body) for each in found)
    is_chance = any(atoms.CHANCE in atoms.name_of(part) for part in parts(reading))
    is_cancelled = set(_integrals(reading.left)) == set(_integrals(reading.right))
    if is_plain and not (is_chance or is_cancelled) and any(var in t.free_variables(side) for side in sides):
        inner = t.fresh(var, *sides)
        running = {each: Integral(inner, t.substitute(each.body, {var: inner}), UNSTATED, var) for each in found}
        plain = defined(reading, running, r"\text{the sides may differ by a constant}")
        yield replace(plain, left=t.Derivative(plain.left, (var,)), right=t.Derivative(plain.right, (var,)))  # type: ignore[arg-type]


def _substituted(reading: Reading) -> Iterator[Reading]:
    """The left side's integral, in a linear function of its variable that takes its limits to those on the right."""
    left, right = _integrals(reading.left), _integrals(reading.right)
    for old, new in product((each for each in left if each not in right), (each for each in right if each not in left)):
        ends = (old.lower, old.upper), (new.lower, new.upper)
        if (ends[0] == ends[1] and old.var == new.var) or _integrals(old.body):
            continue
        for shift, scale in dict.fromkeys(_linear_parts(old, new)):
            if (shift, scale) != (ZERO, t.ONE) and all(_takes(shift, scale, a, b) for a, b in zip(*ends, strict=True)):
                var = t.fresh(new.var, old, new)
                # Written with a logarithm, the slope must be positive, as it must to keep an infinite limit.
                is_endless = any(end in _ENDLESS for end in ends[0]) and not isinstance(scale, t.Num)
                rate = t.apply("exp", t.apply("ln", scale)) if is_endless else scale
                body = t.substitute(old.body, {old.var: (var - shift) / scale}) / rate
                said = rf"\text{{the new variable is }} {shown(shift + scale * old.var)}"
                yield defined(reading, {old: Integral(var, body, new.lower, new.upper)}, said)


def _linear_parts(old: Integral, new: Integral) -> Iterator[tuple[Expr, Expr]]:
    """Each as its constant and its slope."""
    ends = (old.lower, old.upper, new.lower, new.upper)
    if not any(end in _ENDLESS for end in ends):
        if not rational.is_zero(old.upper - old.lower) and not rational.is_zero(new.upper - new.lower):
            scale = rational.normal((new.upper - new.lower) / (old.upper - old.lower))
            yield rational.normal(new.lower - scale * old.lower), scale
        return
    for part in t.walk(old.body):
        if (
            isinstance(part, t.Add | t.Mul | t.Div)
            and old.var in t.free_variables(part)
            and atoms.size(part) <= MAX_LINEAR
        ):
            found = rational.coefficients(part, old.var)
            # Towards infinity, only a slope that may be positive keeps the direction.
            if found and len(found) == 2:
                number, others = rational.factors(found[1])
                if number > 0 and not any(isinstance(factor, t.Add) for factor, _ in others):
                    yield found[0], found[1]


def _takes(shift: Expr, scale: Expr, old: Expr, new: Expr) -> bool:
    return old == new if old in _ENDLESS or new in _ENDLESS else rational.is_zero(shift + scale * old - new)


def _is_function(node: Any, order: int) -> bool:
    is_plain = (
        isinstance(node, Call) and node.parameters[-1:] == (ARGUMENT,) and len(atoms.in_role(node, ARGUMENT)) == 1
    )
    return is_plain and node.orders[-1] == order == sum(node.orders) and not standard.kind_of(node)


def _with_slopes(reading: Reading, customs: Customs) -> Reading:
    """Where a paper has densities, f is the derivative of F."""
    calls = [part for part in parts(reading) if _is_function(part, 0)]
    for name in sorted({call.name for call in calls if call.name[0] in "FGH"}):
        if not customs.reserved.isdisjoint((name, name.lower())):
            continue
        own = (call for call in calls if call.name == name[0].lower() + name[1:])
        slopes = {call: atoms.differentiated(replace(call, name=name), len(call.args) - 1) for call in own}
        reading = replaced(reading, slopes, rf"{name[0].lower()} = {name[0]}'")
    return reading


def _by_parts(reading: Reading) -> Iterator[Reading]:
    """Each integral of a(x) b(F(x)) F'(x), for one function F."""
    slopes = {
        each: factor
        for each in _integrals(reading.left, reading.right)
        for factor in factors(each.body)
        if _is_function(factor, 1) and factor.args[-1] == each.var  # type: ignore[attr-defined]
    }
    for name in sorted(set(map(atoms.name_of, slopes.values())))[:MAX_CHANGES]:
        own = {each: _parted(each, rate) for each, rate in slopes.items() if atoms.name_of(rate) == name}
        if values := {each: value for each, value in own.items() if value}:
            yield defined(reading, values, r"\text{each integrand is continuously differentiable}")
    yield from [reading] * (bool(reading.assumed) and not slopes)


def _at_ends(reading: Reading, customs: Customs) -> Reading:
    """A distribution function is 0 and 1 at the ends of the paper's only support."""
    if len(customs.supports) != 1:
        return reading
    ends = [_bare(end) for end in customs.supports[0]]
    calls = [part for part in parts(reading) if _is_function(part, 0) and part.name in tuple("FGH")]
    values = {call: t.as_expr(ends.index(at)) for call in calls if (at := _bare(shown(call.args[0]))) in ends}
    return defined(reading, values, ", ".join(f"{shown(call)} = {shown(value)}" for call, value in values.items()))


def _bare(text: str) -> str:
    return re.sub(r"[{} ]", "", text)


def _parted(integral: Integral, rate: Any) -> Expr | None:
    var, body, lower, upper = integral.parts()
    value, level = atoms.differentiated(rate, len(rate.args) - 1, -1), t.fresh(Var("u"), integral)
    rest = factors(body)
    rest.remove(rate)
    inside = [t.substitute(factor, {value: level}) for factor in rest]
    outer = t.multiply(*(factor for factor in inside if level not in t.free_variables(factor)))
    inner = t.multiply(*(factor for factor in inside if level in t.free_variables(factor)))
    if var in t.free_variables(inner) or lower in _ENDLESS or upper in _ENDLESS:
        return None
    total = value if inner == t.ONE else Integral(level, inner, ZERO, value)
    above, below = (t.substitute(outer * total, {var: end}) for end in (upper, lower))
    return above - below - Integral(var, slope(standard.spelled(outer), var) * total, lower, upper)


def termwise(reading: Reading) -> Iterator[Reading]:
    """Two sums over one range are ordered if their terms are."""
    left, right = reading.left, reading.right
    if isinstance(left, t.Sum) and isinstance(right, t.Sum) and replace(left, body=right.body) == right:
        # What the paper says of one member, under the same letter, need not hold for all.
        below, above = (t.substitute(total.body, {total.var: Var(atoms.BOUND)}) for total in (left, right))
        yield replace(reading, left=below, right=above, assumed=(r"\text{it is checked term by term}",))
