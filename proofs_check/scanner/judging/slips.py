"""Looks for one small edit that makes a link exactly true."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.points import Point, is_pointwise
from proofs_check.scanner.algebra.system import System
from proofs_check.scanner.judging import changes, factors, termwise
from proofs_check.scanner.judging.deduction import Deducer, Stage, Support, seems_zero
from proofs_check.scanner.judging.edits import Edits
from proofs_check.scanner.judging.facts import BEYOND_REACH, Fact, prepared
from proofs_check.scanner.outcome import REPAIRED
from proofs_check.scanner.reading.cues import Stance
from proofs_check.scanner.reading.links import Reading
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.edits import Edit
from symbolic.tree import Expr

MAX_TRIED = 4
SHORT_RUN = 4
MAX_REBUILT_SIZE = 120


@dataclass(frozen=True)
class Slip:
    """`written` is the repaired link as it would be typed, and `fact` what it then says."""

    edit: Edit
    written: tuple[Expr, Expr]
    fact: Fact
    support: Support

    @property
    def size(self) -> int:
        return sum(map(atoms.size, self.written))

    @property
    def cost(self) -> float:
        """The left side of a later link has been seen to hold, so the slip is likelier on the right."""
        is_settled = self.fact.link.rank > 0 and self.edit.path[:1] == (0,)
        return self.edit.cost + 0.4 * len(self.support.premises) + is_settled


class SlipFinder:
    def __init__(self, target: Fact, reading: Reading, deducer: Deducer, nearby: Sequence[Fact]) -> None:
        assert reading.left is not None and reading.right is not None
        self.target, self.reading, self.deducer = target, reading, deducer
        self.sides, self.nearby = (reading.left, reading.right), nearby

    @cached_property
    def edits(self) -> Edits:
        return Edits(*self.sides, self.reading.moves, [side for f in self.nearby for side in (f.left, f.right)])

    def in_runs(self, runs: Sequence[Sequence[Stage]]) -> Iterator[list[Slip]]:
        """The slips that each group of premises shows, fewest premises first. A run is of stages with ever more."""
        yield list(self._in_run([self.deducer.start], deep=True))
        # Distant premises can spoil the point that the edits are screened at, so the first few are tried alone too.
        leading = [*runs[:1], *[run for run in runs[1:] if _is_implied(run)][:2]]
        short = [run[:length] for run in leading for length in (2, SHORT_RUN) if run[length:]]
        for group in (short, [run for run in runs if run[1:]]):
            yield [slip for run in group for slip in self._in_run(run, deep=_is_direct(run, group))]

    def _in_run(self, run: Sequence[Stage], deep: bool) -> Iterator[Slip]:
        # One edit can mend two stray symbols at most: the one that was written, and the one that was meant.
        stray = self.target.lone.difference([atoms.ELLIPSIS], *(premise.quantities for premise in run[-1].premises))
        is_hopeless = _count(stray) > 2 or (not run[1:] and _count(_one_sided(self.target)) > 3)
        if is_hopeless and (run[2:] or not any(map(_is_bound_or_chance, stray))):
            return
        found = next(((stage, point) for stage in reversed(run) if (point := self.point(stage))), None)
        # A link that seems true, though no proof was found, needs no repair.
        if found is None or found[1].value(self.target.difference) == 0:
            return
        self.deducer.check_clock()
        is_chance = not run[1:] and any(map(_is_chance, self.target.quantities))
        is_meant = is_chance or _is_implied(run) or self.target.link.cue.stance == Stance.DERIVED
        deep = deep and is_meant and self._stays_small(found[0])
        edits = self._termwise(run)
        # A term that seems lost may be there with a wrong factor.
        if all(edit.kind == changes.LOST_TERM for edit in edits):
            edits += self.edits.promising(found[1], deep and (is_chance or not is_hopeless))[: 3 * MAX_TRIED]
        if deep and not edits:
            edits = factors.edits(self.target, self.reading, found[0].premises, self.deducer)
        candidates = []
        for edit in edits or self._lost_terms(run[-1]):
            fact = self.repaired(edit)
            stage = fact and next((stage for stage in run if seems_zero(fact.difference, stage)), None)
            if fact and stage:
                candidates.append((edit.cost + 0.2 * len(stage.premises), edit, fact, stage))
        for _, edit, fact, stage in sorted(candidates, key=lambda candidate: candidate[0])[:MAX_TRIED]:
            if support := self.deducer.support(fact.difference, stage):
                yield Slip(edit, self.edits.applied(edit), fact, support)

    def _termwise(self, run: Sequence[Stage]) -> list[Edit]:
        """Against the left side, or against the right side of the one premise that has the same left side."""
        left, right = self.sides
        if run[2:]:
            return []
        for premise in run[-1].premises:
            is_before = premise.left == self.target.left and not premise.how
            left = (premise.link.readings[0].right or left) if is_before else left
        try:
            found = termwise.candidates(
                left, right, self.reading.moves, self._of_one_term(run[-1]), left is self.sides[0]
            )
            if self.target.link.rank and not run[1:]:
                found += termwise.repeated(left, right, self.reading.moves, run[-1].system)
        except BEYOND_REACH:
            return []
        return [edit for edit in found if (fact := self.repaired(edit)) and seems_zero(fact.difference, run[-1])]

    def _of_one_term(self, stage: Stage) -> System:
        """What was worked out for the terms of a sum speaks of its index as that is written."""
        indices = {node.var for node in t.walk(*self.sides) if isinstance(node, t.Sum)}
        for premise in (premise for premise in stage.premises if premise.implied and len(indices) == 1):
            bound = [var for var in t.free_variables(premise.difference) if var.name[:1] == atoms.BOUND]
            if len(bound) == 1:
                written = {bound[0]: indices.pop()}
                left, right = (t.substitute(side, written) for side in (premise.left, premise.right))
                return self.deducer.last_stage([replace(premise, left=left, right=right)]).system
        return stage.system

    def _lost_terms(self, stage: Stage) -> list[Edit]:
        """If the sides differ by a single product, and the right one is a sum of such."""
        right = self.sides[1]
        if not isinstance(right, t.Add) or len(stage.premises) > 1 or atoms.size(self.target.difference) > 80:
            return []
        try:
            gap = rational.normal(stage.system.reduce(self.target.difference))
            kept = rational.normal(self.target.right)
        except BEYOND_REACH:
            return []
        is_plain = all(atoms.is_symbol(part) and not atoms.is_opaque(part) for part in rational.atoms(gap))
        if not is_plain or any(isinstance(part, t.Add) for part in t.walk(gap)) or not isinstance(kept, t.Add):
            return []
        return [Edit(2.8, changes.LOST_TERM, (1,), right, t.Add((*right.terms, gap)))]

    def _stays_small(self, stage: Stage) -> bool:
        """Whether the sums and expectations in the link are cheap to rebuild under these premises."""
        try:
            inner = [p for p in atoms.parts_of(self.target.difference) if p.children and not is_pointwise(p)]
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
        return replace(self.target, left=left, right=right, repaired=True, derived=True, how=REPAIRED)


def _is_direct(run: Sequence[Stage], group: Sequence[Sequence[Stage]]) -> bool:
    """Whether it is worth the costly edits inside sums."""
    return not run[SHORT_RUN:] and (run is group[0] or _is_implied(run))


def _is_implied(run: Sequence[Stage]) -> bool:
    return any(stage.premises[0].implied for stage in run[1:2])


def _is_chance(quantity: Expr) -> bool:
    return atoms.CHANCE in atoms.name_of(quantity)


def _is_bound_or_chance(quantity: Expr) -> bool:
    """One edit can change many such."""
    return _is_chance(quantity) or any(var.name[:1] == atoms.BOUND for var in t.free_variables(quantity))


def _count(quantities: frozenset[Expr]) -> float:
    """One conditional probability makes two joint ones."""
    return sum(0.5 if _is_chance(quantity) else 1 for quantity in quantities)


def _one_sided(target: Fact) -> frozenset[Expr]:
    return atoms.quantities(target.left) ^ atoms.quantities(target.right)
