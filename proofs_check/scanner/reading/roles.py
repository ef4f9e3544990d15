"""What the words alone say of a letter: that it is a function or an operator, or that it depends on another."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.reading.items import spell
from proofs_check.scanner.reading.links import Doubt
from proofs_check.scanner.reading.statements import Statement
from symbolic import tree as t
from symbolic.tree import Expr, Var

_IS = r"\s*(?:be|is|denotes?|represents|stands for)\s+"
_ADJECTIVES = r"(?:(?!(?:of|in|for|to|by|as|with|that|and the)\b)[\w,-]+\s+){0,5}?"
_KIND_AFTER = re.compile(rf"{_IS}{_ADJECTIVES}(?:operator|function(?!\s+(?:only\s+)?of\b)|mapping)\b")
_KIND_BEFORE = re.compile(r"\b(?:[\w-]+\s+)?(?:operator|function|mapping)\s*$")
_SHIFT = re.compile(r"\b(lag|lead|back(ward)?[- ]?shift|shift|forward|difference)\s+(operator|polynomial)")
_DEPENDS = re.compile(rf"\s*(?:(?:depends?|var(?:y|ies))\s+(?:on|upon|with)|{_IS}{_ADJECTIVES}function of)\s*$")
_VECTOR = re.compile(r"\\(mathbf|boldsymbol|vec)\{[a-z]\}")
_OPERATOR_LETTERS = ("d", r"\Delta", r"\nabla")


class Roles:
    """`prose` holds the words before each formula."""

    def __init__(self, found: Sequence[Statement], prose: Sequence[str]) -> None:
        self.functions: set[str] = set()
        self.operators: set[str] = set()
        self.shifts = {"L"} if any("lag operator" in words for words in prose) else set()
        self.dependences: set[tuple[str, str]] = set()
        items = [item for each in found for side in each.sides for item in side]
        heads = [each.sides[0][0] for each in found if each.chain.relations and len(each.sides[0]) == 1]
        # Whoever has a T for transposes uses a prime for another name.
        has_top = any(spell(item.above) in ("T", r"\top") for item in items if item.above)
        self.primed = {head.text for head in heads if head.primes and has_top}
        letters = {each.display: each.sides[0][0].text for each in found if _is_lone_letter(each)}
        for display, letter in letters.items():
            before, after = [*prose[display : display + 2], ""][:2]
            if _DEPENDS.match(after[:200]) and display + 1 in letters:
                self.dependences.add((letter, letters[display + 1]))
            elif said := _KIND_AFTER.match(after[:200]) or _KIND_BEFORE.search(before[-40:]):
                kind = self.operators if "operator" in said[0] else self.functions
                (self.shifts if _SHIFT.search(said[0]) else kind).add(letter)

    def misread(self, *sides: Expr | None) -> Iterator[str]:
        """The letters that act on what follows them, but were read as factors."""
        for side in filter(None, sides) if self.functions or self.operators or self.shifts else ():
            for product in (node for node in t.walk(side) if isinstance(node, t.Mul)):
                for factor, following in zip(product.factors, product.factors[1:], strict=False):
                    name = factor.name if isinstance(factor, Var) else ""
                    if name in self.operators or (name in self.functions and isinstance(following, t.Add | t.Mul)):
                        yield name
            # A shift obeys the rules of a factor as long as each term holds one series.
            shifts = [name for name in sorted(self.shifts) if Var(name) in atoms.parts_of(side)]
            yield from shifts if shifts and _degree(side) > 1 else ()

    def doubts(self, *sides: Expr | None) -> Iterator[Doubt]:
        nodes = list(t.walk(*filter(None, sides)))
        pairs = [pair for node in nodes if isinstance(node, t.Mul) for pair in pairwise(node.factors)]
        if any(_may_act(a) and atoms.quantities(b) or _is_vector(a) and _is_vector(b) for a, b in pairs):
            yield Doubt.OPERATOR
        if any(Var(name) in nodes for name in self.shifts):
            yield Doubt.SHIFT
        left = sides[0]
        if left is not None and atoms.is_operator(left, atoms.TRANSPOSE) and atoms.is_symbol(left.children[0]):
            is_named = atoms.stem_of(atoms.name_of(left.children[0])) in self.primed
            is_alone = sum(atoms.is_operator(node, atoms.TRANSPOSE) for node in nodes) == 1
            yield from [Doubt.PRIME] * (is_named or is_alone and left.children[0] not in sides)


def _is_vector(factor: Expr) -> bool:
    """Two of them side by side make a dot or a cross product, which is no product of matrices."""
    return isinstance(factor, Var) and bool(_VECTOR.search(factor.name))


def _may_act(factor: Expr) -> bool:
    name = factor.name.lstrip(atoms.MARKS) if isinstance(factor, Var) else ""
    return name in _OPERATOR_LETTERS or atoms.is_word(factor)


def _is_lone_letter(each: Statement) -> bool:
    side = each.sides[0]
    return each.aside and not each.chain.relations and len(side) == 1 and side[0].kind == "name" and side[0].is_plain


def _degree(node: t.Node) -> int:
    """In the dated symbols. Whatever is not linear in them counts as 2 or more."""
    if atoms.is_symbol(node):
        return int(Var("t") in t.walk(*node.children))
    degrees = [_degree(child) for child in node.children]
    if isinstance(node, t.Add | t.Neg | t.Sum) or atoms.is_operator(node, atoms.EXPECTATION):
        return max(degrees)
    if isinstance(node, t.Div):
        return degrees[0] + 2 * degrees[1]
    return sum(degrees) * (1 if isinstance(node, t.Mul) else 2)
