"""Clears away what substituting a bound leaves behind: 0^n, ln 1, exp(a ln x), x^a x^b.

Each rule keeps the value wherever the expression is defined.
"""

from __future__ import annotations

from fractions import Fraction
from math import factorial

from proofs_check.provers.calculus.setting import RangeFacts
from symbolic import tree
from symbolic.algebra import rational
from symbolic.algebra.powers import reduced
from symbolic.tree import ONE, PI, ZERO, Apply, Expr, Num, Pow, Root, apply, compare

MAX_FACTORIAL = 60

_VALUES: dict[Expr, Expr] = {
    **{apply(name, 0): ZERO for name in ("sin", "tan", "sinh", "tanh", "arcsin", "arctan")},
    **{apply(name, 0): ONE for name in ("cos", "cosh", "factorial")},
    apply("Phi", 0): ONE / 2,
    apply("ln", 1): ZERO,
    apply("ln", tree.E): ONE,
}
# By the square of the argument.
_ANGLES: dict[tuple[str, Expr], Expr] = {
    **{("arcsin", ONE * quarters / 4): PI / share for quarters, share in ((1, 6), (2, 4), (3, 3), (4, 2))},
    **{("arctan", ONE * thirds / 3): PI / share for thirds, share in ((1, 6), (3, 4), (9, 3))},
}


def tidy(expr: Expr, setting: RangeFacts) -> Expr:
    return rational.factored(_visit(expr, setting))


def _visit(expr: Expr, setting: RangeFacts) -> Expr:
    if not isinstance(expr, tree.Add | tree.Neg | tree.Mul | tree.Div | Pow | Root | Apply | tree.Call | tree.Indexed):
        return expr
    match expr := expr.map(lambda child: _visit(child, setting)):
        case Pow(base, exponent):
            return _power(rational.factored(base), rational.normal(exponent), setting)
        case Root(arg, 2):
            return _square_root(arg, setting)
        case Apply(function, args):
            return _applied(Apply(function, tuple(map(rational.normal, args))), setting)
        case tree.Mul() | tree.Div():
            return _merged(expr, setting)
        case tree.Indexed():
            return named(rational.canonical(expr))
    return expr


def named(expr: Expr) -> Expr:
    """A member of a family with literal subscripts is the plain variable of that name."""
    if isinstance(expr, tree.Indexed) and all(isinstance(n, Num) and tree.is_integer(n) for n in expr.children):
        return expr.member(lambda index: int(index.parts()[0]))
    return expr


def _power(base: Expr, exponent: Expr, setting: RangeFacts) -> Expr:
    if base == ONE:
        return ONE
    if base == tree.E:
        return _exp(exponent, setting)
    if base == ZERO and setting.shows(compare(exponent, ">")):
        return ZERO
    if exponent == Num(Fraction(1, 2)):
        return _square_root(base, setting)
    return base**exponent


def _square_root(arg: Expr, setting: RangeFacts) -> Expr:
    constant, parts = rational.factors(arg)
    outside = [(sign * part) ** (n // 2) for part, n in parts if n % 2 == 0 and (sign := setting.known_sign(part))]
    if not constant:
        return ZERO
    inside = rational.factored(arg / tree.multiply(*outside) ** 2)
    return tree.multiply(*outside, ONE if inside == ONE else Root(inside))


def _applied(call: Apply, setting: RangeFacts) -> Expr:
    match call:
        case Apply("exp", (exponent,)):
            return _exp(exponent, setting)
        case Apply("ln", (Apply("exp", (exponent,)),)):
            return exponent
        case Apply("Gamma", (Num(value),)) if 0 < value <= MAX_FACTORIAL and value.denominator <= 2:
            whole = int(value)
            if value == whole:
                return tree.as_expr(factorial(whole - 1))
            return Fraction(factorial(2 * whole), 4**whole * factorial(whole)) * Root(PI)
        case Apply("sin" | "cos" as name, (angle,)) if isinstance(turns := rational.normal(2 * angle / PI), Num):
            if tree.is_integer(turns):
                return tree.as_expr((0, 1, 0, -1)[(int(turns.value) + (name == "cos")) % 4])
        case Apply("arcsin" | "arctan" as name, (arg,)) if not tree.free_variables(arg):
            if (size := _ANGLES.get((name, reduced(arg**2)))) and (sign := setting.known_sign(arg)):
                return sign * size
    return _VALUES.get(call, call)


def _exp(exponent: Expr, setting: RangeFacts) -> Expr:
    powers = []
    for atom in rational.ordered(rational.atoms(exponent)):
        if isinstance(atom, Apply) and atom.function == "ln":
            parts = rational.coefficients(exponent, atom)
            if parts is not None and len(parts) == 2:
                exponent = parts[0]
                powers.append(_power(atom.args[0], parts[1], setting))
    return tree.multiply(*powers, ONE if exponent == ZERO else apply("exp", exponent))


def _merged(product: Expr, setting: RangeFacts) -> Expr:
    """The product with the powers of each base, which are all defined, made into one."""
    if sum(_as_power(atom) is not None for atom in rational.atoms(product)) < 2:
        return product
    constant, parts = rational.factors(product)
    exponents: dict[Expr, Expr] = {}
    others = []
    for part, count in parts:
        if power := _as_power(part):
            exponents[power[0]] = exponents.get(power[0], ZERO) + count * power[1]
        else:
            others.append(part**count)
    merged = (_power(base, rational.normal(exponent), setting) for base, exponent in exponents.items())
    return tree.multiply(constant, *others, *merged)


def _as_power(atom: Expr) -> tuple[Expr, Expr] | None:
    match atom:
        case Pow(base, exponent):
            return base, exponent
        case Apply("exp", (exponent,)):
            return tree.E, exponent
    return None
