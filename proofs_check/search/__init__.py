"""The search for counterexamples. It is not trusted: only the kernel accepts a witness."""

from __future__ import annotations

from collections.abc import Iterable

from proofs_check.provers.base import NORMAL, Ladder
from proofs_check.search.explorer import Exploration, Explorer
from symbolic.tree import Problem, Statement

__all__ = ["Exploration", "explore", "plausible"]


def explore(problem: Problem, ladder: Ladder, seed: int = 0, effort: int = NORMAL) -> Exploration:
    """Looks for a counterexample, and for a point that meets the assumptions. The same seed gives the same result."""
    return Explorer(problem, ladder, seed, effort).run()


def plausible(facts: Iterable[Statement], target: Statement) -> bool:
    """False if a quick look finds a point where the facts hold and the target fails."""
    from proofs_check.search.screen import may_hold

    return may_hold(tuple(facts), target)
