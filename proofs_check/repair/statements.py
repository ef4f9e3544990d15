"""Changed statements: single edits, and an equation's right side worked out afresh."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from statistics import fmean

from proofs_check.derivation.forms import Workings
from proofs_check.provers.base import FULL, features
from proofs_check.records.result import MAX_REPAIRS, Repair
from proofs_check.records.verdict import HOLDS, Verdict
from proofs_check.repair.checker import RepairChecker
from proofs_check.repair.triviality import comparisons, is_rearrangement, is_trivial, leaves
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.edits import Edit, single_edits
from symbolic.algebra.tidy import length
from symbolic.expand import ExpansionError, expand_expression
from symbolic.tree import Expr, Statement

MAX_EDITS, MAX_FULL_CHECKS = 4000, 1
MAX_SIDE_LENGTH = 120
SLACK_COST, QUESTION_COST = 2.0, 0.4
# Once there is a fix, an edit that is this much less likely would only be noise beside it.
COST_MARGIN = 0.5


def edited_statements(checker: RepairChecker, earlier: tuple[Repair, ...]) -> Iterator[Repair]:
    offered = checker.offered
    full_checks = 0 if checker.claim.source.erratum else MAX_FULL_CHECKS
    ranking = _Ranking(checker)
    for cost, edit, statement in ranking:
        if not checker.survives(statement) or any(_same(statement, other, checker) for other in offered):
            continue
        verdict = checker.judge(statement)
        if verdict is Verdict.SUPPORTED and full_checks:
            verdict, full_checks = checker.judge(statement, effort=FULL), full_checks - 1
        # An edit that is true only by leaving the claim undefined mends nothing.
        narrowed = verdict is Verdict.CONDITIONAL and bool(
            (features(edit.new) - features(edit.old)) & {"Root", "power"}
        )
        if verdict in HOLDS and not narrowed and checker.has_possible_premise(statement):
            offered.append(statement)
            ranking.ceiling = min(ranking.ceiling, cost + COST_MARGIN)
            small = all(isinstance(node, Expr) and length(node) <= 8 for node in (edit.old, edit.new))
            old, new = (checker.written(node) if small else "" for node in (edit.old, edit.new))
            yield Repair(checker.written(statement), verdict, edit.kind, old=old, new=new)
            if len(offered) == MAX_REPAIRS:
                return


class _Ranking:
    """The edits that hold at the counterexamples so far. Any inequality can be mended by making it slack enough,
    so slack adds to an edit's cost."""

    def __init__(self, checker: RepairChecker) -> None:
        self.checker, self.original, self.ceiling = checker, checker.claim.statement, math.inf

    def __iter__(self) -> Iterator[tuple[float, Edit, Statement]]:
        edits = [*_roundings(self.checker), *single_edits(self.original, self.checker.names)[:MAX_EDITS]]
        if isinstance(self.original, t.Shape):
            # Almost any curve has some shape, so only the commonest slips count as evidence here.
            edits = [edit for edit in edits if edit.cost < 1.3]
        queue: list[tuple[float, int, Statement | None]] = [(self._cost(e), n, None) for n, e in enumerate(edits)]
        heapq.heapify(queue)
        seen = {self.original}
        while queue and queue[0][0] <= self.ceiling and self.checker.has_time(0.6):
            cost, n, statement = heapq.heappop(queue)
            if statement is not None:
                yield cost, edits[n], statement
            elif (statement := edits[n].applied(self.original)) not in seen:
                seen.add(statement)
                if self.checker.survives(statement) and not is_trivial(statement, self.checker.claim):
                    slack = self._slack(statement)
                    # At a slack of 1 the sides' signs alone settle it.
                    if slack < 0.999 or edits[n].cost <= 1:
                        heapq.heappush(queue, (cost + SLACK_COST * slack, n, statement))

    def _cost(self, edit: Edit) -> float:
        """An equation's left side is mostly the question, which only a commonplace slip is likely to have changed."""
        on_the_left = getattr(self.original, "op", "") == "=" and edit.path[:1] == (0,)
        return edit.cost + QUESTION_COST * (on_the_left and edit.cost >= 2)

    def _slack(self, statement: Statement) -> float:
        """The gap of a changed inequality, as a share of its terms' sizes."""
        slacks = [0.5 if getattr(statement, "expr", None) != getattr(self.original, "expr", None) else 0.0]
        for old, new in zip(comparisons(self.original), comparisons(statement), strict=False):
            if new.op != "=" and (old.left, old.right) != (new.left, new.right):
                terms = [term for side in (new.left, new.right) for term in getattr(side, "terms", [side])]
                share = t.Div(t.apply("abs", new.left - new.right), t.add(*(t.apply("abs", term) for term in terms)))
                slacks.append(fmean(self.checker.values(share) or [0.0]))
        return max(slacks)


def _roundings(checker: RepairChecker) -> Iterator[Edit]:
    """A quoted number, rounded rightly."""
    from numeric.kernel import Undefined, Unknown, evaluate
    from numeric.value import exact

    quoted = checker.claim.statement
    if isinstance(quoted, t.Approx):
        with suppress(Undefined, Unknown):
            value = evaluate(expand_expression(quoted.expr, checker.claim.scope), {}, 256)
            middle = value if isinstance(value, Fraction) else exact(value.mid())
            yield Edit(0, "the rounding", (), quoted, replace(quoted, value=round(middle, quoted.places)))


def _same(first: Statement, second: Statement, checker: RepairChecker) -> bool:
    """Whether they seem to differ only by a rearrangement, or the first only adds that the sides may be equal."""
    if not (isinstance(first, t.Compare) and isinstance(second, t.Compare)):
        return False
    sizes = [checker.values(t.apply("abs", side)) for s in (first, second) for side in (s.left, s.right)]
    return all(sizes) and all(math.isclose(a, b) for n in (0, 1) for a, b in zip(sizes[n], sizes[n + 2], strict=False))


def corrected_side(checker: RepairChecker, earlier: tuple[Repair, ...]) -> Iterator[Repair]:
    equation = checker.claim.statement
    if not (isinstance(equation, t.Compare) and equation.op == "=" and checker.has_time(0.8)):
        return
    said = [edited.right for edited in checker.offered if isinstance(edited, t.Compare) and edited.op == "="]
    with suppress(ExpansionError, rational.TooLarge):
        for form in islice(Workings(checker.claim.scope, checker.seconds / 8).forms(equation.left), 2):
            corrected = t.Compare(equation.left, "=", form)
            longest = 1.3 * length(equation.right) + 2 if said else MAX_SIDE_LENGTH
            if leaves(form) == leaves(equation.left) and not (
                is_rearrangement(equation) and is_rearrangement(corrected)
            ):
                return
            if length(form) > longest or any(leaves(form) == leaves(side) for side in said):
                return
            if (verdict := checker.judge(corrected)) in HOLDS:
                yield Repair(checker.written(corrected), verdict, "the left side, worked out", kind="side")
                return
