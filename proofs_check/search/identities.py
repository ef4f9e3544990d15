"""Rules out a whole region at once, where the claim can fail only if two rational functions differ.

A nonzero polynomial of degree d vanishes at a random point, with coordinates from N values, with a chance of at most
d/N (Schwartz, 1980; Zippel, 1979). So one exact value at a long random point says more than any number of floats. It
comes from the kernel's arithmetic, and owes nothing to the provers' algebra.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from random import Random

from flint import fmpq

from numeric.kernel import Undefined, Unknown
from numeric.kernel.evaluator import Evaluator
from proofs_check.provers.base import features
from symbolic import tree as t
from symbolic.domain import unguarded
from symbolic.tree import Expr, Statement, Var

_RATIONAL = {"Num", "Var", "Add", "Neg", "Mul", "Div", "Pow", "real", "integer"}
_BITS = 64


def never_holds(wanted: Statement, solved: Sequence[tuple[Var, Expr]], rng: Random) -> bool:
    """Whether every way for the statement to hold needs sides to differ that agree, once the `solved` are put in."""
    match wanted:
        case t.And(args) | t.Or(args):
            return (any if isinstance(wanted, t.And) else all)(never_holds(arg, solved, rng) for arg in args)
        case t.Compare(left, "!=" | "<" | ">", right):
            return _agree(unguarded(left), unguarded(right), solved, rng)
    return False


def _agree(left: Expr, right: Expr, solved: Sequence[tuple[Var, Expr]], rng: Random) -> bool:
    parts = (left, right, *(value for _, value in solved))
    if not features(*parts) <= _RATIONAL:
        return False
    at = Evaluator({var: fmpq(rng.getrandbits(_BITS)) for var in t.variables_of(*parts)} | dict(solved))
    with suppress(Undefined, Unknown):
        gap = at.value(left) - at.value(right)
        return isinstance(gap, fmpq) and not gap
    return False
