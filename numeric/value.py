"""Numbers that know how many of their digits are right."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction
from typing import Any


class NotConverged(ArithmeticError):
    """A solver did not reach its tolerance. The message says what to try next."""


@dataclass(frozen=True)
class Bounded:
    """A number within `error` of `value`: surely so if `certified`, and otherwise by a method's own estimate."""

    value: Fraction
    error: Fraction
    certified: bool = True

    @staticmethod
    def of(value: Any, error: Any, certified: bool = False) -> Bounded:
        return Bounded(exact(value), abs(exact(error)), certified)

    @staticmethod
    def of_ball(ball: Any) -> Bounded:
        if not ball.is_finite():
            raise NotConverged("the result has no finite enclosure; move the parameters away from the domain's edge")
        return Bounded(exact(ball.mid()), exact(ball.rad()))

    def __float__(self) -> float:
        return float(self.value)


Number = int | Fraction | Bounded


def _binary(mantissa: int, exponent: int) -> Fraction:
    return Fraction(mantissa << exponent) if exponent >= 0 else Fraction(mantissa, 1 << -exponent)


def exact(number: Any) -> Fraction:
    """The exact value of a Python, NumPy, mpmath or FLINT number; of a ball, only if its radius is 0."""
    if hasattr(number, "_mpf_") and not hasattr(number, "rad"):
        sign, mantissa, exponent, _ = number._mpf_
        if exponent and not mantissa:
            raise NotConverged("the result is not finite")
        return _binary((-1) ** sign * int(mantissa), int(exponent))
    if hasattr(number, "man_exp"):
        mantissa, exponent = number.man_exp()
        return _binary(int(mantissa), int(exponent))
    return Fraction(int(number.p), int(number.q)) if hasattr(number, "q") else Fraction(number)


def bounded(number: Number) -> Bounded:
    return number if isinstance(number, Bounded) else Bounded(Fraction(number), Fraction(0))


def _rounded(value: Fraction, digits: int) -> Decimal:
    return Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN).divide(value.numerator, value.denominator)


def right_digits(number: Number, digits: int) -> int:
    """The most significant digits, up to `digits`, to which everything within the error rounds alike."""
    near = bounded(number)
    if not near.error:
        return digits
    if near.error >= abs(near.value):
        return 0
    digits = min(digits, _rounded(abs(near.value) / near.error, 3).adjusted() + 2)
    while digits and _rounded(near.value - near.error, digits) != _rounded(near.value + near.error, digits):
        digits -= 1
    return digits


def decimal_text(number: Number, digits: int) -> str:
    """The number rounded to `digits` significant digits, or to fewer if only those are right."""
    near = bounded(number)
    if isinstance(number, int) or not (near.value or near.error):
        return str(near.value)
    digits = right_digits(near, digits)
    if not digits:
        # No digit is known, so give only the place up to which the number is 0.
        return f"0e{_rounded(2 * (abs(near.value) + near.error), 1).adjusted() + 1}"
    shown = _rounded(near.value, digits)
    return format(shown, "f" if -7 < shown.adjusted() < digits else "e")
