"""From a claim to its verdict: search and proof take turns, each with more effort than the last."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial

from flint import ctx

from numeric.kernel.witness import premises
from proofs_check.choices import equipped, with_choices
from proofs_check.engine.any_size import for_provers_and_search
from proofs_check.engine.attempt import Attempt, attempt, contradiction, in_closed_form
from proofs_check.engine.blind_spots import may_have_blind_spot
from proofs_check.engine.ladder import ProverLadder
from proofs_check.engine.shown import assumptions_of, definitions_used, sides_as_written
from proofs_check.provers.base import FULL, NORMAL, QUICK, Proof, features, proof
from proofs_check.records.claim import Claim
from proofs_check.records.result import Link, Ruling
from proofs_check.records.verdict import Finding, Verdict
from proofs_check.search import gather, instances
from proofs_check.witness.evidence import FEWEST_TRIALS, Evidence
from proofs_check.witness.joint_laws import JOINT_LAW, with_joint_laws
from symbolic import tree as t
from symbolic.chance import at_outcome
from symbolic.domain import consequences
from symbolic.expand import ExpansionError, expand
from symbolic.latex.printer import latex
from symbolic.scope import JointLaw, Scope
from symbolic.tree import Problem, Statement

_FINAL = (Verdict.PROVED, Verdict.REFUTED, Verdict.VACUOUS, Verdict.ERROR)
# The costliest provers pause after so many steps, so that the last search gets its turn.
_STEPS_IN_A_TURN, _STEPS_IN_A_GLANCE = 10_000, 1000
# FLINT's precision belongs to the process, and whatever the caller has set must not change a verdict.
_DEFAULT_BITS = 53
_LAWS_AFTER_A_PROOF = 2


class Conflict(RuntimeError):
    """A proof and a counterexample of one claim: a fault in the checker, never a verdict."""


def judge(claim: Claim, seconds: float = 10, seed: int = 0, effort: int = FULL) -> Ruling:
    *_, result = rulings(claim, seconds, seed, effort)
    return result


def rulings(claim: Claim, seconds: float = 10, seed: int = 0, effort: int = FULL) -> Iterator[Ruling]:
    """The result so far before each long step, so that a worker that is killed leaves it behind; then the last."""
    start = time.monotonic()
    ladder = ProverLadder(seconds)
    claim = replace(claim, scope=equipped(claim.scope, ladder))
    statements = claim.statement.links if isinstance(claim.statement, t.Chain) else (claim.statement,)
    cases = [_Case(statement, claim, ladder, seed) for statement in statements]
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
    findings = [with_choices(case.finding, claim, case.statement) for case in cases]
    worst = max(findings, key=lambda finding: finding.verdict.badness)
    if len(cases) > 1 and worst.verdict in (Verdict.PROVED, Verdict.CONDITIONAL):
        worst = replace(
            worst,
            method="; ".join(dict.fromkeys(method for f in findings for method in f.method.split("; "))),
            trusts=tuple(sorted({name for f in findings for name in f.trusts})),
            conditions=tuple(dict.fromkeys(condition for f in findings for condition in f.conditions)),
        )
    return Ruling(
        claim.source,
        worst,
        read_as=latex(claim.statement),
        definitions=definitions_used(claim),
        assumptions=assumptions_of(claim),
        links=tuple(Link(latex(case.statement), case.finding) for case in cases if len(cases) > 1),
        script=_script(claim) if worst.verdict is Verdict.REFUTED else "",
        seconds=seconds,
        tree=t.all_of(case.written.target for case in cases) if worst.verdict is not Verdict.ERROR else None,
    )


def _script(claim: Claim) -> str:
    from proofs_check.claims_file import standalone  # It loads the grammar, which a true claim's worker never needs.

    return standalone(claim)


def _shapes(node: t.Node) -> Iterator[t.Shape]:
    """The shapes in a statement, but for those that move with a quantifier around them."""
    if isinstance(node, t.Shape):
        yield node
    elif isinstance(node, Statement):
        inner = (shape for child in node.children for shape in _shapes(child))
        yield from (shape for shape in inner if t.free_variables(shape.domain).isdisjoint(t.bound_variables(node)))


class _Case:
    """One link of a claim, and the evidence gathered on it."""

    def __init__(self, statement: Statement, claim: Claim, ladder: ProverLadder, seed: int) -> None:
        self.statement, self.scope, self.ladder, self.seed = statement, claim.scope, ladder, seed
        self.claim, self.searched = claim, 0
        self.finding = Finding(Verdict.UNDECIDED, message="the time ran out before this link was tried")
        self.settled = False
        self.closed: Problem | None = None
        self.closing = Proof()
        self.attempt: Attempt | None = None
        self.evidence: dict[Problem, Evidence] = {}
        try:
            # With matrices of unspecified size, the provers and the search each get a problem of their own.
            self.restated, self.at_sizes = for_provers_and_search(statement, self.scope)
            self.written = expand(*self.restated)
        except ExpansionError as error:
            place = f"{claim.source.file}:{claim.source.line}: " if claim.source.file else ""
            self.finding, self.settled = Finding(Verdict.ERROR, message=f"{place}{error}"), True
        except RecursionError:
            cause = "written out, the claim nests too deeply; check it in smaller steps"
            self.finding, self.settled = Finding(Verdict.ERROR, message=cause), True

    def advance(self, effort: int) -> None:
        with ctx.workprec(_DEFAULT_BITS):
            self.finding = self._round(effort) or self._open_finding()
        self.settled = self.finding.verdict in _FINAL or (
            self.finding.verdict is Verdict.CONDITIONAL and effort >= NORMAL
        )

    def _round(self, effort: int) -> Finding | None:
        if self.searched < effort < FULL and (refutation := self._search(effort)):
            return refutation
        if self.closed is None:
            self.closed, self.closing = in_closed_form(*self.restated, self.ladder, self.written)
            if self.closed != self.written and (refutation := self._search(effort)):
                return refutation
        assert self.closed is not None
        if not self.defined and (void := contradiction(self.closed, self.ladder, min(effort, NORMAL))):
            return self._vacuous(*void)
        # A failing proof about an unknown distribution function takes far longer than finding one that refutes it.
        is_brief = effort == QUICK and any(law.family == "unknown" for law in self.scope.laws.values())
        finished = self._prove(effort, _STEPS_IN_A_TURN if effort == FULL else _STEPS_IN_A_GLANCE if is_brief else None)
        if is_brief and not self._proved and (refutation := self._search(NORMAL)):
            return refutation
        if effort == FULL and not (self._proved and self.defined):
            if refutation := self._search(FULL):
                return refutation
            if not self.defined and (void := contradiction(self.closed, self.ladder, FULL)):
                return self._vacuous(*void)
        if not finished:
            self._prove(effort, None)
        return self._confirmed(effort) if self._proved and self.defined else None

    def _prove(self, effort: int, steps: int | None) -> bool:
        """False if the steps ran out first."""
        if not self._proved or (self.attempt and self.attempt.unshown):
            assert self.closed is not None
            work, before = partial(attempt, self.closed, self.ladder, effort), self.ladder.spent
            found = work() if steps is None else self.ladder.guarded(work, steps)
            self.attempt = found if found and (found.proof or not self._proved) else self.attempt
            return steps is None or self.ladder.spent - before <= steps
        return True

    def _confirmed(self, effort: int) -> Finding | None:
        """A proof stands once a search has failed to break it, and unless it is of nothing."""
        assert self.attempt and self.attempt.proof
        if self.searched < NORMAL:
            self._search(NORMAL)
        message = ""
        if not any(found.premised for found in self.evidence.values()) and (given := self._premises):
            facts = (*self.attempt.facts, *(part for premise in given for part in consequences(premise)))
            if void := self.ladder.prove(facts, t.FALSE, max(effort, NORMAL)):
                where = " where the claim is defined" if self.attempt.unshown else ""
                return replace(self._proof_finding(Verdict.VACUOUS, void), message=f"its premise never holds{where}")
            message = "no point was verified at which its premise holds"
        if not self._shapes_have_room(max(effort, NORMAL)):
            return None
        conditions = (*self.written.provisos, *map(latex, self.attempt.unshown))
        if not conditions and any(found.undefined for found in self.evidence.values()):
            raise Conflict(f"{latex(self.statement)} was both proved and found undefined at a point")
        verdict = Verdict.CONDITIONAL if conditions else Verdict.PROVED
        finding = self._proof_finding(verdict, self.attempt.proof, conditions)
        return replace(finding, message=message)

    @property
    def _premises(self) -> list[Statement]:
        """Those under which the whole claim stands, the range of an outer `for all` among them."""
        found, target = [], at_outcome((self.closed or self.written).target)
        while isinstance(target, t.Implies):
            found.append(target.premise)
            target = target.conclusion
        return found

    def _shapes_have_room(self, effort: int) -> bool:
        """On a single point, anything is both increasing and decreasing."""
        for shape in _shapes(self.written.target):
            apart = replace(shape, expr=t.ZERO, shape="increasing", strict=False)
            problem = Problem((self.closed or self.written).assumptions, apart)
            found = Evidence(problem, self.ladder, instances)
            for level in (QUICK, effort):
                if not found.premised:
                    gather(found, self.seed, level)
            if not found.premised:
                return False
        return True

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
        self.searched = max(self.searched, effort)
        if self.written.unstated:
            return self._search_joint_laws(effort)
        closed = self.closed if self.closed != self.written else None
        whole = filter(None, (closed, self.written if not closed or effort > QUICK else None))
        for problem in self.at_sizes or whole:
            if problem not in self.evidence:
                self.evidence[problem] = Evidence(problem, self.ladder, instances)
            gather(found := self.evidence[problem], self.seed, effort, self._proved and self.defined)
            if found.counterexample:
                if self._proved:
                    raise Conflict(f"{latex(self.statement)} was both proved and refuted")
                finding = found.counterexample
                trusts = (*finding.trusts, "a proved closed form") if problem is closed else finding.trusts
                target = problem.target if self.at_sizes else self.written.target
                return replace(finding, trusts=trusts, sides=sides_as_written(finding.sides, self.statement, target))
        return None

    @cached_property
    def _joint_laws(self) -> dict[JointLaw | None, _Case | Scope]:
        return {scope.joint_law: scope for scope in with_joint_laws(self.written, self.scope)}

    def _search_joint_laws(self, effort: int) -> Finding | None:
        """Under each joint law the claim is an ordinary one. A quick search, or one after a proof, stops early."""
        for tried, (law, case) in enumerate(self._joint_laws.items()):
            is_brief = effort == QUICK or (self._proved and tried >= _LAWS_AFTER_A_PROOF)
            if (is_brief and self.defined) or (tried and not self.ladder.seconds_left()):
                break
            if isinstance(case, Scope):
                case = self._joint_laws[law] = _Case(
                    self.statement, replace(self.claim, scope=case), self.ladder, self.seed
                )
                if not case.settled:
                    case.closed = in_closed_form(self.statement, case.scope, self.ladder, case.written)[0]
            if law and not case.settled:
                case.attempt = self.attempt
                found = case._search(effort)
                self.evidence |= case.evidence
                if found:
                    return replace(found, witness={JOINT_LAW: law.description, **(found.witness or {})})
        return None

    def _proof_finding(self, verdict: Verdict, found: Proof, conditions: tuple[str, ...] = ()) -> Finding:
        whole = proof("", self.closing, found, trusts=self.written.conventions)
        method = "; ".join(whole.methods) or "inspection"
        return Finding(verdict, method, trusts=tuple(sorted(whole.trusts)), conditions=conditions)

    def _vacuous(self, found: Proof, undefined: bool) -> Finding:
        if self.feasible and not undefined:
            raise Conflict(f"the assumptions of {latex(self.statement)} were both met and proved contradictory")
        reason = "the claim is defined nowhere under the assumptions" if undefined else "no values meet the assumptions"
        return replace(self._proof_finding(Verdict.VACUOUS, found), message=reason)

    def _open_finding(self) -> Finding:
        if not self.evidence:
            return Finding(Verdict.UNDECIDED, message="no proof was found, and no joint law to try it under")
        best = max(self.evidence.values(), key=lambda found: found.trials)
        doubt = next((found.doubt for found in self.evidence.values() if found.doubt), "")
        if self._proved and self.defined:
            reason = "it holds, but no two points were verified in the range of its shape, so it may say nothing"
        elif self._proved:
            point = "at which the claim is defined" if self.feasible else "that meets the assumptions"
            reason = f"it follows from the assumptions, but no point was verified {point}, so it may be vacuous"
        elif doubt:
            reason = doubt
        elif 0 < best.trials < FEWEST_TRIALS and self._varies:
            reason = f"no proof was found, and it could be tried at too few points to say more: {best.trials}"
        elif best.trials and may_have_blind_spot(self.closed or self.written, self.ladder, self.searched):
            reason = "no proof was found, and there may be a region, as of corner solutions, where it cannot be tried"
        elif trials := best.trials:
            message = f"no proof was found; it held on {trials:,} trial{'s' * (trials > 1)} in {best.precision}"
            return Finding(Verdict.SUPPORTED, "search for a counterexample", message, trials=trials)
        else:
            met = "the assumptions and its premise" if any(premises(self.written.target)) else "the assumptions"
            reason = f"no proof was found, and it could not be evaluated at any point that meets {met}"
        if not self.ladder.seconds_left():
            reason += "; the time ran out, so a longer --timeout may help"
        return Finding(Verdict.UNDECIDED, message=reason)
