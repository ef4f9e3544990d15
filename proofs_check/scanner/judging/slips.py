"""Whether a link that does not follow is very likely a slip.

Most equations that do not follow are definitions or conditions. So an alarm needs one small edit that makes the link
exactly true, no symbol that nothing explains, and a reason to think that the link was meant to follow.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.points import Point
from proofs_check.scanner.judging.deduction import BEYOND_REACH, Deducer, Stage, Support, seems_zero
from proofs_check.scanner.judging.edits import Edits
from proofs_check.scanner.judging.facts import Fact, Facts, prepared
from proofs_check.scanner.reading.cues import Stance
from proofs_check.scanner.reading.expressions import ELLIPSIS
from proofs_check.scanner.reading.links import Reading
from symbolic import tree as t
from symbolic.edits import Edit
from symbolic.tree import Expr, Node, Num

MAX_TRIED = 6
MAX_PREMISES = 5
_RENAMING = ("a name", "two names swapped")
_PLAIN_SLIPS = ("a sign", "a number")


@dataclass(frozen=True)
class Slip:
    """`written` is the repaired link as it would be typed, and `fact` what it then says."""

    edit: Edit
    written: tuple[Expr, Expr]
    fact: Fact
    support: Support

    @property
    def cost(self) -> float:
        return self.edit.cost + 0.4 * len(self.support.premises)


def could_be_slip(target: Fact, reading: Reading) -> bool:
    link = target.link
    if link.relation == r"\equiv" and not link.rank or link.cue.approximate or ELLIPSIS in target.quantities:
        return False
    return link.cue.stance > Stance.POSITED and t.INFINITY not in (target.left, target.right)


class SlipFinder:
    def __init__(self, target: Fact, reading: Reading, facts: Facts, deducer: Deducer, nearby: Sequence[Fact]) -> None:
        assert reading.left is not None and reading.right is not None
        self.target, self.reading, self.facts, self.deducer = target, reading, facts, deducer
        others = [q for fact in nearby for q in atoms.ordered(fact.quantities) if atoms.is_symbol(q)]
        self.edits = Edits(reading.left, reading.right, reading.moves, others)

    def best(self, runs: Sequence[Sequence[Stage]]) -> Slip | None:
        """Each run is a list of stages with ever more premises."""
        slips = [slip for run in runs for slip in self._in_run(run, run is runs[0]) if self._is_telling(slip)]
        return min(slips, key=lambda slip: slip.cost, default=None)

    def _in_run(self, run: Sequence[Stage], deep: bool) -> Iterator[Slip]:
        found = next(((stage, point) for stage in reversed(run) if (point := self.point(stage))), None)
        if found is None:
            return
        self.deducer.check_clock()
        candidates = []
        for edit in sorted(self.edits.promising(found[1], deep), key=lambda edit: edit.cost)[: 5 * MAX_TRIED]:
            fact = self.repaired(edit)
            stage = fact and next((stage for stage in run if seems_zero(fact.difference, stage)), None)
            if fact and stage:
                candidates.append((edit.cost + 0.2 * len(stage.premises), edit, fact, stage))
        for _, edit, fact, stage in sorted(candidates, key=lambda candidate: candidate[0])[:MAX_TRIED]:
            if support := self.deducer.support(fact.difference, stage):
                yield Slip(edit, self.edits.applied(edit), fact, support)

    def point(self, stage: Stage) -> Point | None:
        try:
            return next(stage.system.points(self.target.difference), None)
        except BEYOND_REACH:
            return None

    def repaired(self, edit: Edit) -> Fact | None:
        try:
            left, right = (prepared(side, self.reading.moves) for side in self.edits.applied(edit))
        except BEYOND_REACH:
            return None
        return replace(self.target, left=left, right=right, repaired=True, derived=True, how="as repaired")

    def _is_telling(self, slip: Slip) -> bool:
        link, edit, premises = self.target.link, slip.edit, slip.support.premises
        is_derived = link.cue.stance == Stance.DERIVED
        if len(premises) > MAX_PREMISES or (self.edits.has_matrices and edit.kind not in _PLAIN_SLIPS and premises):
            return False
        if link.relation == r"\approx" and not any(premise.link.relation == r"\approx" for premise in premises):
            return False
        if self._has_unexplained_symbol(slip) or (edit.kind in _RENAMING and len(edit.path) == 1 and not edit.path[0]):
            return False
        if t.ZERO in slip.written and len(edit.path) == 1 and not isinstance(edit.old, Num):
            return False
        repaired = outline(t.Compare(slip.written[0], "=", slip.written[1]))
        size = atoms.size(slip.written[0]) + atoms.size(slip.written[1])
        if outline(slip.written[0]) == outline(slip.written[1]) or size < 3:
            return False
        if not premises:
            return size >= 6 and (is_derived or size >= 10)
        stated = [outline(t.Compare(premise.left, "=", premise.right)) for premise in premises]
        if repaired in stated or outline(t.Compare(slip.fact.left, "=", slip.fact.right)) in stated:
            # It differs from an earlier equation in one place: a misquotation, or a variant on purpose.
            return is_derived and size >= (5 if premises[0].how else 8)
        return is_derived or (size >= 5 and edit.cost < 2.35)

    def _has_unexplained_symbol(self, slip: Slip) -> bool:
        """A symbol that the edit takes away may be the very point of the equation, unless it is an old one."""
        explained = slip.fact.quantities.union(*(premise.quantities for premise in slip.support.premises))
        lost = self.target.quantities - explained
        is_sibling = slip.edit.kind == "a name" and slip.edit.cost <= 1.3
        return any(not (is_sibling and self.facts.knows(quantity)) for quantity in lost)


def outline(node: Any) -> Any:
    """The same for trees that differ only in the order of their terms, factors or sides."""
    if not isinstance(node, Node) or not node.children or isinstance(node, Num):
        return repr(node)
    parts = [outline(child) for child in node.children]
    commutes = isinstance(node, t.Add | t.Mul | t.Compare)
    return (
        f"{type(node).__name__}{atoms.name_of(node)}{getattr(node, 'orders', '')}{sorted(parts) if commutes else parts}"
    )
