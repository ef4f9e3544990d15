"""Derivatives of products of matrices (Magnus and Neudecker 1988).

In a number, each factor is differentiated in its place. A gradient has the shape of its variable X: where the
differential is tr(L dX R), it is (RL)'.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.atoms import DETERMINANT, INVERSE, NUMBER, POWER, TRACE, TRANSPOSE, WORD
from proofs_check.scanner.algebra.matrices import expanded, is_column, is_matrix, words_of
from symbolic import tree as t
from symbolic.tree import ONE, Expr


class _Hidden(Exception):
    """The variable stands where no rule reaches it."""


def is_product(atom: Expr) -> bool:
    name = atoms.name_of(atom)
    return name in (WORD, NUMBER, INVERSE, POWER, TRACE, DETERMINANT) or name.startswith(atoms.TABLE)


def is_compound(expr: Expr) -> bool:
    """Whether it is a matrix, and more than a name. The value of a named function may be a number after all."""
    return any(len(word) > 1 or word and not atoms.in_role(word[0], atoms.ARGUMENT) for _, word in words_of(expr))


def may_not_commute(function: t.Apply, by: Expr) -> bool:
    """Whether its argument may not commute with its own derivative, as that of exp(tA) does."""
    terms = words_of(function.args[0]) if is_matrix(function) else []
    return len(terms) > 1 or any(function.function != "exp" or by in t.walk(*word) for _, word in terms)


def jacobian(expr: Expr, by: Expr, moving: frozenset[Expr]) -> Expr | None:
    """Only of what is linear in a column."""
    total: Expr = t.ZERO
    for scalar, word in words_of(expr):
        is_linear = word[-1:] == (by,) and is_column(by)
        if any(not atoms.parts_of(part).isdisjoint({by, *moving}) for part in (scalar, *word[: len(word) - is_linear])):
            return None
        total += t.multiply(scalar, *word[:-1]) * int(is_linear)
    return total


def of_product(atom: Any, by: Expr, moving: frozenset[Expr], slope: Callable[[Expr], Expr]) -> Expr | None:
    if not is_matrix(by):
        return _in_number(atom, slope)
    if is_matrix(atom) or not atoms.parts_of(atom).isdisjoint(moving):
        return None
    inside = t.Mul(atom.args) if atom.name == NUMBER else atom.args[0]
    factor = atoms.operator(INVERSE, [inside]) if atom.name == DETERMINANT else ONE
    terms = [(ONE, atom.args)] if atom.name == NUMBER else words_of(inside)
    try:
        parts = [
            t.multiply(after, factor, before) if is_turned else _turned(t.multiply(after, factor, before))
            for before, is_turned, after in _places(terms, by)
        ]
    except _Hidden:
        return None
    return expanded(t.add(*parts) * (atom if atom.name == DETERMINANT else ONE))


def _in_number(atom: Any, slope: Callable[[Expr], Expr]) -> Expr | None:
    name, parts = atom.name, atom.args
    if name in (WORD, NUMBER):
        return t.add(*(t.multiply(*parts[:at], slope(part), *parts[at + 1 :]) for at, part in enumerate(parts)))
    if name == INVERSE:
        return -t.multiply(atom, slope(parts[0]), atom)
    if name == DETERMINANT:
        return atom * atoms.operator(TRACE, [t.multiply(atoms.operator(INVERSE, parts), slope(parts[0]))])
    return None if name == POWER else atoms.operator(name, [slope(part) for part in parts])


def _turned(matrix: Expr) -> Expr:
    return atoms.operator(TRANSPOSE, [matrix])


def _places(terms: list[Any], by: Expr) -> Iterator[tuple[Expr, bool, Expr]]:
    """The differential's terms, each as what stands before dX, whether that is transposed, and what stands after."""
    for scalar, word in terms:
        if by in atoms.parts_of(scalar):
            raise _Hidden
        for at, letter in enumerate(word):
            before, after = t.multiply(scalar, *word[:at]), t.multiply(*word[at + 1 :])
            if letter in (by, _turned(by)):
                yield before, letter != by, after
            elif atoms.name_of(letter) == INVERSE:
                for left, is_turned, right in _places(words_of(letter.args[0]), by):
                    yield -t.multiply(before, letter, left), is_turned, t.multiply(right, letter, after)
            elif atoms.name_of(by) in map(atoms.name_of, atoms.parts_of(letter)) and not _is_other_date(letter, by):
                raise _Hidden


def _is_other_date(letter: Expr, by: Expr) -> bool:
    inner = letter.children[0] if atoms.name_of(letter) == TRANSPOSE else letter
    return atoms.is_symbol(inner) and by not in atoms.parts_of(inner)
