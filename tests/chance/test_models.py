from pathlib import Path

from tests.labelled import assert_as_labelled, each_claim


@each_claim(*sorted(Path(__file__).parent.glob("*.claims")))
def test_the_verdict_is_the_label(item):
    assert_as_labelled(item)
