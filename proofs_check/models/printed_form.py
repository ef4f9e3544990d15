"""Evaluates a derivation as it is printed, by walking its SymPy lines in mpmath. It shares nothing with `closed_form`.

A name takes its given value, or else the one that its last line gives it, or else, if an equation determines it, that
equation's root near a starting value. Any other name stands for an arbitrary number, and gets one.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from typing import Any
from zlib import crc32

import mpmath
import sympy as sp
from sympy.core.function import AppliedUndef

from numeric.value import Bounded, Number, bounded, exact
from proofs_check.models.model import Comparison
from symbolic.models.derivation import Derivation, DerivationLine

mp = mpmath.MPContext()

MOST_DIGITS, INTEGRAL_DIGITS = 500, 12
_MOST_WORKING_DIGITS, _QUADRATURE_DIGITS, _LINE_DIGITS, _SECANT_STEPS = 2500, 25, 15, 25
_FUNCTIONS = {"log": mp.log, "exp": mp.exp, "factorial": mp.factorial, "Min": min, "Max": max, r"\Phi": mp.ncdf}
_FUNCTIONS |= {"Add": lambda *terms: mp.fsum(terms), "Mul": lambda *factors: mp.fprod(factors), "Pow": mp.power}
_FUNCTIONS |= {"Pi": lambda: +mp.pi, "Infinity": lambda: mp.inf}

At = Callable[[Any], Any]


@dataclass(frozen=True)
class Reading:
    """The values under which a derivation's result is one number.

    A value is a number, or a function of `at`, which evaluates an expression, and of the name's own arguments.
    A root is sought from its value in `near`, or else from the `certified` number.
    """

    derivation: Derivation
    values: Mapping[Any, Number | Callable[..., Any]]
    near: Mapping[sp.Symbol, Number] = field(default_factory=dict)
    certified: Number = 0


class _Unsettled(ArithmeticError):
    """mpmath cannot evaluate this accurately here."""


def number(value: Number) -> Any:
    near = bounded(value).value
    return mp.mpf(near.numerator) / near.denominator


def _defined_by(line: DerivationLine) -> Any:
    """A symbol, or a function whose arguments all occur on the right, or None."""
    left, right = line.left, line.right
    if isinstance(left, AppliedUndef):
        return left.func if set(left.args) <= right.free_symbols and not right.has(left.func) else None
    return left if left.is_Symbol and not right.has(left) else None


class _Walker:
    """At the precision that mpmath has when it is made."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.roots, self.integrated = reading, dict[Any, Any](), False
        lines = reading.derivation.steps
        self.lines = {name: line for line in lines if (name := _defined_by(line))}
        self.lines |= {line.root: line for line in lines if line.root}

    def value(self, expr: Any, bound: Mapping[Any, Any]) -> Any:
        if expr in bound:
            return bound[expr]
        is_call = isinstance(expr, AppliedUndef)
        name = expr.func if is_call else expr
        arguments = [self.value(argument, bound) for argument in expr.args] if is_call else []
        if (given := self.reading.values.get(name)) is not None:
            return given(lambda part: self.value(part, bound), *arguments) if callable(given) else number(given)
        if (is_call or expr.is_Symbol) and (line := self.lines.get(name)):
            if line.root:
                return self._root(line)
            return self.right(line, {**bound, **dict(zip(line.left.args, arguments, strict=True))})
        if expr.is_Symbol:
            return mp.mpf(2 if expr.is_integer else (20 + crc32(expr.name.encode()) % 31) / 128)
        return self._compound(expr, bound)

    def _compound(self, expr: Any, bound: Mapping[Any, Any]) -> Any:
        if expr.is_Rational:
            return mp.mpf(expr.p) / expr.q
        if isinstance(expr, sp.Derivative):
            [variable] = expr.variables
            return mp.diff(lambda x: self.value(expr.expr, {**bound, variable: x}), self.value(variable, bound))
        if isinstance(expr, sp.Sum | sp.Product | sp.Integral):
            [(variable, *ends)] = expr.limits
            combine = {sp.Sum: _sum, sp.Product: _product, sp.Integral: self._integral}[type(expr)]
            return combine(
                lambda x: self.value(expr.function, {**bound, variable: x}), *(self.value(end, bound) for end in ends)
            )
        return _FUNCTIONS[type(expr).__name__](*(self.value(argument, bound) for argument in expr.args))

    def holds(self, condition: Any, bound: Mapping[Any, Any], slack: Any = 0) -> bool:
        parts = () if condition is None else sp.And.make_args(condition)
        margins = ((self.value(part.gts, bound) - self.value(part.lts, bound), part) for part in parts)
        return all(margin >= -slack if "=" in part.rel_op else margin > 0 for margin, part in margins)

    def right(self, line: DerivationLine, bound: Mapping[Any, Any]) -> Any:
        elsewhere = line.otherwise is not None and not self.holds(line.where, bound)
        return self.value(line.otherwise if elsewhere else line.right, bound)

    def _root(self, line: DerivationLine) -> Any:
        if line.root not in self.roots:

            def residual(x: Any) -> Any:
                return self.value(line.left, {line.root: x}) - self.value(line.right, {line.root: x})

            start = self.reading.near.get(line.root, self.reading.certified)
            self.roots[line.root] = self._secant(residual, number(start))
        return self.roots[line.root]

    def _secant(self, residual: Callable[[Any], Any], new: Any) -> Any:
        """It steps downwards at first, since a root may be within rounding of the top of its range."""
        old = new * (1 - mp.mpf(10) ** -INTEGRAL_DIGITS)
        before = residual(old)
        for _ in range(_SECANT_STEPS):
            if not (now := residual(new)):
                return new
            old, new, before = new, new - now * (new - old) / (now - before), now
            if abs(new - old) <= abs(new) * mp.mpf(10) ** -(_QUADRATURE_DIGITS - 7 if self.integrated else mp.dps - 10):
                return new
        raise _Unsettled

    def _integral(self, integrand: Callable[[Any], Any], lower: Any, upper: Any) -> Any:
        self.integrated, digits = True, mp.dps
        with mp.workdps(_QUADRATURE_DIGITS):
            found, error = mp.quad(mp.workdps(digits)(integrand), [lower, upper], error=True)
        if not error <= abs(found) * 1e-18:
            raise _Unsettled
        return found

    def result(self) -> Any:
        line = self.reading.derivation.result
        return self._root(line) if line.root else self.right(line, {})


def _sum(term: Callable[[Any], Any], lower: Any, upper: Any) -> Any:
    """An infinite sum must have terms that fall geometrically."""
    total = mp.zero
    for index in count(int(lower)):
        if index > upper:
            break
        total += (last := term(mp.mpf(index)))
        if upper == mp.inf and abs(last) < abs(total) * 10.0**-_QUADRATURE_DIGITS:
            break
    return total


def _product(factor: Callable[[Any], Any], lower: Any, upper: Any) -> Any:
    return mp.fprod(factor(mp.mpf(index)) for index in range(int(lower), int(upper) + 1))


def beside_certified(name: str, reading: Reading, digits: int) -> Comparison | None:
    """The printed result beside the certified number; None if mpmath cannot settle on a value.

    A disagreement may be cancellation, so it counts only if it stays the same at far higher precisions.
    """
    integrates = reading.derivation.result.right.has(sp.Integral)
    digits, target = min(digits, INTEGRAL_DIGITS if integrates else MOST_DIGITS), bounded(reading.certified)
    numbers = [bounded(value).value for value in reading.values.values() if not callable(value)]
    size = max((max(abs(x.numerator), x.denominator).bit_length() // 3 for x in numbers), default=0)
    size += abs(target.value.numerator.bit_length() - target.value.denominator.bit_length()) // 3
    pairs: list[Comparison | None] = []
    for working in (digits + 20, 2 * (digits + size) + 60, 4 * (digits + size) + 300):
        if working > _MOST_WORKING_DIGITS:
            return None
        with mp.workdps(working):
            pairs.append(pair := _attempt(name, _Walker(reading), target, digits))
        if pair and pair.agrees:
            return pair
    rough, fine = pairs[-2:]
    settled = rough and fine and abs(bounded(rough.solver).value - bounded(fine.solver).value) <= fine.gap / 10**6
    return fine if settled else None


def _attempt(name: str, walker: _Walker, target: Bounded, digits: int) -> Comparison | None:
    try:
        found = walker.result()
    except (ArithmeticError, ValueError, TypeError, mpmath.libmp.NoConvergence):
        return None
    if not (isinstance(found, mp.mpf) and mp.isfinite(found) and (not found or abs(mp.mag(found)) < 10**6)):
        return None
    return Comparison(name, target, Bounded.of(found, 0), (abs(target.value) or Fraction(1)) / 10**digits)


def each_line(reading: Reading) -> list[Comparison]:
    """The two sides of every line that applies. All must hold at once, under the one set of values."""
    with mp.workdps(3 * _LINE_DIGITS):
        walker, slack, pairs = _Walker(reading), mp.mpf(10) ** -_LINE_DIGITS, []
        for position, line in enumerate(reading.derivation.steps, 1):
            name = f"line {position} ({line.why})"
            # A term of first order is then far above the slack, and one of second order far below.
            bound = {line.remainder: mp.mpf(10) ** -10} if line.remainder else {}
            applies = walker.holds(line.where, bound, slack)
            if line.root:
                pairs.append(Comparison(f"the range in {name}", 1, int(applies)))
            if applies or line.otherwise is not None:
                left, right = exact(walker.value(line.left, bound)), exact(walker.right(line, bound))
                pairs.append(Comparison(name, left, right, exact(slack) * max(Fraction(1), abs(left))))
    return pairs
