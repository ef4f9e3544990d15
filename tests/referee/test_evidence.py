from proofs_check.engine import referee
from proofs_check.witness.evidence import Evidence
from tests.support import proves, verdict

HARMONIC = "integer n\nassume n \\ge 1\nclaim \\sum_{k=1}^n \\frac{1}{k} > \\ln(n+1) + "


def test_induction_by_the_gap_needs_a_gap_that_never_shrinks():
    assert not proves(HARMONIC + "n/1000", only={"induction", "polynomial", "monotone", "tangents"})


def test_a_few_trials_are_not_support(monkeypatch):
    monkeypatch.setattr(referee, "gather", lambda *_: None)
    for trials, expected in ((3, "undecided"), (300, "supported")):
        monkeypatch.setattr(Evidence, "trials", trials)
        assert verdict("claim x^2 > 1") == expected
