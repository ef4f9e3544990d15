"""Checks the counterexamples of a JSON report again, from their text, with the kernel alone."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from numeric.kernel import Outcome
from numeric.kernel.witness import examine
from proofs_check.claims_file import read_claims
from proofs_check.records.claim import Claim
from proofs_check.records.errors import InputError
from proofs_check.search import notation
from proofs_check.search.candidate import by_instance, open_quantifiers
from proofs_check.search.logic import opened, statements_of
from proofs_check.search.sequences import missing_member
from symbolic import tree as t
from symbolic.algebra.rational import TooLarge
from symbolic.expand import ExpansionError, expand
from symbolic.latex.printer import latex

Status = Literal["holds", "fails", "skipped"]
_BEST_FIRST = ("holds", "skipped", "fails")
_BEYOND_THE_KERNEL = (t.Sum, t.Product, t.Integral, t.Limit)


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
            results.append(_link(expand(link, claim.scope), witness))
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


def _link(written: t.Problem, texts: dict[str, str]) -> tuple[Status, str]:
    problem = opened(written).problem
    candidate = notation.read(texts, problem)
    problem, witness = candidate.actual(problem), candidate.witness
    shown: dict[t.Statement, Outcome] = {
        q: outcome for q in open_quantifiers(problem, witness) if (outcome := by_instance(q, witness))
    }
    found = examine(problem, witness, shown)
    if found.refutes:
        return "holds", ""
    if not found.may_refute:
        met = Outcome.TRUE in found.assumed and Outcome.FALSE not in found.target
        return "fails", "the claim is not false at the witness" if met else "the witness does not meet the assumptions"
    nodes = list(t.walk(*statements_of(problem)))
    if any(witness.evaluator().truth(t.Defined(var)) is not Outcome.TRUE for var in witness.values):
        return "fails", "a value of the witness is not a number"
    if missing := missing_member(problem, witness):
        return "fails", f"the witness gives no value for {missing.name}"
    if any(isinstance(node, t.ForAll | t.Exists) for node in nodes):
        return "skipped", "nothing contradicts it, but a quantified statement needs a proof"
    if any(isinstance(node, _BEYOND_THE_KERNEL) for node in nodes):
        return "skipped", "a sum, integral or limit is beyond the kernel"
    return "fails", "the kernel cannot confirm the witness"
