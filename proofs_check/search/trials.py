"""Tries points of one reduction, and hands on those that seem to be a trial passed or a counterexample."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import inf
from random import Random

from numeric.kernel import Outcome
from numeric.kernel.witness import PASSES, Examination, Pass, Witness, examine
from numeric.sampling.region import Region
from proofs_check.provers.base import NORMAL, QUICK
from proofs_check.search.aims import aims_of
from proofs_check.search.exploration import Finished, SearchState
from proofs_check.search.instances import presumed
from proofs_check.search.planner import weight
from proofs_check.search.points import Values, boxed, drawn
from proofs_check.search.reductions import Reduction
from proofs_check.search.shrink import is_short, is_unwieldy, shrunk, size
from proofs_check.witness.opening import quantifiers
from proofs_check.witness.ties import holds_at_ties, sides_agree
from symbolic import tree as t

# Up to this height, sides that agree to thousands of bits are a tie rather than a vanishing exponential.
_MODEST_HEIGHT = 50
_PROOFS_PER_REDUCTION = 2
_INSTANCES_TRIED = 30
_WORK_OF_A_FIT, _FEWEST_FITS = 15, 20


def _is_modest(values: Values) -> bool:
    numbers = [x for x in values.values() if isinstance(x, Fraction)]
    numbers += [n.value for n in t.walk(*(x for x in values.values() if isinstance(x, t.Expr))) if isinstance(n, t.Num)]
    return all(max(abs(x.numerator), x.denominator) <= _MODEST_HEIGHT for x in numbers)


class Trials:
    def __init__(self, search: SearchState, reduction: Reduction) -> None:
        self.search, self.found = search, search.found
        self.reduction, self.problem = reduction, reduction.problem
        self.aims = aims_of(self.problem, search.opened.domains)
        self.quantified = bool(quantifiers(self.problem))
        # A point of a plain problem is a whole witness, and the kernel alone judges it.
        self.plain = not self.quantified and reduction.is_whole
        self._passes: Sequence[Pass] = PASSES[:1] if self.aims.costly else PASSES[1:]
        self._tie_is_harmless = holds_at_ties(self.problem.target)
        self._trials_left = self._refutations_left = (
            _PROOFS_PER_REDUCTION if reduction.functions else search.budget.proofs
        )
        self._closer_looks = 0 if search.quick or search.proved else 2
        self._fits_left = max(search.budget.points, _FEWEST_FITS)
        self._seen: set[tuple[object, ...]] = set()

    def _examined(self, values: Values, counting: bool = False) -> Examination:
        """What the point seems to show. Unless it is `counting`, this stops once it is no counterexample."""
        if self.plain:
            found = self.found.glance(Witness(values), self._passes[:1])
        else:
            found = examine(self.problem, Witness(values), passes=self._passes[:1])
        self._charge(found)
        if self.quantified and Outcome.TRUE in found.assumed and (counting or found.may_refute):
            self._charge(found, _INSTANCES_TRIED)
            found = presumed(self.problem, Witness(values), self._passes[:1])
        if self._needs_a_closer_look(values, found):
            found = presumed(self.problem, Witness(values), PASSES[1:2] if self.aims.costly else self._passes[1:])
            self._charge(found, 3)
        return found

    def _charge(self, found: Examination, times: int = 1) -> None:
        self.search.work += times * (self.aims.size / 200 + found.terms / 15)

    def _needs_a_closer_look(self, values: Values, found: Examination) -> bool:
        overlapping = found.feasible and found.target is Outcome.DEFINED
        if self.aims.costly:
            wide = (
                overlapping
                and self._closer_looks > 0
                and not sides_agree(self.problem.target, Witness(values), PASSES[0][1])
            )
            self._closer_looks -= wide
            return wide
        if found.feasible and found.on_a_premise and not self.quantified:
            return True
        if overlapping:
            # A claim about numbers alone has just the one point, which is worth every pass.
            return not (self._tie_is_harmless and values)
        unsettled = Outcome.TRUE in found.assumed and not found.feasible and not self.quantified
        return unsettled or (found.may_refute and not found.refutes)

    def attempt(self, values: Values | None, region: Region) -> Examination | None:
        self.search.spend(0.1 + weight(region) * (1 + 4 * len(region.equations)) / 100)
        if values is None or (key := tuple(values.items())) in self._seen:
            return None
        self._seen.add(key)
        wanted = not self.found.premised or (self.search.trials_left > 0 and not self.search.proved)
        counting = self._trials_left > 0 and wanted
        found = self._examined(values, counting)
        unsure = found.assumed is Outcome.DEFINED or (found.feasible and found.on_a_premise and not found.refutes)
        if unsure and (fallback := boxed(values)) not in (None, values):
            values, found = fallback, self._examined(fallback, counting)
        if self.reduction.jets:
            self._realise(values, found)
        elif found.refutes:
            self._refute(values, region)
        elif found.feasible and found.target is Outcome.UNDEFINED and self.plain and not self.found.undefined:
            self._verified(values, self._passes)
        elif found.feasible and counting:
            self._count(values, found)
        elif found.may_refute and found.target is Outcome.FALSE:
            self.search.doubt("it fails at a point that could not be shown to meet the assumptions")
        return found

    def _verified(self, values: Values, passes: Sequence[Pass], effort: int | None = None) -> Examination | None:
        """Hands on the whole witness, to be weighed against the problem as it was given."""
        search = self.search
        if (candidate := self.reduction.candidate(values)) is None:
            return None
        found = self.found.weigh(candidate, passes, effort or max(search.effort, NORMAL))
        if not self.plain:
            self._charge(found, 1 + 2 * _INSTANCES_TRIED * bool(quantifiers(search.opened.problem)))
        if found.refutes:
            search.witness_size = size(values)
        return found

    def _smallest(self, values: Values, region: Region) -> Values:
        def refutes(trial: Values) -> bool:
            self.search.work += weight(region) / 30
            return self._examined(trial).refutes and self.reduction.candidate(trial) is not None

        tries = 40 if self.aims.costly else 150 if self.quantified or region.equations else 800
        plain = (
            v
            for v in drawn(region, Random(0), tries // 30)
            if v and size(v) < size(values) and not self.search.is_late() and refutes(v)
        )
        values = min(plain, key=size, default=values)
        # A case of its own may tie down variables that the assumptions leave free.
        for within in dict.fromkeys([region, *(aim.region for aim in self.aims.broad(2))]):
            if all(step.var in values for step in within.steps):
                values = shrunk(values, within, refutes, tries if within is region else tries // 3, self.search.is_late)
        return box if is_unwieldy(values) and (box := boxed(values)) and refutes(box) else values

    def _refute(self, values: Values, region: Region) -> None:
        search = self.search
        if min(search.refutations_left, self._refutations_left) > 0 or self.found.counterexample:
            search.refutations_left -= 1
            self._refutations_left -= 1
            small = self._smallest(values, region)
            # A long witness that needs a proof is most often a point at which the screen for quantifiers missed.
            suspect = self.quantified and not is_short({v: x for v, x in small.items() if isinstance(x, Fraction)})
            if size(small) < search.witness_size:
                whole = self._verified(small, PASSES[:2] if self.aims.costly else PASSES, QUICK if suspect else None)
                if not suspect and (whole is None or whole.may_refute):
                    search.doubt("it seems to fail at a point, but what a counterexample needs could not be proved")
            search.second_looks -= bool(self.found.counterexample)
            if self.found.counterexample and (is_short(small) or not search.second_looks or self.aims.costly):
                raise Finished
        elif not self.quantified:
            search.doubt("it seems to fail at a point, but no counterexample could be verified")

    def _realise(self, values: Values, found: Examination) -> None:
        """Values of calls show nothing until functions take them. Those are long, so any later witness is preferred."""
        if found.refutes and self._fits_left and not self.found.counterexample:
            self._fits_left -= 1
            self.search.work += _WORK_OF_A_FIT
            self._verified(values, PASSES)
            self.search.witness_size = inf

    def _count(self, values: Values, found: Examination) -> None:
        tied = found.target is Outcome.DEFINED
        if found.target is Outcome.FALSE and (Outcome.TRUE in found.regular or t.FALSE in self.problem.regularity):
            self.search.doubt("it fails at a point where the implicit functions could not be shown to exist")
        harmful = tied and not (self._tie_is_harmless or self.aims.costly)
        if harmful and _is_modest(values) and sides_agree(self.problem.target, Witness(values), self._passes[0][1]):
            self.search.doubt(
                "its sides agree to over a thousand digits at a point, but could not be shown to be equal"
            )
        defined, reached = Outcome.UNDEFINED not in found.target, any(found.reached)
        news = not self.found.feasible or (defined and not (self.found.premised if reached else self.found.defined))
        held = reached and (found.target is Outcome.TRUE or (tied and self._tie_is_harmless))
        if not (news or (held and not self.search.proved)):
            return
        # A verdict rests on the first point alone. For the other trials, what a family grants is not proved again.
        if not (news or self.quantified) and any(family.granted for family in self.reduction.functions.values()):
            if candidate := self.reduction.candidate(values):
                self.found.weigh_as_trial(candidate, self._passes[:1])
            return
        self.search.trials_left -= self.quantified
        self._trials_left -= self.quantified
        # The first pass is enough, unless it took a closer look to see the point so.
        first = self._verified(values, self._passes[:1])
        same = first is None or (first.feasible and (first.target, first.reached) == (found.target, found.reached))
        if not same and len(self._passes) > 1:
            self._verified(values, self._passes[1:])
