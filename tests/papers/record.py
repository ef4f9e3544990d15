"""Writes the expected verdicts of the bundled papers, and the page of errata, from a fresh run."""

import json
from dataclasses import replace
from pathlib import Path

import proofs_check
from proofs_check.registry import PAPERS

EXPECTED = Path(__file__).with_name("expected")
ERRATA = Path(__file__).parents[2] / "docs" / "errata.md"

if __name__ == "__main__":
    report = proofs_check.check(timeout=60)
    for paper in PAPERS:
        verdicts = {result.id: result.verdict for result in report if result.source.paper == paper}
        (EXPECTED / f"{paper}.json").write_text(json.dumps(verdicts, indent=1) + "\n", encoding="utf-8")
    errata = replace(report, results=tuple(result for result in report if result.source.erratum))
    errata.save(ERRATA)
