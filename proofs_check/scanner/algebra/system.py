"""Equations solved one after another, each for one atom, so that what follows from them reduces to zero.

An equation that would force a symbol to vanish without saying so, or that contradicts those before it, is refused.
So a system always has solutions, and they are as general as its equations allow. A factor that is divided out is
assumed not to be zero, and bases of powers and logarithms are taken with the signs that they have at one solution.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from proofs_check.scanner.algebra import atoms, chance
from proofs_check.scanner.algebra.growth import MAX_TESTED, bounded
from proofs_check.scanner.algebra.matrices import holds_matrix, is_matrix, transposed
from proofs_check.scanner.algebra.normal import rebuilt
from proofs_check.scanner.algebra.points import Point
from proofs_check.scanner.algebra.special import in_gammas
from symbolic import tree as t
from symbolic.algebra import powers, quotient, rational
from symbolic.algebra.quotient import TooLarge
from symbolic.tree import ZERO, Expr, Node

POINTS = 24
MAX_TERMS = 120
# Nodes in a tree after substitution, and in the argument of a function or operator, which is normalised at once.
MAX_TREE, MAX_ARGUMENT = 2_000, 300
MAX_INVERSIONS = 3
# A recursion inside a sum calls for its next date without end.
MAX_DEPTH = 60
_RATIONAL = (t.Add, t.Mul, t.Neg, t.Div)


class System:
    def __init__(self, seed: int = 0, solved: dict[Expr, Expr] | None = None, nonzero: tuple[Expr, ...] = ()) -> None:
        self.seed, self.solved, self.nonzero = seed, solved or {}, nonzero
        self._reduced: dict[Node, Any] = {}
        self._atoms, self._depth = frozenset(self.solved), 0
        self._points: list[Point] = []
        self._words = dict(_word_rules(self.solved))

    def reduce(self, node: Any) -> Any:
        """With each atom that was solved for replaced by its value."""
        if not (self._words and holds_matrix(node)) and atoms.parts_of(node).isdisjoint(self._atoms):
            return node
        if node not in self._reduced:
            # A value that turns out to hold its own atom is caught here.
            self._reduced[node] = None
            self._depth += 1
            try:
                self._reduced[node] = self._settled(self._inside(node)) if self._depth <= MAX_DEPTH else None
            finally:
                self._depth -= 1
        if (found := self._reduced[node]) is None:
            raise TooLarge
        return found

    def _settled(self, inner: Any) -> Any:
        """Taking an operator apart may have brought out atoms that are solved for."""
        if inner in self.solved:
            return self.reduce(self.solved[inner])
        for word, value in self._words.items() if atoms.is_operator(inner, atoms.WORD) else ():
            letters, n = inner.args, len(word)
            for at in range(len(letters) - n + 1):
                if letters[at : at + n] == word:
                    return self.reduce(rebuilt(t.Mul((*letters[:at], value, *letters[at + n :]))))
        is_arithmetic = isinstance(inner, _RATIONAL)
        return inner.map(self.reduce) if is_arithmetic else inner

    def _inside(self, node: Any) -> Any:
        if isinstance(node, t.Derivative):
            return node
        changed = node.map(self.reduce)
        if atoms.size(changed) > (MAX_TREE if isinstance(node, atoms.ARITHMETIC) else MAX_ARGUMENT):
            raise TooLarge
        return node if changed is node else rebuilt(changed)

    def points(self, expr: Expr) -> Iterator[Point]:
        """Solutions at which the expression is defined."""
        for n in range(POINTS):
            if n == len(self._points):
                self._points.append(Point(self.seed * POINTS + n, self.solved, self.reduce))
            if math.isfinite(self._points[n].value(expr)):
                yield self._points[n]

    def seems_zero(self, expr: Expr) -> bool:
        point = next(self.points(expr), None)
        return point is not None and point.value(expr) == 0

    def pins(self, expr: Expr) -> bool:
        """Whether the expression has the same value at every solution, as far as two of them show."""
        values = [point.value(expr) for point in islice(self.points(expr), 2)]
        return len(values) == 2 and math.isclose(*values)

    def proves(self, expr: Expr) -> list[Expr] | None:
        """If exact algebra reduces the expression to zero, what it took to be positive."""
        point = next(self.points(expr), None)
        if point is None or point.value(expr) != 0:
            return None
        reduced = in_gammas(self.reduce(expr))
        bounded(reduced, MAX_TESTED)
        if rational.is_zero(reduced):
            return []
        # The root of a square is either of two things, and one lucky point must not choose between them.
        if any(other.value(expr) for other in islice(self.points(expr), POINTS // 2) if other.is_typical):
            return None
        form = powers.NormalForm(lambda part: point.value(part) > 0)
        return list(form.positives) if powers.reduced(form.of(reduced)[0]) == ZERO else None

    def given(self, equation: Expr, preferred: Expr | None = None, depth: int = 2) -> System | None:
        """This system with `equation` = 0 as well; None if that cannot be added."""
        reduced = self.reduce(equation)
        bounded(reduced, MAX_TESTED // 10)
        found = _solution(reduced, preferred, reduced == equation)
        if found is None:
            return None
        atom, value, nonzero = found
        step = System(self.seed, {atom: value})
        solved, reopened = {atom: value}, []
        for old, meaning in self.solved.items():
            # An earlier atom that holds the new one changes with it, and may no longer be an atom of its own.
            key = step._inside(old)
            if key in solved or not isinstance(key, type(old)):
                reopened.append(t.Add((key, t.Neg(meaning))))
            else:
                solved[key] = meaning
        system: System | None = System(self.seed, solved, self.nonzero + nonzero)
        for earlier in reopened:
            if system and not system.seems_zero(earlier):
                system = system.given(earlier, None, depth - 1) if depth else None
        if system is None:
            return None
        point = next(system.points(equation), None)
        if point is None or point.value(equation) != 0 or any(point.value(part) == 0 for part in system.nonzero):
            return None
        return system


def _word_rules(solved: dict[Expr, Expr]) -> Iterator[tuple[tuple[Node, ...], Expr]]:
    """A word that is solved for is replaced inside longer ones too, and so is its transpose."""
    for word, value in solved.items():
        if atoms.name_of(word) == atoms.WORD:
            turned = transposed(word)
            if atoms.name_of(turned) == atoms.WORD and turned not in solved and turned not in atoms.parts_of(value):
                yield turned.children, transposed(value)
            yield word.children, value


@lru_cache(maxsize=1 << 13)
def _solution(
    equation: Expr, preferred: Expr | None, stated: bool, inversions: int = MAX_INVERSIONS
) -> tuple[Expr, Expr, tuple[Expr, ...]] | None:
    """An atom, its value where the equation holds, and what was divided by."""
    ring = rational.Ring(equation)
    top = ring.quotient(equation).numerator
    if top.is_constant() or len(top) > MAX_TERMS:
        return None
    *minor, main = sorted(
        (factor for factor, _ in quotient.factorise(top)[1]),
        key=lambda f: (len(f) > 1, len(quotient.support(f)), len(f)),
    )
    if (len(main) == 1 and not stated) or (minor and len(minor[-1]) == len(main) and not _is_sum(equation)):
        return None
    if (minor or not stated) and _cannot_vanish(main, ring):
        return None
    divided = tuple(ring.expr(factor) for factor in minor)
    present = [ring.atoms[i] for i in quotient.support(main)]
    # As in x² - a²: factors in the same symbols are rival roots, and neither may be chosen.
    if minor and len(minor[-1]) == len(main) > 1 and quotient.support(minor[-1]) == quotient.support(main):
        return None
    inside = (part for atom in present if not isinstance(atom, t.Derivative) for part in atom.children)
    nested, options = frozenset[Node]().union(*map(atoms.parts_of, inside)), []
    for atom in present:
        # An instance for a bound variable holds at each of its values, and so gives it none.
        if atom in nested or isinstance(atom, t.Const) or atoms.name_of(atom).startswith(atoms.BOUND):
            continue
        coefficients = quotient.in_powers_of(main, ring.index[atom])
        if all(part.is_zero() for part in coefficients[1:-1]):
            direct = len(coefficients) == 2 and not isinstance(atom, t.Pow | t.Root | t.Apply | t.Const)
            cost = (not direct, atom != preferred, _reluctance(atom), len(coefficients[-1]), -atoms.size(atom))
            options.append((cost, atom, coefficients))
    for cost, atom, coefficients in sorted(options, key=lambda option: option[0]):
        lead = ring.expr(coefficients[-1])
        value = -ring.expr(coefficients[0]) / lead
        if is_matrix(lead) or (not is_matrix(atom) and atom != preferred and is_matrix(value)):
            continue
        if is_matrix(atom) and _hides_matrix(value):
            continue
        nonzero = (*divided, *([] if isinstance(lead, t.Num) else [lead]))
        if not cost[0]:
            return atom, value, nonzero
        inner = _inverted(atom, value, len(coefficients) - 1) if inversions else None
        if inner is not None and (found := _solution(inner, None, stated, inversions - 1)):
            return found[0], found[1], nonzero + found[2]
    return None


def _hides_matrix(value: Expr) -> bool:
    """Whether a term of a matrix's value is a capital or a call that would pass for a number, and so commute."""
    terms = (term for term in (value.terms if isinstance(value, t.Add) else (value,)) if not is_matrix(term))
    symbols = (q for term in terms for q in atoms.quantities(term) if not is_matrix(q))
    symbols = (q for q in symbols if not (chance.sign_of(q) or atoms.name_of(q) in chance.INDICATORS))
    return any(atoms.in_role(q, atoms.ARGUMENT) or atoms.stem_of(atoms.name_of(q)).isupper() for q in symbols)


def _cannot_vanish(factor: quotient.Poly, ring: rational.Ring) -> bool:
    """Whether it is like 1 + r, which nobody means to be zero unless they say so."""
    terms = quotient.terms(factor)
    plain = all(isinstance(ring.atoms[i], t.Var) for i in quotient.support(factor))
    return plain and len({number > 0 for number in terms.values()}) == 1 and any(not any(term) for term in terms)


def _is_sum(equation: Expr) -> bool:
    """A product that is written as zero is a disjunction, and no factor of it may be chosen."""
    return not (isinstance(equation, t.Add) and ZERO in equation.terms) and not isinstance(equation, t.Mul | t.Neg)


def _reluctance(atom: Expr) -> int:
    """Parameters are solved for last, as they sit in exponents, and dates never if it can be helped."""
    if not isinstance(atom, t.Var):
        return 0 if atoms.is_symbol(atom) or isinstance(atom, t.Derivative) else 1
    return 4 if atom.name in tuple("tijT") else 3 if atom.name.startswith("\\") else 2


def _inverted(atom: Expr, value: Expr, degree: int) -> Expr | None:
    """An equation for what is inside the atom, given atom^degree = value."""
    if value == ZERO:
        return None
    if degree > 1:
        return atom - t.Root(value, degree)
    match atom:
        case t.Pow(base, exponent) if not isinstance(base, t.Num):
            return base - t.Pow(value, 1 / exponent)
        case t.Root(arg, index):
            return arg - value**index
        case t.Apply("ln" | "exp" as name, (arg,)):
            return arg - t.apply("exp" if name == "ln" else "ln", value)
    return None
