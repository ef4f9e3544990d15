"""Conditions of which one holds at every local maximum of a formula under comparisons.

Where all is smooth, either the gradients of some tight constraints are dependent, or the objective's gradient is a
positive combination of independent ones (John, 1948; Kuhn and Tucker, 1951). Linear constraints never need the first.
A point at which a root or a power is not smooth is tried by itself.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from proofs_check.choices.region import BeyondReach, Region, gap, holds_any
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.algebra.implied import determinant
from symbolic.tree import FALSE, ZERO, Compare, Expr, Statement, Var

MAX_CONSTRAINTS = 9


@dataclass(frozen=True)
class Programme:
    """To maximise `objective` over the `chosen`. The constraints are simplified, and each holds one of those."""

    chosen: tuple[Var, ...]
    objective: Expr
    constraints: tuple[Statement, ...]

    def with_values(self, values: dict[Var, Expr]) -> Programme:
        chosen = tuple(values.get(var, var) for var in self.chosen)
        constraints = tuple(t.substitute(s, values) for s in self.constraints)
        return Programme(chosen, t.substitute(self.objective, values), constraints)  # type: ignore[arg-type]


@dataclass(frozen=True)
class Stationary:
    """Where the conditions hold, so do those of Kuhn and Tucker for `programme`, unless that is `None`.

    It is the given programme without the variables that its linear equations settle. `prices` pairs each tight
    constraint's multiplier with the constraint.
    """

    conditions: tuple[Statement, ...]
    programme: Programme | None = None
    prices: tuple[tuple[Expr, Compare], ...] = ()
    is_rough: bool = False


def is_linear(expr: Expr, variables: Sequence[Var]) -> bool:
    parts = (rational.coefficients(expr, var) for var in variables if var in t.free_variables(expr))
    return all(p is not None and len(p) <= 2 and not holds_any(t.add(*p[1:]), variables) for p in parts)


def smooth_where(programme: Programme) -> list[Statement]:
    closed = [s.left for s in programme.constraints if isinstance(s, Compare) and s.op in ("=", ">=")]
    return t.conjuncts(t.all_of(smoothness(e, var) for e in (programme.objective, *closed) for var in programme.chosen))


def stationary(programme: Programme, region: Region) -> Iterator[Stationary]:
    """The region's facts do not hold the chosen variables. The conditions include the constraints."""
    chosen, constraints = programme.chosen, programme.constraints
    if not all(isinstance(s, Compare) for s in constraints) or len(constraints) > MAX_CONSTRAINTS:
        raise BeyondReach("the constraints are too many, or are not all comparisons")
    inside = region.given(*constraints)
    for equation in (s for s in constraints if isinstance(s, Compare) and s.op == "="):
        for var in reversed(chosen):
            solved = rational.solve_linear(equation.left, var) if var in t.free_variables(equation) else None
            if solved and inside.is_nonzero(solved[1]):
                for found in _without(var, solved[0], programme, region):
                    yield replace(found, conditions=(*constraints, *found.conditions))
                return
    rough = next((s for s in smooth_where(programme) if not inside.shows(s, hard=True)), None)
    if rough is None:
        yield from _smooth(programme, inside)
        return
    if not isinstance(rough, Compare) or not (rough.op == "!=" or inside.shows(t.compare(gap(rough), ">="), hard=True)):
        raise BeyondReach("the payoff or a constraint was not shown to be smooth")
    for test in (rough, t.compare(gap(rough), "=")):
        more = inside.simplified(test)
        if not more:
            yield Stationary(constraints, is_rough=True)
        elif more != [FALSE]:
            own, outer = [s for s in more if holds_any(s, chosen)], [s for s in more if not holds_any(s, chosen)]
            for found in stationary(replace(programme, constraints=(*constraints, *own)), region.given(*outer)):
                whole = found.programme and replace(found.programme, constraints=_as_given(found.programme, own))
                yield Stationary(
                    (*outer, *found.conditions),
                    whole if test == rough else None,
                    found.prices,
                    found.is_rough or test != rough,
                )


def _as_given(programme: Programme, added: Sequence[Statement]) -> tuple[Statement, ...]:
    return tuple(s for s in programme.constraints if s not in added)


def _without(var: Var, value: Expr, programme: Programme, region: Region) -> Iterator[Stationary]:
    chosen = tuple(other for other in programme.chosen if other != var)
    left = region.reduced(t.substitute(s, {var: value}) for s in programme.constraints)
    if left != [FALSE]:
        objective = t.substitute(programme.objective, {var: value})
        if any(not isinstance(atom, Var) for atom in rational.atoms(objective)):
            objective = region.given(*left).normal(objective)
        own, outer = [s for s in left if holds_any(s, chosen)], [s for s in left if not holds_any(s, chosen)]
        yield from stationary(Programme(chosen, objective, tuple(own)), region.given(*outer))


def _smooth(programme: Programme, inside: Region) -> Iterator[Stationary]:
    chosen, constraints = programme.chosen, programme.constraints
    comparisons = [s for s in constraints if isinstance(s, Compare)]
    equal = [s for s in comparisons if s.op == "="]
    weak = [s for s in comparisons if s.op == ">=" and not inside.shows(t.compare(s.left, ">"))]
    slopes = [derivative(programme.objective, var) for var in chosen]
    # Multipliers that are read from constant slopes have plain signs, which rule most faces out at once.
    simplest = sorted(range(len(chosen)), key=lambda n: (holds_any(slopes[n], chosen), n))
    for size in range(len(chosen) + 2):
        for tight in ([*equal, *some] for some in combinations(weak, size)):
            on_face = (*constraints, *(t.compare(s.left, "=") for s in tight))
            rows = [[derivative(s.left, var) for var in chosen] for s in tight]
            vanishing: list[Statement] = []
            for columns in combinations(simplest, len(tight)):
                minor = determinant([[row[n] for n in columns] for row in rows])
                regular = inside.simplified(t.compare(minor, "!="))
                if regular == [FALSE]:
                    continue
                prices = _multipliers(rows, slopes, columns, minor)
                paired = tuple(zip(prices, tight, strict=True))
                signs = [t.compare(price, ">") for price, s in paired if s.op != "="]
                balanced = [
                    t.compare(slope + t.add(*(price * row[n] for price, row in zip(prices, rows, strict=True))), "=")
                    for n, slope in enumerate(slopes)
                    if n not in columns
                ]
                if not any(inside.simplified(s) == [FALSE] for s in signs if not holds_any(s, chosen)):
                    yield Stationary((*on_face, *vanishing, *regular, *signs, *balanced), programme, paired)
                if not regular:
                    break
                vanishing.append(t.compare(minor, "="))
            else:
                if equal or not all(is_linear(s.left, chosen) for s in tight):
                    yield Stationary((*on_face, *vanishing))


def _multipliers(rows: list[list[Expr]], slopes: list[Expr], columns: Sequence[int], minor: Expr) -> list[Expr]:
    """By Cramer's rule, so that the Lagrangian is flat in the variables of these columns."""
    replaced = ([*rows[:n], [-slope for slope in slopes], *rows[n + 1 :]] for n in range(len(rows)))
    above = (determinant([[row[n] for n in columns] for row in matrix]) for matrix in replaced)
    return [ZERO if top == ZERO else top / minor for top in above]
