"""True claims from textbook models are proved, and false ones an edit away are not."""

import pytest

from proofs_check.provers.transcendental.setting import AtomFacts
from symbolic.expand import expand
from tests.provers.transcendental.mutation import is_proved, near_misses, true_claims

CLAIMS = list(true_claims())


@pytest.mark.parametrize("claim", CLAIMS, ids=[claim.source.id for claim in CLAIMS])
def test_true_claims_are_proved(claim):
    assert is_proved(expand(claim.statement, claim.scope), where_defined=claim.source.id.startswith("c-"))


@pytest.mark.parametrize("seed", range(2))
def test_near_misses_are_not_proved(monkeypatch, seed):
    monkeypatch.setattr(AtomFacts, "is_worth_trying", lambda self, target: True)
    for problem in near_misses(seed, 10):
        assert not is_proved(problem, steps=250, where_defined=True), problem
