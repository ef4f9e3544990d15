"""Facts to which a prover puts questions, with the evidence that the answers rest on."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from proofs_check.provers.base import Ladder, Proof, proof
from symbolic import tree
from symbolic.domain import plainly_true, side_conditions
from symbolic.tree import Compare, Expr, Num, Statement


@dataclass(frozen=True)
class KnownFacts:
    """Those that are made from one another share `used`."""

    facts: tuple[Statement, ...]
    ladder: Ladder
    used: list[Proof] = field(default_factory=list)

    def note(self, method: str, trusts: Iterable[str] = (), about: tuple[Expr, ...] = ()) -> None:
        self.used.append(proof(method, trusts=trusts, about=about))

    def proof(self, method: str, *parts: Proof, about: tuple[Expr, ...] = ()) -> Proof:
        return proof(method, *parts, *self.used, about=about)

    def _is_shown(self, facts: tuple[Statement, ...], statement: Statement, effort: int) -> bool:
        found = self.ladder.prove(facts, statement, effort)
        if found and found.trusts:
            self.used.append(Proof(trusts=found.trusts))
        return found is not None


def by_arithmetic(statement: Statement) -> bool | None:
    """Its truth, if no fact is needed to tell."""
    match statement:
        case tree.Truth(value):
            return value
        case Compare(Num(), _, Num()):
            return plainly_true(statement)
        case tree.IsInteger(expr) if isinstance(expr, Num) or (tree.is_integer(expr) and not side_conditions(expr)):
            return tree.is_integer(expr)
    return None
