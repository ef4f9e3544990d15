"""Restates the conditions of a line so that each choice is a maximum over real variables, in closed form."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofs_check.choices.concavity import concave
from proofs_check.choices.crossing import limit_at
from proofs_check.choices.peaks import Piece, programmes
from proofs_check.choices.projection import bound
from proofs_check.choices.region import BeyondReach, Region
from proofs_check.choices.stationary import is_linear, smooth_where
from proofs_check.provers.base import features
from symbolic import tree as t
from symbolic.algebra.differentiate import derivative
from symbolic.algebra.linearity import constants_outside
from symbolic.domain import conditions
from symbolic.tree import Compare, Expr, Statement, compare

MAX_LISTED = 64
_OWN = t.Var("#")


def under_roots(given: list[Statement]) -> list[t.Var]:
    """The choices whose square root a constraint takes, as a wage's in a contract. The root is the easier unknown."""
    return [
        var
        for choice in given
        if isinstance(choice, t.Optimal)
        for var in choice.chosen
        if var.kind == "real"
        and t.Root(var) in t.walk(choice.constraint)
        and compare(var, ">=") in conditions(choice.constraint)
    ]


def in_roots(condition: Statement, squares: list[t.Var]) -> Statement:
    values: dict[Expr, Expr] = {t.Root(var): var for var in squares} | {var: var**2 for var in squares}
    if not isinstance(condition, t.Optimal):
        return t.substitute(condition, values)
    signs = [compare(var, ">=") for var in squares if var in condition.chosen]
    constraint = t.all_of([*signs, t.substitute(condition.constraint, values)])
    return replace(condition, objective=t.substitute(condition.objective, values), constraint=constraint)


def prepared(condition: Statement, region: Region) -> Statement:
    if features(condition) & {"Solution", "Extremum"}:
        raise BeyondReach("an earlier choice that it uses was not settled")
    condition = t.rewrite(condition, constants_outside)
    if not isinstance(condition, t.Optimal):
        return region.closed(condition)
    objective = region.given(condition.constraint).closed(condition.objective)
    objective = objective if condition.sense == "max" else -objective
    choice = t.Optimal(condition.chosen, objective, region.closed(condition.constraint), "max")
    if features(objective) & {"floor", "ceil"}:
        raise BeyondReach("the payoff has jumps from rounding")
    if "Call" in features(objective) and len(choice.chosen) == 1:
        choice = replace(choice, constraint=t.all_of([choice.constraint, *_steep_ends(choice, region)]))
    ranges = [_few_values(var, choice, region) for var in choice.chosen if var.kind == "integer"]
    if t.FALSE in ranges:
        return _no_better_neighbour(choice, region)
    return replace(choice, constraint=t.all_of([*ranges, choice.constraint]))


def _steep_ends(choice: t.Optimal, region: Region) -> Iterator[Statement]:
    """Keeps the choice off each end from which the payoff rises with an infinite slope, as under Inada's conditions."""
    (var,) = choice.chosen
    match programmes(choice, region) if "Limit" in features(*region.facts) and var.kind == "real" else []:
        case [Piece((), programme, None)] if smooth_where(programme) == []:
            slope = derivative(programme.objective, var)
            for s in (s for s in programme.constraints if isinstance(s, Compare) and s.op == ">="):
                side, end = bound(s, var, region) or (0, var)
                others = (t.substitute(replace(o, op=">"), {var: end}) for o in programme.constraints if o != s)  # type: ignore[call-arg]
                has_room = side and all(getattr(o, "op", "") in (">", ">=") for o in programme.constraints)
                if (
                    has_room
                    and all(map(region.shows, others))
                    and limit_at(slope, var, end, side, region) == side * t.INFINITY
                ):
                    yield compare(s.left, ">")


def _few_values(var: t.Var, choice: t.Optimal, region: Region) -> Statement:
    """That the integer is one of a list, or `FALSE` if no short list is found."""
    allowed = region.given(choice.constraint)
    written = (node.value for node in t.walk(choice.constraint, *region.facts) if isinstance(node, t.Num))
    numbers = sorted({int(value) + step for value in (t.ZERO.value, *written) for step in (-1, 0, 1)})
    lowest = next((n for n in reversed(numbers) if allowed.shows(compare(var, ">=", n))), None)
    highest = next((n for n in numbers if allowed.shows(compare(var, "<=", n))), None)
    if lowest is None or highest is None or highest - lowest > MAX_LISTED:
        return t.FALSE
    return t.any_of(compare(var, "=", n) for n in range(lowest, highest + 1))


def _no_better_neighbour(choice: t.Optimal, region: Region) -> Statement:
    """If the payoff is concave on an interval of reals, an integer is best just if neither neighbour is better."""
    var, real = choice.chosen[0], t.fresh(t.Var(choice.chosen[0].name), choice, *region.facts)
    match programmes(t.substitute(choice, {var: real}), region) if len(choice.chosen) == 1 else []:
        case [Piece((), programme, None)]:
            is_interval = all(isinstance(s, Compare) and is_linear(s.left, [real]) for s in programme.constraints)
            is_smooth = all(map(region.given(*programme.constraints).shows, smooth_where(programme)))
            shape = concave(programme, (), region) if is_interval and is_smooth else None
            if shape and not shape.needs:
                steps = ({var: var + step} for step in (1, -1))
                worse = t.Implies(region.total(t.conjuncts(choice.constraint)), compare(choice.objective, "<=", _OWN))
                payoff = {_OWN: choice.objective}
                return t.all_of([choice.constraint, *(t.substitute(worse, step | payoff) for step in steps)])
    raise BeyondReach(f"the integer {var.name} has no small range, and the payoff was not shown concave in it")
