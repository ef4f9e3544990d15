"""Checks the counterexamples of a JSON report again, from their text, with the kernel alone."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from proofs_check.claims_file import read_claims
from proofs_check.records.claim import Claim
from proofs_check.records.errors import InputError
from proofs_check.search import instances
from proofs_check.witness.replay import Status, replayed
from symbolic import tree as t
from symbolic.algebra.rational import TooLarge
from symbolic.expand import ExpansionError, expand
from symbolic.latex.printer import latex

_BEST_FIRST = ("holds", "skipped", "fails")


@dataclass(frozen=True)
class Replayed:
    id: str
    status: Status
    reason: str = ""


def replay(report: Any) -> list[Replayed]:
    """One result for each refuted entry."""
    entries = report.get("claims") if isinstance(report, dict) else None
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise InputError("this is not a report; make one with `proofs-check check --format json`")
    refuted = (entry for entry in entries if entry.get("verdict") == "refuted")
    return [Replayed(str(entry.get("id", "")), *_entry(entry)) for entry in refuted]


def _entry(entry: dict[str, Any]) -> tuple[Status, str]:
    script, witness = entry.get("script"), entry.get("witness")
    if not script:
        return "skipped", "it is not a claim that the kernel can read"
    if not (isinstance(witness, dict) and all(isinstance(text, str) for text in (script, *witness.values()))):
        return "fails", "it has no witness in text"
    items = read_claims(script)
    if len(items) != 1 or not isinstance(claim := items[0], Claim):
        return "fails", "its script does not read as one claim"
    if changed := _disagreement(entry, script, claim):
        return "fails", f"its `{changed}` is not what its script states"
    links = claim.statement.links if isinstance(claim.statement, t.Chain) else (claim.statement,)
    results, unread = [], "the witness is for no link of the claim"
    for link in links:
        try:
            results.append(replayed(expand(link, claim.scope), witness, instances))
        except (InputError, ExpansionError, TooLarge) as error:
            unread = str(error) or "the witness is too large"
    return min(results, key=lambda result: _BEST_FIRST.index(result[0]), default=("fails", unread))


def _disagreement(entry: dict[str, Any], script: str, claim: Claim) -> str:
    """The witness is tried on the script, but what a person reads is the rest of the entry."""
    stated = latex(claim.statement)
    if entry.get("read_as", stated) != stated:
        return "read_as"
    assumed = {
        latex(s) for s in (*claim.scope.assumptions, *(e for one in claim.scope.implicits for e in one.equations))
    }
    listed = entry.get("assumptions", [])
    if not (isinstance(listed, list | tuple) and assumed.issuperset(map(str, listed))):
        return "assumptions"
    # The text as written may need its paper's macros, so it counts only if it reads with the script's own names.
    header = script.rstrip().rpartition("\n")[0]
    written = read_claims(f"{header}\nclaim {' '.join(str(entry.get('statement', '')).split())}")[-1]
    if isinstance(written, Claim) and t.free_variables(written.statement) <= t.free_variables(claim.statement):
        return "" if latex(written.statement) == stated else "statement"
    return ""
