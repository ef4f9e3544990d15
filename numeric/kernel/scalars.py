"""The kernel's numbers: exact rationals, balls, and the `Real` kinds that extend them.

A ball stands for every number in it. So `Undefined` means undefined at all of them, a result holds the value at each,
and anything in between is `Unknown`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

from flint import arb, fmpq

Value: TypeAlias = Any  # fmpq | arb | Real

# A rational that would be longer than this is kept as a ball.
MAX_BITS = 1 << 15

Signs = frozenset[int]
NEGATIVE, NOUGHT, POSITIVE = frozenset([-1]), frozenset([0]), frozenset([1])
NOT_NEGATIVE, NOT_POSITIVE, ANY_SIGN = NOUGHT | POSITIVE, NOUGHT | NEGATIVE, frozenset([-1, 0, 1])


class Undefined(ArithmeticError):
    """The expression surely has no value."""


class Unknown(ArithmeticError):
    """The kernel cannot tell the value, or even whether there is one."""


class Real(ABC):
    """A number, or a function of one variable, with its own arithmetic. Callers check each operation's domain."""

    varies = True

    @abstractmethod
    def __add__(self, other: Value) -> Value: ...

    @abstractmethod
    def __mul__(self, other: Value) -> Value: ...

    @abstractmethod
    def signs(self) -> Signs: ...

    @abstractmethod
    def ball(self) -> arb: ...

    @abstractmethod
    def power(self, exponent: Value) -> Value:
        """Of a positive base, to a constant exponent."""

    @abstractmethod
    def apply(self, name: str) -> Value:
        """One of `BALL_FUNCTIONS`."""

    def __radd__(self, other: Value) -> Value:
        return self + other

    def __rmul__(self, other: Value) -> Value:
        return self * other

    def __neg__(self) -> Value:
        return self * fmpq(-1)

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other


BALL_FUNCTIONS: dict[str, Callable[[arb], arb]] = {
    "exp": arb.exp,
    "ln": arb.log,
    "sin": arb.sin,
    "cos": arb.cos,
    "arcsin": arb.asin,
    "arctan": arb.atan,
    "Gamma": arb.gamma,
    "Phi": lambda x: (-x / arb(2).sqrt()).erfc() / 2,
}


def rational(number: Fraction | int) -> fmpq:
    return fmpq(number.numerator, number.denominator)


def fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def varies(x: Value) -> bool:
    return isinstance(x, Real) and x.varies


def finite(x: arb) -> arb:
    if not x.is_finite():
        raise Unknown("no finite enclosure")
    return x


def ball(x: Value) -> arb:
    return finite(x.ball() if isinstance(x, Real) else arb(x))


def signs(x: Value) -> Signs:
    """The signs that `x` may have. A comparison of balls is never negated: false only means not shown."""
    if type(x) is fmpq:
        return NOUGHT if not x else POSITIVE if x.p > 0 else NEGATIVE
    if type(x) is not arb and isinstance(x, Real):
        return x.signs()
    if x > 0:
        return POSITIVE
    if x < 0:
        return NEGATIVE
    if x == 0:
        return NOUGHT
    return NOT_NEGATIVE if x >= 0 else NOT_POSITIVE if x <= 0 else ANY_SIGN


def sign(x: Value) -> int:
    possible = signs(x)
    if len(possible) > 1:
        raise Unknown("a sign could not be told")
    return next(iter(possible))


def require(x: Value, allowed: Signs) -> None:
    """Checks a side condition."""
    possible = signs(x)
    if not possible <= allowed:
        raise Unknown("a side condition could not be told") if possible & allowed else Undefined()


def monotone(function: Callable[[arb], arb], x: arb) -> arb:
    """A monotone function of a ball. The ends of a wide one give a far tighter enclosure than its centre does."""
    if x.rel_accuracy_bits() > 12:
        return finite(function(x))
    return finite(function(x.lower()).union(function(x.upper())))


def dyadic(x: arb) -> fmpq:
    """The midpoint of a ball, if it is of bounded size."""
    mantissa, exponent = finite(x).mid().man_exp()
    if abs(exponent) > MAX_BITS:
        raise Unknown("a number is too large")
    return mantissa * fmpq(2) ** int(exponent)
