"""The search after a proof stops a prover that accepts everything."""

from pathlib import Path
from random import Random

import pytest

from proofs_check.claims_file import read_claims, read_claims_file
from proofs_check.engine import ladder
from proofs_check.engine.referee import Conflict, judge
from proofs_check.provers.base import proof
from proofs_check.records.claim import Claim
from tests.support import SECONDS

TESTS = Path(__file__).parents[1]
SAMPLE = 60


def passes_for_proved(claim):
    try:
        return judge(claim, SECONDS).verdict in ("proved", "conditional")
    except Conflict:
        return False


def test_few_false_claims_come_out_proved(monkeypatch):
    files = [*sorted(TESTS.glob("corpus/*.claims")), *sorted(TESTS.glob("search/*.claims"))]
    false = [c for path in files for c in read_claims_file(path) if isinstance(c, Claim) and c.source.id[0] == "f"]
    monkeypatch.setattr(ladder, "_prover", lambda rung: lambda goal, _: proof("say-so"))
    passed = [claim.source.id for claim in Random(0).sample(false, SAMPLE) if passes_for_proved(claim)]
    assert len(passed) <= 0.05 * SAMPLE, passed


@pytest.mark.parametrize("text", ["assume x > 0\nclaim \\sqrt{2 - x} \\ge 0", "claim (\\ln x)^2 \\ge 0"])
def test_a_claim_that_is_undefined_somewhere_is_not_proved_outright(monkeypatch, text):
    (claim,) = read_claims(text)
    assert judge(claim, SECONDS).verdict == "conditional"
    monkeypatch.setattr(ladder, "_prover", lambda rung: lambda goal, _: proof("say-so"))
    with pytest.raises(Conflict, match="undefined"):
        judge(claim, SECONDS)
