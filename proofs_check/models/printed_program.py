"""A derivation's printed SymPy lines as functions on mpmath numbers. It shares nothing with `closed_form`.

A name takes its given value, or else the one that its last line gives it, or else, if an equation determines it, that
equation's root near a starting value. Any other name stands for an arbitrary number, and gets one.

Each expression is translated once for all values, and a part that holds no bound variable is evaluated once a run.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from itertools import count
from typing import Any, NamedTuple
from zlib import crc32

import mpmath
import sympy as sp
from mpmath.libmp import from_rational, round_nearest
from sympy.core.function import AppliedUndef

from numeric.value import Bounded, Number
from symbolic.models.derivation import Derivation, DerivationLine

mp = mpmath.MPContext()

_QUADRATURE_DIGITS, _SECANT_STEPS, _FIRST_STEP_BITS, _SETTLED_BITS = 25, 25, 40, 50
_FUNCTIONS = {"log": mp.log, "exp": mp.exp, "factorial": mp.factorial, "Min": min, "Max": max, r"\Phi": mp.ncdf}
_FUNCTIONS |= {"Pow": operator.pow, "Pi": lambda: +mp.pi, "Infinity": lambda: mp.inf}

At = Callable[[Any], Any]
Bound = Mapping[Any, Any]


@dataclass(frozen=True)
class Reading:
    """The values under which a derivation's result is one number.

    A value is a number, or a function of `at`, which evaluates an expression, and of the name's own arguments.
    A root is sought from what its function in `near` gives for so many digits, or else from the `certified` number.
    `moments[f](k, a, b)` is the integral of x^k f(x) from a to b, which spares a quadrature.
    """

    derivation: Derivation
    values: Mapping[Any, Number | Callable[..., Any]]
    near: Mapping[sp.Symbol, Callable[[int], Number]] = field(default_factory=dict)
    certified: Number = 0
    moments: Mapping[Any, Callable[..., Any]] = field(default_factory=dict)


class _Unsettled(ArithmeticError):
    """mpmath cannot evaluate this accurately here."""


def number(value: Number) -> Any:
    near = value.value if isinstance(value, Bounded) else value
    return mp.make_mpf(from_rational(*near.as_integer_ratio(), mp.prec, round_nearest))


class Run:
    """One reading, at the precision that mpmath has when it is made."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.fixed, self.integrated = reading, dict[Any, Any](), False
        called = frozenset(name for name, value in reading.values.items() if callable(value))
        given = frozenset(name for name, value in reading.values.items() if value is not None)
        self.program = _program(reading.derivation, given, called, frozenset(reading.moments))

    def value(self, expr: Any, bound: Bound) -> Any:
        return self.program.part(expr, frozenset(bound)).at(self, bound)

    def holds(self, condition: Any, bound: Bound, slack: Any = 0) -> bool:
        return self.program.test(condition, frozenset(bound), slack).at(self, bound)

    def right(self, line: DerivationLine, bound: Bound) -> Any:
        return self.program.right(line, frozenset(bound)).at(self, bound)

    def result(self) -> Any:
        line = self.reading.derivation.result
        return self.value(line.root, {}) if line.root else self.right(line, {})

    def secant(self, residual: Callable[[Any], Any], new: Any) -> Any:
        """It steps downwards at first, since a root may be within rounding of the top of its range."""
        old = new - mp.ldexp(new, -_FIRST_STEP_BITS)
        before = residual(old)
        for _ in range(_SECANT_STEPS):
            if not (now := residual(new)):
                return new
            step = now * (span := new - old) / (now - before)
            old, new, before = new, new - step, now
            bits = 3 * (_QUADRATURE_DIGITS - 5) if self.integrated else mp.prec - _SETTLED_BITS
            # A secant through a far point can be so steep that its step is tiny, wherever the root is.
            if mp.mag(step) <= (size := mp.mag(new)) - bits and mp.mag(span) <= size - _FIRST_STEP_BITS // 2:
                return new
        raise _Unsettled

    def integral(self, integrand: Callable[[Any], Any], lower: Any, upper: Any) -> Any:
        self.integrated, digits = True, mp.dps
        with mp.workdps(_QUADRATURE_DIGITS):
            found, error = mp.quad(mp.workdps(digits)(integrand), [lower, upper], error=True)
        if not error <= abs(found) * 1e-18:
            raise _Unsettled
        return found

    def sum(self, term: Callable[[Any], Any], lower: Any, upper: Any) -> Any:
        """An infinite sum must have terms that fall geometrically."""
        total = mp.zero
        for index in count(int(lower)):
            if index > upper:
                break
            total += (last := term(mp.mpf(index)))
            if upper == mp.inf and abs(last) < abs(total) * 10.0**-_QUADRATURE_DIGITS:
                break
        return total

    def product(self, factor: Callable[[Any], Any], lower: Any, upper: Any) -> Any:
        return mp.fprod(factor(mp.mpf(index)) for index in range(int(lower), int(upper) + 1))


class _Part(NamedTuple):
    """`needs` are the bound variables on which its value may depend."""

    at: Callable[[Run, Bound], Any]
    needs: frozenset[Any] = frozenset()


def _part(at: Callable[[Run, Bound], Any], needs: frozenset[Any] = frozenset()) -> _Part:
    def once(run: Run, bound: Bound) -> Any:
        if at not in run.fixed:
            run.fixed[at] = at(run, bound)
        return run.fixed[at]

    return _Part(at if needs else once, needs)


def _needs(*parts: _Part) -> frozenset[Any]:
    return frozenset().union(*(part.needs for part in parts))


def _applied(function: Callable[..., Any], *parts: _Part) -> _Part:
    ats = [part.at for part in parts]
    if len(ats) == 2:
        first, second = ats
        return _part(lambda run, bound: function(first(run, bound), second(run, bound)), _needs(*parts))
    return _part(lambda run, bound: function(*[at(run, bound) for at in ats]), _needs(*parts))


def _defined_by(line: DerivationLine) -> Any:
    """A symbol, or a function whose arguments all occur on the right, or None."""
    left, right = line.left, line.right
    if isinstance(left, AppliedUndef):
        return left.func if set(left.args) <= right.free_symbols and not right.has(left.func) else None
    return left if left.is_Symbol and not right.has(left) else None


class _Program:
    """For one derivation, and one set of `given` names, of which the `called` are given by functions."""

    def __init__(self, derivation: Derivation, given: frozenset[Any], called: frozenset[Any], laws: frozenset[Any]):
        self._given, self._called, self._laws = given, called, laws
        self._lines = {name: line for line in derivation.steps if (name := _defined_by(line))}
        self._lines |= {line.root: line for line in derivation.steps if line.root}
        self._parts: dict[Any, _Part] = {}

    def _once(self, key: Any, translate: Callable[[], _Part]) -> _Part:
        if key not in self._parts:
            self._parts[key] = translate()
        return self._parts[key]

    def part(self, expr: Any, names: frozenset[Any]) -> _Part:
        """`names` are bound. A part that needs none of them is the same part everywhere."""
        found = self._once((expr, names), lambda: self._translated(expr, names))
        return found if found.needs else self._once(expr, lambda: found)

    def test(self, condition: Any, names: frozenset[Any], slack: Any = 0) -> _Part:
        relations = () if condition is None else sp.And.make_args(condition)
        margins = [(self._difference(one.gts, one.lts, names), "=" in one.rel_op) for one in relations]

        def holds(run: Run, bound: Bound) -> bool:
            return all(gap.at(run, bound) >= -slack if weak else gap.at(run, bound) > 0 for gap, weak in margins)

        return _Part(holds, _needs(*(gap for gap, _ in margins)))

    def right(self, line: DerivationLine, names: frozenset[Any]) -> _Part:
        if line.otherwise is None:
            return self.part(line.right, names)
        test, right, other = (
            self.test(line.where, names),
            self.part(line.right, names),
            self.part(line.otherwise, names),
        )
        needs = _needs(test, right, other)
        return _part(lambda run, bound: (right if test.at(run, bound) else other).at(run, bound), needs)

    def _difference(self, left: Any, right: Any, names: frozenset[Any]) -> _Part:
        return _applied(operator.sub, self.part(left, names), self.part(right, names))

    def _translated(self, expr: Any, names: frozenset[Any]) -> _Part:
        if expr in names:
            return _Part(lambda run, bound: bound[expr], frozenset([expr]))
        is_call = isinstance(expr, AppliedUndef)
        name = expr.func if is_call else expr
        arguments = [self.part(argument, names) for argument in expr.args] if is_call else []
        if name in self._called:

            def called(run: Run, bound: Bound) -> Any:
                given: Any = run.reading.values[name]
                return given(lambda part: run.value(part, bound), *[one.at(run, bound) for one in arguments])

            return _part(called, names)
        if name in self._given:
            return _part(lambda run, bound: number(run.reading.values[name]))  # type: ignore[arg-type]
        if (is_call or expr.is_Symbol) and (line := self._lines.get(name)):
            return self._root(line) if line.root else self._defined(line, arguments, names)
        if expr.is_Symbol:
            return _applied(lambda: mp.mpf(2 if expr.is_integer else (20 + crc32(expr.name.encode()) % 31) / 128))
        return self._compound(expr, names)

    def _defined(self, line: DerivationLine, arguments: list[_Part], names: frozenset[Any]) -> _Part:
        own = list(zip(line.left.args, arguments, strict=True))
        body = self.right(line, names | set(line.left.args))

        def at(run: Run, bound: Bound) -> Any:
            return body.at(run, {**bound, **{name: argument.at(run, bound) for name, argument in own}})

        return _part(at, body.needs - set(line.left.args) | _needs(*arguments)) if own else body

    def _root(self, line: DerivationLine) -> _Part:
        unknown = line.root
        gap = self._difference(line.left, line.right, frozenset([unknown])).at

        def at(run: Run, bound: Bound) -> Any:
            near = run.reading.near.get(unknown)
            start = number(near(mp.dps - 15) if near else run.reading.certified)
            return run.secant(lambda x: gap(run, {unknown: x}), start)

        return _part(at)

    def _compound(self, expr: Any, names: frozenset[Any]) -> _Part:
        if expr.is_Integer and abs(expr.p) < 2**53:
            exact = mp.mpf(expr.p, prec=53)
            return _Part(lambda run, bound: exact)
        if expr.is_Rational:
            return _applied(lambda: mp.mpf(expr.p) / expr.q)
        if expr.is_Add:
            taken = [term for term in expr.args if term.is_Mul and term.args[0] is sp.S.NegativeOne]
            kept = [term for term in expr.args if term not in taken]
            return self._chain(operator.add, kept or [sp.S.Zero], operator.sub, [-term for term in taken], names)
        if expr.is_Mul:
            below = [factor for factor in expr.args if factor.is_Pow and factor.exp is sp.S.NegativeOne]
            above = [factor for factor in expr.args if factor not in below]
            return self._chain(operator.mul, above or [sp.S.One], operator.truediv, [one.base for one in below], names)
        if isinstance(expr, sp.Derivative | sp.Sum | sp.Product | sp.Integral):
            return self._by_moments(expr, names) or self._binder(expr, names)
        return _applied(_FUNCTIONS[type(expr).__name__], *(self.part(argument, names) for argument in expr.args))

    def _chain(
        self, join: Any, joined: Sequence[Any], undo: Any, undone: Sequence[Any], names: frozenset[Any]
    ) -> _Part:
        """What is fixed goes first, so that it is combined only once."""
        first, *rest = sorted((self.part(one, names) for one in joined), key=lambda part: bool(part.needs))
        steps = [*((join, part) for part in rest), *((undo, self.part(one, names)) for one in undone)]
        steps.sort(key=lambda step: bool(step[1].needs))
        return reduce(lambda done, step: _applied(step[0], done, step[1]), steps, first)

    def _binder(self, expr: Any, names: frozenset[Any]) -> _Part:
        combine: Callable[..., Any]
        if isinstance(expr, sp.Derivative):
            [variable] = places = expr.variables
            combine = lambda run, function, x: mp.diff(function, x)  # noqa: E731
        else:
            [(variable, *places)] = expr.limits
            combine = {sp.Sum: Run.sum, sp.Product: Run.product, sp.Integral: Run.integral}[type(expr)]
        body, ends = self.part(expr.args[0], names | {variable}), [self.part(place, names) for place in places]

        def at(run: Run, bound: Bound) -> Any:
            return combine(run, lambda x: body.at(run, {**bound, variable: x}), *[end.at(run, bound) for end in ends])

        return _part(at, body.needs - {variable} | _needs(*ends))

    def _by_moments(self, expr: Any, names: frozenset[Any]) -> _Part | None:
        """The integral of a polynomial times a density whose moments are given."""
        for law in self._laws if isinstance(expr, sp.Integral) else ():
            [(variable, *places)] = expr.limits
            weight = expr.function / law(variable)
            others = (self.part(name, names | {variable}) for name in weight.free_symbols - {variable})
            if weight.is_polynomial(variable) and variable not in _needs(*others):
                break
        else:
            return None
        weights = [self.part(one, names) for one in reversed(sp.Poly(weight, variable).all_coeffs())]
        ends = [self.part(place, names) for place in places]

        def at(run: Run, bound: Bound) -> Any:
            moment, limits = run.reading.moments[law], [end.at(run, bound) for end in ends]
            return mp.fsum(one.at(run, bound) * moment(k, *limits) for k, one in enumerate(weights))

        return _part(at, _needs(*weights, *ends))


_program = lru_cache(maxsize=256)(_Program)
