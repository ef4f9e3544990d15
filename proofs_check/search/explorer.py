"""One search for a counterexample: exact points first, then floating-point optimisation, then z3's suggestions."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain, islice, product
from math import inf
from random import Random

from numeric.kernel import Outcome
from numeric.kernel.witness import PASSES, Witness, premises
from numeric.sampling.region import EDGE, Region
from proofs_check.provers.base import FULL, NORMAL, Ladder, features
from proofs_check.search.aims import Aim, Aims
from proofs_check.search.exploration import Finished, SearchState
from proofs_check.search.extremes import beyond, corners, far_out, graded
from proofs_check.search.instances import instances, presumed
from proofs_check.search.logic import needed
from proofs_check.search.planner import weight
from proofs_check.search.points import completed, drawn, point
from proofs_check.search.reductions import Reduction, reductions
from proofs_check.search.trials import Trials
from proofs_check.witness.evidence import FEWEST_TRIALS, Evidence
from proofs_check.witness.opening import statements_of
from symbolic import tree as t
from symbolic.tree import Problem

_TOLERANCES = (0.7, 0.3, 0.1, 0.03, 1e-2, 1e-3, 1e-4, 1e-6, 1e-9, 1e-12)
_BEYOND_Z3 = {"ForAll", "Exists", "Sum", "Product", "Integral", "Limit", "power", "exp", "ln", "log", "Phi"}
_TYPICAL_NODES = 60
# With more, planning a region for each way to fail takes longer than all the rest.
_MOST_VARIABLES = 100
_WORK_OF_Z3 = 150
# A long sum of these has to be taken term by term.
_NOT_IN_RUNS = {"binom", "floor", "ceil"}
# Coordinates for the number of terms: about a thousand, a million and 10^13.
_MANY_TERMS = (7.0, 14.0, 30.0)
# Between the points of a quantifier's grid anything may happen, and more so at extreme scales.
_REACH_WITH_QUANTIFIERS = 9.0
# So many reductions get every method. Later ones differ in their families, for which sampling is enough.
_THOROUGH_REDUCTIONS = 3


def explore(problem: Problem, ladder: Ladder, seed: int = 0, effort: int = NORMAL) -> Evidence:
    """What one search finds. The same seed gives the same result."""
    gather(found := Evidence(problem, ladder, instances), seed, effort)
    return found


def gather(found: Evidence, seed: int, effort: int, proved: bool = False) -> None:
    """Proposes counterexamples, and points that meet the assumptions, to be weighed; fewer such points if `proved`."""
    search = SearchState(found, seed, effort, proved)
    if proved and found.premised and search.rules_out(needed(found.opened.problem.target, False)):
        return
    hunts: list[_ReductionSearch] = []
    kinds = features(*statements_of(found.opened.problem))
    thorough = 1 if "Call" in kinds and search.effort == FULL else _THOROUGH_REDUCTIONS + ("Moment" in kinds)
    # Families that meet a `for all` can be slow to find, so a quick search makes do with the first few.
    count = _THOROUGH_REDUCTIONS if search.quick and kinds >= {"Call", "ForAll"} else search.budget.reductions
    with suppress(Finished):
        for reduction in islice(reductions(search.opened, search.rng, partial(_may_be_met, search)), count):
            if reduction.jets and search.quick:
                continue
            hunts.append(
                hunt := _ReductionSearch(search, reduction, thorough=len(hunts) < thorough or bool(reduction.jets))
            )
            if search.found.counterexample and hunt.aims.size > 2 * _TYPICAL_NODES:
                break  # A shorter witness is not worth a long search.
            hunt.try_exact_points()
            if not search.quick and not (reduction.jets and search.found.counterexample):
                hunt.pursue()
            if search.found.counterexample and len(hunts) >= _THOROUGH_REDUCTIONS:
                break
        # A quick search takes to floats only as a last resort, as NumPy is slow to load.
        for hunt in hunts if search.quick else ():
            hunt.seek_any_point()
    if not (search.quick or proved or found.counterexample):
        search.work = min(search.work, search.budget.work / 2)
        with suppress(Finished):
            for hunt in hunts[:_THOROUGH_REDUCTIONS]:
                hunt.add_trials()


def _may_be_met(search: SearchState, problem: Problem) -> bool:
    search.spend((aims := Aims(problem)).size / 4)
    found = filter(None, drawn(next(aims.broad(1)).region, Random(0), 6))
    return any(presumed(problem, Witness(v), PASSES[:1]).assumed in (Outcome.TRUE, Outcome.DEFINED) for v in found)


class _ReductionSearch:
    """The search within one reduction."""

    def __init__(self, search: SearchState, reduction: Reduction, thorough: bool) -> None:
        self.search, self.budget, self.found, self.rng = search, search.budget, search.found, search.rng
        self.trials = Trials(search, reduction)
        self.problem, self.aims, self.thorough = reduction.problem, self.trials.aims, thorough
        self._kinds = features(*statements_of(self.problem))
        alone = (reduction.is_whole and not reduction.singular) or bool(reduction.jets)
        # The costliest methods wait for the last search, unless the problem is plain.
        self.deep = thorough and (search.effort == FULL or self.trials.plain)
        self.share = (1.0 if alone else 0.12 if thorough else 0.03) * min(1.0, (_TYPICAL_NODES / self.aims.size) ** 0.6)
        self.share /= 6 if self.aims.costly else 1

    def _scaled(self, count: float, least: int) -> int:
        return max(least, round(count * self.share))

    def _sample(self, region: Region, count: int) -> None:
        self.search.spend(self.aims.size / 40 + weight(region) / 8)
        for values in drawn(region, self.rng, count):
            self.trials.attempt(values, region)
            cheap = self.trials.plain and not self.aims.costly
            if self.search.quick and self.found.defined and (not cheap or self.found.trials >= self.budget.points):
                raise Finished

    def try_exact_points(self) -> None:
        """Exact points that meet the assumptions."""
        points = self._scaled(self.budget.points / (3 if self.aims.costly else 1), 3)
        varieties = self.budget.varieties if self.thorough else 1
        for region in islice(self.aims.premised(min(varieties, 2)), 1 if self.search.quick else 8):
            self._sample(region, points)
        for aim in self.aims.broad(varieties):
            self._sample(aim.region, 6 * points if self.search.quick and self.trials.plain else points)
            if self.search.quick and self.found.defined:
                raise Finished
        # A proof also says that the claim is defined, and the other regions keep to where it is.
        may_be_undefined = self.search.proved and self.trials.plain and self.aims.has_conditions
        if self.thorough and (may_be_undefined or not self.found.feasible):
            self._sample(self.aims.anywhere(), points)

    def add_trials(self) -> None:
        """More points, while there are too few for the claim to count as supported."""
        regions = [*islice(self.aims.premised(1), 8)] or [next(self.aims.broad(1)).region]
        for turn in zip(*(drawn(region, self.rng, 6 * FEWEST_TRIALS) for region in regions), strict=True):
            for values, region in zip(turn, regions, strict=True):
                if not 0 < self.found.trials < FEWEST_TRIALS or self.trials.quantified:
                    return
                self.trials.attempt(values, region)

    def seek_any_point(self) -> None:
        """Optimises towards a point at which the target is defined, for assumptions that are hard to meet."""
        defined = t.Or((self.problem.target, t.Not(self.problem.target)))
        for aim in self.aims.broad(self.budget.varieties):
            if not self.found.defined:
                self._optimise(Aim(aim.region, defined), 0.3)
        if not self.search.quick and self.thorough:
            for region in islice(self.aims.premised(1), 2):
                if not self.found.premised:
                    self._optimise(Aim(region, needed(t.all_of(premises(self.problem.target)[0]))), 0.5)

    def _narrow(self, least: int) -> Iterator[Aim]:
        return islice(self.aims.narrow(self.budget.varieties, self.rng), self._scaled(self.budget.cases, least))

    def pursue(self) -> None:
        """Goes after the ways in which the target could fail."""
        if self.search.rules_out(self.aims.wanted):
            self.seek_any_point()
            return
        broad = list(self.aims.broad(self.budget.varieties if self.thorough else 1))
        if len(broad[0].region.steps) > _MOST_VARIABLES:
            self._optimise(broad[0], 1)
            return
        if self.aims.costly:  # Each exact point costs as much as thousands in floats.
            self._optimise(broad[0], 1)
        equal = self.trials.reduction.equal_members and not self.trials.quantified
        is_ruled_out = self.search.rules_out(self.aims.wanted, broad[0].region)
        if self.thorough and not is_ruled_out:
            for values in islice(corners(broad[0].region), self._scaled(2 * self.budget.cases, 3)):
                self.trials.attempt(values, broad[0].region)
        is_open = not (self.aims.costly or is_ruled_out)
        if (self.trials.plain or equal) and is_open:
            far = far_out(broad[0].region, self.rng, self._scaled(self.budget.points / 4, 6))
            for values in chain(graded(broad[0].region), far):
                self.trials.attempt(values, broad[0].region)
        if self.thorough and is_open and not self.trials.quantified:
            for values in islice(beyond(broad[0].region, self.problem), 4 * self._scaled(self.budget.cases, 4) + 16):
                self.trials.attempt(values, broad[0].region)
        tied = self.deep and (self.search.effort == FULL or self.aims.size <= _TYPICAL_NODES)
        ties = islice(
            self.aims.ties(self.rng, self.search.effort < FULL), self._scaled(2 * self.budget.cases, 4) * tied
        )
        for aim in chain(self._narrow(3 if self.thorough else 1), filter(None, ties)):
            self._sample(aim.region, self._scaled(self.budget.points / 10, 3))
        if self.thorough and self.aims.costly and (self.deep or equal):
            self._count_far(broad[0].region)
        self.seek_any_point()
        for aim in broad[self.aims.costly :]:
            self._optimise(aim, 1 / len(broad))
        for aim in (narrow := list(self._narrow(1)) if self.deep else []):
            self._optimise(aim, 1 / (1 + len(narrow)))
        if self.thorough and (self.search.effort == FULL or not self.found.feasible) and not self._kinds & _BEYOND_Z3:
            self._ask_z3()

    def _count_far(self, region: Region) -> None:
        """Far more terms in the sums than sampling can afford, with the other variables plain or near their ends."""
        sums = [node for node in t.walk(self.problem.target) if isinstance(node, t.Sum | t.Product)]
        if not (counts := {var for one in sums for var in t.variables_of(one.lower, one.upper)} & {*region.free}):
            return
        if self.search.effort < FULL and self._kinds & _NOT_IN_RUNS:
            return
        freed = replace(region, steps=tuple(step._replace(reach=inf) for step in region.steps))
        others = [step.var for step in region.steps if step.var not in counts and step.var.kind != "integer"]
        moved = [others, *([var] for var in others if self.search.effort == FULL and len(others) > 1)]
        for many in _MANY_TERMS if self.search.effort == FULL else _MANY_TERMS[1:2]:
            for shifted, side in [([], 0), *product(moved, (1, -1))]:
                far = [many * (1 if step.var in counts else side * (step.var in shifted)) for step in region.steps]
                self.trials.attempt(point(freed, far, 0.5), freed)

    def _optimise(self, aim: Aim, share: float) -> None:
        if self.search.rules_out(aim.wanted, region := aim.region):
            return
        from numeric.sampling import sampler

        share /= 1 + 4 * len(region.equations) + bool(self.aims.ranges)
        reach = _REACH_WITH_QUANTIFIERS if self.trials.quantified else EDGE
        whole = (t.IsInteger(var) for var, _ in region.solved if var.kind == "integer")
        assumed = (*self.aims.assumed, *self.aims.instances, *whole)
        hunt = sampler.Hunt(region, assumed, aim.wanted, self.aims.ranges, reach)
        effort = self._scaled(self.budget.samples * share, 300), self._scaled(self.budget.generations * share, 6)
        passes = (effort[0] / 600 + effort[1]) * (1 + 3 * len(region.equations) + 4 * bool(self.aims.ranges))
        self.search.spend(passes * (0.3 + (self.aims.size + weight(region)) * (0.1 if self.aims.costly else 0.012)))
        suggested = sampler.suggestions(hunt, *effort, self.search.next_seed())
        for rank, (coordinates, violated) in enumerate(
            suggested[: 4 if self.search.effort == FULL and self.deep and not self.aims.costly else 1]
        ):
            # A point that only came close may round to an exact tie, or fail by less than floats can see.
            tolerances = _TOLERANCES if violated else _TOLERANCES[: 7 if rank == 0 and self.trials.plain else 2]
            results = [self.trials.attempt(point(region, coordinates, tolerance), region) for tolerance in tolerances]
            last = next(filter(None, reversed(results)), None)
            if (
                violated
                and aim.wanted == self.aims.wanted
                and last
                and last.may_refute
                and (self.aims.costly or Outcome.UNDEFINED in last.target)
            ):
                self.search.doubt("it fails in floating point at a point where it could not be evaluated rigorously")

    def _ask_z3(self) -> None:
        from proofs_check.provers.polynomial.smt import find_point

        goals = [[*self.aims.assumed, self.aims.wanted]] if self.search.effort == FULL else []
        for goal in goals + ([] if self.found.feasible else [list(self.aims.assumed)]):
            self.search.spend(_WORK_OF_Z3)
            if (model := find_point(goal, self.search.ladder)) is None:
                continue
            values = {var: model.get(var, Fraction(1)) for var in t.variables_of(*statements_of(self.problem), *goal)}
            regions = [aim.region for aim in chain(self.aims.broad(4), islice(self.aims.narrow(2, self.rng), 16))]
            self.trials.attempt(values, regions[0])
            # An algebraic number comes as a decimal, from which solving the equations finds it again.
            for region in regions:
                if all(step.var in values for step in region.steps):
                    start = {step.var: values[step.var] for step in region.steps}
                    self.trials.attempt(completed(region, start), region)
