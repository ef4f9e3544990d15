"""Families of functions whose derivatives have the assumed signs, whatever their coefficients are.

Facts such as u' > 0 and u'' < 0 describe a convex cone, so they hold of every positive mixture of curves that meet
them. The search then needs no quantifier. With rates of their own, the curves include smoothed kinks and steps of
varied sharpness, and so their mixtures reach most values and derivatives that the signs allow at a few points.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import count
from math import prod
from random import Random
from typing import NamedTuple

from proofs_check.search.functions import Template
from proofs_check.witness.functions import calls
from symbolic import tree as t
from symbolic.tree import Call, Expr, Statement, Var

_SIGNS = {"+": 1, "-": -1, "0": 0}


class Curve(NamedTuple):
    """`signs` has the sign of the value and of each derivative in turn: `?` or nothing for one that changes."""

    at: Callable[[Expr], Expr]
    signs: str

    def sign(self, order: int) -> int | None:
        return _SIGNS.get(self.signs[order : order + 1])


def _kink(y: Expr, factors: int) -> Expr:
    """1/(1 + y + y² + …) to 2^factors terms, which tends to max(1 - y, 0)."""
    return 1 / t.multiply(*(1 + y ** (2**n) for n in range(factors)))


def _complement(curve: Curve) -> Curve:
    """The rise from 0 to 1 that mirrors a fall from 1 to 0."""
    return Curve(lambda y: 1 - curve.at(y), "+" + curve.signs[1:].translate(str.maketrans("+-", "-+")))


# These are rational, so that equations have rational solutions and the signs are quick to prove.
HALF_LINE: tuple[Curve, ...] = (
    Curve(lambda y: 1 / (1 + y), "+-+-+-"),
    Curve(lambda y: y**2, "+++000"),
    Curve(lambda y: _kink(y, 2), "+-+"),
    Curve(lambda y: _kink(y, 2) ** 3, "+-+-"),
    Curve(lambda y: 1 / (1 + y) ** 8, "+-+-+-"),
    Curve(lambda y: 1 / (1 + y**4), "+-"),
    Curve(lambda y: y**4, "+++++0"),
    Curve(lambda y: y**2 / (1 + y), "+++-+-"),
    Curve(lambda y: _kink(y, 3), "+-+"),
    Curve(lambda y: 1 / (1 + y**32), "+-"),
    Curve(lambda y: _kink(y, 6), "+-+"),
)
WHOLE_LINE: tuple[Curve, ...] = (
    Curve(lambda y: t.apply("exp", -y), "+-+-+-"),
    Curve(lambda y: t.apply("exp", y), "++++++"),
    Curve(lambda y: y**2, "??+000"),
    Curve(lambda y: t.Root(1 + y**2) - y, "+-+"),
    Curve(lambda y: t.Root(1 + y**2) + y, "+++"),
    Curve(lambda y: 2 + t.apply("arctan", y), "++"),
    Curve(lambda y: 2 - t.apply("arctan", y), "+-"),
    Curve(lambda y: y**3, "?+?+00"),
)
_CONSTANT = Curve(lambda _: t.ONE, "+00000")


class Sign(NamedTuple):
    orders: tuple[int, ...]
    sign: int
    strict: bool


def _sign(statement: Statement, name: str, variables: Sequence[Var]) -> Sign | None:
    if isinstance(statement, t.Compare) and statement.op not in ("=", "!="):
        left, op, right = statement.left, statement.op, statement.right
        for call, relation, other in ((left, op, right), (right, t.MIRRORED[op], left)):
            if isinstance(call, Call) and call.name == name and other == t.ZERO and {*call.args} <= {*variables}:
                return Sign(call.orders, 1 if relation[0] == ">" else -1, len(relation) == 1)
    return None


def _is_on_the_half_line(fact: t.ForAll) -> bool:
    bounds = [part for part in t.conjuncts(fact.domain) if isinstance(part, t.Compare)]
    pairs = [(b.left, b.right) if b.op[0] == ">" else (b.right, b.left) for b in bounds if b.op[0] in "<>"]
    return {*fact.variables} <= {var for var, end in pairs if isinstance(end, t.Num) and end.value >= 0}


class _Term(NamedTuple):
    """A curve in each argument, multiplied; or, if it is a `ridge`, one curve of a weighted sum of them all."""

    curves: tuple[Curve, ...]
    ridge: bool = False

    def at(self, args: Sequence[Expr]) -> Expr:
        pairs = zip(self.curves, [t.add(*args)] if self.ridge else args, strict=True)
        return t.multiply(*(curve.at(arg) for curve, arg in pairs))

    def sign(self, orders: Sequence[int]) -> int | None:
        pairs = zip(self.curves, [sum(orders)] if self.ridge else orders, strict=True)
        signs = [curve.sign(order) for curve, order in pairs]
        return 0 if 0 in signs else None if None in signs else prod(filter(None, signs))


class Cone:
    """The functions with the signs that the assumptions give to the one called `name` in the statements."""

    def __init__(self, name: str, statements: Sequence[Statement], assumptions: Sequence[Statement]) -> None:
        self.name = name
        self.xs = tuple(map(Var, calls(*statements)[name][0].parameters))
        facts = [fact for fact in assumptions if isinstance(fact, t.ForAll)]
        read = {fact: [_sign(part, name, fact.variables) for part in t.conjuncts(fact.body)] for fact in facts}
        self.signs = [sign for signs in read.values() for sign in signs if sign]
        self.granted = frozenset(fact for fact in facts if all(read[fact]))
        self.half = all(_is_on_the_half_line(fact) for fact in facts if any(read[fact]))
        self.line = Curve(lambda y: y, ("+" if self.half else "?") + "+0000")

    def directions(self, term: _Term) -> list[int]:
        """The signs that the term's weight may have."""
        pairs = [(term.sign(fact.orders), fact.sign) for fact in self.signs]
        return [way for way in (1, -1) if all(own in (0, way * wanted) for own, wanted in pairs)]

    def _alone(self, curve: Curve) -> list[_Term]:
        return [_Term(tuple(curve if x == own else _CONSTANT for x in self.xs)) for own in self.xs]

    def curved(self) -> list[_Term]:
        curves = HALF_LINE if self.half else WHOLE_LINE
        # Unless the function's own sign is assumed, a complement differs from its curve only by a constant.
        signed = self.half and any(not any(fact.orders) for fact in self.signs)
        curves = tuple(c for curve in curves for c in (curve, *[_complement(curve)] * (signed and curve.sign(1) == -1)))
        terms = [term for curve in curves for term in self._alone(curve)]
        if len(self.xs) > 1:
            terms += [_Term((curve,), ridge=True) for curve in curves]
            factors = (self.line, *HALF_LINE[:3], _complement(HALF_LINE[0])) if self.half else (self.line, *curves[:2])
            rest = len(self.xs) - 1
            terms += [_Term((first, *[other] * rest)) for first in factors for other in factors]
        return [term for term in terms if self.directions(term)]

    def flat(self) -> list[_Term]:
        return [term for term in (*self._alone(self.line), self._alone(_CONSTANT)[0]) if self.directions(term)]

    @cached_property
    def dictionary(self) -> list[tuple[Expr, list[int], bool]]:
        """Each term at the rate 1, the signs that its weight may have, and whether it is curved."""
        flat = self.flat()
        return [(term.at(self.xs), self.directions(term), term not in flat) for term in (*flat, *self.curved())]

    def mixture(self, curved: Sequence[_Term]) -> Template | None:
        """None if no term makes some strict sign strict."""
        flat = self.flat()
        if any(fact.strict and not any(term.sign(fact.orders) for term in (*curved, *flat)) for fact in self.signs):
            return None
        numbers, bounds = count(), []

        def coefficient(op: t.Op | None) -> Var:
            var = Var(f"#{self.name}{next(numbers)}")
            bounds.extend([t.compare(var, op)] if op else [])
            return var

        def body(term: _Term) -> Expr:
            ways = self.directions(term)
            needless = term in flat and all(any(c.sign(fact.orders) for c in curved) for fact in self.signs)
            weight = ways[0] * coefficient(None if len(ways) > 1 else ">=" if needless else ">")
            if term in flat:
                return weight * term.at(self.xs)
            return weight * term.at([coefficient(">") * x + (0 if self.half else coefficient(None)) for x in self.xs])

        return Template(self.xs, t.add(*map(body, (*curved, *flat))), tuple(bounds), self.granted)


def mixtures(name: str, assumptions: Sequence[Statement], rng: Random, tries: int) -> Iterator[Template]:
    """Families for one function: each curve alone and with the next, and then several together."""
    if name not in calls(*assumptions) or not (cone := Cone(name, assumptions, assumptions)).signs:
        return
    terms, size = cone.curved(), len(cone.xs)
    shortest = sorted(terms, key=lambda term: sum(1 for _ in t.walk(term.at(cone.xs))))
    for turn in range(tries if terms else 0):
        if size == 1 and turn < 2 * len(terms):
            chosen = [terms[turn // 2], *[terms[(turn // 2 + 1) % len(terms)]] * (turn % 2)]
        else:
            # Short terms are far quicker to work with, so the longer ones join in by turns.
            chosen = rng.sample(shortest[: 2 * (size + turn)], min(size + 1, len(terms)))
        if family := cone.mixture(chosen):
            yield family
