"""A seeded sample of `python -m benchmarks.second_opinion`."""

from collections import Counter
from random import Random

import pytest

from benchmarks.second_opinion_faults import FAULTS
from numeric.literal import Point
from proofs_check.records.result import Ruling
from proofs_check.records.verdict import Finding, Source, Verdict
from tests.second_opinion import comparison
from tests.second_opinion.generator import Text, drawing
from tests.second_opinion.invariance import REWRITINGS


def test_verdicts_agree_with_the_claims_as_written_and_rewritten():
    found = [comparison.examine(seed) for seed in range(400)]
    assert [one.disagreement for one in found if one.disagreement] == []
    checked = Counter(one.verdict for one in found if one.checked)
    assert checked[Verdict.PROVED] > 100 and checked[Verdict.REFUTED] > 60
    assert {one.rewriting for one in found} >= {rewriting.__name__ for rewriting in REWRITINGS}


def test_the_sample_shows_a_fault_that_is_put_back():
    with FAULTS["an equation that ties two names is ignored"]():
        assert any(comparison.examine(seed).disagreement for seed in range(400))


@pytest.mark.parametrize(
    ("conclusion", "verdict", "objection"),
    [
        ("x > 1", Verdict.PROVED, "proved, but false"),
        (r"\ln( -x ) < 9", Verdict.PROVED, "proved, but undefined"),
        ("x > 1", Verdict.CONDITIONAL, "conditional, but false"),
        ("x < 1", Verdict.REFUTED, "refuted, but true"),
        (r"\ln( -x ) < 9", Verdict.REFUTED, "refuted, but undefined"),
        ("x < 1", Verdict.VACUOUS, "vacuous, but true"),
    ],
)
def test_each_kind_of_wrong_verdict_is_a_disagreement(monkeypatch, conclusion, verdict, objection):
    ruling = Ruling(Source("wrong", conclusion), Finding(verdict, witness={"x": "1/2"}))
    monkeypatch.setattr(comparison, "judge", lambda *_, **__: ruling)
    text, rng = Text(assumptions=("x = 1/2",), conclusion=conclusion), Random(0)
    assert objection in comparison.compare(text, Point(draw=drawing(rng)), rng).disagreement
