"""Floating-point points of a problem's regions. What plainly fails at one is not worth a question to the provers.

Most questions are of that kind, and a failed proof costs more than a proof. The screen can only withhold a question.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from typing import Any
from zlib import crc32

import numpy as np

from numeric.sampling.floats import Estimate, Floats
from proofs_check.provers.base import CALCULUS, Ladder, features
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.quotient import TooLarge
from symbolic.tree import Compare, Expr, Statement, Var

# Floats cannot follow these, or only slowly.
OPAQUE = frozenset({"Call", "Moment", "Indexed", "Implied", "Exists", "Shape", *CALCULUS})
POINTS = 200
# A value counts as clear of zero if it is so many times its estimated error.
_MARGIN = 1000
_CONTINUOUS = {"Num", "Var", "real", "Add", "Neg", "Mul", "Div", "Pow", "power", "Apply", "exp", "ln", "Root"}

Mask = Any


def tied(equations: Iterable[Compare], variables: Sequence[Var]) -> dict[Var, Expr]:
    """Random draws never meet an equation, so each settles the first variable that it is linear in."""
    found: dict[Var, Expr] = {}
    for equation in equations:
        zero = t.substitute(equation.left - equation.right, found)
        for var in variables:
            if var in t.free_variables(zero) and (solved := rational.solve_linear(zero, var)):
                found = {old: t.substitute(value, {var: solved[0]}) for old, value in found.items()} | {var: solved[0]}
                break
    return found


@lru_cache(maxsize=1 << 10)
def _drawn(var: Var) -> Any:
    generator = np.random.default_rng(crc32(var.name.encode()))
    values = np.exp(2 * generator.normal(size=POINTS)) * generator.choice([1, 1, 1, -1], size=POINTS)
    return np.round(values) if var.kind == "integer" else values


@lru_cache(maxsize=1 << 12)
def _is_visible(statement: Statement) -> bool:
    return not features(statement) & {*OPAQUE, "ForAll", "random", "inf"}


@lru_cache(maxsize=1 << 12)
def _is_convex(fact: Statement) -> bool:
    if not (isinstance(fact, Compare) and fact.op != "!=" and features(*fact.children) <= _CONTINUOUS):
        return False
    ring = rational.Ring(fact)
    gap = ring.quotient(fact.left - fact.right)
    is_affine = gap.denominator.is_one() and gap.numerator.total_degree() <= 1
    return is_affine and all(isinstance(atom, Var) for atom in ring.atoms)


class _Points:
    """A variable that has no values yet gets random ones."""

    def __init__(self, values: dict[Var, Any]) -> None:
        self.at, self._sure = Floats(values), dict[tuple[Statement, bool], Mask]()

    def estimate(self, expr: Expr) -> Estimate:
        for var in t.free_variables(expr).difference(self.at.values):
            self.at.values[var] = Estimate(_drawn(var), np.float64(0))
        return self.at.estimate(expr)

    def where(self, statement: Statement, truth: bool) -> Mask:
        """Where it clearly has this truth value."""
        if (statement, truth) not in self._sure:
            self._sure[statement, truth] = self._where(statement, truth)
        return self._sure[statement, truth]

    def _where(self, statement: Statement, truth: bool) -> Mask:
        match statement:
            case t.Truth(value):
                return value == truth
            case t.Not(arg):
                return self.where(arg, not truth)
            case t.Implies(premise, conclusion):
                return self.where(t.Or((t.Not(premise), conclusion)), truth)
            case t.And(args) | t.Or(args):
                needs_all = isinstance(statement, t.And) == truth
                return reduce(np.logical_and if needs_all else np.logical_or, (self.where(s, truth) for s in args))
            case Compare(t.Neg(left), op, t.ZERO):
                return self.where(Compare(left, t.MIRRORED[op], t.ZERO), truth)
            case Compare(left, op, right):
                first, second = self.estimate(left), self.estimate(right)
                gap, error = first.value - second.value, first.error + second.error
                if op not in ("=", "!="):
                    return (gap if (op[0] == ">") == truth else -gap) > _MARGIN * error
                return abs(gap) > _MARGIN * error if (op == "!=") == truth else (abs(gap) <= error) & (error < 1e-9)
        return False


class Screen:
    """For the regions within the one that these facts give."""

    def __init__(self, facts: tuple[Statement, ...], ladder: Ladder) -> None:
        self._outer, self._known = frozenset(facts), t.variables_of(*facts)
        self._points: dict[tuple[Compare, ...], _Points] = {}
        if all(map(_is_visible, facts)):
            samples = ladder.samples(facts, t.TRUE) if self._known else None
            columns = {var: samples.of(var) for var in self._known if samples}
            if all(map(len, columns.values())):
                spread = {var: x[np.arange(POINTS) * len(x) // POINTS] for var, x in columns.items()}
                self._points[()] = _Points({var: Estimate(x, 1e-15 * abs(x)) for var, x in spread.items()})

    def fails(self, facts: tuple[Statement, ...], statement: Statement) -> bool:
        """Whether it is false at some point at which the facts are true."""
        if not (self._points and _is_visible(statement) and all(map(_is_visible, facts))):
            return False
        try:
            with np.errstate(all="ignore"):
                return self._fails(facts, statement)
        except TooLarge:
            return False

    def _fails(self, facts: tuple[Statement, ...], statement: Statement) -> bool:
        points = self._on(tuple(s for s in facts if isinstance(s, Compare) and s.op == "=" and s not in self._outer))
        inside = reduce(np.logical_and, (points.where(fact, True) for fact in facts), np.True_)
        if not inside.any():
            return False
        if isinstance(statement, Compare) and statement.op == "!=":
            # What is continuous and has both signs on a convex set is zero, or else undefined, somewhere in it.
            signs = (points.where(Compare(statement.left, op, statement.right), True) for op in ("<", ">"))
            if all(map(_is_convex, facts)) and all((inside & sign).any() for sign in signs):
                return features(*statement.children) <= _CONTINUOUS
        return bool((inside & points.where(statement, False)).any())

    def _on(self, equations: tuple[Compare, ...]) -> _Points:
        if equations not in self._points:
            free = self._points[()]
            variables = sorted(
                (v for v in t.variables_of(*equations) if v.kind == "real"), key=self._known.__contains__
            )
            moved = {var: free.estimate(value) for var, value in tied(equations, variables).items()}
            self._points[equations] = _Points(free.at.values | moved)
        return self._points[equations]
