"""Writes a proof out as a short argument. Nothing here is trusted: the referee checks each step as a claim."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from proofs_check.argument.goals import NOT_SHOWN
from proofs_check.argument.outline import outline
from proofs_check.argument.page import FAILURES, Page, Steps
from proofs_check.engine.ladder import ProverLadder
from proofs_check.records.claim import Claim
from proofs_check.records.result import ArgumentStep, Ruling


def with_argument(claim: Claim, proved: Ruling, seconds: float, seed: int) -> Ruling:
    """A fault in writing the argument leaves it empty, and the verdict as it is."""
    steps = ProverLadder(seconds).guarded(lambda: _argument(claim, seconds, seed))
    return replace(proved, argument=tuple(steps or ()))


def _argument(claim: Claim, seconds: float, seed: int) -> Steps:
    steps: dict[str, ArgumentStep] = {}
    last = ""
    found: Steps = []
    with suppress(*FAILURES):
        found = outline(claim.statement, Page(claim, seconds, seed).start)
    for step in found:
        # A step that comes up again, as a sign often does, is shown the first time.
        if step.latex not in steps:
            repeats = step.text == last and step.text.startswith(("By the", "Differentiating,"))
            steps[step.latex], last = replace(step, text="Likewise,") if repeats else step, step.text
    return [] if all(step.text == NOT_SHOWN for step in steps.values()) else list(steps.values())
