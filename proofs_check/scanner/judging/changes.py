"""What a hand may have done to one part of a formula, each as the edit that undoes it.

An edit comes with its value at a point, and is built only if that value fits. Costs only rank.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, partial
from itertools import product
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.judging import outcomes
from proofs_check.scanner.judging.regrouping import regroupings
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.edits import likeness
from symbolic.tree import ONE, Call, Expr, Num, Var

SIGN, NUMBER, EXPONENT, UPSIDE_DOWN = "a sign", "a number", "an exponent", "a fraction upside down"
NAME, INDEX, PRIME, FUNCTION, CONDITION = "a name", "an index", "a derivative", "a function", "a lost condition"
LOST_FACTOR, EXTRA_FACTOR, COMPLEMENT, LOST_TERM = "a lost factor", "an extra factor", "a complement", "a lost term"
LOST_LOG, LOST_TRANSPOSE = "a lost logarithm", "a lost transpose"
TRANSPOSE, SWAP, RELATION = "a transpose", "two symbols swapped", "the relation"
BRACKETS, ORDER, LOST_ONE = "a pair of brackets", "the order of two factors", "a lost 1"
LIMIT, REVERSED, REPEATED = "a limit", "a condition the wrong way round", "the same slip in several terms"
PLAIN = (SIGN, NUMBER, EXPONENT, UPSIDE_DOWN)
RENAMING = (NAME, INDEX, SWAP)
_TWO = t.as_expr(2)
_COUNTS = frozenset(map(Var, "nNT"))
_FIXED = frozenset({t.ZERO, t.INFINITY, atoms.ELLIPSIS, atoms.UNSTATED})

# The cost, the kind, the new value if it is known without the new part, and how to build that part.
Change = tuple[float, str, float | None, Callable[[], Expr]]


@dataclass
class Spot:
    """A part of a formula. `names` could have been meant in place of a symbol, and `factors` or `terms` left out."""

    node: Any
    parent: Any
    value: Callable[[Expr], float]
    names: Sequence[Expr]
    factors: Sequence[Expr]
    terms: Sequence[Expr] = ()
    has_logarithms: bool = False
    powers: Sequence[t.Pow] = ()

    @property
    def conditioned(self) -> list[Call]:
        return [name for name in self.names if isinstance(name, Call) and atoms.CHANCE + atoms.GIVEN in name.name]

    def changes(self) -> Iterator[Change]:
        node = self.node
        if node in _FIXED:
            return
        yield from self._of_symbol(node) if is_name(node) else self._by_kind(node, self.value(node))
        yield from self._of_any(node, self.value(node))
        yield from ((2.05, BRACKETS, None, partial(_same, other)) for other in regroupings(node))

    def _by_kind(self, node: Any, now: float) -> Iterator[Change]:
        value = self.value
        match node:
            case Num(number):
                for cost, other in _other_numbers(number, node.places or 0):
                    if other != 1 or not self._is_idle_as_one():
                        yield cost, NUMBER, float(other), partial(Num, other, places=node.places)
            case t.Neg(arg):
                yield 1.2, SIGN, -now, lambda: arg
            case t.Add((first, t.Neg(second))):
                yield 1.4, SIGN, -now, lambda: t.Add((second, t.Neg(first)))
                if first == ONE:
                    yield 2.0, COMPLEMENT, 1 - now, lambda: second
            case t.Mul(factors):
                for at, factor in enumerate(factors):
                    rest, kind = (
                        (*factors[:at], *factors[at + 1 :]),
                        NUMBER if isinstance(factor, Num) else EXTRA_FACTOR,
                    )
                    yield 1.9, kind, _over(now, value(factor)), partial(t.multiply, *rest)
            case t.Div(top, bottom):
                yield 1.6, UPSIDE_DOWN, _over(1, now), lambda: bottom / top
                cost, kind = (1.95, NUMBER) if isinstance(bottom, Num) else (2.1, EXTRA_FACTOR)
                yield cost, kind, value(top), lambda: top
            case t.Pow(base, exponent):
                yield 1.8, EXPONENT, value(base), lambda: base
                for shift in () if isinstance(exponent, Num) else (1, -1):
                    yield 2.2, EXPONENT, _times_power(now, value(base), shift), partial(t.Pow, base, exponent + shift)
                if atoms.quantities(exponent) and not isinstance(exponent, t.Div):
                    yield 1.9, EXPONENT, None, lambda: t.Pow(base, t.Div(ONE, exponent))
            case t.Root(arg):
                yield 2.0, EXPONENT, value(arg), lambda: arg
            case t.Apply("Gamma" | "factorial" as name, (arg,)) if atoms.quantities(arg):
                yield from ((2.2, NUMBER, None, partial(t.apply, name, arg + shift)) for shift in (1, -1))
            case t.Apply("exp" | "ln", (arg,)):
                yield 2.4, FUNCTION, value(arg), lambda: arg
            case Call(atoms.TRANSPOSE, (matrix,)):
                yield 1.9, TRANSPOSE, None, lambda: matrix

    def _is_idle_as_one(self) -> bool:
        """Nobody writes `x/1`, `x^1` or `1 x`. Another edit takes the number away."""
        is_second = isinstance(self.parent, t.Div | t.Pow) and self.node is self.parent.children[1]
        return is_second or isinstance(self.parent, t.Mul)

    def _of_symbol(self, node: Any) -> Iterator[Change]:
        for name in self.names:
            if name != node and (kin := kinship(node, name)):
                yield kin[0], kin[1], self.value(name), partial(_same, name)
        if not isinstance(node, Call) or atoms.is_opaque(node):
            return
        alike = (other.name for other in self.names if isinstance(other, Call) and other.parameters == node.parameters)
        for function in dict.fromkeys(alike) if atoms.ARGUMENT in node.parameters else ():
            if function != node.name and not function.startswith(atoms.OPAQUE):
                yield 2.2, NAME, None, partial(replace, node, name=function)
        for at, (arg, role) in enumerate(zip(node.args, node.parameters, strict=True)):
            if role == atoms.INDEX and Var("t") in t.free_variables(arg):
                yield from ((1.3, INDEX, None, partial(_shifted, node, at, step)) for step in (1, -1))
        for step in (1, -1)[: 1 + bool(node.orders[-1])] if any(node.orders) or self._has_slopes(node) else ():
            yield 1.5, PRIME, None, partial(atoms.differentiated, node, len(node.args) - 1, step)
        given = [n for n in self.conditioned if atoms.CHANCE in node.name and atoms.GIVEN not in node.name]
        for other in given:
            conditions = other.args[int(other.name.partition(atoms.GIVEN)[2]) :]
            barred = f"{node.name}{atoms.GIVEN}{len(node.args)}"
            yield 1.6, CONDITION, None, partial(atoms.symbol, barred, (), (*node.args, *conditions))
        for is_reversed, variant in outcomes.variants(node, self.names):
            yield 1.7, REVERSED if is_reversed else INDEX, None, partial(_same, variant)
        if node.name.endswith("^{-1}"):
            yield 1.8, EXPONENT, None, lambda: replace(node, name=node.name.removesuffix("^{-1}"))
        elif any(atoms.name_of(other) == node.name + "^{-1}" for other in self.names):
            yield 1.8, EXPONENT, None, lambda: replace(node, name=node.name + "^{-1}")

    def _has_slopes(self, node: Call) -> bool:
        return any(isinstance(name, Call) and name.name == node.name and any(name.orders) for name in self.names)

    def _of_any(self, node: Any, now: float) -> Iterator[Change]:
        parent, is_base = self.parent, isinstance(self.parent, t.Pow) and self.node is self.parent.base
        is_absolute = isinstance(node, t.Apply) and node.function == "abs"
        if isinstance(node, t.Neg) or is_base:
            return
        if not isinstance(parent, t.Neg | t.Mul | t.Div):
            is_joined = isinstance(parent, t.Add) and node is not parent.terms[0]
            yield 1.2 if is_joined else 1.35, SIGN, -now, lambda: t.Neg(node)
        if node == ONE and not isinstance(parent, t.Div):
            return
        if not isinstance(node, Num | t.Pow | t.Mul | atoms.Binder):
            yield 1.8, EXPONENT, now * now, lambda: t.Pow(node, _TWO)
        if self.has_logarithms and (is_absolute or is_name(node) or isinstance(node, t.Div)):
            yield 2.2, LOST_LOG, math.log(now) if now > 0 else math.nan, lambda: t.apply("ln", node)
        if is_matrix(node) and (
            is_name(node) or isinstance(node, t.Add) or isinstance(node, t.Mul) and isinstance(parent, t.Mul)
        ):
            yield 1.7, EXPONENT, None, lambda: t.Pow(node, t.Neg(ONE))
            if atoms.name_of(parent) != atoms.TRANSPOSE:
                yield 1.7, LOST_TRANSPOSE, None, lambda: atoms.operator(atoms.TRANSPOSE, [node])
        if isinstance(node, t.Add):
            for term, sign in product(self.terms, (1, -1)):
                yield (
                    2.7,
                    LOST_TERM,
                    now + sign * self.value(term),
                    partial(t.Add, (*node.terms, term if sign > 0 else t.Neg(term))),
                )
        if node in _COUNTS and parent is not None and not isinstance(parent, t.Add):
            yield from ((2.3, NUMBER, now + step, partial(t.add, node, step)) for step in (-1, 1))
        for power in self.powers:
            if power.base == node:
                yield 2.0, EXPONENT, self.value(power), partial(_same, power)
        if is_name(node) and isinstance(parent, t.Mul | t.Div) and not is_matrix(node):
            yield 2.3, LOST_ONE, 1 + now, lambda: t.Add((ONE, node))
        if isinstance(node, Var) and parent is not None:
            yield 2.2, COMPLEMENT, 1 - now, lambda: t.Add((ONE, t.Neg(node)))
        # A factor goes with a whole term, and into the upper or lower half of a fraction.
        if not (isinstance(parent, t.Mul) or isinstance(node, t.Div)):
            for factor in (_TWO, *self.factors):
                cost, kind = (2.0, NUMBER) if factor is _TWO else (2.1 if is_name(factor) else 2.6, LOST_FACTOR)
                size = self.value(factor)
                yield cost, kind, now * size, partial(t.multiply, factor, node)
                if not isinstance(parent, t.Div):
                    yield cost + 0.3, kind, _over(now, size), partial(t.Div, node, factor)


def is_name(node: Any) -> bool:
    """Whether a typist sees it as one symbol."""
    return atoms.is_symbol(node) or (isinstance(node, t.Derivative) and atoms.is_symbol(node.body))


@lru_cache(maxsize=1 << 14)
def kinship(written: Expr, meant: Expr) -> tuple[float, str] | None:
    """The cost and the kind of writing one symbol for another, if a hand might."""
    if (
        atoms.is_opaque(written)
        or atoms.is_opaque(meant)
        or type(written) is not type(meant)
        and _is_slope(written, meant)
    ):
        return None
    names, arguments = zip(
        *((atoms.name_of(s), atoms.in_role(s, atoms.ARGUMENT)) for s in (written, meant)), strict=True
    )
    is_average = names[0] != names[1] and any(dot in "".join(names) for dot in (r"\bullet", r"\cdot"))
    if arguments[0] != arguments[1] or is_average or shown(written) == shown(meant):
        return None
    if (
        isinstance(written, Call)
        and isinstance(meant, Call)
        and written.orders != meant.orders
        and names[0] == names[1]
    ):
        return None
    bare = [re.sub(r"_\{[^{}]*\}", "", name).lstrip(atoms.MARKS) for name in names]
    if bare[0] == bare[1] and names[0]:
        return (1.0 if names[0] == names[1] else 1.3), INDEX
    if atoms.in_role(written, atoms.INDEX) != atoms.in_role(meant, atoms.INDEX):
        return None
    return max(likeness(shown(written), shown(meant)), 1.5), NAME


def _is_slope(*nodes: Expr) -> bool:
    return any(isinstance(node, t.Derivative) for node in nodes)


@lru_cache(maxsize=1 << 10)
def _other_numbers(number: Fraction, places: int) -> list[tuple[float, Fraction]]:
    if places:
        unit = Fraction(1, 10**places)
        found = [(1.3, number + step * unit) for step in (1, -1, 10, -10)] + [(1.8, number * 10), (1.8, number / 10)]
    else:
        found = [(1.7, number + 1), (1.7, number - 1), (1.9, 2 * number), (1.9, number / 2), (2.3, number**2)]
        found += [(2.5, Fraction(other)) for other in range(2, 10) if number > 1]
        found = [(cost, other) for cost, other in found if other.denominator == 1]
    return [(cost, other) for cost, other in found if other and other != number and abs(other) < 1e100]


def _same(node: Expr) -> Expr:
    return node


def _shifted(call: Call, at: int, step: int) -> Call:
    return replace(call, args=(*call.args[:at], rational.normal(call.args[at] + step), *call.args[at + 1 :]))


def _over(top: float, bottom: float) -> float:
    return top / bottom if bottom else math.nan


def _times_power(value: float, base: float, exponent: int) -> float:
    return value * base if exponent > 0 else _over(value, base)
