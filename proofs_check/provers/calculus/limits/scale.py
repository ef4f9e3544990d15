"""Asymptotic series as t grows, with coefficients and exponents that depend on parameters.

A monomial is a product of powers of t, ln t, ln ln t, ... and of factors exp(c m) with m a monomial that grows. It
grows or shrinks as the leading term of its logarithm is positive or negative, which is a question of smaller height.
A series is a finite sum of terms, plus O(m) for each of its `errors`; so every statement made here is exact.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from proofs_check.provers.calculus.setting import Fork, NoMethod, RangeFacts
from symbolic.algebra import rational
from symbolic.tree import ONE, ZERO, Expr, Num

MAX_TERMS = 120


class Imprecise(NoMethod):
    """The errors hide the answer. More terms may help."""


@dataclass(frozen=True)
class Monomial:
    """The key k stands for t under k logarithms, and the key m for exp(m). Each has its exponent."""

    factors: tuple[tuple[int | Monomial, Expr], ...] = ()

    def __mul__(self, other: Monomial) -> Monomial:
        exponents = dict(self.factors)
        for key, exponent in other.factors:
            exponents[key] = rational.normal(exponents.get(key, ZERO) + exponent)
        kept = (factor for factor in exponents.items() if factor[1] != ZERO)
        return Monomial(tuple(sorted(kept, key=lambda factor: repr(factor[0]))))

    def __pow__(self, exponent: Expr) -> Monomial:
        return UNIT * Monomial(tuple((key, own * exponent) for key, own in self.factors))

    def __truediv__(self, other: Monomial) -> Monomial:
        return self * other**-ONE

    def logarithm(self) -> Series:
        return total(Series({level(key + 1) if isinstance(key, int) else key: c}) for key, c in self.factors)

    def exponential(self, coefficient: Expr) -> Monomial:
        """exp(coefficient * self), for a monomial that grows."""
        match self.factors:
            case ((int(depth), Num(1)),) if depth > 0:
                return Monomial(((depth - 1, coefficient),))
        return Monomial(((self, coefficient),))

    @property
    def depth(self) -> int:
        """The most logarithms that t is under."""
        return max((key if isinstance(key, int) else key.depth for key, _ in self.factors), default=0)


UNIT = Monomial()


def level(depth: int) -> Monomial:
    return Monomial(((depth, ONE),))


@dataclass(frozen=True)
class Series:
    terms: dict[Monomial, Expr] = field(default_factory=dict)
    errors: tuple[Monomial, ...] = ()

    @property
    def monomials(self) -> tuple[Monomial, ...]:
        return (*self.terms, *self.errors)

    def __add__(self, other: Series) -> Series:
        return total([self, other])

    def __sub__(self, other: Series) -> Series:
        return self + other.scaled(-ONE)

    def __mul__(self, other: Series) -> Series:
        if len(self.monomials) * len(other.monomials) > MAX_TERMS * 8:
            raise NoMethod
        errors = Series({}, tuple(error * m for error in self.errors for m in other.monomials))
        return total([*(other.scaled(c, m) for m, c in self.terms.items()), errors])

    def scaled(self, coefficient: Expr, monomial: Monomial = UNIT) -> Series:
        terms = {m * monomial: rational.normal(c * coefficient) for m, c in self.terms.items()}
        return Series(terms, tuple(error * monomial for error in self.errors))

    def bound(self) -> Series:
        """O(self)."""
        return total([Series({}, self.monomials)])


def constant(value: Expr) -> Series:
    return total([Series({UNIT: value})])


def total(parts: Iterable[Series]) -> Series:
    sums: dict[Monomial, Expr] = {}
    errors: list[Monomial] = []
    for part in parts:
        for monomial, coefficient in part.terms.items():
            sums[monomial] = sums.get(monomial, ZERO) + coefficient
        for error in part.errors:
            if not any(_plainly_within(error, kept) for kept in errors):
                errors = [*(kept for kept in errors if not _plainly_within(kept, error)), error]
    visible = ((m, rational.normal(c)) for m, c in sums.items() if not any(_plainly_within(m, e) for e in errors))
    terms = {monomial: coefficient for monomial, coefficient in visible if coefficient != ZERO}
    if len(terms) + len(errors) > MAX_TERMS:
        raise NoMethod
    return Series(terms, tuple(errors))


def _plainly_within(small: Monomial, large: Monomial) -> bool:
    """Whether small = O(large) for a reason that needs no facts."""
    factors = (small / large).factors
    if not all(isinstance(key, int) for key, _ in factors):
        return False
    return not factors or (isinstance(exponent := factors[0][1], Num) and exponent.value < 0)


def growth(monomial: Monomial, setting: RangeFacts) -> int:
    """1 if it tends to infinity, -1 if to zero, and 0 if it is 1."""
    if all(isinstance(key, int) for key, _ in monomial.factors):
        return next(filter(None, (setting.sign(exponent) for _, exponent in monomial.factors)), 0)
    return sign(monomial.logarithm(), setting)


def sign(series: Series, setting: RangeFacts) -> int:
    """The sign that the series has for all large t."""
    found = leading(series, setting)
    return setting.sign(found[0]) if found else 0


def leading(series: Series, setting: RangeFacts) -> tuple[Expr, Monomial, Series] | None:
    """(c, m, small) with series = c m (1 + small), c not zero and small tending to zero. None for exactly zero."""
    terms = dict(series.terms)
    while terms:
        setting.ladder.spend()
        ties = _largest(list(terms), setting)
        coefficient = rational.normal(sum((terms.pop(monomial) for monomial in ties), ZERO))
        if setting.is_(coefficient, "!="):
            if any(growth(error / ties[0], setting) >= 0 for error in series.errors):
                raise Imprecise
            return coefficient, ties[0], Series(terms, series.errors).scaled(1 / coefficient, UNIT / ties[0])
    if series.errors:
        raise Imprecise
    return None


def _largest(monomials: list[Monomial], setting: RangeFacts) -> list[Monomial]:
    """Those that no other outgrows. The order of the others is not asked about, if that can be helped."""
    forks = []
    for candidate in monomials:
        try:
            if all(growth(other / candidate, setting) <= 0 for other in monomials):
                return [other for other in monomials if growth(other / candidate, setting) == 0]
        except Fork as fork:
            forks.append(fork)
    raise forks[0] if forks else NoMethod


def by_size(series: Series, setting: RangeFacts) -> tuple[Series, Expr, Series]:
    """The terms that grow, the constant, and the rest, which tends to zero."""
    if any(growth(error, setting) >= 0 for error in series.errors):
        raise Imprecise
    groups: dict[int, dict[Monomial, Expr]] = {1: {}, 0: {}, -1: {}}
    for monomial, coefficient in series.terms.items():
        groups[growth(monomial, setting)][monomial] = coefficient
    return Series(groups[1]), rational.normal(sum(groups[0].values(), ZERO)), Series(groups[-1], series.errors)
