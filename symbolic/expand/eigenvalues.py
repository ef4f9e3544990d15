"""How many roots of a real polynomial lie in a half-plane or a disc, exactly, as signs of its coefficients.

This is Routh's test with its singular cases, in the form of Meinsma (1995). Write p = a s^n + b s^(n-1) + ..., and let
`lower` be its terms of the parity of b. If b is not 0, then p - (a/b) s lower has lost one root, on the left if ab > 0
and else on the right, and has the others on the same sides. If `lower` is 0, the roots lie in opposite pairs, and
p + p' has as many on the right. Otherwise `lower` may be multiplied by 1 + (-s^2)^k, which is positive on the axis.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from math import comb
from typing import NamedTuple

from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.rational import TooLarge
from symbolic.tree import ZERO, Expr, Statement

MAX_CASES = 2_000
_OPS: dict[int, t.Op] = {1: ">", -1: "<", 0: "="}

# The signs that one case gives to some polynomials.
Case = tuple[tuple[Expr, int], ...]


class _Count(NamedTuple):
    case: Case
    left: int
    right: int


def has_roots(coefficients: Sequence[Expr], number: int, where: str) -> Statement:
    """Of a monic polynomial, highest power first. `where` is `negative`, `positive`, `inside` or `outside`."""
    if where in ("inside", "outside"):
        coefficients = _disc_to_half_plane(coefficients)
    if where in ("positive", "outside"):
        coefficients = [-c if n % 2 else c for n, c in enumerate(coefficients)]
    polynomial = [rational.normal(c) for c in coefficients]
    cases = []
    for tried, found in enumerate(_counts(polynomial, (), all_left=number == len(polynomial) - 1)):
        if tried > MAX_CASES:
            raise TooLarge
        if found.left == number:
            cases.append(found.case)
    return _formula(cases)


def _disc_to_half_plane(coefficients: Sequence[Expr]) -> list[Expr]:
    """(1 - s)^n p((1 + s)/(1 - s)). A root of p at -1, which is on the circle, lowers its degree."""
    n = len(coefficients) - 1

    def weight(k: int, power: int) -> int:
        return sum(comb(n - k, power - j) * comb(k, j) * (-1) ** j for j in range(power + 1))

    return [t.add(*(weight(k, power) * c for k, c in enumerate(coefficients))) for power in range(n, -1, -1)]


def _counts(p: list[Expr], case: Case, all_left: bool) -> Iterator[_Count]:
    """With `all_left`, only the cases in which every root is on the left."""
    for sign, known in _signs(p[0], case):
        if sign:
            yield from _with_leading(p, sign, known, all_left)
        elif not all_left and p[1:]:
            yield from _counts(p[1:], known, all_left)


def _with_leading(p: list[Expr], sign: int, case: Case, all_left: bool) -> Iterator[_Count]:
    if len(p) == 1:
        yield _Count(case, 0, 0)
        return
    for second, known in _signs(p[1], case):
        if second == sign or (second and not all_left):
            yield from _without_a_root(p, sign, second, known, all_left)
        elif not all_left:
            yield from _singular(p, sign, known, 3)


def _without_a_root(p: list[Expr], sign: int, second: int, case: Case, all_left: bool) -> Iterator[_Count]:
    lower = [*p[1:], ZERO]
    rest = [c if n % 2 else rational.normal(c - p[0] / p[1] * lower[n]) for n, c in enumerate(p)][1:]
    for found in _with_leading(rest, second, case, all_left):
        yield _Count(found.case, found.left + (sign == second), found.right + (sign != second))


def _singular(p: list[Expr], sign: int, case: Case, at: int) -> Iterator[_Count]:
    """The coefficients at odd places before `at` are zero."""
    p = [ZERO if n % 2 and n < at else c for n, c in enumerate(p)]
    if at >= len(p):
        with_slope = [rational.normal((len(p) - n) * p[n - 1]) if n % 2 else c for n, c in enumerate(p)]
        for found in _without_a_root(with_slope, sign, sign, case, False):
            yield _Count(found.case, found.right, found.right)
        return
    for lower, known in _signs(p[at], case):
        if not lower:
            yield from _singular(p, sign, known, at + 2)
            continue
        turn, shifted = (-1) ** (at // 2), [*p[at - 1 :], *[ZERO] * (at - 1)]
        lifted = [rational.normal(c + turn * shifted[n]) if n % 2 else c for n, c in enumerate(p)]
        yield from _without_a_root(lifted, sign, turn * lower, known, False)


def _signs(value: Expr, case: Case) -> Iterator[tuple[int, Case]]:
    """Each sign that it may have in this case. Its denominator is made of what the case shows not to be zero."""
    if isinstance(value, t.Num):
        yield (value.value > 0) - (value.value < 0), case
        return
    number, factors = rational.factors(value)
    unit, known = (1 if number > 0 else -1), dict(case)
    powers = {factor: power if power > 0 else power % 2 for factor, power in factors}
    for earlier, sign in case:
        parts = Counter(earlier.factors if isinstance(earlier, t.Mul) else [earlier])
        while sign and all(powers.get(part, 0) >= times for part, times in parts.items()):
            unit *= sign
            powers |= {part: powers[part] - times for part, times in parts.items()}
    rest = t.multiply(*(factor for factor, power in powers.items() for _ in range(power)))
    if rest == t.ONE or rest in known:
        yield unit * known.get(rest, 1), case
    else:
        yield from ((unit * sign, (*case, (rest, sign))) for sign in _OPS)


def _formula(cases: list[Case]) -> Statement:
    """Cases that start alike share their start."""
    if not cases or () in cases:
        return t.Truth(bool(cases))
    firsts = dict.fromkeys(case[0] for case in cases)
    branches = {first: _formula([case[1:] for case in cases if case[0] == first]) for first in firsts}
    if len(branches) == len(_OPS) and len(set(branches.values())) == 1:
        return next(iter(branches.values()))
    return t.any_of(t.all_of([t.compare(value, _OPS[sign]), rest]) for (value, sign), rest in branches.items())
