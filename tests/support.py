"""Shorthand for tests that state a claim as text."""

from proofs_check.claims_file import read_claims
from proofs_check.engine.attempt import attempt, in_closed_form
from proofs_check.engine.ladder import ProverLadder
from proofs_check.engine.rungs import RUNGS
from proofs_check.provers.base import FULL
from proofs_check.records.claim import Claim
from symbolic.expand import expand

# Budgets are counts, so the clock is only a backstop; it is generous because test machines are busy.
SECONDS = 60


def rungs_of(*families):
    return [rung for rung in RUNGS if rung.module.split(".")[2] in families]


def claim(text):
    *_, last = read_claims(text)
    assert isinstance(last, Claim), last.message
    return last


def problem(text):
    read = claim(text)
    return expand(read.statement, read.scope)


def result(text, effort=FULL):
    from proofs_check.engine.referee import judge

    return judge(claim(text), SECONDS, effort=effort)


def verdict(text, effort=FULL):
    return result(text, effort).verdict


def proves(text, only=None, effort=FULL):
    """Whether the ladder alone, with no search for a counterexample, shows the claim true and defined."""
    ladder = ProverLadder(SECONDS, only)
    read = claim(text)
    found = attempt(in_closed_form(read.statement, read.scope, ladder)[0], ladder, effort)
    return bool(found.proof) and not found.unshown
