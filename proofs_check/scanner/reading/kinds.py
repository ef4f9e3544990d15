"""Which matrices are columns, and what the words say of the others: that they are symmetric, orthogonal or idempotent.

A column is a small letter that ends products, or opens them transposed. A matrix that is called symmetric and
is never transposed is marked so throughout. Any other property becomes an equation where it is stated.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product, takewhile
from typing import Any, NamedTuple

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.matrices import holds_matrix, is_column, is_matrix
from proofs_check.scanner.reading.items import Item, rows_in, spell, split
from proofs_check.scanner.reading.notation import is_letter
from proofs_check.scanner.reading.statements import Statement
from symbolic import tree as t
from symbolic.tree import ONE, Expr

SYMMETRIC, ORTHOGONAL, IDEMPOTENT, COLUMN, WIDE = "symmetric", "orthogonal", "idempotent", "column", "wide"
UNSYMMETRIC = "not symmetric"
_WORDS = {
    SYMMETRIC: r"symmetric|(positive|negative|nonnegative)[ -](semi[ -]?)?definite|diagonal matri|diagonal\s*$|"
    r"(covariance|precision|correlation) matri",
    ORTHOGONAL: r"orthogonal matri|orthonormal matri",
    IDEMPOTENT: r"idempotent",
    COLUMN: r"vector",
    WIDE: r"matri|array|row vector",
    UNSYMMETRIC: r"\w*symmetric",
}
_DENIED = re.compile(
    r"\b(not?|non|nor|never|almost|nearly|approximately|skew|anti|off|cross|auto|lag(ged)?|between|block|need|unless|"
    r"whether|row|(a|non|un|anti|skew)symmetric)\b|of \$\s*(and|with)"
)
_LISTED = r"(?:\s*(?:,|and|, and)\s*\$)*"
_BREAK = r"(?:of|in|for|to|by|as|with|that|which|whose|where|so|then|if|is|are|and (?:the|an?))\b|and\s+\$"
_NOUN = rf"(?:(?!{_BREAK})[\w$-]+(?![\w$-]),?\s*)"
_AFTER = re.compile(rf"{_LISTED}\s*(?:is|are|be|denotes?)\s+({_NOUN}{{1,8}})(between|of \$\s*(?:and|with))?")
_BEFORE = re.compile(r"((?:[\w$-]+,?\s+){0,4}(?:matri(?:x|ces)|vectors?))\s*$")
_MATRICES = re.compile(r"matrices\s*(\$\s*(,|and|, and)\s*)*$")
INTRODUCES = re.compile(r"\b(let|now|suppose|assume|consider|take|any)\b", re.IGNORECASE)
_CONDITIONAL = re.compile(r"\b(if|when|whenever|suppose)\b[^.]*$", re.IGNORECASE)
# How many uses as a column one use against it cancels.
OUTWEIGHS = 8
_NORMAL = ("N", r"\mathcal{N}")

Family = tuple[str, bool]
End = tuple[Expr, bool]


class Said(NamedTuple):
    """What the words say outright of a symbol, and where."""

    name: Expr
    kind: str
    section: int
    is_new: bool


def declarations(each: Statement, prose: Sequence[str]) -> Iterator[tuple[Item, str, bool]]:
    """A name, what is said of it, and whether that is said only as a condition."""
    for row in (row for side in each.sides for row in rows_in(side, scripts=False)):
        for law, bracket in pairwise(row):
            if law.text in _NORMAL and bracket.is_bracket("(") and (parts := split(bracket.parts[0], ","))[1:]:
                *scale, spread = parts[-1] or [law]
                is_scaled = all(item.above and item.text == r"\sigma" for item in scale)
                yield from [(spread, SYMMETRIC, False)] * (is_scaled and _is_name(spread) and spread is not law)
    if not each.aside or each.formula.displayed or len(each.sides[0]) != 1 or not _is_name(each.sides[0][0]):
        return
    before = " $ ".join(words[-80:] for words in prose[max(each.display - 1, 0) : each.display + 1])
    after = _AFTER.match(" $ ".join(words[:100] for words in prose[each.display + 1 : each.display + 6]))
    found = _BEFORE.search(before) if before.rstrip().endswith(("matrix", "matrices", "vector", "vectors")) else None
    # In "the inverse of A is symmetric", nothing is said of A.
    is_subject = not re.search(r"\b(of|for|to|by|in|on|with)\s*$", before)
    title = re.split(r"\b(?:the|an?|of)\b", found[1])[-1] if found else ""
    for said in (after[0] if after and is_subject else "", title):
        for kind, words in _WORDS.items() if said else ():
            is_denied = bool(_DENIED.search(said)) or (kind == SYMMETRIC and _is_crossed(each.sides[0][0]))
            if re.search(rf"\b(?:{words})", said) and (kind == WIDE or is_denied == (kind == UNSYMMETRIC)):
                yield each.sides[0][0], kind, kind != UNSYMMETRIC and bool(_CONDITIONAL.search(before))


def named_matrices(
    found: Sequence[Statement], prose: Sequence[str], in_words: bool
) -> Iterator[tuple[Statement, Item]]:
    """As in `A, B \\in R^{n \\times k}`, and "the matrices A and B"."""
    for at, each in enumerate(found):
        if len(each.sides[0]) != 1 or not _is_name(each.sides[0][0]):
            continue
        if [sign.text for sign in each.chain.relations] == [r"\in"] and len(each.sides[1]) == 1:
            size = split(each.sides[1][0].above, r"\cdot")
            listed = takewhile(lambda s: s.display == each.display and not s.chain.relations, found[:at][:-6:-1])  # noqa: B023
            if len(size) == 2 and spell(size[1]) != "1":
                yield from ((s, s.sides[0][0]) for s in (each, *listed) if len(s.sides[0]) == 1)
        elif in_words and each.aside and not each.chain.relations:
            before = " $ ".join(words[-30:] for words in prose[max(each.display - 3, 0) : each.display + 1])
            yield from [(each, each.sides[0][0])] * bool("matrices" in before and _MATRICES.search(before))


def _is_crossed(name: Item) -> bool:
    """As Σ_{xy} is."""
    letters = {item.text for item in name.below if is_letter(item)}
    return len(letters) == 2 and not any(item.is_sign("+", "-", "|") for item in name.below)


def _is_name(item: Item) -> bool:
    return is_letter(item) and not (item.above or item.primes)


def equations(name: Expr, kind: str) -> list[tuple[Expr, Expr]]:
    turned = atoms.operator(atoms.TRANSPOSE, [name])
    if kind == ORTHOGONAL:
        return [(t.Mul((turned, name)), ONE)]
    return [(t.Mul((name, name)), name)] if kind == IDEMPOTENT else [(turned, name)] * (kind == SYMMETRIC)


def is_idle(left: Any) -> bool:
    """Whether it is the transpose of what is marked as symmetric."""
    return atoms.name_of(left) == atoms.TRANSPOSE and atoms.SYMMETRIC in atoms.name_of(left.args[0])


def _family(symbol: t.Node) -> Family:
    name = atoms.name_of(symbol)
    return atoms.stem_of(name), "_" in name


def _ends(node: Any, last: bool) -> list[End]:
    """The matrices with which its terms open or close, and whether each is transposed."""
    if not is_matrix(node):
        return []
    if atoms.is_symbol(node):
        return [(node, False)]
    if atoms.name_of(node) == atoms.TRANSPOSE:
        return [(symbol, not is_turned) for symbol, is_turned in _ends(node.args[0], not last)]
    if isinstance(node, t.Mul):
        return _ends([factor for factor in node.factors if is_matrix(factor)][-last], last)
    if isinstance(node, t.Pow):
        return [(node.base, False)] * (atoms.is_symbol(node.base) and not atoms.is_small(node.base))
    if isinstance(node, t.Add | t.Neg):
        return [end for child in node.children for end in _ends(child, last)]
    return _ends(node.body, last) if isinstance(node, t.Sum | t.Integral) else []


class Kinds:
    """`matrices` are letters that are declared to have several columns."""

    def __init__(self, sides: Sequence[Expr], said: Sequence[Said], matrices: set[str]) -> None:
        parts = [part for part in t.walk(*filter(holds_matrix, sides)) if holds_matrix(part)]
        vectors, wide = ({_family(s.name) for s in said if s.kind == own} for own in (COLUMN, WIDE))
        wide |= {_family(part.base) for part in parts if isinstance(part, t.Pow) and part.exponent == t.Neg(ONE)}
        self._votes = Counter[Family | str]()
        for node in (part for part in parts if isinstance(part, t.Mul)):
            for first, second in pairwise(filter(is_matrix, node.factors)):
                for (a, is_row), (b, is_turned) in product(_ends(first, True), _ends(second, False)):
                    may_be = [atoms.is_small(s) or is_column(s) or _family(s) in vectors for s in (a, b)]
                    # A column is followed only by a row, and a row follows only a column.
                    if is_row or not is_turned or not all(may_be):
                        self._vote(a, may_be[0] if is_row else -OUTWEIGHS)
                        self._vote(b, -OUTWEIGHS if is_turned else may_be[1])
        self._wide = wide | set(product(matrices, (False, True)))
        turned = (part.args[0] for part in parts if isinstance(part, t.Call) and part.name == atoms.TRANSPOSE)
        # Σ_{12} is a block, and need not be symmetric although Σ_{11} is.
        blocks = (p for p in parts if any(isinstance(i, t.Num) and i.value > 9 for i in atoms.in_role(p, atoms.INDEX)))
        stated = [s for s in said if s.kind == SYMMETRIC and len(s.name.children) < 2]
        products = ({*part.factors} for part in parts if isinstance(part, t.Mul))
        both = (f for factors in products for f in factors if atoms.operator(atoms.TRANSPOSE, [f]) in factors)
        # Whoever writes X'X or A S A' does not take X or A to be symmetric.
        general = set(map(_family, filter(atoms.is_symbol, both))) - {_family(s.name) for s in stated}
        self.unsymmetric = frozenset(stem for stem, _ in general)
        sections = {(atoms.name_of(s.name), s.section) for s in stated}
        # A section that calls it a matrix afresh, and not a symmetric one, may mean another.
        others = (s for s in said if s.kind == WIDE and s.is_new and (atoms.name_of(s.name), s.section) not in sections)
        denied = [s.name for s in (*others, *(s for s in said if s.kind == UNSYMMETRIC))]
        self._symmetric = {atoms.name_of(s.name) for s in stated} - set(map(atoms.name_of, (*turned, *blocks, *denied)))

    def _vote(self, symbol: Expr, weight: int) -> None:
        self._votes.update({_family(symbol): weight, atoms.name_of(symbol): weight})

    def _is_column(self, symbol: Expr) -> bool:
        """A name that shows nothing itself goes with its family."""
        votes = self._votes[atoms.name_of(symbol)] or self._votes[_family(symbol)]
        return votes > 0 and _family(symbol) not in self._wide

    def marked(self, expr: Any) -> Any:
        return t.rewrite(expr, self._marked) if expr is not None and holds_matrix(expr) else expr

    def _marked(self, node: Any) -> Any:
        name = atoms.name_of(node)
        if not name.startswith(atoms.MATRIX) or atoms.COLUMN in name:
            return node
        mark = atoms.COLUMN if self._is_column(node) else atoms.SYMMETRIC * (name in self._symmetric)
        bare = name.lstrip(atoms.MARKS)
        return replace(node, name=name.removesuffix(bare) + mark + bare) if mark else node
