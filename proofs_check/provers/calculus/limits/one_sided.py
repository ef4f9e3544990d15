"""What can be read off the series of an expression at one side of a point: its limit, its sign, and convergence."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from proofs_check.provers.calculus.limits import scale
from proofs_check.provers.calculus.limits.expansion import MAX_LOGARITHMS, Expansion
from proofs_check.provers.calculus.limits.scale import UNIT, Imprecise, Series, level
from proofs_check.provers.calculus.setting import INFINITIES, MINUS_INFINITY, RangeFacts
from proofs_check.provers.calculus.tidy import tidy
from symbolic import tree
from symbolic.tree import Expr, Statement, Var, compare

ORDERS = (1, 2, 4, 7)
T = TypeVar("T")


@dataclass(frozen=True)
class Approach:
    """`var` tends to `point`: from above if `side` is 1, and from below if it is -1. An infinite point has one side.

    Where the expression is undefined at all points near enough, the methods raise `NoValue`.
    """

    var: Var
    point: Expr
    side: int = 1

    def nearby(self) -> Statement:
        """True at all points near enough."""
        if direction := INFINITIES.get(self.point):
            return compare(direction * self.var, ">=", 1)
        return compare(self.var, ">" if self.side > 0 else "<", self.point)

    def limit(self, expr: Expr, setting: RangeFacts) -> Expr:
        """It may be infinite."""

        def read(expansion: Expansion) -> Expr:
            series = expansion.of(expr)
            try:
                large, fixed, _ = scale.by_size(series, setting)
            except Imprecise:
                found = scale.leading(series, setting)
                if found is None or scale.growth(found[1], setting) <= 0:
                    raise
                large, fixed = series, tree.ZERO
            return (tidy(fixed, setting), tree.INFINITY, MINUS_INFINITY)[scale.sign(large, setting)]

        return self._refined(read, setting)

    def eventually(self, statement: Statement, setting: RangeFacts) -> bool:
        return self._refined(lambda expansion: expansion.holds(statement), setting)

    def integrable(self, expr: Expr, setting: RangeFacts) -> bool:
        """Whether the integral up to the point converges; or the sum, as monomials are monotone in the end.

        The integral of a monomial m converges exactly when m t (ln t)(ln ln t)... tends to zero, with one more
        logarithm taken than m can hold.
        """
        weight = level(0) if self.point in INFINITIES else UNIT / level(0)
        for depth in range(1, MAX_LOGARITHMS + 2):
            weight *= level(depth)

        def read(expansion: Expansion) -> bool:
            series = expansion.of(expr)
            if all(scale.growth(monomial * weight, setting) < 0 for monomial in series.monomials):
                return True
            found = scale.leading(series, setting)
            return found is None or scale.growth(found[1] * weight, setting) < 0

        return self._refined(read, setting)

    def _refined(self, read: Callable[[Expansion], T], setting: RangeFacts) -> T:
        if direction := INFINITIES.get(self.point):
            approach = Series({level(0): tree.as_expr(direction)})
        else:
            approach = scale.constant(self.point) + Series({UNIT / level(0): tree.as_expr(self.side)})
        for order in ORDERS:
            try:
                return read(Expansion(self.var, approach, order, setting))
            except Imprecise:
                continue
        raise Imprecise
