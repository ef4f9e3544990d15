"""Lays a rational expression out as an author would: `1 - δ` and not `-(δ - 1)`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import sympy as sp

from symbolic.models.derivation import Derivation


def tidy(expr: sp.Expr, typical: Mapping[sp.Symbol, float], by: Sequence[sp.Symbol] = ()) -> sp.Expr:
    """The same expression, with each factor positive at the `typical` values and collected in powers of `by`."""
    parts = []
    for factor in sp.Mul.make_args(sp.factor(expr)):
        base, power = factor.as_base_exp()
        if base.is_Add and base.xreplace(typical) < 0:
            base = -base
            parts.append((-1) ** power)
        if base.is_Add and by:
            terms = sp.collect(base, by[0], evaluate=False).items()
            base = sp.Add(*(monomial * tidy(coefficient, typical, by[1:]) for monomial, coefficient in terms))
        parts.append(base**power)
    return sp.Mul(*parts)


def tidied(steps: Derivation, typical: Mapping[sp.Symbol, float], *by: sp.Symbol) -> Derivation:
    """The derivation, with its result laid out by `tidy` and checked to be the same."""
    last = steps.steps.pop()
    steps.equals(last.why, last.left, last.right, tidy(last.right, typical, by))
    return steps
