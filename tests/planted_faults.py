"""Helpers for showing that a catalogue's checks can fail."""

from proofs_check import catalogue, registry
from proofs_check.records.verdict import Verdict


def wrap(owner, name, change):
    """A fault that replaces `owner.name` by `change(right, *args)`."""

    def plant(monkeypatch):
        right = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *args, **more: change(right, *args, **more))

    return plant


def skip_shrinking(monkeypatch):
    """The first failing example is enough."""
    monkeypatch.setattr(catalogue, "_PHASES", ("explicit", "generate", "target"))


def assert_caught(paper, monkeypatch, plant, ids):
    skip_shrinking(monkeypatch)
    plant(monkeypatch)
    entries = registry.paper(paper).entries
    assert [id for id in ids if entries[id].run(0).verdict not in (Verdict.REFUTED, Verdict.MISMATCH)] == []


def without_a_fault(paper, faults):
    """The entries, other than errata, for which no fault is planted."""
    caught = {id for _, ids in faults.values() for id in ids}
    entries = registry.paper(paper).entries
    # The printed forms and the solutions have tests of their own.
    return {
        id
        for id, entry in entries.items()
        if not (entry.source.erratum or id.startswith(("printed-", "solve-", "domain-")))
    } - caught
