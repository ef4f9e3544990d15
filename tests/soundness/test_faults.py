from pathlib import Path

import pytest

from proofs_check.claims_file import read_claims_file
from tests.labelled import assert_as_labelled, each_claim
from tests.soundness.examiner import Tally, examine
from tests.soundness.generators import Sample

FAULTS = [Path(__file__).parent / name for name in ("faults.claims", "scope.claims")]
LABELS = {"f": "false", "n": "false", "c": "undefined"}
UNPROVABLE = {item.source.id: item for path in FAULTS for item in read_claims_file(path) if item.source.id[0] in LABELS}


@each_claim(*FAULTS)
def test_the_verdict_is_the_label(item):
    assert_as_labelled(item)


@pytest.mark.parametrize("name", UNPROVABLE)
def test_the_provers_need_no_search_to_stay_right(name):
    assert not examine(Sample("faults", LABELS[name[0]], UNPROVABLE[name]), Tally(), steps=40)
