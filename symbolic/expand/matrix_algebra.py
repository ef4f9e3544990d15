"""Expressions in matrices of unspecified size, as polynomials in letters that do not commute.

An inverse is a new letter Z with the relations Z M = M Z = 1. A trace, a determinant or a 1 × 1 product is a number,
and becomes a variable that is named for its normal form. Equal names stand for equal numbers, but not conversely.
"""

from __future__ import annotations

import re
from functools import reduce
from typing import NamedTuple

from symbolic import tree as t
from symbolic.algebra import rational, words
from symbolic.algebra.words import Polynomial, Word
from symbolic.domain import side_conditions, unguarded
from symbolic.expand.errors import ExpansionError
from symbolic.expand.expander import Expander
from symbolic.expand.matrices import MAX_POWER, NO_SIZE
from symbolic.latex.printer import latex, name_latex
from symbolic.scope import Scope
from symbolic.tree import ONE, ZERO, Expr, Node, Statement, Var


class BeyondTheAlgebra(Exception):
    """The form has a meaning at each size, but none here."""


class Letter(NamedTuple):
    is_inverse: bool
    name: str
    turned: bool
    rows: Expr
    columns: Expr


class Sum(NamedTuple):
    """A matrix. A multiple of the identity has no size until it meets another."""

    terms: Polynomial
    rows: Expr | None
    columns: Expr | None


Value = Sum | Expr


class MatrixAlgebra:
    """With `generic`, it also divides by scalars that nothing is assumed of.

    What then reduces to zero is zero for almost all their values, and so by continuity wherever it is defined.
    """

    def __init__(self, scope: Scope, generic: bool = False) -> None:
        self.scope, self.expander = scope, Expander(scope)
        # What must hold for the values so far to be defined, and what is known of the numbers named so far.
        self.needed: list[Statement] = []
        self.facts: list[Statement] = []
        self._inverted: dict[str, Sum] = {}
        self._tied: set[Var] = set()
        self._rewriter = words.Rewriter(lambda letter: letter[:3], lambda c: generic and not self._is_tied(c))

    def _is_tied(self, coefficient: Expr) -> bool:
        return not self._tied.isdisjoint(t.free_variables(coefficient)) or not t.free_variables(coefficient)

    def holds_matrices(self, node: Node) -> bool:
        return any(isinstance(part, t.AnyMatrix | t.Identity) for part in self.scope.parts_used(node))

    def assume_zero(self, zero: Sum) -> None:
        self._tied.update(t.variables_of(*zero.terms.values()))
        if any(letter.is_inverse for word in zero.terms for letter in word):
            self._tied.update(t.variables_of(*(c for m in self._inverted.values() for c in m.terms.values())))
        self._relate(zero.terms)

    def _relate(self, zero: Polynomial) -> None:
        self._rewriter.relate(zero)
        self._rewriter.relate(_turned(zero))

    def value(self, node: Expr) -> Value:
        if not self.holds_matrices(node):
            return self._scalar(node)
        match node:
            case Var(name):
                return self.value(self.scope.definitions[name].body)
            case t.AnyMatrix(name, rows, columns):
                shape = rational.normal(rows), rational.normal(columns)
                return self._settled(Sum({(Letter(False, name_latex(name), False, *shape),): ONE}, *shape))
            case t.Identity(_, size):
                size = size and rational.normal(size)
                return Sum({(): ONE}, size, size)
            case t.Add(terms):
                return reduce(self.add, map(self.value, terms))
            case t.Neg(arg):
                return self.multiply(-ONE, self.value(arg))
            case t.Mul(factors):
                return reduce(self.multiply, map(self.value, factors))
            case t.Div(top, bottom):
                return self.multiply(self._checked(t.Div(ONE, self.number(bottom))), self.value(top))
            case t.Pow(base, exponent) if isinstance(matrix := self.value(base), Sum):
                return self._power(matrix, exponent)
            case t.Apply("transpose", (arg,)):
                return transposed(matrix) if isinstance(matrix := self.value(arg), Sum) else matrix
            case t.Apply("abs", (arg,)) if isinstance(self.value(arg), Sum):
                raise ExpansionError(r"bars around a matrix of any size may be a determinant or a norm; write `\det`")
            case t.Apply("tr" | "det" as name, (arg,)) if isinstance(matrix := self.value(arg), Sum):
                return self.trace(matrix) if name == "tr" else self.determinant(matrix)
            case t.Apply("tr" | "det", (arg,)):
                return self.number(arg)
            case t.Pow() | t.Root() | t.Apply() if getattr(node, "function", "") != "sign":
                return self._checked(node.map(self.number))
        raise BeyondTheAlgebra

    def number(self, node: Expr) -> Expr:
        if isinstance(found := self.value(node), Sum):
            raise ExpansionError("a matrix stands where a number is needed")
        return found

    def _scalar(self, node: Expr) -> Expr:
        if isinstance(expanded := self.expander(node), t.Matrix) or t.is_random(expanded):
            raise BeyondTheAlgebra
        return self._checked(expanded)

    def _checked(self, number: Expr) -> Expr:
        self.needed += [t.Defined(number)] if side_conditions(number) else []
        return unguarded(number)

    def add(self, left: Value, right: Value) -> Value:
        if not isinstance(left, Sum) and not isinstance(right, Sum):
            return left + right
        if not isinstance(left, Sum) or not isinstance(right, Sum):
            raise ExpansionError("a number cannot be added to a matrix, or set equal to one; multiply it by `I`")
        for first, second in ((left, right), (right, left)):
            if first[1:] == second[1:] or (first.rows is None and second.rows == second.columns):
                return second._replace(terms=words.total([*left.terms.items(), *right.terms.items()]))
        raise ExpansionError(f"the sizes do not fit: {_size(left)} beside {_size(right)}")

    def multiply(self, left: Value, right: Value) -> Value:
        if not isinstance(left, Sum):
            return (
                right._replace(terms=words.product({(): left}, right.terms)) if isinstance(right, Sum) else left * right
            )
        if not isinstance(right, Sum):
            return self.multiply(right, left)
        if None not in (left.columns, right.rows) and left.columns != right.rows:
            raise ExpansionError(f"the sizes do not fit: {_size(left)} cannot multiply {_size(right)}")
        shape = left.rows or right.rows, right.columns or left.columns
        return self._settled(Sum(words.product(left.terms, right.terms), *shape))

    def _settled(self, matrix: Sum) -> Value:
        return self.trace(matrix) if matrix.rows == matrix.columns == ONE else matrix

    def _power(self, matrix: Sum, exponent: Expr) -> Value:
        if matrix.rows is not None:
            _require_square(matrix)
        if not (isinstance(exponent, t.Num) and t.is_integer(exponent) and abs(exponent.value) <= MAX_POWER):
            raise BeyondTheAlgebra
        if not exponent.value:
            return matrix._replace(terms={(): ONE})
        factor: Value = matrix if exponent.value > 0 else self.inverse(matrix)
        return reduce(self.multiply, [factor] * abs(int(exponent.value)))

    def inverse(self, matrix: Sum) -> Sum:
        if matrix.rows is None or matrix.columns is None or matrix.terms.keys() <= {()}:
            return matrix._replace(terms={(): self._checked(t.Div(ONE, matrix.terms.get((), ZERO)))})
        self.needed.append(t.compare(self.determinant(matrix), "!="))
        shown = _shown(matrix.terms)
        name = f"{shown}^{{-1}}" if re.fullmatch(r"\\?[A-Za-z]+(_\w)?", shown) else f"({shown})^{{-1}}"
        letter = Letter(True, name, False, matrix.rows, matrix.columns)
        inverse: Polynomial = {(letter,): ONE}
        if letter.name not in self._inverted:
            self._inverted[letter.name] = matrix
            for unit in (words.product(inverse, matrix.terms), words.product(matrix.terms, inverse)):
                self._relate(words.difference(unit, {(): ONE}))
        return matrix._replace(terms=inverse)

    def reduced(self, terms: Polynomial) -> Polynomial:
        """In normal form, with the 1 × 1 products inside each word taken out as numbers."""
        terms = self._rewriter.reduced(terms)
        pulled = [self._without_numbers(word, coefficient) for word, coefficient in terms.items()]
        return terms if [word for word, _ in pulled] == list(terms) else self.reduced(words.total(pulled))

    def _without_numbers(self, word: Word, coefficient: Expr) -> tuple[Word, Expr]:
        starts = [at for at, letter in enumerate(word) if letter.rows == ONE]
        ends = [at + 1 for at, letter in enumerate(word) if letter.columns == ONE and starts and at >= starts[0]]
        if not ends or ends[0] - starts[0] == len(word):
            return word, coefficient
        return word[: starts[0]] + word[ends[0] :], coefficient * self._trace(word[starts[0] : ends[0]], ONE)

    def is_zero(self, matrix: Value) -> bool:
        """It is, also if its product with a matrix that has an inverse is."""
        if not isinstance(matrix, Sum):
            return rational.is_zero(matrix)
        factors = self._inverted.values()
        products = [words.product(m.terms, matrix.terms) for m in factors if m.columns == matrix.rows]
        products += [words.product(matrix.terms, m.terms) for m in factors if m.rows == matrix.columns]
        return any(not self.reduced(terms) for terms in (matrix.terms, *products))

    def trace(self, matrix: Sum) -> Expr:
        size = _require_square(matrix)
        return t.add(*(c * self._trace(word, size) for word, c in self.reduced(matrix.terms).items()))

    def _trace(self, word: Word, size: Expr) -> Expr:
        """Of a reduced word. It is that of the least word that turning and transposing lead to."""
        if not word:
            return size
        turns = [form[at:] + form[:at] for form in (word, *_turned({word: ONE})) for at in range(len(word))]
        for turn in sorted(turns, key=self._rewriter.key):
            terms = self._rewriter.reduced({turn: ONE})
            if all(self._rewriter.key(other) < self._rewriter.key(word) for other in terms):
                return t.add(*(c * self._trace(other, turn[0].rows) for other, c in terms.items()))
        as_product = min((turn for turn in turns if turn[0].rows == ONE), key=self._rewriter.key, default=None)
        shown = _shown({as_product or word: ONE})
        trace = self._named(f"({shown})" if as_product else rf"\operatorname{{tr}}({shown})")
        self.facts += [t.compare(trace, ">=")] if any(map(_is_gram, turns)) else []
        return trace

    def determinant(self, matrix: Sum) -> Expr:
        size, terms = _require_square(matrix), matrix.terms
        if len(terms) == 1:
            [(word, scale)] = terms.items()
            if scale != ONE:
                return t.Pow(scale, size) * self.determinant(matrix._replace(terms={word: ONE}))
            cuts = [at for at, letter in enumerate(word) if at and letter.rows == size]
            if cuts:
                parts = (matrix._replace(terms={part: ONE}) for part in (word[: cuts[0]], word[cuts[0] :]))
                return t.multiply(*map(self.determinant, parts))
            if len(word) == 1 and word[0].is_inverse:
                return 1 / self.determinant(self._inverted[word[0].name])
        if terms in ({}, {(): ONE}):
            return ONE if terms else ZERO
        return self._named(rf"\det({min(_shown(terms), _shown(_turned(terms)), key=lambda text: (len(text), text))})")

    def norm(self, matrix: Sum) -> Expr:
        """A number that is zero just where the matrix is."""
        terms = self.reduced(matrix.terms)
        norm = self._named(rf"\lVert {_shown(terms)} \rVert")
        self.facts.append(t.Implies(t.all_of(t.compare(c, "=") for c in terms.values()), t.compare(norm, "=")))
        return norm

    def semidefinite(self, matrix: Sum) -> Statement:
        """That a symmetric matrix is positive semidefinite, as a projection is, and a sum of products B'B."""
        square = words.product(_turned(matrix.terms), matrix.terms)
        if self.is_zero(matrix._replace(terms=words.difference(square, matrix.terms))):
            return t.TRUE
        said = t.compare(self._named(rf"\lambda_{{\min}}({_shown(matrix.terms)})"), ">=")
        if all(map(_is_gram, matrix.terms)):
            self.facts.append(t.Implies(t.all_of(t.compare(c, ">=") for c in matrix.terms.values()), said))
        return said

    def _named(self, name: str) -> Var:
        self._tied.add(Var(name))
        return Var(name)


def transposed(matrix: Sum) -> Sum:
    return Sum(_turned(matrix.terms), matrix.columns, matrix.rows)


def _turned(terms: Polynomial) -> Polynomial:
    def turned(letter: Letter) -> Letter:
        return letter._replace(turned=not letter.turned, rows=letter.columns, columns=letter.rows)

    return {tuple(map(turned, reversed(word))): coefficient for word, coefficient in terms.items()}


def _is_gram(word: Word) -> bool:
    return word in _turned({word: ONE})


def _require_square(matrix: Sum) -> Expr:
    if matrix.rows is None:
        raise ExpansionError(NO_SIZE)
    if matrix.rows != matrix.columns:
        raise ExpansionError(f"the sizes do not fit: {_size(matrix)} is not square")
    return matrix.rows


def _size(matrix: Sum) -> str:
    return f"{latex(matrix.rows)} by {latex(matrix.columns)}" if matrix.rows and matrix.columns else "the identity"


def _shown(terms: Polynomial) -> str:
    def term(word: Word, coefficient: Expr) -> str:
        letters = (f"{{{x.name}}}^\\top" if x.turned and "^" in x.name else x.name + r"^\top" * x.turned for x in word)
        factor = "" if coefficient == ONE else "-" if coefficient == -ONE else f"({latex(coefficient)}) "
        return factor + (" ".join(letters) or "I")

    texts = sorted((len(word), term(word, coefficient)) for word, coefficient in terms.items())
    return " + ".join(text for _, text in texts).replace("+ -", "- ") or "0"
