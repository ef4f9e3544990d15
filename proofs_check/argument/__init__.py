"""Writes a proof out as a short argument. Nothing here is trusted: the referee checks each step as a claim."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from proofs_check.argument.goals import NOT_SHOWN
from proofs_check.argument.outline import outline
from proofs_check.argument.page import FAILURES, NoArgument, Page
from proofs_check.records.claim import Claim
from proofs_check.records.result import Ruling


def with_argument(claim: Claim, proved: Ruling, seconds: float, seed: int) -> Ruling:
    with suppress(*FAILURES):
        steps = outline(claim.statement, Page(claim, seconds, seed).start)
        if all(step.text == NOT_SHOWN for step in steps):
            raise NoArgument
        # A step that comes up again, as a sign often does, is shown the first time.
        first = {step.latex: step for step in reversed(steps)}
        return replace(proved, argument=tuple(first[latex] for latex in dict.fromkeys(s.latex for s in steps)))
    return replace(proved, argument=())
