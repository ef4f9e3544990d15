"""Lays an expression out as a careful author would: factored where that is shorter, `1 - δ` and not `-(δ - 1)`.

The result is meant to equal the input, but it takes powers' laws and the absence of poles for granted: check it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction

from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.latex.printer import latex
from symbolic.tree import ONE, Expr, Node, Num, Var

MAX_COLLECTED_TERMS = 40
# Collecting in each atom in turn tries every subset of them, so with more than these only the commonest are tried.
FEW_ATOMS = 5


def length(expr: Node) -> float:
    """About the number of symbols that a reader takes in. Brackets count for little, and in `(1 - x)` for nothing."""
    text = latex(expr)
    return (
        len(re.findall(r"\\[A-Za-z]+|[^\s{}^_()]", re.sub(r"\\left|\\right|\\cdot|_\{[^{}]*\}|_.", "", text)))
        + len(re.findall(r"\((?!1 )", text)) / 4
    )


def _is_negative(term: Expr) -> bool:
    return isinstance(term, t.Neg) or (isinstance(term, Num) and term.value < 0)


def _terms(expr: Expr) -> tuple[Expr, ...]:
    return expr.terms if isinstance(expr, t.Add) else (expr,)


def _worth_collecting(polynomial: t.Add) -> list[Expr]:
    atoms = rational.ordered(rational.atoms(polynomial))
    if len(atoms) > FEW_ATOMS:
        uses = Counter(atom for term in polynomial.terms for atom in rational.atoms(term))
        atoms = sorted((atom for atom in atoms if uses[atom] > 1), key=lambda atom: -uses[atom])
    return atoms[: 8 if len(polynomial.terms) < 12 else 3]


class Tidier:
    """`names` maps defined names to their values, to be put back. Variables are written in the given `order`, and the
    author's own `brackets` are kept the way round that she wrote them."""

    def __init__(
        self,
        is_positive: Callable[[Expr], bool] = lambda expr: False,
        names: Mapping[Var, Expr] | None = None,
        order: Sequence[Var] = (),
        brackets: Sequence[Expr] = (),
    ) -> None:
        self._is_positive = is_positive
        self._rank = {var: n for n, var in enumerate(order)}
        self._exponents: dict[Expr, list[Expr]] = {}
        self._done: dict[Expr, Expr] = {}
        self._groups: dict[Expr, Expr] = {}
        self._shortest: dict[Expr, Expr] = {}
        self._brackets = {self._normal(bracket) for bracket in brackets}
        values = {name: self._normal(value) for name, value in (names or {}).items()}
        self._names = {value: name for name, value in values.items() if not isinstance(value, Num | Var)}

    def __call__(self, expr: Expr) -> Expr:
        if isinstance(expr, Num | Var):
            return expr
        if expr not in self._done:
            self._done[expr] = expr  # stands in if a layout comes round to it again
            self._done[expr] = min(self._layouts(expr), key=self._length)
        return self._done[expr]

    def factored(self, expr: Expr) -> Expr:
        """As one product, even where a sum would be shorter."""
        return self._factored(self._normal(expr))

    def expanded(self, polynomial: Expr) -> Expr:
        """Term by term."""
        return self._sum([self._factored(term) for term in _terms(self._normal(polynomial))])

    def without_names(self) -> Tidier:
        return Tidier(self._is_positive, order=list(self._rank), brackets=list(self._brackets))

    def _length(self, expr: Expr) -> float:
        own = (node for node in t.walk(expr) if isinstance(node, t.Add) and rational.normal(node) in self._brackets)
        return length(expr) - len(list(own)) / 2

    def _layouts(self, expr: Expr) -> Iterator[Expr]:
        value = self._normal(expr)
        yield self._factored(value)
        if isinstance(expr, t.Add) and len(expr.terms) <= MAX_COLLECTED_TERMS:
            yield self._sum([self._factored(self._normal(term)) for term in expr.terms])
        for meaning, name in self._names.items():
            if rational.atoms(meaning) <= rational.atoms(value):
                for atom in rational.ordered(rational.atoms(meaning)):
                    if not isinstance(atom, Var) and (solved := rational.solve_linear(meaning - name, atom)):
                        yield self._factored(rational.normal(t.substitute(value, {atom: solved[0]})))
                for power in (1, -1, 2, -2):
                    yield self._factored(rational.normal(value / meaning**power * name**power))

    def _normal(self, expr: Expr) -> Expr:
        return rational.normal(t.rewrite(expr, self._shared_power))

    def _shared_power(self, node: Node) -> Node:
        """x^(a-1) as x^a / x, so that the two cancel as polynomials do."""
        base, exponent = _as_power(node) if isinstance(node, Expr) else (ONE, ONE)
        if isinstance(exponent, Num) and exponent.value.denominator == 1:
            return node
        base, exponent = rational.normal(base), rational.normal(exponent)
        for seen in self._exponents.setdefault(base, []):
            for times in (1, -1, 2, -2):
                rest = rational.normal(exponent - times * seen)
                if isinstance(rest, Num) and rest.value.denominator == 1 and (base != t.E or not rest.value):
                    return t.Mul((_power(base, seen) ** times, base**rest))
        self._exponents[base].append(exponent)
        return _power(base, exponent)

    def _factored(self, value: Expr) -> Expr:
        constant, found = rational.factors(value)
        parts = []
        for factor, power in found:
            if isinstance(factor, t.Add) and self._reads_better_negated(factor):
                factor, constant = rational.normal(-factor), constant * (-1) ** (power % 2)
            parts.append((factor, power))
        for n, (factor, power) in enumerate(parts):
            # A difference of unknown sign can take the minus in.
            mixed = isinstance(factor, t.Add) and any(map(_is_negative, factor.terms))
            free = mixed and factor not in self._brackets
            if constant < 0 and free and power > 0 and power % 2 and not self._is_positive(factor):
                parts[n], constant = (rational.normal(-factor), power), -constant
        return self._product(constant, parts)

    def _reads_better_negated(self, factor: t.Add) -> bool:
        negated = rational.normal(-factor)
        if factor in self._names or negated in self._names:
            return negated in self._names
        minus = sum(map(_is_negative, factor.terms))
        if 0 < minus < len(factor.terms) and (self._is_positive(factor) or self._is_positive(negated)):
            return not self._is_positive(factor)
        if (factor in self._brackets) != (negated in self._brackets):
            return negated in self._brackets
        if -ONE in factor.terms or ONE in factor.terms:
            return -ONE in factor.terms
        return 2 * minus > len(factor.terms) or (2 * minus == len(factor.terms) and self._starts_negative(factor))

    def _starts_negative(self, factor: t.Add) -> bool:
        return _is_negative(min(factor.terms, key=self._position))

    def _product(self, constant: Fraction, parts: list[tuple[Expr, int]]) -> Expr:
        exponents: dict[Expr, Expr] = {}
        for factor, power in parts:
            base, exponent = _as_power(factor)
            if isinstance(base, t.Add) and (negated := rational.normal(-base)) in exponents and t.is_integer(exponent):
                base, constant = negated, constant * (-1) ** (power % 2)
            exponents[base] = rational.normal(exponents.get(base, t.ZERO) + power * exponent)
        above: list[Expr] = []
        below: list[Expr] = []
        for base, exponent in exponents.items():
            under = isinstance(exponent, Num) and exponent.value < 0
            if isinstance(base, t.Div) and _is_negative(self(exponent)):
                base, exponent, under = rational.normal(1 / base), -exponent, False
            if exponent == t.ZERO:
                continue
            shown = self._factor(base)
            if isinstance(shown, t.Add) and all(map(_is_negative, shown.terms)) and exponent in (ONE, -ONE):
                shown, constant = t.Add(tuple(-term for term in shown.terms)), -constant
            (below if under else above).append(_power(shown, -exponent if under else self(exponent)))
        top, bottom = (
            t.multiply(number, *sorted(side, key=self._factor_order))
            for number, side in ((abs(constant.numerator), above), (constant.denominator, below))
        )
        return -(top / bottom) if constant < 0 else top / bottom

    def _factor(self, base: Expr) -> Expr:
        if base in self._names:
            return self._names[base]
        if isinstance(base, t.Add):
            if base not in self._shortest:
                self._shortest[base] = min(self._sums(base), key=length)
            return self._shortest[base]
        if isinstance(base, t.Apply | t.Call | t.Root | t.Cases):
            return _inside(base, self)
        return self(base) if isinstance(base, t.Mul | t.Div | t.Neg) else base

    def _sums(self, polynomial: t.Add) -> Iterator[Expr]:
        """Collected in each atom, and term by term."""
        if 2 < len(polynomial.terms) <= MAX_COLLECTED_TERMS:
            for atom in _worth_collecting(polynomial):
                weights = rational.coefficients(polynomial, atom) or []
                groups = [rational.normal(weight * atom**n) for n, weight in enumerate(weights) if weight != t.ZERO]
                if 1 < len(groups) < len(polynomial.terms):
                    yield self._sum([self._group(group) for group in groups])
        yield self._sum([self._factored(term) for term in polynomial.terms])

    def _group(self, group: Expr) -> Expr:
        if group not in self._groups:
            self._groups[group] = self._factored(group)
        return self._groups[group]

    def _sum(self, parts: list[Expr]) -> Expr:
        flat = [term for part in parts for term in _terms(part) if term != t.ZERO]
        # A count comes first, as in n + 1, and anything else after the 1, as in 1 + r.
        counts = all(map(t.is_integer, flat))
        ordered = sorted(flat, key=lambda term: (counts or term != ONE, self._position(term)))
        if ordered and _is_negative(ordered[0]):
            ordered.sort(key=_is_negative)
        return t.Add(tuple(ordered)) if len(ordered) > 1 else ordered[0] if ordered else t.ZERO

    def _position(self, expr: Expr) -> tuple[int, ...]:
        return tuple(sorted(self._rank.get(var, len(self._rank)) for var in t.free_variables(expr))) or (1 << 30,)

    def _factor_order(self, factor: Expr) -> tuple[bool, int, tuple[int, ...]]:
        """Greek parameters first; and names before brackets, symbolic powers and functions."""
        base, exponent = _as_power(factor)
        plain = isinstance(exponent, Num) and exponent.value.denominator == 1
        kind = 2 if not plain else 0 if isinstance(base, Var | t.Const) else 1 if isinstance(base, t.Add) else 3
        greek = kind < 2 and all(var.name.startswith("\\") for var in t.free_variables(base))
        return not greek, kind, self._position(base)


def _inside(node: t.N, tidy: Callable[[Expr], Expr]) -> t.N:
    return node.map(lambda child: tidy(child) if isinstance(child, Expr) else _inside(child, tidy))


def _as_power(expr: Expr) -> tuple[Expr, Expr]:
    match expr:
        case t.Pow(base, exponent):
            return base, exponent
        case t.Apply("exp", (exponent,)):
            return t.E, exponent
        case t.Root(base, 2):
            return base, Num(Fraction(1, 2))
    return expr, ONE


def _power(base: Expr, exponent: Expr) -> Expr:
    if base == t.E and exponent != ONE:
        return t.apply("exp", exponent)
    return t.Root(base) if exponent == Num(Fraction(1, 2)) else base**exponent
