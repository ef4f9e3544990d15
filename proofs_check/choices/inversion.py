"""Restates `zero = 0` so that an unknown stands less deep: by undoing a function, by logarithms, or by the formula.

Each method gives alternatives, each a list of conditions. Within the region, the equation holds just where one does.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import lcm

from proofs_check.choices.plain_powers import weights
from proofs_check.choices.region import Region, holds_any
from symbolic import tree as t
from symbolic.algebra import quotient, rational
from symbolic.tree import ZERO, Expr, Statement, Var, apply, compare

Alternatives = list[list[Statement]]
MAX_POWER = 12


def _carriers(zero: Expr, variables: Sequence[Var]) -> list[Expr]:
    return [atom for atom in rational.ordered(rational.atoms(zero)) if holds_any(atom, variables)]


def _is(function: str, atom: Expr) -> bool:
    return isinstance(atom, t.Apply) and atom.function == function


def _powers_of(zero: Expr, var: Var) -> tuple[Expr, list[Expr]] | None:
    """The one atom in which it is a polynomial, and the coefficients. With √x beside it, x is its square."""
    match _carriers(zero, [var]):
        case [atom]:
            parts = rational.coefficients(zero, atom)
        case [first, t.Root(arg, index) as atom] if first == var and (line := rational.solve_linear(arg - _ROOT, var)):
            if not isinstance(line[1], t.Num):
                return None
            inverse = t.substitute(line[0], {_ROOT: _ROOT**index})
            parts = rational.coefficients(t.substitute(rational.normal(zero), {atom: _ROOT, var: inverse}), _ROOT)
        case _:
            return None
    return (atom, parts) if parts and len(parts) > 1 else None


_ROOT = Var("#root")


def _undone(atom: Expr, power: int, value: Expr) -> Alternatives | None:
    """Where atom^power = value."""
    if _is("exp", atom):
        return [[compare(value, ">"), compare(power * atom.children[0], "=", apply("ln", value))]]  # type: ignore[operator]
    if isinstance(atom, t.Root) and atom.index % 2 == 0:
        return [[compare(value, ">="), compare(atom.arg, "=", _root(value, power) ** atom.index)]]
    if power > 1:
        root = t.Root(value, power)
        signs = [(root, ">="), (-root, ">")] if power % 2 == 0 else []
        options = [(side, [compare(value, op)]) for side, op in signs] or [(root, [])]  # type: ignore[arg-type]
        undone = [(_undone(atom, 1, side), needed) for side, needed in options]
        return [[*needed, *one] for found, needed in undone for one in found] if undone[0][0] else None  # type: ignore[union-attr]
    if isinstance(atom, t.Root):
        return [[compare(atom.arg, "=", value**atom.index)]]
    if _is("ln", atom):
        return [[compare(atom.children[0], "=", apply("exp", value))]]  # type: ignore[arg-type]
    return [[compare(atom, "=", value)]] if isinstance(atom, Var) else None


def _root(value: Expr, index: int) -> Expr:
    return t.Root(value, index) if index > 1 else value


def _without_top(atom: Expr, parts: list[Expr], region: Region) -> Alternatives:
    """The alternative in which the highest coefficient vanishes."""
    rest = t.add(*(part * atom**n for n, part in enumerate(parts[:-1])))
    return [] if region.is_nonzero(parts[-1]) else [[compare(parts[-1], "="), compare(rest, "=")]]


def by_undoing(zero: Expr, var: Var, unknowns: Sequence[Var], region: Region) -> Alternatives | None:
    """For a·uⁿ + b = 0."""
    atom, parts = _powers_of(zero, var) or (var, [])
    if not parts or any(part != ZERO for part in parts[1:-1]) or (atom == var and len(parts) == 2):
        return None
    found = _undone(atom, len(parts) - 1, rational.normal(-parts[0] / parts[-1]))
    return found and [*([compare(parts[-1], "!="), *one] for one in found), *_without_top(atom, parts, region)]


def by_formula(zero: Expr, var: Var, region: Region) -> Alternatives | None:
    """For a·u² + b·u + c = 0."""
    atom, parts = _powers_of(zero, var) or (var, [])
    if len(parts) != 3 or _undone(atom, 1, ZERO) is None:
        return None
    c, b, a = parts
    discriminant = rational.normal(b**2 - 4 * a * c)
    found: Alternatives = []
    for sign, op in ((1, ">="), (-1, ">")):
        undone = _undone(atom, 1, (sign * t.Root(discriminant) - b) / (2 * a)) or []
        found += [[compare(a, "!="), compare(discriminant, op), *one] for one in undone]  # type: ignore[arg-type]
    return [*found, *_without_top(atom, parts, region)]


def by_logarithms(zero: Expr, var: Var, unknowns: Sequence[Var], region: Region) -> Alternatives | None:
    """For two products of powers that are equal, or for a sum of logarithms that is simpler as a product."""
    needed: list[Statement] = []
    if sides := _two_products(zero, unknowns, region):
        ratio, value = sides
        needed = region.simplified(compare(value, ">"))
        if needed == [t.FALSE]:
            return [needed]
        zero = region.given(*needed).normal(apply("ln", ratio) - apply("ln", value))
        if _carriers(zero, [var]) == [var] and rational.solve_linear(zero, var):
            return [[*needed, compare(zero, "=")]]
    logarithms = _carriers(zero, [var])
    slopes = weights(zero, logarithms) if all(_is("ln", atom) for atom in logarithms) else None
    if not slopes:
        return None
    inside = region.given(*needed)
    rest = rational.normal(zero - t.add(*(w * a for a, w in zip(logarithms, slopes, strict=True))))
    for unit in (slope for slope in slopes if not holds_any(slope, [var])):
        ratios = [rational.normal(slope / unit) for slope in slopes]
        scale = lcm(*(ratio.value.denominator for ratio in ratios if isinstance(ratio, t.Num)))
        if any(isinstance(ratio, t.Num) and abs(ratio.value * scale) > MAX_POWER for ratio in ratios):
            continue
        exponents = [rational.normal(scale * ratio) for ratio in ratios]
        product = t.multiply(*(t.Pow(a.args[0], n) for a, n in zip(logarithms, exponents, strict=True)))  # type: ignore[attr-defined]
        regular = inside.given(compare(unit, "!="))
        solved = regular.normal(product - apply("exp", -scale * rest / unit))
        if any(len(_carriers(factor, [var])) > 1 for factor, n in rational.factors(solved)[1] if n > 0):
            continue
        found = [*needed, compare(unit, "!="), compare(solved, "=")]
        singular = [*needed, compare(unit, "="), compare(zero, "=")]
        return [found] if inside.is_nonzero(unit) else [found, singular]
    return None


def _two_products(zero: Expr, unknowns: Sequence[Var], region: Region) -> tuple[Expr, Expr] | None:
    """(m, v), where m is a positive product of the powers that hold unknowns, and the equation says m = v."""
    ring = rational.Ring(zero)
    powers = [a for a in _carriers(zero, unknowns) if _is("exp", a) or isinstance(a, t.Root)]
    places = [ring.index[a] for a in powers if not any(a in t.walk(*other.children) for other in powers)]
    groups: dict[tuple[int, ...], dict[tuple[int, ...], object]] = {}
    for monomial, number in quotient.terms(ring.quotient(zero).numerator).items():
        rest = tuple(0 if n in places else degree for n, degree in enumerate(monomial))
        groups.setdefault(tuple(monomial[n] for n in places), {})[rest] = quotient.to_fmpq(number)
    if len(groups) != 2 or any(region.sign(ring.atoms[n]) != 1 for n in places):
        return None
    (first, a), (second, b) = ((degrees, ring.expr(ring.context.from_dict(terms))) for degrees, terms in groups.items())
    if not region.is_nonzero(a):
        (first, a), (second, b) = (second, b), (first, a)
    ratio = t.multiply(*(ring.atoms[n] ** (p - q) for n, p, q in zip(places, first, second, strict=True)))
    return (ratio, rational.normal(-b / a)) if region.is_nonzero(a) else None
