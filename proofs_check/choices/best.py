"""Says just where a candidate is a global maximum."""

from __future__ import annotations

from typing import NamedTuple

from proofs_check.choices.concavity import Concave, concave, curvature
from proofs_check.choices.peaks import Peak, Piece, peaks, programmes
from proofs_check.choices.pieces import Gap
from proofs_check.choices.projection import exists, some
from proofs_check.choices.region import Region, is_equation
from proofs_check.choices.stationary import Programme, is_linear, smooth_where, stationary
from symbolic import tree as t
from symbolic.tree import FALSE, INFINITY, TRUE, Compare, Expr, Statement, Var, compare


class Best(NamedTuple):
    """It is best just where the `needs` hold, unless `doubt` does too. No other is, if `strict`."""

    needs: list[Statement]
    strict: bool = False
    doubt: Statement = FALSE
    # Whether every choice between it and another best one is best too.
    is_concave: bool = False


def where_best(choice: t.Optimal, point: dict[Var, Expr], payoff: Expr, region: Region) -> Best:
    """`point` is allowed and pays `payoff` throughout the region, whose facts do not hold the chosen variables."""
    found = programmes(choice, region)
    needs: list[Statement] = []
    doubts: list[Statement] = []
    strict = is_concave = len(found) == 1
    for piece in sorted(found, key=lambda piece: piece.gap is None):
        here, programme = region.given(*needs), piece.programme
        if piece.gap:
            met = some(choice.chosen, [*piece.outer, *programme.constraints], here)
            doubts += [met] if piece.gap is Gap.NOT_KNOWN else []
            needs += here.simplified(t.negate(met), hard=True) if piece.gap is Gap.UNDEFINED else []
        elif FALSE not in (outer := here.reduced(piece.outer)):
            own = _against(piece, point, payoff, here.given(*outer))
            strict, is_concave = strict and own.strict, is_concave and own.is_concave
            needs += _implication(here.total(outer), own.needs, here)
        if FALSE in needs:
            return Best([FALSE])
    return Best(needs, strict, t.any_of(doubts), is_concave)


def _implication(premise: Statement, needs: list[Statement], region: Region) -> list[Statement]:
    if not needs or region.shows(premise, hard=True):
        return needs
    if FALSE in needs or region.given(premise, *needs).is_empty():
        return region.simplified(t.negate(premise), hard=True)
    return [t.Implies(premise, region.given(premise).total(needs))]


def _against(piece: Piece, point: dict[Var, Expr], payoff: Expr, region: Region) -> Best:
    """Where no choice in this piece pays more."""
    programme = piece.programme
    shape = _by_concavity(programme, point, region)
    if shape and not shape.needs:
        is_convex = all(isinstance(s, Compare) and is_linear(s.left, programme.chosen) for s in programme.constraints)
        return Best([], shape.strict, is_concave=is_convex)
    needs = region.simplified(t.all_of(_second_order(programme, point, region)), hard=True)
    if FALSE in needs or (shape and region.given(*needs).simplified(t.all_of(shape.needs), hard=True) == []):
        return Best(needs)
    found, is_whole = peaks(programme, region)
    for peak in found:
        here = region.given(*needs)
        if not here.given(peak.when).is_empty():
            needs += _implication(peak.when, _no_worse(peak, payoff, here.given(peak.when)), here)
        if FALSE in needs:
            return Best([FALSE])
    if is_whole:
        return Best(needs)
    here = region.given(*needs)
    if here.given(*programme.constraints).shows(compare(programme.objective, "<=", payoff), hard=True):
        return Best(needs)
    nothing_better = t.Not(
        exists(programme.chosen, [*programme.constraints, compare(programme.objective, ">", payoff)])
    )
    return Best([*needs, t.Or((here.total(shape.needs), nothing_better)) if shape else nothing_better])


def _no_worse(peak: Peak, payoff: Expr, region: Region) -> list[Statement]:
    if peak.value == INFINITY:
        return [FALSE]
    return region.simplified(compare(payoff, ">=", peak.value), hard=True)


def _by_concavity(programme: Programme, point: dict[Var, Expr], region: Region) -> Concave | None:
    """It puts the point into the conditions of Kuhn and Tucker again, whatever found it."""
    if not all(region.simplified(t.substitute(s, point), hard=True) == [] for s in programme.constraints):
        return None
    for one in stationary(programme, region):
        needed = (t.substitute(s, point) for s in sorted(one.conditions, key=lambda s: not is_equation(s)))
        if one.programme and all(region.simplified(s, hard=not is_equation(s)) == [] for s in needed):
            return concave(one.programme, [(t.substitute(price, point), s) for price, s in one.prices], region)
    return None


def _second_order(programme: Programme, point: dict[Var, Expr], region: Region) -> list[Statement]:
    """At a maximum inside the piece, the Hessian is negative semidefinite."""
    inside = [compare(s.left, ">") if isinstance(s, Compare) and s.op != "=" else FALSE for s in programme.constraints]
    if all(s == TRUE or region.simplified(t.substitute(s, point)) == [] for s in (*inside, *smooth_where(programme))):
        return [t.substitute(s, point) for s in curvature(programme.objective, programme.chosen, strict=False)]
    return []
