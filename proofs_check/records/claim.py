"""One `claim`, `erratum`, `derive` or `evaluate` line, with everything that it depends on."""

from __future__ import annotations

from dataclasses import dataclass, field

from proofs_check.records.verdict import Source
from symbolic.scope import Scope
from symbolic.tree import Expr, Statement, Var


@dataclass(frozen=True)
class Claim:
    source: Source
    statement: Statement
    scope: Scope = field(default_factory=Scope)


@dataclass(frozen=True)
class Derive:
    """`derive expression`, or `derive unknowns from equations`, which may be inequalities too."""

    source: Source
    scope: Scope
    expression: Expr | None = None
    unknowns: tuple[Var, ...] = ()
    equations: tuple[Statement, ...] = ()


@dataclass(frozen=True)
class Evaluate(Derive):
    """`evaluate expression at a = 1, b = 2`."""

    point: tuple[tuple[Var, Expr], ...] = ()


@dataclass(frozen=True)
class Unreadable:
    """A line that could not be read, or a claim that depends on one. `message` starts with file, line and column."""

    source: Source
    message: str


Item = Claim | Derive | Unreadable
