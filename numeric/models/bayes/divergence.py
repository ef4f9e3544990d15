"""The Kullback-Leibler divergence R(p‖θ) = Σ p(y) ln(p(y)/θ(y)), and exact comparisons of it.

A difference of two divergences is a sum Σ c ln r with rational c and r. The logarithms of pairwise coprime integers
are linearly independent over the rationals, so writing each r in such a basis decides whether the sum is 0. If it is
not, balls find its sign. Nothing is factored into primes or raised to a power, so long fractions cost little.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from math import gcd

from flint import arb, ctx

from numeric.roots import ball
from numeric.value import Bounded, NotConverged

Law = Sequence[Fraction]
Logarithms = Sequence[tuple[Fraction, Fraction]]  # The pairs (c, r) of a sum Σ c ln r.
_DIGITS = 40
_PRECISIONS = (64, 512, 4096, 32768, 262144)


def _is_zero(terms: Logarithms) -> bool:
    pending = [pair for c, r in terms for pair in ((r.numerator, c), (r.denominator, -c))]
    basis: dict[int, Fraction] = defaultdict(Fraction)
    while pending:
        number, weight = pending.pop()
        if number == 1 or not weight:
            continue
        other = next((known for known in basis if gcd(known, number) > 1), number)
        if other == number:
            basis[number] += weight
        else:
            common, other_weight = gcd(other, number), basis.pop(other)
            pending += [(other // common, other_weight), (number // common, weight), (common, weight + other_weight)]
    return not any(basis.values())


def log_sign(terms: Logarithms) -> int:
    """The sign of Σ c ln r."""
    for bits in _PRECISIONS:
        with ctx.workprec(bits):
            total = sum((ball(c) * ball(r).log() for c, r in terms), arb(0))
        if total > 0 or total < 0:
            return 1 if total > 0 else -1
        if bits == _PRECISIONS[0] and _is_zero(terms):
            return 0
    raise NotConverged("two divergences differ, but too little to tell which is less; shorten the probabilities")


def is_finite(truth: Law, model: Law) -> bool:
    return all(q for p, q in zip(truth, model, strict=True) if p)


def compare_fit(truth: Law, first: Law, second: Law) -> int:
    """The sign of R(truth‖first) - R(truth‖second). Infinite divergences tie."""
    if not (is_finite(truth, first) and is_finite(truth, second)):
        return is_finite(truth, second) - is_finite(truth, first)
    return log_sign([(p, b / a) for p, a, b in zip(truth, first, second, strict=True) if p])


def minimisers(truth: Law, models: Sequence[Law], among: Iterable[int]) -> list[int]:
    best: list[int] = []
    for k in among:
        sign = compare_fit(truth, models[k], models[best[0]]) if best else -1
        best = [k] if sign < 0 else [*best, k] if sign == 0 else best
    return best


def divergence(truth: Law, model: Law) -> Bounded:
    """A finite divergence, as cross-entropy less entropy, in decimal arithmetic."""

    def decimal(number: Fraction) -> Decimal:
        return Decimal(number.numerator) / number.denominator

    def surprise(law: Law) -> Decimal:
        return -sum((decimal(p) * decimal(q).ln() for p, q in zip(truth, law, strict=True) if p), Decimal(0))

    with localcontext(prec=_DIGITS):
        cross, own = surprise(model), surprise(truth)
        return Bounded.of(cross - own, (1 + cross + own) * (len(truth) + 4) / 10 ** (_DIGITS - 1))
