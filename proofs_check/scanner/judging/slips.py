"""Whether a link that does not follow is very likely a slip.

Most equations that do not follow are definitions or conditions. So an alarm needs one small edit that makes the link
exactly true, no symbol that nothing explains, and a reason to think that the link was meant to follow.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.points import Point, is_pointwise
from proofs_check.scanner.judging.deduction import BEYOND_REACH, Deducer, Stage, Support, seems_zero
from proofs_check.scanner.judging.edits import MAX_COST, MAX_UNANNOUNCED_COST, Edits
from proofs_check.scanner.judging.facts import Fact, Facts, prepared
from proofs_check.scanner.reading.cues import Stance
from proofs_check.scanner.reading.links import Reading
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.edits import Edit
from symbolic.tree import Expr, Node, Num

MAX_TRIED = 6
SHORT_RUN = 4
MAX_REBUILT_SIZE = 120
MAX_PREMISES = 5
# Displays further back than this are not what a step is usually derived from, unless it cites them.
NEAR = 4
_RENAMING = ("a name", "two names swapped")
# Whoever writes a bar or a star means to.
_SPECIAL_VALUE = re.compile(r"\\bar|\\underline|\*")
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
        """The left side of a later link has been seen to hold, so the slip is likelier on the right."""
        is_settled = self.fact.link.rank > 0 and self.edit.path[:1] == (0,)
        return self.edit.cost + 0.4 * len(self.support.premises) + is_settled


def could_be_slip(target: Fact) -> bool:
    link = target.link
    if link.relation == r"\equiv" and not link.rank or link.cue.approximate:
        return False
    is_substantial = link.cue.stance > Stance.POSITED or atoms.size(target.difference) >= 14
    return is_substantial and t.INFINITY not in (target.left, target.right)


class SlipFinder:
    def __init__(self, target: Fact, reading: Reading, facts: Facts, deducer: Deducer, nearby: Sequence[Fact]) -> None:
        assert reading.left is not None and reading.right is not None
        self.target, self.reading, self.facts, self.deducer = target, reading, facts, deducer
        self.sides, self.nearby = (reading.left, reading.right), nearby

    @cached_property
    def edits(self) -> Edits:
        others = [q for fact in self.nearby for q in atoms.ordered(fact.quantities) if atoms.is_symbol(q)]
        parts = [part for fact in self.nearby for part in t.walk(fact.left, fact.right)]
        others += [
            part
            for part in parts
            if isinstance(part, t.Add)
            and atoms.quantities(part)
            and 3 <= atoms.size(part) <= 6
            and t.ONE in part.terms[:1]
        ]
        limit = MAX_COST if self.target.link.cue.stance == Stance.DERIVED else MAX_UNANNOUNCED_COST
        return Edits(*self.sides, self.reading.moves, others, limit)

    def best(self, runs: Sequence[Sequence[Stage]]) -> Slip | None:
        """Each run is a list of stages with ever more premises."""
        # Distant premises can spoil the point that the edits are screened at, so the first few are tried alone too.
        for group in (runs, [run[:SHORT_RUN] for run in runs[:1] if run[SHORT_RUN:]]):
            found = [slip for run in group for slip in self._in_run(run, run is runs[0]) if self._is_telling(slip)]
            if found:
                return min(found, key=lambda slip: slip.cost)
        return None

    def _in_run(self, run: Sequence[Stage], deep: bool) -> Iterator[Slip]:
        # One edit can mend one stray symbol at most, and only if it is an old one.
        stray = self.target.lone.difference([atoms.ELLIPSIS], *(premise.quantities for premise in run[-1].premises))
        if len(stray) > 2 or (len(stray) > 1 and not all(map(self.facts.knows, stray)) and run[1:]):
            return
        deep = deep and self.target.link.cue.stance == Stance.DERIVED
        found = next(((stage, point) for stage in reversed(run) if (point := self.point(stage))), None)
        if found is None:
            return
        self.deducer.check_clock()
        deep = deep and self._stays_small(found[0])
        candidates = []
        for edit in sorted(self.edits.promising(found[1], deep), key=lambda edit: edit.cost)[: 5 * MAX_TRIED]:
            fact = self.repaired(edit)
            stage = fact and next((stage for stage in run if seems_zero(fact.difference, stage)), None)
            if fact and stage:
                candidates.append((edit.cost + 0.2 * len(stage.premises), edit, fact, stage))
        for _, edit, fact, stage in sorted(candidates, key=lambda candidate: candidate[0])[:MAX_TRIED]:
            if support := self.deducer.support(fact.difference, stage):
                yield Slip(edit, self.edits.applied(edit), fact, support)

    def _stays_small(self, stage: Stage) -> bool:
        """Whether the sums and expectations in the link are cheap to rebuild under these premises."""
        try:
            inner = [
                part for part in atoms.parts_of(self.target.difference) if part.children and not is_pointwise(part)
            ]
            return sum(atoms.size(stage.system.reduce(part)) for part in inner) <= MAX_REBUILT_SIZE
        except BEYOND_REACH:
            return False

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
        link, premises = self.target.link, slip.support.premises
        if link.relation == r"\approx" and not any(premise.link.relation == r"\approx" for premise in premises):
            return False
        try:
            return self._is_natural(slip) and self._is_explained(slip) and self._was_meant_to_follow(slip)
        except BEYOND_REACH:
            return False

    def _is_natural(self, slip: Slip) -> bool:
        """Whether it undoes what a hand might do."""
        edit = slip.edit
        if self.edits.has_matrices and edit.kind not in _PLAIN_SLIPS and slip.support.premises:
            return False
        if len(edit.path) == 1 and (edit.kind in _RENAMING or (t.ZERO in slip.written and edit.old != t.ZERO)):
            return False
        old, new = (prepared(self.edits.meaning(node), self.reading.moves) for node in (edit.old, edit.new))
        if edit.kind in _RENAMING and not _is_mistaken_name(slip, old, new):
            return False
        return atoms.ELLIPSIS not in slip.fact.quantities and not self._only_cancels(slip, old, new)

    def _only_cancels(self, slip: Slip, old: Expr, new: Expr) -> bool:
        """Whether the edit works by making part of the link vanish, which would mend any link."""
        edit, premises = slip.edit, slip.support.premises
        if new != t.ZERO and edit.kind != "a sign" and seems_zero(new, self.deducer.last_stage(premises)):
            return True
        if edit.kind.startswith("a dropped") and _essential(new) != atoms.quantities(new):
            return True
        added = atoms.quantities(new) - atoms.quantities(old)
        side = (slip.fact.left, slip.fact.right)[edit.path[0]]
        if not added <= _essential(side) or any(atoms.name_of(q).startswith(atoms.OPAQUE) for q in added):
            return True
        # Inside an argument, an edit makes another symbol of the call that holds it.
        touched = {q for q in self.target.quantities - slip.fact.quantities if q.children} | atoms.quantities(old)
        return bool(premises) and not (
            _essential(self.target.difference, True) - _essential(slip.fact.difference, True) <= touched
        )

    def _is_explained(self, slip: Slip) -> bool:
        """A symbol that the edit takes away may be the very point of the equation, unless it is an old one."""
        near = [fact for fact in self.nearby if self._age(fact) <= 1]
        explained = slip.fact.quantities.union(*(fact.quantities for fact in (*slip.support.premises, *near)))
        is_inside = not atoms.is_symbol(self.edits.meaning(slip.edit.old))
        return all(
            (
                _is_sibling(slip.edit)
                or (is_inside and atoms.in_role(q, atoms.ARGUMENT) and slip.edit.kind in _PLAIN_SLIPS)
            )
            and self.facts.knows(q)
            for q in self.target.quantities - explained - {atoms.ELLIPSIS}
        )

    def _age(self, fact: Fact) -> int:
        is_cited = not set(fact.link.labels).isdisjoint(self.target.link.cue.cited)
        return 0 if is_cited else self.target.link.position - fact.link.position

    def _was_meant_to_follow(self, slip: Slip) -> bool:
        premises, is_derived = slip.support.premises, self.target.link.cue.stance == Stance.DERIVED
        is_posited = self.target.link.cue.stance == Stance.POSITED
        size = atoms.size(slip.written[0]) + atoms.size(slip.written[1])
        if outline(slip.written[0]) == outline(slip.written[1]) or size < 3 or len(premises) > MAX_PREMISES:
            return False
        if slip.edit.cost > 2.45 and size < 9:
            return False
        if not premises:
            return size >= 6 and (is_derived or size >= 10)
        # Among plain numbers, some edit will often happen to fit.
        values = [premise for premise in premises if len(premise.quantities) == 1]
        if any(self._age(premise) > NEAR for premise in values) or (len(values) == len(premises) and not is_derived):
            return False
        # Several distant equations at once are likely to belong to another model.
        if len(premises) > 2 and sum(self._age(premise) > 3 * NEAR for premise in premises) > 1:
            return False
        if min(map(self._age, premises)) > NEAR and not (is_derived and size >= 8 or size >= 20):
            return False
        if slip.edit.kind in _RENAMING and not (is_derived or size >= (8 if _is_sibling(slip.edit) else 20)):
            return False
        stated = [outline(t.Compare(premise.left, "=", premise.right)) for premise in premises]
        if outline(t.Compare(slip.fact.left, "=", slip.fact.right)) in stated:
            # It differs from an earlier equation in one place: a misquotation, or a variant on purpose.
            names = {atoms.name_of(self.edits.meaning(node)) for node in (slip.edit.old, slip.edit.new)}
            if slip.edit.kind in _RENAMING and len(names) > 1:
                return False
            return is_derived and size >= (5 if premises[0].how else 8) or (size >= 30 and not is_posited)
        return is_derived or size >= 5


def _is_sibling(edit: Edit) -> bool:
    """Whether one name is put for another that differs from it only in an index or a mark."""
    return edit.kind == "a name" and edit.cost <= 1.3


def _is_mistaken_name(slip: Slip, old: Expr, new: Expr) -> bool:
    """One letter for another is believed only of plain parameters, and `x` for `x(t)` is no mistake."""
    if outline(slip.fact.left) == outline(slip.fact.right):
        return False
    if _SPECIAL_VALUE.search(atoms.name_of(old)) and not _SPECIAL_VALUE.search(atoms.name_of(new)):
        return False
    if _is_sibling(slip.edit):
        return atoms.name_of(old) != atoms.name_of(new) or len(old.children) == len(new.children)
    return slip.edit.kind == "a name" and all(
        isinstance(q, t.Var) for q in atoms.quantities(old) ^ atoms.quantities(new)
    )


def _essential(expr: Expr, in_equation: bool = False) -> frozenset[Expr]:
    """The quantities that do not cancel. In an equation, a common factor cancels too."""
    parts = rational.factors(expr)[1]
    kept = [part for part, power in parts if not in_equation or (power > 0 and isinstance(part, t.Add))]
    return frozenset().union(*map(atoms.quantities, kept))


def outline(node: Any) -> Any:
    """The same for trees that differ only in the order of their terms, factors or sides."""
    if not isinstance(node, Node) or not node.children or isinstance(node, Num):
        return repr(node)
    parts = [outline(child) for child in node.children]
    commutes = isinstance(node, t.Add | t.Mul | t.Compare)
    return (
        f"{type(node).__name__}{atoms.name_of(node)}{getattr(node, 'orders', '')}{sorted(parts) if commutes else parts}"
    )
