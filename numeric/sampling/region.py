"""A map from all of R^n onto the points that meet a set of constraints, or nearly so, and its exact rational points.

Variables are placed one after another, each within the bounds that those before it leave. A coordinate u gives the
logistic point of a bounded interval, the distance exp(u) from a single bound, and sinh(u) if there is none, so that
equal steps cover every scale. At `EDGE` it gives a closed bound itself; beyond, exp(u) is a power of ten.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

from flint import fmpq

from numeric.kernel.evaluator import Evaluator
from numeric.kernel.scalars import Value, ball, dyadic, fraction, rational
from symbolic import tree
from symbolic.tree import Expr, Kind, Statement, Var

EDGE = 48.0
_MAX_BITS = 3000
_LARGEST_FRACTION = 2000
# The kernel holds an integer of this length exactly.
_MOST_DIGITS = 8000


class Bound(NamedTuple):
    """slope * variable + offset is positive, or at least 0 if not `strict`."""

    slope: Expr
    offset: Expr
    strict: bool


class Coordinate(NamedTuple):
    """`reach` caps the size of the coordinate where large values would be costly to evaluate."""

    var: Var
    bounds: tuple[Bound, ...]
    reach: float = math.inf


@dataclass(frozen=True)
class Region:
    """`steps` place the variables. The last few are then moved to a root of `equations`, and `solved` follow in turn.

    `enforced` are the constraints that this takes care of.
    """

    steps: tuple[Coordinate, ...]
    equations: tuple[Expr, ...] = ()
    solved: tuple[tuple[Var, Expr], ...] = ()
    enforced: frozenset[Statement] = frozenset()

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.steps, self.equations, self.solved))

    @cached_property
    def free(self) -> list[Var]:
        return [step.var for step in self.steps[: len(self.steps) - len(self.equations)]]

    @property
    def roots(self) -> tuple[Coordinate, ...]:
        return self.steps[len(self.steps) - len(self.equations) :]


class End(NamedTuple):
    """An end of a variable's range. `near` is the end itself if that is rational."""

    near: fmpq
    bound: Bound
    exact: bool


def simplest(lower: fmpq, upper: fmpq) -> fmpq:
    """The fraction of least denominator in [lower, upper], by continued fractions."""
    if lower <= 0 <= upper:
        return fmpq(0)
    if upper < 0:
        return -simplest(-upper, -lower)
    wholes = []
    while lower.ceil() > upper:
        wholes.append(whole := lower.floor())
        lower, upper = 1 / (upper - whole), 1 / (lower - whole)
    result = fmpq(lower.ceil())
    for whole in reversed(wholes):
        result = whole + 1 / result
    return result


def _near(value: Value) -> fmpq:
    return value if isinstance(value, fmpq) else dyadic(ball(value))


def ends(bounds: Sequence[Bound], at: Evaluator) -> tuple[End | None, End | None]:
    lower = upper = None
    for bound in bounds:
        slope, offset = at.value(bound.slope), at.value(bound.offset)
        if not (rate := _near(slope)):
            continue
        end = End(-_near(offset) / rate, bound, isinstance(slope, fmpq) and isinstance(offset, fmpq))
        if rate > 0 and (lower is None or (end.near, bound.strict) > (lower.near, lower.bound.strict)):
            lower = end
        if rate < 0 and (upper is None or (-end.near, bound.strict) > (-upper.near, upper.bound.strict)):
            upper = end
    return lower, upper


def position(u: float, lower: fmpq | None, upper: fmpq | None) -> fmpq:
    grown = fmpq(*math.exp(u).as_integer_ratio()) if abs(u) <= EDGE else fmpq(10) ** round(u / math.log(10))
    if lower is None and upper is None:
        return (grown - 1 / grown) / 2 if abs(u) <= EDGE else grown if u > 0 else -1 / grown
    if lower is None or upper is None:
        return upper - 1 / grown if lower is None else lower + grown
    return lower + (upper - lower) * grown / (1 + grown)


def _integer(u: float, lower: End | None, upper: End | None) -> fmpq:
    """Each integer of the range takes the reals that round to it."""
    half = fmpq(1, 2)
    first = lower and (lower.near.floor() + 1 if lower.bound.strict else lower.near.ceil()) - half
    last = upper and (upper.near.ceil() - 1 if upper.bound.strict else upper.near.floor()) + half
    return fmpq((position(u, first, last) + half).floor())


def _far(kind: Kind, u: int, lower: End | None, upper: End | None) -> Expr | Fraction:
    """A value that is too long to write as a fraction: e^|u| out, or e^-|u| from the end on that side."""
    side, end = (1, upper) if u > 0 else (-1, lower)
    if kind != "integer":
        return fraction(end.near) - side * tree.apply("exp", -abs(u)) if end else side * tree.apply("exp", abs(u))
    if end:
        return fraction(_integer(side * EDGE, lower, upper))
    return tree.Pow(tree.as_expr(10 * side), tree.as_expr(min(abs(u) // 2, _MOST_DIGITS) | (side < 0)))


def placed(
    region: Region, coordinates: Sequence[float], tolerance: float, given: Mapping[Var, Any]
) -> dict[Var, Any] | None:
    """The simplest values within `tolerance` of the coordinates; None if some range is empty or has an unwieldy end."""
    values = dict(given)
    at = Evaluator(values)
    for step, u in zip(region.steps, coordinates, strict=True):
        fixed = _fixed_bounds(step.bounds)
        if fixed is None:
            value = _value_at(u, tolerance, step.var.kind, step.reach, *ends(step.bounds, at))
        else:
            value = fixed(u, tolerance, step.var.kind, step.reach)
        if value is None:
            return None
        values[step.var] = value
    return values


@lru_cache(maxsize=64)
def _fixed_bounds(bounds: tuple[Bound, ...]) -> Callable[[float, float, Kind, float], Expr | Fraction | None] | None:
    """If the bounds are numbers, `_value_at` with a memory. Searches draw the same coordinates again and again."""
    if not all(isinstance(part, tree.Num) for bound in bounds for part in (bound.slope, bound.offset)):
        return None
    lower, upper = ends(bounds, Evaluator({}))
    return lru_cache(maxsize=512)(partial(_value_at, lower=lower, upper=upper))


def _value_at(
    u: float, tolerance: float, kind: Kind, reach: float, lower: End | None, upper: End | None
) -> Expr | Fraction | None:
    low, high = lower and lower.near, upper and upper.near
    if (lower and upper and lower.near > upper.near) or any(
        end and end.height_bits() > _MAX_BITS for end in (low, high)
    ):
        return None
    edge = lower if u == -EDGE else upper if u == EDGE else None
    u = min(max(u, -reach), reach)
    if abs(u) > _LARGEST_FRACTION:
        return _far(kind, round(u), lower, upper)
    if kind == "integer":
        return fraction(_integer(u, lower, upper))
    if edge and not edge.bound.strict:
        return fraction(edge.near) if edge.exact else tree.Div(-edge.bound.offset, edge.bound.slope)
    return fraction(simplest(position(u - tolerance, low, high), position(u + tolerance, low, high)))


def simplest_near(value: Fraction, distance: Fraction) -> Fraction:
    return fraction(simplest(rational(value - distance), rational(value + distance)))
