"""The solutions of a system: all of them, by the elimination that `solve` lines use; or else SymPy's, as guesses."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from proofs_check.choices.candidates import solutions
from proofs_check.choices.equations import Case
from proofs_check.choices.region import BeyondReach, Region, holds_any, is_equation
from proofs_check.choices.settling import settle
from proofs_check.derivation.answers import Answer
from proofs_check.derivation.forms import Workings
from proofs_check.provers.base import NORMAL, features
from symbolic import tree as t
from symbolic.algebra.linearity import constants_outside
from symbolic.domain import conditions, unguarded
from symbolic.expand import ExpansionError, expand
from symbolic.expand.problem import expander_for
from symbolic.latex.printer import latex
from symbolic.tree import FALSE, Expr, Statement, Var

_STEPS_TO_SIMPLIFY = 150
_NO_RANGE = {"ForAll", "Exists", "Shape", "Moment"}


class _Solution(NamedTuple):
    needs: list[Statement]
    values: dict[Var, Expr]


class System:
    """Its region holds the assumptions on the other names. Those on the unknowns only choose among the solutions."""

    def __init__(self, unknowns: Sequence[Var], written: Statement, workings: Workings) -> None:
        self.unknowns, self.written, self.workings = tuple(unknowns), written, workings
        self.worked = t.rewrite(workings.worked_out(written), constants_outside)
        if absent := [var for var in unknowns if var not in t.free_variables(self.worked)]:
            raise ExpansionError(f"no equation holds {absent[0].name}; name only the unknowns before `from`")
        self.region = Region((s for s in workings.facts if not holds_any(s, unknowns)), workings.region.work)
        self.ranges = [s for s in workings.facts if holds_any(s, unknowns) and not features(s) & _NO_RANGE]
        others = t.free_variables(self.worked).difference(unknowns)
        for tie in (s for s in self.ranges if is_equation(s) and holds_any(s, others) and not workings.scope.implicits):
            remedy = "define one of them by `let`, or list it among the equations and the unknowns"
            raise ExpansionError(f"the assumption {latex(tie)} ties an unknown to a name that is held fixed; {remedy}")
        self.tidy = workings.tidier([written], avoid=unknowns)

    @property
    def _none(self) -> Answer:
        return Answer(t.Not(self.written), t.negate(self.written), remark="there is no solution")

    def answers(self) -> Iterator[Answer]:
        equations = [s for s in t.conjuncts(self.worked) if is_equation(s) or not isinstance(s, t.Compare)]
        if len(equations) < len(self.unknowns) and all(map(is_equation, equations)):
            count = len(self.unknowns)
            raise ExpansionError(f"there are {count} unknowns and fewer equations; add one, or solve for fewer")
        if answer := self.workings.ladder.guarded(self._by_elimination):
            yield answer
        yield from self._guesses()

    def _by_elimination(self) -> Answer | None:
        given = (self.worked, *self.ranges)
        try:
            candidates, doubt = solutions(self.unknowns, given, self.region)
        except BeyondReach:
            return None
        cases = [one.case for one in candidates]
        if doubt != FALSE or any(case.equations for case in cases):
            return None
        if not cases:
            return self._proved(self._none)
        found = [self._solution(case) for case in cases]
        # What holds only on a knife's edge is left to the remark, if the other solutions have no meaning there.
        wide = [one for one, case in zip(found, cases, strict=True) if not any(map(is_equation, case.conditions))]
        common = [s for s in (wide or found)[0].needs if all(s in one.needs for one in wide or found)]
        common = [s for s in common if not holds_any(s, self.unknowns)]
        there = self.workings.region.given(*common)
        listed = [
            self._statement(one, common)
            for one, case in zip(found, cases, strict=True)
            if one in wide or not there.given(*case.conditions).is_empty()
        ]
        shown = t.any_of(listed)
        where = t.all_of(self._condition(s) for s in common)
        return self._proved(Answer(t.Iff(self.written, shown), shown, where, self._remark(given)))

    def _proved(self, answer: Answer) -> Answer:
        """An implicit function or a name without a closed form brings conditions that only the referee tracks."""
        scope = self.workings.scope
        is_plain = not scope.implicits and not expand(self.written, scope).provisos
        return answer._replace(trusts=frozenset(self.region.work.trusts)) if is_plain else answer

    def _solution(self, case: Case) -> _Solution:
        """Each step here is proved, and it needs only the conditions that the assumptions do not bring with them."""
        inside = self.region.given(*case.conditions)
        values = {}
        for var in (var for var in self.unknowns if var in case.values):
            *layouts, raw = [*self.workings.layouts(case.values[var], self.tidy), case.values[var]]
            equal = (form for form in layouts if inside.shows(t.Compare(self._expanded(form), "=", raw), hard=True))
            values[var] = next(equal, raw)
        plain = {var: self._expanded(value) for var, value in values.items()}
        defined = self._reduced([s for value in plain.values() for s in conditions(value)])
        there = self.region.given(*defined, *(t.substitute(s, plain) for s in self.ranges))
        needs = [s for s in case.conditions if not self._is_plain(there, s)]
        if needs and self._is_plain(there, t.substitute(self.worked, plain)):
            needs = []
        return _Solution(self._reduced([*defined, *needs]), values)

    def _is_plain(self, region: Region, statement: Statement) -> bool:
        return bool(self.workings.ladder.guarded(lambda: region.shows(statement, hard=True), _STEPS_TO_SIMPLIFY))

    def _reduced(self, statements: list[Statement]) -> list[Statement]:
        found = self.workings.ladder.guarded(lambda: self.region.reduced(statements, hard=True), 4 * _STEPS_TO_SIMPLIFY)
        return self.region.reduced(statements) if found is None else found

    def _expanded(self, form: t.N) -> t.N:
        return expander_for(self.workings.scope)(form)

    def _condition(self, statement: Statement) -> Statement:
        shown = self.workings.condition(statement, self.tidy)
        there = self.region.given(*conditions(statement))
        return shown if there.shows(t.Iff(self._expanded(shown), statement), hard=True) else statement

    def _statement(self, one: _Solution, common: list[Statement]) -> Statement:
        own = (self._condition(s) for s in one.needs if s not in common)
        return t.all_of([*(t.Compare(var, "=", value) for var, value in one.values.items()), *own])

    def _remark(self, given: Sequence[Statement]) -> str:
        line = t.Solution(self.unknowns, tuple(given), 0, tuple(var.name for var in self.unknowns))
        with suppress(BeyondReach):
            remark = settle(line, self.region).remark
            return remark and f"there {'are' if remark.startswith('several') else 'is'} {remark}"
        return ""

    def _guesses(self) -> Iterator[Answer]:
        parts = t.conjuncts(unguarded(self.worked))
        zeros = [s.left - s.right for s in parts if isinstance(s, t.Compare) and is_equation(s)]
        others = [*self.workings.facts, *conditions(self.worked), *(s for s in parts if not is_equation(s))]
        found = [
            one
            for one in (_by_sympy(zeros, list(self.unknowns), self.workings) if "Call" not in features(*zeros) else ())
            if not self.workings.ladder.prove([t.substitute(s, one) for s in others], FALSE, NORMAL)
        ]
        shown = t.any_of(
            t.all_of(t.Compare(var, "=", self.workings.layouts(one[var], self.tidy)[0]) for var in self.unknowns)
            for one in found
        )
        if found:
            yield Answer(t.Iff(self.written, shown), shown)
            yield Answer(t.Implies(shown, self.written), shown, remark="there may be other solutions")
        else:
            yield self._none


def _by_sympy(zeros: list[Expr], unknowns: list[Var], workings: Workings) -> list[dict[Var, Expr]]:
    import sympy

    from symbolic.algebra.sympy_bridge import Untranslatable, from_sympy, to_sympy

    positive = [var for var in t.variables_of(*zeros) if workings.is_positive(var)]
    try:
        symbols = {var: to_sympy(var, positive) for var in unknowns}
        equations = [to_sympy(zero, positive) for zero in zeros]
        found = sympy.solve(equations, list(symbols.values()), dict=True)
        real = [one for one in found if len(one) == len(symbols) and not any(v.has(sympy.I) for v in one.values())]
        return [{var: from_sympy(one[symbol]) for var, symbol in symbols.items()} for one in real]
    except (Untranslatable, NotImplementedError):
        return []
