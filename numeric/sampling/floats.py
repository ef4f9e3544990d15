"""Vectorised floating-point evaluation of expanded trees, with a running estimate of the rounding error.

It steers searches and draws figures, and is never evidence. NaN is undefined. A value that floats cannot reach, through
overflow or for want of a method, has an infinite error.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from symbolic import tree
from symbolic.tree import Expr, Statement, Var

Array: TypeAlias = Any  # a NumPy array or scalar

EPSILON = 2.0**-51
_TINY = 1e-300
_LEAST_EXPONENT = -700
_MAX_TERMS = 400
_MAX_BINOMIAL = 3000
_MAX_CELLS = 2_000_000
_NODES = np.linspace(-4.0, 4.0, 129)


class Estimate(NamedTuple):
    value: Array
    error: Array


# The error of a variable or of a short constant. Rules know it by identity, and leave out the terms that it cancels.
NO_ERROR = np.float64(0)
_UNREACHED = Estimate(np.float64(0), np.float64(np.inf))


def somewhere(test: Array) -> bool:
    """As `numpy.any`, which takes ten times as long on the short arrays of a search."""
    return bool(np.count_nonzero(test) if isinstance(test, np.ndarray) else test)


def everywhere(test: Array) -> bool:
    return bool(np.count_nonzero(test) == test.size if isinstance(test, np.ndarray) else test)


def as_float(number: Fraction | int) -> float:
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def _special(name: str) -> Callable[..., Array]:
    def call(*args: Array) -> Array:
        from scipy import special

        return getattr(special, name)(*args)

    return call


def _binomial(top: Array, below: Array) -> Array:
    # For a negative top, C(n, k) = (-1)^k C(k - n - 1, k).
    flipped = (-1.0) ** below * _special("binom")(below - top - 1, below)
    return np.where(below < 0, 0.0, np.where(top < 0, flipped, _special("binom")(top, below)))


def _raised(x: Array, y: Array) -> Array:
    """The power, which NumPy finds slowly where it underflows, as most late terms of a series do."""
    if np.size(y) == 1 or not somewhere(vanishing := y * np.log(x) < _LEAST_EXPONENT):
        return np.power(x, y)
    return np.power(x, y, out=np.zeros(np.shape(vanishing)), where=~vanishing)


def _pole(x: Array) -> Array:
    return (x <= 0) & (x == np.floor(x))


# Each function, and where it is undefined.
_FUNCTIONS: dict[str, tuple[Callable[..., Array], Callable[..., Array] | None]] = {
    **{name: (getattr(np, name), None) for name in ("exp", "abs", "floor", "ceil", "sin", "cos", "tan", "arctan")},
    **{name: (getattr(np, name), None) for name in ("sinh", "cosh", "tanh")},
    **{name: (getattr(np, name), lambda x: abs(x) > 1) for name in ("arcsin", "arccos")},
    "ln": (np.log, lambda x: x <= 0),
    "log": (lambda base, x: np.log(x) / np.log(base), lambda base, x: (x <= 0) | (base <= 0) | (base == 1)),
    "max": (lambda *args: reduce(np.maximum, args), None),
    "min": (lambda *args: reduce(np.minimum, args), None),
    "Gamma": (_special("gamma"), _pole),
    "factorial": (lambda x: _special("gamma")(x + 1), lambda x: _pole(x + 1)),
    "binom": (_binomial, lambda _, below: below != np.floor(below)),
    "Phi": (_special("ndtr"), None),
    "phi": (lambda x: np.exp(-x * x / 2) / math.sqrt(2 * math.pi), None),
}
_UNROUNDED = {_FUNCTIONS[name][0] for name in ("abs", "floor", "ceil", "max", "min")}


def _checked(value: Array, error: Array, undefined: Array, *args: Estimate) -> Estimate:
    """Keeps undefined values apart from those that overflowed."""
    finite = np.isfinite(value + error)
    if everywhere(finite) and not somewhere(undefined):
        return Estimate(value, error)
    undefined = reduce(np.logical_or, [np.isnan(arg.value) for arg in args], undefined)
    value = np.where(undefined, np.nan, np.where(np.isfinite(value), value, 1.0))
    return Estimate(value, np.where(finite, error, np.inf))


@lru_cache(maxsize=1024)
def _constant(top: int, bottom: int) -> Estimate:
    value = np.float64(as_float(number := Fraction(top, bottom)))
    exact = math.isfinite(value) and Fraction(value) == number
    return _checked(value, NO_ERROR if exact else EPSILON * abs(value) + _TINY, False)


def _applied(function: Callable[..., Array], outside: Callable[..., Array] | None, *args: Estimate) -> Estimate:
    """A function's value, with the error found by moving each argument by its own."""
    values = [arg.value for arg in args]
    # Some functions, such as nan^0, would hide an undefined argument.
    value = function(*values) + 0 * reduce(add, values)
    error = NO_ERROR if function in _UNROUNDED else 2 * EPSILON * abs(value) + _TINY
    undefined = np.False_ if outside is None else outside(*values)
    for position, arg in enumerate(args):
        if somewhere(arg.error):
            moved = [*values[:position], arg.value + arg.error, *values[position + 1 :]]
            error = np.where(np.isinf(arg.error), np.inf, error + abs(function(*moved) - value))
            if outside is not None and somewhere(undefined):
                # A point that rounding may have pushed out of the domain is not known to be undefined.
                doubtful = undefined & ~(outside(*moved) & np.isfinite(arg.error))
                undefined, error = undefined & ~doubtful, np.where(doubtful, np.inf, error)
    return _checked(value, error, undefined, *args)


def _times(a: Estimate, b: Estimate) -> Estimate:
    value = a.value * b.value
    underflow = _TINY if everywhere(value) else _TINY * ((a.value != 0) & (b.value != 0))
    error = EPSILON * abs(value) + underflow
    if b.error is not NO_ERROR:
        error = error + abs(a.value) * b.error
    if a.error is not NO_ERROR:
        error = error + (abs(b.value) if b.error is NO_ERROR else abs(b.value) + b.error) * a.error
    return Estimate(value, error)


def _sum(parts: list[Estimate], is_integer: bool) -> Estimate:
    rounding = EPSILON * reduce(add, [abs(part.value) for part in parts])
    error = reduce(add, [part.error for part in parts if part.error is not NO_ERROR], rounding)
    total = reduce(add, [part.value for part in parts])
    return Estimate(total, 0 * error if is_integer and everywhere(error < 0.1) else error)


def _product(parts: list[Estimate], is_integer: bool) -> Estimate:
    total, error = reduce(_times, parts)
    return _checked(total, 0 * error if is_integer and everywhere(error < 0.1) else error, False, *parts)


def _quotient(a: Estimate, b: Estimate) -> Estimate:
    value = a.value / b.value
    size = abs(value)
    error = EPSILON * size + (_TINY if everywhere(value) else _TINY * (a.value != 0))
    if b.error is not NO_ERROR:
        error = error + (a.error + size * b.error) / np.maximum(abs(b.value) - b.error, 0.0)
    elif a.error is not NO_ERROR:
        error = error + a.error / abs(b.value)
    return _checked(value, error, not everywhere(b.value) and (b.value == 0) & (b.error == 0), a, b)


class Floats:
    """Evaluates at arrays of points that broadcast together. Call it under `numpy.errstate(all="ignore")`."""

    def __init__(self, values: Mapping[Var, Array | Estimate]) -> None:
        self.values = {
            var: value if isinstance(value, Estimate) else Estimate(np.asarray(value, dtype=float), NO_ERROR)
            for var, value in values.items()
        }
        self._done: dict[Expr, Estimate] = {}

    def estimate(self, expr: Expr) -> Estimate:
        found = self._done.get(expr)
        if found is None:
            found = self._done[expr] = self._estimate(expr)
        return found

    def _estimate(self, expr: Expr) -> Estimate:
        match expr:
            case Var():
                return self.values.get(expr, _UNREACHED)
            case tree.Num():
                return _constant(*expr.value.as_integer_ratio())
            case tree.Add():
                return _sum([*map(self.estimate, expr.terms)], tree.is_integer(expr))
            case tree.Mul():
                return _product([*map(self.estimate, expr.factors)], tree.is_integer(expr))
            case tree.Neg():
                inner = self.estimate(expr.arg)
                return Estimate(-inner.value, inner.error)
            case tree.Div():
                return _quotient(self.estimate(expr.numerator), self.estimate(expr.denominator))
            case tree.Const(name):
                value = np.float64({"pi": math.pi, "e": math.e, "inf": math.inf}[name])
                return Estimate(value, np.float64(0 if name == "inf" else EPSILON))
            case tree.Pow(base, tree.Num(times)) if times in (2, 3, 4):
                return _product([self.estimate(base)] * int(times), tree.is_integer(expr))
            case tree.Pow(base, exponent):
                return self._power(self.estimate(base), self.estimate(exponent), tree.is_integer(exponent))
            case tree.Root(arg, index):
                outside = None if index % 2 else lambda x: x < 0
                return _applied(lambda x: np.sign(x) * abs(x) ** (1 / index), outside, self.estimate(arg))
            case tree.Apply("binom", args):
                top, below = map(self.estimate, args)
                value, error = _applied(*_FUNCTIONS["binom"], top, below)
                # It is a ratio of Gamma functions, whose logarithms lose digits as they grow.
                size = abs(top.value) + abs(below.value) + 1
                return Estimate(value, np.where(size > _MAX_BINOMIAL, np.inf, error + 1e-9 * size * (abs(value) + 1)))
            case tree.Apply(name, args) if name in _FUNCTIONS:
                return _applied(*_FUNCTIONS[name], *map(self.estimate, args))
            case tree.Cases(branches):
                result = Estimate(np.float64(np.nan), np.float64(0))
                for condition, branch in reversed(branches):
                    result = self._chosen(condition, self.truth(condition), self.estimate(branch), result)
                return result
            case tree.Guarded(inner_value, condition, exact):
                otherwise = Estimate(np.float64(np.nan), np.float64(0)) if exact else _UNREACHED
                return self._chosen(
                    condition, np.nan_to_num(self.truth(condition)), self.estimate(inner_value), otherwise
                )
            case tree.Sum() | tree.Product():
                return self._repeated(expr)
            case tree.Integral():
                return self._integral(expr)
        return _UNREACHED

    def _chosen(self, condition: Statement, truth: Array, first: Estimate, second: Estimate) -> Estimate:
        """The first where the condition is true. Where rounding could change that, neither is known."""
        value: Array = np.where(truth == 1, first.value, second.value) + 0 * truth
        error: Array = np.where(truth == 1, first.error, second.error)
        for node in tree.walk(condition):
            if isinstance(node, tree.Compare):
                left, right = self.estimate(node.left), self.estimate(node.right)
                close: Array = abs(left.value - right.value) < left.error + right.error
                value, error = np.where(close, 1.0, value), np.where(close, np.inf, error)
        return Estimate(value, error)

    @staticmethod
    def _power(base: Estimate, exponent: Estimate, integral: bool) -> Estimate:
        def outside(x: Array, y: Array) -> Array:
            if everywhere(x > 0):
                return False
            return ((x < 0) & (y != np.floor(y))) | ((x == 0) & ((y < 0) if integral else (y <= 0)))

        return _applied(_raised, outside, base, exponent)

    def new_axis(self, points: Array) -> Array:
        """The points, along an axis in front of all that the variables have."""
        return points.reshape(-1, *[1] * max((np.ndim(known.value) for known in self.values.values()), default=0))

    def _under(self, var: Var, points: Array, body: Expr) -> Estimate:
        inner = Floats({**self.values, var: points})
        if math.prod(np.broadcast_shapes(*(np.shape(known.value) for known in inner.values.values()))) > _MAX_CELLS:
            return _UNREACHED
        return inner.estimate(body)

    def _repeated(self, expr: tree.Sum | tree.Product) -> Estimate:
        lower, upper = self.estimate(expr.lower).value, self.estimate(expr.upper).value
        count = upper - lower + 1
        steps = self.new_axis(np.arange(float(np.clip(np.max(np.nan_to_num(count)), 1, _MAX_TERMS))))
        value, error = self._under(expr.var, lower + steps, expr.body)
        used = steps < count
        value, error = np.where(used, value, float(isinstance(expr, tree.Product))), np.where(used, error, 0.0)
        if isinstance(expr, tree.Product):
            total, error = reduce(_times, map(Estimate, value, error))
            error = np.where(count > _MAX_TERMS, np.inf, error)
        else:
            # Terms that overflow after the series has died away do not count.
            spent = np.logical_or.accumulate(np.isinf(error), axis=0)
            value, error = np.where(spent, 0.0, value), np.where(spent, 0.0, error)
            reached = (~spent).sum(axis=0)
            total, size = value.sum(axis=0), abs(value).sum(axis=0)
            # The tail is taken to shrink, from one doubling of the length to the next, as the last terms did.
            late, early = (
                np.where(steps >= reached * share, abs(value) + error, 0.0).sum(axis=0) for share in (0.5, 0.25)
            )
            ratio = late / (early - late + _TINY)
            tail = np.where((ratio < 0.8) & (reached > 16), 2 * late * ratio / (1 - ratio), np.inf)
            error = error.sum(axis=0) + EPSILON * size + np.where(reached < count, tail, 0.0)
        return _checked(total, error, np.isnan(total) | (lower != np.floor(lower)) | (upper != np.floor(upper)))

    def _integral(self, expr: tree.Integral) -> Estimate:
        """Double-exponential quadrature (Takahasi and Mori, 1974), compared with itself at twice the step."""
        a, b = self.estimate(expr.lower), self.estimate(expr.upper)
        lower, upper = np.minimum(a.value, b.value), np.maximum(a.value, b.value)
        nodes = self.new_axis(_NODES)
        grown, rate = np.exp(np.pi * np.sinh(nodes)), np.pi * np.cosh(nodes) * (_NODES[1] - _NODES[0])
        if np.isinf(lower).all() and np.isinf(upper).all():
            points, weights = grown**0.5 - grown**-0.5, (grown**0.5 + grown**-0.5) * rate / 2
        elif np.isinf(lower).all() or np.isinf(upper).all():
            points, weights = lower + grown if np.isinf(upper).all() else upper - grown, grown * rate
        else:
            points, weights = (
                lower + (upper - lower) / (1 + 1 / grown),
                (upper - lower) * grown / (1 + grown) ** 2 * rate,
            )
        value, error = self._under(expr.var, points, expr.body)
        spoilt = ~np.isfinite(value + error) & (abs(nodes) > 1.5)
        terms = np.where(spoilt, 0.0, value * weights)
        total, size = terms.sum(axis=0), abs(terms).sum(axis=0)
        rough = abs(total - 2 * terms[::2].sum(axis=0)) + abs(total - 4 * terms[::4].sum(axis=0)) / 8
        ends = np.where(abs(nodes) > 2.9, abs(terms), 0.0).sum(axis=0)
        error = np.where(spoilt, 0.0, error * weights).sum(axis=0) + 10 * (rough + ends) + 1e-9 * size
        error = np.where((error < 0.1 * size) & np.isfinite(a.error + b.error), error, np.inf)
        return _checked(np.sign(b.value - a.value) * total, error, np.isnan(total))

    def truth(self, statement: Statement) -> Array:
        """1 where true, 0 where false, and NaN where undefined or beyond floats. Rounding is ignored."""
        match statement:
            case tree.Truth(value):
                return np.float64(value)
            case tree.Compare(left, op, right):
                a, b = self.estimate(left).value, self.estimate(right).value
                held = {"=": a == b, "!=": a != b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}[op]
                return np.where(np.isnan(a) | np.isnan(b), np.nan, held)
            case tree.Not(arg):
                return 1 - self.truth(arg)
            case tree.And(args) | tree.Or(args):
                return reduce(np.minimum if isinstance(statement, tree.And) else np.maximum, map(self.truth, args))
            case tree.Implies(premise, conclusion):
                guard = self.truth(premise)
                return np.where(guard == 1, self.truth(conclusion), 1 - guard)
            case tree.Iff(first, second):
                return 1 - abs(self.truth(first) - self.truth(second))
            case tree.Approx(expr, centre, places):
                return self.truth(tree.compare(tree.apply("abs", expr - centre), "<=", Fraction(10) ** -places / 2))
            case tree.IsInteger(expr):
                return self.truth(tree.Compare(tree.apply("floor", expr), "=", expr))
            case tree.Defined(expr):
                return np.isfinite(self.estimate(expr).value) * 1.0
        return np.float64(np.nan)


def evaluate(expr: Expr, values: Mapping[Var, Array]) -> Array:
    """The values at arrays of points: NaN where the expression is undefined, or beyond floats."""
    with np.errstate(all="ignore"):
        value, error = Floats(values).estimate(expr)
        return np.where(np.isfinite(error), value, np.nan) + np.zeros(
            np.broadcast_shapes(*map(np.shape, values.values()))
        )


def truth(statement: Statement, values: Mapping[Var, Array]) -> Array:
    """1, 0 or NaN at each point, as the statement is true, false or undefined."""
    with np.errstate(all="ignore"):
        return Floats(values).truth(statement) + np.zeros(np.broadcast_shapes(*map(np.shape, values.values())))
