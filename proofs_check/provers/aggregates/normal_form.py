r"""Writes each sum, product and integral as a combination of *totals*: sums or integrals of one monomial each.

A total's variable is named by its depth, so equal totals are equal trees. A product of positive factors is the
exponential of a sum. A sum that treats one index apart, as \sum_{j \ne i} does, is the whole with that term put right.
Every result equals its input wherever the input is defined.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

from proofs_check.provers.aggregates.monomials import UNIT, Monomial, whole
from proofs_check.provers.aggregates.place import Extent, Operator, Place, is_of_integers
from proofs_check.provers.aggregates.substitutions import Substitution, substitutions
from proofs_check.provers.base import NORMAL
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.members import indices, only_where, with_indices
from symbolic.domain import side_conditions
from symbolic.tree import TRUE, ZERO, Expr, N, Node, Statement, Var

MAX_WRITTEN_OUT = 12
MAX_APART = 4


class NoForm(Exception):
    """The operator is left as it is written."""


class NormalForms(Place):
    @cached_property
    def _forms(self) -> dict[Node, Node]:
        return {}

    @cached_property
    def substitutions(self) -> tuple[Substitution, ...]:
        earlier = self.outer.substitutions if self.outer else ()
        if not any(isinstance(fact, t.ForAll) for fact in self.added):
            return earlier
        # The questions that find them are put at a twin, so that no form here is made without them.
        twin = type(self)(self.added, self.ladder, self.outer, self.var)
        twin.substitutions = earlier
        return (*earlier, *substitutions(twin, earlier))

    @contextmanager
    def working_on(self, item: object) -> Iterator[None]:
        self.busy.add(item)
        try:
            yield
        finally:
            self.busy.discard(item)

    def plain(self, node: N) -> N:
        if node not in self._forms:
            if isinstance(node, Operator) and self.outer and self._adds_nothing_to(node):
                return self.outer.plain(node)
            self._forms[node] = self._plain(node)
        return self._forms[node]  # type: ignore[return-value]

    def _adds_nothing_to(self, node: Node) -> bool:
        if self.var:
            return self.var not in t.free_variables(node)
        return not any(isinstance(fact, t.ForAll) or is_of_integers(fact) for fact in self.added)

    def _plain(self, node: Any) -> Node:
        match node:
            case t.Indexed():
                return self._member(with_indices(node, map(rational.normal, indices(node))))
            case t.Guarded(value):
                if all(exact or self.holds(condition) for condition, exact in side_conditions(node)):
                    return self.plain(value)
                return node
            case t.Cases(((test, value), *rest)):
                return self._cases(test, value, rest)
            case t.Implies(premise, conclusion) if is_of_integers(premise) and self.decide(premise) is not None:
                return self.plain(conclusion) if self.decide(premise) else TRUE
            case t.Implies(t.Defined(t.Sum() | t.Product()) as premise, conclusion) if self.holds(premise):
                return self.plain(conclusion)
            case t.Sum() | t.Product() | t.Integral() if extent := Extent.of(node):
                self.ladder.spend()
                try:
                    return self._operator(node, extent)
                except NoForm:
                    return node
        if t.bound_variables(node) or isinstance(node, t.Defined | t.Moment):
            return node
        return node.map(self.plain)

    def _member(self, member: t.Indexed) -> Expr:
        for rule in self.substitutions:
            if (found := rule.at(member)) and not self.is_busy_with(rule) and self.decide(found[0]):
                with self.working_on(rule):
                    return self.plain(found[1]) if found[1] != member else member
        return member

    def _cases(self, test: Statement, value: Expr, rest: list[tuple[Statement, Expr]]) -> Expr:
        truth = self.decide(test) if is_of_integers(test) else None
        if truth:
            return self.plain(value)
        if truth is False and rest:
            return self.plain(t.Cases(tuple(rest)))
        later = ((TRUE, self.plain(t.Cases(tuple(rest)))),) if rest else ()
        return t.Cases(((self.plain(test), self.plain(value)), *later))

    def _operator(self, node: Operator, extent: Extent) -> Expr:
        inner = self.inside(extent)
        assert inner.var
        body = t.substitute(node.body, {node.var: inner.var})
        count = None if extent.is_continuum else whole(extent.length)
        if count is not None and count <= MAX_WRITTEN_OUT:
            terms = [self.plain(t.substitute(body, {inner.var: extent.lower + step})) for step in range(count)]
            return t.add(*terms) if isinstance(node, t.Sum) else t.multiply(*terms)
        if not isinstance(node, t.Product):
            return self.total(body, extent)
        if inner.is_positive(body):
            return t.apply("exp", self.total(_logarithm(body), extent))
        test, term = t.all_of(()), body
        while isinstance(term, t.Cases) and term.branches[1:] == ((TRUE, t.ONE),):
            test, term = t.all_of([test, term.branches[0][0]]), term.branches[0][1]
        term = inner.given(test, about=inner.var).plain(term)
        return _canonical(t.Product(inner.var, only_where(test, rational.normal(term), t.Product), *extent[:2]))

    def total(self, body: Expr, extent: Extent, apart: Sequence[Expr] = ()) -> Expr:
        """Of a body in the variable of `inside(extent)`, but for the indices that stand `apart`."""
        inner = self.inside(extent)
        var = inner.var
        assert var
        if extent.is_continuum and not self.has_members(extent):
            raise NoForm
        if (special := next((p for p in self._special(body, var) if p not in apart), None)) is not None:
            if len(apart) >= MAX_APART:
                raise NoForm
            return self.total(body, extent, [*apart, special]) + self._term_at(special, body, extent, apart)
        others = inner.given(*(t.Compare(var, "!=", point) for point in apart), about=var)
        terms = others.expansion.terms(others.plain(body))
        # Over an empty range the body need not be defined, and nor need a factor that is taken out of it.
        if not self.has_members(extent, 1 + len(apart)) and not all(map(self.is_defined, terms.values())):
            raise NoForm
        if extent.is_continuum:
            self._require_integrable(terms, extent)
        return t.add(*(weight * self._of_monomial(monomial, extent, apart) for monomial, weight in terms.items()))

    def _special(self, body: Expr, var: Var) -> Iterator[Expr]:
        """The single values of the index at which the body has a formula of its own."""
        members = [node for node in t.walk(body) if isinstance(node, t.Indexed) and var in t.free_variables(node)]
        tests = [found[0] for rule in self.substitutions for member in members if (found := rule.at(member))]
        tests += [test for node in t.walk(body) if isinstance(node, t.Cases) for test, _ in node.branches]
        bound = {own for node in t.walk(body) for own in t.bound_variables(node)}
        for test in t.walk(*tests) if var.kind == "integer" else ():
            if isinstance(test, t.Compare) and test.op in ("=", "!=") and var in test.children and is_of_integers(test):
                point = test.right if test.left == var else test.left
                if t.is_integer(point) and t.free_variables(point).isdisjoint({var, *bound}):
                    yield point

    def _term_at(self, point: Expr, body: Expr, extent: Extent, earlier: Sequence[Expr]) -> Expr:
        """The term at an index, which counts if it is in the range and has not been counted before."""
        tests = [*t.conjuncts(extent.contains(point)), *(t.Compare(point, "!=", other) for other in earlier)]
        if False in map(self.decide, tests):
            return ZERO
        test = t.all_of(test for test in tests if not self.decide(test))
        term = self.given(test).plain(t.substitute(body, {self.inside(extent).var: point}))
        return ZERO if term == ZERO else only_where(test, term, t.Sum)

    def _of_monomial(self, monomial: Monomial, extent: Extent, apart: Sequence[Expr]) -> Expr:
        inner = self.inside(extent)
        assert inner.var
        if apart and not inner.is_defined(monomial.expr):
            test = t.all_of(t.Compare(inner.var, "!=", point) for point in sorted(apart, key=repr))
            return _canonical(t.Sum(inner.var, only_where(test, monomial.expr, t.Sum), *extent[:2]))
        left_out = (self._term_at(point, monomial.expr, extent, apart[:n]) for n, point in enumerate(apart))
        return self.total_of(monomial, extent) - t.add(*left_out)

    def total_of(self, monomial: Monomial, extent: Extent) -> Expr:
        if monomial == UNIT and (extent.is_continuum or self.has_members(extent, 0)):
            return extent.length
        var = self.inside(extent).var
        assert var
        return _canonical((t.Integral if extent.is_continuum else t.Sum)(var, monomial.expr, *extent[:2]))

    def _require_integrable(self, terms: dict[Monomial, Expr], extent: Extent) -> None:
        """The parts of an integrand may diverge where the whole does not."""
        moving = [monomial for monomial in terms if monomial != UNIT]
        is_alone = len(moving) == 1 and self.holds(t.compare(terms[moving[0]], "!="))
        if not is_alone and not all(self.is_integrable(monomial, extent) for monomial in moving):
            raise NoForm

    def is_integrable(self, monomial: Monomial, extent: Extent) -> bool:
        total = self.total_of(monomial, extent)
        if not isinstance(total, t.Integral):
            return True
        has_inner = any(isinstance(node, Operator) for node in t.walk(total.body))
        facts = [s for s in self.facts if has_inner or not any(isinstance(node, Operator) for node in t.walk(s))]
        return bool(self.asks(facts, t.Defined(total), min(self.ladder.effort, NORMAL)))

    def opened(self, node: Operator) -> tuple[Self, Expr]:
        """The place inside an operator of finite extent, and its body there."""
        extent = Extent.of(node)
        assert extent
        inner = self.inside(extent)
        return inner, t.substitute(node.body, {node.var: inner.var})  # type: ignore[dict-item]


def _logarithm(positive: Expr) -> Expr:
    if isinstance(positive, t.Cases):
        return t.Cases(tuple((test, _logarithm(value)) for test, value in positive.branches))
    return ZERO if positive == t.ONE else t.apply("ln", positive)


def _canonical(node: Operator) -> Operator:
    depth = 1 + max((_depth(part) for part in t.walk(node.body)), default=0)
    var = Var(f"#{depth}", node.var.kind)
    body = t.substitute(node.body, {node.var: var})
    if isinstance(body, t.Mul):
        body = t.Mul(tuple(sorted(body.factors, key=repr)))
    return replace(node, var=var, body=body, span=None)


def _depth(node: Node) -> int:
    names = [var.name for var in t.bound_variables(node)]
    return max((int(name[1:]) for name in names if name[0] == "#" and name[1:].isdigit()), default=0)
