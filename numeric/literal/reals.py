"""Real numbers to 70 digits, and the functions on them, each with its domain."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from mpmath import MPContext

mp = MPContext()
mp.dps = 70

# An mpmath number or matrix.
Real = Any

# Relative sizes: of rounding, of a numerical method's error, and of a gap that is surely there.
ROUNDING, NOISE, CLEAR = mp.mpf(10) ** -64, mp.mpf(10) ** -16, mp.mpf(10) ** -9
_LARGEST_EXPONENT = mp.mpf(10) ** 60


class Undefined(Exception):
    """It has no value at this point."""


class Unsure(Exception):
    """Numbers cannot tell, or the form has no single meaning."""


@lru_cache(maxsize=1 << 12)
def real(number: Fraction | int) -> Real:
    return mp.mpf(number.numerator) / number.denominator


def is_matrix(x: Real) -> bool:
    return isinstance(x, mp.matrix)


def size(x: Real) -> Real:
    return mp.mnorm(x, 1) if is_matrix(x) else abs(x)


def close(x: Real, y: Real, tolerance: Real) -> bool:
    return size(x - y) <= tolerance * max(1, size(x), size(y))


def order(x: Real, y: Real) -> int:
    """The sign of x - y, where a gap below `NOISE` is none."""
    if x == y:
        return 0
    if mp.isinf(x) or mp.isinf(y) or not close(x, y, CLEAR):
        return 1 if x > y else -1
    if close(x, y, NOISE):
        return 0
    raise Unsure("too close to call")


def total(terms: Sequence[Real]) -> Real:
    """What cancels down to its rounding is 0, so that 1/(3(1/3) - 1) is undefined."""
    if matrices := [term for term in terms if is_matrix(term)]:
        if len(matrices) < len(terms) or len({(m.rows, m.cols) for m in matrices}) > 1:
            raise Unsure("the sizes do not fit")
        return sum(terms[1:], terms[0])
    result = mp.fsum(terms)
    return mp.zero if result and mp.mag(result) < max(map(mp.mag, terms)) - mp.prec + 12 else result


def whole(x: Real) -> int | None:
    nearest = mp.nint(x)
    if abs(x) > 1 / ROUNDING * NOISE:
        raise Unsure("too large to have a fractional part")
    if close(x, nearest, ROUNDING):
        return int(nearest)
    if abs(x - nearest) < NOISE:
        raise Unsure("nearly an integer")
    return None


def require(condition: bool) -> None:
    if not condition:
        raise Undefined


def power(base: Real, exponent: Real, is_integer: bool) -> Real:
    if abs(exponent) > _LARGEST_EXPONENT:
        raise Unsure("too large")
    if is_matrix(base):
        if (times := whole(exponent)) is None:
            raise Unsure("a root of a matrix")
        require(times >= 0 or order(mp.det(base), 0) != 0)
        return base**times
    if base > 0:
        return base**exponent
    if not base:
        require(exponent > 0 or (not exponent and is_integer))
        return mp.zero if exponent else mp.one
    if (times := whole(exponent)) is None:
        raise Undefined
    return base**times


def root(x: Real, index: int) -> Real:
    require(x >= 0 or index % 2 == 1)
    return mp.sign(x) * mp.root(abs(x), index)


def _on(domain: Callable[..., bool], function: Callable[..., Real]) -> Callable[..., Real]:
    def restricted(*args: Real) -> Real:
        require(domain(*args))
        return function(*args)

    return restricted


def _floor(x: Real) -> Real:
    return mp.floor(x) if (exact := whole(x)) is None else mp.mpf(exact)


def _binomial(n: Real, k: Real) -> Real:
    if (count := whole(k)) is None:
        raise Undefined
    return mp.zero if count < 0 else mp.ff(n, count) / mp.factorial(count)


_gamma = _on(lambda x: x > 0 or whole(x) is None, mp.gamma)

FUNCTIONS: dict[str, Callable[..., Real]] = {
    "exp": lambda x: power(mp.e, x, False),
    "ln": _on(lambda x: x > 0, mp.ln),
    "log": _on(lambda base, x: base > 0 and x > 0 and order(base, 1) != 0, lambda base, x: mp.log(x, base)),
    "abs": abs,
    "sign": mp.sign,
    "max": lambda *args: max(args),
    "min": lambda *args: min(args),
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "factorial": lambda x: _gamma(x + 1),
    "binom": _binomial,
    "Gamma": _gamma,
    "Phi": mp.ncdf,
    "phi": mp.npdf,
    "det": mp.det,
    "tan": _on(lambda x: order(mp.cos(x), 0) != 0, mp.tan),
    "arcsin": _on(lambda x: abs(x) <= 1, mp.asin),
    "arccos": _on(lambda x: abs(x) <= 1, mp.acos),
    "arctan": mp.atan,
    **{name: getattr(mp, name) for name in ("sin", "cos", "sinh", "cosh", "tanh")},
}
# These have kinks or jumps, which a coarse quadrature could step over.
PIECEWISE = frozenset({"abs", "max", "min", "floor", "ceil", "sign"})
