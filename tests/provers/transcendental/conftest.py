import pytest

from proofs_check.provers.transcendental.setting import Setting


@pytest.fixture
def unscreened(monkeypatch):
    """Every goal and subgoal is tried, so that only the provers' own reasoning stands between them and a false proof."""
    monkeypatch.setattr(Setting, "plausible", lambda self, target: True)
