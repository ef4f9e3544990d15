"""Long and infinite sums, integrals and limits of a function that takes any kernel number.

An integral is cut into pieces. Taylor's theorem encloses a smooth piece, the integrand's range a piece with a kink,
and a germ an infinite or singular end. The tail of a series is compared with the integral of a power of t.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from math import inf, isqrt
from typing import Any

from flint import arb, ctx, fmpq, fmpq_poly

from numeric.kernel.arithmetic import HALF, ONE, ZERO, inverse, limited
from numeric.kernel.germs import LEAST_START, LOG, Germ, combined, span, terms_of, trend
from numeric.kernel.jets import taylor
from numeric.kernel.polynomials import exact_integral
from numeric.kernel.scalars import NEGATIVE, NOUGHT, POSITIVE, Undefined, Unknown, Value, ball, sign, signs

Function = Callable[[Value], Value]

_TAYLOR_ORDER = 14
_TERMS_PER_BIT = 8
_SHORT_RUN = 12
_MAX_CUTS = 120
_MAX_INTEGRAL_BITS = 80
_CUTS_PER_BIT = 12

# The bits that sums and integrals are to reach, whatever it costs. At 0, they take what comes cheaply.
GOAL: ContextVar[int] = ContextVar("goal", default=0)


def _order() -> int:
    """It is even."""
    return max(_TAYLOR_ORDER, GOAL.get() // 6 * 2)


def _diverges(germ: Value) -> bool:
    """Whether the germ keeps one sign, and is at least a multiple of 1/t."""
    if signs(germ) not in (POSITIVE, NEGATIVE):
        return False
    return not isinstance(germ, Germ) or trend(combined(germ.factored()[1], {LOG: ONE})) >= 0


def _tail(germ: Value, start: fmpq, series: bool = False) -> arb:
    """The integral of a germ from `start` on, or its sum over the integers from there on."""
    if _diverges(germ):
        raise Undefined
    total = arb(0)
    for coefficient, scale in terms_of(germ):
        # The term is at most a multiple of t^-decay, and is just that if it is a power.
        decay = fmpq(2)
        if scale and max(scale) == LOG:
            decay = -scale[LOG] if len(scale) == 1 else (1 - scale[LOG]) * HALF
        excess = ball(decay - 1)
        if not excess > 0:
            raise Unknown("convergence could not be shown")
        mass = arb(start) ** -excess / excess
        if series:
            mass = mass.union(arb(start - 1) ** -excess / excess)
        total += ball(coefficient) * mass * (1 if scale.keys() == {LOG} else span(combined(scale, {LOG: decay}), start))
    return total


def _tight(radius: arb, size: arb) -> bool:
    return bool(radius <= size * arb(2) ** -(GOAL.get() or min(ctx.prec // 3, _MAX_INTEGRAL_BITS)))


def series(term: Function) -> arb:
    """term(0) + term(1) + ..."""
    head, size, done, best = arb(0), arb(0), 0, None
    counts = [2 * LEAST_START * 4**n for n in range(5)]
    for count in counts:
        values = [ball(term(fmpq(k))) for k in range(done, count)]
        head, size, done = sum(values, head), sum(map(abs, values), size), count
        with suppress(Unknown):
            best = head + _tail(term(Germ.variable(fmpq(count))), fmpq(count), series=True)
            if _tight(best.rad(), size) or count >= _TERMS_PER_BIT * ctx.prec:
                break
        if best is None:
            # If not even the last tail can be bounded, this gives up before adding the many terms in front of it.
            _tail(term(Germ.variable(fmpq(counts[-1]))), fmpq(counts[-1]), series=True)
    if best is None:
        raise Unknown("the tail of a series could not be bounded")
    if GOAL.get() and not _tight(best.rad(), size):
        with suppress(Unknown):
            far = 2 ** GOAL.get()
            whole = long_sum(term, far) + _tail(term(Germ.variable(fmpq(far))), fmpq(far), series=True)
            return min(best, whole, key=arb.rad)
    return best


def _smooth_piece(f: Function, lower: fmpq, upper: fmpq) -> arb:
    radius = arb(upper - lower) / 2
    remainder = taylor(f, arb(lower).union(arb(upper)), _order() + 1)[-1]
    coefficients = [*taylor(f, arb(lower + upper) / 2, _order()), remainder]
    return sum((2 * coefficients[k] * radius ** (k + 1) / (k + 1) for k in range(0, _order() + 1, 2)), arb(0))


def _end_piece(f: Function, end: fmpq, inward: fmpq) -> arb:
    """The integral between `end` and `end + inward`, by the substitution x = end +- 1/t."""
    start = 1 / abs(inward)
    if start < LEAST_START:
        raise Unknown("an end is too wide")
    step = inverse(Germ.variable(start))
    return _tail(step * step * f(step * sign(inward) + end), start)


def _piece(f: Function, lower: fmpq, upper: fmpq | None, last: fmpq | None) -> arb | None:
    """The best enclosure of one piece of [0, last]. `None` is infinity for a bound, and no enclosure for a result."""
    found = []
    if upper is None:
        with suppress(Unknown):
            return _tail(f(Germ.variable(lower)), lower) if lower >= LEAST_START else None
        return None
    with suppress(Unknown):
        found.append(_smooth_piece(f, lower, upper))
    if not found and (lower == 0 or upper == last):
        with suppress(Unknown):
            found.append(_end_piece(f, lower, upper) if lower == 0 else _end_piece(f, upper, lower - upper))
    if not found or found[0].rel_accuracy_bits() < 4:
        with suppress(Unknown):
            found.append(ball(f(arb(lower).union(arb(upper)))) * (upper - lower))
    return min(found, key=arb.rad, default=None)


def _refined(
    whole: tuple[Any, Any], enclosure: Callable[..., arb | None], halves: Callable[..., Any], cuts: int
) -> arb:
    """A total over pieces. The piece that is least well known is cut in two until the total is tight."""
    pieces: list[tuple[float, Any, Any, arb | None]] = []

    def enclose(lower: Any, upper: Any) -> None:
        value = enclosure(lower, upper)
        heapq.heappush(pieces, (-inf if value is None else -min(float(value.rad()), 1e300), lower, upper, value))

    enclose(*whole)
    best = None
    for _ in range(max(cuts, _CUTS_PER_BIT * GOAL.get())):
        if pieces[0][3] is not None:
            values = [piece[3] for piece in pieces if piece[3] is not None]
            best = sum(values, arb(0))
            if _tight(best.rad(), sum((abs(value.mid()) for value in values), arb(0))):
                break
        for half in halves(*heapq.heappop(pieces)[1:3]):
            enclose(*half)
    if best is None:
        raise Unknown("a function could not be bounded")
    return best


def _from_zero(f: Function, last: fmpq | None) -> arb:
    """The integral from 0 to `last`."""

    def enclosure(lower: fmpq, upper: fmpq | None) -> arb | None:
        # Close to a singular end, the integrand loses many digits to cancellation.
        with ctx.workprec(ctx.prec + 96):
            return _piece(f, lower, upper, last)

    def halves(lower: fmpq, upper: fmpq | None) -> tuple[tuple[fmpq, fmpq | None], ...]:
        middle = max(ONE, 4 * lower) if upper is None else (lower + upper) / 2
        return (lower, middle), (middle, upper)

    return _refined((ZERO, last), enclosure, halves, min(ctx.prec, 300))


def _run_of_terms(term: Function, start: int, stop: int) -> arb | None:
    """term(start) + ... + term(stop - 1), by Taylor's theorem and Faulhaber's sums of powers, or else by its range."""
    if stop - start <= _SHORT_RUN:
        return sum((ball(term(fmpq(k))) for k in range(start, stop)), arb(0))
    whole, centre, found = arb(start).union(arb(stop - 1)), (start + stop) // 2, []
    # Between the integers a term may be undefined, which says nothing of the sum.
    with suppress(Unknown, Undefined):
        remainder = taylor(term, whole, _order() + 1)[-1]
        coefficients = [*taylor(term, arb(centre), _order()), remainder]
        antidifferences = (fmpq_poly.bernoulli_poly(k + 1) / (k + 1) for k in range(_order() + 1))
        powers = (total(stop - centre) - total(start - centre) for total in antidifferences)
        found.append(sum((c * power for c, power in zip(coefficients, powers, strict=True)), arb(0)))
    if not found or found[0].rel_accuracy_bits() < 4:
        with suppress(Unknown, Undefined):
            found.append(ball(term(whole)) * (stop - start))
    return min(found, key=arb.rad, default=None)


def long_sum(term: Function, count: int) -> arb:
    """term(0) + ... + term(count - 1), at a cost that grows with the logarithm of the count."""

    def halves(start: int, stop: int) -> tuple[tuple[int, int], ...]:
        middle = isqrt((start + _SHORT_RUN) * stop) if stop > 4 * (start + _SHORT_RUN) else (start + stop) // 2
        return (start, middle), (middle, stop)

    return _refined((0, count), partial(_run_of_terms, term), halves, _MAX_CUTS)


def integral(f: Function, lower: Value, upper: Value) -> Value:
    """An infinite bound is a float."""
    if isinstance(lower, float) and isinstance(upper, float):
        if lower == upper:
            raise Unknown("an integral has both ends at one infinity")
        return integral(f, ZERO, upper) - integral(f, ZERO, lower)
    if isinstance(lower, float):
        return -integral(f, upper, lower)
    if isinstance(upper, float):
        direction = 1 if upper > 0 else -1
        return _from_zero(lambda s: f(s * direction + lower), None) * direction
    width = upper - lower
    if signs(width) == NOUGHT:
        return ZERO
    if isinstance(lower, fmpq) and isinstance(upper, fmpq):
        with suppress(Unknown, Undefined):
            return limited(exact_integral(f, lower, upper))
    try:
        return _from_zero(lambda s: f(s * width + lower), ONE) * ball(width)
    except Undefined:
        sign(width)  # An empty range would still have an integral.
        raise


def _eventually(f: Function, tame: bool) -> Value:
    """The limit of f(t) as t grows."""
    start = fmpq(2) ** ctx.prec
    try:
        germ = f(Germ.variable(start))
    except Undefined:
        raise Unknown("a function is undefined on one side of a limit") from None
    if any(trend(scale) > 0 for _, scale in terms_of(germ)):
        return sign(germ.factored()[0]) * inf
    value = sum((coefficient for coefficient, scale in terms_of(germ) if not scale), ZERO)
    if isinstance(value, arb) and not tame:
        raise Unknown("a limit may not exist")
    return value


def limit(f: Function, point: Value, side: str, tame: bool) -> Value:
    """An infinite point or limit is a float. `tame` says that f cannot oscillate, so that one-sided limits exist."""
    if isinstance(point, float):
        return _eventually(f if point > 0 else lambda t: f(-t), tame)
    if side:
        return _eventually(lambda t: f(inverse(t if side == "+" else -t) + point), tame)
    left, right = limit(f, point, "-", tame), limit(f, point, "+", tame)
    if isinstance(left, float) or isinstance(right, float):
        agree = isinstance(left, float) and isinstance(right, float) and left == right
    else:
        agree = sign(left - right) == 0
    if not agree:
        raise Undefined
    return left
