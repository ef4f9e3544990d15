"""When a point that meets the conditions of Kuhn and Tucker is a global maximum.

Take a convex open set on which all is smooth, and whose closure holds every allowed choice. The point is best if the
Lagrangian is concave there, or if the objective and the tight constraints are so after taking logarithms. In one
variable it is enough that every stationary point is a strict local maximum, for between two of those lies a minimum.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from proofs_check.choices.equations import eliminated
from proofs_check.choices.region import Region, gap, holds_any
from proofs_check.choices.stationary import Programme, is_linear, smooth_where
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.algebra.implied import determinant
from symbolic.domain import conditions
from symbolic.tree import FALSE, Compare, Expr, Statement, Var, apply, compare


class Concave(NamedTuple):
    """The point is best where the `needs` hold, and then the only best if `strict`."""

    needs: list[Statement]
    strict: bool


def curvature(expr: Expr, variables: Sequence[Var], strict: bool) -> list[Statement]:
    """That the Hessian is negative definite, or semidefinite, by its principal minors."""
    hessian = [[-derivative(derivative(expr, x), y) for y in variables] for x in variables]
    places = [n for n, row in enumerate(hessian) if strict or any(entry != t.ZERO for entry in row)]
    sets = (s for k in range(1, len(places) + 1) for s in ([places[:k]] if strict else combinations(places, k)))
    return [compare(determinant([[hessian[i][j] for j in s] for i in s]), ">" if strict else ">=") for s in sets]


def _shows_all(region: Region, statements: Sequence[Statement]) -> bool:
    return all(region.simplified(statement, hard=True) == [] for statement in statements)


def _is_concave(expr: Expr, variables: Sequence[Var], region: Region, strict: bool = False) -> bool:
    smooth = [*conditions(expr), *(part for var in variables for part in t.conjuncts(smoothness(expr, var)))]
    return all(region.shows(s, hard=True) for s in smooth) and _shows_all(region, curvature(expr, variables, strict))


def _convex_hull(programme: Programme, region: Region) -> Region | None:
    """A convex set that holds every allowed choice at which all is smooth. The others are on its edge."""
    chosen, smooth = programme.chosen, smooth_where(programme)
    allowed = region.given(*programme.constraints)
    edges = [s for s in smooth if isinstance(s, Compare) and s.op == ">" and is_linear(gap(s), chosen)]
    if not all(allowed.shows(compare(gap(s), ">="), hard=True) for s in edges):
        return None
    bounds = [s for s in programme.constraints if isinstance(s, Compare) and s.op != "!="]
    hull = region.given(*(s for s in bounds if is_linear(s.left, chosen)), *edges)
    needed = [*conditions(programme.objective), *smooth]
    for s in bounds if not all(hull.shows(s, hard=True) for s in needed) else ():
        if s.op != "=" and s not in hull.facts and _is_concave(s.left, chosen, hull):
            hull = hull.given(s)
    return hull if all(hull.shows(s, hard=True) for s in needed) else None


def concave(programme: Programme, prices: Sequence[tuple[Expr, Compare]], region: Region) -> Concave | None:
    """The region's facts make some point stationary with these multipliers, and do not hold the chosen variables."""
    chosen, objective = programme.chosen, programme.objective
    if not chosen:
        return Concave([], True)
    if (hull := _convex_hull(programme, region)) is None:
        return None
    curved = [(price, s) for price, s in prices if not is_linear(s.left, chosen)]
    lagrangian = objective + t.add(*(price * s.left for price, s in curved))
    if _is_concave(lagrangian, chosen, hull, strict=True):
        return Concave([], True)
    if all(s.op != "=" and _is_convex_set(s.left, chosen, hull) for _, s in curved):
        for form in _transforms(objective, chosen, hull):
            if _is_concave(form, chosen, hull, strict=True):
                return Concave([], True)
            if _is_concave(form, chosen, hull):
                return Concave([], False)
        if len(chosen) == 1 and _has_only_peaks(objective, chosen[0], hull, region):
            return Concave([], True)
    if not all(hull.shows(s, hard=True) for s in conditions(lagrangian)):
        return None
    needs = hull.simplified(t.all_of(curvature(lagrangian, chosen, strict=False)), hard=True)
    return None if FALSE in needs or any(holds_any(s, chosen) for s in needs) else Concave(needs, False)


def _transforms(objective: Expr, chosen: Sequence[Var], hull: Region) -> Iterator[Expr]:
    """Increasing functions of it, with a slope that is never zero."""
    if isinstance(objective, t.Pow) and not holds_any(objective.exponent, chosen) and hull.sign(objective.base) == 1:
        if sign := hull.sign(objective.exponent):
            yield sign * objective.base
        elif hull.is_nonzero(objective.exponent):
            yield objective.base / objective.exponent
    if isinstance(objective, t.Mul | t.Div | t.Pow | t.Root) and hull.sign(objective, hard=True) == 1:
        yield hull.normal(apply("ln", objective))
    yield objective


def _is_convex_set(surplus: Expr, chosen: Sequence[Var], hull: Region) -> bool:
    """Whether `surplus ≥ 0` says that a concave function is not negative, perhaps after taking logarithms."""
    if _is_concave(surplus, chosen, hull):
        return True
    expanded = rational.normal(surplus)
    terms = expanded.terms if isinstance(expanded, t.Add) else ()
    above, below = ([term for term in terms if hull.sign(term) == sign] for sign in (1, -1))
    if not (above and below) or len(above) + len(below) < len(terms):
        return False
    return _is_concave(hull.normal(apply("ln", t.add(*above)) - apply("ln", -t.add(*below))), chosen, hull)


def crosses_one_way(zero: Expr, var: Var, op: t.Op, inside: Region, region: Region) -> bool:
    """Whether the slope has this sign at every root. `inside` is the region with an interval of the variable."""
    slope = compare(derivative(zero, var), op)
    for case in eliminated(region, [*inside.since(region), compare(zero, "=")], [var]):
        there = region.given(*case.conditions)
        if not _shows_all(there, [t.substitute(slope, case.values)]) and not _by_its_equation(zero, slope, var, there):
            return False
    return True


def _by_its_equation(zero: Expr, slope: Compare, var: Var, there: Region) -> bool:
    """Takes each atom that the equation is linear in out of the slope."""
    if var not in t.variables_of(*there.facts):
        return False
    zero, left = there.normal(zero), there.normal(slope.left)
    for atom in rational.ordered(rational.atoms(zero) & rational.atoms(left)):
        solved = rational.solve_linear(zero, atom)
        rest = solved and compare(t.substitute(left, {atom: solved[0]}), slope.op)
        if solved and rest and there.is_nonzero(solved[1]) and _shows_all(there, [rest]):
            return True
    return False


def _has_only_peaks(objective: Expr, var: Var, hull: Region, region: Region) -> bool:
    slope = derivative(objective, var)
    return hull.shows(smoothness(slope, var), hard=True) and crosses_one_way(slope, var, "<", hull, region)
