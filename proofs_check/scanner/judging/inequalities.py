"""An inequality follows if it is a positive multiple of an earlier one, once the earlier equations are used."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.judging.deduction import BEYOND_REACH, Deducer, Stage, Support, multiple, seems_zero
from proofs_check.scanner.judging.facts import Fact, Facts
from proofs_check.scanner.judging.slips import Slip, SlipFinder, outline
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.edits import Edit

CANDIDATES, REACH = 4, 3
_STRICT = ("<", ">")
_REVERSED = {"<": ">", ">": "<", r"\le": r"\ge", r"\ge": r"\le"}


def earlier(target: Fact, facts: Facts) -> list[Fact]:
    recent = facts.inequalities[: -3 * CANDIDATES : -1]
    related = [fact for fact in recent if not fact.quantities.isdisjoint(target.quantities) and not fact.slip]
    return [fact for fact in related if target.link.position - fact.link.position <= REACH][:CANDIDATES]


def between_numbers(target: Fact) -> bool:
    value = None if target.quantities else rational.normal(target.difference)
    return isinstance(value, t.Num) and (value.value > 0 or (not value.value and target.link.relation not in _STRICT))


def support(target: Fact, premise: Fact, equations: Sequence[Fact], deducer: Deducer) -> Support | None:
    if target.link.relation in _STRICT and premise.link.relation not in _STRICT:
        return None
    # On the boundary of the one, the other must be an equality too. That finds the equations that are needed.
    stage = next((s for s in deducer.stages([premise, *equations]) if seems_zero(target.difference, s)), None)
    boundary = stage and deducer.support(target.difference, stage)
    used = deducer.last_stage(fact for fact in (boundary.premises if boundary else ()) if fact is not premise)
    sign, positive = multiple(target.difference, premise, used)
    return Support((premise, *used.premises), tuple(positive), used.system.nonzero) if sign > 0 else None


def slips(finder: SlipFinder, premise: Fact) -> Iterator[Slip]:
    """Only against the inequality just before, and only where the repair is more than a copy of it."""
    target, deducer = finder.target, finder.deducer
    boundary: Stage = deducer.last_stage([premise])
    point = finder.point(boundary) if boundary.premises else None
    if point is None or atoms.size(target.difference) < 7:
        return
    turned = replace(target, link=replace(target.link, relation=_REVERSED[target.link.relation]), repaired=True)
    sides = finder.edits.meaning(finder.edits.root).children
    options: list[tuple[Edit, Any, Fact | None]]
    options = [(Edit(1.5, "the relation", (), finder.edits.root, finder.edits.root), sides, turned)]
    options += [(edit, finder.edits.applied(edit), finder.repaired(edit)) for edit in finder.edits.promising(point)][
        :20
    ]
    for edit, written, fact in options:
        try:
            found = fact and support(fact, premise, (), deducer)
        except BEYOND_REACH:
            continue
        if fact and found and target.quantities <= premise.quantities | fact.quantities:
            is_copy = {outline(fact.left), outline(fact.right)} == {outline(premise.left), outline(premise.right)}
            if not is_copy:
                yield Slip(edit, written, fact, found)
