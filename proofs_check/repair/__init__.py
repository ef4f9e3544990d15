"""What would make a refuted claim right. Each suggestion is itself refereed, and carries its verdict."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofs_check.records.claim import Claim
from proofs_check.records.result import Ruling
from proofs_check.repair.assumptions import missing_assumptions
from proofs_check.repair.checker import RepairChecker
from proofs_check.repair.independence import missing_independence
from proofs_check.repair.statements import corrected_side, edited_statements


def with_repairs(claim: Claim, refuted: Ruling, seconds: float, seed: int) -> Iterator[Ruling]:
    """The result again after each suggestion that is found."""
    checker = RepairChecker(claim, refuted, seconds, seed)
    for search in (missing_independence, edited_statements, corrected_side, missing_assumptions):
        for repair in search(checker, refuted.repairs):
            refuted = replace(refuted, repairs=(*refuted.repairs, repair))
            yield refuted
            if search is missing_independence:
                return
