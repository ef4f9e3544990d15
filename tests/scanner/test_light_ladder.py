import pytest

from proofs_check.scanner.algebra.ladder import LightLadder
from symbolic import tree as t

a, b = t.Var("a"), t.Var("b")
POSITIVE = (t.compare(a, ">"), t.compare(b, ">"))


@pytest.mark.parametrize(
    ("facts", "target", "expected"),
    [
        (POSITIVE, t.compare(a + b, ">"), True),
        (POSITIVE, t.compare(a, ">", b), False),
        (POSITIVE, t.compare(a, "!=", 1), False),
        ((t.compare(a, "=", 1),), t.compare(t.Div(b, a - 1), "=", t.Div(b, a - 1)), False),
        # No small fraction meets these facts, so the sampler decides.
        ((t.compare(a, ">", 100),), t.compare(a, ">", 50), True),
        ((t.compare(a, ">", 100),), t.compare(a, "<", 50), False),
    ],
)
def test_only_a_question_that_fails_somewhere_is_dropped(facts, target, expected):
    assert LightLadder().plausible(facts, target) is expected
