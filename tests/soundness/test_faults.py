from pathlib import Path

import pytest

from proofs_check.claims_file import read_claims_file
from tests.labelled import assert_as_labelled, each_claim
from tests.soundness.examiner import Tally, examine
from tests.soundness.generators import Sample
from tests.support import proves

FAULTS = [
    Path(__file__).parent / name for name in ("faults.claims", "scope.claims", "null_sets.claims", "members.claims")
]
LABELS = {"f": "false", "n": "false", "c": "undefined"}
UNPROVABLE = {item.source.id: item for path in FAULTS for item in read_claims_file(path) if item.source.id[0] in LABELS}


@each_claim(*FAULTS)
def test_the_verdict_is_the_label(item):
    assert_as_labelled(item)


@pytest.mark.parametrize("name", UNPROVABLE)
def test_the_provers_need_no_search_to_stay_right(name):
    assert not examine(Sample("faults", LABELS[name[0]], UNPROVABLE[name]), Tally(), steps=40)


def test_a_divisor_that_is_zero_on_a_half_line_has_no_mean():
    assert not proves("random X \\sim N(0, 1)\n" r"claim E[\frac{\sqrt{X^2} - X}{\sqrt{X^2} - X}] = 1")
