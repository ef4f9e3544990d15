"""The value of an expanded expression, and the truth of an expanded statement, at one point or over a box."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Flag
from fractions import Fraction
from functools import cache, partial, reduce
from math import inf
from typing import Any

from flint import arb, ctx, fmpq

from numeric.kernel import analysis, forms
from numeric.kernel.arithmetic import BALLS, ONE, ZERO, Arithmetic, integer, inverse, limited
from numeric.kernel.germs import Germ
from numeric.kernel.polynomials import Polynomial, running_integral
from numeric.kernel.scalars import NOUGHT, POSITIVE, Signs, Undefined, Unknown, Value, rational, signs, varies
from symbolic import tree
from symbolic.tree import Expr, Statement, Var

_MAX_TERMS = 50_000
_FEW_TERMS, _MANY_TERMS, _ROUGH_BITS = 40, 1000, 96
_TERMS_PER_SAMPLE = 12
_SIGNS_THAT_SATISFY = {"=": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}
_MAYBE_INFINITE = (tree.Const, tree.Neg, tree.Cases, tree.Guarded, tree.Limit)
_OSCILLATING = ("sin", "cos", "tan", "floor", "ceil", "Gamma", "factorial")


class Outcome(Flag):
    """What a statement may be. It is settled when just one of the three is left."""

    TRUE = 1
    FALSE = 2
    UNDEFINED = 4
    DEFINED = TRUE | FALSE
    UNKNOWN = TRUE | FALSE | UNDEFINED

    @property
    def settled(self) -> bool:
        return len(self) == 1


@cache
def _connected(connective: Callable[[bool, bool], bool], left: Outcome, right: Outcome) -> Outcome:
    """Every outcome that a connective may have. An undefined part undefines the whole."""
    result = (left | right) & Outcome.UNDEFINED
    for a in left & Outcome.DEFINED:
        for b in right & Outcome.DEFINED:
            result |= Outcome.TRUE if connective(a is Outcome.TRUE, b is Outcome.TRUE) else Outcome.FALSE
    return result


def both(left: Outcome, right: Outcome) -> Outcome:
    return right if left is Outcome.TRUE else _connected(bool.__and__, left, right)


@cache
def _sign_outcome(possible: Signs, op: str) -> Outcome:
    wanted = _SIGNS_THAT_SATISFY[op]
    return Outcome.TRUE if possible <= wanted else Outcome.DEFINED if possible & wanted else Outcome.FALSE


@dataclass(frozen=True)
class Distribution:
    """A finite joint distribution: each outcome's probability, and each random variable's value in it."""

    probabilities: tuple[Any, ...]
    values: Mapping[Var, tuple[Any, ...]]

    def outcome(self, index: int) -> dict[Var, Any]:
        return {var: column[index] for var, column in self.values.items()}


@dataclass
class Evaluator:
    """A value is a rational, a ball, an `Algebraic`, or an expression in constants and the other variables.

    `known` holds what has been shown elsewhere of statements at this point: quantifiers, and equations whose root is
    certified. `budget` counts the terms of sums that may still be added.
    """

    values: Mapping[Var, Any]
    arithmetic: Arithmetic = BALLS
    distribution: Distribution | None = None
    known: Mapping[Statement, Outcome] = field(default_factory=dict)
    budget: list[int] = field(default_factory=lambda: [_MAX_TERMS])
    outer: Evaluator | None = None
    _done: dict[Expr, Value] = field(default_factory=dict, init=False)

    def within(self, values: Mapping[Var, Any]) -> Evaluator:
        """The evaluator under a binder. Germs need exact constants, or their leading terms would never cancel."""
        exact = any(isinstance(value, Germ) for value in values.values())
        return replace(self, values=values, arithmetic=forms.EXACT if exact else self.arithmetic, known={}, outer=self)

    def value(self, expr: Expr) -> Value:
        found = self._done.get(expr)
        if found is None:
            found = self._done[expr] = _COMMONEST.get(type(expr), Evaluator._value)(self, expr)
        return found

    def _given(self, given: Any) -> Value:
        if isinstance(given, (int, Fraction)):
            return rational(given)
        if isinstance(given, forms.Algebraic):
            return forms.root_ball(given) if self.arithmetic is BALLS else forms.root_form(given)
        if isinstance(given, arb) and not given.is_finite():
            raise Unknown("a ball is not finite")
        return self.value(given) if isinstance(given, Expr) else given

    def _variable(self, var: Var) -> Value:
        if (given := self.values.get(var)) is not None:
            return self._given(given)
        if self.outer is None:
            raise Unknown(f"{var.name} has no value")
        return self.outer.value(var)

    def _sum(self, expr: tree.Add) -> Value:
        return limited(sum(map(self.value, expr.terms), ZERO))

    def _power(self, expr: tree.Pow) -> Value:
        if isinstance(expr.base, tree.Const) and expr.base.name == "e":
            return self.arithmetic.exp(self.value(expr.exponent))
        return self.arithmetic.power(self.value(expr.base), self.value(expr.exponent), tree.is_integer(expr.exponent))

    def _value(self, expr: Expr) -> Value:
        match expr:
            case Var():
                return self._variable(expr)
            case tree.Root(arg, index):
                return self.arithmetic.root(self.value(arg), index)
            case tree.Apply(name, args):
                return self.arithmetic.apply(name, [self.value(arg) for arg in args])
            case tree.Const("pi"):
                return self.arithmetic.pi()
            case tree.Const("e"):
                return self.arithmetic.exp(ONE)
            case tree.Indexed():
                return self._member(expr)
            case tree.Cases() | tree.Guarded():
                return self.value(self._branch(expr))
            case tree.Sum() | tree.Product():
                return self._repeated(expr)
            case tree.Integral(_, _, lower, upper):
                ends = self.extended(lower), self.extended(upper)
                if any(isinstance(end, Polynomial) for end in ends):
                    return running_integral(self._body(replace(expr, lower=tree.ZERO, upper=tree.ZERO)), *ends)
                return analysis.integral(self._body(expr), *ends)
            case tree.Limit():
                if isinstance(limit := self.extended(expr), float):
                    raise Undefined
                return limit
            case tree.Moment(operator, args):
                return self._moment(operator, args)
        raise Unknown(f"the kernel cannot evaluate {type(expr).__name__}")

    def extended(self, expr: Expr) -> Value:
        """The value where it may be infinite, which is then a float."""
        if not isinstance(expr, _MAYBE_INFINITE):
            return self.value(expr)
        match expr:
            case tree.Const("inf"):
                return inf
            case tree.Neg(arg):
                return -self.extended(arg)
            case tree.Cases() | tree.Guarded():
                return self.extended(self._branch(expr))
            case tree.Limit(_, _, point, side):
                exact = replace(self, arithmetic=forms.EXACT)
                return analysis.limit(exact._body(expr), exact.extended(point), side, self._tame(expr))
        return self.value(expr)

    def _member(self, family: tree.Indexed) -> Value:
        member = family.member(lambda index: integer(self.value(index)))
        if varies(value := self.value(member)):
            raise Unknown("a member of a family moves with another variable")
        return value

    def _branch(self, expr: tree.Cases | tree.Guarded) -> Expr:
        if isinstance(expr, tree.Guarded):
            outcome = self.truth(expr.condition)
            if outcome is Outcome.TRUE:
                return expr.value
            raise Undefined if expr.exact and not outcome & Outcome.TRUE else Unknown("a closed form may not apply")
        for condition, value in expr.branches:
            outcome = self.truth(condition)
            if not outcome.settled:
                raise Unknown("a case could not be told")
            if outcome is Outcome.TRUE:
                return value
            if outcome is Outcome.UNDEFINED:
                break
        raise Undefined

    def _body(self, binder: tree.Sum | tree.Product | tree.Integral | tree.Limit) -> analysis.Function:
        """The body as a function of its own variable, while nothing else moves."""
        if any(varies(self.value(var)) for var in tree.variables_of(binder)):
            raise Unknown("one limiting process lies within another")

        def at(point: Value) -> Value:
            self._spend(1 if isinstance(binder, tree.Sum) else _TERMS_PER_SAMPLE)
            return self.within({binder.var: point}).value(binder.body)

        return at

    def _tame(self, limit: tree.Limit) -> bool:
        """Whether the body is built from powers, exp and ln, so that it has one-sided limits (Hardy, 1910)."""
        for node in tree.walk(limit.body):
            if limit.var not in tree.free_variables(node):
                continue
            if tree.bound_variables(node) or (isinstance(node, tree.Apply) and node.function in _OSCILLATING):
                return False
            if isinstance(node, tree.Pow) and tree.is_integer(node.exponent) and tree.free_variables(node.exponent):
                if limit.var in tree.free_variables(node.base):
                    return False
                if self.truth(tree.compare(node.base, ">")) is not Outcome.TRUE:
                    return False
        return True

    @property
    def terms_taken(self) -> int:
        return _MAX_TERMS - self.budget[0]

    def _spend(self, terms: int) -> None:
        if terms > self.budget[0]:
            raise Unknown("a sum has too many terms")
        self.budget[0] -= terms

    def _repeated(self, expr: tree.Sum | tree.Product) -> Value:
        lower, upper = self.extended(expr.lower), self.extended(expr.upper)
        if isinstance(lower, float) or isinstance(upper, float):
            if isinstance(expr, tree.Product) or isinstance(lower, float) or upper < 0:
                raise Unknown("only sums up to infinity can be bounded")
            body, first = self._body(expr), integer(lower)
            return analysis.series(lambda k: body(k + first))
        first, last = integer(lower), integer(upper)
        if (count := last - first + 1) > _FEW_TERMS and (whole := self._in_runs(expr, first, count)) is not None:
            return whole
        self._spend(max(count, 0))
        values = (self.within({expr.var: fmpq(k)}).value(expr.body) for k in range(first, last + 1))
        return _product(values) if isinstance(expr, tree.Product) else reduce(lambda a, b: limited(a + b), values, ZERO)

    def _in_runs(self, expr: tree.Sum | tree.Product, first: int, count: int) -> Value | None:
        """A long sum or product, without taking each term; None where that is the better way."""
        if expr.var not in tree.free_variables(expr.body):
            term = self.value(expr.body)
            return limited(term * count) if isinstance(expr, tree.Sum) else self.arithmetic.integer_power(term, count)
        # Only term by term can a sum be exact, or as tight as a high precision asks.
        if count <= min(self.budget[0], _MAX_TERMS if ctx.prec > _ROUGH_BITS else _MANY_TERMS):
            return None
        with suppress(Unknown, Undefined):
            body = replace(self, arithmetic=BALLS)._body(expr)
            if isinstance(expr, tree.Sum):
                return analysis.long_sum(lambda k: body(k + first), count)
            return BALLS.exp(analysis.long_sum(lambda k: BALLS.ln(body(k + first)), count))
        return None

    def outcomes(self) -> list[tuple[Value, Evaluator]]:
        """Each outcome's probability, and the evaluator in it."""
        if self.distribution is None:
            raise Unknown("no distribution is given")
        weights = [self._given(probability) for probability in self.distribution.probabilities]
        if any(signs(weight) != POSITIVE for weight in weights) or signs(sum(weights, -ONE)) != NOUGHT:
            raise Unknown("the probabilities are not positive with sum 1")
        return [(weight, self.within(self.distribution.outcome(index))) for index, weight in enumerate(weights)]

    def _moment(self, operator: str, args: tuple[Expr, ...]) -> Value:
        rows = [(weight, inner.value(args[0]), inner.value(args[-1])) for weight, inner in self.outcomes()]
        mean = sum((weight * x for weight, x, _ in rows), ZERO)
        return mean if operator == "E" else sum((weight * (x - mean) * y for weight, x, y in rows), ZERO)

    def truth(self, statement: Statement) -> Outcome:
        if self.known and statement in self.known:
            return self.known[statement]
        try:
            return self._truth(statement)
        except Undefined:
            return Outcome.UNDEFINED
        except Unknown:
            return Outcome.UNKNOWN

    def _truth(self, statement: Statement) -> Outcome:
        match statement:
            case tree.Compare():
                return _sign_outcome(self._order(statement.left, statement.right), statement.op)
            case tree.Truth(value):
                return Outcome.TRUE if value else Outcome.FALSE
            case tree.Not(arg):
                return _connected(bool.__ne__, self.truth(arg), Outcome.TRUE)
            case tree.And(args):
                return reduce(both, map(self.truth, args), Outcome.TRUE)
            case tree.Or(args):
                return reduce(partial(_connected, bool.__or__), map(self.truth, args), Outcome.FALSE)
            case tree.Iff(first, second):
                return _connected(bool.__eq__, self.truth(first), self.truth(second))
            case tree.Implies(premise, conclusion):
                guard = self.truth(premise)
                result = (guard & Outcome.UNDEFINED) | (Outcome.TRUE if Outcome.FALSE in guard else Outcome(0))
                return result | self.truth(conclusion) if Outcome.TRUE in guard else result
            case tree.Approx(expr, centre, places):
                gap, half = self.value(expr) - rational(centre), rational(Fraction(10) ** -places / 2)
                above, below = _sign_outcome(signs(gap + half), ">="), _sign_outcome(signs(gap - half), "<=")
                return both(above, below)
            case tree.IsInteger(expr):
                return _succeeds(integer, self.value(expr))
            case tree.Defined(expr):
                return _succeeds(self.value, expr)
            case tree.ForAll() | tree.Exists():
                return self._instance(statement)
        return Outcome.UNKNOWN

    def _order(self, left: Expr, right: Expr) -> Signs:
        a, b = self.extended(left), self.extended(right)
        if isinstance(a, float) or isinstance(b, float):
            a, b = (side if isinstance(side, float) else 0.0 for side in (a, b))
            return frozenset([(a > b) - (a < b)])
        return NOUGHT if left == right else signs(a - b)

    def _instance(self, statement: tree.ForAll | tree.Exists) -> Outcome:
        """Values given for the bound variables can refute a `for all`, or bear out an `exists`."""
        decisive = Outcome.FALSE if isinstance(statement, tree.ForAll) else Outcome.TRUE
        typed = [tree.IsInteger(var) for var in statement.variables if var.kind == "integer"]
        if all(var in self.values for var in statement.variables):
            allowed = all(self.truth(part) is Outcome.TRUE for part in (*typed, statement.domain))
            if allowed and self.truth(statement.body) is decisive:
                return decisive
        return Outcome.UNKNOWN if isinstance(statement, tree.ForAll) else Outcome.DEFINED


def _product(values: Iterable[Value]) -> Value:
    product = ONE
    for value in values:
        product = limited(product * value)
    return product


# A search evaluates these at many points, and a table finds them far sooner than a `match` does.
_COMMONEST: dict[type, Callable[[Evaluator, Any], Value]] = {
    Var: Evaluator._variable,
    tree.Num: lambda _, number: rational(number.value),
    tree.Add: Evaluator._sum,
    tree.Mul: lambda at, expr: _product(map(at.value, expr.factors)),
    tree.Neg: lambda at, expr: -at.value(expr.arg),
    tree.Div: lambda at, expr: limited(inverse(at.value(expr.denominator)) * at.value(expr.numerator)),
    tree.Pow: Evaluator._power,
}


def _succeeds(step: Callable[[Any], object], argument: Any) -> Outcome:
    try:
        step(argument)
    except Undefined:
        return Outcome.FALSE
    except Unknown:
        return Outcome.DEFINED
    return Outcome.TRUE
