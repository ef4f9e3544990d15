"""`replay`."""

from __future__ import annotations

import json
from argparse import Namespace
from collections import Counter

from proofs_check import replay as kernel_replay
from proofs_check.cli.output import emit
from proofs_check.inputs.parameters import read_json
from proofs_check.records.errors import InputError
from proofs_check.report.as_text import table
from proofs_check.report.claims import SCHEMA

MAX_REPORT_BYTES = 200_000_000


def replay(args: Namespace) -> int:
    report = read_json(args.report, MAX_REPORT_BYTES)
    claims = report.get("claims") if isinstance(report, dict) else None
    if not isinstance(claims, list) or not all(isinstance(claim, dict) for claim in claims):
        raise InputError(f"{args.report} is not a report; write one with `proofs-check check -o report.json`")
    if report.get("schema") != SCHEMA:
        raise InputError(
            f"{args.report} has schema {report.get('schema')}, and this release reads {SCHEMA}; upgrade it"
        )
    rows = [(str(one.status), str(one.id), one.reason) for one in kernel_replay.replay(report)]
    counts = Counter(status for status, _, _ in rows)
    if args.format == "json":
        entries = [{"id": id, "status": status, "reason": reason} for status, id, reason in rows]
        emit(args, json.dumps({"schema": SCHEMA, "witnesses": entries}, indent=2) + "\n")
    else:
        totals = f"witnesses: {counts['holds']} hold, {counts['fails']} fail, {counts['skipped']} skipped"
        emit(args, "\n".join([*table(rows), totals]) + "\n")
    return 1 if counts["fails"] else 0
