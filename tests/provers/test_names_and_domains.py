"""The provers alone, with no search to stop them, on claims that turn on a made-up name or the edge of a domain."""

from pathlib import Path

from proofs_check.engine.attempt import attempt, in_closed_form
from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.base import NORMAL
from tests.labelled import each_claim
from tests.support import SECONDS


@each_claim(Path(__file__).parent / "names_and_domains.claims")
def test_only_what_is_true_is_proved(item, monkeypatch):
    monkeypatch.setattr(ProverLadder, "plausible", lambda self, facts, target: True)
    ladder = ProverLadder(SECONDS)
    closed = in_closed_form(item.statement, item.scope, ladder)[0]
    found = ladder.guarded(lambda: attempt(closed, ladder, NORMAL), 2500)
    outcome = "f" if not (found and found.proof) else "c" if found.unshown else "t"
    assert outcome in {"t": "t", "f": "f", "c": "cf"}[item.source.id[0]]
