"""Takes the links in order. Each is judged against the facts before it, and then becomes one."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice

from proofs_check.manuscript.chains import EQUALITIES, INEQUALITIES
from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.judging import (
    assumptions,
    densities,
    ideals,
    inequalities,
    jensen,
    logarithms,
    proportions,
    refuting,
    scalars,
)
from proofs_check.scanner.judging.belief import (
    Belief,
    Weighing,
    could_be_slip,
    is_plainly_read,
    only_repeats,
    seems_false,
)
from proofs_check.scanner.judging.changes import INDEX, NUMBER, PLAIN, SIGN, UPSIDE_DOWN
from proofs_check.scanner.judging.deduction import Deducer, OutOfTime, Stage, Support, seems_zero
from proofs_check.scanner.judging.dynamics import LINEARISED
from proofs_check.scanner.judging.facts import BEYOND_REACH, Fact, Facts, fact_of, is_indeterminate, settings_of, usable
from proofs_check.scanner.judging.intent import may_be_opposite
from proofs_check.scanner.judging.judgement import AGREES, Judgement
from proofs_check.scanner.judging.premises import Chooser, Policy
from proofs_check.scanner.judging.slips import Slip, SlipFinder
from proofs_check.scanner.outcome import FROM_A_SUSPECT
from proofs_check.scanner.reading.cues import Cue, Stance
from proofs_check.scanner.reading.links import Link, Reading
from proofs_check.scanner.reading.situations import Role
from proofs_check.scanner.restating import restated
from proofs_check.scanner.status import Status
from symbolic import tree as t
from symbolic.tree import Num

MAX_EXPLANATIONS = 12
# Numbers from this size on are often rounded without a word.
LARGE = 1e5
AFTER_A_SLIP = "it starts from the suspect side above"
Runs = list[list[Stage]]


class Judge:
    def __init__(self, seed: int, seconds: float) -> None:
        self.facts, self.deducer, self.seconds, self.seed = Facts(), Deducer(seed), seconds, seed
        self._last: Judgement | None = None

    def take(self, link: Link) -> None:
        """Takes a link for true without judging it."""
        self.facts.note_objectives(link, link.readings[0])
        if fact := usable(link, link.readings[0]):
            self.facts.add(replace(fact, derived=link.cue.stance == Stance.DERIVED and not link.aside))

    def judge(self, link: Link, later: Sequence[Link]) -> Judgement | None:
        """`later` are the next few links. An equation in prose gets a judgement only if there is something to say."""
        if link.aside and not _is_deduction(link):
            self.take(link)
            return None
        self.deducer.begin(self.seconds)
        equation = proportions.as_equation(link)
        try:
            found = self._after_slip(link) or self._judge(equation or link, later)
        except (OutOfTime, *BEYOND_REACH):
            found = Judgement(link, Status.NEEDS_CONTEXT, link.readings[0], "too large for the time allowed")
        if link.aside and found.status not in (Status.CONFIRMED, Status.SUSPECT):
            self.take(link)
            return found if found.hunch else None
        self._last = proportions.restored(found, link) if equation else found
        is_dropped = self._last.status != found.status
        self._remember(replace(found, status=Status.NEEDS_CONTEXT, slip=None) if is_dropped else found)
        return self._last

    def after_proof(self, stated: Link, last: Link) -> Judgement | None:
        """A theorem's conclusion, against the line of its proof that has the same left side."""
        reading, situation = stated.readings[0], last.situation._replace(role=Role.CONCLUSION)
        moved = replace(stated, position=last.position + 1, cue=Cue(Stance.DERIVED), situation=situation)
        target = None if stated.rank or stated.unknown or stated.relation != "=" else fact_of(moved, reading)
        own = [f for f in self.facts.equations if f.link.situation.result == situation.result and not f.slip]
        ends = [f for f in own if target and f.link.situation.role == Role.PROOF and f.left == target.left]
        if target is None or not ends or ends[-1].repaired:
            return None
        self.deducer.begin(self.seconds)
        end = replace(ends[-1], link=replace(ends[-1].link, position=last.position))
        premises = Chooser(self.facts, target, [fact for fact in own if fact.link.situation.is_stated])
        run = [self.deducer.start, *islice(self.deducer.stages(premises.premises(Policy(first=end))), 4)]
        if support := next(filter(None, (self.deducer.support(target.difference, stage) for stage in run)), None):
            is_shown = all(p.derived or p.subject != target.subject for p in support.premises) and end.derived
            return Judgement(stated, Status.CONFIRMED if is_shown else Status.NEEDS_CONTEXT, reading, AGREES, support)
        found = self._mended(target, reading, [run], None)
        is_against = found and found.slip and end in found.support.premises and found.slip.edit.kind in PLAIN
        is_against = is_against and found and found.slip and found.slip.edit.path[0] == 1
        message = "this statement agrees with its proof only after one edit"
        return (
            replace(found, link=stated, status=Status.SUSPECT, message=message, hunch=False)
            if found and is_against
            else None
        )

    def _after_slip(self, link: Link) -> Judgement | None:
        """A side that is wrong breaks two links, and only the first is blamed."""
        last = self._last
        if not (link.rank and last and last.status == Status.SUSPECT and last.link.number == link.number - 1):
            return None
        if last.slip and last.slip.written[1] == last.reading.right:
            return None
        reading = replace(link.readings[0], left=last.slip.written[1]) if last.slip else link.readings[0]
        return Judgement(link, Status.NEEDS_CONTEXT, reading, AFTER_A_SLIP)

    def _judge(self, link: Link, later: Sequence[Link]) -> Judgement:
        first = link.readings[0]
        if link.fault:
            return Judgement(link, Status.NOT_READ, first, link.fault)
        if link.relation not in EQUALITIES | INEQUALITIES:
            is_claim = link.relation and link.cue.stance == Stance.DERIVED
            return Judgement(link, Status.NEEDS_CONTEXT if is_claim else Status.NOT_A_CLAIM, first)
        if link.acting:
            return Judgement(link, Status.NEEDS_CONTEXT, first, f"`{link.acting[0]}` is a function or an operator")
        if link.unknown:
            names = ", ".join(f"`{name}`" for name in link.unknown)
            return Judgement(link, Status.NEEDS_CONTEXT, first, f"nothing defines {names}")
        if is_indeterminate(first):
            return Judgement(link, Status.NEEDS_CONTEXT, first, "it reckons with infinity or an order of magnitude")
        if by_shape := jensen.judged(link, self.deducer):
            return by_shape
        explanations = _explanations(link, later, self.facts)
        targets: list[tuple[Reading, Fact]] = []
        tried: list[Runs] = []
        for reading in chain(link.readings, restated(link)):
            if not (target := fact_of(link, reading)):
                continue
            targets.append((reading, target))
            tried.append(runs := Runs())
            chooser, brief = Chooser(self.facts, target, explanations), link.aside or reading is not first
            is_bound = link.relation in INEQUALITIES
            if (
                support := self._inequality(target, chooser)
                if is_bound
                else self._equation(target, chooser, runs, brief)
            ):
                if any(premise.slip for premise in support.premises):
                    return Judgement(link, Status.NEEDS_CONTEXT, reading, FROM_A_SUSPECT)
                if only_repeats(target, support):
                    return Judgement(link, Status.NEEDS_CONTEXT, reading, "it repeats a step that was not checked")
                system = self.deducer.last_stage(support.premises).system
                if objection := assumptions.objection(reading, target, support, system, self.facts):
                    return Judgement(link, Status.NEEDS_CONTEXT, reading, objection)
                return Judgement(link, Status.CONFIRMED, reading, support=support)
        if not targets:
            return Judgement(link, Status.NEEDS_CONTEXT, first, "too large, or it divides by zero")
        if any(_is_rounded(target, reading, runs) for (reading, target), runs in zip(targets, tried, strict=True)):
            return Judgement(link, Status.NEEDS_CONTEXT, first, "it holds up to rounding")
        (reading, target), runs = targets[0], tried[0]
        found = self._suspect(target, reading, runs, later) if could_be_slip(target) else None
        found = found or self._mislinearised(target, reading, runs)
        for (other, fact), own in zip(targets[1:], tried[1:], strict=True):
            if not (found and found.status == Status.SUSPECT) and could_be_slip(fact) and link.relation in EQUALITIES:
                # On the less likely reading, only the plainest of slips is believed.
                second = self._mended(fact, other, [run[:2] for run in own], None)
                is_plain = second and second.slip and second.slip.cost < 2.5 and not second.hunch
                found = second if second and is_plain and not any(p.how for p in second.support.premises) else found
        if found and found.slip and assumptions.is_denied(found.reading, target, found.support, self.facts):
            found = None
        if found := found or densities.unnormalised(link, self.deducer):
            return found if is_plainly_read(found) else replace(found, status=Status.NEEDS_CONTEXT, hunch=True)
        if self._is_given(target):
            return Judgement(link, Status.NOT_A_CLAIM, reading, "a definition or an assumption")
        return Judgement(link, Status.NEEDS_CONTEXT, reading)

    def _is_given(self, target: Fact) -> bool:
        link, stance = target.link, target.link.cue.stance
        if link.relation == r"\equiv" or link.rank:
            return link.relation == r"\equiv" or (link.introduces and not link.situation.is_stated)
        if link.situation.is_stated:
            return link.situation.role == Role.HYPOTHESIS or link.explains
        is_new = target.subject is not None and not self.facts.knows(target.subject)
        return stance == Stance.POSITED or (is_new and (stance == Stance.NEUTRAL or link.explains))

    def _equation(self, target: Fact, chooser: Chooser, runs: Runs, brief: bool) -> Support | None:
        """Leaves in `runs` the stages that it went through. If `brief`, it makes one choice of premises only."""
        if support := self.deducer.support(target.difference, self.deducer.start):
            return support
        if target.link.relation == r"\equiv" and not target.link.rank and target.subject is not None:
            return None
        spared: list[Policy] = []
        for policy in islice(chain(chooser.policies(), spared), 1 if brief else None):
            run, refused = [self.deducer.start], list[Fact]()
            for stage in self.deducer.stages(chooser.premises(policy), refused):
                if support := self.deducer.support(target.difference, stage):
                    # Many equations that happen to give a stipulated value are more likely rivals than reasons.
                    is_set = target.sets_value and target.link.cue.stance != Stance.DERIVED
                    return None if is_set and len(support.premises) > 2 else support
                run.append(stage)
            if not any(run[-1].system is other[-1].system for other in runs):
                runs.append(run)
            is_covered = not target.lone.difference(*(premise.quantities for premise in (*run[-1].premises, *refused)))
            if (refused or target.link.cue.stance == Stance.DERIVED) and is_covered and policy == Policy() and run[2:]:
                spared.append(Policy(without=run[1].premises[0]))
        leading = [run[-1].premises for run in runs if run is runs[0] or run[1:] and run[1].premises[0].implied]
        return next(filter(None, (ideals.support(target, each, self.deducer) for each in leading[:3] or [()])), None)

    def _inequality(self, target: Fact, chooser: Chooser) -> Support | None:
        if inequalities.holds_alone(target, self.deducer):
            return Support()
        if alone := logarithms.support(target, self.deducer):
            return alone
        premises = inequalities.earlier(target, self.facts)
        equations = list(chooser.premises(Policy()))[:5] if premises else []
        found = (inequalities.support(target, premise, equations, self.deducer) for premise in premises)
        return next(filter(None, found), None)

    def _suspect(self, target: Fact, reading: Reading, runs: Runs, later: Sequence[Link]) -> Judgement | None:
        link = target.link
        if link.relation in INEQUALITIES:
            slip = inequalities.slip(target, reading, self.facts, self.deducer)
            if slip and may_be_opposite(slip):
                return Judgement(link, Status.NEEDS_CONTEXT, reading, "", slip.support, slip, hunch=True)
            return Judgement(link, Status.SUSPECT, reading, "", slip.support, slip) if slip else None
        goes_on = [n for n in later[:1] if n.rank and n.relation == link.relation == "=" and not n.unknown]
        following = fact_of(goes_on[0], goes_on[0].readings[0]) if goes_on else None
        found = self._mended(target, reading, runs, following)
        if not found and scalars.has_case(reading):
            found = self._mended_as_scalars(target, reading, runs)
        if (found and not found.hunch) or link.relation != "=":
            return found
        return self._refuted(target, reading, runs, following) or found

    def _mended(self, target: Fact, reading: Reading, runs: Runs, following: Fact | None) -> Judgement | None:
        nearby = [fact for depth in range(1, 6) for run in runs for fact in run[-1].premises[depth - 1 : depth]]
        hunches: list[Slip] = []
        for slips in SlipFinder(target, reading, self.deducer, nearby).in_runs(runs):
            for slip in sorted(slips, key=lambda slip: slip.cost):
                belief = Weighing(target, reading, slip, self.facts, self.deducer, following).belief()
                if belief == Belief.ALARM:
                    return Judgement(target.link, Status.SUSPECT, reading, "", slip.support, slip)
                hunches += [slip] * bool(belief)
        if not hunches:
            return None
        return Judgement(target.link, Status.NEEDS_CONTEXT, reading, "", hunches[0].support, hunches[0], hunch=True)

    def _mislinearised(self, target: Fact, reading: Reading, runs: Runs) -> Judgement | None:
        """A rate may deviate in its level and not in its logarithm, which changes factors but no sign or date."""
        own = [run for run in runs if run[1:] and run[1].premises[0].how == LINEARISED]
        found = self._mended(target, reading, own, None) if own and not target.link.cue.disowned else None
        is_plain = found and found.slip and found.slip.edit.kind in (SIGN, UPSIDE_DOWN, INDEX)
        return found if found and is_plain and any(p.how == LINEARISED for p in found.support.premises) else None

    def _mended_as_scalars(self, target: Fact, reading: Reading, runs: Runs) -> Judgement | None:
        premises = map(scalars.of_fact, runs[0][-1].premises[:3] if runs else ())
        plain, run = scalars.of_fact(target), [self.deducer.start, *self.deducer.stages(premises)]
        if any(seems_zero(plain.difference, stage) for stage in run):
            return None
        found = self._mended(plain, scalars.of_reading(reading), [run], None)
        if not (found and found.slip and found.slip.edit.kind in (SIGN, NUMBER)) or found.slip.edit.old == t.Neg(t.ONE):
            return None
        message = f"this step fails if each matrix is 1 × 1, and holds there after one edit ({found.slip.edit.kind})"
        return replace(found, message=message)

    def _refuted(self, target: Fact, reading: Reading, runs: Runs, following: Fact | None) -> Judgement | None:
        stage, is_sure = self.deducer.start, True
        if refuting.is_arithmetic(target):
            message = "the two sides are different numbers"
        elif following and (around := self._passed_over(target, following)):
            stage = self.deducer.last_stage(around.premises)
            message = "the sides before and after this one agree with each other, but not with it"
        elif target.link.cue.stance == Stance.DERIVED and refuting.only_rewrites(target):
            message = "this step only rearranges its symbols, yet its sides differ"
            is_sure = bool(target.link.rank) and refuting.has_free_symbols(target, stage)
        else:
            return None
        values = refuting.counterexample(target.difference, stage, self.seed)
        if values is None:
            return None
        status = Status.SUSPECT if is_sure else Status.NEEDS_CONTEXT
        return Judgement(
            target.link, status, reading, message, Support(stage.premises), hunch=not is_sure, counterexample=values
        )

    def _passed_over(self, target: Fact, following: Fact) -> Support | None:
        """Why the sides before and after the link's right side agree, if it brings in nothing new."""
        if seems_zero(following.difference, self.deducer.start):
            return None
        around = replace(target, right=following.right)
        if not refuting.adds_nothing(target, following):
            is_kept = refuting.keeps_totals(target, following)
            return self.deducer.support(around.difference, self.deducer.start) if is_kept else None
        support = self._equation(around, Chooser(self.facts, around, []), [], brief=True)
        return support if support and len(support.premises) <= 2 and all(p.subject for p in support.premises) else None

    def _remember(self, judgement: Judgement) -> None:
        link, reading = judgement.link, judgement.reading
        # What holds only under a custom is still news as it was written.
        is_restated = reading not in link.readings and judgement.status == Status.CONFIRMED
        reading = link.readings[0] if is_restated else reading
        self.facts.note_objectives(link, reading)
        fact = usable(link, reading)
        if fact is None:
            return
        is_confirmed = judgement.status == Status.CONFIRMED
        settings = settings_of(judgement.support.premises if not judgement.hunch else ())
        slip = judgement.slip if judgement.status == Status.SUSPECT else None
        is_tainted = bool(slip) or judgement.message == AFTER_A_SLIP
        is_unmended = judgement.message == AFTER_A_SLIP and reading is link.readings[0]
        if judgement.status == Status.SUSPECT or seems_false(judgement) or is_unmended:
            self.facts.add(replace(fact, slip=True))
        elif not is_confirmed or judgement.support.premises or is_restated:
            self.facts.add(replace(fact, derived=is_confirmed, repaired=is_tainted, settings=settings))
        if slip:
            self.facts.add(replace(slip.fact, settings=settings))
            reading = replace(reading, right=slip.written[1])
        is_asserted = slip or not (judgement.status == Status.SUSPECT or seems_false(judgement))
        if link.rank and is_asserted and (whole := usable(link, replace(reading, left=link.head))):
            self.facts.add(replace(whole, derived=is_confirmed or bool(slip), repaired=is_tainted, settings=settings))


def _is_deduction(link: Link) -> bool:
    """Whether an equation in prose works something out, and does not just name a value."""
    left, right = link.readings[0].left, link.readings[0].right
    if link.relation != "=" or left is None or right is None or link.cue.stance == Stance.POSITED and not link.rank:
        return False
    sizes = atoms.size(left), atoms.size(right)
    return min(sizes) >= 3 and sum(sizes) >= 7 or (sum(sizes) >= 5 and not atoms.quantities(left - right))


def _explanations(link: Link, later: Sequence[Link], facts: Facts) -> list[Fact]:
    """What the rest of a display defines, or a clause such as "where …". None may lean on this link in turn."""
    found = []
    for other in later[:MAX_EXPLANATIONS] if not link.aside else ():
        if other.explains and other.relation in EQUALITIES and (fact := usable(other, other.readings[0])):
            found += [fact] * (other.aside or (fact.subject is not None and not link.explains and not other.rank))
        elif other.display == link.display and other.position != link.position:
            fact = usable(other, other.readings[0]) if other.relation in EQUALITIES and not other.rank else None
            is_used = fact and fact.subject in atoms.parts_of(link.readings[0].right or t.ZERO)
            is_new = fact and fact.subject is not None and not facts.knows(fact.subject)
            found += [fact] if fact and is_used and is_new and link.head not in fact.quantities else []
        elif not other.aside and other.position != link.position:
            break
    return found


def _is_whole_or_percent(value: float, written: Num) -> bool:
    is_whole = written.value > 1 and not written.places and value % 1 and abs(value - written.value) < 1
    return bool(is_whole) or math.isclose(100 * value, written.value, rel_tol=0.01)


def _is_rounded(target: Fact, reading: Reading, runs: Runs) -> bool:
    point = None if target.quantities else next(runs[0][0].system.points(target.difference), None) if runs else None
    if point and abs(point.value(target.right)) >= LARGE:
        return abs(point.value(target.difference)) <= 0.05 * abs(point.value(target.right))
    if point and isinstance(reading.right, Num) and _is_whole_or_percent(point.value(target.left), reading.right):
        return True
    written = t.walk(*filter(None, (reading.left, reading.right)))
    places = [node.places for node in written if isinstance(node, Num) and node.places]
    points = (next(run[-1].system.points(target.difference), None) for run in runs if places)
    # The rounding of several numbers adds up.
    share = 0.03 if places[1:] else 0.01
    return any(
        abs(point.value(target.difference)) <= max(10.0 ** -max(places), share * abs(point.value(target.right)))
        for point in filter(None, points)
    )
