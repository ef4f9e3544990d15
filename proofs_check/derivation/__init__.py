"""`derive` lines: work a closed form out by any means, then have the referee check it like any other claim."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace

from proofs_check.derivation.forms import Workings
from proofs_check.derivation.systems import solutions
from proofs_check.engine.referee import judge
from proofs_check.provers.base import NORMAL
from proofs_check.records.claim import Claim, Derive
from proofs_check.records.result import Ruling
from proofs_check.records.verdict import HOLDS, Finding, Verdict
from symbolic import tree as t
from symbolic.algebra.rational import TooLarge
from symbolic.expand import ExpansionError, expand, expand_expression
from symbolic.latex.printer import authored, latex
from symbolic.tree import Statement

_SIGNS: dict[t.Op, str] = {">": "positive", "<": "negative", ">=": "never negative", "<=": "never positive"}


def derivations(request: Derive, seconds: float, seed: int) -> Iterator[Ruling]:
    """The checked form, and then the same with its sign."""
    deadline = time.monotonic() + seconds

    def checked(statement: Statement, share: float = 0.7, **effort: int) -> Ruling:
        return judge(
            Claim(request.source, statement, request.scope), share * (deadline - time.monotonic()), seed, **effort
        )

    failure = Finding(Verdict.UNDECIDED, message="no closed form was found")
    try:
        for statement, remark in _proposals(request, Workings(request.scope, seconds / 2)):
            result = checked(statement)
            if result.verdict in (Verdict.ERROR, Verdict.VACUOUS):
                failure = result.finding
            if result.verdict not in HOLDS:
                continue
            shown = statement.right if isinstance(statement, t.Iff) else getattr(statement, "premise", statement)
            value = (
                expand_expression(shown.right, request.scope)
                if request.expression and isinstance(shown, t.Compare)
                else expand(shown, request.scope).target
            )
            result = _remarked(replace(result, derived=authored(shown, request.scope.variables), tree=value), remark)
            yield result
            signed: dict[str, list[str]] = {}
            for side in _results(shown):
                signs = (
                    op for op in _SIGNS if checked(t.compare(side.right, op), 0.2, effort=NORMAL).verdict in HOLDS[:2]
                )
                if op := next(signs, None):
                    signed.setdefault(_SIGNS[op], []).append(latex(side.left) if request.unknowns else "it")
                    said = (f"{', '.join(them)} {'are' if them[1:] else 'is'} {sign}" for sign, them in signed.items())
                    yield _remarked(result, f"{' and '.join(said)} under the assumptions")
            return
    except ExpansionError as error:
        failure = Finding(Verdict.ERROR, message=str(error))
    except TooLarge:
        failure = Finding(Verdict.UNDECIDED, message="the closed form is too large to work out")
    yield Ruling(request.source, failure, latex(request.expression or t.all_of(request.equations)))


def _remarked(result: Ruling, remark: str) -> Ruling:
    message = "; ".join(filter(None, [result.finding.message, remark]))
    return replace(result, finding=replace(result.finding, message=message))


def _results(shown: Statement) -> list[t.Compare]:
    sides = [s for s in t.conjuncts(shown) if isinstance(s, t.Compare)]
    return [s for s in sides if not isinstance(s.right, t.Num) and s.right not in (t.INFINITY, -t.INFINITY)]


def _proposals(request: Derive, workings: Workings) -> Iterator[tuple[Statement, str]]:
    if request.expression is not None:
        yield from ((t.Compare(request.expression, "=", form), "") for form in workings.forms(request.expression))
        if isinstance(request.expression, t.Limit):
            yield from ((t.Compare(request.expression, "=", end), "") for end in (t.INFINITY, -t.INFINITY))
        return
    equations = t.all_of(request.equations)
    found = solutions(request.unknowns, equations, workings)
    if found:
        answer = t.any_of(t.all_of(t.Compare(var, "=", one[var]) for var in request.unknowns) for one in found)
        yield t.Iff(equations, answer), ""
        yield t.Implies(answer, equations), "there may be other solutions"
    else:
        yield t.Not(equations), "there is no solution"
