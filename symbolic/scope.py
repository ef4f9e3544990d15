"""What a claims file has said by the time it reaches a claim, as written."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from symbolic.tree import Call, Expr, Extremum, Node, Solution, Statement, Var, variables_of, walk

# A sum or product with fixed bounds and at most this many terms is written out.
MAX_UNROLLED = 64

# Gives the value of an expanded node, and is told the names that are bound around it and the variables that move.
Solver = Callable[[Solution | Extremum, frozenset[str], frozenset[Var]], Expr]


@dataclass(frozen=True)
class Definition:
    """`let N = body`, which a tree refers to by `Var`, or `let f(parameters) = body`, by `Call`."""

    parameters: tuple[Var, ...]
    body: Expr


@dataclass(frozen=True)
class Implicit:
    """`implicit p(t), q(t): equations`. A tree refers to `p` and `p(t)` by `Var`, and to `p'(t)` by `Derivative`."""

    unknowns: tuple[Var, ...]
    parameters: tuple[Var, ...]
    equations: tuple[Statement, ...]


@dataclass(frozen=True)
class Scope:
    """`labels` gives the letters in each name's subscript, unless it is declared `real`, and with `^` those above."""

    assumptions: tuple[Statement, ...] = ()
    definitions: dict[str, Definition] = field(default_factory=dict)
    implicits: tuple[Implicit, ...] = ()
    labels: dict[str, frozenset[str]] = field(default_factory=dict, compare=False)
    solver: Solver | None = field(default=None, compare=False)

    def parts_used(self, *written: Node) -> Iterator[Node]:
        """Their parts, and those of the definitions that they use."""
        pending, seen = list(written), set()
        while pending:
            for node in walk(pending.pop()):
                yield node
                if isinstance(node, Var | Call) and node.name in self.definitions and node.name not in seen:
                    seen.add(node.name)
                    pending.append(self.definitions[node.name].body)

    @property
    def variables(self) -> list[Var]:
        """The names that stand for a value in it, defined ones last."""
        values = {name: definition for name, definition in self.definitions.items() if not definition.parameters}
        equations = [equation for system in self.implicits for equation in system.equations]
        used = variables_of(*self.assumptions, *equations, *(definition.body for definition in values.values()))
        return list(dict.fromkeys([*used, *map(Var, values)]))
