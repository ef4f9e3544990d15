"""`derive` lines: work a closed form out by any means, then have the referee check it like any other claim."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from proofs_check.choices.findings import title
from proofs_check.choices.forms import readable
from proofs_check.choices.region import is_equation
from proofs_check.choices.solver import Solver
from proofs_check.derivation.answers import Answer
from proofs_check.derivation.cases import expression_answers, where_defined
from proofs_check.derivation.forms import Workings
from proofs_check.derivation.systems import System
from proofs_check.derivation.thresholds import Thresholds
from proofs_check.engine.referee import judge
from proofs_check.provers.base import FULL, NORMAL, QUICK, features
from proofs_check.records.claim import Claim, Derive
from proofs_check.records.result import Ruling
from proofs_check.records.verdict import HOLDS, Finding, Verdict
from symbolic import tree as t
from symbolic.algebra.rational import TooLarge
from symbolic.expand import ExpansionError, expand, expand_expression
from symbolic.latex.printer import authored, latex
from symbolic.tree import Statement

_SIGNS: dict[t.Op, str] = {">": "positive", "<": "negative", ">=": "never negative", "<=": "never positive"}
_UNOPPOSED = (Verdict.CONDITIONAL, Verdict.SUPPORTED, Verdict.UNDECIDED)


def derivations(request: Derive, seconds: float, seed: int) -> Iterator[Ruling]:
    """The checked form, and then the same with its sign."""
    return (result for result, _ in answered(request, seconds, seed))


def answered(request: Derive, seconds: float, seed: int) -> Iterator[tuple[Ruling, Answer | None]]:
    deadline = time.monotonic() + seconds

    def checked(statement: Statement, share: float = 0.7, effort: int = FULL) -> Ruling:
        claim = Claim(request.source, statement, request.scope)
        return judge(claim, share * (deadline - time.monotonic()), seed, effort)

    try:
        workings = Workings(request.scope, 0.8 * seconds)
        failure = None
        for answer in _proposals(request, workings):
            result = checked(answer.claimed, effort=FULL if answer.trusts is None else QUICK)
            if answer.trusts is not None and result.verdict in _UNOPPOSED:
                # Elimination loses no solution, so its answer stands if some point meets the assumptions.
                met = checked(t.Implies(answer.where, t.compare(1, ">")), effort=NORMAL).finding
                proved = Finding(Verdict.PROVED, "elimination", trusts=tuple(sorted(answer.trusts)))
                result = replace(result, finding=proved if met.verdict in HOLDS[:2] else met)
            if result.verdict is Verdict.CONDITIONAL and answer.trusts is None:
                stated = workings.ladder.guarded(partial(where_defined, answer, workings)) or answer
                if stated != answer and (again := checked(stated.claimed, effort=NORMAL)).verdict is Verdict.PROVED:
                    answer, result = stated, again
            result = replace(result, finding=_finding(result.finding, answer, workings))
            if result.verdict in (Verdict.ERROR, Verdict.VACUOUS, Verdict.MISMATCH):
                failure = result.finding
            if result.verdict not in HOLDS or (result.verdict is Verdict.SUPPORTED and answer.remark):
                continue
            result = replace(result, derived=authored(answer.shown, request.scope.variables))
            yield (result := replace(result, tree=_tree(request, answer.shown, workings))), answer
            signed: dict[str, list[str]] = {}
            for side in _results(answer.shown) if answer.where == t.TRUE else ():
                signs = (op for op in _SIGNS if checked(t.compare(side.right, op), 0.2, NORMAL).verdict in HOLDS[:2])
                if op := next(signs, None):
                    signed.setdefault(_SIGNS[op], []).append(latex(side.left) if request.unknowns else "it")
                    said = (f"{', '.join(them)} {'are' if them[1:] else 'is'} {sign}" for sign, them in signed.items())
                    remarked = _remarked(result.finding, f"{' and '.join(said)} under the assumptions")
                    yield replace(result, finding=remarked), answer
            return
        if failure is None and request.expression and _remarks(workings):
            nowhere = checked(t.Compare(request.expression, "=", request.expression), effort=NORMAL).finding
            failure = nowhere if nowhere.verdict is Verdict.VACUOUS else None
        failure = failure or Finding(Verdict.UNDECIDED, message=_why_not(workings))
    except ExpansionError as error:
        failure = Finding(Verdict.ERROR, message=str(error))
    except (TooLarge, RecursionError):
        failure = Finding(Verdict.UNDECIDED, message="the closed form is too large to work out")
    yield Ruling(request.source, failure, latex(request.expression or t.all_of(request.equations))), None


def _proposals(request: Derive, workings: Workings) -> Iterator[Answer]:
    if request.expression is None:
        system = System(request.unknowns, t.all_of(request.equations), workings)
        if len(request.unknowns) == 1 and not any(map(is_equation, t.walk(*request.equations))):  # type: ignore[arg-type]
            yield from workings.ladder.guarded(lambda: list(Thresholds(system).answers())) or ()
        else:
            yield from system.answers()
    else:
        yield from expression_answers(request.expression, workings)


def _finding(found: Finding, answer: Answer, workings: Workings) -> Finding:
    if found.verdict not in HOLDS:
        return found
    if answer.where != t.TRUE:
        where = (authored(part, workings.scope.variables) for part in t.conjuncts(answer.where))
        verdict = Verdict.CONDITIONAL if found.verdict is Verdict.PROVED else found.verdict
        found = replace(found, verdict=verdict, conditions=(*where, *found.conditions))
        found = _remarked(found, *(remark for remark in _remarks(workings) if remark not in found.message))
    return _remarked(found, answer.remark)


def _remarked(finding: Finding, *remarks: str) -> Finding:
    return replace(finding, message="; ".join(filter(None, [finding.message, *remarks])))


def _remarks(workings: Workings) -> list[str]:
    solver = workings.scope.solver
    assert isinstance(solver, Solver)
    return [f"{title(line)} has {settled.remark}" for line, settled in solver.used.items() if settled.remark]


def _why_not(workings: Workings) -> str:
    solver = workings.scope.solver
    assert isinstance(solver, Solver)
    for line, settled in solver.used.items():
        if settled.failure:
            return f"{title(line)} was not solved: {settled.failure}"
    if workings.zeros:
        equations = " and ".join(latex(readable(t.compare(zero, "="))) for zero in dict.fromkeys(workings.zeros))
        return f"no closed form was found for the solution of {equations}; derive its derivatives, or evaluate it"
    late = "; the time ran out, so a longer --timeout may help" * (not workings.ladder.seconds_left())
    return f"no closed form was found{late}"


def _tree(request: Derive, shown: Statement, workings: Workings) -> t.Node:
    if request.expression and isinstance(shown, t.Compare):
        return expand_expression(shown.right, workings.scope)
    return expand(shown, workings.scope).target


def _results(shown: Statement) -> list[t.Compare]:
    sides = [s for s in t.conjuncts(shown) if isinstance(s, t.Compare) and s.op == "="]
    plain = (s for s in sides if not isinstance(s.right, t.Num) and s.right not in (t.INFINITY, -t.INFINITY))
    return [s for s in plain if "Matrix" not in features(s.right)]
