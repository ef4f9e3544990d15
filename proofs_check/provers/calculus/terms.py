"""A function of one variable as a sum of terms P(x) * b1^e1 * b2^e2 * ..., with P a polynomial.

In each power either the base moves with x, or the exponent does; exp(u) has the base e. Laws of powers are used only
where the setting shows the signs that they need, so each term is defined wherever the function is.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import prod

from proofs_check.provers.calculus.setting import NoMethod, RangeFacts, literal_integer, moves
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import ONE, PI, ZERO, Apply, E, Expr, Num, Pow, Root, Var, apply, compare

MAX_TERMS = 200
MAX_MULTIPLIED_OUT = 12

# Functions in terms of those that the methods know.
ELEMENTARY: dict[str, Callable[..., Expr]] = {
    "log": lambda base, x: apply("ln", x) / apply("ln", base),
    "phi": lambda x: apply("exp", -(x**2) / 2) / Root(2 * PI),
    "sinh": lambda x: (apply("exp", x) - apply("exp", -x)) / 2,
    "cosh": lambda x: (apply("exp", x) + apply("exp", -x)) / 2,
    "tanh": lambda x: 1 - 2 / (apply("exp", 2 * x) + 1),
    "tan": lambda x: apply("sin", x) / apply("cos", x),
    "arccos": lambda x: PI / 2 - apply("arcsin", x),
    "factorial": lambda x: apply("Gamma", x + 1),
}

Powers = tuple[tuple[Expr, Expr], ...]


@dataclass(frozen=True)
class Term:
    coefficient: Expr
    powers: Powers = ()

    def __mul__(self, other: Term) -> Term:
        exponents = dict(self.powers)
        for base, exponent in other.powers:
            exponents[base] = rational.normal(exponents.get(base, ZERO) + exponent)
        kept = rational.ordered(base for base, exponent in exponents.items() if exponent != ZERO)
        return Term(self.coefficient * other.coefficient, tuple((base, exponents[base]) for base in kept))

    def times(self, base: Expr, exponent: tree.Operand = 1) -> Term:
        return self * Term(ONE, ((base, tree.as_expr(exponent)),))

    def scaled(self, factor: tree.Operand) -> Term:
        return Term(self.coefficient * factor, self.powers)

    def without(self, *bases: Expr) -> Term:
        return Term(self.coefficient, tuple(power for power in self.powers if power[0] not in bases))

    @property
    def kernel(self) -> Expr:
        """The product of the powers."""
        return tree.multiply(*(apply("exp", e) if base == E else base**e for base, e in self.powers))

    @property
    def expr(self) -> Expr:
        return self.coefficient * self.kernel


def line(expr: Expr, var: Var) -> tuple[Expr, Expr] | None:
    """The intercept and the slope, if the expression has degree one."""
    parts = rational.coefficients(expr, var)
    return (parts[0], parts[1]) if parts is not None and len(parts) == 2 else None


def degree(expr: Expr, var: Var) -> int | None:
    parts = rational.coefficients(expr, var)
    return None if parts is None else len(parts) - 1


def polynomial(expr: Expr, var: Var) -> list[Expr]:
    """The coefficients, lowest first."""
    if (parts := rational.coefficients(expr, var)) is None:
        raise NoMethod
    return parts or [ZERO]


@dataclass(frozen=True)
class TermExpander:
    """Writes functions of `var` as terms. It never forks."""

    var: Var
    setting: RangeFacts

    def terms(self, expr: Expr) -> list[Term]:
        """With like terms joined, and each coefficient free of the polynomial bases of its term."""
        return self.collected(self._expand(expr))

    def collected(self, terms: Iterable[Term]) -> list[Term]:
        like: dict[Powers, Expr] = {}
        for term in map(self._folded, terms):
            like[term.powers] = like.get(term.powers, ZERO) + term.coefficient
        joined = (Term(rational.normal(coefficient), powers) for powers, coefficient in like.items())
        return [self._folded(self._absorbed(term)) for term in joined if term.coefficient != ZERO]

    def _folded(self, term: Term) -> Term:
        for base, exponent in term.powers:
            if _is_small_natural(exponent) and degree(base, self.var):
                term = term.without(base).scaled(base**exponent)
        return term

    def _absorbed(self, term: Term) -> Term:
        for base, _ in term.powers:
            # A base with a factor that does not move, which may be zero, cannot be divided out.
            while degree(base, self.var) and degree(term.coefficient, self.var) and _is_irreducible(base):
                if degree(quotient := rational.normal(term.coefficient / base), self.var) is None:
                    break
                term = Term(quotient, term.powers).times(base)
        return term

    def _expand(self, expr: Expr) -> list[Term]:
        self.setting.ladder.spend(0)
        if not moves(expr, self.var) or degree(expr, self.var) is not None:
            return [Term(rational.normal(expr))]
        match expr:
            case tree.Add(parts):
                return [term for part in parts for term in self._expand(part)]
            case tree.Neg(arg):
                return [term.scaled(-1) for term in self._expand(arg)]
            case tree.Mul(parts):
                return self._product(map(self._expand, parts))
            case tree.Div(numerator, denominator):
                return self._product([self._expand(numerator), [self.power(denominator, -ONE)]])
            case Pow(base, Num(count) as exponent) if _is_small_natural(exponent):
                return self._product([self._expand(base)] * int(count))
            case Apply(function, args) if function in ELEMENTARY:
                return self._expand(ELEMENTARY[function](*args))
            case Apply("ln", (arg,)):
                return self._logarithm(arg)
        return [self._power_of_factor(rational.canonical(expr), ONE)]

    def _product(self, factors: Iterable[list[Term]]) -> list[Term]:
        product = [Term(ONE)]
        for factor in factors:
            product = [a * b for a in product for b in factor]
            if len(product) > MAX_MULTIPLIED_OUT:
                product = self.collected(product)
            if len(product) > MAX_TERMS:
                raise NoMethod
        return product

    def _logarithm(self, arg: Expr) -> list[Term]:
        whole = self.power(arg, ONE)
        if not all(self._positive(part) for part in (whole.coefficient, *dict(whole.powers))):
            return [Term(ONE).times(apply("ln", rational.normal(arg)))]
        found = [] if rational.is_zero(whole.coefficient - 1) else [Term(apply("ln", whole.coefficient))]
        for base, exponent in whole.powers:
            logarithm = ONE if base == E else apply("ln", base)
            factor = Term(ONE).times(logarithm) if moves(base, self.var) else Term(logarithm)
            found += [factor * term for term in self._expand(exponent)]
        return found

    def _positive(self, expr: Expr) -> bool:
        return expr == E or self.setting.shows(compare(expr, ">"))

    def power(self, base: Expr, exponent: Expr) -> Term:
        """base^exponent as one term, with the base in factors and a coefficient that does not move."""
        exponent = rational.normal(exponent)
        if not moves(base, self.var) and not moves(exponent, self.var):
            return Term(base**exponent)
        if base == E:
            return self._exp(exponent)
        constant, parts = rational.factors(base)
        literal = literal_integer(exponent) is not None
        signs = [1 if literal and not moves(part, self.var) else self.setting.known_sign(part) for part, _ in parts]
        unknown = [position for position, sign in enumerate(signs) if not sign]
        sign = (1 if constant > 0 else -1) * prod(s ** abs(n) for s, (_, n) in zip(signs, parts, strict=True) if s)
        if len(unknown) == 1 and parts[unknown[0]][1] == 1 and not literal:
            # The one factor of unknown sign takes the sign of the whole, and so its power is defined.
            signs[unknown[0]], sign = sign, 1
        elif not (literal or (not unknown and (sign > 0 or tree.is_integer(exponent)))) or not constant:
            return self._power_of_factor(rational.normal(base), exponent, whole=True)
        scale = Num(sign * abs(constant))
        result = Term(ONE) if scale == ONE else self._power_of_factor(scale, exponent)
        for flip, (part, count) in zip(signs, parts, strict=True):
            result *= self._power_of_factor(rational.normal((flip or 1) * part), rational.normal(count * exponent))
        return result

    def _power_of_factor(self, base: Expr, exponent: Expr, whole: bool = False) -> Term:
        if not moves(base, self.var) and not moves(exponent, self.var):
            return Term(base**exponent)
        literal = literal_integer(exponent) is not None
        match base:
            case _ if whole:
                pass
            case tree.Const("e"):
                return self._exp(exponent)
            case Apply("exp", (inner,)):
                return self._exp(inner * exponent)
            case Apply("phi" | "factorial" | "log" as function, args):
                return self.power(ELEMENTARY[function](*args), exponent)
            case Pow(inner, first) if literal or self._positive(inner):
                return self.power(inner, first * exponent)
            case Root(inner, index) if (literal and index % 2 == 0) or self._positive(inner):
                return self.power(inner, exponent * Fraction(1, index))
        fixed, moving = self._split(exponent)
        if moves(base, self.var) or fixed == ZERO or not self._may_split(base, fixed, moving):
            return Term(ONE).times(base, exponent)
        return Term(base**fixed).times(base, moving)

    def _split(self, exponent: Expr) -> tuple[Expr, Expr]:
        parts = rational.coefficients(exponent, self.var)
        return (parts[0], rational.normal(exponent - parts[0])) if parts else (ZERO, exponent)

    def _may_split(self, base: Expr, *exponents: Expr) -> bool:
        if self._positive(base):
            return True
        return all(map(tree.is_integer, exponents)) and (
            self.setting.shows(compare(base, "!=")) or all(self.setting.shows(compare(e, ">=")) for e in exponents)
        )

    def _exp(self, exponent: Expr) -> Term:
        result = Term(ONE)
        for term in self.terms(exponent):
            match term:
                case Term(count, ((Apply("ln", (arg,)), tree.ONE),)) if not moves(count, self.var):
                    result *= self.power(arg, count)
                case _:
                    fixed, moving = self._split(rational.normal(term.expr))
                    result = result.scaled(ONE if fixed == ZERO else apply("exp", fixed)).times(E, moving)
        return result


def _is_small_natural(exponent: Expr) -> bool:
    return isinstance(exponent, Num) and tree.is_integer(exponent) and 0 <= exponent.value <= MAX_MULTIPLIED_OUT


def _is_irreducible(base: Expr) -> bool:
    return [count for _, count in rational.factors(base)[1]] == [1]
