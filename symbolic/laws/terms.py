"""A formula with no kinks as a sum of terms, each a monomial times an exponential times other factors."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cache
from typing import NamedTuple

from symbolic import tree as t
from symbolic.algebra import quotient, rational
from symbolic.laws.pieces import exp, ln, moves, split_exponential
from symbolic.tree import Expr, Node, Var


class Term(NamedTuple):
    """weight * (the product of the `factors`) * exp(exponent). Only the weight is free of the variables."""

    weight: Expr
    factors: tuple[tuple[Expr, int], ...]
    exponent: Expr = t.ZERO

    @property
    def kernel(self) -> Expr:
        powers = (base**k if k > 0 else 1 / base**-k for base, k in self.factors)
        return t.multiply(*powers, exp(self.exponent))

    def degree(self, var: Var) -> int:
        return max(0, dict(self.factors).get(var, 0))

    def rough(self, variables: Collection[Var]) -> list[tuple[Expr, int]]:
        """The factors that move with these variables, but for their positive powers."""
        return [(base, k) for base, k in self.factors if moves(base, variables) and (k < 0 or base not in variables)]

    def only(self, variables: Collection[Var]) -> tuple[Expr, Term]:
        """A factor that is free of these variables, and the rest."""
        own = tuple(factor for factor in self.factors if moves(factor[0], variables))
        outside = Term(t.ONE, tuple(factor for factor in self.factors if factor not in own))
        parts = (term.weight * term.kernel for term in terms(self.exponent, variables))
        inside = t.add(*(part for part in parts if moves(part, variables)))
        return self.weight * outside.kernel * exp(self.exponent - inside), Term(t.ONE, own, rational.normal(inside))


def with_exponentials(node: Node, variables: Collection[Var]) -> Node:
    """The node as an exponential, or with its exponential factors taken out. It is defined almost surely."""

    @cache
    def visit(part: Node) -> Node:
        is_fixed = not moves(part, variables) or t.bound_variables(part)
        return part if is_fixed else _as_exponential(part.map(visit), variables)

    return visit(node)


def _as_exponential(node: Node, variables: Collection[Var]) -> Node:
    match node:
        case t.Apply("phi", (arg,)):
            return exp(-(arg**2) / 2) / t.Root(2 * t.PI)
        case t.Apply("ln", (arg,)):
            return ln(arg)
        case t.Root(base, index):
            rest, exponent = split_exponential(base)
            return (rest if rest == t.ONE else t.Root(rest, index)) * exp(exponent / index)
        case t.Pow(base, power) if rational.integer_exponent(node) is None:
            if not moves(base, variables) and any(v.kind == "real" and v in variables for v in t.free_variables(power)):
                return exp(power * t.apply("ln", base))
            rest, exponent = split_exponential(base)
            return (rest if rest == t.ONE else t.Pow(rest, power)) * exp(power * exponent)
    return node


def terms(expr: Expr, variables: Collection[Var]) -> Iterator[Term]:
    """A quotient in a single variable is not taken apart, as its parts may have no mean."""
    ring = rational.Ring(expr)
    value = ring.quotient(expr)
    constant, parts = rational.factors(ring.expr(value.denominator))
    divisors = [(part, -k) for part, k in parts if moves(part, variables)]
    scale = t.multiply(constant, *(part**k for part, k in parts if not moves(part, variables)))
    is_quotient = any(getattr(part, "function", "") != "exp" for part, _ in divisors)
    if is_quotient and len(t.free_variables(expr).intersection(variables)) == 1:
        constant, parts = rational.factors(ring.expr(value.numerator))
        yield _term(constant / scale, [*parts, *divisors], variables)
        return
    moving = [moves(atom, variables) for atom in ring.atoms]
    weights: dict[tuple[tuple[Expr, int], ...], list[Expr]] = {}
    for powers, number in quotient.terms(value.numerator).items():
        found = list(zip(ring.atoms, powers, moving, strict=False))
        weight = t.multiply(number, *(atom**k for atom, k, own in found if not own))
        weights.setdefault(tuple((atom, k) for atom, k, own in found if own and k), []).append(weight)
    for factors, added in weights.items():
        yield _term(t.add(*added) / scale, [*factors, *divisors], variables)


def _term(weight: Expr, factors: list[tuple[Expr, int]], variables: Collection[Var]) -> Term:
    powers: dict[Expr, int] = {}
    exponent: Expr = t.ZERO
    for base, k in factors:
        if not moves(base, variables):
            weight *= base**k
        elif isinstance(base, t.Apply) and base.function == "exp":
            exponent += k * base.args[0]
        else:
            powers[base] = powers.get(base, 0) + k
    return Term(weight, tuple((base, k) for base, k in powers.items() if k), rational.normal(exponent))
