"""Linearity of expectation: moments written in new real variables, one for each product of random atoms."""

from __future__ import annotations

from proofs_check.provers.base import Goal
from symbolic import tree as t
from symbolic.algebra.linearity import Monomial, random_terms
from symbolic.algebra.rational import atoms, coefficients
from symbolic.chance import has_finite_moments
from symbolic.domain import unguarded
from symbolic.tree import ONE, Expr, N, Statement, Var


def moments_in(*nodes: t.Node) -> bool:
    return any(isinstance(node, t.Moment) for node in t.walk(*nodes))


class Means:
    """`arguments` are those of the expectations met so far, and `spread` those of variances and covariances."""

    def __init__(self, goal: Goal) -> None:
        self._goal = goal
        self._finite = {fact.expr for fact in goal.facts if isinstance(fact, t.Defined)}
        self._names: dict[Monomial, Var] = {}
        self.arguments: dict[Expr, None] = {}
        self.spread: dict[Expr, None] = {}

    def covers(self, statement: Statement) -> bool:
        """Whether each of its moments is one finite number."""
        for node in t.walk(statement):
            if t.bound_variables(node) or isinstance(node, t.Defined):
                if moments_in(node):
                    return False
            elif isinstance(node, t.Moment) and not (node in self._finite or all(map(has_finite_moments, node.args))):
                return False
        return True

    def expanded(self, node: N) -> N:
        return t.rewrite(node, lambda part: self._moment(part) if isinstance(part, t.Moment) else part)

    def _moment(self, moment: t.Moment) -> Expr:
        first, last = unguarded(moment.args[0]), unguarded(moment.args[-1])
        if moment.operator == "E":
            self.arguments[first] = None
            return self.mean(first)
        self.spread |= {first: None, last: None}
        return self.covariance(first, last)

    def covariance(self, first: Expr, last: Expr) -> Expr:
        return self.mean(first * last) - self.mean(first) * self.mean(last)

    def mean(self, expr: Expr) -> Expr:
        """Of something with a finite mean. Each term's is finite too if all but one are bounded by polynomials."""
        terms = random_terms(expr)
        rough = [m for m in terms or () if not all(map(has_finite_moments, m))]
        if terms is None or len(rough) > 1:
            terms = {(expr,): ONE}
        return t.add(*(weight * self._of_product(monomial) for monomial, weight in terms.items()))

    def _of_product(self, monomial: Monomial) -> Expr:
        if not monomial:
            return ONE
        if monomial not in self._names:
            label = Var(f"m_{{{len(self._names)}}}")
            self._names[monomial] = t.fresh(label, self._goal.target, *self._goal.facts)
        if len(monomial) == 2 and all(map(has_finite_moments, monomial)):
            # The new variable is then the covariance, whose constraints are simpler than the raw moment's.
            return self._names[monomial] + self._of_product(monomial[:1]) * self._of_product(monomial[1:])
        return self._names[monomial]

    def products(self) -> list[Expr]:
        """The products met so far whose means are known to be finite."""
        finite = {atom for expr in self.arguments for atom in atoms(expr) if _is_a_term(atom, expr)}
        products = [t.multiply(*monomial) for monomial in self._names]
        return [p for p in products if has_finite_moments(p) or p in self.arguments or p in finite]

    def basis(self) -> list[Expr]:
        """The halves of the products met so far."""
        polynomial = [m for m in self._names if len(m) > 1 and all(map(has_finite_moments, m))]
        return list(dict.fromkeys(t.multiply(*half) for m in polynomial for half in (m[::2], m[1::2])))


def _is_a_term(atom: Expr, expr: Expr) -> bool:
    """Whether `expr` is a nonzero number times the atom, plus something with finite moments."""
    match coefficients(expr, atom):
        case [rest, t.Num(weight)]:
            return weight != 0 and has_finite_moments(rest)
    return False
