"""Enclosures of a function of t that hold for every t >= T, for tails, singular ends and limits.

A germ is a sum of terms c * exp(sum of b * t^p * ln(t)^q). Each c or b is a constant, or a ball that holds a value
which may move with t. Functions are expanded by Taylor's theorem with Lagrange's remainder.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cmp_to_key

from flint import arb, fmpq

from numeric.kernel.arithmetic import HALF, ONE, ZERO, inverse
from numeric.kernel.forms import EXACT
from numeric.kernel.jets import taylor
from numeric.kernel.scalars import (
    ANY_SIGN,
    NEGATIVE,
    NOUGHT,
    POSITIVE,
    Real,
    Signs,
    Undefined,
    Unknown,
    Value,
    ball,
    dyadic,
    fraction,
    rational,
    sign,
    signs,
)

# (p, q) stands for t^p ln(t)^q, and (0, 0) for ln ln t. A later pair grows faster.
Growth = tuple[Fraction | int, Fraction | int]
Scale = dict[Growth, Value]
Term = tuple[Value, Scale]
LOG, LOG_LOG = (0, 1), (0, 0)

# From here on ln ln t > 1.
LEAST_START = 16
_TAYLOR_TERMS = 3
_MAX_TERMS = 10


def combined(first: Scale, second: Scale, times: Value = ONE) -> Scale:
    """first * second^times."""
    total = dict(first)
    for growth, rate in second.items():
        total[growth] = total.get(growth, ZERO) + rate * times
    return {growth: rate for growth, rate in total.items() if signs(rate) != NOUGHT}


def trend(scale: Scale) -> int:
    """1 if the scale tends to infinity, -1 if to 0, and 0 if it is constant."""
    return sign(scale[max(scale)]) if scale else 0


def _size(growth: Growth, start: fmpq) -> arb:
    log = arb(start).log()
    return log.log() if growth == LOG_LOG else arb(start) ** arb(rational(growth[0])) * log ** arb(rational(growth[1]))


def span(scale: Scale, start: fmpq) -> arb:
    """A ball that holds a scale that does not grow, for all t >= start."""
    if not scale:
        return arb(1)
    top, log = max(scale), arb(start).log()
    rate = ball(scale[top])
    for growth in scale.keys() - {top}:
        # Its ratio to the fastest growth must fall from the start on.
        if not rational(top[0] - growth[0]) * log + rational(top[1] - growth[1]) >= (1 if growth == LOG_LOG else 0):
            raise Unknown("a tail has not yet settled")
        rate += ball(scale[growth]).max(arb(0)) * _size(growth, start) / _size(top, start)
    if not rate < 0:
        raise Unknown("a tail has not yet settled")
    return (rate.upper() * _size(top, start)).exp().union(arb(0))


def _faster_first(a: Term, b: Term) -> int:
    return trend(combined(b[1], a[1], -ONE))


class Germ(Real):
    def __init__(self, terms: Iterable[Term], start: fmpq) -> None:
        self.start = start
        gathered: list[Term] = []
        for coefficient, scale in terms:
            for position, (held, known) in enumerate(gathered):
                if known.keys() == scale.keys() and all(signs(known[g] - scale[g]) == NOUGHT for g in scale):
                    gathered[position] = (held + coefficient, known)
                    break
            else:
                gathered.append((coefficient, scale))
        self.terms = [term for term in gathered if signs(term[0]) != NOUGHT]
        if len(self.terms) > _MAX_TERMS:
            *kept, (last, scale) = (ordered := self._ordered())[: _MAX_TERMS // 2]
            rest = (ball(c) * span(combined(s, scale, -ONE), start) for c, s in ordered[_MAX_TERMS // 2 :])
            self.terms = [*kept, (sum(rest, ball(last)), scale)]

    @staticmethod
    def variable(start: fmpq) -> Germ:
        return Germ([(ONE, {LOG: ONE})], start)

    def _new(self, terms: Iterable[Term]) -> Germ:
        return Germ(terms, self.start)

    def _ordered(self) -> list[Term]:
        return sorted(self.terms, key=cmp_to_key(_faster_first))

    def __add__(self, other: Value) -> Germ:
        return self._new([*self.terms, *terms_of(other)])

    def __mul__(self, other: Value) -> Germ:
        return self._new((a * b, combined(s, t)) for a, s in self.terms for b, t in terms_of(other))

    def ball(self) -> arb:
        return sum((ball(coefficient) * span(scale, self.start) for coefficient, scale in self.terms), arb(0))

    def factored(self) -> tuple[Value, Scale, Germ]:
        """(c, s, u) such that this is c * s * (1 + u), and u tends to 0."""
        if not self.terms:
            raise Unknown("a function vanishes")
        (lead, scale), *rest = self._ordered()
        if signs(lead) not in (POSITIVE, NEGATIVE):
            raise Unknown("a leading term may vanish")
        return lead, scale, self._new((c * inverse(lead), combined(s, scale, -ONE)) for c, s in rest)

    def signs(self) -> Signs:
        if not self.terms:
            return NOUGHT
        try:
            lead, _, small = self.factored()
            return signs(lead) if small.ball() > -1 else ANY_SIGN
        except Unknown:
            return ANY_SIGN

    def _expanded(self, function: Callable[[Value], Value], centre: Value) -> Value:
        """function(centre + this), where this tends to 0."""
        if not self.terms:
            return function(centre)
        try:
            total = function(centre)
        except Undefined:
            raise Unknown("an argument tends to a singular point") from None
        near = taylor(function, ball(centre), _TAYLOR_TERMS)
        remainder = taylor(function, ball(centre) + self.ball().union(arb(0)), _TAYLOR_TERMS + 1)[-1]
        power: Value = ONE
        for coefficient in [*near[1:], remainder]:
            power = self * power
            total = power * (dyadic(coefficient) if coefficient.is_exact() else coefficient) + total
        return total

    def power(self, exponent: Value) -> Value:
        lead, scale, small = self.factored()
        if isinstance(exponent, fmpq) and exponent == -1:
            unit = small._expanded(inverse, ONE)
        else:
            unit = EXACT.exp(small._expanded(EXACT.ln, ONE) * exponent)
        return self._new([(EXACT.power(lead, exponent), combined({}, scale, exponent))]) * unit

    def apply(self, name: str) -> Value:
        if name == "ln":
            lead, scale, small = self.factored()
            if LOG_LOG in scale:
                raise Unknown("an iterated logarithm")
            growing = self._new(
                (rate, combined({}, {LOG: rational(p), LOG_LOG: rational(q)})) for (p, q), rate in scale.items()
            )
            return growing + EXACT.ln(lead) + small._expanded(EXACT.ln, ONE)
        constant = sum((coefficient for coefficient, scale in self.terms if not scale), ZERO)
        small = self._new(term for term in self.terms if trend(term[1]) < 0)
        large = [term for term in self.terms if trend(term[1]) > 0]
        if name == "exp":
            scale = {_as_growth(scale): coefficient for coefficient, scale in large}
            return self._new([(EXACT.exp(constant), scale)]) * small._expanded(EXACT.exp, ZERO)
        if not large:
            return small._expanded(lambda x: EXACT.apply(name, [x]), constant)
        return self._at_infinity(name)

    def _at_infinity(self, name: str) -> Value:
        if name in ("sin", "cos"):
            return self._new([(arb(0, 1), {})])
        side, tiny = sign(self), inverse(self)
        if name == "arctan":
            return EXACT.pi() * (side * HALF) - tiny.apply(name)
        if name == "Phi":  # Mills's ratio
            return (1 if side > 0 else 0) - EXACT.apply("phi", [self]) * tiny * (1 - tiny * tiny * arb(0.5, 0.5))
        if name == "Gamma" and side > 0:  # Stirling's formula
            constant = EXACT.ln(EXACT.pi() * 2) * HALF
            return EXACT.exp((self - HALF) * self.apply("ln") - self + constant + tiny * (arb(0.5, 0.5) / 12))
        raise Unknown(f"{name} of an unbounded argument")


def _as_growth(scale: Scale) -> Growth:
    p, q = scale.get(LOG, ZERO), scale.get(LOG_LOG, ZERO)
    if scale.keys() - {LOG, LOG_LOG} or not (isinstance(p, fmpq) and isinstance(q, fmpq) and q >= 0):
        raise Unknown("an exponent grows too fast")
    return fraction(p), fraction(q)


def terms_of(x: Value) -> list[Term]:
    return x.terms if isinstance(x, Germ) else [(fmpq(x) if isinstance(x, int) else x, {})]
