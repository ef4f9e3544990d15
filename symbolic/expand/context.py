"""What is bound around a node as it is written out."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from symbolic.tree import Expr, Indexed, Var


class Context(NamedTuple):
    """Binders reach into the definitions that they use: after `let P = a - bq`, an integral of P in q sees that q."""

    # Each bound name, with what stands for it.
    values: tuple[tuple[str, Expr], ...] = ()
    # Those of them that a sum or product binds; that were bound outside this definition; and outside this moment.
    indices: frozenset[str] = frozenset()
    outside_definition: frozenset[str] = frozenset()
    outside_moment: frozenset[str] = frozenset()
    # The variables of the derivatives and shapes around the node.
    moving: frozenset[Var] = frozenset()

    @property
    def names(self) -> frozenset[str]:
        return frozenset(name for name, _ in self.values)

    @property
    def solves_for_a_family(self) -> bool:
        """Its sums are then left whole, however short."""
        return any(isinstance(value, Indexed) and name.endswith(f"_{value.suffix}") for name, value in self.values)

    def value_of(self, var: Var) -> Expr | None:
        """No binder reaches a random variable inside a moment."""
        if not self.values or (var.kind == "random" and var.name in self.outside_moment):
            return None
        return dict(self.values).get(var.name)

    def binding(self, values: Mapping[str, Expr], as_index: bool = False) -> Context:
        return self._replace(
            values=tuple((dict(self.values) | dict(values)).items()),
            indices=self.indices.union(values) if as_index else self.indices.difference(values),
            outside_definition=self.outside_definition.difference(values),
            outside_moment=self.outside_moment.difference(values),
        )

    def in_definition(self) -> Context:
        return self._replace(outside_definition=self.names) if self.values else self

    def in_subscript(self) -> Context:
        return self._replace(outside_definition=frozenset())

    def in_moment(self) -> Context:
        return self._replace(outside_moment=self.names) if self.values else self

    def varying(self, variables: Iterable[Var]) -> Context:
        return self._replace(moving=self.moving.union(variables))
