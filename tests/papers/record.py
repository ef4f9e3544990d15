"""Writes the expected verdicts of the bundled papers, and the page of errata, from a fresh run."""

import json
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import proofs_check
from proofs_check.registry import PAPERS
from proofs_check.report import as_markdown

EXPECTED = Path(__file__).with_name("expected")
ERRATA = Path(__file__).parents[2] / "docs" / "errata.md"

if __name__ == "__main__":
    report = proofs_check.check(timeout=60, jobs=1)
    for paper in PAPERS:
        verdicts = {result.id: result.verdict for result in report if result.source.paper == paper}
        standings = {one["title"]: one["standing"] for one in report.data()["results"] if one["paper"] == paper}
        text = json.dumps({"results": standings, "claims": verdicts}, indent=1, ensure_ascii=False)
        (EXPECTED / f"{paper}.json").write_text(text + "\n", encoding="utf-8")
    page = replace(report.document(), title="Results and errata of the bundled papers", others=())
    ERRATA.write_text(as_markdown.render(SimpleNamespace(document=lambda: page)), encoding="utf-8")
