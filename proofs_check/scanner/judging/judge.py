"""Takes the links in order. Each is judged against the facts before it, and then becomes one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum

from proofs_check.manuscript.chains import EQUALITIES, INEQUALITIES
from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.judging import inequalities
from proofs_check.scanner.judging.deduction import BEYOND_REACH, Deducer, OutOfTime, Stage, Support
from proofs_check.scanner.judging.facts import Fact, Facts, prepared
from proofs_check.scanner.judging.premises import Chooser, Policy
from proofs_check.scanner.judging.slips import Slip, SlipFinder, could_be_slip
from proofs_check.scanner.reading.cues import Stance
from proofs_check.scanner.reading.links import Link, Reading
from symbolic import tree as t
from symbolic.tree import Num, Var

MAX_EXPLANATIONS = 12
_COUNTERS = frozenset(map(Var, "ijt"))


class Status(StrEnum):
    CONFIRMED = "confirmed"
    SUSPECT = "suspect"
    NEEDS_CONTEXT = "needs-context"
    NOT_A_CLAIM = "not-a-claim"
    NOT_READ = "not-read"


@dataclass(frozen=True)
class Judgement:
    link: Link
    status: Status
    reading: Reading
    message: str = ""
    support: Support = Support()
    slip: Slip | None = None


def _fact(link: Link, reading: Reading) -> Fact | None:
    if reading.left is None or reading.right is None or link.relation not in EQUALITIES | INEQUALITIES:
        return None
    with suppress(*BEYOND_REACH):
        return Fact(prepared(reading.left, reading.moves), prepared(reading.right, reading.moves), link)
    return None


class Judge:
    def __init__(self, seed: int, seconds: float) -> None:
        self.facts, self.deducer, self.seconds = Facts(), Deducer(seed), seconds

    def run(self, links: Sequence[Link]) -> Iterator[Judgement]:
        """A judgement for each link that is displayed."""
        last: Judgement | None = None
        for at, link in enumerate(links):
            if link.aside:
                self._remember(Judgement(link, Status.NOT_A_CLAIM, link.readings[0]))
                continue
            self.deducer.begin(self.seconds)
            try:
                last = self._after_slip(link, last) or self._judge(link, _explanations(links, at))
            except (OutOfTime, *BEYOND_REACH):
                last = Judgement(link, Status.NEEDS_CONTEXT, link.readings[0], "too large for the time allowed")
            self._remember(last)
            yield last

    def _after_slip(self, link: Link, last: Judgement | None) -> Judgement | None:
        """A side that is wrong breaks two links, and only the first is blamed."""
        if link.rank and last and last.slip and last.slip.written[1] != last.reading.right:
            reading = replace(link.readings[0], left=last.slip.written[1])
            return Judgement(link, Status.NEEDS_CONTEXT, reading, "it starts from the suspect side above")
        return None

    def _judge(self, link: Link, later: list[Fact]) -> Judgement:
        first = link.readings[0]
        if link.fault:
            return Judgement(link, Status.NOT_READ, first, link.fault.cause)
        if link.relation not in EQUALITIES | INEQUALITIES:
            return Judgement(link, Status.NOT_A_CLAIM, first)
        targets = [(reading, fact) for reading in link.readings if (fact := _fact(link, reading))]
        if not targets:
            return Judgement(link, Status.NEEDS_CONTEXT, first, "too large, or it divides by zero")
        tried: list[list[list[Stage]]] = [[] for _ in targets]
        for (reading, target), runs in zip(targets, tried, strict=True):
            check = self._inequality if link.relation in INEQUALITIES else self._equation
            if support := check(target, Chooser(self.facts, target, later), runs):
                return Judgement(link, Status.CONFIRMED, reading, support=support)
        for (reading, target), runs in zip(targets, tried, strict=True):
            if _is_rounded(target, runs):
                return Judgement(link, Status.NEEDS_CONTEXT, reading, "it holds up to rounding")
            slip = self._slip(target, reading, runs) if could_be_slip(target) else None
            # On the less likely reading, only the plainest of slips is believed.
            if slip and (reading is first or (slip.cost < 2.5 and not any(p.how for p in slip.support.premises))):
                return Judgement(link, Status.SUSPECT, reading, slip.edit.kind, slip.support, slip)
        reading, target = targets[0]
        is_new = target.subject is not None and not self.facts.knows(target.subject)
        if link.relation == r"\equiv" or (not link.rank and (is_new or link.cue.stance == Stance.POSITED)):
            return Judgement(link, Status.NOT_A_CLAIM, reading, "a definition or an assumption")
        return Judgement(link, Status.NEEDS_CONTEXT, reading)

    def _equation(self, target: Fact, chooser: Chooser, runs: list[list[Stage]]) -> Support | None:
        """Leaves in `runs` the stages that it went through."""
        if support := self.deducer.support(target.difference, self.deducer.start):
            return support
        if target.link.relation == r"\equiv" and not target.link.rank and target.subject is not None:
            return None
        policies = list(chooser.policies())
        for policy in policies:
            run, refused = [self.deducer.start], list[Fact]()
            for stage in self.deducer.stages(chooser.premises(policy), refused):
                if support := self.deducer.support(target.difference, stage):
                    return support
                run.append(stage)
            if not any(run[-1].system is other[-1].system for other in runs):
                runs.append(run)
            if (refused or target.link.cue.stance == Stance.DERIVED) and policy == Policy() and run[2:]:
                policies.append(Policy(without=run[1].premises[0]))
        return None

    def _inequality(self, target: Fact, chooser: Chooser, runs: list[list[Stage]]) -> Support | None:
        if inequalities.between_numbers(target):
            return Support()
        premises = inequalities.earlier(target, self.facts)
        equations = list(chooser.premises(Policy()))[:5] if premises else []
        found = (inequalities.support(target, premise, equations, self.deducer) for premise in premises)
        return next(filter(None, found), None)

    def _slip(self, target: Fact, reading: Reading, runs: list[list[Stage]]) -> Slip | None:
        if target.link.relation in INEQUALITIES:
            before = [p for p in inequalities.earlier(target, self.facts)[:1] if not p.link.aside]
            if not before or target.link.cue.stance != Stance.DERIVED or target.link.rank:
                return None
            finder = SlipFinder(target, reading, self.facts, self.deducer, before)
            return min(inequalities.slips(finder, before[0]), key=lambda slip: slip.cost, default=None)
        nearby = [fact for depth in range(1, 6) for run in runs for fact in run[-1].premises[depth - 1 : depth]]
        finder = SlipFinder(target, reading, self.facts, self.deducer, nearby)
        return finder.best([[self.deducer.start]]) or finder.best(runs)

    def _remember(self, judgement: Judgement) -> None:
        link, reading = judgement.link, judgement.reading
        self._note_objectives(link, reading)
        fact = _usable(link, reading)
        if fact is None:
            return
        is_confirmed = judgement.status == Status.CONFIRMED
        if judgement.slip:
            self.facts.add(replace(fact, slip=True))
            self.facts.add(judgement.slip.fact)
            reading = replace(reading, right=judgement.slip.written[1])
        elif not is_confirmed or judgement.support.premises:
            self.facts.add(replace(fact, derived=is_confirmed))
        is_settled = link.rank and (is_confirmed or judgement.slip)
        if is_settled and (whole := _usable(link, replace(reading, left=link.head))):
            self.facts.add(replace(whole, derived=True))

    def _note_objectives(self, link: Link, reading: Reading) -> None:
        for side in (reading.left, reading.right)[bool(link.rank) :]:
            with suppress(*BEYOND_REACH):
                parts = t.walk(prepared(side, reading.moves)) if side is not None else ()
                best = [p for p in parts if atoms.is_operator(p, r"\m") and atoms.name_of(p)[:4] in (r"\max", r"\min")]
                is_payoff = side is reading.right and reading.left is not None and atoms.is_symbol(reading.left)
                if side is not None and (best or (is_payoff and not link.aside and atoms.size(side) > 4)):
                    self.facts.objectives.append((best[0] if best else prepared(side, reading.moves), link))  # type: ignore[arg-type]


def _usable(link: Link, reading: Reading) -> Fact | None:
    fact = _fact(link, reading)
    if fact is None or fact.quantities <= _COUNTERS or atoms.ELLIPSIS in fact.quantities:
        return None
    return None if t.INFINITY in (fact.left, fact.right) else fact


def _explanations(links: Sequence[Link], at: int) -> list[Fact]:
    """What the clause after a display defines, as "where …" does. A displayed one may not lean on this link in turn."""
    found = []
    for link in links[at + 1 : at + 1 + MAX_EXPLANATIONS]:
        if link.explains and link.relation in EQUALITIES and (fact := _usable(link, link.readings[0])):
            found += [fact] * (link.aside or (fact.subject is not None and not links[at].explains and not link.rank))
        elif not link.aside and link.position != links[at].position:
            break
    return found


def _is_rounded(target: Fact, runs: list[list[Stage]]) -> bool:
    places = [node.places for node in t.walk(target.right) if isinstance(node, Num) and node.places]
    points = (next(run[-1].system.points(target.difference), None) for run in runs if places)
    return any(
        abs(point.value(target.difference)) <= max(10.0 ** -max(places), 0.01 * abs(point.value(target.right)))
        for point in filter(None, points)
    )
