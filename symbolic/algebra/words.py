"""Polynomials in letters that do not commute, and their reduction by relations (Bergman 1978; Mora 1994).

Completion need not end, so it is cut off. What reduces to zero is zero; what does not may still be.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import Any

from symbolic.algebra import rational
from symbolic.algebra.quotient import TooLarge
from symbolic.tree import ONE, ZERO, Expr, Num

Word = tuple[Any, ...]
Polynomial = dict[Word, Expr]

MAX_TERMS = 2_000
_MAX_REWRITES = 20_000
_MAX_OVERLAP = 10
_MAX_PAIRS = 300


def total(terms: Iterable[tuple[Word, Expr]]) -> Polynomial:
    sums: Polynomial = {}
    for word, coefficient in terms:
        sums[word] = sums.get(word, ZERO) + coefficient
        if len(sums) > MAX_TERMS:
            raise TooLarge
    return {word: value for word, coefficient in sums.items() if (value := rational.normal(coefficient)) != ZERO}


def product(left: Polynomial, right: Polynomial) -> Polynomial:
    return total((a + b, x * y) for a, x in left.items() for b, y in right.items())


def difference(left: Polynomial, right: Polynomial) -> Polynomial:
    return total([*left.items(), *((word, -coefficient) for word, coefficient in right.items())])


class Rewriter:
    """Longer words are replaced by shorter ones, and later letters by earlier ones in the order of `rank`.

    A relation is used only if `may_divide` allows the coefficient of its greatest word.
    """

    def __init__(self, rank: Callable[[Any], Any], may_divide: Callable[[Expr], bool] = lambda _: False) -> None:
        self._rank, self._may_divide = rank, may_divide
        self._rules: dict[Word, Polynomial] = {}
        self._pending: list[tuple[int, int, Polynomial]] = []
        self._arrivals = count()

    def key(self, word: Word) -> tuple[int, list[Any]]:
        return len(word), [self._rank(letter) for letter in word]

    def relate(self, zero: Polynomial) -> None:
        """Takes it that this is zero."""
        self._queue(zero, 0)

    def reduced(self, polynomial: Polynomial) -> Polynomial:
        for _ in range(_MAX_PAIRS):
            if not self._pending:
                break
            self._add_rule(self._rewritten(heappop(self._pending)[2]))
        self._pending.clear()
        return self._rewritten(polynomial)

    def _queue(self, zero: Polynomial, length: int) -> None:
        heappush(self._pending, (length, next(self._arrivals), zero))

    def _add_rule(self, zero: Polynomial) -> None:
        # The empty word stands for the identity of any size, so no rule may replace it.
        if not (lead := max(zero, key=self.key, default=())):
            return
        if not (isinstance(zero[lead], Num) or self._may_divide(zero[lead])):
            return
        for old in [old for old in self._rules if _position(lead, old) is not None]:
            self._queue(difference({old: ONE}, self._rules.pop(old)), 0)
        self._rules[lead] = total((word, -value / zero[lead]) for word, value in zero.items() if word != lead)
        for other in self._rules:
            for length, pair in (*self._overlaps(lead, other), *self._overlaps(other, lead)):
                self._queue(pair, length)

    def _overlaps(self, first: Word, second: Word) -> Iterator[tuple[int, Polynomial]]:
        """Where the end of one is the start of the other, the two ways to rewrite their union differ by zero."""
        for shared in range(1, min(len(first), len(second))):
            if first[-shared:] == second[:shared] and (length := len(first) + len(second) - shared) <= _MAX_OVERLAP:
                one = product(self._rules[first], {second[shared:]: ONE})
                yield length, difference(one, product({first[:-shared]: ONE}, self._rules[second]))

    def _rewritten(self, polynomial: Polynomial) -> Polynomial:
        rest, done = dict(polynomial), Polynomial()
        for _ in range(_MAX_REWRITES):
            if not rest:
                return done
            word = max(rest, key=self.key)
            if (coefficient := rational.normal(rest.pop(word))) == ZERO:
                continue
            places = ((lead, at) for lead in self._rules if (at := _position(lead, word)) is not None)
            if not (place := next(places, None)):
                done[word] = coefficient
                continue
            lead, at = place
            for middle, factor in self._rules[lead].items():
                new = word[:at] + middle + word[at + len(lead) :]
                rest[new] = rest.get(new, ZERO) + coefficient * factor
        raise TooLarge


def _position(part: Word, word: Word) -> int | None:
    return next((at for at in range(len(word) - len(part) + 1) if word[at : at + len(part)] == part), None)
