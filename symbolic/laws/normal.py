"""Changes of variable among independent normal variables of mean 0.

An exponential weight shifts them. And if L is a linear form in them, e + Cov(e, L)/Var(L) (y - L) has the law of e
given L = y, which serves both for conditioning and to reduce an integral to the one form that it turns on.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.laws.families import Laws, law_with
from symbolic.laws.pieces import exp, moves
from symbolic.scope import Law
from symbolic.tree import ZERO, Expr, Var


def centred(laws: Laws) -> tuple[Laws, dict[Var, Expr]]:
    """Laws in which each normal variable stands for its noise, and what the old variables are in terms of those."""
    values: dict[Var, Expr] = {}
    while var := next((v for v, law in laws.items() if law.family == "N" and law.parameters[0] != ZERO), None):
        mean, variance = laws[var].parameters
        shift = {var: mean + var}
        laws = {other: law_with(law, shift) for other, law in laws.items()} | {var: Law("N", (ZERO, variance))}
        values = shift | {other: t.substitute(value, shift) for other, value in values.items()}
    return laws, values


class Form(NamedTuple):
    """constant + the sum of slope * variable."""

    constant: Expr
    slopes: dict[Var, Expr]

    def variance(self, laws: Laws) -> Expr:
        return rational.normal(t.add(*(c**2 * laws[var].parameters[1] for var, c in self.slopes.items())))

    def pinned(self, value: Expr, laws: Laws) -> dict[Var, Expr]:
        """Each variable given that the form has this value. Its variance must not be 0."""
        news = value - self.constant - t.add(*(c * var for var, c in self.slopes.items()))
        gain = news / self.variance(laws)
        return {var: rational.normal(var + c * laws[var].parameters[1] * gain) for var, c in self.slopes.items()}


def linear_form(expr: Expr, variables: Collection[Var]) -> Form | None:
    slopes: dict[Var, Expr] = {}
    for var in variables:
        parts = rational.coefficients(expr, var) if moves(expr, [var]) else [expr]
        if parts is None or len(parts) > 2 or any(moves(slope, variables) for slope in parts[1:]):
            return None
        expr = parts[0] if parts else ZERO
        slopes |= dict.fromkeys([var], parts[1]) if parts[1:] else {}
    return Form(expr, slopes)


def tilted(exponent: Expr, var: Var, variance: Expr) -> tuple[Expr, Expr, Expr] | None:
    """(c, m, v) such that exp(exponent) times the density is c times the density of N(m, v), if it is quadratic."""
    parts = rational.coefficients(exponent, var)
    if parts is None or len(parts) > 3:
        return None
    constant, slope, curvature = (*parts, ZERO, ZERO)[:3]
    shrinking = rational.normal(1 - 2 * curvature * variance)
    if shrinking == ZERO:
        return None
    new = rational.normal(variance / shrinking)
    mass = exp(constant + slope**2 * new / 2)
    if curvature != ZERO:
        mass = t.Guarded(mass / t.Root(shrinking), t.compare(shrinking, ">"))
    return mass, rational.normal(slope * new), new
