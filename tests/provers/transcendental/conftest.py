import pytest

from proofs_check.provers.transcendental.setting import AtomFacts


@pytest.fixture
def unscreened(monkeypatch):
    """Every goal and subgoal is tried, so that the screen cannot hide an unsound step."""
    monkeypatch.setattr(AtomFacts, "plausible", lambda self, target: True)
