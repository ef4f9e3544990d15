"""Roots of continuous real functions, certified in ball arithmetic.

A root is certified by two points at which balls show opposite signs: the intermediate value theorem does the rest.
Secant steps close the bracket, each at only the precision that it can use, and bisection takes over if they stall.
A list of roots is complete if on every piece of the interval either the function or its slope stays clear of 0.

A function takes a ball and returns one that holds its values. It is called at many precisions, so it must hold its
constants exactly (`fmpq`, `int`) and form any others afresh on each call.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from flint import arb, ctx, fmpq

from numeric.value import Bounded, NotConverged, Number, exact

BallFunction = Callable[[arb], arb]

# Bits beyond the digits asked for, so that the last of those is almost never left in doubt.
GUARD_BITS = 32
_START_BITS = 64
_NARROWEST_PIECE_BITS = 200


def bits_for(digits: int) -> int:
    return digits * 3322 // 1000 + GUARD_BITS


def ball(number: Number) -> arb:
    """A ball that holds the number, at the working precision."""
    if isinstance(number, Bounded):
        return ball(number.value) + ball(number.error) * arb(0, 1)
    return arb(fmpq(number.numerator, number.denominator))


def hull(*numbers: Bounded) -> Bounded:
    """The least interval that holds them all."""
    lower, upper = min(n.value - n.error for n in numbers), max(n.value + n.error for n in numbers)
    return Bounded((lower + upper) / 2, (upper - lower) / 2, all(n.certified for n in numbers))


class _Point(NamedTuple):
    """`y` holds f(x) and took `bits` to find. `sign` is None if no precision would show it."""

    x: arb
    y: arb
    sign: int | None
    bits: int


def _most_bits(digits: int) -> int:
    return 2 * bits_for(digits) + 8192


def _probe(f: BallFunction, x: arb, bits: int, most_bits: int) -> _Point:
    outer = ctx.prec
    try:
        while True:
            ctx.prec = bits
            y = f(x)
            sign = 1 if y > 0 else -1 if y < 0 else 0 if y.is_zero() else None
            if sign is not None or bits >= most_bits:
                return _Point(x, y, sign, bits)
            bits = min(2 * bits, most_bits)
    finally:
        ctx.prec = outer


def _end(f: BallFunction, x: Number, digits: int) -> _Point:
    with ctx.workprec(_most_bits(digits)):
        return _probe(f, ball(x), _START_BITS, ctx.prec)


def _shared_bits(a: arb, b: arb) -> int:
    """About how many leading bits two numbers have in common."""
    return max(0, min(a.union(b).rel_accuracy_bits(), ctx.prec))


def _between(a: arb, b: arb) -> arb:
    """A point that halves the interval, in order of magnitude if it spans many. It is seldom a round number."""
    a, b = a.mid(), b.mid()
    near, far = (a, b) if abs(a) < abs(b) else (b, a)
    if near.is_zero():
        return (far * abs(far).min(fmpq(63, 128))).mid()
    if far / near > 64:
        return (near * (far / near).sqrt()).mid()
    return (a + (b - a) * fmpq(4093, 8192)).mid()


def _near_zero(f: BallFunction, a: _Point, b: _Point, digits: int) -> tuple[_Point, _Point]:
    """Cuts a bracket that holds 0 down to one side of it, or to a speck around it: no digit of 0 is significant."""
    most = _most_bits(digits)
    zero = _probe(f, arb(0), _START_BITS, most)
    if zero.sign == 0:
        return zero, zero
    speck = arb(2) ** -(most // 2)
    for point in [zero] if zero.sign else [_probe(f, (end.x * speck).mid(), most, most) for end in (a, b)]:
        if point.sign and a.x < point.x < b.x:
            a, b = (point, b) if point.sign == a.sign else (a, point)
    return a, b


def _close_in(f: BallFunction, a: _Point, b: _Point, digits: int) -> Bounded:
    """The root between two points of opposite sign, with `a` on the left."""
    goal, most = bits_for(digits), _most_bits(digits)
    with ctx.workprec(goal + _START_BITS):
        if a.x < 0 < b.x:
            a, b = _near_zero(f, a, b, digits)
            if a.x <= 0 <= b.x and not (a.sign and b.sign and (a.x * b.x).is_zero()):
                return Bounded.of_ball(a.x.union(b.x))
        least_step = arb(2) ** -(goal + 4)
        old, new = (a, b) if abs(b.y.mid()) < abs(a.y.mid()) else (b, a)
        last_step = step_before = 4 * (b.x - a.x)
        spare, at_ends = _START_BITS, abs(old.y)
        for _ in range(4 * goal + 400):
            if _shared_bits(a.x, b.x) >= goal:
                # A pole changes sign too, but has no finite enclosure.
                if abs(new.y) > at_ends and not f(a.x.union(b.x)).is_finite():
                    break
                return Bounded.of_ball(a.x.union(b.x))
            # The least step carries a secant that has converged from one side over the root, closing the bracket.
            inward = abs(new.x) * (least_step if new is a else -least_step)
            step = new.y.mid() * (old.x - new.x).mid() / (new.y - old.y).mid()
            x = (new.x + (inward if abs(step) < abs(inward) else step)).mid()
            if not (a.x < x < b.x and 2 * abs(x - new.x) < step_before):
                x = _between(a.x, b.x)
            step_before, last_step = last_step, abs(x - new.x)
            bits = min(10 * _shared_bits(x, new.x) // 3, goal) + spare
            point = _probe(f, x, bits, goal + spare)
            if point.sign is None:  # On the root itself, or lost in rounding.
                aside = abs(x) * least_step
                point = _probe(f, (x + (aside if b.x - x > x - a.x else -aside)).mid(), goal + spare, most)
                spare = max(spare, point.bits - goal)
            if point.sign is None:
                break
            if point.sign == 0:
                return Bounded.of_ball(point.x)
            a, b = (point, b) if point.sign == a.sign else (a, point)
            old, new = new, point
    raise NotConverged(f"the root near {a.x.str(8, radius=False)} could not be certified; ask for fewer digits")


def certified_root(f: BallFunction, lower: Fraction | int, upper: Fraction | int, digits: int) -> Bounded:
    """A root, to `digits` significant digits, of a continuous function whose signs at `lower` < `upper` differ."""
    a, b = _end(f, lower, digits), _end(f, upper, digits)
    if a.sign == 0 or b.sign == 0:
        return Bounded(Fraction(lower if a.sign == 0 else upper), Fraction(0))
    if not (a.sign and b.sign and a.sign != b.sign):
        raise NotConverged(f"no change of sign could be shown between {lower} and {upper}; try another bracket")
    return _close_in(f, a, b, digits)


@dataclass(frozen=True)
class Roots:
    """Certified roots in increasing order. Any other root lies in one of the `unresolved` intervals."""

    values: tuple[Bounded, ...]
    unresolved: tuple[tuple[Fraction, Fraction], ...] = ()

    @property
    def complete(self) -> bool:
        return not self.unresolved


def _clear_of_zero(y: arb) -> bool:
    return bool(y > 0 or y < 0)


def _settled(f: BallFunction, slope: BallFunction, a: _Point, b: _Point) -> bool:
    """Whether the signs at the ends tell the number of roots between them."""
    span = a.x.union(b.x)
    if a.sign == b.sign and _clear_of_zero(f(span)):
        return True
    if a.sign is None or b.sign is None:
        return False
    rate = slope(span)
    if _clear_of_zero(rate):
        return True
    # By the mean value theorem, a root needs more slope than there is to reach it from both ends.
    return a.sign == b.sign and bool(abs(a.y + b.y) > abs(rate).upper() * (b.x - a.x))


def _merged(pieces: list[tuple[_Point, _Point]]) -> tuple[tuple[Fraction, Fraction], ...]:
    intervals: list[tuple[Fraction, Fraction]] = []
    for lower, upper in sorted((exact(a.x.mid()), exact(b.x.mid())) for a, b in pieces):
        intervals.append((intervals.pop()[0] if intervals and intervals[-1][1] >= lower else lower, upper))
    return tuple(intervals)


def all_roots(
    f: BallFunction,
    slope: BallFunction,
    lower: Fraction | int,
    upper: Fraction | int,
    digits: int,
    *,
    most_pieces: int = 4000,
) -> Roots:
    """The roots of a continuous function on [lower, upper].

    `slope` encloses the derivative over a ball, and may return `arb("nan")` where it cannot. A root at which the
    function only touches 0 cannot be certified, and shows as an unresolved interval.
    """
    first, last = _end(f, lower, digits), _end(f, upper, digits)
    found = [Bounded(Fraction(x), Fraction(0)) for x, end in ((lower, first), (upper, last)) if end.sign == 0]
    pending, unresolved, cuts = deque([(first, last)]), [], 0
    while pending:
        a, b = pending.popleft()
        with ctx.workprec(2 * _NARROWEST_PIECE_BITS):
            depth = _shared_bits(a.x, b.x)
            ctx.prec = max(_START_BITS + 2 * depth, *(end.bits for end in (a, b) if end.sign), 0)
            if not _settled(f, slope, a, b):
                if cuts < most_pieces and depth < _NARROWEST_PIECE_BITS:
                    cuts += 1
                    middle = _probe(f, _between(a.x, b.x), ctx.prec, 4 * ctx.prec + 1024)
                    if middle.sign == 0:
                        found.append(Bounded.of_ball(middle.x))
                    if middle.sign is not None:
                        pending += [(a, middle), (middle, b)]
                        continue
                unresolved.append((a, b))
        if a.sign and b.sign and a.sign != b.sign:
            found.append(_close_in(f, a, b, digits))
    return Roots(tuple(sorted(found, key=lambda root: root.value)), _merged(unresolved))
