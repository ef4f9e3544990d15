"""Sums, integrals and limits, term by term. The engine gives the closed forms.

Each is linear, so constants come out and every term gets an atom of its own. One with no closed form is the difference
of a running total at its two ends, so ranges add up, an end term can be split off, and an index can be shifted.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

from proofs_check.scanner.algebra import asking, atoms, chance, nesting, special
from proofs_check.scanner.algebra.atoms import BOUND, UNSTATED
from proofs_check.scanner.algebra.matrices import outside
from proofs_check.scanner.algebra.nesting import bound
from proofs_check.scanner.algebra.terms import holding, scaled, terms
from symbolic import tree as t
from symbolic.algebra import powers, rational
from symbolic.tree import INFINITY, ONE, ZERO, Call, Expr, Num, Statement, Var

MAX_UNROLLED = 6


def is_unranged(node: Any) -> bool:
    """Whether it runs over a set, or shows no range."""
    return node.lower == node.upper and (node.lower == UNSTATED or atoms.is_opaque(node.lower))


class Ranges:
    """`normal` brings a term to normal form. `conditions` gathers those of the closed forms that were used."""

    def __init__(self, normal: Callable[[Expr], Expr]) -> None:
        self.normal = normal
        self.conditions: list[Statement] = []

    def value(self, node: Any) -> Expr:
        """Of a binder whose children are in normal form."""
        if isinstance(node, t.Sum | t.Product) and INFINITY not in t.walk(node.lower, node.upper):
            count = None if is_unranged(node) else rational.normal(node.upper - node.lower + 1)
            if isinstance(count, Num) and count.value in range(MAX_UNROLLED + 1):
                members = [self._at(node.body, node.var, node.lower + n) for n in range(int(count.value))]
                return t.add(*members) if isinstance(node, t.Sum) else self.normal(t.multiply(*members))
            if isinstance(count, Num) and count.value < 0 and node.lower != ONE:
                return bound(type(node), *node.parts())
        if isinstance(node, t.Product):
            return (self._closed(node) if node.var in t.free_variables(node.body) else None) or self._product(node)
        found, parts = terms(node.body, holding(node.var)), []
        is_endless = isinstance(node, t.Limit) or INFINITY in t.walk(node.lower, node.upper)
        # The terms may diverge although the whole does not.
        if is_endless and found[1:] and (whole := self._closed(node)) is not None:
            return whole
        for constant, rest in found:
            number, core = scaled(rest)
            pulled = outside(core, holding(node.var), lambda part: self.value(replace(node, body=part)))
            parts.append(constant * number * (pulled or self._of_term(replace(node, body=core))))
        return t.add(*parts)

    def _at(self, body: Expr, var: Var, point: Expr) -> Expr:
        return self.normal(t.substitute(body, {var: point}))

    def _closed(self, node: Any) -> Expr | None:
        found = None if not isinstance(node, t.Limit) and is_unranged(node) else asking.closed(node)
        self.conditions += found.conditions if found else ()
        return self.normal(found.value) if found else None

    def _product(self, node: t.Product) -> Expr:
        """Factor by factor: a power of a constant becomes the constant to a sum."""
        found = terms(node.body, holding(node.var))
        if len(found) > 1 or INFINITY in t.walk(node.lower, node.upper):
            return bound(t.Product, *node.parts())
        constant, factors = found[0]
        count = (
            self.value(t.Sum(node.var, ONE, node.lower, node.upper))
            if is_unranged(node)
            else node.upper - node.lower + 1
        )
        parts = [constant ** rational.normal(count)] * (constant != ONE)
        for factor in factors:
            base, power = (factor.base, factor.exponent) if isinstance(factor, t.Pow) else (factor, ONE)
            base, power = (t.E, base.args[0] * power) if atoms.is_exponential(base) else (base, power)
            if node.var not in t.free_variables(base):
                total = self.value(t.Sum(node.var, power, node.lower, node.upper))
                parts.append(t.apply("exp", total) if base == t.E else base**total)
            else:
                inside, outside = (factor, ONE) if node.var in t.free_variables(power) else (base, power)
                parts.append(bound(t.Product, node.var, inside, node.lower, node.upper) ** outside)
        return t.multiply(*parts)

    def _of_term(self, node: Any) -> Expr:
        if (known := self._closed(node)) is not None:
            return known
        if isinstance(node, t.Limit):
            return bound(t.Limit, *node.parts())
        var, core, lower, upper = node.parts()
        if (total := chance.marginal(core, var, lower, upper)) is not None:
            return total
        if isinstance(node, t.Sum) and (picked := chance.sifted(core, var)) and not atoms.is_opaque(lower):
            ends = [] if is_unranged(node) else [(lower, picked[0]), (picked[0], upper)]
            ends = [(a, b) for a, b in ends if INFINITY not in t.walk(a, b)]
            if any(isinstance(gap := rational.normal(b - a), Num) and gap.value < 0 for a, b in ends):
                return ZERO
            self.conditions += [t.compare(a, "<=", b) for a, b in ends]
            return self._at(picked[1], var, picked[0])
        if is_unranged(node) and chance.is_everything(var, lower, upper):
            return _left_open(type(node), var, core, UNSTATED, UNSTATED)
        if is_unranged(node) or (isinstance(node, t.Sum) and t.Neg(INFINITY) == lower):
            return _left_open(type(node), *node.parts())
        if isinstance(node, t.Integral):
            above, below = (_left_open(t.Integral, var, core, UNSTATED, end) for end in (upper, lower))
            return above - below
        offset, total = _offset(core, var), ZERO
        for constant, rest in terms(self._at(core, var, var - offset), holding(var)) if offset != ZERO else [(ONE, ())]:
            number, shifted = scaled(rest) if offset != ZERO else (ONE, core)
            top = self._running(shifted, var, upper if upper == INFINITY else upper + offset)
            total += constant * number * (top - self._running(shifted, var, lower + offset - 1))
        return total

    def _running(self, core: Expr, var: Var, end: Expr) -> Expr:
        """The sum from 1 to `end`, with the terms split off by which `end` passes a plain letter, or 0."""
        if end == INFINITY:
            return _left_open(t.Sum, var, core, ONE, end)
        end = rational.normal(end)
        parts = end.terms if isinstance(end, t.Add) else (end,)
        extra = next((part.value for part in parts if isinstance(part, Num)), Fraction(0))
        steps = int(extra) if extra.denominator == 1 and abs(extra) <= MAX_UNROLLED else 0
        base = rational.normal(end - steps)
        ends = t.add(*(self._at(core, var, base + n) for n in range(min(steps, 0) + 1, max(steps, 0) + 1)))
        return (ZERO if base == ZERO else _left_open(t.Sum, var, core, ONE, base)) + (ends if steps > 0 else -ends)

    def continued(self, written: tuple[Expr, ...]) -> Expr | None:
        """`a + ar + ar^2 + \\dots`, with or without a last term. Three terms must show the ratio."""
        at = written.index(atoms.ELLIPSIS)
        after = written[at + 1 :]
        if at < 3 or atoms.ELLIPSIS in after:
            return None
        ratio = rational.normal(written[at - 1] / written[at - 2])
        if ratio == ONE or not powers.is_zero(written[at - 3] * ratio - written[at - 2], atoms.is_symbol):
            return None
        if after:
            is_last = atoms.quantities(ratio) <= atoms.quantities(after[0])
            rest = (written[at - 1] - after[0]) / (1 - ratio) if is_last else None
        else:
            series = self._closed(t.Sum(Var(BOUND), t.Pow(ratio, Var(BOUND)), ZERO, INFINITY))
            rest = series and written[at - 1] * series
        return rest and t.add(*written[: at - 1], rest, *after)


def _left_open(kind: Any, var: Var, core: Expr, lower: Expr, upper: Expr) -> Expr:
    """A sum or an integral that has no closed form."""
    if (plain := special.in_gammas(core)) is core:
        return nesting.ordered(kind, var, core, lower, upper)
    found = ((constant, *scaled(rest)) for constant, rest in terms(plain, holding(var)))
    return t.add(*(c * number * nesting.ordered(kind, var, part, lower, upper) for c, number, part in found))


def _offset(term: Expr, var: Var) -> Expr:
    """What is added to the index in the first symbol that it runs through."""
    for member in atoms.ordered(atoms.quantities(term)):
        for index in member.args if isinstance(member, Call) else ():
            if var in t.free_variables(index) and var not in t.free_variables(rest := rational.normal(index - var)):
                return rest
    return ZERO
