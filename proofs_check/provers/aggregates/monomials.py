"""A term of a sum as a combination of monomials in what moves with the index.

A monomial is a product of powers whose bases move and whose exponents do not. An exponent is a whole number unless its
base has been shown not to be negative. Every result equals its input wherever the input is defined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import ONE, ZERO, Expr, Var

MAX_TERMS = 200


@dataclass(frozen=True)
class Monomial:
    powers: frozenset[tuple[Expr, Expr]] = frozenset()

    @staticmethod
    def of(powers: Iterable[tuple[Expr, Expr]]) -> Monomial:
        merged: dict[Expr, Expr] = {}
        for base, exponent in powers:
            merged[base] = rational.normal(merged.get(base, ZERO) + exponent)
        return Monomial(frozenset(item for item in merged.items() if item[1] != ZERO))

    def __mul__(self, other: Monomial) -> Monomial:
        return Monomial.of((*self.powers, *other.powers))

    def __truediv__(self, other: Monomial) -> Monomial:
        return self * other**-1

    def __pow__(self, power: t.Operand) -> Monomial:
        return Monomial.of((base, exponent * power) for base, exponent in self.powers)

    @cached_property
    def ordered(self) -> list[tuple[Expr, Expr]]:
        return sorted(self.powers, key=repr)

    @cached_property
    def expr(self) -> Expr:
        return t.multiply(*(base**exponent for base, exponent in self.ordered))


UNIT = Monomial()
Terms = dict[Monomial, Expr]
Term = tuple[Expr, Monomial]


def whole(exponent: Expr) -> int | None:
    return int(exponent.value) if isinstance(exponent, t.Num) and t.is_integer(exponent) else None


def collected(terms: Iterable[Term]) -> Terms:
    found: Terms = {}
    for weight, monomial in terms:
        found[monomial] = found[monomial] + weight if monomial in found else weight
    if len(found) > MAX_TERMS:
        raise rational.TooLarge
    return {monomial: weight for monomial, weight in found.items() if not rational.is_zero(weight)}


class Expansion:
    """`is_positive(expr, strictly)` may say True only of what is so wherever it is defined."""

    def __init__(self, var: Var, is_positive: Callable[[Expr, bool], bool]) -> None:
        self.var, self._is_positive = var, is_positive
        self._terms: dict[Expr, Terms] = {}
        self._products: dict[Expr, Term] = {}

    def moves(self, node: t.Node) -> bool:
        return self.var in t.free_variables(node)

    def terms(self, expr: Expr) -> Terms:
        if expr not in self._terms:
            self._terms[expr] = collected(self._summands(expr))
        return self._terms[expr]

    def product(self, expr: Expr) -> Term:
        """As one term, in which a base may be a polynomial."""
        if expr not in self._products:
            self._products[expr] = self._factored(expr)
        return self._products[expr]

    def multiplied_out(self, weight: Expr, monomial: Monomial) -> Iterator[Term]:
        """With no polynomial left under a positive whole exponent."""
        for base, exponent in monomial.ordered:
            if isinstance(base, t.Add) and (whole(exponent) or 0) > 0:
                rest = monomial / Monomial.of([(base, ONE)])
                for part, share in self.terms(base).items():
                    yield from self.multiplied_out(weight * share, rest * part)
                return
        yield weight, monomial

    def _summands(self, expr: Expr) -> Iterator[Term]:
        if not self.moves(expr):
            yield expr, UNIT
        elif isinstance(expr, t.Add):
            yield from ((weight, m) for term in expr.terms for m, weight in self.terms(term).items())
        elif isinstance(expr, t.Apply) and expr.function == "ln":
            yield from self._logarithm(expr.args[0])
        else:
            yield from self._distributed(list(_factors(expr, 1)))

    def _distributed(self, factors: list[tuple[Expr, int]]) -> Iterator[Term]:
        """A bracket is multiplied out as it is written, unless it cancels against a divisor."""
        sums = [(f, n) for f, n in factors if n > 0 and self.moves(f) and _may_have_terms(f)]
        weight, rigid = self._multiplied(item for item in factors if item not in sums)
        divisors = {base for base, _ in rigid.powers if isinstance(base, t.Add)}
        found = {rigid: weight}
        for factor, count in sums:
            cancels = divisors and not divisors.isdisjoint(base for base, _ in self.product(factor)[1].powers)
            parts = dict([self.product(factor)[::-1]]) if cancels else self.terms(factor)
            for _ in range(count):
                found = collected((a * b, m * n) for m, a in found.items() for n, b in parts.items())
        for monomial, weight in found.items():
            yield from self.multiplied_out(weight, monomial)

    def _multiplied(self, factors: Iterable[tuple[Expr, int]]) -> Term:
        weight, monomial = ONE + ZERO, UNIT
        for factor, count in factors:
            own, part = self.product(factor)
            if own != ONE:
                weight = weight * own**count if count > 0 else weight / own**-count
            monomial *= part**count
        return weight, monomial

    def _factored(self, expr: Expr) -> Term:
        if not self.moves(expr):
            return expr, UNIT
        if (factors := list(_factors(expr, 1))) != [(expr, 1)]:
            return self._multiplied(factors)
        match expr:
            case t.Pow(base, exponent) if self.moves(exponent):
                if base == t.E or self._is_positive(base, True):
                    return self._exponential(exponent if base == t.E else exponent * t.apply("ln", base))
            case t.Pow(base, exponent):
                return self._power(base, exponent) or _alone(expr)
            case t.Root(arg, index):
                return self._power(arg, t.Num(Fraction(1, index)), index % 2 == 1) or _alone(expr)
            case t.Apply("exp", (exponent,)):
                return self._exponential(exponent)
            case t.Add() | t.Apply("ln"):
                return self._polynomial(self.terms(expr))
        return _alone(expr)

    def _polynomial(self, terms: Terms) -> Term:
        if len(terms) < 2:
            return next(((weight, monomial) for monomial, weight in terms.items()), (ZERO, UNIT))
        constant, parts = rational.factors(t.add(*(weight * monomial.expr for monomial, weight in terms.items())))
        weight, monomial = self._multiplied(
            (part, count) for part, count in parts if not (isinstance(part, t.Add) and self.moves(part))
        )
        for part, count in parts:
            if isinstance(part, t.Add) and self.moves(part):
                sign = -1 if not self._is_positive(part, False) and self._is_positive(-part, False) else 1
                constant *= sign ** abs(count)
                monomial *= Monomial.of([(rational.normal(sign * part), t.as_expr(count))])
        return constant * weight, monomial

    def _power(self, base: Expr, exponent: Expr, takes_negatives: bool = False) -> Term | None:
        weight, monomial = self.product(base)
        strictly = all(self._is_positive(part, True) for part, _ in monomial.ordered)
        if not strictly and (
            t.is_integer(exponent) or not all(self._is_positive(p, False) for p, _ in monomial.ordered)
        ):
            return None
        # Where a base may be 0, the power's being defined says nothing of the sign of the weight.
        if (takes_negatives or not strictly) and not self._is_positive(weight, False):
            return None
        return ONE if weight == ONE else t.Pow(weight, exponent), monomial**exponent

    def _exponential(self, exponent: Expr) -> Term:
        terms, powers = self.terms(exponent), []
        for monomial, weight in terms.items():
            match monomial.expr:
                case t.Apply("ln", (base,)) if (own := self.product(base))[0] == ONE and len(own[1].powers) == 1:
                    if base in dict(own[1].powers):
                        powers.append((base, weight))
                        continue
            powers += [] if monomial == UNIT else [(t.apply("exp", monomial.expr), weight)]
        return t.apply("exp", terms[UNIT]) if UNIT in terms else ONE, Monomial.of(powers)

    def _logarithm(self, arg: Expr) -> Iterator[Term]:
        weight, monomial = self.product(arg)
        if not all(self._is_positive(base, False) for base, _ in monomial.ordered):
            yield _alone(t.apply("ln", arg))
            return
        yield from [] if weight == ONE else [(t.apply("ln", weight), UNIT)]
        for base, exponent in monomial.ordered:
            if isinstance(base, t.Apply) and base.function == "exp":
                yield from ((exponent * share, part) for part, share in self.terms(base.args[0]).items())
            else:
                yield exponent, _alone(t.apply("ln", base))[1]


def _alone(expr: Expr) -> Term:
    is_closed = bool(t.bound_variables(expr)) or isinstance(expr, t.Cases)
    return ONE, Monomial.of([(expr if is_closed else rational.canonical(expr), ONE)])


def _may_have_terms(expr: Expr) -> bool:
    return isinstance(expr, t.Add) or (isinstance(expr, t.Apply) and expr.function == "ln")


def _factors(expr: Expr, count: int) -> Iterator[tuple[Expr, int]]:
    match expr:
        case t.Mul(factors):
            yield from (item for factor in factors for item in _factors(factor, count))
        case t.Neg(arg):
            yield from [(-ONE, count), *_factors(arg, count)]
        case t.Div(top, bottom):
            yield from [*_factors(top, count), *_factors(bottom, -count)]
        case t.Pow(base) if (exponent := rational.integer_exponent(expr)) is not None:
            yield from _factors(base, count * exponent) if exponent else ()
        case _:
            yield expr, count
