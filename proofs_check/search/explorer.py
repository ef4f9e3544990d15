"""One search for a counterexample: exact points first, then floating-point optimisation, then z3's suggestions."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, islice
from random import Random
from typing import NamedTuple

from flint import ctx

from numeric.kernel import Outcome, Undefined, Unknown
from numeric.kernel.scalars import ball
from numeric.kernel.witness import PASSES, Examination, Pass, Witness
from numeric.region import EDGE, Region
from proofs_check.provers.base import FULL, NORMAL, QUICK, Ladder, features
from proofs_check.search.aims import Aim, Aims
from proofs_check.search.candidate import presumed, quantifiers, verified
from proofs_check.search.logic import opened, statements_of
from proofs_check.search.points import Values, boxed, completed, draws, point, tamed
from proofs_check.search.reductions import Reduction, reductions
from proofs_check.search.shrink import shrunk, size
from proofs_check.verdict import Finding
from symbolic import tree as t
from symbolic.tree import Problem

_TOLERANCES = (0.7, 0.3, 0.1, 0.03, 1e-2, 1e-3, 1e-4, 1e-6, 1e-9, 1e-12)
_BEYOND_Z3 = {"ForAll", "Exists", "Sum", "Product", "Integral", "Limit", "power", "exp", "ln", "log", "Phi"}
_TYPICAL_NODES = 60
# Between the points of a quantifier's grid anything may happen, and more so at extreme scales.
_REACH_WITH_QUANTIFIERS = 9.0


@dataclass
class Exploration:
    """`feasible`: a verified point meets the assumptions. `defined`: the target is defined at one.

    `trials` counts the verified points at which the target held. `doubt` tells of a violation that could be neither
    confirmed nor dismissed.
    """

    counterexample: Finding | None = None
    feasible: bool = False
    defined: bool = False
    trials: int = 0
    precision: str = ""
    doubt: str = ""


class _Budget(NamedTuple):
    """Counts for one plain problem of typical size. `seconds` of CPU time is only a backstop."""

    points: int
    varieties: int
    cases: int
    samples: int
    generations: int
    reductions: int
    proofs: int
    seconds: float


_BUDGETS = {
    QUICK: _Budget(4, 3, 0, 600, 15, 8, 3, 1.0),
    NORMAL: _Budget(48, 2, 8, 3000, 40, 14, 6, 2.0),
    FULL: _Budget(160, 4, 32, 12000, 250, 60, 14, 4.0),
}


class _Done(Exception):
    """The search has its answer, or no more time."""


def _may_be_met(problem: Problem) -> bool:
    region = next(Aims(problem).broad(1)).region
    found = (values for values in _drawn(region, Random(0), 8) if values is not None)
    return any(presumed(problem, Witness(values), PASSES[:1]).assumed in _HOPEFUL for values in found)


_HOPEFUL = (Outcome.TRUE, Outcome.DEFINED)


def _drawn(region: Region, rng: Random, count: int) -> Iterator[Values | None]:
    for coordinates, tolerance in islice(draws(len(region.steps), rng), count):
        yield point(region, tamed(region, coordinates), tolerance)


def _holds_at_ties(statement: t.Statement) -> bool:
    match statement:
        case t.Implies(t.Compare(op="<" | ">" | "!="), conclusion):
            return _holds_at_ties(conclusion)
        case t.And(args):
            return all(map(_holds_at_ties, args))
    return isinstance(statement, t.Compare) and statement.op in ("=", "<=", ">=")


def _sides_agree(statement: t.Statement, witness: Witness, bits: int) -> bool:
    """Whether balls that overlap are also narrow enough for that to mean something."""
    with ctx.workprec(bits):
        at = witness.evaluator()
        for node in t.walk(statement):
            if isinstance(node, t.Compare) and at.truth(node) is Outcome.DEFINED:
                try:
                    left, right = ball(at.value(node.left)), ball(at.value(node.right))
                except (Undefined, Unknown):
                    return False
                if not (left - right).rad() < 1e-4 * (abs(left) + abs(right)) + 1e-20:
                    return False
    return True


class Explorer:
    def __init__(self, problem: Problem, ladder: Ladder, seed: int, effort: int) -> None:
        self.effort = QUICK if effort <= QUICK else NORMAL if effort <= NORMAL else FULL
        self.budget = _BUDGETS[self.effort]
        self.opened, self.ladder = opened(problem), ladder
        self.rng = Random(f"{seed} {self.effort}")
        self.found = Exploration()
        self.proofs_left = self.budget.proofs
        self.deadline = time.process_time() + self.budget.seconds
        self.plain = not features(*statements_of(problem)) & {"Call", "Indexed", "random"}

    def run(self) -> Exploration:
        # Floats come only after exact points have had their turn on every reduction, as NumPy is slow to load.
        hunts = []
        try:
            for reduction in islice(reductions(self.opened.problem, self.rng, _may_be_met), self.budget.reductions):
                hunts.append(hunt := _Hunt(self, reduction, 1.0 if self.plain else 0.3 if len(hunts) < 3 else 0.1))
                hunt.exactly()
                if self.effort > QUICK:
                    hunt.in_floats()
                if self.effort > QUICK and len(hunts) <= 2:
                    hunt.by_z3()
            for hunt in hunts if self.effort == QUICK and not self.found.defined else ():
                hunt.in_floats()
        except _Done:
            pass
        return self.found

    def check_time(self) -> None:
        out_of_time = time.process_time() > self.deadline or (self.effort > QUICK and not self.ladder.seconds_left())
        enough = self.effort == QUICK and self.found.trials >= (self.budget.points if self.plain else 1)
        if out_of_time or enough:
            raise _Done


class _Hunt:
    """The search within one reduction, which has this `share` of the budget."""

    def __init__(self, explorer: Explorer, reduction: Reduction, share: float) -> None:
        self.explorer, self.reduction, self.found, self.rng = explorer, reduction, explorer.found, explorer.rng
        self.problem = reduction.problem
        self.aims = Aims(self.problem, explorer.opened.domains)
        self.quantified = bool(quantifiers(self.problem))
        self.share = share * min(1.0, (_TYPICAL_NODES / self.aims.size) ** 0.6) / (6 if self.aims.dear else 1)
        self.passes: Sequence[Pass] = PASSES[:1] if self.aims.dear else PASSES[1:3]
        self.tie_is_harmless = _holds_at_ties(self.problem.target)
        self.seen: set[tuple[object, ...]] = set()

    def _scaled(self, count: int, least: int) -> int:
        return max(least, round(count * self.share))

    def _narrow(self) -> Iterable[Aim]:
        budget = self.explorer.budget
        most = self._scaled(budget.cases, min(budget.cases, 4))
        return chain(islice(self.aims.narrow(budget.varieties, self.rng), most), islice(self.aims.ties(self.rng), most))

    def exactly(self) -> None:
        budget = self.explorer.budget
        points = self._scaled(budget.points, 4)
        for aim in self.aims.broad(budget.varieties):
            self._sample(aim.region, 6 * points if self.explorer.effort == QUICK and self.explorer.plain else points)
            if self.explorer.effort == QUICK and self.found.defined:
                raise _Done
        for aim in self._narrow():
            self._sample(aim.region, max(4, points // 8))

    def _sample(self, region: Region, count: int) -> None:
        for values in _drawn(region, self.rng, count):
            self._try(values, region)
            if self.explorer.effort == QUICK and self.aims.dear and self.found.defined:
                raise _Done

    def in_floats(self) -> None:
        budget, quick = self.explorer.budget, self.explorer.effort == QUICK
        broad = list(self.aims.broad(budget.varieties))
        if not self.found.defined:
            defined = t.Or((self.problem.target, t.Not(self.problem.target)))
            for aim in broad:
                self._optimise(Aim(aim.region, defined), 0.3)
                if self.found.defined:
                    break
        if quick and self.found.defined:
            raise _Done
        for aim in [] if quick else broad:
            self._optimise(aim, 1 / len(broad))
        narrow = list(islice(self.aims.narrow(budget.varieties, self.rng), self._scaled(budget.cases, 2) * (not quick)))
        for aim in narrow:
            self._optimise(aim, 1 / (1 + len(narrow)))

    def _optimise(self, aim: Aim, share: float) -> None:
        from numeric import sampling

        self.explorer.check_time()
        budget, region = self.explorer.budget, aim.region
        share /= 1 + 4 * len(region.equations) + 2 * bool(self.aims.ranges)
        reach = _REACH_WITH_QUANTIFIERS if self.quantified else EDGE
        hunt = sampling.Hunt(region, self.aims.assumed, aim.wanted, self.aims.ranges, reach)
        samples, generations = (
            self._scaled(int(budget.samples * share), 300),
            self._scaled(int(budget.generations * share), 6),
        )
        suggested = sampling.suggestions(hunt, samples, generations, self.rng.getrandbits(32))
        for rank, (coordinates, violated) in enumerate(suggested[: 1 if self.aims.dear else 4]):
            # A point that only came close may round to an exact tie, or fail by less than floats can see.
            tolerances = _TOLERANCES if violated else _TOLERANCES[: 7 if rank == 0 else 3 : 1 + self.aims.dear]
            last = [self._try(point(region, coordinates, tolerance), region) for tolerance in tolerances][-1]
            if (
                violated
                and aim.wanted == self.aims.wanted
                and last
                and last.target is Outcome.UNKNOWN
                and last.may_refute
            ):
                self._doubt("it fails in floating point at a point where it could not be evaluated rigorously")

    def by_z3(self) -> None:
        if features(*statements_of(self.problem)) & _BEYOND_Z3:
            return
        from proofs_check.provers.polynomial.smt import find_point

        self.explorer.check_time()
        goals = [[*self.aims.assumed, self.aims.wanted]] + ([] if self.found.feasible else [list(self.aims.assumed)])
        for goal in goals:
            if (model := find_point(goal, self.explorer.ladder)) is not None:
                values = {
                    var: model.get(var, Fraction(1)) for var in t.variables_of(*statements_of(self.problem), *goal)
                }
                regions = [aim.region for aim in chain(self.aims.broad(4), islice(self.aims.narrow(2, self.rng), 16))]
                self._try(values, regions[0])
                # An algebraic number comes as a decimal, from which solving the equations finds it again.
                for region in regions:
                    if all(step.var in values for step in region.steps):
                        self._try(completed(region, {step.var: values[step.var] for step in region.steps}), region)

    def _examined(self, values: Values) -> Examination:
        found = presumed(self.problem, Witness(values), self.passes[:1])
        harmless = found.feasible and found.target is Outcome.DEFINED and self.tie_is_harmless
        if found.may_refute and not found.refutes and not harmless and not self.aims.dear:
            return presumed(self.problem, Witness(values), self.passes[1:])
        return found

    def _try(self, values: Values | None, region: Region) -> Examination | None:
        """Records what the point shows."""
        self.explorer.check_time()
        if values is None or (key := tuple(values.items())) in self.seen:
            return None
        self.seen.add(key)
        found = self._examined(values)
        if found.assumed is Outcome.DEFINED and (fallback := boxed(values)) != values:
            values, found = fallback, self._examined(fallback)
        if found.refutes:
            self._refute(values, region)
        elif found.feasible:
            self._count(values, found)
        elif found.may_refute and found.target is Outcome.FALSE:
            self._doubt("it fails at a point that could not be shown to meet the assumptions")
        return found

    def _doubt(self, reason: str) -> None:
        self.found.doubt = self.found.doubt or reason

    def _verified(self, values: Values, passes: Sequence[Pass]) -> Examination | None:
        """Examines the whole witness against the problem as it was given, and ends the search if it refutes it."""
        explorer = self.explorer
        if (candidate := self.reduction.candidate(values)) is None:
            return None
        found, shown = verified(explorer.opened, candidate, explorer.ladder, max(explorer.effort, NORMAL), passes)
        if found.refutes:
            from proofs_check.search.evidence import refutation

            self.found.counterexample = refutation(explorer.opened.problem, candidate, shown)
            self.found.feasible = self.found.defined = True
            raise _Done
        return found

    def _refute(self, values: Values, region: Region) -> None:
        def refutes(trial: Values) -> bool:
            return self._examined(trial).refutes and self.reduction.candidate(trial) is not None

        if self.explorer.proofs_left > -self.explorer.budget.proofs:
            self.explorer.proofs_left -= 1
            tries = 30 if self.aims.dear else 150 if self.quantified or region.equations else 500
            plain = (v for v in _drawn(region, Random(0), tries // 20) if v and size(v) < size(values) and refutes(v))
            start = min(plain, key=size, default=values)
            small = shrunk(start, region, refutes, tries) if all(step.var in start for step in region.steps) else start
            for attempt in [small] if small is values else [small, values]:
                self._verified(attempt, PASSES[:2] if self.aims.dear else PASSES)
        self._doubt("it seems to fail at a point, but what a counterexample needs there could not be proved")

    def _count(self, values: Values, found: Examination) -> None:
        explorer = self.explorer
        bits = self.passes[0][1]
        close = found.target is Outcome.DEFINED and _sides_agree(self.problem.target, Witness(values), bits)
        held = found.target is Outcome.TRUE or (close and self.tie_is_harmless)
        if found.target is Outcome.FALSE and (Outcome.TRUE in found.regular or t.FALSE in self.problem.regularity):
            self._doubt("it fails at a point where the implicit functions could not be shown to exist")
        if self.quantified or not explorer.plain:
            # Each further trial would take proofs, so only a few are counted.
            news = not self.found.feasible or (not self.found.defined and Outcome.UNDEFINED not in found.target)
            if not (news or (held and explorer.proofs_left > 0)) or explorer.proofs_left < -explorer.budget.proofs:
                return
            explorer.proofs_left -= self.quantified
            whole = self._verified(values, self.passes)
            if whole is None or not whole.feasible:
                return
            found, held = whole, held and (whole.target is Outcome.TRUE or close)
        self.found.feasible = True
        self.found.defined |= Outcome.UNDEFINED not in found.target
        if held:
            self.found.trials += 1
            rounded = "ball arithmetic, to four digits or more" if self.aims.dear else f"{bits}-bit ball arithmetic"
            self.found.precision = rounded if close else self.found.precision or "exact or ball arithmetic"
