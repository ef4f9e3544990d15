"""What follows from the `independent` lines, and whether they can hold along with the laws.

Statements about pairs are closed under the rule that holds in every joint law (Matus, 1992): i is independent of j
given K and l, and of l given K, exactly when it is independent of l given K and j, and of j given K.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, combinations, permutations

from symbolic.scope import Independence
from symbolic.tree import Var

Group = frozenset[Var]
Parents = Mapping[Var, Collection[Var]]
_MAX_CLOSED = 8


def by_name(variables: Iterable[Var]) -> list[Var]:
    return sorted(variables, key=lambda var: var.name)


def ancestors(variables: Iterable[Var], parents: Parents) -> Group:
    """They count as their own."""
    found = list(variables)
    for var in found:
        found += [parent for parent in parents.get(var, ()) if parent not in found]
    return frozenset(found)


def holds_in(line: Independence, parents: Parents) -> bool:
    """Whether it is sure to hold if each variable is drawn afresh given its parents (Lauritzen and others, 1990)."""
    families = [{var, *parents.get(var, ())} - {*line.given} for var in ancestors(line.members + line.given, parents)]
    for member in line.members:
        reached = {member}
        while joined := [family for family in families if family & reached and not family <= reached]:
            reached.update(*joined)
        if len(reached.intersection(line.members)) > 1:
            return False
    return True


class Independences:
    """`parents` has the variables with a law, each with the random variables that its law names."""

    def __init__(self, lines: Sequence[Independence], parents: Parents) -> None:
        self._lines, self.parents = lines, parents
        self._determined: dict[Group, bool] = {}

    def hold(self, first: Iterable[Var], second: Iterable[Var], given: Iterable[Var] = ()) -> bool:
        known = frozenset(given)
        left, right = (by_name(set(side) - known) for side in (first, second))
        return {*left}.isdisjoint(right) and all(
            self._of_pair(a, b, known.union(left[:m], right[:n]))
            for m, a in enumerate(left)
            for n, b in enumerate(right)
        )

    def _of_pair(self, a: Var, b: Var, given: Group) -> bool:
        for line in self._lines:
            if given.issuperset(line.given) and {a, b, *given.difference(line.given)} <= {*line.members}:
                return True
        return (a, b, given) in self._closure

    @cached_property
    def _closure(self) -> set[tuple[Var, Var, Group]]:
        everyone = {var for line in self._lines for var in line.members + line.given}
        if len(self._lines) < 2 or len(everyone) > _MAX_CLOSED:
            return set()
        found = set()
        for line in self._lines:
            for a, b in permutations(line.members, 2):
                rest = set(line.members) - {a, b}
                subsets = chain.from_iterable(combinations(rest, size) for size in range(len(rest) + 1))
                found |= {(a, b, frozenset(line.given + subset)) for subset in subsets}
        while True:
            new = set()
            for a, b, given in found:
                for other in given:
                    if (a, other, rest_given := given - {other}) in found:
                        new |= {(a, other, rest_given | {b}), (a, b, rest_given)}
            new |= {(b, a, given) for a, b, given in new}
            if new <= found:
                return found
            found |= new

    def is_drawn_afresh(self, var: Var, others: Group) -> bool:
        """Whether its law is also its law given the others."""
        return (
            var in self.parents
            and var not in ancestors(others, self.parents)
            and self.hold([var], others, self.parents[var])
        )

    def parts(self, variables: Group, given: Group = frozenset()) -> tuple[Group, Group] | None:
        """Two independent groups that make up the variables."""
        ordered = by_name(variables)
        for size in range(1, min(len(ordered) // 2, 3) + 1):
            for group in map(frozenset, combinations(ordered, size)):
                if self.hold(group, variables - group, given):
                    return group, variables - group
        return None

    def determine(self, variables: Group) -> bool:
        """Whether they leave one joint law: that in which each variable is drawn afresh given its parents."""
        if variables not in self._determined:
            self._determined[variables] = ancestors(variables, self.parents) <= self.parents.keys() and (
                not variables
                or any(
                    self.is_drawn_afresh(var, variables - {var})
                    and self.determine((variables - {var}).union(self.parents[var]))
                    for var in by_name(variables)
                )
                or all(map(self.determine, self.parts(variables) or ()))
                and self.parts(variables) is not None
            )
        return self._determined[variables]
