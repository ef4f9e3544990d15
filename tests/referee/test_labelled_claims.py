from pathlib import Path

from tests.labelled import assert_as_labelled, each_claim

TESTS = Path(__file__).parents[1]


@each_claim(*sorted(TESTS.glob("corpus/*.claims")), *sorted(TESTS.glob("referee/*.claims")))
def test_the_verdict_is_the_label(item):
    assert_as_labelled(item)
