"""Equations between matrices that a paper gives in words: that a product is the identity, or decomposes a matrix."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from proofs_check.manuscript.lexing import PARAGRAPH
from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.reading import cues
from proofs_check.scanner.reading.expressions import Reader
from proofs_check.scanner.reading.links import Link
from proofs_check.scanner.reading.notation import Notation
from proofs_check.scanner.reading.statements import Statement
from symbolic import tree as t
from symbolic.latex.errors import ReadError
from symbolic.tree import Expr

_IS_IDENTITY = re.compile(r"\s*(is|equals)\s+(an?|the)\s+(\$\s+)?identity(\s+matrix)?\s*([,.;]|so\b|we\b|it\b)")
_GIVES_REASON = re.compile(r"\b(since|because)\s*$", re.IGNORECASE)
_ASSERTS = re.compile(r"(^\s*|[.:]\s+|\b(since|because|where|note that|recall that|so that)\s*)$", re.IGNORECASE)
_DECOMPOSED = re.compile(
    r"\b(?:(?P<triple>SVD|singular[ -]value|eigen\w*?|spectral)|QR|LU|Cholesky|polar)"
    r"[ -]?(?:decomposition|factori[sz]ation)? of(?: the matrix)?\s*$"
)
MAX_WORDS, MAX_SIZE = 60, 40


def _matrix(each: Statement, notation: Notation) -> Expr | None:
    """What a formula in prose names, if it is no relation."""
    with suppress(ReadError):
        if each.aside and not (each.formula.displayed or each.chain.relations):
            named = Reader(notation, each.formula.section, each.sides).read(each.sides[0])
            return named if is_matrix(named) else None
    return None


def identity(each: Statement, notation: Notation) -> Expr | None:
    """As in "since QQ' is the identity matrix"."""
    before, after = notation.words[each.display], notation.words[each.display + 1 : each.display + 3]
    is_said = _IS_IDENTITY.match(" $ ".join(words[:MAX_WORDS] for words in after)) and _ASSERTS.search(before[-20:])
    product = _matrix(each, notation) if is_said and (before.strip() or not each.display) else None
    return product if isinstance(product, t.Mul) else None


def gives_reason(each: Statement, notation: Notation) -> bool:
    return bool(_GIVES_REASON.search(notation.words[each.display][-20:]))


def decomposition(mention: Statement, links: Sequence[Link], notation: Notation) -> tuple[Expr, Expr] | None:
    """After "an SVD of B", the product that the first of these links puts in for B."""
    before, between = notation.words[mention.display : mention.display + 2]
    if not links or links[0].aside or links[0].relation != "=" or links[0].display != mention.display + 1:
        return None
    is_next = len(between) <= MAX_WORDS and not cues.ends_sentence(between.rstrip(PARAGRAPH + " "))
    if not (is_next and (kind := _DECOMPOSED.search(before[-MAX_WORDS:]))):
        return None
    name, left, right = _matrix(mention, notation), links[0].readings[0].left, links[0].readings[0].right
    if name is None or left is None or right is None or not atoms.is_symbol(name) or atoms.size(right) > MAX_SIZE:
        return None
    if left == name or name not in atoms.quantities(left) - atoms.quantities(right):
        return None
    rows = (part.factors for part in t.walk(right) if isinstance(part, t.Mul))
    # A shorter product fits too if a factor has cancelled, as V has in BB' = USS'U'.
    count = 3 if kind["triple"] else 2
    runs = {t.Mul(row[at : at + count]) for row in rows for at in range(len(row) - count + 1)}
    # These load FLINT, which the reader otherwise does without.
    from proofs_check.scanner.algebra.normal import normalised
    from symbolic.algebra.quotient import TooLarge

    with suppress(TooLarge, ZeroDivisionError):
        fitting = [run for run in runs if normalised(t.substitute(left, {name: run})) == normalised(right)]
        return (name, fitting[0]) if len(fitting) == 1 else None
    return None
