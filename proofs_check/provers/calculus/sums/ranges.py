"""What sums and products share: integer bounds, empty and short ranges, kinks, and powers of zero."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from proofs_check.provers.calculus.pieces import Cut, Range
from proofs_check.provers.calculus.setting import INFINITIES, NoMethod, RangeFacts, at, literal_integer, moves
from symbolic import tree
from symbolic.algebra import rational
from symbolic.domain import unguarded
from symbolic.tree import INFINITY, ZERO, Expr, Pow, Var, compare

MAX_WRITTEN_OUT = 12
MAX_CUTS = 6


@dataclass(frozen=True)
class Accumulation:
    """`join` adds or multiplies. `evaluate` is given a formula that is defined throughout its range, and in which no
    base of a moving exponent is zero."""

    var: Var
    join: Callable[..., Expr]
    evaluate: Callable[[Expr, Range], Expr]
    setting: RangeFacts

    def of(self, body: Expr, lower: Expr, upper: Expr) -> Expr:
        for end in (lower, upper):
            if end not in INFINITIES:
                self.setting.require_defined(tree.Guarded(end, tree.IsInteger(end)))
        if lower == INFINITY or upper == -INFINITY:
            raise NoMethod
        if lower == -INFINITY:
            top = ZERO if upper == INFINITY else upper
            below = self._over(at(body, self.var, -self.var), -top, INFINITY)
            return self.join(below, self._over(body, top + 1, upper))
        # With a lower bound that is an integer only by assumption, putting it for the index would change 0^0.
        if not tree.is_integer(lower):
            raise NoMethod
        return self._over(body, lower, upper)

    def _over(self, body: Expr, lower: Expr, upper: Expr, depth: int = 0) -> Expr:
        if depth > MAX_CUTS:
            raise NoMethod
        count = None if upper == INFINITY else literal_integer(upper - lower + 1)
        if count is not None and count <= MAX_WRITTEN_OUT:
            return self.join(*(self._member(body, lower + step) for step in range(count)))
        if upper != INFINITY and not self.setting.is_(upper - lower + 1, ">"):
            return self.join()
        span = Range(self.var, lower, upper, self.setting)
        if shorter := self._past_powers_of_zero(body, span, depth):
            return shorter
        try:
            formula = span.formula(body)
        except Cut as cut:
            before = self._over(body, lower, rational.normal(cut.point - 1), depth + 1)
            after = self._over(body, rational.normal(cut.point + 1), upper, depth + 1)
            return self.join(before, self._member(body, cut.point), after)
        return self._past_powers_of_zero(formula, span, depth) or self.evaluate(formula, span)

    def _member(self, body: Expr, index: Expr) -> Expr:
        member = at(body, self.var, rational.normal(index))
        self.setting.require_defined(member)
        return unguarded(member)

    def _past_powers_of_zero(self, body: Expr, span: Range, depth: int) -> Expr | None:
        """If a base is zero, its power is zero for all indices but the first or the last."""
        for power in _unconditional_powers(body, self.var):
            self._member(body, span.lower)
            if self.setting.is_(power.base, "!="):
                continue
            rest, positive = tree.substitute(body, {power: ZERO}), compare(power.exponent, ">")
            if span.inside.within(self.var, compare(self.var, ">", span.lower)).shows(positive):
                return self.join(
                    self._member(body, span.lower), self._over(rest, span.lower + 1, span.upper, depth + 1)
                )
            if tree.is_integer(span.upper) and span.inside.within(self.var, compare(self.var, "<", span.upper)).shows(
                positive
            ):
                return self.join(
                    self._over(rest, span.lower, span.upper - 1, depth + 1), self._member(body, span.upper)
                )
            if span.upper == INFINITY or self.setting.is_(span.upper - span.lower, ">"):
                self._member(body, span.lower + 1)
            raise NoMethod
        return None


def _unconditional_powers(expr: tree.Node, var: Var) -> list[Pow]:
    """Those with a fixed base and a moving exponent, innermost first, other than under a test or a binder."""
    if isinstance(expr, tree.Cases | tree.Guarded) or tree.bound_variables(expr) or not moves(expr, var):
        return []
    found = [power for child in expr.children for power in _unconditional_powers(child, var)]
    return [*found, expr] if isinstance(expr, Pow) and not moves(expr.base, var) else found
