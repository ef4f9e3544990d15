"""Changes of variable that build a constraint into the signs of the generators.

A constraint a v + b >= 0 with a > 0 gives v = (s - b)/a for a slack s >= 0; an equation gives v = -b/a. A constraint
b - L >= 0, with L linear in some nonnegative generators, gives L + s = b, with which any polynomial can be made
homogeneous in those generators and s: on an interval or a simplex, this is the Bernstein basis.

Each move rewrites a polynomial as a positive multiple of itself.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from proofs_check.provers.polynomial.signs import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Constraint,
    Signs,
    one_sided,
)
from symbolic.algebra import quotient
from symbolic.algebra.quotient import Poly


class Kind(IntEnum):
    """In order of preference. The last two leave a new constraint behind."""

    EQUATION = 0
    SHIFT = 1
    LOWER_BOUND = 2
    SIMPLEX = 3
    ANY_EQUATION = 4
    ANY_SIMPLEX = 5


@dataclass(frozen=True)
class Substitution:
    """Generator `index` becomes numerator/denominator, in which it stands for a slack with these `signs`."""

    index: int
    numerator: Poly
    denominator: Poly
    signs: Signs
    positive_denominator: bool = True

    @property
    def moved(self) -> tuple[int, ...]:
        return (self.index,)

    def __call__(self, poly: Poly) -> Poly:
        degree = poly.degrees()[self.index]
        if degree <= 0:
            return poly
        result = quotient.cleared(poly, self.index, self.numerator, self.denominator)
        return result if self.positive_denominator or degree % 2 == 0 else quotient.times(result, self.denominator)


@dataclass(frozen=True)
class Homogenisation:
    """Uses form = level > 0, where the form is linear in the `moved` generators and the level is free of them."""

    moved: tuple[int, ...]
    form: Poly
    level: Poly

    def __call__(self, poly: Poly) -> Poly:
        degrees = poly.degrees()
        if all(degrees[i] <= 0 for i in self.moved):
            return poly
        return quotient.homogeneous_sum(homogeneous_parts(poly, self.moved)[::-1], self.form, self.level)


def homogeneous_parts(poly: Poly, generators: Sequence[int]) -> list[Poly]:
    """The parts of each degree in these generators, from the lowest that occurs to the highest."""
    parts: dict[int, dict] = {}
    for monomial, coefficient in poly.terms():
        parts.setdefault(int(sum(monomial[i] for i in generators)), {})[monomial] = coefficient
    return [poly.context().from_dict(parts.get(degree, {})) for degree in range(min(parts), max(parts) + 1)]


@dataclass(frozen=True)
class Option:
    """A move, and its place in the order of preference. A homogenisation's slack is not in its form yet."""

    rank: tuple[int, ...]
    move: Substitution | Homogenisation

    @property
    def is_unbeatable(self) -> bool:
        return self.rank[:2] == (False, Kind.EQUATION)


def best_option(constraint: Constraint, generators: Sequence[Signs], sign: Callable[[Poly], Signs]) -> Option | None:
    if constraint.signs == NONZERO:
        return None
    turned = constraint.upward()
    degrees = turned.poly.degrees()
    slopes = {i: turned.poly.derivative(i) for i in sorted(constraint.support, reverse=True) if degrees[i] == 1}
    slope_signs = {i: sign(slope) for i, slope in slopes.items()}
    options = list(_substitutions(turned, generators, sign, slopes, slope_signs))
    for direction in (1, -1) if turned.signs == ZERO else (1,):
        falling = {i: slopes[i] for i in slopes if -1 not in generators[i] and direction not in slope_signs[i]}
        options += _homogenisations(Constraint(turned.poly * direction, turned.signs), falling, sign)
    return min(options, key=lambda option: option.rank, default=None)


def _substitutions(
    constraint: Constraint,
    generators: Sequence[Signs],
    sign: Callable[[Poly], Signs],
    slopes: dict[int, Poly],
    slope_signs: dict[int, Signs],
) -> Iterator[Option]:
    poly, is_equation = constraint.poly, constraint.signs == ZERO
    for index, slope in slopes.items():
        direction, free = slope_signs[index], -1 in generators[index]
        if 0 in direction or not (is_equation or direction == POSITIVE or (free and direction == NEGATIVE)):
            continue
        rest = poly.subs({index: 0})
        numerator = -rest if is_equation else poly.context().gen(index) - rest
        exact = free or sign(rest) <= (NONNEGATIVE if direction == NEGATIVE else NONPOSITIVE)
        if is_equation:
            kind = Kind.EQUATION if free or (exact and one_sided(direction)) else Kind.ANY_EQUATION
        elif exact:
            kind = Kind.SHIFT if free else Kind.LOWER_BOUND
        else:
            continue
        flip = -1 if direction == NEGATIVE else 1
        move = Substitution(index, numerator * flip, slope * flip, constraint.signs, one_sided(direction))
        curved = not slope.is_constant() or (kind != Kind.EQUATION and poly.total_degree() > 1)
        yield Option((curved, kind, len(slope), len(poly)), move)


def _homogenisations(constraint: Constraint, falling: dict[int, Poly], sign: Callable[[Poly], Signs]) -> list[Option]:
    moved: list[int] = []
    for index, slope in falling.items():
        if set(moved).isdisjoint(quotient.support(slope)):
            moved.append(index)
    if not moved:
        return []
    level = constraint.poly.subs(dict.fromkeys(moved, 0))
    form = level - constraint.poly
    if sign(level) == POSITIVE:
        kind = Kind.SIMPLEX
    elif constraint.signs == POSITIVE or sign(form) == POSITIVE:
        kind = Kind.ANY_SIMPLEX
    else:
        return []
    rank = (constraint.poly.total_degree() > 1, kind, len(level), -len(moved))
    return [Option(rank, Homogenisation(tuple(moved), form, level))]
