"""The search for counterexamples. It is not trusted: it only proposes, and `witness/` checks."""

from __future__ import annotations

from collections.abc import Iterable

from proofs_check.search.explorer import explore, gather
from proofs_check.search.instances import instances
from proofs_check.search.screen import may_hold
from symbolic.tree import Statement

__all__ = ["explore", "gather", "instances", "plausible"]


def plausible(facts: Iterable[Statement], target: Statement) -> bool:
    """False if a quick look finds a point where the facts hold and the target fails."""
    return may_hold(tuple(facts), target)
