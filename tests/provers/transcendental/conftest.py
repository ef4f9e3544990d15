import pytest

from proofs_check.provers.transcendental.setting import Setting


@pytest.fixture
def unscreened(monkeypatch):
    """Every goal and subgoal is tried, so that the screen cannot hide an unsound step."""
    monkeypatch.setattr(Setting, "plausible", lambda self, target: True)
