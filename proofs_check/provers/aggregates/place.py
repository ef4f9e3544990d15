"""What is known at one place in a formula: the goal's facts, and the ranges and tests around that place."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple, Self

from proofs_check.provers.aggregates.monomials import Expansion
from proofs_check.provers.base import QUICK, Ladder, Proof, features
from proofs_check.provers.known_facts import by_arithmetic
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.members import within
from symbolic.domain import conditions
from symbolic.tree import Expr, Node, Statement, Var

Operator = t.Sum | t.Product | t.Integral
_OF_INTEGERS = frozenset({"Var", "integer", "Num", "Add", "Neg", "Mul", "Compare", "And", "Or", "Not", "Truth"})


def is_of_integers(node: Node) -> bool:
    return features(node) <= _OF_INTEGERS


class Extent(NamedTuple):
    """The range of a sum or product, or if it `is_continuum`, of an integral."""

    lower: Expr
    upper: Expr
    is_continuum: bool = False

    @staticmethod
    def of(node: Node) -> Extent | None:
        """None unless it is finite."""
        if not isinstance(node, Operator) or t.INFINITY in t.walk(node.lower, node.upper):
            return None
        if isinstance(node, t.Integral):
            is_plain = node.var.kind == "real" and not conditions(t.Add((node.lower, node.upper)))
        else:
            is_plain = node.var.kind == "integer" and is_of_integers(t.Add((node.lower, node.upper)))
            is_plain = is_plain and t.is_integer(node.lower) and t.is_integer(node.upper)
        ends = (rational.normal(node.lower), rational.normal(node.upper)) if is_plain else None
        return Extent(*ends, isinstance(node, t.Integral)) if ends else None

    @property
    def length(self) -> Expr:
        return rational.normal(self.upper - self.lower + (not self.is_continuum))

    def contains(self, point: Expr) -> Statement:
        if self.is_continuum:
            return t.And((t.Compare(self.lower, "<", point), t.Compare(point, "<", self.upper)))
        return within(point, self.lower, self.upper)


class Place(ABC):
    """One that has a `var` adds only facts about that variable to those of its `outer` place."""

    def __init__(self, facts: Iterable[Statement], ladder: Ladder, outer: Self | None = None, var: Var | None = None):
        self.ladder, self.outer, self.var = ladder, outer, var
        known = outer.facts if outer else ()
        self.facts: tuple[Statement, ...] = tuple(dict.fromkeys((*known, *(s for f in facts for s in t.conjuncts(f)))))
        self.added = self.facts[len(known) :]
        self.depth: int = (outer.depth if outer else 0) + (var is not None)
        # The libraries that answers have rested on, and the facts that are being put in normal form just now.
        self.trusts: set[str] = outer.trusts if outer else set()
        self.busy: set[object] = outer.busy if outer else set()
        self.passed_over: list[object] = outer.passed_over if outer else []
        self._inner: dict[object, Self] = {}
        self._decided: dict[Statement, bool | None] = {}

    @abstractmethod
    def holds(self, statement: Statement) -> bool:
        """Whether it is shown to be true wherever it is defined here."""

    @abstractmethod
    def is_positive(self, expr: Expr, strictly: bool = True) -> bool:
        """Wherever it is defined here."""

    def is_busy_with(self, item: object) -> bool:
        """What is being worked out cannot be used meanwhile."""
        self.passed_over += [item] if item in self.busy else []
        return item in self.busy

    def is_defined(self, node: Node) -> bool:
        return all(map(self.holds, conditions(node)))

    def given(self, *facts: Statement, about: Var | None = None) -> Self:
        if all(part in self.facts for fact in facts for part in t.conjuncts(fact)):
            return self
        if (facts, about) not in self._inner:
            self._inner[facts, about] = type(self)(facts, self.ladder, self, about)
        return self._inner[facts, about]

    def inside(self, extent: Extent) -> Self:
        """At a point of the range, which is its `var`."""
        if extent not in self._inner:
            var = self.unused("real" if extent.is_continuum else "integer")
            self._inner[extent] = type(self)([extent.contains(var)], self.ladder, self, var)
        return self._inner[extent]

    def unused(self, kind: t.Kind) -> Var:
        return t.fresh(Var("#k", kind), *self.facts, *self.variables)

    @property
    def variables(self) -> list[Var]:
        return [*(self.outer.variables if self.outer else ()), *([self.var] if self.var else ())]

    @cached_property
    def expansion(self) -> Expansion:
        assert self.var
        return Expansion(self.var, self.is_positive)

    @cached_property
    def integer_facts(self) -> tuple[Statement, ...]:
        return tuple(filter(is_of_integers, self.facts))

    def decide(self, test: Statement) -> bool | None:
        """The truth of a statement about integers, if the facts about integers settle it."""
        if test not in self._decided:
            self._decided[test] = self._settled(test)
        return self._decided[test]

    def _settled(self, test: Statement) -> bool | None:
        if isinstance(test, t.And):
            parts = list(map(self.decide, test.args))
            return False if False in parts else None if None in parts else True
        if isinstance(test, t.Compare) and isinstance(gap := rational.normal(test.left - test.right), t.Num):
            return by_arithmetic(t.compare(gap, test.op))
        options = {test: True, t.negate(test): False}
        for option, truth in options.items():
            mirrored = isinstance(option, t.Compare) and t.Compare(option.right, t.MIRRORED[option.op], option.left)
            if option == t.TRUE or option in self.facts or mirrored in self.facts:
                return truth
        return next((truth for option, truth in options.items() if self.asks(self.integer_facts, option)), None)

    def asks(self, facts: Iterable[Statement], target: Statement, effort: int = QUICK) -> Proof | None:
        if found := self.ladder.prove(facts, target, effort):
            self.trusts |= found.trusts
        return found

    def has_members(self, extent: Extent, at_least: int = 1) -> bool:
        if extent.is_continuum:
            return self.holds(t.Compare(extent.lower, "<", extent.upper))
        if self.decide(t.compare(extent.length, ">=", at_least)):
            return True
        apart = (s.children for s in self.integer_facts if isinstance(s, t.Compare) and s.op in ("!=", "<", ">"))
        points = [*apart, *([(var,) for var in t.variables_of(*self.integer_facts)] if at_least < 2 else ())]
        return at_least < 3 and any(
            all(t.is_integer(x) and set(t.conjuncts(extent.contains(x))) <= set(self.facts) for x in some)  # type: ignore[arg-type]
            for some in points
        )
