"""Signs that can be read off a formula, which spares most questions to the provers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import prod

from proofs_check.provers.base import features
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.domain import conditions
from symbolic.tree import Compare, Expr, Statement, Var

_ARITHMETIC = {"Compare", "Num", "Var", "Add", "Neg", "Mul", "Pow", "real", "integer"}


@lru_cache(maxsize=1 << 12)
def is_polynomial(statement: Statement) -> bool:
    return features(statement) <= _ARITHMETIC and not conditions(statement)


def stated_signs(facts: Sequence[Statement]) -> dict[Expr, int]:
    """By normal form."""
    return dict(pair for fact in facts for pair in _signs_in(fact))


@lru_cache(maxsize=1 << 12)
def _signs_in(fact: Statement) -> tuple[tuple[Expr, int], ...]:
    if not (isinstance(fact, Compare) and fact.op in ("<", ">") and is_polynomial(fact)):
        return ()
    gap = fact.left - fact.right if fact.op == ">" else fact.right - fact.left
    return tuple((rational.normal(side * gap), side) for side in (1, -1))


def sign(expr: Expr, stated: Mapping[Expr, int]) -> int:
    """0 unless it is built by sums and products from what has a stated sign."""
    match expr:
        case t.Num(value):
            return (value > 0) - (value < 0)
        case _ if expr in stated:
            return stated[expr]
        case t.Neg(arg):
            return -sign(arg, stated)
        case t.Mul(factors):
            return prod(sign(factor, stated) for factor in factors)
        case t.Pow(base, t.Num(power)) if power.denominator == 1 and power:
            return sign(base, stated) ** abs(power.numerator)
        case t.Add(terms) if len(signs := {sign(term, stated) for term in terms}) == 1:
            return signs.pop()
    return 0


def is_a_line_in(var: Var, expr: Expr) -> bool:
    """Whether the variable is a factor of one term, and is in no other."""
    own = [term for term in getattr(expr, "terms", (expr,)) if var in t.free_variables(term)]
    size = own[0].arg if isinstance(own[0], t.Neg) else own[0]
    return len(own) == 1 and var in getattr(size, "factors", (size,))
