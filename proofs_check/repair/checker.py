"""Tries variants of a refuted claim: first at the counterexamples seen so far, and only then before the referee."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import replace

from numeric.kernel import Outcome, Undefined, Unknown
from numeric.kernel.evaluator import Evaluator
from numeric.kernel.scalars import ball
from proofs_check.choices import equipped
from proofs_check.engine.attempt import facts_of
from proofs_check.engine.ladder import ProverLadder
from proofs_check.engine.referee import judge
from proofs_check.provers.base import NORMAL, features
from proofs_check.records.claim import Claim
from proofs_check.records.errors import InputError
from proofs_check.records.result import Ruling
from proofs_check.records.verdict import Verdict
from proofs_check.witness import notation
from proofs_check.witness.candidate import Candidate
from proofs_check.witness.functions import instantiated
from proofs_check.witness.joint_laws import under_its_law, witnessed_scope
from proofs_check.witness.opening import opened
from symbolic import tree as t
from symbolic.chance import is_random
from symbolic.expand import ExpansionError, expand, expander_for
from symbolic.latex.printer import authored
from symbolic.tree import Expr, Statement, Var

# Whoever marks a line as an erratum already knows what is wrong with it, so it gets only a brief search.
MAX_HEARINGS, ERRATUM_HEARINGS = 60, 8
MAX_NAMES = 14


class RepairChecker:
    def __init__(self, claim: Claim, refuted: Ruling, seconds: float, seed: int) -> None:
        claim = replace(claim, scope=equipped(claim.scope, ProverLadder(seconds)))
        self.claim, self.seed, self.seconds = claim, seed, seconds
        self.deadline = time.monotonic() + seconds
        self.checks = 0
        self.offered: list[Statement] = []
        self._allowed = ERRATUM_HEARINGS if claim.source.erratum else MAX_HEARINGS
        # Variants are screened under the joint law of the first witness, if it names one.
        self._scope = claim.scope
        with suppress(InputError, ExpansionError):
            self._scope = witnessed_scope(claim.statement, claim.scope, refuted.witness or {})
        self._expand = expander_for(self._scope)
        self._ladder, self._facts = ProverLadder(seconds), facts_of(expand(t.TRUE, claim.scope).assumptions)
        self._points: list[tuple[Candidate, Evaluator]] = []
        self._counterexamples: list[tuple[Candidate, Evaluator]] = []
        self._remember(claim.statement, refuted.witness)

    @property
    def names(self) -> list[Var]:
        """The claim's own names first, then those of its scope."""
        return list(dict.fromkeys([*t.variables_of(self.claim.statement), *self.claim.scope.variables]))[:MAX_NAMES]

    def written(self, node: t.Node) -> str:
        return authored(node, self.claim.scope.variables)

    def has_time(self, share: float = 1) -> bool:
        """Whether less than this share of the checks, and of the time, is used."""
        return self.checks < share * self._allowed and self.deadline - time.monotonic() > (1 - share) * self.seconds

    def _remember(self, statement: Statement, witness: dict[str, str] | None) -> None:
        for link in (statement, *getattr(statement, "links", ())) if witness else ():
            with suppress(InputError, ExpansionError):
                problem, texts = under_its_law(link, self.claim.scope, witness or {})
                if self._scope.joint_law and problem != expand(link, self._scope):
                    return
                candidate = notation.read(texts, opened(problem).problem)
                self._points.append((candidate, candidate.witness.evaluator()))
                self._counterexamples += self._points[-1:] if statement == self.claim.statement else []
                return

    def values(self, expr: Expr) -> list[float]:
        """At the counterexamples seen, where it has one."""
        found = []
        for candidate, evaluator in self._points:
            with suppress(Undefined, Unknown, ExpansionError):
                found.append(float(ball(evaluator.value(instantiated(self._expand(expr), candidate.functions)))))
        return found

    def is_met_by_a_counterexample(self, assumption: Statement) -> bool:
        return any(evaluator.truth(self._expand(assumption)) is Outcome.TRUE for _, evaluator in self._counterexamples)

    def rules_out(self, assumption: t.Compare) -> bool:
        """Whether the assumptions plainly leave it no room, or only one value."""
        return bool(self._ladder.prove(self._facts, t.negate(self._expand(_strict(assumption)))))

    def survives(self, statement: Statement) -> bool:
        """Whether it may be true at each point where a variant has failed."""
        try:
            expanded = self._expand(statement)
        except ExpansionError:
            self._expand = expander_for(self._scope)
            return False
        if self._scope.laws and not self._scope.joint_law and is_random(expanded) and self._points:
            outcome = {var.name: var for var in self._points[0][0].witness.values}
            expanded = t.substitute(
                expanded, {v: outcome.get(v.name, v) for v in t.variables_of(expanded) if is_random(v)}
            )
        if features(expanded) & {"Shape", "Exists", "ForAll"} or is_random(expanded):
            return True
        return all(Outcome.TRUE in at.truth(instantiated(expanded, point.functions)) for point, at in self._points)

    def has_possible_premise(self, statement: Statement, *assumed: Statement) -> bool:
        premises = statement.children[:1] if isinstance(statement, t.Iff | t.Implies) else ()
        return all(self.judge(t.Not(premise), *assumed) is Verdict.REFUTED for premise in premises)  # type: ignore[arg-type]

    def judge(self, statement: Statement, *assumed: Statement, effort: int = NORMAL) -> Verdict:
        self.checks += 1
        scope = replace(self.claim.scope, assumptions=(*self.claim.scope.assumptions, *assumed))
        seconds = min(self.seconds / 4, self.deadline - time.monotonic())
        result = judge(Claim(self.claim.source, statement, scope), seconds, self.seed, effort)
        if result.verdict is Verdict.REFUTED:
            self._remember(statement, result.witness)
        return result.verdict


def _strict(comparison: t.Compare) -> t.Compare:
    return replace(comparison, op="<" if comparison.op == "<=" else ">" if comparison.op == ">=" else comparison.op)
