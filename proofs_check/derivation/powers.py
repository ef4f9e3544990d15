"""Powers of positive bases as authors print them: (a/b)^r, and neither exp(r ln a - r ln b) nor a^r b^(-r)."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction

from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.tidy import length
from symbolic.tree import ONE, ZERO, Expr, Node, Num

Powers = dict[Expr, Expr]
Tidy = Callable[[Expr], Expr]

_HALF = Num(Fraction(1, 2))
_MOST_BASES = 8


def without_logarithms(node: Node) -> Node:
    """exp(a ln b + c) as b^a exp(c)."""
    if isinstance(node, t.Apply) and node.function == "exp":
        for atom in rational.ordered(rational.atoms(node.args[0])):
            if isinstance(atom, t.Apply) and atom.function == "ln":
                match rational.coefficients(node.args[0], atom):
                    case [t.ZERO, exponent]:
                        return t.Pow(atom.args[0], exponent)
                    case [rest, exponent]:
                        return t.Mul((t.Pow(atom.args[0], exponent), without_logarithms(t.apply("exp", rest))))  # type: ignore[arg-type]
    return node


def gathered(expr: Expr, tidy: Tidy) -> Expr:
    """With the powers of each product under common exponents, where that is shorter."""
    if not isinstance(expr, t.Mul | t.Div | t.Pow):
        return expr.map(lambda child: gathered(child, tidy)) if not t.bound_variables(expr) else expr
    powers: Powers = {}
    for base, exponent in _factors(expr, 1):
        base = gathered(base, tidy)
        powers[base] = rational.normal(powers.get(base, ZERO) + exponent)
    inner = expr.map(lambda child: gathered(child, tidy))
    if isinstance(inner, t.Pow) and _real(powers):
        return _power(inner.base, tidy(inner.exponent))
    if not 0 < len(_real(powers)) <= _MOST_BASES:
        return inner
    return min((*_layouts(powers, tidy), inner), key=length)


def _factors(expr: Expr, sign: int) -> Iterator[tuple[Expr, Expr]]:
    match expr:
        case t.Mul(factors):
            yield from (pair for factor in factors for pair in _factors(factor, sign))
        case t.Div(above, below):
            yield from (*_factors(above, sign), *_factors(below, -sign))
        case t.Pow(base, exponent):
            yield base, sign * exponent
        case t.Root(base, index):
            yield base, Num(Fraction(sign, index))
        case _ if expr != ONE:
            yield expr, t.as_expr(sign)


def _is_greek(base: Expr) -> bool:
    return all(var.name.startswith("\\") for var in t.free_variables(base))


def _is_whole(exponent: Expr) -> bool:
    return isinstance(exponent, Num) and exponent.value.denominator == 1


def _real(powers: Powers) -> Powers:
    return {base: exponent for base, exponent in powers.items() if not _is_whole(exponent)}


def _layouts(powers: Powers, tidy: Tidy) -> Iterator[Expr]:
    real = _real(powers)
    for common in dict.fromkeys(_upward(exponent, tidy) for exponent in real.values()) if len(real) > 1 else ():
        inside, outside = {}, dict(powers)
        for base, exponent in real.items():
            rests = ((times, rational.normal(exponent - times * common)) for times in (1, -1, 2, -2, 3, -3))
            if fits := [(times, rest) for times, rest in rests if _is_whole(rest)]:
                times, outside[base] = min(fits, key=lambda fit: fit[1] != ZERO)
                inside[base] = t.as_expr(times)
        if len(inside) > 1:
            others = {base: exponent for base, exponent in outside.items() if exponent != ZERO}
            rest = min(_layouts(others, tidy), key=length)
            yield _times(rest, _power(_product(inside, tidy), tidy(common)))
    below = {exponent.denominator for exponent in real.values() if isinstance(exponent, t.Div)}
    if len(below) == 1 and len(real) > 1 and all(isinstance(exponent, t.Div) for exponent in real.values()):
        common = _upward(1 / below.pop(), tidy)
        if not isinstance(common, Num):
            inside = {base: rational.normal(exponent / common) for base, exponent in real.items()}
            if not any(isinstance(exponent, t.Div) for exponent in inside.values()):
                whole = _product({base: exponent for base, exponent in powers.items() if base not in real}, tidy)
                yield _times(whole, _power(min(_layouts(inside, tidy), key=length), tidy(common)))
    yield _product(powers, tidy)


def _is_negative(exponent: Expr) -> bool:
    return isinstance(exponent, t.Neg) or (isinstance(exponent, Num) and exponent.value < 0)


def _upward(exponent: Expr, tidy: Tidy) -> Expr:
    return rational.normal(-exponent if _is_negative(tidy(exponent)) else exponent)


def _power(base: Expr, exponent: Expr) -> Expr:
    return t.Root(base) if exponent == _HALF else base**exponent


def _times(first: Expr, second: Expr) -> Expr:
    if isinstance(first, t.Div):
        return t.Mul((first, second))
    return first * second


def _product(powers: Powers, tidy: Tidy) -> Expr:
    order = sorted(powers, key=lambda base: (not _is_whole(powers[base]), not _is_greek(base)))
    shown = {base: tidy(powers[base]) for base in order}
    if tall := [b for b, e in shown.items() if isinstance(b, t.Div) and not _is_whole(e) and not _is_negative(e)]:
        rest = _product({base: exponent for base, exponent in powers.items() if base not in tall}, tidy)
        return _times(rest, t.multiply(*(_power(base, shown[base]) for base in tall)))
    above = t.multiply(*(_power(base, e) for base, e in shown.items() if not _is_negative(e)))
    return above / t.multiply(*(_power(base, -e) for base, e in shown.items() if _is_negative(e)))
