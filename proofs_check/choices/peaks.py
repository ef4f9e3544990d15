"""The values among which a programme's supremum lies: at its stationary points, and towards the ends of its range."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from proofs_check.choices.concavity import concave, curvature
from proofs_check.choices.crossing import MAY_JUMP, limit_at
from proofs_check.choices.equations import eliminated
from proofs_check.choices.pieces import Gap, pieces, where_true
from proofs_check.choices.projection import bound, some
from proofs_check.choices.region import BeyondReach, Region, holds_any
from proofs_check.choices.stationary import Programme, is_linear, stationary
from proofs_check.provers.base import features
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.differentiate import derivative
from symbolic.domain import conditions
from symbolic.tree import FALSE, INFINITY, TRUE, Compare, Expr, Statement, Var, compare

MAX_PIECES = 40


class Piece(NamedTuple):
    """A part of the range on which the payoff is one formula. The `outer` conditions are not about the chosen."""

    outer: tuple[Statement, ...]
    programme: Programme
    gap: Gap | None


class Peak(NamedTuple):
    """Where `when` holds, the payoff reaches or approaches `value`."""

    when: Statement
    value: Expr


def programmes(choice: t.Optimal, region: Region) -> list[Piece]:
    """Of a choice that maximises. The region's facts do not hold the chosen variables."""
    found = []
    for allowed, missing in where_true(choice.constraint, region):
        for part, payoff in [(allowed, missing)] if missing else pieces(choice.objective, allowed):
            for statements in _without_holes(part.since(region), choice.chosen, region):
                own = tuple(s for s in statements if holds_any(s, choice.chosen))
                formula, gap = (t.ZERO, payoff) if isinstance(payoff, Gap) else (payoff, None)
                found.append(
                    Piece(tuple(s for s in statements if s not in own), Programme(choice.chosen, formula, own), gap)
                )
            if len(found) > MAX_PIECES:
                raise BeyondReach("the payoff has too many pieces")
    return found


def _without_holes(statements: list[Statement], chosen: tuple[Var, ...], region: Region) -> Iterator[list[Statement]]:
    statements = region.reduced(statements)
    hole = next((s for s in statements if isinstance(s, Compare) and s.op == "!=" and holds_any(s, chosen)), None)
    for op in (">", "<") if hole else ():
        yield from _without_holes([replace(s, op=op) if s is hole else s for s in statements], chosen, region)
    if not hole and FALSE not in statements and not region.given(*statements).is_empty():
        yield statements


def peaks(programme: Programme, region: Region) -> tuple[list[Peak], bool]:
    """Also says whether the greatest of those that hold is the supremum. `INFINITY` may be among the values."""
    return region.work.once(("peaks", programme, region.facts), lambda: _peaks(programme, region))


def _peaks(programme: Programme, region: Region) -> tuple[list[Peak], bool]:
    chosen = programme.chosen
    if not all(isinstance(s, Compare) for s in programme.constraints) or _may_jump(programme):
        return [], False
    nonempty = some(chosen, programme.constraints, region)
    ends = _ends(programme, nonempty, region) if len(chosen) == 1 else None
    closure = _closure(programme, region) if ends is None else None
    found, is_whole, covered = list(ends or ()), True, []
    for point in stationary(closure or programme, region):
        for case in eliminated(region, point.conditions, chosen):
            there = region.given(*case.conditions)
            value = there.constant_part(t.substitute(programme.objective, case.values), case.free)
            if holds_any(value, chosen):
                is_whole = False
                continue
            when = region.total([some(case.free, case.conditions, region), nonempty if closure else TRUE])
            prices = [(t.substitute(price, case.values), s) for price, s in point.prices]
            shape = None if case.free or not point.programme else concave(point.programme, prices, there)
            covered += [when] if shape and not shape.needs else []
            found.append(Peak(when, rational.factored(value)))
    if is_whole and (ends is not None or (closure and _is_bounded(closure, region))):
        return found, True
    return found, bool(covered) and region.given(nonempty).shows(t.any_of(covered), hard=True)


def _may_jump(programme: Programme) -> bool:
    atoms = (atom for part in (programme.objective, *programme.constraints) for atom in rational.atoms(part))
    return bool(features(*(atom for atom in atoms if holds_any(atom, programme.chosen))) & MAY_JUMP)


def is_attained(line: t.Solution, region: Region) -> bool:
    """Whether the line is one choice of a continuous payoff from a set that is compact and not empty (Weierstrass)."""
    match line.conditions:
        case (t.Optimal(chosen) as choice,) if set(chosen) == set(line.variables):
            match programmes(choice, region):
                case [Piece((), programme, None)] if all(
                    getattr(s, "op", "") in (">=", "=") for s in programme.constraints
                ):
                    is_compact = _closure(programme, region) == programme and _is_bounded(programme, region)
                    return (
                        is_compact
                        and not _may_jump(programme)
                        and region.shows(some(chosen, programme.constraints, region))
                    )
    return False


def _closure(programme: Programme, region: Region) -> Programme | None:
    """With its edge, if the payoff is defined there and each point of the edge is a limit of allowed ones."""
    given = [s for s in programme.constraints if isinstance(s, Compare)]
    closed = tuple(replace(s, op=">=") if s.op == ">" else s for s in given)
    if closed != programme.constraints and not all(is_linear(s.left, programme.chosen) for s in given):
        return None
    if closed != programme.constraints and "Call" in features(programme.objective):
        return None
    inside = region.given(*(s for s in closed if not conditions(s)))
    is_defined = all(inside.shows(c, hard=True) for part in (programme.objective, *closed) for c in conditions(part))
    return replace(programme, constraints=closed) if is_defined else None


def _is_bounded(programme: Programme, region: Region) -> bool:
    """Whether no direction stays within the linear constraints for ever, or one constraint is an ellipsoid."""
    chosen, cone = programme.chosen, []
    for s in (s for s in programme.constraints if isinstance(s, Compare)):
        if is_linear(s.left, chosen):
            cone.append(compare(t.add(*(rational.normal(derivative(s.left, var)) * var for var in chosen)), s.op))
        for side in (s.left, -s.left)[: 1 + (s.op == "=")]:
            is_quadratic = all(is_linear(derivative(side, var), chosen) for var in chosen)
            if is_quadratic and region.simplified(t.all_of(curvature(side, chosen, strict=True))) == []:
                return True
    return all(region.given(*cone).shows(compare(var, "="), hard=True) for var in chosen)


def _ends(programme: Programme, nonempty: Statement, region: Region) -> list[Peak] | None:
    """The payoff's limits at the open ends of an interval."""
    (var,), objective = programme.chosen, programme.objective
    if any(
        s.op == "=" and is_linear(s.left, [var]) and region.is_nonzero(derivative(s.left, var))
        for s in programme.constraints
        if isinstance(s, Compare)
    ):
        return []
    lines = [(s, *line) for s in programme.constraints if (line := bound(s, var, region)) and isinstance(s, Compare)]
    if len(lines) < len(programme.constraints):
        return None
    found: list[Peak] = []
    for side in (1, -1):
        own = [(s, end) for s, towards, end in lines if towards == side]
        ends = [(end, [compare(side * (end - other), ">=") for _, other in own]) for s, end in own if s.op == ">"]
        for end, binding in ends if own else [(-side * INFINITY, [])]:
            needed = region.reduced([nonempty, *binding])
            limits = [] if FALSE in needed else _limits(objective, var, end, side, region.given(*needed))
            if limits is None:
                return None
            found += [Peak(region.total([*needed, *when]), value) for when, value in limits if value != -INFINITY]
    return found


def _limits(payoff: Expr, var: Var, end: Expr, side: int, region: Region) -> list[tuple[list[Statement], Expr]] | None:
    is_infinite = end in (INFINITY, -INFINITY)
    if is_infinite and (parts := rational.coefficients(payoff, var)) is not None:
        leading = [(-side) ** n * part for n, part in enumerate(parts)]
        rising = (
            [compare(leading[n], ">"), *(compare(c, "=") for c in leading[n + 1 :])] for n in range(1, len(parts))
        )
        return [(when, INFINITY) for when in map(region.reduced, rising) if FALSE not in when]
    limit = limit_at(payoff, var, end, side, region)
    return None if limit is None else [([], limit if limit in (INFINITY, -INFINITY) else region.normal(limit))]
