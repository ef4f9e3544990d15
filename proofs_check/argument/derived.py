"""The steps behind a `derive` line: for each `solve` line its conditions and their solution, and then the result."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations

from proofs_check.argument import with_argument
from proofs_check.argument.page import FAILURES, Case, NoArgument, Page, Steps, first_of, look_alike, optional
from proofs_check.choices.pieces import formulas
from proofs_check.derivation.answers import Answer
from proofs_check.derivation.cases import expression_answers
from proofs_check.records.claim import Claim, Derive
from proofs_check.records.result import Ruling
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.differentiate import derivative
from symbolic.algebra.implied import determinant
from symbolic.domain import unguarded
from symbolic.tree import Compare, Expr, Statement, Var


def with_steps(request: Derive, answer: Answer, result: Ruling, seconds: float, seed: int) -> Ruling:
    """A step that the referee does not prove is left out."""
    claim = Claim(request.source, answer.claimed, request.scope)
    used = {getattr(node, "name", "") for node in request.scope.parts_used(answer.statement)}
    bodies = (definition.body for definition in request.scope.definitions.values())
    lines = [b for b in bodies if isinstance(b, t.Solution) and not b.position and not used.isdisjoint(b.names)]
    if not lines and (plain := with_argument(claim, result, seconds / 2, seed)).argument:
        return plain
    steps: Steps = []
    with suppress(*FAILURES):
        case = Page(claim, seconds, seed).start
        case = replace(case, premises=tuple(t.conjuncts(answer.where)))
        for line in lines:
            steps += optional(_Line(line, case, request.expression).steps)
        steps += optional(partial(_worked_out, request, case))
        steps += optional(partial(case.step, "Hence" if steps else "Working it out,", answer.statement))
    first = {step.latex: step for step in reversed(steps)}
    return replace(result, argument=tuple(first[latex] for latex in dict.fromkeys(s.latex for s in steps)))


def _worked_out(request: Derive, case: Case) -> Steps:
    """The equations without their definitions and derivatives."""
    workings, written = case.page.workings, t.all_of(request.equations)
    worked = unguarded(workings.worked_out(written))
    if look_alike(worked, written):
        return []
    shown = workings.condition(worked, workings.tidier([written], avoid=request.unknowns))
    return case.step("Written out,", t.Iff(written, shown))


class _Line:
    def __init__(self, line: t.Solution, case: Case, asked: Expr | None) -> None:
        self.line, self.case, self.asked, self.workings = line, case, asked, case.page.workings
        self.tidy = self.workings.tidier(line.conditions, avoid=line.variables)
        self.names: dict[Var, Expr] = {}
        for var, name in zip(line.variables, line.names, strict=True):
            definition = self.workings.scope.definitions[name]
            if definition.indices:
                raise NoArgument
            own = definition.parameters
            call = t.Call(name, own, (0,) * len(own), tuple(parameter.name for parameter in own))
            self.names[var] = call if own else Var(name, var.kind)
        self.zeros: list[Expr] = []

    def steps(self) -> Steps:
        steps: Steps = []
        for condition in self.line.conditions:
            if isinstance(condition, t.Optimal):
                steps += self._first_order(condition)
            elif isinstance(condition, Compare) and condition.op == "=":
                steps += optional(partial(self._step, "By its definition, the solution meets", condition))
                self.zeros.append(unguarded(self.workings.value(condition.left - condition.right)))
        return steps + first_of(self._solution, self._differentiated, list)

    def _step(self, text: str, statement: Statement, *premises: Statement) -> Steps:
        case = replace(self.case, premises=(*self.case.premises, *(t.substitute(s, self.names) for s in premises)))
        return case.step(text, t.substitute(statement, self.names), always=True)

    def _first_order(self, choice: t.Optimal) -> Steps:
        links = [link for part in t.conjuncts(choice.constraint) for link in getattr(part, "links", [part])]
        steps, tight, slack = list[object](), list[Expr](), list[Statement]()
        for link in (s for s in links if isinstance(s, Compare) and s.op in ("=", "<=", ">=")):
            text = "The constraint is" if link.op == "=" else "At the optimum a constraint binds:"
            if binds := optional(partial(self._step, text, replace(link, op="="))):
                steps += binds
                tight.append(unguarded(self.workings.value(link.left - link.right)))
            else:
                slack.append(replace(link, op="<" if link.op == "<=" else ">"))
        payoffs = [form for _, form in formulas(unguarded(self.workings.value(choice.objective)), self.workings.region)]
        for moved in combinations(choice.chosen, len(tight) + 1):
            text = f"The first-order condition for {' and '.join(map(self.case.page.inline, moved))} is"
            ways = (
                partial(self._condition, text, payoff, tight, moved, premises)
                for premises in ([], slack)[: 1 + bool(slack)]
                for payoff in dict.fromkeys(payoffs)
            )
            steps += first_of(*ways, list)
        return steps  # type: ignore[return-value]

    def _condition(
        self, text: str, payoff: Expr, tight: list[Expr], moved: Sequence[Var], premises: list[Statement]
    ) -> Steps:
        """The gradients of the payoff and of the binding constraints are dependent."""
        rows = [[derivative(f, var) for var in moved] for f in (payoff, *tight)]
        zero = unguarded(determinant(rows))
        if rational.is_zero(zero):
            raise NoArgument
        forms = [t.compare(self._shown(zero), "=")]
        if len(moved) == 2 and not any(rational.is_zero(row[1]) for row in rows):
            left, right = (self._shown(unguarded(first / second)) for first, second in rows)
            forms.insert(0, Compare(left, "=", right))
        found = first_of(*(partial(self._step, text, form, *premises) for form in forms))
        self.zeros += [zero, *tight]
        return found

    def _shown(self, expr: Expr) -> Expr:
        return self.workings.layouts(expr, self.tidy)[0]

    def _solution(self) -> Steps:
        is_choice = any(isinstance(condition, t.Optimal) for condition in self.line.conditions)
        text = "The only solution" + ", at which each choice is best of all," * is_choice + " has"
        steps: Steps = []
        for name in self.names.values():
            for answer in list(expression_answers(name, self.workings))[:1]:
                case = replace(self.case, premises=(*self.case.premises, *t.conjuncts(answer.where)))
                steps += optional(partial(case.step, "Likewise," if steps else text, answer.statement, always=True))
        if not steps:
            raise NoArgument
        return steps

    def _differentiated(self) -> Steps:
        return [step for statement, var in self._rates() for step in self._rate_step(statement, var)]

    def _rate_step(self, statement: Statement, var: Var) -> Steps:
        return optional(partial(self.case.step, f"Differentiating in {self.case.page.inline(var)},", statement))

    def _rates(self) -> Iterator[tuple[Statement, Var]]:
        for var in self.asked.variables[:1] if isinstance(self.asked, t.Derivative) else ():
            for zero in dict.fromkeys(self.zeros):
                slopes = {x: self._shown(unguarded(derivative(zero, x))) for x in (*self.names, var)}
                slopes = {x: t.substitute(slope, self.names) for x, slope in slopes.items()}
                moves = (slopes[x] * t.Derivative(name, (var,), self.asked.partial) for x, name in self.names.items())  # type: ignore[union-attr]
                yield t.compare(t.add(*moves, slopes[var]), "="), var
