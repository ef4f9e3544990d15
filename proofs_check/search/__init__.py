"""The search for counterexamples. It is not trusted: only the kernel accepts a witness."""

from __future__ import annotations

from collections.abc import Iterable

from proofs_check.search.exploration import Exploration
from proofs_check.search.explorer import explore
from symbolic.tree import Statement

__all__ = ["Exploration", "explore", "plausible"]


def plausible(facts: Iterable[Statement], target: Statement) -> bool:
    """False if a quick look finds a point where the facts hold and the target fails."""
    from proofs_check.search.screen import may_hold

    return may_hold(tuple(facts), target)
