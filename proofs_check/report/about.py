"""What every report says of itself, and the order in which it gives results."""

from __future__ import annotations

import sys

from proofs_check import __version__
from proofs_check.result import Report, Result
from proofs_check.verdict import Verdict

COVERAGE = {"statement": "the whole statement", "step": "one step", "instances": "finite instances"}


def versions() -> dict[str, str]:
    from importlib.metadata import version

    libraries = {name: version(name) for name in ("python-flint", "z3-solver", "sympy", "mpmath", "hypothesis")}
    return {"proofs-check": __version__, "python": sys.version.split()[0], **libraries}


def findings(report: Report) -> list[Result]:
    """What a reader must look at: failures first, then what was left open, then the known errata."""
    order = {2: 0, 1: 1, 3: 2, 0: 3}
    notable = [r for r in report if r.status(report.options.require_proof) or r.source.erratum]
    return sorted(notable, key=lambda result: order[result.status(report.options.require_proof)])


def headline(result: Result) -> str:
    if not result.source.erratum or result.verdict is Verdict.ERROR:
        return str(result.verdict)
    return "erratum, refuted" if result.verdict is Verdict.REFUTED else f"erratum, but {result.verdict}"


def location(result: Result) -> str:
    source = result.source
    return f"{source.file}:{source.line}" if source.file and source.line else source.file


def summary(report: Report) -> str:
    errata = sum(result.source.erratum and result.verdict is Verdict.REFUTED for result in report)
    counts = report.counts
    counts[Verdict.REFUTED] = counts.get(Verdict.REFUTED, 0) - errata
    parts = [f"{count} {verdict}" for verdict, count in counts.items() if count]
    if errata:
        parts.append(f"{errata} known {'errata' if errata > 1 else 'erratum'} refuted")
    if report.unfinished:
        parts.append(f"interrupted with {report.unfinished} more to check")
    return f"{len(report)} claim{'s' * (len(report) != 1)}: {', '.join(parts)}"
