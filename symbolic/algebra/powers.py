"""A normal form under the laws of powers, exp and ln.

For b > 0, b^a = exp(a ln b). The logarithm of a positive product is the sum of the logarithms of its irreducible
factors, each taken with its sign, and of primes. Exponents are written in a common basis over the rationals, which
holds those logarithms. What is left is a rational function of atoms exp(B), ln f, roots, (-1)^n, sin B, cos B and
Phi(u), between which the only relations are as a rule those that `reduced` applies. So an identity comes out as zero.

    NormalForm(is_positive).of(*nodes)   the nodes with their atoms replaced, all in one basis
    is_zero(expr, is_positive)           whether an expression vanishes under the laws

Every node must be defined at the points in question, and `is_positive` may say True only of what is positive at all
of them. Each result then is defined and equal to its input there. A power whose base is not shown positive stays.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import factorial, prod
from typing import Any, TypeGuard

from flint import fmpz

from symbolic import tree
from symbolic.algebra import angles, quotient, rational
from symbolic.algebra.lattice import Lattice, Refined, leading_sign
from symbolic.algebra.quotient import Quotient, TooLarge
from symbolic.tree import ONE, PI, ZERO, Apply, Const, Div, Expr, Node, Num, Pow, Root, apply

MAX_REFINEMENTS = 24
MAX_EXPONENT_STEPS = 200
MAX_ANGLE_STEPS = 24
# Other fractional powers, such as x^0.36, would give polynomials of high degree, so they are left as exponentials.
ROOT_INDEX = 12
MULTIPLES = (0, 1, -1, 2, -2, 3, -3)
MAX_SHIFT = 24
MAX_FACTORED_BITS = 64

MINUS_ONE = Num(Fraction(-1))
# Every child of these is defined where they are. Under a binder or a guard that need not be so.
TRANSPARENT = (
    *(tree.Add, tree.Neg, tree.Mul, Div, Pow, Root, Apply, tree.Call),
    *(tree.Compare, tree.Approx, tree.And, tree.Or, tree.Not, tree.Iff, tree.IsInteger),
)


def is_zero(expr: Expr, is_positive: Callable[[Expr], bool]) -> bool:
    return reduced(NormalForm(is_positive).of(expr)[0]) == ZERO


@lru_cache(maxsize=1 << 12)
def reduced(expr: Expr) -> Expr:
    """The rational normal form, with root(f, n)^n = f, cos^2 = 1 - sin^2 and ((-1)^n)^2 = 1 applied."""
    expr = rational.normal(expr)
    while (lower := _lowered(expr)) is not None:
        expr = rational.normal(lower)
    return expr


def _relation(atom: Expr) -> tuple[int, Expr] | None:
    match atom:
        case Root(arg, index):
            return index, arg
        case Apply("exp", (tree.Mul((Num(share), Apply("ln", (base,)))),)) if share.denominator > 1:
            return share.denominator, base**share.numerator
        case Apply("cos", args):
            return 2, 1 - Apply("sin", args) ** 2
        case Pow(base, _) if base == MINUS_ONE:
            return 2, ONE
    return None


def _lowered(expr: Expr) -> Expr | None:
    """The expression with one atom's high powers replaced, if it has any."""
    related = [(atom, rule) for atom in rational.ordered(rational.atoms(expr)) if (rule := _relation(atom))]
    if not related:
        return None
    ring = rational.Ring(expr)
    value = ring.quotient(expr)
    for atom, (degree, replacement) in related:
        above, below = (quotient.in_powers_of(p, ring.index[atom]) for p in (value.numerator, value.denominator))
        if max(len(above), len(below)) > degree:
            numerator, denominator = (
                tree.add(*(ring.expr(c) * replacement ** (k // degree) * atom ** (k % degree) for k, c in enumerate(p)))
                for p in (above, below)
            )
            return numerator / denominator
    return None


class NormalForm:
    """`positives` lists what the logarithms of the last result are taken of."""

    def __init__(self, is_positive: Callable[[Expr], bool]) -> None:
        self._is_positive = is_positive
        self._signs: dict[Expr, int] = {}
        self._exponent_divisions: dict[Expr, int] = {}
        self._angle_divisions: dict[Expr, int] = {}

    def of(self, *nodes: Node) -> list[Any]:
        for _ in range(MAX_REFINEMENTS):
            self.positives: list[Expr] = []
            self._exponents = Lattice(ONE, self._exponent_divisions, MAX_EXPONENT_STEPS)
            self._angles = Lattice(PI, self._angle_divisions, MAX_ANGLE_STEPS)
            self._integers = Lattice(ONE, {}, 1)
            self._fractions: dict[Expr, list[Fraction]] = {}
            self._gammas: list[Expr] = []
            self._done: dict[Node, Node] = {}
            try:
                return [self._visit(node) for node in nodes]
            except Refined:
                continue
        raise TooLarge

    def _visit(self, node: Any) -> Any:
        if node not in self._done:
            self._done[node] = self._rewrite(node)
        return self._done[node]

    def _rewrite(self, node: Node) -> Node:
        if node == tree.E:
            return self._exp(ONE)
        if not isinstance(node, TRANSPARENT) or Const("inf") in node.children:
            return node
        match inner := node.map(self._visit):
            case Pow(base, exponent) if rational.integer_exponent(inner) is None:
                return self._power(node.parts()[0], base, exponent)
            case Root(arg, index):
                return self._root(node.parts()[0], arg, index)
            case Apply(function, args):
                return self._apply(function, tuple(map(reduced, args)))
            case tree.Call():
                return inner.map(reduced)
        return inner

    def _power(self, written: Expr, base: Expr, exponent: Expr) -> Expr:
        base = reduced(base)
        if base == ZERO:
            return ZERO if not tree.is_integer(exponent) or self._is_positive(exponent) else Pow(ZERO, exponent)
        if self._sign_of_base(written, base, 1):
            return self._exp(exponent * self._ln(base))
        if self._sign_of_base(written, base, -1):
            return self._parity(exponent) * self._exp(exponent * self._ln(-base))
        return Pow(base, exponent)

    def _parity(self, exponent: Expr) -> Expr:
        """(-1)^exponent. As a negative base has this exponent, its value is an integer, like those of the basis."""
        if tree.is_integer(exponent):
            return _alternating(exponent)
        coordinates = self._integers.coordinates(reduced(exponent))
        if any(q.denominator > 1 for q in coordinates.values()):
            return Pow(MINUS_ONE, exponent)
        return tree.multiply(*(Pow(MINUS_ONE, element) for element, q in coordinates.items() if q % 2))

    def _root(self, written: Expr, arg: Expr, index: int) -> Expr:
        arg = reduced(arg)
        if arg == ZERO:
            return ZERO
        for sign in (1, -1) if index % 2 else (1,):
            if self._sign_of_base(written, arg, sign):
                return sign * self._exp(self._ln(sign * arg) / index)
        return Root(arg, index)

    def _sign_of_base(self, written: Expr, base: Expr, sign: int) -> bool:
        constant, parts = rational.factors(base)
        if found := prod(self._sign(part) ** abs(power) for part, power in parts):
            return found * constant * sign > 0
        return self._is_positive(sign * written)

    def _sign(self, factor: Expr) -> int:
        """1 or -1 if it is shown, else 0."""
        if factor not in self._signs:
            surely = factor == PI or (isinstance(factor, Apply) and factor.function in ("exp", "Phi"))
            self._signs[factor] = 1 if surely or self._is_positive(factor) else -int(self._is_positive(-factor))
        return self._signs[factor]

    def _apply(self, function: str, args: tuple[Expr, ...]) -> Expr:
        arg = args[0]
        match function:
            case "exp":
                return self._exp(arg)
            case "ln":
                return self._ln(arg)
            case "log":
                return Div(self._ln(args[1]), self._ln(arg))
            case "sinh" | "cosh" | "tanh":
                square = self._exp(2 * arg) if function == "tanh" else self._exp(arg) ** 2
                above = square + 1 if function == "cosh" else square - 1
                return above / (square + 1 if function == "tanh" else 2 * self._exp(arg))
            case "sin" | "cos" | "tan":
                cosine, sine = angles.cosine_and_sine(arg, self._angles)
                return sine if function == "sin" else cosine if function == "cos" else Div(sine, cosine)
            case "phi":
                return self._exp(-(arg**2) / 2 - self._ln(2 * PI) / 2)
            case "Phi" | "arctan" | "arcsin" | "arccos":
                return _by_symmetry(function, arg)
            case "Gamma" | "factorial":
                return self._gamma(arg if function == "Gamma" else rational.normal(arg + 1))
        return Apply(function, args)

    def _gamma(self, arg: Expr) -> Expr:
        """Gamma(z + 1) = z Gamma(z), used between arguments at which Gamma is defined."""
        if isinstance(arg, Num) and tree.is_integer(arg) and 0 < arg.value <= MAX_SHIFT:
            return tree.as_expr(factorial(int(arg.value) - 1))
        for known in self._gammas:
            gap = rational.normal(arg - known)
            if isinstance(gap, Num) and tree.is_integer(gap) and abs(shift := int(gap.value)) <= MAX_SHIFT:
                up = tree.multiply(*(known + k for k in range(shift)))
                return apply("Gamma", known) * up / tree.multiply(*(arg + k for k in range(-shift)))
        self._gammas.append(arg)
        return apply("Gamma", arg)

    def _exp(self, exponent: Expr) -> Expr:
        exponent = reduced(exponent)
        coordinates = self._exponents.coordinates(exponent)
        result: Expr = ONE
        for element, power in coordinates.items():
            if _is_logarithm(element) and ROOT_INDEX % power.denominator:
                for share, count in self._shares(element, power):
                    coordinates[element] -= count * share
                    result *= apply("exp", rational.normal(share * element)) ** count
        steps = self._exponents.steps(coordinates)
        if steps is None:
            return apply("exp", exponent)
        for element, divisions, count in steps:
            if _is_logarithm(element):
                whole, rest = divmod(abs(count), divisions)
                factor = element.args[0] ** whole * Root(element.args[0], divisions) ** rest
            else:
                factor = apply("exp", rational.normal(element / divisions)) ** abs(count)
            result = result * factor if count > 0 else result / factor
        return result

    def _shares(self, logarithm: Expr, power: Fraction) -> list[tuple[Fraction, int]]:
        """Small multiples of the fractions met so far with this base, or a new one, that leave only roots to take."""
        known = self._fractions.setdefault(logarithm, [])
        for index, counts in product((1, ROOT_INDEX), product(MULTIPLES, repeat=min(len(known), 3))):
            shares = list(zip(known, counts, strict=False))
            if index % (power - sum(share * count for share, count in shares)).denominator == 0:
                return shares
        known.append(power % 1)
        return [(known[-1], 1)]

    def _ln(self, positive: Expr) -> Expr:
        constant, parts = rational.factors(reduced(positive))
        if not constant:
            raise TooLarge
        sign = 1 if constant > 0 else -1
        terms = [self._ln_of_integer(abs(constant.numerator)), -self._ln_of_integer(constant.denominator)]
        odd = []
        for part, power in parts:
            if known := self._sign(part):
                sign *= known ** abs(power)
                terms.append(power * self._ln_of_factor(known * part))
            elif power % 2:
                odd.append((part, power))
            else:
                terms.append(power // 2 * self._ln_of_factor(part**2))
        if len(odd) == 1:
            # The whole is positive, which settles the sign of its one other factor.
            part, power = odd[0]
            self._signs[part] = sign
            terms.append(power * self._ln_of_factor(sign * part))
        elif odd:
            flip = 1 if odd[0][1] > 0 else -1
            terms.append(flip * self._ln_of_factor(tree.multiply(sign, *(p ** (flip * n) for p, n in odd))))
        return tree.add(*terms)

    def _ln_of_integer(self, number: int) -> Expr:
        primes = fmpz(number).factor() if number.bit_length() <= MAX_FACTORED_BITS else [(number, 1)]
        return tree.add(*(int(power) * self._ln_of_factor(tree.as_expr(int(prime))) for prime, power in primes))

    def _ln_of_factor(self, factor: Expr) -> Expr:
        match factor := rational.normal(factor):
            case Apply("exp", (exponent,)):
                return exponent
            case Root(arg, index):
                return self._ln(arg) / index
        if factor not in self.positives:
            self.positives.append(factor)
        self._exponents.include(apply("ln", factor))
        return apply("ln", factor)


def _is_logarithm(element: Expr) -> TypeGuard[Apply]:
    return isinstance(element, Apply) and element.function == "ln"


def _alternating(exponent: Expr) -> Expr:
    """(-1)^exponent, for an integer polynomial in integers. As n^2 and n have one parity, degrees do not count."""
    ring = rational.Ring(exponent)
    value: Quotient = ring.quotient(exponent)
    terms = quotient.terms(value.numerator)
    if not all(map(tree.is_integer, ring.atoms)) or not value.denominator.is_one():
        return Pow(MINUS_ONE, exponent)
    odd = [monomial for monomial, coefficient in terms.items() if coefficient % 2]
    parities = (tree.multiply(*(ring.atoms[i] for i, degree in enumerate(m) if degree)) for m in odd)
    return tree.multiply(*(MINUS_ONE if parity == ONE else Pow(MINUS_ONE, parity) for parity in parities))


# Each function's value at 0, about which it is odd, and at 1 where that is known.
_CENTRES: dict[str, Expr] = {"Phi": Num(Fraction(1, 2)), "arctan": ZERO, "arcsin": ZERO, "arccos": PI / 2}
_AT_ONE: dict[str, Expr] = {"arctan": PI / 4, "arcsin": PI / 2, "arccos": ZERO}


def _by_symmetry(function: str, arg: Expr) -> Expr:
    if arg == ZERO:
        return _CENTRES[function]
    if leading_sign(arg) < 0:
        return 2 * _CENTRES[function] - _by_symmetry(function, rational.normal(-arg))
    return _AT_ONE[function] if arg == ONE and function in _AT_ONE else apply(function, arg)
