"""All that has been verified of one problem. Nothing else makes a counterexample, or counts a point."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from numeric.kernel import Outcome
from numeric.kernel.witness import PASSES, Examination, Pass, Witness, examine, premises
from proofs_check.provers.base import CALCULUS, NORMAL, Ladder, Proof, features, proof
from proofs_check.records.verdict import Finding
from proofs_check.witness.candidate import Candidate
from proofs_check.witness.families import with_equal_members
from proofs_check.witness.functions import instantiated
from proofs_check.witness.opening import mapped, opened, quantifiers, statements_of
from proofs_check.witness.quantifiers import Proposer, open_quantifiers, settled
from proofs_check.witness.sides import refutation
from proofs_check.witness.ties import holds_at_ties, sides_agree
from symbolic import tree as t
from symbolic.tree import Problem, Statement

# A claim in variables is not called supported on fewer.
FEWEST_TRIALS = 20


class Evidence:
    """`doubt` tells of a violation that could be neither confirmed nor dismissed. Anyone may raise one."""

    def __init__(self, problem: Problem, ladder: Ladder, propose: Proposer) -> None:
        self.opened, self.ladder, self.doubt = opened(problem), ladder, ""
        self._propose = propose
        kinds = features(*statements_of(self.opened.problem))
        self._plain = not kinds & {"Call", "Indexed", "ForAll", "Exists"}
        self._costly = bool(kinds & CALCULUS)
        self._counterexample: Finding | None = None
        self._feasible = self._defined = self._premised = self._undefined = False
        self._precision = ""
        self._held: dict[int, set[object]] = defaultdict(set)
        self._last: tuple[object, Examination] | None = None

    @property
    def counterexample(self) -> Finding | None:
        return self._counterexample

    @property
    def feasible(self) -> bool:
        """Whether a point meets the assumptions."""
        return self._feasible

    @property
    def defined(self) -> bool:
        """Whether the target is defined at such a point."""
        return self._defined

    @property
    def undefined(self) -> bool:
        """Whether the target surely has no value at such a point, and not just for a chosen function or law."""
        return self._undefined

    @property
    def premised(self) -> bool:
        """Whether, at such a point, the premises of a conclusion hold."""
        return self._premised

    @property
    def trials(self) -> int:
        """At so many distinct points each conclusion was evaluated, under its premises, and held."""
        return min(len(self._held[n]) for n in range(len(premises(self.opened.problem.target))))

    @property
    def precision(self) -> str:
        return self._precision

    def glance(self, witness: Witness, passes: Sequence[Pass]) -> Examination:
        """What the kernel alone says of a point. It records nothing, but spares `weigh` the same work."""
        key = _identity(Candidate(witness)), tuple(passes)
        if self._last is None or self._last[0] != key:
            self._last = key, examine(self.opened.problem, witness, passes=passes)
        return self._last[1]

    def weigh(self, candidate: Candidate, passes: Sequence[Pass] = PASSES, effort: int = NORMAL) -> Examination:
        """Records what is surely so at the candidate. A counterexample replaces any earlier one."""
        if not candidate.is_well_formed(self.opened.problem):
            return Examination()
        if self._plain:
            actual, found, shown = self.opened.problem, self.glance(candidate.witness, passes), Proof()
        else:
            actual, found, shown = self._verified(candidate, passes, effort)
        if found.refutes:
            self._counterexample = refutation(self.opened.problem, candidate, shown)
        if found.feasible:
            self._feasible = True
            self._undefined |= self._plain and found.target is Outcome.UNDEFINED and not candidate.witness.distribution
            if Outcome.UNDEFINED not in found.target:
                self._defined = True
                self._premised |= any(found.reached)
            self._count(candidate, actual, found, passes[0][1])
        return found

    def weigh_as_trial(self, candidate: Candidate, passes: Sequence[Pass]) -> None:
        """Leaves out the `for all` assumptions, which are slow to prove again. So it can only add to `trials`."""
        if self._defined and candidate.is_well_formed(self.opened.problem):
            actual = candidate.actual(self.opened.problem)
            rest = replace(actual, assumptions=tuple(s for s in actual.assumptions if not isinstance(s, t.ForAll)))
            if (found := examine(rest, candidate.witness, passes=passes)).feasible:
                self._count(candidate, actual, found, passes[0][1])

    def _verified(
        self, candidate: Candidate, passes: Sequence[Pass], effort: int
    ) -> tuple[Problem, Examination, Proof]:
        witness, functions = candidate.witness, candidate.functions
        written = candidate.over_members(self.opened.problem)
        actual = mapped(written, lambda statement: instantiated(statement, functions))
        common = candidate.common(self.opened.problem)
        shapes = {with_equal_members(q, common): with_equal_members(s, common) for q, s in self.opened.shapes.items()}
        here = open_quantifiers(actual, witness)
        known: dict[Statement, Outcome] = {}
        proofs: list[Proof] = []
        for original in quantifiers(written):
            if (quantifier := instantiated(original, functions)) not in here:
                continue
            stated = shapes.get(original, original)
            outcome, shown = settled(original, stated, witness, functions, self.ladder, effort, self._propose)
            if outcome is not None:
                known[quantifier] = outcome
            proofs += shown
            if quantifier in actual.assumptions and outcome is not Outcome.TRUE:
                break
        return actual, examine(actual, witness, known, passes), proof("", *proofs)

    def _count(self, candidate: Candidate, actual: Problem, found: Examination, bits: int) -> None:
        close = found.target is Outcome.DEFINED and holds_at_ties(actual.target)
        if found.target is not Outcome.TRUE and not (close and sides_agree(actual.target, candidate.witness, bits)):
            return
        for number, reached in enumerate(found.reached):
            if reached:
                self._held[number].add(_identity(candidate))
        rounded = "ball arithmetic, to four digits or more" if self._costly else f"{bits}-bit ball arithmetic"
        self._precision = rounded if close else self._precision or "exact or ball arithmetic"


def _identity(candidate: Candidate) -> object:
    chance = candidate.witness.distribution
    outcomes = chance and (chance.probabilities, tuple(chance.values.items()))
    return frozenset(candidate.witness.values.items()), tuple(candidate.functions.items()), outcomes
