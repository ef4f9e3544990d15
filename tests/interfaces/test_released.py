"""Claims files and JSON reports as a release wrote them, which every later one must open whole."""

import json
from collections import Counter
from pathlib import Path

import pytest

from proofs_check.replay import replay

RELEASED = Path(__file__).with_name("released")


def stored(path):
    return json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*/*.claims")), ids=lambda path: path.stem)
def test_a_claims_file_keeps_its_verdicts_and_its_report_keeps_its_keys(path, cli):
    old, new = stored(path), cli("check", path, "--timeout", "60", "--format", "json").json()
    assert old.keys() <= new.keys()
    for before, after in zip(old["claims"], new["claims"], strict=True):
        assert before.keys() <= after.keys()
        assert (before["id"], before["verdict"]) == (after["id"], after["verdict"])
    assert {entry.status for entry in replay(old)} == {"holds"}


def test_the_errata_of_the_first_release_replay():
    statuses = Counter(entry.status for entry in replay(stored(RELEASED / "0.1.0" / "errata")))
    assert statuses == {"holds": 41, "skipped": 30}
