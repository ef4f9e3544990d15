"""Results for a terminal."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from proofs_check import registry
from proofs_check.report.about import COVERAGE, findings, headline, location, summary
from proofs_check.result import Report, Result
from proofs_check.verdict import Verdict

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def render(subject: Any) -> str:
    lines = _report(subject) if isinstance(subject, Report) else _values(subject)
    # Users' text must not be able to steer the terminal.
    return _CONTROL.sub(" ", "\n".join(lines)) + "\n"


def table(rows: Sequence[Sequence[str]], indent: str = "") -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _report(report: Report) -> Iterator[str]:
    if len(report) == 1 and not report.unfinished:
        yield from details(report[0])
        return
    shown = findings(report)
    for result in shown:
        yield from (*details(result), "")
    seen = set(map(id, shown))
    rest = (result for result in report if id(result) not in seen)
    for title, group in groupby(rest, lambda result: result.source.paper or result.source.file):
        yield title
        for result in group:
            yield from _brief(result)
        yield ""
    for paper in dict.fromkeys(result.source.paper for result in report if result.source.paper):
        yield f"{paper}: {registry.paper(paper).citation}. Verdicts are on the text as transcribed."
    yield f"{summary(report)} ({report.seconds:.1f} s)"


def _brief(result: Result) -> Iterator[str]:
    finding, source = result.finding, result.source
    yield f"  {result.verdict:<12}{source.id}: {result.derived or result.read_as or source.statement}"
    notes = [f"where {' and '.join(finding.conditions)}"] if finding.conditions else []
    notes += [finding.message] if finding.message else []
    notes += [f"by {finding.method}"] if result.verdict in (Verdict.PROVED, Verdict.CONDITIONAL) else []
    notes += [f"covers {COVERAGE[source.covers]}"] if source.covers != "statement" else []
    notes += (
        [] if result.unneeded is None else [f"does not need {', '.join(result.unneeded) or 'less than it assumes'}"]
    )
    yield f"{'':<14}{'; '.join(notes)}"


def details(result: Result) -> Iterator[str]:
    where = ", ".join(filter(None, [result.source.place, location(result)]))
    name = f"  {result.id}  ({where})" if where else ""
    yield headline(result).upper() + name
    rows = [(label, " ".join(text.split())) for label, text in _fields(result) if text]
    yield from table(
        [(label if n == 0 or rows[n - 1][0] != label else "", text) for n, (label, text) in enumerate(rows)], "  "
    )


def _fields(result: Result) -> Iterator[tuple[str, str]]:
    finding, source = result.finding, result.source
    if "".join(source.statement.split()) != "".join(result.read_as.split()):
        yield "as transcribed" if source.paper else "as written", source.statement
    yield "read as", result.read_as
    yield "assuming", ",  ".join(result.assumptions)
    yield "derived", result.derived
    for link in result.links:
        yield "links", f"{link.finding.verdict}: {link.read_as}"
    yield "witness", ", ".join(f"{name} = {value}" for name, value in (finding.witness or {}).items())
    for side, value in finding.sides:
        yield "there", f"{side} = {value}" if side != value else ""
    for condition in finding.conditions:
        yield "only where", condition
    yield "cause" if result.verdict is Verdict.ERROR else "detail", finding.message
    yield "method", finding.method
    yield "trusts", ", ".join(finding.trusts)
    for repair in result.repairs:
        yield (
            "or assume" if repair.is_assumption else "likely fix",
            f"{repair.latex}   [{repair.verdict}; {repair.edit}]",
        )
    if result.unneeded is not None:
        yield "not needed", ", ".join(result.unneeded) or "no assumption could be dropped"
    yield "note", source.note


def _values(evaluation: Any) -> Iterator[str]:
    from numeric.value import decimal_text

    values, errors = evaluation.values, evaluation.errors
    rows = [(name, text + (f"  ({errors[name]})" if name in errors else "")) for name, text in values.items()]
    outcome = getattr(evaluation, "outcome", None)
    yield from [rows[0][1]] if len(rows) == 1 and not outcome else table(rows)
    if outcome:
        yield from ("", *outcome.notes) if outcome.notes else ()
        yield from ("", f"cross-check: {evaluation.verdict}, by {outcome.method}")
        digits = min(evaluation.digits, 20)
        compared = [
            (
                pair.name,
                *(decimal_text(number, digits) for number in (pair.closed_form, pair.solver)),
                *(decimal_text(number, 2) for number in (pair.gap, pair.allowed)),
                "" if pair.agrees else "MISMATCH",
            )
            for pair in outcome.comparisons
        ]
        yield from table([("", "closed form", "solver", "gap", "allowed", ""), *compared], "  ") if compared else ()
