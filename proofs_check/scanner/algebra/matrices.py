"""Products in which order matters, as sums of words in matrices, their transposes and their inverses.

What holds in every such algebra is used: distribution, (AB)' = B'A', S^{-1} S = S S^{-1} = 1, and A^j A^k = A^{j+k}.
Beyond that, a symmetric matrix is its own transpose, and a word from a row to a column is a number. That commutes
with everything, and is its own transpose too.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.atoms import COLUMN, INVERSE, MATRIX, NUMBER, POWER, SYMMETRIC, TRANSPOSE, WORD
from proofs_check.scanner.algebra.terms import MAX_POWER, Term, product
from symbolic import tree as t
from symbolic.algebra import rational, words
from symbolic.tree import ONE, Call, Expr, Node


@lru_cache(maxsize=1 << 16)
def is_matrix(node: Node) -> bool:
    if atoms.is_symbol(node):
        return _is_function_of_matrix(node) or MATRIX in atoms.name_of(node)[:2]
    if isinstance(node, Call) and node.name.startswith(
        (atoms.TABLE, atoms.TRACE, atoms.INNER, NUMBER, atoms.DETERMINANT)
    ):
        return node.name.startswith(atoms.TABLE)
    if isinstance(node, t.Apply) and node.function in ("abs", "max", "min"):
        return False
    return any(map(is_matrix, node.children[:1] if isinstance(node, t.Div | t.Pow) else node.children))


def _is_function_of_matrix(symbol: Node) -> bool:
    """As f(A) and diag(x) are, but no probability and no function of a vector."""
    name, arguments = atoms.name_of(symbol), atoms.in_role(symbol, atoms.ARGUMENT)
    if len(arguments) != 1 or atoms.CHANCE in name or atoms.MEANS in name:
        return False
    is_named = isinstance(arguments[0], t.Var) and is_matrix(arguments[0])
    return "diag" in name.lower() or (is_named and not (is_column(arguments[0]) or atoms.is_small(arguments[0])))


@lru_cache(maxsize=1 << 16)
def holds_matrix(node: Node) -> bool:
    return atoms.is_symbol(node) and is_matrix(node) or any(map(holds_matrix, node.children))


def is_column(letter: Expr) -> bool:
    """Of a letter, or of a word, in normal form."""
    if atoms.is_symbol(letter):
        return COLUMN in atoms.name_of(letter)
    if isinstance(letter, t.Sum | t.Integral):
        return is_column(letter.body)
    if isinstance(letter, Call) and letter.name.startswith(atoms.EXPECTATION):
        return is_column(letter.args[0])
    return isinstance(letter, Call) and letter.name == WORD and is_column(letter.args[-1])


def _is_row(letter: Expr) -> bool:
    return isinstance(letter, Call) and letter.name == TRANSPOSE and is_column(letter.args[0])


def words_of(expr: Expr) -> list[Term]:
    """Of an expression whose own products are words already."""
    match expr:
        case _ if not is_matrix(expr):
            return [(expr, ())]
        case t.Add(parts):
            return [term for part in parts for term in words_of(part)]
        case t.Neg(arg):
            return [(-scalar, word) for scalar, word in words_of(arg)]
        case t.Mul(parts):
            return product([words_of(part) for part in parts])
        case t.Div(top, bottom):
            return [(scalar / bottom, word) for scalar, word in words_of(top)]
        case Call(name, letters) if name == WORD:
            return [(ONE, letters)]
    return [(ONE, (expr,))]


def polynomial(expr: Expr) -> words.Polynomial:
    return words.total((word, scalar) for scalar, word in words_of(expr))


def _sum(terms: list[Term]) -> Expr:
    return t.add(*(scalar * _word(word) for scalar, word in terms))


@lru_cache(maxsize=1 << 14)
def _word(letters: tuple[Expr, ...]) -> Expr:
    """With each inverse cancelled against its matrix, and powers of one matrix joined."""
    for at, pair in enumerate(zip(letters, letters[1:], strict=False)):
        (base, first), (other, second) = map(_as_power, pair)
        if base == other and POWER in map(atoms.name_of, pair):
            return multiplied(t.Mul((*letters[:at], raised(t.Pow(base, first + second)), *letters[at + 2 :])))
    inverses = frozenset(letter for letter in letters if atoms.name_of(letter) == INVERSE)
    reduced = _rewriter(inverses).reduced({letters: ONE}) if inverses and letters[1:] else {letters: ONE}
    return t.add(*(scalar * _with_numbers_out(word) for word, scalar in reduced.items()))


def _as_power(letter: Expr) -> tuple[Expr, Expr]:
    if isinstance(letter, Call) and letter.name in (POWER, INVERSE):
        return letter.args[0], letter.args[1] if letter.name == POWER else -ONE
    return letter, ONE


def _with_numbers_out(letters: tuple[Expr, ...]) -> Expr:
    start = None
    for at, letter in enumerate(letters):
        if _is_row(letter):
            start = at
        elif start is not None and is_column(letter):
            return _number(letters[start : at + 1]) * _word(letters[:start] + letters[at + 1 :])
    return _joined(letters)


def _number(letters: tuple[Expr, ...]) -> Expr:
    return atoms.operator(NUMBER, min(letters, _mirrored(letters) or letters, key=_spelling))


def _mirrored(letters: tuple[Expr, ...]) -> tuple[Expr, ...] | None:
    """The word's transpose, if that is a word too."""
    turned = tuple(map(_turned, reversed(letters)))
    return turned if all(isinstance(letter, t.Var | Call | t.Sum | t.Integral) for letter in turned) else None


def _spelling(letters: tuple[Expr, ...]) -> tuple[int, list[str]]:
    return sum(atoms.name_of(part) == TRANSPOSE for part in t.walk(*letters)), list(map(atoms.order_key, letters))


def outside(core: Expr, varies: Callable[[Expr], bool], linear: Callable[[Expr], Expr]) -> Expr | None:
    """A sum or a mean of a product, with the fixed factors at either end taken out. None if there are none."""
    if not holds_matrix(core):
        return None
    if isinstance(core, Call) and core.name == TRANSPOSE:
        return transposed(linear(core.args[0]))
    factors = core.factors if isinstance(core, t.Mul) else (core,)
    numbers = [part.args for part in factors if isinstance(part, Call) and part.name == NUMBER]
    rest = words_of(t.multiply(*(part for part in factors if atoms.name_of(part) != NUMBER)))
    if len(numbers) > 1 or len(rest) > 1:
        return None
    (scalar, letters), number = rest[0], numbers[0] if numbers else ()
    if number and not varies(number[0]):
        number = _mirrored(number) or number
    if letters and number and not is_column(letters[-1]):
        return None
    letters += number
    moving = [at for at, letter in enumerate(letters) if varies(letter)]
    if not moving or moving[-1] - moving[0] + 1 == len(letters):
        return None
    middle = multiplied(t.Mul((scalar, *letters[moving[0] : moving[-1] + 1])))
    return multiplied(t.Mul((*letters[: moving[0]], linear(middle), *letters[moving[-1] + 1 :])))


def _joined(letters: tuple[Expr, ...]) -> Expr:
    return atoms.operator(WORD, letters) if len(letters) > 1 else letters[0] if letters else ONE


@lru_cache(maxsize=1 << 10)
def _rewriter(inverses: frozenset[Expr]) -> words.Rewriter:
    rewriter = words.Rewriter(atoms.order_key, lambda _: True)
    for inverse in atoms.ordered(inverses):
        relate_inverse(rewriter, inverse)
    return rewriter


def relate_inverse(rewriter: words.Rewriter, inverse: Expr) -> None:
    matrix = polynomial(inverse.children[0])  # type: ignore[arg-type]
    for pair in ((matrix, {(inverse,): ONE}), ({(inverse,): ONE}, matrix)):
        rewriter.relate(words.difference(words.product(*pair), {(): ONE}))


def rebuilt(node: Node) -> Expr | None:
    """The normal form of an operation on matrices that are in normal form. None for any other node."""
    match node:
        case t.Mul():
            return multiplied(node)
        case t.Pow(base) if is_matrix(base):
            return raised(node)
        case Call(atoms.TRANSPOSE, (matrix,)):
            return transposed(matrix)
        case Call(atoms.INVERSE, (matrix,)):
            return _inverse(matrix)
        case Call(atoms.POWER, (matrix, exponent)):
            return raised(t.Pow(matrix, exponent)) if is_matrix(matrix) else t.Pow(matrix, exponent)
        case Call(atoms.WORD | atoms.NUMBER, letters):
            return multiplied(t.Mul(letters))
        case Call(atoms.TRACE, (matrix,)):
            return trace(matrix)
        case t.Apply("abs", (matrix,)) | Call(atoms.DETERMINANT, (matrix,)) if _has_determinant(matrix):
            return determinant(matrix)
    return None


def expanded(expr: Expr) -> Expr:
    """With its products multiplied out, so that each term holds one matrix at most."""
    return t.rewrite(expr, lambda node: node if (found := rebuilt(node)) is None else found)


def multiplied(node: t.Mul) -> Expr:
    return _sum(words_of(node)) if sum(map(is_matrix, node.factors)) > 1 else node


def raised(node: t.Pow) -> Expr:
    power = rational.integer_exponent(node)
    if power is None or not -1 <= power <= MAX_POWER:
        return atoms.operator(POWER, [rational.normal(node.base), rational.normal(node.exponent)])
    return _inverse(node.base) if power == -1 else _sum(product([words_of(node.base)] * power))


def _inverse(matrix: Expr) -> Expr:
    (scalar, word), *others = words_of(rational.normal(matrix))
    if others:
        return atoms.operator(INVERSE, [rational.normal(matrix)])
    if len(word) == 1 and isinstance(word[0], Call) and word[0].name == INVERSE:
        return word[0].args[0] / scalar
    return atoms.operator(INVERSE, [_joined(word)]) / scalar if word else 1 / scalar


def transposed(matrix: Expr) -> Expr:
    turned = [product([[(c, ())], *(words_of(_turned(a)) for a in reversed(word))]) for c, word in words_of(matrix)]
    return _sum([term for terms in turned for term in terms])


def trace(matrix: Expr) -> Expr:
    """Linear, and the same for each rotation of a word and for its transpose."""
    total: Expr = t.ZERO
    for scalar, word in words_of(matrix):
        if not word:
            total += scalar if atoms.name_of(scalar) == NUMBER else atoms.operator(atoms.TRACE, [scalar])
            continue
        versions = (word, _mirrored(word) or word)
        rotations = [_word(each[at:] + each[:at]) for each in versions for at in range(len(word))]
        inverses = [letter for letter in word if atoms.name_of(letter) == INVERSE]
        if ONE in rotations and len(inverses) == 1:
            # A rotation changes the size, so this identity is not that of the trace.
            total += scalar * atoms.operator(atoms.SIZE, inverses[0].children)  # type: ignore[arg-type]
            continue
        whole = [each for each in rotations if atoms.name_of(each) == NUMBER or all(w for _, w in words_of(each))]
        shortest = min(whole or [_joined(word)], key=lambda e: (is_matrix(e), atoms.size(e), atoms.order_key(e)))
        total += scalar * (atoms.operator(atoms.TRACE, [shortest]) if is_matrix(shortest) else shortest)
    return total


def _has_determinant(expr: Expr) -> bool:
    """Whether bars around it mean one, as they do not around a vector."""
    ends = (word[-1] for _, word in words_of(expr) if word)
    return any(not is_column(end) and not all(map(atoms.is_small, atoms.quantities(end))) for end in ends)


def determinant(matrix: Expr) -> Expr:
    """It is split over a product only if no factor can be oblong."""
    (scalar, word), *others = words_of(rational.normal(matrix))
    if others or scalar != ONE or not word or sum(not _is_never_oblong(letter, word) for letter in word) > 1:
        return atoms.operator(atoms.DETERMINANT, [rational.normal(matrix)])
    if word[1:]:
        return t.multiply(*map(determinant, word))
    if atoms.name_of(word[0]) in (TRANSPOSE, INVERSE):
        inner = determinant(word[0].children[0])  # type: ignore[arg-type]
        return inner if atoms.name_of(word[0]) == TRANSPOSE else 1 / inner
    return atoms.operator(atoms.DETERMINANT, word)


def _is_never_oblong(letter: Expr, word: tuple[Expr, ...]) -> bool:
    is_inverted = atoms.operator(INVERSE, [letter]) in word
    return is_inverted or atoms.name_of(letter) in (INVERSE, POWER) or SYMMETRIC in atoms.name_of(letter)


def _turned(letter: Expr) -> Expr:
    if isinstance(letter, Call) and letter.name in (TRANSPOSE, INVERSE):
        return letter.args[0] if letter.name == TRANSPOSE else _inverse(transposed(letter.args[0]))
    if isinstance(letter, Call) and letter.name == POWER:
        return raised(t.Pow(transposed(letter.args[0]), letter.args[1]))
    return letter if SYMMETRIC in atoms.name_of(letter) else atoms.operator(TRANSPOSE, [letter])
