"""The asymptotic series of an expression, as its variable approaches a point from one side.

Each operation checks the signs that it needs, so an expression that has a series is defined near the point.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import reduce
from itertools import count, islice
from math import factorial
from operator import mul

from proofs_check.provers.calculus.continuity import is_defined
from proofs_check.provers.calculus.limits import scale
from proofs_check.provers.calculus.limits.scale import UNIT, Series, constant
from proofs_check.provers.calculus.setting import NoMethod, NoValue, RangeFacts, at, literal_integer, moves
from proofs_check.provers.calculus.terms import ELEMENTARY
from proofs_check.provers.calculus.tidy import tidy
from proofs_check.provers.calculus.unknown_functions import has_value, is_interior
from symbolic import tree
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.domain import unguarded
from symbolic.tree import ONE, PI, ZERO, Apply, Expr, Statement, Var, apply, compare

MAX_MULTIPLIED_OUT = 6
MAX_LOGARITHMS = 2
BOUNDED = Series({}, (UNIT,))
# o(1). It is bounded by something that shrinks more slowly than any monomial in use, and so compares as this one does.
VANISHING = Series({}, (UNIT / scale.level(MAX_LOGARITHMS + 9),))


@dataclass
class Expansion:
    """`approach` is the series of `var` itself. Taylor series are taken to `order` terms past the constant."""

    var: Var
    approach: Series
    order: int
    setting: RangeFacts
    _done: dict[Expr, Series] = field(default_factory=dict)

    def of(self, expr: Expr) -> Series:
        if expr not in self._done:
            self.setting.ladder.spend()
            self._done[expr] = self._expand(expr)
        return self._done[expr]

    def sign(self, expr: Expr) -> int:
        return scale.sign(self.of(expr), self.setting)

    def holds(self, statement: Statement) -> bool:
        """The truth that the statement has at all points near enough."""
        match statement:
            case _ if not moves(statement, self.var):
                self.setting.require_defined(statement)
                return self.setting.decide(unguarded(statement))
            case tree.Compare(left, op, right):
                return self.setting.shows(compare(self.sign(tree.Add((left, tree.Neg(right)))), op))
            case tree.And(args) | tree.Or(args):
                truths = [self.holds(arg) for arg in args]
                return all(truths) if isinstance(statement, tree.And) else any(truths)
            case tree.Not(arg):
                return not self.holds(arg)
            case tree.Implies(premise, conclusion):
                return not self.holds(premise) or self.holds(conclusion)
        raise NoMethod

    def _expand(self, expr: Expr) -> Series:
        match expr:
            case tree.Cases(branches):
                for test, value in branches:
                    if self.holds(test):
                        return self.of(value)
                raise NoValue
            case _ if not moves(expr, self.var):
                self.setting.require_defined(expr)
                return constant(unguarded(expr))
            case Var():
                return self.approach
            case tree.Guarded(value, test, exact):
                if not all(map(self.holds, tree.conjuncts(test))):
                    raise NoValue if exact else NoMethod
                return self.of(value)
            case tree.Add(terms):
                return scale.total(map(self.of, terms))
            case tree.Neg(arg):
                return self.of(arg).scaled(-ONE)
            case tree.Mul(factors):
                return reduce(mul, map(self.of, factors))
            case tree.Div(numerator, denominator):
                return self.of(numerator) * self._power(self.of(denominator), -ONE)
            case tree.Pow(base, exponent) if moves(exponent, self.var):
                return self._exponential(base, exponent)
            case tree.Pow(base, exponent):
                self.setting.require_defined(exponent)
                return self._power(self.of(base), unguarded(exponent))
            case tree.Root(arg, index):
                sign = -ONE if index % 2 and self.sign(arg) < 0 else ONE
                return self._power(self.of(arg).scaled(sign), tree.as_expr(Fraction(1, index))).scaled(sign)
            case Apply(function, args) if function in ELEMENTARY:
                return self.of(ELEMENTARY[function](*args))
            case Apply():
                return self._applied(expr)
            case tree.Call():
                return self._call(expr)
            case tree.Integral():
                return self._integral(expr)
        raise NoMethod

    def _taylor(self, coefficients: Iterable[Expr], small: Series) -> Series:
        parts, power = [], constant(ONE)
        for coefficient in islice(coefficients, self.order + 1):
            parts.append(power.scaled(coefficient))
            power *= small
        return scale.total([*parts, power.bound()])

    def _power(self, base: Series, exponent: Expr) -> Series:
        whole = literal_integer(exponent) if tree.is_integer(exponent) else None
        if whole is not None and 0 <= whole <= MAX_MULTIPLIED_OUT:
            return reduce(mul, [base] * whole, constant(ONE))
        if (found := scale.leading(base, self.setting)) is None:
            self.setting.require_defined(tree.Pow(ZERO, exponent))
            return constant(ZERO if self.setting.is_(exponent, ">") else ONE)
        coefficient, monomial, small = found
        self.setting.require_defined(tree.Pow(coefficient, exponent))
        binomials = (tree.multiply(*(exponent - j for j in range(k))) / factorial(k) for k in count())
        return self._taylor(binomials, small).scaled(tidy(coefficient**exponent, self.setting), monomial**exponent)

    def _exponential(self, base: Expr, exponent: Expr) -> Series:
        if base == tree.E:
            return self._exp(self.of(exponent))
        sign = self.sign(base)
        if sign > 0:
            return self._exp(self.of(exponent) * self._ln(self.of(base)))
        if sign == 0 and self.sign(exponent) > 0:
            return Series()
        if sign < 0 and tree.is_integer(exponent):
            return self._exp(self.of(exponent) * self._ln(self.of(-base))).bound()
        raise NoMethod

    def _exp(self, exponent: Series) -> Series:
        large, fixed, small = scale.by_size(exponent, self.setting)
        monomial = reduce(mul, (m.exponential(coefficient) for m, coefficient in large.terms.items()), UNIT)
        inverse_factorials = (ONE / factorial(k) for k in count())
        return self._taylor(inverse_factorials, small).scaled(tidy(apply("exp", fixed), self.setting), monomial)

    def _ln(self, arg: Series) -> Series:
        found = scale.leading(arg, self.setting)
        if found is None or not self.setting.is_(found[0], ">"):
            raise NoValue
        coefficient, monomial, small = found
        if any(m.depth > MAX_LOGARITHMS for m in monomial.logarithm().terms):
            raise NoMethod
        first = tidy(apply("ln", coefficient), self.setting)
        rest = (tree.as_expr(Fraction((-1) ** (k + 1), k)) if k else first for k in count())
        return monomial.logarithm() + self._taylor(rest, small)

    def _applied(self, call: Apply) -> Series:
        arg = call.args[0]
        match call.function:
            case "exp":
                return self._exp(self.of(arg))
            case "ln":
                return self._ln(self.of(arg))
            case "abs":
                return self.of(arg).scaled(-ONE if self.sign(arg) < 0 else ONE)
            case "max" | "min":
                side = 1 if call.function == "max" else -1
                return self.of(reduce(lambda a, b: a if side * self._order(a, b) >= 0 else b, call.args))
            case "binom":
                return self._binomial(*call.args)
        large, fixed, small = scale.by_size(self.of(arg), self.setting)
        if side := scale.sign(large, self.setting):
            return self._far_out(call.function, arg, side)
        if call.function in ("floor", "ceil"):
            return self._rounded(call.function, fixed, small)
        if call.function == "Gamma" and self.setting.is_(fixed, ">"):
            return constant(tidy(apply("Gamma", fixed), self.setting)) + small.bound()
        return self._about(lambda z: apply(call.function, z), fixed, small)

    def _order(self, a: Expr, b: Expr) -> int:
        return scale.sign(self.of(a) - self.of(b), self.setting)

    def _rounded(self, function: str, fixed: Expr, small: Series) -> Series:
        if not self.setting.decide(tree.IsInteger(fixed)):
            return constant(apply(function, fixed))
        side = scale.sign(small, self.setting)
        return constant(fixed + (min(side, 0) if function == "floor" else max(side, 0)))

    def _binomial(self, above: Expr, below: Expr) -> Series:
        if not (tree.is_integer(below) and self.sign(below) >= 0 and self.sign(above - below + 1) > 0):
            raise NoMethod
        top, left, right = (apply("Gamma", x + 1) for x in (above, below, above - below))
        return self.of(tree.Div(top, left * right))

    def _far_out(self, function: str, arg: Expr, side: int) -> Series:
        x = side * arg
        match function:
            case "sin" | "cos":
                return BOUNDED
            case "floor" | "ceil":
                return self.of(arg) + BOUNDED
            case "arctan":
                return self.of(side * PI / 2 - apply("arctan", 1 / arg))
            case "Phi":  # Mills's ratio
                tail = self.of(apply("phi", x)) * (self.of(1 / x - 1 / x**3 + 3 / x**5) + self.of(1 / x**7).bound())
                return constant(ONE) - tail if side > 0 else tail
            case "Gamma" if side > 0:  # Stirling's formula
                logarithm = (x - Fraction(1, 2)) * apply("ln", x) - x + apply("ln", 2 * PI) / 2 + 1 / (12 * x)
                return self._exp(self.of(logarithm) + self.of(1 / x**3).bound())
        raise NoMethod

    def _call(self, call: tree.Call) -> Series:
        """An unknown function, whose arguments all have finite limits."""
        moving = [position for position, arg in enumerate(call.args) if moves(arg, self.var)]
        there = replace(call, args=tuple(self._near(arg)[0] for arg in call.args))
        if all(is_interior(there, position, self.setting) for position in moving):
            inner = call.args[moving[0]] if len(moving) == 1 else self.var
            return self._about(lambda z: tree.substitute(call, {inner: z}), *self._near(inner))
        if any(call.orders) or not has_value(there, self.setting):
            raise NoMethod
        return constant(there) + VANISHING

    def _integral(self, integral: tree.Integral) -> Series:
        point, small = self._near(self.var)
        fixed_body = integral.var == self.var or not moves(integral.body, self.var)
        ends = [end for end in (integral.lower, integral.upper) if moves(end, self.var) or not fixed_body]
        needed = [
            (at(at(call, integral.var, end), self.var, point), position)
            for call in tree.walk(integral.body)
            if isinstance(call, tree.Call)
            for position, arg in enumerate(call.args)
            for end in ends
            if moves(arg, integral.var) or moves(arg, self.var)
        ]
        if all(is_interior(call, position, self.setting) for call, position in needed):
            return self._about(lambda z: at(integral, self.var, z), point, small)
        if not fixed_body or not all(has_value(call, self.setting) for call, _ in needed):
            raise NoMethod
        # The integrand is only continuous, so the remainder is just o(small).
        slope = list(islice(self._coefficients(lambda z: at(integral, self.var, z), point), 2))
        return constant(slope[0]) + small.scaled(slope[1]) + small.bound() * VANISHING

    def _near(self, expr: Expr) -> tuple[Expr, Series]:
        """A finite limit, and the distance from it."""
        large, fixed, small = scale.by_size(self.of(expr), self.setting)
        if scale.sign(large, self.setting):
            raise NoMethod
        return fixed, small

    def _about(self, function: Callable[[Var], Expr], point: Expr, small: Series) -> Series:
        return self._taylor(self._coefficients(function, point), small)

    def _coefficients(self, function: Callable[[Var], Expr], point: Expr) -> Iterator[Expr]:
        z = self.setting.fresh(Var("z"), function(self.var), point)
        expr = function(z)
        for k in count():
            here = at(expr, z, point)
            # The remainder needs one derivative more than the terms that are kept.
            smooth = tree.all_of([smoothness(expr, z), smoothness(derivative(expr, z), z)])
            if not (is_defined(here, self.setting) and self.setting.shows(at(smooth, z, point))):
                raise NoMethod
            yield tidy(_without_empty_integrals(unguarded(here)), self.setting) / factorial(k)
            expr = derivative(expr, z)


def _without_empty_integrals(expr: Expr) -> Expr:
    empty = (part for part in tree.walk(expr) if isinstance(part, tree.Integral))
    return tree.substitute(expr, {part: ZERO for part in empty if literal_integer(part.upper - part.lower) == 0})
