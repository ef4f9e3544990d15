"""Multiplies an expression out into terms, each a part that is constant times a part that is not."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from proofs_check.scanner.algebra import atoms
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.quotient import TooLarge
from symbolic.tree import ONE, ZERO, Call, Expr, Num, Var

MAX_TERMS = 200
MAX_POWER = 4

Varies = Callable[[Expr], bool]
Term = tuple[Expr, tuple[Expr, ...]]


def holding(var: Var) -> Varies:
    return lambda expr: var in t.free_variables(expr)


def terms(expr: Expr, varies: Varies) -> list[Term]:
    """Each term is its constant, and its other factors in the order written."""
    if not varies(expr):
        return [(expr, ())]
    match expr:
        case t.Add(parts):
            return [term for part in parts for term in terms(part, varies)]
        case t.Neg(arg):
            return [(-constant, factors) for constant, factors in terms(arg, varies)]
        case t.Mul(parts):
            return product([terms(part, varies) for part in parts])
        case t.Div(top, bottom):
            return product([terms(top, varies), _power(bottom, -ONE, varies)])
        case t.Pow(base, exponent):
            return _power(base, exponent, varies)
        case t.Apply("ln", (arg,)) if (pieces := logarithm(arg)) is not None:
            return terms(pieces, varies)
        case t.Apply("log", (base, arg)):
            return terms(t.apply("ln", arg) / t.apply("ln", base), varies)
        case t.Apply("exp", (arg,)):
            fixed, moving = apart(arg, varies)
            return [(t.apply("exp", fixed) if fixed != ZERO else ONE, (t.apply("exp", moving),))]
    return [(ONE, (expr,))]


def product(sums: list[list[Term]]) -> list[Term]:
    result: list[Term] = [(ONE, ())]
    for factor in sums:
        if len(result) * len(factor) > MAX_TERMS:
            raise TooLarge
        result = [(a * b, left + right) for a, left in result for b, right in factor]
    return result


def logarithm(arg: Expr) -> Expr | None:
    """Taken apart by one law of logarithms, if any applies. Each factor is taken to be positive."""
    match arg:
        case t.Mul(parts) if not any(isinstance(part, t.Neg) for part in parts):
            return t.add(*(t.apply("ln", part) for part in parts))
        case t.Div(top, bottom):
            return t.apply("ln", top) - t.apply("ln", bottom)
        case t.Pow(base, exponent):
            return exponent * t.apply("ln", base)
        case t.Apply("exp", (exponent,)):
            return exponent
        case t.Root(inside, index):
            return t.apply("ln", inside) / index
    return None


def apart(expr: Expr, varies: Varies) -> tuple[Expr, Expr]:
    found = terms(expr, varies)
    return t.add(*(c for c, rest in found if not rest)), t.add(*(t.multiply(c, *rest) for c, rest in found if rest))


def _factors(base: Expr, sign: int = 1) -> list[tuple[Expr, int]]:
    """Those of a product or a quotient as it is written, each with 1 or -1 for its place."""
    if isinstance(base, t.Mul):
        return [each for factor in base.factors for each in _factors(factor, sign)]
    if isinstance(base, t.Div):
        return _factors(base.numerator, sign) + _factors(base.denominator, -sign)
    return [(base, sign)] * (base != ONE)


def _is_even_power(factor: Expr) -> bool:
    return isinstance(factor, t.Pow) and (rational.integer_exponent(factor) or 1) % 2 == 0


def _power(base: Expr, exponent: Expr, varies: Varies) -> list[Term]:
    if not varies(base):
        fixed, moving = apart(exponent, varies)
        powers = (t.Pow(factor, sign * moving) for factor, sign in _factors(base))
        return [(base**fixed, tuple(powers) if moving != ZERO else ())]
    inside = terms(base, varies)
    whole = rational.integer_exponent(t.Pow(base, exponent))
    if whole is not None and 0 <= whole <= MAX_POWER:
        return product([inside] * whole)
    if len(inside) > 1 or varies(exponent):
        return [(ONE, (t.Pow(base, exponent),))]
    constant, factors = inside[0]
    if whole is None and any(factors.count(f) > 1 or _is_even_power(f) for f in factors):
        # The root of a square has lost its sign.
        return [(ONE, (t.Pow(base, exponent),))]
    raised = [t.Pow(f.base, f.exponent * exponent) if isinstance(f, t.Pow) else t.Pow(f, exponent) for f in factors]
    return [(ONE if constant == ONE else t.Pow(constant, exponent), tuple(raised))]


@lru_cache(maxsize=1 << 13)
def scaled(factors: tuple[Expr, ...]) -> tuple[Expr, Expr]:
    """A number, and the rest of the product in a form that does not depend on how it was written."""
    if all(isinstance(factor, Var | Call) for factor in factors) and len(set(factors)) == len(factors):
        return ONE, t.multiply(*sorted(factors, key=atoms.order_key))
    exponents: dict[Expr, Expr] = {}
    for factor in factors:
        base, exponent = (factor.base, factor.exponent) if isinstance(factor, t.Pow) else (factor, ONE)
        base, exponent = (t.E, base.args[0] * exponent) if atoms.is_exponential(base) else (base, exponent)
        exponents[base] = exponents.get(base, ZERO) + exponent
    merged = [
        t.apply("exp", power) if base == t.E else base ** rational.normal(power) for base, power in exponents.items()
    ]
    number, parts = rational.factors(t.multiply(*merged))
    return Num(number), t.multiply(*(part**power for part, power in sorted(parts, key=lambda p: atoms.order_key(p[0]))))
