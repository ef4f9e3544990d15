"""Settles at once a line whose payoffs are quadratic and strictly concave in each chooser's own variables.

With no constraint, such a choice is best just where its slopes vanish. If these conditions and the line's own
equations are a square linear system that is regular throughout the region, its solution is the line's only one.
A lone chooser may have constraints: a choice that is best of all, and is allowed, is the best of those allowed.
"""

from __future__ import annotations

from collections.abc import Sequence

from proofs_check.choices.region import Region, holds_any, is_equation
from symbolic import tree as t
from symbolic.algebra import quotient, rational
from symbolic.algebra.quotient import Poly, Quotient
from symbolic.domain import conditions
from symbolic.tree import Expr, Statement, Var, compare


def linear_solution(unknowns: Sequence[Var], given: Sequence[Statement], region: Region) -> tuple[Expr, ...] | None:
    """The only solution throughout the region, if this method shows it. Every choice maximises."""
    choices = [s for s in given if isinstance(s, t.Optimal)]
    equations = [part for s in given if not isinstance(s, t.Optimal) for part in t.conjuncts(s)]
    is_alone = len(choices) == 1 and set(choices[0].chosen) == set(unknowns)
    if (
        not choices
        or sum(len(choice.chosen) for choice in choices) + len(equations) != len(unknowns)
        or not all(set(choice.chosen) <= set(unknowns) for choice in choices)
        or not all(map(is_equation, equations))
        or not (is_alone or all(choice.constraint == t.TRUE for choice in choices))
        or any(map(is_equation, t.conjuncts(choices[0].constraint)))
    ):
        return None
    formulas = [*(choice.objective for choice in choices), *(s.left - s.right for s in equations)]  # type: ignore[attr-defined]
    needed = [condition for formula in formulas for condition in conditions(formula)]
    atoms = {*unknowns, *(atom for formula in formulas for atom in rational.atoms(formula))}
    if not all(isinstance(atom, Var) and atom.kind != "random" for atom in atoms):
        return None
    if any(var.kind != "real" for var in unknowns) or any(holds_any(s, unknowns) for s in needed):
        return None
    if not all(region.shows(s, hard=True) for s in needed):
        return None
    system = _System(rational.Ring(*formulas, *unknowns), unknowns, region)
    values = system.solution(choices, formulas[len(choices) :])
    allowed = values and t.substitute(choices[0].constraint, dict(zip(unknowns, values, strict=True)))
    if not (allowed and region.shows(allowed)):
        return None
    region.work.trusts.add("FLINT")
    return values


class _System:
    """No denominator in it holds an unknown, or is zero in the region."""

    def __init__(self, ring: rational.Ring, unknowns: Sequence[Var], region: Region) -> None:
        self._ring, self._region = ring, region
        self._places = [ring.index[var] for var in unknowns]

    def solution(self, choices: Sequence[t.Optimal], zeros: Sequence[Expr]) -> tuple[Expr, ...] | None:
        ring, places = self._ring, self._places
        payoffs = [(ring.quotient(one.objective), [ring.index[var] for var in one.chosen]) for one in choices]
        lines = [payoff.numerator.derivative(n) for payoff, own in payoffs for n in own]
        lines += [ring.quotient(zero).numerator for zero in zeros]
        origin = dict.fromkeys(places, 0)
        rows = [[*(line.derivative(n) for n in places), -line.subs(origin)] for line in lines]
        if any(not set(quotient.support(entry)).isdisjoint(places) for row in rows for entry in row):
            return None
        if not all(self._is_concave(payoff, own) for payoff, own in payoffs):
            return None
        pivots = _eliminate(rows, may_swap=True)
        if not (pivots and self._shows(pivots[-1], "!=")):
            return None
        return tuple(rational.factored(ring.expr(Quotient.of(row[-1], pivots[-1]))) for row in rows)

    def _is_concave(self, payoff: Quotient, own: list[int]) -> bool:
        """Strictly, by the leading minors of the Hessian."""
        minors = _eliminate([[-payoff.numerator.derivative(i).derivative(j) for j in own] for i in own], may_swap=False)
        scaled = (Quotient.of(minor, payoff.denominator**size) for size, minor in enumerate(minors, 1))
        return bool(minors) and all(self._shows(minor, ">") for minor in scaled)

    def _shows(self, value: Poly | Quotient, op: t.Op) -> bool:
        return self._region.simplified(compare(self._ring.expr(value), op), hard=True) == []


def _eliminate(rows: list[list[Poly]], may_swap: bool) -> list[Poly]:
    """Clears each column but for its pivot, in place and without fractions (Bareiss, 1968); no pivots if one is zero.

    Without swaps the pivots are the leading minors. The last is the determinant, up to its sign, and a further column
    ends as the solution times that.
    """
    pivots: list[Poly] = []
    for k in range(len(rows)):
        source = next((n for n in range(k, len(rows) if may_swap else k + 1) if not rows[n][k].is_zero()), None)
        if source is None:
            return []
        rows[k], rows[source] = rows[source], rows[k]
        top, before = rows[k], pivots[-1] if pivots else 1
        for row in (row for row in rows if row is not top):
            row[k + 1 :] = [
                (quotient.times(top[k], entry) - quotient.times(row[k], above)) / before
                for entry, above in zip(row[k + 1 :], top[k + 1 :], strict=True)
            ]
        pivots.append(top[k])
    return pivots
