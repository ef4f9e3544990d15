"""What a claims file has said by the time it reaches a claim, as written."""

from __future__ import annotations

from dataclasses import dataclass, field

from symbolic.tree import Expr, Statement, Var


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
    assumptions: tuple[Statement, ...] = ()
    definitions: dict[str, Definition] = field(default_factory=dict)
    implicits: tuple[Implicit, ...] = ()
