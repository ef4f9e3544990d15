"""Runs claims files in which each id starts with its label."""

import pytest

from proofs_check.claims_file import read_claims_file
from proofs_check.engine.referee import judge
from proofs_check.records.claim import Unreadable
from tests.support import SECONDS

_OPEN = {"supported", "undecided"}
ALLOWED = {
    "t": {"proved"},
    "c": {"conditional"},
    "f": {"refuted"},
    "v": {"vacuous"},
    "e": {"error"},
    "n": {"refuted", *_OPEN},
    "u": {"proved", *_OPEN},
}


def each_claim(*paths):
    items = [item for path in paths for item in read_claims_file(path)]
    return pytest.mark.parametrize("item", items, ids=[item.source.id for item in items])


def assert_as_labelled(item):
    result = None if isinstance(item, Unreadable) else judge(item, SECONDS)
    assert ("error" if result is None else result.verdict) in ALLOWED[item.source.id[0]], getattr(
        item, "message", result
    )
