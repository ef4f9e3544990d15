"""An inequality follows if it is a positive multiple of an earlier one, once the earlier equations are used.

The scan finds the multiplier and says what it takes to be positive. The engine decides the sign.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from proofs_check.scanner.algebra import asking, atoms
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.judging import changes
from proofs_check.scanner.judging.deduction import Deducer, Stage, Support, seems_zero
from proofs_check.scanner.judging.facts import BEYOND_REACH, Fact, Facts, is_in_scope
from proofs_check.scanner.judging.intent import outline
from proofs_check.scanner.judging.slips import Slip, SlipFinder
from proofs_check.scanner.reading.cues import Stance
from proofs_check.scanner.reading.links import Reading
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.edits import Edit
from symbolic.tree import Expr, Statement

CANDIDATES, REACH, MAX_ASKED = 4, 3, 40
_STRICT = ("<", ">")
_REVERSED = {"<": ">", ">": "<", r"\le": r"\ge", r"\ge": r"\le"}


def earlier(target: Fact, facts: Facts) -> list[Fact]:
    recent = [fact for fact in facts.inequalities[: -3 * CANDIDATES : -1] if is_in_scope(fact, target)]
    related = [fact for fact in recent if not fact.quantities.isdisjoint(target.quantities) and not fact.slip]
    return [fact for fact in related if target.link.position - fact.link.position <= REACH][:CANDIDATES]


def holds_alone(target: Fact, deducer: Deducer) -> bool:
    """Whether it is true for all values, as that a square is not negative."""
    gap = target.difference
    if atoms.size(gap) > MAX_ASKED or is_matrix(gap) or t.INFINITY in atoms.parts_of(gap):
        return False
    if target.quantities and not any(isinstance(part, t.Pow | t.Apply) for part in atoms.parts_of(gap)):
        return False
    if any(point.value(gap) < 0 for point in islice(deducer.start.system.points(gap), 8)):
        return False
    return asking.proves((), t.compare(gap, ">" if target.link.relation in _STRICT else ">="))


def support(target: Fact, premise: Fact, equations: Sequence[Fact], deducer: Deducer) -> Support | None:
    if target.link.relation in _STRICT and premise.link.relation not in _STRICT:
        return None
    # On the boundary of the one, the other must be an equality too. That finds the equations that are needed.
    stage = next((s for s in deducer.stages([premise, *equations]) if seems_zero(target.difference, s)), None)
    boundary = stage and deducer.support(target.difference, stage)
    used = deducer.last_stage(fact for fact in (boundary.premises if boundary else ()) if fact is not premise)
    try:
        positive = _multiplier(target.difference, premise, used)
    except BEYOND_REACH:
        return None
    return None if positive is None else Support((premise, *used.premises), positive, used.system.nonzero)


def _multiplier(target: Expr, premise: Fact, stage: Stage) -> tuple[Expr, ...] | None:
    """Factors whose being positive makes target / premise positive, if the usual signs make them so."""
    sides = [stage.system.reduce(side) for side in (target, premise.difference)]
    constant, factors = rational.factors(t.Div(*sides))
    # `x > 0` is not why `x + y > 0`, even if both are taken to be positive.
    shared = dict(rational.factors(sides[0])[1]).keys() & dict(rational.factors(sides[1])[1]).keys()
    if not constant or (factors and not any(isinstance(factor, t.Add) for factor in shared)):
        return None
    signed = []
    for factor, power in factors:
        usual = list(_usual_signs(factor, sides))
        sign = next((s for s in (1, -1) if asking.proves(usual, t.compare(s * factor, ">"))), 0)
        constant *= sign ** abs(power)
        signed.append(sign * factor)
    return tuple(signed) if constant > 0 else None


def _usual_signs(factor: Expr, sides: Sequence[Expr]) -> Iterator[Statement]:
    """Plain symbols are positive, a Greek letter taken from 1 is a share, and what is divided by is positive."""
    divisors = [node.denominator for node in t.walk(*sides) if isinstance(node, t.Div)]
    parts = [part for divisor in divisors for part in (divisor.factors if isinstance(divisor, t.Mul) else (divisor,))]
    quantities = atoms.ordered(atoms.quantities(factor))
    if any(atoms.in_role(q, atoms.ARGUMENT) and any(getattr(q, "orders", ())) for q in quantities):
        return
    same = [part for part in parts if isinstance(part, t.Add) and isinstance(rational.normal(part / factor), t.Num)]
    if same:
        yield t.compare(same[0], ">")
        return
    for quantity in quantities:
        yield t.compare(quantity, ">")
        if atoms.stem_of(atoms.name_of(quantity)).startswith("\\") and len(factor.children) == 2:
            yield t.compare(quantity, "<", 1)


def slip(target: Fact, reading: Reading, facts: Facts, deducer: Deducer) -> Slip | None:
    """Only against the inequality just before, and only where the repair is more than a copy of it."""
    before = [premise for premise in earlier(target, facts)[:1] if not premise.link.aside]
    if not before or target.link.cue.stance != Stance.DERIVED or target.link.rank or atoms.size(target.difference) < 7:
        return None
    if (
        before[0].link.situation.passage != target.link.situation.passage
        or before[0].link.qualifier != target.link.qualifier
    ):
        return None
    finder = SlipFinder(target, reading, deducer, before)
    boundary = deducer.last_stage(before)
    point = finder.point(boundary) if boundary.premises else None
    if point is None:
        return None
    turned = replace(target, link=replace(target.link, relation=_REVERSED[target.link.relation]), repaired=True)
    root, edits = finder.edits.root, finder.edits.promising(point, deep=True)[:20]
    options: list[tuple[Edit, Fact | None]] = [(Edit(1.5, changes.RELATION, (), root, root), turned)]
    options += [
        (edit, finder.repaired(edit))
        for edit in edits
        if edit.kind in (*changes.PLAIN, changes.INDEX, changes.LOST_FACTOR)
    ]
    for edit, fact in sorted(options, key=lambda option: option[0].cost):
        found = fact and support(fact, before[0], (), deducer)
        if not (fact and found and target.quantities <= before[0].quantities | fact.quantities):
            continue
        if {outline(fact.left), outline(fact.right)} != {outline(before[0].left), outline(before[0].right)}:
            return Slip(edit, finder.edits.applied(edit), fact, found)
    return None
