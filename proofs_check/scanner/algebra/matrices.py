"""Products in which order matters, as sums of words in matrices, their transposes and their inverses.

Only what holds in every such algebra is used: distribution, (AB)' = B'A', and S^{-1} S = S S^{-1} = 1.
"""

from __future__ import annotations

from functools import lru_cache

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.atoms import INVERSE, MATRIX, TRANSPOSE, WORD
from proofs_check.scanner.algebra.terms import MAX_POWER, Term, product
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.quotient import TooLarge
from symbolic.tree import ONE, Call, Expr, Node

MAX_CANCELLATIONS = 8


@lru_cache(maxsize=1 << 16)
def is_matrix(node: Node) -> bool:
    if atoms.is_symbol(node):
        return MATRIX in atoms.name_of(node)[:2]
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


def _sum(words: list[Term], budget: int = MAX_CANCELLATIONS) -> Expr:
    return t.add(*(scalar * _word(word, budget) for scalar, word in words))


def _word(letters: tuple[Expr, ...], budget: int) -> Expr:
    """With S = c w + R for its longest word w, S^{-1} w is rewritten as (1 - S^{-1} R) / c, and w S^{-1} likewise."""
    if not budget:
        raise TooLarge
    for at, letter in enumerate(letters):
        if isinstance(letter, Call) and letter.name == INVERSE:
            *rest, (scalar, word) = sorted(_words(letter.args[0]), key=lambda term: (len(term[1]), repr(term[1])))
            n, before, after = len(word), letters[:at], letters[at + 1 :]
            if n and after[:n] == word:
                found = [(ONE, before + after[n:]), *((-c, (*before, letter, *w, *after[n:])) for c, w in rest)]
            elif n and before[-n:] == word:
                found = [(ONE, before[:-n] + after), *((-c, (*before[:-n], *w, letter, *after)) for c, w in rest)]
            else:
                continue
            return _sum(found, budget - 1) / scalar
    return atoms.operator(WORD, letters) if len(letters) > 1 else letters[0] if letters else ONE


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
    return atoms.operator(INVERSE, [_word(word, 1)]) / scalar if word else 1 / scalar


def transposed(matrix: Expr) -> Expr:
    turned = [product([[(c, ())], *(_words(_turned(a)) for a in reversed(word))]) for c, word in _words(matrix)]
    return _sum([term for terms in turned for term in terms])


def _turned(letter: Expr) -> Expr:
    if isinstance(letter, Call) and letter.name in (TRANSPOSE, INVERSE):
        return letter.args[0] if letter.name == TRANSPOSE else _inverse(transposed(letter.args[0]))
    return atoms.operator(TRANSPOSE, [letter])
