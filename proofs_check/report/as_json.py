"""Results as JSON. Later releases may add keys to schema 1, and never change or drop one."""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import Any

from numeric.value import decimal_text
from proofs_check.report.about import versions
from proofs_check.result import Report, Result
from proofs_check.verdict import Finding

SCHEMA = 1


def render(subject: Any) -> str:
    data = _report(subject) if isinstance(subject, Report) else _values(subject)
    return json.dumps(data, indent=2) + "\n"


def _report(report: Report) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "versions": versions(),
        "seed": report.options.seed,
        "status": report.status,
        "unfinished": report.unfinished,
        "claims": [_claim(result) for result in report],
    }


def _claim(result: Result) -> dict[str, Any]:
    return {
        **asdict(result.source),
        "read_as": result.read_as,
        "assumptions": result.assumptions,
        **_finding(result.finding),
        "links": [{"read_as": link.read_as, **_finding(link.finding)} for link in result.links],
        "repairs": [repair.latex for repair in result.repairs if not repair.is_assumption],
        "missing_assumptions": [repair.latex for repair in result.repairs if repair.is_assumption],
        "repair_details": [asdict(repair) for repair in result.repairs],
        "derived": result.derived,
        "unneeded": result.unneeded,
        "script": result.script,
        "seconds": round(result.seconds, 4),
    }


def _finding(finding: Finding) -> dict[str, Any]:
    return asdict(finding) | {"sides": [{"latex": side, "value": value} for side, value in finding.sides]}


def _values(evaluation: Any) -> dict[str, Any]:
    data = {"schema": SCHEMA, "name": evaluation.name, "values": evaluation.values, "errors": evaluation.errors}
    if outcome := getattr(evaluation, "outcome", None):
        data["notes"] = outcome.notes
        data["crosscheck"] = {
            "verdict": evaluation.verdict,
            "method": outcome.method,
            "comparisons": [
                {
                    "name": pair.name,
                    "closed_form": decimal_text(pair.closed_form, evaluation.digits),
                    "solver": decimal_text(pair.solver, evaluation.digits),
                    "gap": decimal_text(pair.gap, 2),
                    "allowed": decimal_text(pair.allowed, 2),
                    "agrees": pair.agrees,
                }
                for pair in outcome.comparisons
            ],
        }
    return data
