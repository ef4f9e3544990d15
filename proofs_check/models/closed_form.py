"""Evaluates a derived SymPy expression: exactly where it is rational, and otherwise in ball arithmetic.

`values` gives numbers to symbols, or to whole subexpressions such as an integral or an applied function.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

from flint import acb, arb, ctx, fmpq

from numeric.roots import ball, bits_for
from numeric.value import Bounded, NotConverged, Number, exact

# An exact constant, or a function of the tuple of arguments.
_Compiled: TypeAlias = fmpq | Callable[[Sequence[Any]], Any]

_FUNCTIONS: dict[str, Callable[..., arb]] = {
    **{name: operator.methodcaller(name) for name in ("log", "exp", "gamma", "erf", "erfc", "asin", "acos", "atan")},
    **{name: operator.methodcaller(name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "LambertW": arb.lambertw,
    "Abs": abs,
    "Max": lambda *balls: reduce(arb.max, balls),
    "Min": lambda *balls: reduce(arb.min, balls),
    "Pi": arb.pi,
    "Exp1": arb.const_e,
    "Pow": operator.pow,
}
# Where a function with a branch cut or a kink is analytic in its first argument.
_ANALYTIC: dict[str, Callable[[acb], bool]] = {
    **dict.fromkeys(("log", "Pow"), lambda z: z.real > 0),
    **dict.fromkeys(("asin", "acos"), lambda z: abs(z.real) < 1),
    **dict.fromkeys(("Abs", "Max", "Min"), lambda z: False),
    "atan": lambda z: abs(z.imag) < 1,
}
_MOST_EXACT_POWER_BITS = 1_000_000


def _as_ball(value: Any) -> Any:
    return value if isinstance(value, acb) else arb(value)


def _apply(name: str, balls: list[Any]) -> Any:
    if balls and isinstance(balls[0], acb) and name in _ANALYTIC and not _ANALYTIC[name](balls[0]):
        return acb(arb("nan"))
    return _FUNCTIONS[name](*balls)


def _as_function(part: _Compiled) -> Callable[[Sequence[Any]], Any]:
    return part if callable(part) else lambda args: part


def _fold(combine: Callable[[Any, Any], Any], parts: list[_Compiled]) -> _Compiled:
    def joined(left: Any, right: Any) -> _Compiled:
        if callable(right):
            return lambda args: combine(left(args), right(args))
        return lambda args: combine(left(args), right)

    constants = [part for part in parts if not callable(part)]
    return reduce(joined, [*filter(callable, parts), *([reduce(combine, constants)] if constants else [])])


def _whole_power(base: arb, exponent: int) -> arb:
    """Arb's own power is not finite on a ball around 0."""
    if exponent < 0:
        return 1 / _whole_power(base, -exponent)
    if exponent < 2:
        return base if exponent else arb(1)
    half = _whole_power(base, exponent // 2)
    return half * half * base if exponent % 2 else half * half


def _compile(expr: Any, values: Mapping[Any, Number], variables: Mapping[Any, int]) -> _Compiled:
    if expr in variables:
        return operator.itemgetter(variables[expr])
    if (value := values.get(expr)) is not None:
        if isinstance(value, Bounded) and value.error:
            return lambda args: ball(value)
        return fmpq(*(value.value if isinstance(value, Bounded) else value).as_integer_ratio())
    if expr.is_Rational:
        return fmpq(expr.p, expr.q)
    parts = [_compile(arg, values, variables) for arg in expr.args]
    if expr.is_Add or expr.is_Mul:
        return _fold(operator.add if expr.is_Add else operator.mul, parts)
    if expr.is_Pow and isinstance(parts[1], fmpq) and parts[1].q == 1:
        base, exponent = parts[0], int(parts[1])
        if isinstance(base, fmpq) and base.height_bits() * abs(exponent) <= _MOST_EXACT_POWER_BITS:
            return base**exponent
        inner = _as_function(base)
        return lambda args: _whole_power(_as_ball(inner(args)), exponent)
    if (name := type(expr).__name__) not in _FUNCTIONS:
        raise LookupError(f"{expr} has no value")
    operands = [_as_function(part) for part in parts]
    return lambda args: _apply(name, [_as_ball(operand(args)) for operand in operands])


def on_balls(expr: Any, values: Mapping[Any, Number], *variables: Any) -> Callable[..., arb]:
    """The expression as a function of one ball for each variable, at whatever precision it is called with.

    On a complex ball it is finite only if it is analytic there, as Arb's quadrature needs.
    """
    compiled = _compile(expr, values, {variable: place for place, variable in enumerate(variables)})
    return (lambda *args: compiled(args)) if callable(compiled) else lambda *args: arb(compiled)


def to_digits(compute: Callable[[], arb], digits: int) -> Bounded:
    """Raises the precision until the ball has `digits` right. If it never does, the error says how many it has."""
    goal = bits_for(digits)
    for bits in (goal + 32, 2 * goal + 256, 4 * goal + 2048, 4 * goal + 32768):
        with ctx.workprec(bits):
            result = compute()
        if result.rel_accuracy_bits() >= goal:
            break
    return Bounded.of_ball(result)


def evaluate(expr: Any, values: Mapping[Any, Number], digits: int = 30) -> Fraction | Bounded:
    """A fraction if the arithmetic is rational. The errors of `Bounded` values carry through to the result."""
    try:
        compiled = _compile(expr, values, {})
    except ZeroDivisionError:
        raise NotConverged("the formula divides by zero at these values; move them off the domain's edge") from None
    return to_digits(lambda: compiled(()), digits) if callable(compiled) else exact(compiled)


def sampled(function: Callable[[arb], arb], points: Iterable[float]) -> list[float]:
    """Values in floats, for a figure or a grid."""
    with ctx.workprec(192):
        return [float(function(arb(float(point)))) for point in points]


def evaluate_exactly(expr: Any, values: Mapping[Any, Number]) -> Fraction:
    """The value of a rational expression at rational values."""
    value = evaluate(expr, values)
    if not isinstance(value, Fraction):
        raise TypeError(f"{expr} is not rational in its values")
    return value
