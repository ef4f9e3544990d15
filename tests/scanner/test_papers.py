"""Whole documents in three styles: every listed step is confirmed as written, and suspect with its typo."""

import json
from pathlib import Path

import pytest

HERE = Path(__file__).parent
DOCUMENTS = json.loads((HERE / "typos.json").read_text())["documents"]


def count(result, line, status):
    return sum(step.status == status and step.line <= line <= step.end_line for step in result)


@pytest.mark.parametrize("document", DOCUMENTS, ids=lambda document: document["root"])
def test_typos_are_caught_and_nothing_else_is_suspect(document, scan):
    name, text = document["root"], (HERE / document["folder"] / document["root"]).read_text()
    clean = scan(text, name)
    assert not clean.suspects
    for start in range(3):
        lines, typos = text.split("\n"), document["steps"][start::3]
        for typo in typos:
            lines[typo["line"] - 1] = lines[typo["line"] - 1].replace(typo["old"], typo["new"])
        seeded = scan("\n".join(lines), name)
        for typo in typos:
            assert count(clean, typo["line"], "confirmed") > count(seeded, typo["line"], "confirmed"), typo
            assert count(seeded, typo["line"], "suspect"), typo
