"""A whole witness, as it is proposed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from numeric.kernel.witness import Witness
from proofs_check.witness import families
from proofs_check.witness.functions import Function, instantiated
from proofs_check.witness.opening import mapped, quantifiers
from symbolic.tree import Expr, N, Problem, Var


@dataclass(frozen=True)
class Candidate:
    """With `equal_members`, the witness gives one value for each family, which all its members have."""

    witness: Witness
    functions: Mapping[str, Function] = field(default_factory=dict)
    equal_members: bool = False

    def is_well_formed(self, problem: Problem) -> bool:
        """Whether it gives only what a witness may choose, and each thing once."""
        values, chance = self.witness.values, self.witness.distribution
        bound = {var for quantifier in quantifiers(problem) for var in quantifier.variables}
        return (
            all(function.is_explicit for function in self.functions.values())
            and bound.isdisjoint(values)
            and self.common(problem).keys().isdisjoint(values)
            and all(var.kind != "random" for var in values)
            and all(var.kind == "random" for var in (chance.values if chance else ()))
        )

    def common(self, problem: Problem) -> dict[Expr, Var]:
        return families.common_values(problem) if self.equal_members else {}

    def over_members(self, problem: Problem) -> Problem:
        """The problem with its families put in, and its functions still unknown."""
        if common := self.common(problem):
            return families.without_idle_indices(mapped(problem, lambda s: families.with_equal_members(s, common)))
        chance = self.witness.distribution.values if self.witness.distribution else ()
        return families.over_members(problem, self.witness.values, [*self.witness.values, *chance])

    def put_in(self, node: N, problem: Problem) -> N:
        """A part of the problem, with the families and the functions put in."""
        return instantiated(families.with_equal_members(node, self.common(problem)), self.functions)

    def actual(self, problem: Problem) -> Problem:
        return mapped(self.over_members(problem), lambda statement: instantiated(statement, self.functions))
