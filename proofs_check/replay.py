"""Checks a JSON report again: each counterexample with the kernel alone, and that its entry shows just that."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any

from proofs_check.choices import equipped
from proofs_check.claims_file import read_claims
from proofs_check.engine.ladder import ProverLadder
from proofs_check.engine.referee import judge
from proofs_check.engine.shown import assumptions_of, definitions_used, sides_as_written
from proofs_check.provers.base import NORMAL
from proofs_check.records.claim import Claim
from proofs_check.records.errors import InputError
from proofs_check.records.result import MAX_REPAIRS
from proofs_check.records.verdict import Verdict
from proofs_check.search import instances
from proofs_check.witness.joint_laws import under_its_law
from proofs_check.witness.replay import Status, are_same_value, replayed, sides_of
from symbolic import tree as t
from symbolic.algebra.rational import TooLarge
from symbolic.expand import ExpansionError
from symbolic.expand.sizes import at_witnessed_sizes
from symbolic.latex.printer import latex
from symbolic.latex.vocabulary import ALIASES

_WIDE_ACCENT = re.compile(r"\\(widehat|widetilde|overline)(?![a-zA-Z])")
# A `solve` line is settled again, by the provers, before the kernel tries the witness.
_SECONDS_TO_SOLVE = 60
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
        if entry.get("paper") and not entry.get("read_as"):
            return "skipped", "it is a finding of a bundled paper's program, which the kernel cannot read"
        return "fails", "its script is missing"
    if not (isinstance(witness, dict) and all(isinstance(text, str) for text in (script, *witness.values()))):
        return "fails", "it has no witness in text"
    items = read_claims(script)
    if len(items) != 1 or not isinstance(claim := items[0], Claim):
        return "fails", "its script does not read as one claim"
    shown = _Entry(_respelt(entry), claim)
    if changed := shown.misstated():
        return "fails", f"its `{changed}` is not what its script states"
    status, reason = shown.witness_status()
    if status != "fails" and (wrong := shown.wrong_repair()):
        return "fails", wrong
    if status == "holds" and "statement" in entry and shown.read(entry["statement"]) is None:
        return status, "its `statement` does not read without its paper's macros, so compare it with `read_as`"
    return status, reason


def _respelt(data: Any) -> Any:
    """With each accent spelt as it is printed today, which earlier reports did not do."""
    if isinstance(data, dict):
        return {_respelt(key): _respelt(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return list(map(_respelt, data))
    return _WIDE_ACCENT.sub(lambda found: ALIASES[found[0]], data) if isinstance(data, str) else data


def _records(value: Any) -> list[dict[str, Any]]:
    return [item if isinstance(item, dict) else {} for item in (value if isinstance(value, list) else [value])]


class _Entry:
    """The witness is tried on the script, but what a person reads is the rest of the entry."""

    def __init__(self, data: dict[str, Any], claim: Claim) -> None:
        self.data, self.claim = data, replace(claim, scope=equipped(claim.scope, ProverLadder(_SECONDS_TO_SOLVE)))
        self.links = claim.statement.links if isinstance(claim.statement, t.Chain) else (claim.statement,)
        self._header = data["script"].rstrip().rpartition("\n")[0]

    def read(self, statement: Any, assumption: Any = "") -> Claim | None:
        """The statement as a claim among the script's names."""
        statement, assumption = (" ".join(str(text).split()) for text in (statement, assumption))
        keyword = "" if assumption.startswith("independent ") else "assume "
        extra = f"{keyword}{assumption}\n" if assumption else ""
        found = read_claims(f"{self._header}\n{extra}claim replayed: {statement}")[-1]
        return found if isinstance(found, Claim) else None

    def misstated(self) -> str:
        """The first field that differs from the script."""
        data, claim = self.data, self.claim
        if data.get("read_as", stated := latex(claim.statement)) != stated:
            return "read_as"
        for field, right in (("assumptions", assumptions_of(claim)), ("definitions", definitions_used(claim))):
            listed = data.get(field, list(right))
            if not isinstance(listed, list) or set(map(str, listed)) != set(right):
                return field
        if data.get("links") and [link.get("read_as") for link in _records(data["links"])] != [*map(latex, self.links)]:
            return "links"
        written = self.read(data.get("statement", stated))
        return "" if written is None or _is_same(written.statement, claim.statement) else "statement"

    def witness_status(self) -> tuple[Status, str]:
        results, unread = [], "the witness is for no link of the claim"
        for link in self.links:
            try:
                sized = at_witnessed_sizes(link, self.claim.scope, self.data["witness"])
                problem, witness = under_its_law(*sized, self.data["witness"])
                status, reason = replayed(problem, witness, instances)
                if status != "fails" and not self._has_sides_of(link, problem, witness):
                    status, reason = "fails", "its `sides` are not those at the witness"
                results.append((status, reason))
            except (InputError, ExpansionError, TooLarge) as error:
                unread = str(error) or "the witness is too large"
        return min(results, key=lambda result: _BEST_FIRST.index(result[0]), default=("fails", unread))

    def _has_sides_of(self, link: t.Statement, problem: t.Problem, witness: dict[str, str]) -> bool:
        if not (shown := _records(self.data.get("sides") or [])):
            return True
        found = sides_of(problem, witness)
        if not found:  # The kernel has no values to set beside them, and the status says so.
            return any(map(t.bound_variables, t.walk(problem.target)))
        named = sides_as_written(found, link, problem.target) or found
        # Other names depend on how the claim was written out, which may have been in closed form.
        exact = named != found or not any(map(t.bound_variables, t.walk(problem.target)))
        return len(shown) == len(named) and all(
            are_same_value(str(side.get("value")), value) and (side.get("latex") == name or not exact)
            for side, (name, value) in zip(shown, named, strict=True)
        )

    def wrong_repair(self) -> str:
        details = _records(self.data.get("repair_details") or [])
        edits = [repair.get("latex") for repair in details if repair.get("kind") != "assumption"]
        added = [repair.get("latex") for repair in details if repair.get("kind") == "assumption"]
        for field, right in (("repairs", edits[:MAX_REPAIRS]), ("missing_assumptions", added)):
            if self.data.get(field, right) != right:
                return f"its `{field}` are not those of its `repair_details`"
        stated = latex(self.claim.statement)
        # An assumption on a name that only the witness has, such as a shape's second point, cannot be read back.
        own = [name for name in self.data["witness"] if name not in self.data["script"]]
        for repair in details:
            text = repair.get("latex")
            mended = self.read(stated, text) if repair.get("kind") == "assumption" else self.read(text)
            if repair.get("kind") == "assumption" and any(name in str(text) for name in own):
                continue
            verdict = Verdict.ERROR if mended is None else judge(mended, effort=NORMAL).verdict
            if verdict in (Verdict.REFUTED, Verdict.VACUOUS, Verdict.ERROR):
                return f"its repair {text} is {verdict.replace('error', 'unreadable')}"
        return ""


def _is_same(written: t.Statement, stated: t.Statement) -> bool:
    """But for names that the paper may have redefined, as by `\\renewcommand{\\phi}{\\varphi}`."""
    first, second = ([node for node in t.walk(one) if isinstance(node, t.Var)] for one in (written, stated))
    macros = {a: b for a, b in zip(first, second, strict=False) if a.name.startswith("\\") and a not in second}
    renamed = t.rewrite(written, lambda node: macros.get(node, node))
    return renamed == stated or latex(renamed) == latex(stated)
