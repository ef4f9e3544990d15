"""Products in which order matters, as sums of words in matrices, their transposes and their inverses.

Only what holds in every such algebra is used: distribution, (AB)' = B'A', and S^{-1} S = S S^{-1} = 1.
"""

from __future__ import annotations

from functools import lru_cache

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.atoms import INVERSE, MATRIX, TRANSPOSE, WORD
from proofs_check.scanner.algebra.terms import MAX_POWER, Term, product
from symbolic import tree as t
from symbolic.algebra import rational, words
from symbolic.tree import ONE, Call, Expr, Node


@lru_cache(maxsize=1 << 16)
def is_matrix(node: Node) -> bool:
    if atoms.is_symbol(node):
        return MATRIX in atoms.name_of(node)[:2]
    if isinstance(node, Call) and node.name.startswith((atoms.TABLE, atoms.TRACE, atoms.INNER)):
        return node.name.startswith(atoms.TABLE)
    if isinstance(node, t.Apply) and node.function != "exp":
        return False
    return any(map(is_matrix, node.children[:1] if isinstance(node, t.Div | t.Pow) else node.children))


def _words(expr: Expr) -> list[Term]:
    """Of an expression whose own products are words already."""
    match expr:
        case _ if not is_matrix(expr):
            return [(expr, ())]
        case t.Add(parts):
            return [term for part in parts for term in _words(part)]
        case t.Neg(arg):
            return [(-scalar, word) for scalar, word in _words(arg)]
        case t.Mul(parts):
            return product([_words(part) for part in parts])
        case t.Div(top, bottom):
            return [(scalar / bottom, word) for scalar, word in _words(top)]
        case Call(name, letters) if name == WORD:
            return [(ONE, letters)]
    return [(ONE, (expr,))]


def _sum(terms: list[Term]) -> Expr:
    return t.add(*(scalar * _word(word) for scalar, word in terms))


@lru_cache(maxsize=1 << 14)
def _word(letters: tuple[Expr, ...]) -> Expr:
    """With each inverse cancelled against its matrix."""
    inverses = frozenset(letter for letter in letters if atoms.name_of(letter) == INVERSE)
    reduced = _rewriter(inverses).reduced({letters: ONE}) if inverses and letters[1:] else {letters: ONE}
    return t.add(*(scalar * _joined(word) for word, scalar in reduced.items()))


def _joined(letters: tuple[Expr, ...]) -> Expr:
    return atoms.operator(WORD, letters) if len(letters) > 1 else letters[0] if letters else ONE


@lru_cache(maxsize=1 << 10)
def _rewriter(inverses: frozenset[Expr]) -> words.Rewriter:
    rewriter = words.Rewriter(atoms.order_key, lambda _: True)
    for inverse in atoms.ordered(inverses):
        matrix = words.total((word, scalar) for scalar, word in _words(inverse.children[0]))  # type: ignore[arg-type]
        for pair in ((matrix, {(inverse,): ONE}), ({(inverse,): ONE}, matrix)):
            rewriter.relate(words.difference(words.product(*pair), {(): ONE}))
    return rewriter


def multiplied(node: t.Mul) -> Expr:
    return _sum(_words(node)) if sum(map(is_matrix, node.factors)) > 1 else node


def raised(node: t.Pow) -> Expr:
    power = rational.integer_exponent(node)
    if power is None or not -1 <= power <= MAX_POWER:
        return atoms.operator("power", [rational.normal(node.base), rational.normal(node.exponent)])
    return _inverse(node.base) if power == -1 else _sum(product([_words(node.base)] * power))


def _inverse(matrix: Expr) -> Expr:
    (scalar, word), *others = _words(rational.normal(matrix))
    if others:
        return atoms.operator(INVERSE, [rational.normal(matrix)])
    if len(word) == 1 and isinstance(word[0], Call) and word[0].name == INVERSE:
        return word[0].args[0] / scalar
    return atoms.operator(INVERSE, [_joined(word)]) / scalar if word else 1 / scalar


def transposed(matrix: Expr) -> Expr:
    turned = [product([[(c, ())], *(_words(_turned(a)) for a in reversed(word))]) for c, word in _words(matrix)]
    return _sum([term for terms in turned for term in terms])


def trace(matrix: Expr) -> Expr:
    """Linear, and the same for each rotation of a word."""
    total: Expr = t.ZERO
    for scalar, word in _words(matrix):
        rotations = [_word(word[at:] + word[:at]) for at in range(len(word))] or [ONE]
        shortest = min(rotations, key=lambda rotation: (atoms.size(rotation), atoms.order_key(rotation)))
        total += scalar * atoms.operator(atoms.TRACE, [shortest]) if word else atoms.operator(atoms.TRACE, [scalar])
    return total


def _turned(letter: Expr) -> Expr:
    if isinstance(letter, Call) and letter.name in (TRANSPOSE, INVERSE):
        return letter.args[0] if letter.name == TRANSPOSE else _inverse(transposed(letter.args[0]))
    return atoms.operator(TRANSPOSE, [letter])
