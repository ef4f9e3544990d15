"""What a claims file has said by the time it reaches a claim, as written."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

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
    # So many of the first parameters stand in the name's subscript, as in `let s_i = …`.
    indices: int = 0

    @property
    def listed(self) -> tuple[Var, ...]:
        return self.parameters[self.indices :]

    def __reduce__(self) -> tuple[Any, ...]:
        """It goes to a worker with every claim of its scope, so it is packed, and unpacked there, only once."""
        return _unpacked, (self._packed,)

    @cached_property
    def _packed(self) -> bytes:
        return pickle.dumps((self.parameters, self.body, self.indices))


@lru_cache(maxsize=1 << 14)
def _unpacked(packed: bytes) -> Definition:
    return Definition(*pickle.loads(packed))


@dataclass(frozen=True)
class Implicit:
    """`implicit p(t), q(t): equations`. A tree refers to `p` and `p(t)` by `Var`, and to `p'(t)` by `Derivative`."""

    unknowns: tuple[Var, ...]
    parameters: tuple[Var, ...]
    equations: tuple[Statement, ...]


# The argument at which a law holds its distribution function and density. No other variable has this name.
POINT = Var("x{}^{[0]}")


@dataclass(frozen=True)
class Law:
    """`F on [a, b]` has the family `unknown` or `defined`, and the parameters a, b, F(POINT) and F'(POINT)."""

    family: str
    parameters: tuple[Expr, ...]


@dataclass(frozen=True)
class Independence:
    members: tuple[Var, ...]
    given: tuple[Var, ...] = ()


@dataclass(frozen=True)
class JointLaw:
    """For a witness: `laws` for the variables that had none, what their parameters meet, and how a few are tied."""

    description: str
    laws: tuple[tuple[Var, Law], ...] = ()
    assumptions: tuple[Statement, ...] = ()
    tie: str = ""
    tied: tuple[Var, ...] = ()


@dataclass(frozen=True)
class Scope:
    """`labels` gives the letters in each name's subscript, unless it is declared `real`, and with `^` those above."""

    assumptions: tuple[Statement, ...] = ()
    definitions: dict[str, Definition] = field(default_factory=dict)
    implicits: tuple[Implicit, ...] = ()
    labels: dict[str, frozenset[str]] = field(default_factory=dict, compare=False)
    laws: dict[Var, Law] = field(default_factory=dict, kw_only=True)
    ranges: dict[str, tuple[Expr, Expr]] = field(default_factory=dict, kw_only=True)
    independences: tuple[Independence, ...] = field(default=(), kw_only=True)
    joint_law: JointLaw | None = field(default=None, kw_only=True)
    solver: Solver | None = field(default=None, compare=False)

    def parts_used(self, *written: Node) -> Iterator[Node]:
        """Their parts, and those of the definitions and laws that they use."""
        pending, seen = list(written), set()
        while pending:
            for node in walk(pending.pop()):
                yield node
                if isinstance(node, Var) and node in self.laws and node.name not in seen:
                    seen.add(node.name)
                    pending += self.laws[node].parameters
                if isinstance(node, Var | Call) and node.name in self.definitions and node.name not in seen:
                    seen.add(node.name)
                    pending.append(self.definitions[node.name].body)

    @property
    def variables(self) -> list[Var]:
        """The names that stand for a value in it, defined ones last."""
        values = {name: definition for name, definition in self.definitions.items() if not definition.parameters}
        equations = [equation for system in self.implicits for equation in system.equations]
        used = variables_of(*self.assumptions, *equations, *(definition.body for definition in values.values()))
        used += variables_of(*self.laws, *(part for law in self.laws.values() for part in law.parameters[:2]))
        return list(dict.fromkeys([*used, *map(Var, values)]))
