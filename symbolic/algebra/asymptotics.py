"""One-sided limits of elementary expressions with parameters, from leading terms.

The variable is written in terms of w, which tends to +infinity. Each subexpression is (c + o(1)) S, with c free of w
and a scale S = exp(sum of k w^a ln(w)^b) w^p ln(w)^q. The coefficient c may be zero; then the statement is only weak.
Where leading terms cancel, the quotient by their scale tends to 0, so it is minus the integral of its derivative from
w onwards, and the derivative's leading term gives its own (l'Hopital's rule).
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from symbolic import tree
from symbolic.algebra import powers, rational
from symbolic.algebra.differentiate import derivative
from symbolic.tree import INFINITY, ONE, PI, ZERO, Add, Apply, Div, Expr, Mul, Neg, Num, Pow, Root, Var, apply

MAX_CANCELLATIONS = 5
MAX_LARGE_TERMS = 5

# A scale's logarithm, as the coefficient of each w^a ln(w)^b. The key (0, 0) stands for ln(ln(w)).
Key = tuple[Fraction, Fraction]
Scale = dict[Key, Expr]
POWER: Key = (Fraction(0), Fraction(1))
LOG: Key = (Fraction(0), Fraction(0))


class Term(NamedTuple):
    coefficient: Expr
    scale: Scale


# Zero is o(S) for every scale, so one that loses to all others serves.
NOTHING = Term(ZERO, {(Fraction(1000), Fraction(0)): -ONE})


class _Unknown(Exception):
    """The leading term is out of reach."""


def limit(expr: Expr, var: Var, point: Expr, side: int, holds: Callable[[tree.Statement], bool]) -> Expr | None:
    """The limit from above (side 1) or below (side -1), which may be infinite; None if it is not found.

    `expr` must be defined near the point on that side. `holds` may affirm only what is true of the parameters.
    """
    w = tree.fresh(Var("w"), expr, point)
    near = -side * w if point in (INFINITY, -INFINITY) else point + side / w
    for depth in range(MAX_CANCELLATIONS + 1):
        expansion = _Expansion(w, holds)
        try:
            prepared = expansion.with_scales_out(tree.substitute(expr, {var: near}), depth)
            coefficient, scale = expansion.leading(rational.normal(prepared), depth)
            growth = expansion.growth(scale)
            return ZERO if growth < 0 else coefficient if growth == 0 else expansion.sign(coefficient) * INFINITY
        except _Unknown:
            if not expansion.cancelled:
                break
    return None


class _Expansion:
    def __init__(self, w: Var, holds: Callable[[tree.Statement], bool]) -> None:
        self.w = w
        self.holds = holds
        self.cancelled = False
        self._known: dict[tuple[Expr, int], Term] = {}

    def is_positive(self, expr: Expr) -> bool:
        return expr.value > 0 if isinstance(expr, Num) else self.holds(tree.compare(expr, ">"))

    def sign(self, expr: Expr) -> int:
        if self.is_positive(expr):
            return 1
        if self.is_positive(-expr):
            return -1
        raise _Unknown

    def growth(self, scale: Scale) -> int:
        """1, 0 or -1, as the scale tends to infinity, is 1, or tends to 0."""
        return self.sign(scale[max(scale)]) if scale else 0

    def tidy(self, expr: Expr) -> Expr:
        return powers.reduced(powers.NormalForm(self.is_positive).of(expr)[0])

    def times(self, first: Scale, second: Scale, power: Expr = ONE) -> Scale:
        total = {key: rational.normal(first.get(key, ZERO) + power * second.get(key, ZERO)) for key in first | second}
        return {key: value for key, value in total.items() if value != ZERO}

    def with_scales_out(self, expr: Expr, depth: int) -> Expr:
        """Writes u as cS (u / cS) under each logarithm and root, so that their large parts cancel by algebra alone."""
        if self.w not in tree.free_variables(expr) or not isinstance(expr, powers.TRANSPARENT):
            return expr
        expr = expr.map(lambda child: self.with_scales_out(child, depth))
        if not (isinstance(expr, Root) or (isinstance(expr, Apply) and expr.function == "ln")):
            return expr
        arg = rational.normal(expr.arg if isinstance(expr, Root) else expr.args[0])
        coefficient, scale = self._positive(arg, depth)
        if LOG in scale:
            return expr
        rest = rational.normal(arg / (coefficient * self._size(scale)))
        if isinstance(expr, Root):
            size = self._size(self.times({}, scale, ONE / expr.index))
            return self.tidy(Root(coefficient, expr.index)) * size * (ONE if rest == ONE else Root(rest, expr.index))
        return self.tidy(apply("ln", coefficient)) + self._log(scale) + (ZERO if rest == ONE else apply("ln", rest))

    def _size(self, scale: Scale) -> Expr:
        parts = (self.w**k if key == POWER else apply("exp", k * self._basis(key)) for key, k in scale.items())
        return tree.multiply(*parts)

    def _log(self, scale: Scale) -> Expr:
        return tree.add(*(k * self._basis(key) for key, k in scale.items()))

    def leading(self, expr: Expr, depth: int) -> Term:
        if self.w not in tree.free_variables(expr):
            return NOTHING if expr == ZERO else Term(expr, {})
        if (expr, depth) not in self._known:
            self._known[expr, depth] = self._leading(expr, depth)
        return self._known[expr, depth]

    def _leading(self, expr: Expr, depth: int) -> Term:
        match expr:
            case Var():
                return Term(ONE, {POWER: ONE})
            case Neg(arg):
                return self._product([(-ONE, 1), (arg, 1)], depth)
            case Mul(parts):
                return self._product([(part, 1) for part in parts], depth)
            case Div(numerator, denominator):
                return self._product([(numerator, 1), (denominator, -1)], depth)
            case Pow(base) if power := rational.integer_exponent(expr):
                return self._product([(base, power)], depth)
            case Pow(base, exponent):
                self._positive(base, depth)
                return self._exp(exponent * apply("ln", base), depth)
            case Root(arg, index):
                coefficient, scale = self._positive(arg, depth)
                return Term(self.tidy(Root(coefficient, index)), self.times({}, scale, ONE / index))
            case Add(terms):
                return self._sum(expr, [self.leading(term, depth) for term in terms], depth)
            case Apply("exp", (arg,)):
                return self._exp(arg, depth)
            case Apply("ln", (arg,)):
                return self._ln(arg, depth)
            case Apply("phi", (arg,)):
                return self.leading(apply("exp", rational.normal(-(arg**2) / 2)) / Root(2 * PI), depth)
            case Apply("Phi" | "arctan" | "sin" | "cos" as function, (arg,)):
                return self._bounded(function, arg, depth)
        raise _Unknown

    def _positive(self, expr: Expr, depth: int) -> Term:
        term = self.leading(expr, depth)
        if not self.is_positive(term.coefficient):
            raise _Unknown
        return term

    def _product(self, parts: list[tuple[Expr, int]], depth: int) -> Term:
        coefficient: Expr = ONE
        scale: Scale = {}
        for part, power in parts:
            term = self.leading(part, depth)
            if power < 0 and (term.coefficient == ZERO or not self.holds(tree.compare(term.coefficient, "!="))):
                raise _Unknown
            coefficient = coefficient * term.coefficient**power
            scale = self.times(scale, term.scale, tree.as_expr(power))
        return Term(rational.normal(coefficient), scale)

    def _sum(self, expr: Expr, terms: list[Term], depth: int) -> Term:
        """The terms with a scale that is shown to be the largest."""
        for candidate in terms:
            try:
                gaps = [self.growth(self.times(term.scale, candidate.scale, -ONE)) for term in terms]
            except _Unknown:
                continue
            if max(gaps) == 0:
                total = self.tidy(tree.add(*(t.coefficient for t, gap in zip(terms, gaps, strict=True) if not gap)))
                return self._resolved(expr, Term(total, candidate.scale), depth)
        raise _Unknown

    def _resolved(self, expr: Expr, weak: Term, depth: int) -> Term:
        """The next term of `expr`, if the coefficient found so far is zero."""
        if weak.coefficient != ZERO:
            return weak
        self.cancelled = True
        if not depth:
            return weak
        divisor = self._divisor(expr, weak.scale)
        slope = rational.normal(derivative(expr, self.w) - expr * derivative(self._log(divisor), self.w))
        if slope == ZERO:
            return NOTHING
        coefficient, scale = self.leading(slope, depth - 1)
        ratio = self.times(scale, divisor, -ONE)
        a, b = key = max(ratio, default=LOG)
        if a > 0:
            rate, gain = a * ratio[key], {POWER: tree.as_expr(1 - a), LOG: tree.as_expr(-b)}
        elif key > POWER:
            rate, gain = b * ratio[key], {POWER: ONE, LOG: tree.as_expr(1 - b)}
        else:
            rate, gain = ratio.get(POWER, ZERO) + 1, {POWER: ONE}
        if not self.is_positive(rational.normal(-rate)):
            return weak
        return Term(rational.normal(coefficient / rate), self.times(scale, gain))

    def _divisor(self, expr: Expr, scale: Scale) -> Scale:
        """A scale that is at least as large. With the highest explicit power of w, it is a derivative in 1/w."""
        ring = rational.Ring(expr, self.w)
        degree = int(ring.quotient(expr).numerator.degrees()[ring.index[self.w]])
        power = scale.get(POWER, ZERO)
        if scale.keys() <= {POWER} and isinstance(power, Num) and degree > max(power.value, Fraction(0)):
            return {POWER: tree.as_expr(degree)}
        return scale

    def _basis(self, key: Key) -> Expr:
        log = apply("ln", self.w)
        return apply("ln", log) if key == LOG else self.w ** key[0] * log ** key[1]

    def _exp(self, exponent: Expr, depth: int) -> Term:
        large: Scale = {}
        for _ in range(MAX_LARGE_TERMS):
            coefficient, scale = self.leading(exponent, depth)
            if (growth := self.growth(scale)) <= 0:
                return Term(self.tidy(apply("exp", coefficient)) if growth == 0 else ONE, large)
            a, b = scale.get(POWER, ZERO), scale.get(LOG, ZERO)
            if coefficient == ZERO or max(scale) > POWER or not (isinstance(a, Num) and isinstance(b, Num)):
                break
            if (key := (a.value, b.value)) < POWER:
                break
            large = self.times(large, {key: coefficient})
            exponent = rational.normal(exponent - coefficient * self._basis(key))
        raise _Unknown

    def _ln(self, arg: Expr, depth: int) -> Term:
        coefficient, scale = self._positive(arg, depth)
        if not scale:
            value = self.tidy(apply("ln", coefficient))
            return Term(value, {}) if value != ZERO else self.leading(rational.normal(arg - 1), depth)
        if (key := max(scale)) == LOG:
            raise _Unknown
        return Term(scale[key], self.times({}, {POWER: tree.as_expr(key[0]), LOG: tree.as_expr(key[1])}))

    def _bounded(self, function: str, arg: Expr, depth: int) -> Term:
        coefficient, scale = self.leading(arg, depth)
        if (growth := self.growth(scale)) <= 0:
            value = self.tidy(apply(function, coefficient if growth == 0 else ZERO))
            return self._resolved(apply(function, arg), Term(value, {}), depth)
        if function in ("sin", "cos"):
            return Term(ZERO, {LOG: ONE})
        sign = self.sign(coefficient)
        if function == "arctan":
            return Term(sign * PI / 2, {})
        return Term(ONE, {}) if sign > 0 else self.leading(apply("phi", arg) / -arg, depth)
