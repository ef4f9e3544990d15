"""Taylor coefficients in ball arithmetic. A jet exists only where every operation behind it is smooth."""

from __future__ import annotations

from collections.abc import Callable

from flint import arb, arb_series, ctx

from numeric.kernel.scalars import ANY_SIGN, NEGATIVE, POSITIVE, Real, Signs, Value, ball, finite, signs

_SERIES_FUNCTIONS: dict[str, Callable[[arb_series], arb_series]] = {
    "exp": arb_series.exp,
    "ln": arb_series.log,
    "sin": arb_series.sin,
    "cos": arb_series.cos,
    "arcsin": arb_series.asin,
    "arctan": arb_series.atan,
    "Gamma": arb_series.gamma,
    "Phi": lambda x: (x * (-1 / arb(2).sqrt())).erfc() / 2,
}


class Jet(Real):
    def __init__(self, series: arb_series) -> None:
        self.series = series

    def __add__(self, other: Value) -> Jet:
        return Jet(self.series + (other.series if isinstance(other, Jet) else ball(other)))

    def __mul__(self, other: Value) -> Jet:
        return Jet(self.series * (other.series if isinstance(other, Jet) else ball(other)))

    def ball(self) -> arb:
        return self.series[0]

    def signs(self) -> Signs:
        # A function that is 0 here may have either sign close by.
        possible = signs(self.series[0])
        return possible if possible in (POSITIVE, NEGATIVE) else ANY_SIGN

    def power(self, exponent: Value) -> Jet:
        if signs(exponent + 1) == {0}:
            return Jet(self.series.inv())
        return Jet((self.series.log() * ball(exponent)).exp())

    def apply(self, name: str) -> Jet:
        result = _SERIES_FUNCTIONS[name](self.series)
        finite(result[0])
        return Jet(result)


def taylor(function: Callable[[Value], Value], at: arb, length: int) -> list[arb]:
    """Balls that hold the first Taylor coefficients of the function at each point of `at`."""
    outer, ctx.cap = ctx.cap, length
    try:
        result = function(Jet(arb_series([at, 1], prec=length)))
    finally:
        ctx.cap = outer
    if not isinstance(result, Jet):
        return [ball(result)] + [arb(0)] * (length - 1)
    return [finite(result.series[k]) for k in range(length)]
