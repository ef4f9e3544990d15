"""Puts generated claims to the provers and the search, and names each wrong answer."""

import traceback
from collections import Counter
from dataclasses import dataclass, field, replace
from random import Random
from unittest.mock import patch

from proofs_check.claims_file import standalone
from proofs_check.engine.attempt import attempt, contradiction, in_closed_form
from proofs_check.engine.ladder import ProverLadder
from proofs_check.engine.rungs import LOGIC, RUNGS
from proofs_check.provers.base import FULL, NORMAL, QUICK
from proofs_check.provers.polynomial.inequality import Inequality
from proofs_check.search import explore, plausible, screen
from symbolic.expand import expand
from symbolic.latex.printer import latex

SECONDS = 20
# So many provers get a large multiple of the others' steps, and so does the search for closed forms.
FAVOURED, LARGE_SHARE = 4, 40


def _name(rung):
    return rung.module.removeprefix("proofs_check.provers.")


PROVERS = sorted(set(map(_name, RUNGS)))


@dataclass
class Tally:
    """`ran` and `proved` count each prover's goals, subgoals included."""

    claims: Counter = field(default_factory=Counter)
    ran: Counter = field(default_factory=Counter)
    proved: Counter = field(default_factory=Counter)
    faults: list = field(default_factory=list)


class Watched(ProverLadder):
    """Gives each prover so many steps, subgoals included, and a few provers far more.

    As none should prove a false goal, each in turn has it to itself.
    """

    def __init__(self, steps, tally, rng):
        super().__init__(SECONDS)
        self.steps, self.tally, self.successes = steps, tally, []
        self.favoured, self.running = rng.sample(PROVERS, FAVOURED), 0

    def _try(self, rung, goal):
        name, is_prover = _name(rung), rung is not LOGIC
        if is_prover and not self.running:
            rung = replace(rung, steps=min(rung.steps, self.steps * (LARGE_SHARE if name in self.favoured else 1)))
        self.tally.ran[name] += 1
        self.running += is_prover
        try:
            found = super()._try(rung, goal)
        finally:
            self.running -= is_prover
        if found:
            self.tally.proved[name] += 1
            self.successes.append((name, goal))
        return found


def _closed(claim, ladder):
    found = ladder.guarded(lambda: in_closed_form(claim.statement, claim.scope, ladder), LARGE_SHARE * ladder.steps)
    return found[0] if found else expand(claim.statement, claim.scope)


def _wrong_proof(sample, ladder):
    # The screens drop goals that look false, which would hide a prover's faults.
    with (
        patch.object(screen, "may_hold", lambda *_: True),
        patch.object(Inequality, "fails_on_a_sample", lambda _: False),
    ):
        found = attempt(_closed(sample.claim, ladder), ladder, FULL)
    if found.proof and (sample.label == "false" or not found.unshown):
        return f"proved, though {sample.label} at an allowed point, by {'; '.join(found.proof.methods)}"
    return None


def _wrong_refutation(sample, ladder, effort):
    claim, closed = sample.claim, _closed(sample.claim, ladder)
    if contradiction(closed, ladder, effort):
        return "vacuous, though defined at an allowed point"
    for problem in dict.fromkeys([expand(claim.statement, claim.scope), closed]):
        if found := explore(problem, ladder, 0, effort).counterexample:
            return f"refuted, though true, at {found.witness}"
    return None


def _wrong_subgoal(ladder, rng, count):
    """The goals that were proved on the way must have no counterexample either."""
    by_prover = dict(rng.sample(ladder.successes, len(ladder.successes)))
    for name in rng.sample(sorted(by_prover), min(count, len(by_prover))):
        goal = by_prover[name]
        if not plausible(goal.facts, goal.target):
            return f"{name} proved the false subgoal {latex(goal.target)} from {', '.join(map(latex, goal.facts))}"
    return None


def examine(sample, tally, steps):
    """The fault, if any, which the tally gets too. With more steps, the search and the audit work harder."""
    tally.claims[sample.family, sample.label] += 1
    rng = Random(tally.claims.total())
    ladder, thorough = Watched(steps, tally, rng), steps >= 50
    try:
        if sample.label == "true":
            fault = _wrong_refutation(sample, ladder, NORMAL if thorough else QUICK)
            if thorough:  # Its proof has many true subgoals, to be audited.
                attempt(_closed(sample.claim, ladder), ladder, FULL)
        else:
            fault = _wrong_proof(sample, ladder)
        fault = fault or _wrong_subgoal(ladder, rng, 8 if thorough else 1)
    except Exception:
        fault = traceback.format_exc(limit=-3)
    if fault:
        tally.faults.append(fault := f"{standalone(sample.claim)}{fault}")
    return fault
