"""Cuts a range at the kinks and singularities of a function, so that one formula holds on each piece.

A continuous function with no zero in an interval has one sign there, which any point of the interval reveals.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from math import floor

from proofs_check.provers.calculus.continuity import has_no_jumps
from proofs_check.provers.calculus.roots import roots
from proofs_check.provers.calculus.setting import INFINITIES, NoMethod, NoValue, RangeFacts, at, moves
from proofs_check.provers.calculus.terms import degree
from symbolic import tree
from symbolic.algebra import rational
from symbolic.domain import side_conditions, unguarded
from symbolic.tree import Apply, Compare, Expr, Statement, Var, compare


class Cut(Exception):
    """The range must first be cut at this point, which lies in it."""

    def __init__(self, point: Expr) -> None:
        self.point = point


def has_fitting_variable(node: tree.Sum | tree.Product | tree.Integral) -> bool:
    """A range is told to be discrete by the kind of its variable."""
    return node.var.kind == ("real" if isinstance(node, tree.Integral) else "integer")


def middle(lower: Expr, upper: Expr) -> Expr:
    if lower in INFINITIES:
        return tree.ZERO if upper in INFINITIES else upper - 1
    return lower + 1 if upper in INFINITIES else (lower + upper) / 2


@dataclass
class Range:
    """The open interval between two ends; for an integer variable, the integers from one to the other. Never empty."""

    var: Var
    lower: Expr
    upper: Expr
    outside: RangeFacts
    learnt: list[Statement] = field(default_factory=list)

    @property
    def discrete(self) -> bool:
        return self.var.kind == "integer"

    @property
    def inside(self) -> RangeFacts:
        return self.outside.within(self.var, *self.contains(self.var), *self.learnt)

    def contains(self, point: Expr) -> list[Compare]:
        links = [(self.lower, point), (point, self.upper)]
        return [compare(a, "<=" if self.discrete else "<", b) for a, b in links if INFINITIES.keys().isdisjoint((a, b))]

    def formula(self, expr: Expr) -> Expr:
        """The expression without max, min, |x| or cases in the variable, once it is shown defined throughout."""
        match expr:
            case tree.Cases(branches):
                for test, value in branches:
                    if self.truth(self._settled(test)):
                        return self.formula(value)
                raise NoValue
            case _ if not moves(expr, self.var):
                self.outside.require_defined(expr)
                return unguarded(expr)
            case tree.Guarded(value, test, exact):
                if not self.truth(self._settled(test)):
                    raise NoValue if exact else NoMethod
                return self.formula(value)
            case _ if tree.bound_variables(expr) or isinstance(expr, tree.Moment):
                raise NoMethod
        match expr := expr.map(self.formula):
            case Apply("abs", (arg,)):
                return arg if self.truth(compare(arg, ">=")) else -arg
            case Apply("floor" | "ceil" as function, (arg,)) if not self.discrete:
                sign = 1 if function == "floor" else -1
                if isinstance(sample := rational.normal(at(sign * arg, self.var, self._sample())), tree.Num):
                    step = floor(sample.value)
                    if all(map(self.truth, (compare(sign * arg, ">=", step), compare(sign * arg, "<", step + 1)))):
                        return tree.as_expr(sign * step)
            case Apply("max" | "min" as function, (best, *others)):
                for other in others:
                    best = best if self.truth(compare(best, ">=" if function == "max" else "<=", other)) else other
                return best
        for condition, _ in side_conditions(expr):
            if condition not in self.learnt:
                if not self.truth(condition):
                    raise NoValue
                self.learnt += [condition] if moves(condition, self.var) else []
        return expr

    def _settled(self, test: Statement) -> Statement:
        if isinstance(test, tree.Implies):
            return self._settled(test.conclusion) if self.truth(self._settled(test.premise)) else tree.TRUE
        if tree.bound_variables(test) or isinstance(test, tree.Defined):
            return test
        return test.map(lambda part: self.formula(part) if isinstance(part, Expr) else self._settled(part))

    def truth(self, statement: Statement) -> bool:
        """The truth, the same at every point, of a statement that is defined throughout."""
        if not moves(statement, self.var):
            return self.outside.decide(statement)
        if (shown := self.inside.first_shown(statement, tree.negate(statement))) is not None:
            return shown == 0
        match statement:
            case tree.And(args):
                return all(map(self.truth, args))
            case tree.Or(args):
                return any(map(self.truth, args))
            case tree.Not(arg):
                return not self.truth(arg)
            case Compare(left, _, right):
                self._cut_at_zeros(left - right)
                return self.outside.decide(at(statement, self.var, self._sample()))
        raise NoMethod

    def _sample(self) -> Expr:
        return self.lower if self.discrete and self.lower not in INFINITIES else middle(self.lower, self.upper)

    def _cut_at_zeros(self, expr: Expr) -> None:
        # Between two integers only a polynomial is sure to be continuous.
        if degree(expr, self.var) is None if self.discrete else not has_no_jumps(expr, self.var, self.inside):
            raise NoMethod
        for root in roots(expr, self.var, self.inside):
            point = root
            if self.discrete and not tree.is_integer(root):
                point = tree.as_expr(floor(root.value)) if isinstance(root, tree.Num) else tree.apply("floor", root)
            if self.outside.shows(tree.negate(tree.all_of(self.contains(root)))):
                continue
            if all(map(self.outside.decide, self.contains(point))):
                raise Cut(point)
