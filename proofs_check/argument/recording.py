"""A ladder whose proofs keep their goals, and how to read such a proof."""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.engine.ladder import Facts, ProverLadder
from proofs_check.provers.base import Goal, Proof
from symbolic.tree import Statement


class RecordingLadder(ProverLadder):
    def climb(self, known: Facts, target: Statement, effort: int) -> Proof | None:
        found = super().climb(known, target, effort)
        return found and Proof(found.methods, found.trusts, parts=(found,), goal=Goal(known, target))


def subproofs(proof: Proof) -> Iterator[tuple[Goal, Proof]]:
    """The goals that it hands on, each with its proof."""
    for part in proof.parts:
        yield from [(part.goal, part.parts[0])] if part.goal else subproofs(part)


def notes(proof: Proof) -> Iterator[Proof]:
    """The proof and those of its parts that belong to the same goal."""
    yield proof
    for part in proof.parts:
        yield from () if part.goal else notes(part)
