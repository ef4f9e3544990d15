"""The trusted kernel: exact, and else ball, evaluation of expanded trees. Only it accepts a witness.

A variable's value is a `Fraction`, an `arb` ball of any width, an `Algebraic`, or a closed expression. What is said of
a ball holds at every point in it.
"""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq

from numeric.kernel.analysis import GOAL
from numeric.kernel.evaluator import Distribution, Evaluator, Outcome
from numeric.kernel.forms import Algebraic
from numeric.kernel.scalars import Undefined, Unknown, ball, fraction
from symbolic.tree import Expr, Statement, Var

__all__ = ["Algebraic", "Distribution", "Outcome", "Undefined", "Unknown", "closely", "evaluate", "truth"]

_MOST_TERMS = 2_000_000


def evaluate(expr: Expr, values: Mapping[Var, Any], bits: int = 64) -> Fraction | arb:
    """The exact value, or a finite ball that holds it.

    Raises `Undefined` if there surely is no value, and `Unknown` if that cannot be told at this precision.
    """
    with ctx.workprec(bits):
        value = Evaluator(values).value(expr)
        return fraction(value) if isinstance(value, fmpq) else ball(value)


def closely(expr: Expr, values: Mapping[Var, Any], bits: int) -> Fraction | arb:
    """As `evaluate`, but sums and integrals are refined until they too have this many bits, if they can be."""
    token = GOAL.set(bits)
    try:
        with ctx.workprec(2 * bits):
            value = Evaluator(values, budget=[_MOST_TERMS]).value(expr)
            return fraction(value) if isinstance(value, fmpq) else ball(value)
    finally:
        GOAL.reset(token)


def truth(statement: Statement, values: Mapping[Var, Any], bits: int = 64) -> Outcome:
    """What the statement may be, from one pass at this precision."""
    with ctx.workprec(bits):
        return Evaluator(values).truth(statement)
