"""Exact irrational numbers, so that ties can be decided.

A form is a sum of rational multiples of products of positive atoms to rational powers. Only true laws of powers and
logarithms build it, so a form whose terms cancel is 0. What is left is 0 if each algebraic coefficient is, and
Liouville's inequality decides that: a nonzero algebraic number of degree D and height h is at least 2^(-D h).
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import lcm, prod
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq, fmpz, fmpz_poly

from numeric.kernel import scalars
from numeric.kernel.arithmetic import ONE, ZERO, Arithmetic
from numeric.kernel.scalars import BALL_FUNCTIONS, MAX_BITS, NOUGHT, Real, Signs, Unknown, Value, ball, sign, signs

_MAX_PRODUCTS = 2000
_MAX_DEGREE = 200


@dataclass(frozen=True)
class Algebraic:
    """The only root in [lower, upper] of the polynomial with these integer coefficients, lowest power first."""

    coefficients: tuple[int, ...]
    lower: Fraction
    upper: Fraction


@lru_cache(maxsize=256)
def _isolated(number: Algebraic, bits: int) -> arb:
    if not 1 < len(number.coefficients) <= _MAX_DEGREE:
        raise Unknown("a polynomial's degree is out of range")
    lower, upper = scalars.rational(number.lower), scalars.rational(number.upper)
    with ctx.workprec(bits):
        real = [root.real for root, _ in fmpz_poly(list(number.coefficients)).complex_roots() if root.imag.is_zero()]
        inside = [root for root in real if not (root < lower or root > upper)]
        if len(inside) != 1 or not lower <= inside[0] <= upper:
            raise Unknown("an interval does not isolate one root")
    return inside[0]


def root_ball(number: Algebraic) -> arb:
    return _isolated(number, ctx.prec)


class Atom(NamedTuple):
    """The absolute value of: an `integer`; a `root`; `pi`; a `sum`; `ln` of an atom; or a function of a form."""

    kind: str
    of: Any = None


Monomial = frozenset[tuple[Atom, fmpq]]
_UNIT: Monomial = frozenset()


@lru_cache(maxsize=4096)
def _signed_ball(atom: Atom, bits: int) -> arb:
    match atom.kind:
        case "integer" | "sum":
            return ball(atom.of)
        case "root":
            return root_ball(atom.of)
        case "pi":
            return arb.pi()
        case "ln":
            return abs(_signed_ball(atom.of, bits)).log()
    return BALL_FUNCTIONS[atom.kind](ball(atom.of))


def _monomial_ball(monomial: Monomial) -> arb:
    return prod((abs(_signed_ball(atom, ctx.prec)) ** arb(exponent) for atom, exponent in monomial), start=arb(1))


def atom_sign(atom: Atom) -> int:
    return sign(_signed_ball(atom, ctx.prec))


def _total(terms: Iterable[tuple[Iterable[tuple[Atom, fmpq]], fmpq]]) -> Value:
    """The sum of products of powers, with like ones gathered and whole powers of integers multiplied out."""
    gathered: dict[Monomial, fmpq] = defaultdict(fmpq)
    for powers, coefficient in terms:
        exponents: dict[Atom, fmpq] = defaultdict(fmpq)
        for atom, exponent in powers:
            exponents[atom] += exponent
        for atom in exponents:
            if atom.kind == "integer" and (whole := exponents[atom].floor()):
                if abs(whole) * atom.of.bit_length() + coefficient.height_bits() > MAX_BITS:
                    raise Unknown("an exact number is too large")
                coefficient *= fmpq(atom.of) ** int(whole)
                exponents[atom] -= whole
        gathered[frozenset(pair for pair in exponents.items() if pair[1])] += coefficient
    kept = {monomial: coefficient for monomial, coefficient in gathered.items() if coefficient}
    return Form(kept) if kept.keys() - {_UNIT} else kept.get(_UNIT, ZERO)


def _signed(atom: Atom) -> Value:
    return _total([([(atom, ONE)], fmpq(atom_sign(atom)))])


def _integer_powers(number: fmpq) -> list[tuple[Atom, fmpq]]:
    """A positive rational as powers of small primes and of whatever they leave."""
    return [
        (Atom("integer", factor), fmpq(side * int(times)))
        for part, side in ((number.p, 1), (number.q, -1))
        for factor, times in (fmpz(part).factor_smooth(15) if part.bit_length() < 512 else [(part, 1)])
    ]


def _terms(x: Value) -> dict[Monomial, fmpq]:
    return x.terms if isinstance(x, Form) else {_UNIT: fmpq(x)}


class Form(Real):
    varies = False

    def __init__(self, terms: dict[Monomial, fmpq]) -> None:
        self.terms = terms
        self._hash = hash(frozenset(terms.items()))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.terms == other.terms

    def __add__(self, other: Value) -> Value:
        if scalars.varies(other):
            return other + self
        if isinstance(other, arb):
            return self.ball() + other
        return _total([*self.terms.items(), *_terms(other).items()])

    def __mul__(self, other: Value) -> Value:
        if scalars.varies(other):
            return other * self
        if isinstance(other, arb) or len(self.terms) * len(_terms(other)) > _MAX_PRODUCTS:
            return self.ball() * ball(other)
        return _total(([*m, *n], a * b) for m, a in self.terms.items() for n, b in _terms(other).items())

    def ball(self) -> arb:
        return sum((_monomial_ball(monomial) * coefficient for monomial, coefficient in self.terms.items()), arb(0))

    def signs(self) -> Signs:
        possible = signs(self.ball())
        return NOUGHT if len(possible) > 1 and _vanishes(self) else possible

    def _powers(self) -> list[tuple[Atom, fmpq]]:
        """This positive number as a product. A sum is divided by its largest term, so that multiples share an atom."""
        monomial, coefficient = max(self.terms.items(), key=lambda term: (_monomial_ball(term[0]) * term[1]).mid())
        if coefficient <= 0:
            raise Unknown("a base is not positive")
        rest = self * _total([([(atom, -exponent) for atom, exponent in monomial], 1 / coefficient)])
        if isinstance(rest, arb):
            raise Unknown("an exact number is too large")
        tail = [(Atom("sum", rest), ONE)] if isinstance(rest, Form) else _integer_powers(rest)
        return [*_integer_powers(coefficient), *monomial, *tail]

    def power(self, exponent: Value) -> Value:
        if not isinstance(exponent, fmpq):
            return EXACT.exp(exponent * self.apply("ln"))
        return _total([([(atom, own * exponent) for atom, own in self._powers()], ONE)])

    def apply(self, name: str) -> Value:
        if name == "ln":
            logs = ((a.of if a.kind == "exp" else _signed(Atom("ln", a))) * times for a, times in self._powers())
            return sum(logs, ZERO)
        if name == "exp":
            return _total([([_exponential(*term) for term in self.terms.items()], ONE)])
        if name in ("sin", "cos") and self.terms.keys() == _PI.terms.keys():
            (turns,) = self.terms.values()
            known = arb.sin_pi_fmpq(turns) if name == "sin" else arb.cos_pi_fmpq(turns)
            if known.is_exact():
                return scalars.dyadic(known)
        # The lower tail keeps its digits, however far out.
        if name == "Phi" and signs(self) == scalars.POSITIVE:
            return 1 - EXACT.basic(name, -self)
        return _signed(Atom(name, self))


def _exponential(monomial: Monomial, coefficient: fmpq) -> tuple[Atom, fmpq]:
    if len(monomial) == 1:
        ((atom, exponent),) = monomial
        if atom.kind == "ln" and exponent == 1:
            return atom.of, coefficient * atom_sign(atom)
    return Atom("exp", _total([(monomial, ONE)])), coefficient


def _is_algebraic(atom: Atom) -> bool:
    if atom.kind == "sum":
        return all(_is_algebraic(inner) for monomial in atom.of.terms for inner, _ in monomial)
    return atom.kind in ("integer", "root")


def _height(terms: dict[Monomial, fmpq], indices: dict[Atom, int]) -> fmpq:
    """A bound in bits on the absolute Weil height. Notes in `indices` which root of each atom is taken."""
    height = fmpq(len(terms).bit_length())
    for monomial, coefficient in terms.items():
        height += coefficient.height_bits()
        for atom, exponent in monomial:
            indices[atom] = lcm(indices.get(atom, 1), int(exponent.q))
            if atom.kind == "sum":
                height += abs(exponent) * _height(atom.of.terms, indices)
            else:
                size = atom.of if atom.kind == "integer" else sum(map(abs, atom.of.coefficients))
                height += abs(exponent) * size.bit_length()
    return height


def _algebraic_zero(terms: dict[Monomial, fmpq]) -> bool:
    indices: dict[Atom, int] = {}
    height = _height(terms, indices)
    degree = prod(n * (len(atom.of.coefficients) - 1 if atom.kind == "root" else 1) for atom, n in indices.items())
    bits = int((degree * height).ceil())
    if bits > MAX_BITS:
        return False
    with ctx.workprec(bits + int(height.ceil()) + 64):
        return bool(abs(Form(terms).ball()) < arb(2) ** -bits)


def _vanishes(x: Value, rounds: int = 12) -> bool:
    """Whether the number can be shown to be 0."""
    if not isinstance(x, Form) or not rounds:
        return bool(isinstance(x, fmpq) and x == 0)
    groups: dict[Monomial, dict[Monomial, fmpq]] = defaultdict(dict)
    for monomial, coefficient in x.terms.items():
        algebraic = frozenset(pair for pair in monomial if _is_algebraic(pair[0]))
        groups[monomial - algebraic][algebraic] = coefficient
    if all(map(_algebraic_zero, groups.values())):
        return True
    whole = [atom for monomial in x.terms for atom, exponent in monomial if atom.kind == "sum" and exponent.floor()]
    if not whole:
        return False
    # Clear one sum from the denominators, and multiply out its whole powers.
    atom = max(whole, key=lambda candidate: _signed_ball(candidate, ctx.prec).mid())
    floors = {monomial: int(dict(monomial).get(atom, ZERO).floor()) for monomial in x.terms}
    least = min(floors.values())
    cleared = (
        _total([([*monomial, (atom, fmpq(-n))], x.terms[monomial])]) * EXACT.integer_power(atom.of, n - least)
        for monomial, n in floors.items()
    )
    return _vanishes(sum(cleared, ZERO), rounds - 1)


def root_form(number: Algebraic) -> Value:
    return _signed(Atom("root", number))


_PI = Form({frozenset([(Atom("pi"), ONE)]): ONE})
EXACT = Arithmetic(lambda number: Form({_UNIT: number}), lambda: _PI)
