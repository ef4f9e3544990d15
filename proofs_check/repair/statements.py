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
from proofs_check.repair.bench import Bench
from proofs_check.repair.triviality import comparisons, is_rearrangement, is_trivial, leaves
from proofs_check.result import MAX_REPAIRS, Repair
from proofs_check.verdict import HOLDS, Verdict
from symbolic import rational
from symbolic import tree as t
from symbolic.edits import Edit, single_edits
from symbolic.expand import ExpansionError, expand_expression
from symbolic.tidy import length
from symbolic.tree import Expr, Statement

MAX_EDITS, MAX_DEAR_HEARINGS = 4000, 1
MAX_SIDE_LENGTH = 120
SLACK_COST, QUESTION_COST = 2.0, 0.4
# Once there is a fix, an edit that is this much less likely would only be noise beside it.
COST_MARGIN = 0.5


def edited_statements(bench: Bench, earlier: tuple[Repair, ...]) -> Iterator[Repair]:
    offered = bench.offered
    dear_hearings = 0 if bench.claim.source.erratum else MAX_DEAR_HEARINGS
    ranking = _Ranking(bench)
    for cost, edit, statement in ranking:
        if not bench.survives(statement) or any(_same(statement, other, bench) for other in offered):
            continue
        verdict = bench.hear(statement)
        if verdict is Verdict.SUPPORTED and dear_hearings:
            verdict, dear_hearings = bench.hear(statement, effort=FULL), dear_hearings - 1
        # An edit that is true only by leaving the claim undefined mends nothing.
        narrowed = verdict is Verdict.CONDITIONAL and bool(
            (features(edit.new) - features(edit.old)) & {"Root", "power"}
        )
        if verdict in HOLDS and not narrowed and bench.has_possible_premise(statement):
            offered.append(statement)
            ranking.ceiling = min(ranking.ceiling, cost + COST_MARGIN)
            small = all(isinstance(node, Expr) and length(node) <= 8 for node in (edit.old, edit.new))
            old, new = (bench.written(node) if small else "" for node in (edit.old, edit.new))
            yield Repair(bench.written(statement), verdict, edit.kind, old=old, new=new)
            if len(offered) == MAX_REPAIRS:
                return


class _Ranking:
    """The edits that hold at the counterexamples so far. Any inequality can be mended by making it slack enough,
    so slack adds to an edit's cost."""

    def __init__(self, bench: Bench) -> None:
        self.bench, self.original, self.ceiling = bench, bench.claim.statement, math.inf

    def __iter__(self) -> Iterator[tuple[float, Edit, Statement]]:
        edits = [*_roundings(self.bench), *single_edits(self.original, self.bench.names)[:MAX_EDITS]]
        if isinstance(self.original, t.Shape):
            # Almost any curve has some shape, so only the commonest slips count as evidence here.
            edits = [edit for edit in edits if edit.cost < 1.3]
        queue: list[tuple[float, int, Statement | None]] = [(self._cost(e), n, None) for n, e in enumerate(edits)]
        heapq.heapify(queue)
        seen = {self.original}
        while queue and queue[0][0] <= self.ceiling and self.bench.has_time(0.6):
            cost, n, statement = heapq.heappop(queue)
            if statement is not None:
                yield cost, edits[n], statement
            elif (statement := edits[n].applied(self.original)) not in seen:
                seen.add(statement)
                if self.bench.survives(statement) and not is_trivial(statement, self.bench.claim):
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
                slacks.append(fmean(self.bench.values(share) or [0.0]))
        return max(slacks)


def _roundings(bench: Bench) -> Iterator[Edit]:
    """A quoted number, rounded rightly."""
    from numeric.kernel import Undefined, Unknown, evaluate
    from numeric.value import exact

    quoted = bench.claim.statement
    if isinstance(quoted, t.Approx):
        with suppress(Undefined, Unknown):
            value = evaluate(expand_expression(quoted.expr, bench.claim.scope), {}, 256)
            middle = value if isinstance(value, Fraction) else exact(value.mid())
            yield Edit(0, "the rounding", (), quoted, replace(quoted, value=round(middle, quoted.places)))


def _same(first: Statement, second: Statement, bench: Bench) -> bool:
    """Whether they seem to differ only by a rearrangement, or the first only adds that the sides may be equal."""
    if not (isinstance(first, t.Compare) and isinstance(second, t.Compare)):
        return False
    sizes = [bench.values(t.apply("abs", side)) for s in (first, second) for side in (s.left, s.right)]
    return all(sizes) and all(math.isclose(a, b) for n in (0, 1) for a, b in zip(sizes[n], sizes[n + 2], strict=False))


def corrected_side(bench: Bench, earlier: tuple[Repair, ...]) -> Iterator[Repair]:
    equation = bench.claim.statement
    if not (isinstance(equation, t.Compare) and equation.op == "=" and bench.has_time(0.8)):
        return
    said = [edited.right for edited in bench.offered if isinstance(edited, t.Compare) and edited.op == "="]
    with suppress(ExpansionError, rational.TooLarge):
        for form in islice(Workings(bench.claim.scope, bench.seconds / 8).forms(equation.left), 2):
            corrected = t.Compare(equation.left, "=", form)
            longest = 1.3 * length(equation.right) + 2 if said else MAX_SIDE_LENGTH
            if leaves(form) == leaves(equation.left) and not (
                is_rearrangement(equation) and is_rearrangement(corrected)
            ):
                return
            if length(form) > longest or any(leaves(form) == leaves(side) for side in said):
                return
            if (verdict := bench.hear(corrected)) in HOLDS:
                yield Repair(bench.written(corrected), verdict, "the left side, worked out", kind="side")
                return
