"""Successive difference substitution (Yang 2005; with weights, Yao 2010).

The orthant is split by the order of the generators. Where x <= y <= z, they are x, x + u and x + u + v with u, v >= 0,
so each piece is an orthant again. A piece is done once no coefficient is negative, and is split again otherwise.
Pieces that symmetry makes alike are done once.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.polynomial.cones import Cone, Group, cones
from proofs_check.provers.polynomial.inequality import Inequality, holds_by

ROUNDS = 7
# Terms times degree that one step of the ladder can substitute into.
WORK_PER_STEP = 1_500


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    def by_splitting(inequality: Inequality) -> bool:
        # Plain differences soon reach the zeros with small integer coordinates. Weighted pieces are sure to shrink.
        return all(
            any(_Splitter(groups, weighted, ladder).settles(cone) for weighted in (False, True))
            for cone, groups in cones(inequality)
        )

    return proof("splitting by orderings", trusts=["FLINT"]) if holds_by(by_splitting, goal) else None


@dataclass(frozen=True)
class _Splitter:
    groups: list[Group]
    weighted: bool
    ladder: Ladder

    def settles(self, cone: Cone, unordered: Group = (), turn: int = 0) -> bool:
        """`turn` counts the groups taken up so far, of the last of which `unordered` is left."""
        if cone.is_evident():
            return True
        if len(unordered) < 2:
            if turn == ROUNDS * len(self.groups) or self._is_negative_at_a_corner(cone):
                return False
            unordered, turn = self.groups[turn % len(self.groups)], turn + 1
        return all(self.settles(piece, unordered[1:], turn) for piece in self._pieces(cone, unordered))

    def _pieces(self, cone: Cone, unordered: Group) -> Iterator[Cone]:
        """One for each generator that may be the least, which is moved to the front."""
        generators = cone.form.context().gens()
        least = generators[unordered[0]]
        seen: list[Cone] = []
        for shift in range(len(unordered)):
            rotation = dict(zip(unordered[shift:] + unordered[:shift], unordered, strict=True))
            rotated = cone.mapped([generators[rotation.get(i, i)] for i in range(len(generators))])
            if rotated in seen:
                continue
            seen.append(rotated)
            self.ladder.spend(1 + len(cone.form) * int(cone.form.total_degree()) // WORK_PER_STEP)
            share = least / len(unordered) if self.weighted else least
            images = {index: generators[index] + share for index in unordered[1:]} | {unordered[0]: share}
            yield rotated.mapped([images.get(i, generator) for i, generator in enumerate(generators)])

    def _is_negative_at_a_corner(self, cone: Cone) -> bool:
        size = cone.form.context().nvars()
        corners = ({group[k % len(group)] for group in self.groups} for k in range(max(map(len, self.groups))))
        return any(cone.form(*(int(i in corner) for i in range(size))) < 0 for corner in corners)
