"""What a report on computed values says, as a document and as JSON data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from numeric.value import decimal_text
from proofs_check.report.as_text import table
from proofs_check.report.claims import SCHEMA
from proofs_check.report.document import Card, Code, Document, Row, Tone
from proofs_check.solution import Evaluation, Solution

_COMPARED_DIGITS = 20


def _shown(evaluation: Evaluation) -> list[tuple[str, str]]:
    errors = evaluation.errors
    return [(name, f"{text}  ({errors[name]})" if name in errors else text) for name, text in evaluation.values.items()]


def _comparisons(solution: Solution, digits: int) -> list[dict[str, Any]]:
    return [
        {
            "name": pair.name,
            "closed_form": decimal_text(pair.closed_form, digits),
            "solver": decimal_text(pair.solver, digits),
            "gap": decimal_text(pair.gap, 2),
            "allowed": decimal_text(pair.allowed, 2),
            "agrees": pair.agrees,
        }
        for pair in solution.outcome.comparisons
    ]


def data(evaluation: Evaluation) -> dict[str, Any]:
    found = {"schema": SCHEMA, "name": evaluation.name, "values": evaluation.values, "errors": evaluation.errors}
    if isinstance(evaluation, Solution):
        found["notes"] = evaluation.outcome.notes
        found["crosscheck"] = {
            "verdict": evaluation.verdict,
            "method": evaluation.outcome.method,
            "comparisons": _comparisons(evaluation, evaluation.digits),
        }
    return found


def lines(evaluation: Evaluation) -> Iterator[str]:
    shown = _shown(evaluation)
    if not isinstance(evaluation, Solution):
        yield from [shown[0][1]] if len(shown) == 1 else table(shown)
        return
    outcome = evaluation.outcome
    yield from table(shown)
    yield from ("", *outcome.notes) if outcome.notes else ()
    yield from ("", f"cross-check: {evaluation.verdict}, by {outcome.method}")
    pairs = _comparisons(evaluation, min(evaluation.digits, _COMPARED_DIGITS))
    rows = [(*list(pair.values())[:-1], "" if pair["agrees"] else "MISMATCH") for pair in pairs]
    yield from table([("", "closed form", "solver", "gap", "allowed", ""), *rows], "  ") if rows else ()


def document(evaluation: Evaluation) -> Document:
    rows = [Row(name, (Code(text),)) for name, text in _shown(evaluation)]
    status = "evaluated"
    if isinstance(evaluation, Solution):
        status = evaluation.verdict
        rows += [Row("note", (note,)) for note in evaluation.outcome.notes]
        rows.append(Row("cross-check", (evaluation.outcome.method,)))
        for pair in _comparisons(evaluation, min(evaluation.digits, _COMPARED_DIGITS)):
            rows.append(Row("solver", (Code("{name} = {solver}".format(**pair)), "; gap {gap}".format(**pair))))
    tone: Tone = "bad" if status == "mismatch" else "neutral"
    card = Card(status, tone, evaluation.name, "", evaluation.name, "", (), tuple(rows))
    return Document(evaluation.name, f"Values to {evaluation.digits} digits", (card,), (), seed=0)
