"""From a claim to its verdict: search and proof take turns, each with more effort than the last."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace

from numeric.kernel.witness import premises
from proofs_check.engine.attempt import Attempt, attempt, contradiction, in_closed_form
from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.base import FULL, NORMAL, QUICK, Proof, features, proof
from proofs_check.records.claim import Claim
from proofs_check.records.result import Link, Ruling
from proofs_check.records.verdict import Finding, Verdict
from proofs_check.search import gather, instances
from proofs_check.witness.evidence import Evidence
from symbolic import tree as t
from symbolic.expand import ExpansionError, expand
from symbolic.latex.printer import latex
from symbolic.scope import Scope
from symbolic.tree import Problem, Statement

_FINAL = (Verdict.PROVED, Verdict.REFUTED, Verdict.VACUOUS, Verdict.ERROR)
# The costliest provers stop at this share of the time, so that the last search still gets its turn.
_PROVING_SHARE = 0.75
_LONGEST_SIDE = 200
_FEWEST_TRIALS = 20


class Conflict(RuntimeError):
    """A proof and a counterexample of one claim: a fault in the checker, never a verdict."""


def judge(claim: Claim, seconds: float = 10, seed: int = 0, effort: int = FULL) -> Ruling:
    *_, result = rulings(claim, seconds, seed, effort)
    return result


def rulings(claim: Claim, seconds: float = 10, seed: int = 0, effort: int = FULL) -> Iterator[Ruling]:
    """The result so far before each long step, so that a worker that is killed leaves it behind; then the last."""
    start = time.monotonic()
    ladder = ProverLadder(seconds)
    statements = claim.statement.links if isinstance(claim.statement, t.Chain) else (claim.statement,)
    cases = [_Case(statement, claim.scope, ladder, seed) for statement in statements]
    for level in (QUICK, NORMAL, FULL):
        for case in cases:
            refuted = any(other.finding.verdict is Verdict.REFUTED for other in cases)
            if level <= effort and not case.settled and not (refuted and level == FULL):
                case.advance(level)
        done = level >= effort or all(case.settled for case in cases)
        if done or level > QUICK:
            yield _result(claim, cases, time.monotonic() - start)
        if done:
            return


def _result(claim: Claim, cases: list[_Case], seconds: float) -> Ruling:
    findings = [case.finding for case in cases]
    worst = max(findings, key=lambda finding: finding.verdict.badness)
    if len(cases) > 1 and worst.verdict in (Verdict.PROVED, Verdict.CONDITIONAL):
        worst = replace(
            worst,
            method="; ".join(dict.fromkeys(method for f in findings for method in f.method.split("; "))),
            trusts=tuple(sorted({name for f in findings for name in f.trusts})),
            conditions=tuple(dict.fromkeys(condition for f in findings for condition in f.conditions)),
        )
    equations = [equation for system in claim.scope.implicits for equation in system.equations]
    return Ruling(
        claim.source,
        worst,
        read_as=latex(claim.statement),
        definitions=_definitions_used(claim),
        assumptions=tuple(map(latex, (*claim.scope.assumptions, *equations))),
        links=tuple(Link(latex(case.statement), case.finding) for case in cases if len(cases) > 1),
        script=_script(claim) if worst.verdict is Verdict.REFUTED else "",
        seconds=seconds,
        tree=t.all_of(case.written.target for case in cases) if worst.verdict is not Verdict.ERROR else None,
    )


def _definitions_used(claim: Claim) -> tuple[str, ...]:
    used = [claim.statement, *claim.scope.assumptions]
    shown = []
    names = {getattr(node, "name", "") for node in t.walk(*used)}
    for name, definition in reversed(claim.scope.definitions.items()):
        if name in names:
            names |= {getattr(node, "name", "") for node in t.walk(definition.body)}
            arguments = f"({', '.join(map(latex, definition.parameters))})" if definition.parameters else ""
            shown.append(f"{name}{arguments} = {latex(definition.body)}")
    return tuple(reversed(shown))


def _script(claim: Claim) -> str:
    from proofs_check.claims_file import standalone

    return standalone(claim)


def _as_written(
    sides: tuple[tuple[str, str], ...], statement: Statement, target: Statement
) -> tuple[tuple[str, str], ...]:
    """The search names each side with its definitions and derivatives written out, which can fill a page."""
    while isinstance(statement, t.Implies):
        statement = statement.conclusion
    while isinstance(target, t.Implies):
        target = target.conclusion
    if isinstance(statement, t.Compare) and isinstance(target, t.Compare) and len(sides) == 2:
        return tuple((latex(side), value) for side, (_, value) in zip(statement.children, sides, strict=True))
    return sides if all(len(side) <= _LONGEST_SIDE for side, _ in sides) else ()


class _Case:
    """One link of a claim, and the evidence gathered on it."""

    def __init__(self, statement: Statement, scope: Scope, ladder: ProverLadder, seed: int) -> None:
        self.statement, self.scope, self.ladder, self.seed = statement, scope, ladder, seed
        self.finding = Finding(Verdict.UNDECIDED, message="the time ran out before this link was tried")
        self.settled = False
        self.closed: Problem | None = None
        self.closing = Proof()
        self.attempt: Attempt | None = None
        self.evidence: dict[Problem, Evidence] = {}
        try:
            self.written = expand(statement, scope)
        except ExpansionError as error:
            self.finding, self.settled = Finding(Verdict.ERROR, message=str(error)), True
        except RecursionError:
            cause = "written out, the claim nests too deeply; check it in smaller steps"
            self.finding, self.settled = Finding(Verdict.ERROR, message=cause), True

    def advance(self, effort: int) -> None:
        self.finding = self._round(effort) or self._open_finding()
        self.settled = self.finding.verdict in _FINAL or (
            self.finding.verdict is Verdict.CONDITIONAL and effort >= NORMAL
        )

    def _round(self, effort: int) -> Finding | None:
        if effort < FULL and (refutation := self._search(effort)):
            return refutation
        if self.closed is None:
            self.closed, self.closing = in_closed_form(self.statement, self.scope, self.ladder, self.written)
            if self.closed != self.written and (refutation := self._search(effort)):
                return refutation
        assert self.closed is not None
        with self.ladder.using_share(_PROVING_SHARE):
            if not self.defined and (void := contradiction(self.closed, self.ladder, min(effort, NORMAL))):
                return self._vacuous(*void)
            if not self._proved or (self.attempt and self.attempt.unshown):
                self.attempt = attempt(self.closed, self.ladder, effort)
        if effort == FULL and not (self._proved and self.defined):
            if refutation := self._search(FULL):
                return refutation
            if not self.defined and (void := contradiction(self.closed, self.ladder, FULL)):
                return self._vacuous(*void)
        if self.attempt and self.attempt.proof and self.defined:
            verdict = Verdict.CONDITIONAL if self.attempt.unshown else Verdict.PROVED
            return self._proof_finding(verdict, self.attempt.proof, conditions=tuple(map(latex, self.attempt.unshown)))
        return None

    @property
    def _proved(self) -> bool:
        return bool(self.attempt and self.attempt.proof)

    @property
    def feasible(self) -> bool:
        return any(found.feasible for found in self.evidence.values())

    @property
    def defined(self) -> bool:
        return any(found.defined for found in self.evidence.values())

    @property
    def _varies(self) -> bool:
        target = self.written.target
        return bool(t.free_variables(target) or features(target) & {"Call", "Shape", "ForAll"})

    def _search(self, effort: int) -> Finding | None:
        closed = self.closed if self.closed != self.written else None
        for problem in filter(None, (closed, self.written if not closed or effort > QUICK else None)):
            if problem not in self.evidence:
                self.evidence[problem] = Evidence(problem, self.ladder, instances)
            gather(found := self.evidence[problem], self.seed, effort)
            if found.counterexample:
                if self._proved:
                    raise Conflict(f"{latex(self.statement)} was both proved and refuted")
                finding = found.counterexample
                trusts = (*finding.trusts, "a proved closed form") if problem is closed else finding.trusts
                return replace(
                    finding, trusts=trusts, sides=_as_written(finding.sides, self.statement, self.written.target)
                )
        return None

    def _proof_finding(self, verdict: Verdict, found: Proof, conditions: tuple[str, ...] = ()) -> Finding:
        whole = proof("", self.closing, found)
        method = "; ".join(whole.methods) or "inspection"
        return Finding(verdict, method, trusts=tuple(sorted(whole.trusts)), conditions=conditions)

    def _vacuous(self, found: Proof, undefined: bool) -> Finding:
        if self.feasible and not undefined:
            raise Conflict(f"the assumptions of {latex(self.statement)} were both met and proved contradictory")
        reason = "the claim is defined nowhere under the assumptions" if undefined else "no values meet the assumptions"
        return replace(self._proof_finding(Verdict.VACUOUS, found), message=reason)

    def _open_finding(self) -> Finding:
        best = max(self.evidence.values(), key=lambda found: found.trials)
        doubt = next((found.doubt for found in self.evidence.values() if found.doubt), "")
        if self._proved:
            point = "at which the claim is defined" if self.feasible else "that meets the assumptions"
            reason = f"it follows from the assumptions, but no point was verified {point}, so it may be vacuous"
        elif doubt:
            reason = doubt
        elif 0 < best.trials < _FEWEST_TRIALS and self._varies:
            reason = f"no proof was found, and it could be tried at too few points to say more: {best.trials}"
        elif trials := best.trials:
            message = f"no proof was found; it held on {trials:,} trial{'s' * (trials > 1)} in {best.precision}"
            return Finding(Verdict.SUPPORTED, "search for a counterexample", message, trials=trials)
        else:
            met = "the assumptions and its premise" if any(premises(self.written.target)) else "the assumptions"
            reason = f"no proof was found, and it could not be evaluated at any point that meets {met}"
        if not self.ladder.seconds_left():
            reason += "; the time ran out, so a longer --timeout may help"
        return Finding(Verdict.UNDECIDED, message=reason)
