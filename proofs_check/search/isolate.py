"""Rearranges an expression for one variable. The results only steer the search, so domains are not tracked."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache
from typing import Any

from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.inverse import undone
from symbolic.tree import ONE, ZERO, Expr, Var

_MAX_LENGTH, _MAX_TERMS = 1200, 150


@lru_cache(maxsize=1 << 14)
def affine(expr: Expr, var: Var) -> tuple[Expr, Expr] | None:
    """(slope, offset), if the expression is written as an affine function of the variable."""
    if var not in t.free_variables(expr):
        return ZERO, expr
    match expr:
        case Var():
            return ONE, ZERO
        case t.Guarded(value):
            return affine(value, var)
        case t.Neg(arg) if line := affine(arg, var):
            return -line[0], -line[1]
        case t.Add(terms):
            lines = [line for term in terms if (line := affine(term, var))]
            if len(lines) == len(terms):
                return t.add(*(slope for slope, _ in lines)), t.add(*(offset for _, offset in lines))
        case t.Mul(factors):
            moving = [factor for factor in factors if var in t.free_variables(factor)]
            if len(moving) == 1 and (line := affine(moving[0], var)):
                rest = [factor for factor in factors if factor is not moving[0]]
                return t.multiply(line[0], *rest), t.multiply(line[1], *rest)
        case t.Div(top, bottom) if var not in t.free_variables(bottom) and (line := affine(top, var)):
            return line[0] / bottom, line[1] / bottom
    return None


@lru_cache(maxsize=1 << 14)
def length(node: t.Node) -> int:
    """The number of parts, each as often as it occurs."""
    return 1 + sum(map(length, node.children))


@lru_cache(maxsize=256)
def _numerator(equation: Expr) -> tuple[list[Expr], Any] | None:
    """The equation's atoms, and its numerator in them, unless that is too long to be worth solving."""
    if length(equation) <= _MAX_LENGTH:
        with suppress(rational.TooLarge):
            ring = rational.Ring(equation)
            numerator = ring.quotient(equation).numerator
            return (ring.atoms, numerator) if len(numerator) <= _MAX_TERMS else None
    return None


@lru_cache(maxsize=256)
def degrees(equation: Expr) -> dict[Var, int]:
    """The degree of the equation's numerator in each variable that it holds.

    It is 0 for one that is inside a function, and -1 where the equation is too long to tell.
    """
    if not (found := _numerator(equation)):
        return {var: 1 if affine(equation, var) else -1 for var in t.variables_of(equation)}
    atoms, powers = found[0], found[1].degrees()
    held = {atom: int(power) for atom, power in zip(atoms, powers, strict=False) if power > 0}
    inside = {var: 0 for atom in held if not isinstance(atom, Var) for var in t.free_variables(atom)}
    return {atom: power for atom, power in held.items() if isinstance(atom, Var)} | inside


def linear_root(equation: Expr, var: Var) -> Expr | None:
    """For an equation of degree 1 in the variable."""
    if line := affine(equation, var):
        return -line[1] / line[0]
    found = rational.solve_linear(equation, var)
    return found and found[0]


def closed_root(equation: Expr, var: Var, side: int) -> Expr | None:
    """A root by the quadratic formula, or by undoing the one function around the variable. `side` picks a branch."""
    equation = rational.normal(equation)
    holders = [atom for atom in rational.atoms(equation) if var in t.free_variables(atom)]
    if len(holders) != 1:
        return None
    ring = rational.Ring(equation)
    powers = rational.coefficients(ring.expr(ring.quotient(equation).numerator), holders[0]) or []
    if len(powers) == 2:
        value = rational.normal(-powers[0] / powers[1])
    elif len(powers) == 3:
        c, b, a = powers
        value = (side * t.Root(rational.normal(b * b - 4 * a * c)) - b) / (2 * a)
    else:
        return None
    if holders[0] == var:
        return value
    inner = _undone(holders[0], value, var, side)
    return inner and closed_root(inner, var, side)


def _undone(atom: Expr, value: Expr, var: Var, side: int) -> Expr | None:
    """An equation one function simpler than atom = value."""
    match atom:
        case t.Apply("abs", (arg,)):
            return arg - side * value
        case t.Apply("max" | "min", args):
            return [arg for arg in args if var in t.free_variables(arg)][0 if side > 0 else -1] - value
    undoing = undone(atom, value, var)
    return undoing and undoing.gap
