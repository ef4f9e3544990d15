"""Proves a goal from the first of some sufficient lists of statements that looks true and can be proved."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from proofs_check.provers.base import QUICK, Ladder, Proof, proof
from symbolic.tree import Statement


def by_any(
    method: str, facts: Sequence[Statement], options: Iterable[Sequence[Statement]], ladder: Ladder, effort: int
) -> Proof | None:
    for targets in options:
        if effort > QUICK and not all(ladder.plausible(facts, target) for target in targets):
            continue
        parts = []
        for target in targets:
            if not (found := ladder.prove(facts, target, effort)):
                break
            parts.append(found)
        else:
            return proof(method, *parts, trusts=["FLINT"])
    return None
