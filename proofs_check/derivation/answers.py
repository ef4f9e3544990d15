"""What a `derive` line may come to."""

from __future__ import annotations

from typing import NamedTuple

from symbolic import tree as t
from symbolic.tree import Statement


class Answer(NamedTuple):
    """`statement` is to be checked `where` its condition holds, and `shown` is the part of it that was asked for.

    `trusts` is given if elimination has proved it already, and names the libraries that this rested on.
    """

    statement: Statement
    shown: Statement
    where: Statement = t.TRUE
    remark: str = ""
    trusts: frozenset[str] | None = None

    @property
    def claimed(self) -> Statement:
        return self.statement if self.where == t.TRUE else t.Implies(self.where, self.statement)
