"""What the readers of operators need of the reader of expressions, which calls them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from proofs_check.scanner.reading.items import Item
from proofs_check.scanner.reading.names import Names
from proofs_check.scanner.reading.notation import Notation
from symbolic.tree import Expr


class RowReader(Protocol):
    notation: Notation
    names: Names
    ranges: dict[str, tuple[Expr, Expr]]
    integrated: Expr | None

    def read(self, items: Sequence[Item]) -> Expr: ...
    def signed(self, row: list[Item]) -> Expr: ...
    def term(self, row: list[Item]) -> Expr: ...
    def factor(self, row: list[Item]) -> Expr: ...
    def run(self, row: list[Item]) -> list[Expr]: ...
    def scripted(self, base: Expr, item: Item) -> Expr: ...
    def operands(self, bracket: Item) -> tuple[list[Expr], str]: ...
    def binding(self, letters: Iterable[str], read: Callable[[], Expr]) -> Expr: ...
