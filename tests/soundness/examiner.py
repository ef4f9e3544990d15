"""Puts generated claims to the provers and the search, and names each wrong answer."""

import traceback
from collections import Counter
from dataclasses import dataclass, field, replace
from random import Random
from unittest.mock import patch

from proofs_check.attempt import attempt, in_closed_form
from proofs_check.claims_file import standalone
from proofs_check.ladder import RUNGS, Climber
from proofs_check.provers import structure
from proofs_check.provers.base import FULL, NORMAL, QUICK
from proofs_check.provers.polynomial.inequality import Inequality
from proofs_check.search import explore, plausible, screen
from symbolic.expand import expand
from symbolic.latex.printer import latex

SECONDS = 20
# A closed form is found once, where a goal goes to dozens of provers.
CLOSING_SHARE = 30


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


class Watched(Climber):
    """Gives each prover at most so many steps. As none should prove a false goal, each in turn has it to itself."""

    def __init__(self, steps, tally):
        super().__init__(SECONDS)
        self.steps, self.tally, self.successes = steps, tally, []

    def _try(self, rung, goal):
        name = _name(rung)
        self.tally.ran[name] += 1
        found = super()._try(
            rung if rung is structure.LOGIC else replace(rung, steps=min(rung.steps, self.steps)), goal
        )
        if found:
            self.tally.proved[name] += 1
            self.successes.append((name, goal))
        return found


def _closed(claim, ladder):
    found = ladder.guarded(lambda: in_closed_form(claim.statement, claim.scope, ladder), CLOSING_SHARE * ladder.steps)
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
    claim = sample.claim
    for problem in dict.fromkeys([expand(claim.statement, claim.scope), _closed(claim, ladder)]):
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
    ladder, thorough = Watched(steps, tally), steps >= 50
    try:
        if sample.label == "true":
            fault = _wrong_refutation(sample, ladder, NORMAL if thorough else QUICK)
        else:
            fault = _wrong_proof(sample, ladder)
        fault = fault or _wrong_subgoal(ladder, Random(0), 8 if thorough else 1)
    except Exception:
        fault = traceback.format_exc(limit=-3)
    if fault:
        tally.faults.append(fault := f"{standalone(sample.claim)}{fault}")
    return fault
