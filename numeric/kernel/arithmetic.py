"""Powers and the built-in functions, each with its domain, for every kind of kernel number."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

from flint import arb, fmpq, fmpz

from numeric.kernel import scalars
from numeric.kernel.jets import Jet
from numeric.kernel.scalars import (
    BALL_FUNCTIONS,
    MAX_BITS,
    NEGATIVE,
    NOT_NEGATIVE,
    NOT_POSITIVE,
    NOUGHT,
    POSITIVE,
    Real,
    Unknown,
    Value,
    ball,
    finite,
    monotone,
    require,
    sign,
    signs,
    varies,
)

ZERO, ONE, HALF = fmpq(0), fmpq(1), fmpq(1, 2)
_MAX_FACTORIAL = 3000
_MAX_REPEATED_PRODUCT = 64
_RATIONAL_VALUES = {
    "exp": (ZERO, ONE),
    "ln": (ONE, ZERO),
    "sin": (ZERO, ZERO),
    "cos": (ZERO, ONE),
    "arcsin": (ZERO, ZERO),
    "arctan": (ZERO, ZERO),
    "Phi": (ZERO, HALF),
}


def limited(x: Value) -> Value:
    return arb(x) if isinstance(x, fmpq) and x.height_bits() > MAX_BITS else x


def floor(x: Value) -> Value:
    if isinstance(x, fmpq):
        return fmpq(x.floor())
    nearest = fmpq((scalars.dyadic(ball(x)) + HALF).floor())
    side = signs(x - nearest)
    if abs(ball(x) - nearest) < 1 and (side <= NOT_NEGATIVE or side == NEGATIVE):
        return nearest - 1 if side == NEGATIVE else nearest
    if varies(x):
        raise Unknown("a step function may jump")
    return ball(x).floor()


def integer(x: Value) -> int:
    """The integer that `x` is. Undefined if it surely is none."""
    below = floor(x)
    if not isinstance(below, fmpq):
        raise Unknown("a number may or may not be an integer")
    require(x - below, NOUGHT)
    return int(below.p)


def maximum(x: Value, y: Value) -> Value:
    order = signs(x - y)
    if order <= NOT_NEGATIVE or order <= NOT_POSITIVE:
        return x if order <= NOT_NEGATIVE else y
    if varies(x) or varies(y):
        raise Unknown("there may be a kink")
    return ball(x).max(ball(y))


def _from_zero(upper: arb) -> arb:
    return upper.union(arb(0)).nonnegative_part()


def absolute(x: Value) -> Value:
    if isinstance(x, arb) and x.contains(0):
        return _from_zero(x.abs_upper())
    return maximum(x, -x)


def inverse(x: Value) -> Value:
    require(x, POSITIVE | NEGATIVE)
    if isinstance(x, fmpq):
        return ONE / x
    if isinstance(x, Real):
        return x.power(-ONE) if sign(x) > 0 else -(-x).power(-ONE)
    return monotone(lambda end: 1 / end, x)


def _rational_root(x: fmpq, index: fmpz) -> fmpq | None:
    if x == 1 or index > x.height_bits():
        return x if x == 1 else None
    root = fmpq(x.p.root(int(index)), x.q.root(int(index)))
    return root if root ** int(index) == x else None


@dataclass(frozen=True)
class Arithmetic:
    """`lift` holds a rational whose function value is irrational: as a ball, or as an exact form."""

    lift: Callable[[fmpq], Value]
    pi: Callable[[], Value]

    def integer_power(self, x: Value, n: int) -> Value:
        if n < 0:
            return self.integer_power(inverse(x), -n)
        if n == 0:
            return ONE
        if isinstance(x, fmpq) and x.q == 1 and abs(x) <= 1:
            return x if n % 2 else x * x
        if isinstance(x, fmpq) and n * x.height_bits() <= MAX_BITS:
            return x**n
        if isinstance(x, Real) and n <= _MAX_REPEATED_PRODUCT:
            half = self.integer_power(x, n // 2)
            return half * half * x if n % 2 else half * half
        if isinstance(x, Real):
            return (x * sign(x)).power(fmpq(n)) * (sign(x) if n % 2 else 1)
        if n.bit_length() > 4096:
            raise Unknown("an exponent is too large")
        x = arb(x)
        if n % 2 == 0 and x.contains(0):
            return _from_zero(finite(x.abs_upper() ** n))
        return monotone(lambda end: end**n, x)

    def power(self, base: Value, exponent: Value, integral: bool = False) -> Value:
        """`integral` says that the exponent is an integer by its form."""
        if isinstance(exponent, fmpq) and exponent.q == 1:
            if exponent == 0 and not integral:
                require(base, POSITIVE | NEGATIVE)
            return self.integer_power(base, int(exponent.p))
        side = signs(base)
        if side == POSITIVE:
            return self._positive_power(base, exponent)
        if side == NEGATIVE:
            if integral and isinstance(exponent, Jet):
                raise Unknown("an alternating sign is not smooth")
            if integral and varies(exponent):
                return self._positive_power(-base, exponent) * arb(0, 1)
            return self.integer_power(base, integer(exponent))
        if side == NOUGHT:
            if integral and signs(exponent) != POSITIVE:
                return self.integer_power(ZERO, integer(exponent))
            require(exponent, POSITIVE)
            return ZERO
        if side == NOT_NEGATIVE and signs(exponent) == POSITIVE and not varies(exponent):
            return _from_zero(ball(self._positive_power(ball(base).upper(), ball(exponent))))
        raise Unknown("the sign of a base could not be told")

    def _positive_power(self, base: Value, exponent: Value) -> Value:
        if isinstance(base, fmpq) and isinstance(exponent, fmpq):
            root = _rational_root(base, exponent.q)
            if root is not None:
                return self.integer_power(root, int(exponent.p))
            base = self.lift(base)
        if isinstance(base, Real) and not varies(exponent):
            return base.power(exponent)
        if isinstance(base, arb) and isinstance(exponent, fmpq):
            return monotone(lambda end: end ** arb(exponent), base)
        return self.exp(exponent * self.ln(base))

    def root(self, x: Value, index: int) -> Value:
        side = signs(x)
        if index % 2 == 0 or side <= NOT_NEGATIVE:
            return self.power(x, fmpq(1, index))
        if side <= NOT_POSITIVE:
            return -self.root(-x, index)
        if varies(x):
            raise Unknown("a root is not smooth at 0")
        return arb(0, ball(self.root(ball(x).abs_upper(), index)).upper())

    def basic(self, name: str, x: Value) -> Value:
        """One of `BALL_FUNCTIONS`, inside its domain."""
        if isinstance(x, fmpq):
            if name in _RATIONAL_VALUES and x == _RATIONAL_VALUES[name][0]:
                return _RATIONAL_VALUES[name][1]
            x = self.lift(x)
        if isinstance(x, Real):
            return x.apply(name)
        function = BALL_FUNCTIONS[name]
        return finite(function(x)) if name in ("sin", "cos", "Gamma") else monotone(function, x)

    def exp(self, x: Value) -> Value:
        return self.basic("exp", x)

    def ln(self, x: Value) -> Value:
        require(x, POSITIVE)
        return self.basic("ln", x)

    def arcsin(self, x: Value) -> Value:
        require(1 - x, NOT_NEGATIVE)
        require(1 + x, NOT_NEGATIVE)
        return self.pi() * (x / 2) if isinstance(x, fmpq) and abs(x) == 1 else self.basic("arcsin", x)

    def gamma(self, x: Value) -> Value:
        if isinstance(x, fmpq) and x.q == 1 and x <= _MAX_FACTORIAL:
            require(x, POSITIVE)
            return fmpq(fmpz.fac_ui(int(x.p) - 1))
        # A ball that holds a pole has no finite image.
        return self.basic("Gamma", x)

    def binomial(self, top: Value, below: int) -> Value:
        if below > _MAX_FACTORIAL:
            raise Unknown("a binomial coefficient is too large")
        if below < 0:
            return ZERO
        return reduce(lambda product, k: limited(product * (top - k) * fmpq(1, k + 1)), range(below), ONE)

    def apply(self, name: str, args: list[Value]) -> Value:
        x = args[0]
        match name:
            case "exp" | "sin" | "cos" | "arctan" | "Phi":
                return self.basic(name, x)
            case "ln":
                return self.ln(x)
            case "log":
                return self.ln(args[1]) * inverse(self.ln(x))
            case "abs":
                return absolute(x)
            case "max":
                return reduce(maximum, args)
            case "min":
                return -reduce(maximum, [-arg for arg in args])
            case "floor":
                return floor(x)
            case "ceil":
                return -floor(-x)
            case "Gamma" | "factorial":
                return self.gamma(x if name == "Gamma" else x + 1)
            case "binom":
                return self.binomial(x, integer(args[1]))
            case "phi":
                return self.exp(self.integer_power(x, 2) * -HALF) * self.power(self.pi() * 2, -HALF)
            case "tan":
                return self.basic("sin", x) * inverse(self.basic("cos", x))
            case "arcsin":
                return self.arcsin(x)
            case "arccos":
                return ZERO if isinstance(x, fmpq) and x == 1 else self.pi() * HALF - self.arcsin(x)
            case "sinh":
                return (self.exp(x) - self.exp(-x)) * HALF
            case "cosh":
                return finite(x.cosh()) if isinstance(x, arb) else (self.exp(x) + self.exp(-x)) * HALF
            case "tanh":
                return monotone(arb.tanh, x) if isinstance(x, arb) else 1 - inverse(self.exp(x * 2) + 1) * 2
        raise Unknown(f"the kernel has no function {name}")


BALLS = Arithmetic(arb, arb.pi)
