"""What would make a refuted claim right. Each suggestion is itself refereed, and carries its verdict."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofs_check.claim import Claim
from proofs_check.repair.assumptions import missing_assumptions
from proofs_check.repair.bench import Bench
from proofs_check.repair.statements import corrected_side, edited_statements
from proofs_check.result import Result


def with_repairs(claim: Claim, refuted: Result, seconds: float, seed: int) -> Iterator[Result]:
    """The result again after each suggestion that is found."""
    bench = Bench(claim, refuted, seconds, seed)
    for search in (edited_statements, corrected_side, missing_assumptions):
        for repair in search(bench, refuted.repairs):
            refuted = replace(refuted, repairs=(*refuted.repairs, repair))
            yield refuted
