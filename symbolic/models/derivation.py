"""A derivation in which each line is checked as it is written, or else is marked as taken without proof."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import sympy as sp

Kind = Literal["derived", "primitive", "definition", "cited"]


class DerivationError(AssertionError):
    """A step does not follow."""


@dataclass(frozen=True)
class DerivationLine:
    """`left = right`, plus o(`remainder`). It holds `where` that is true, and elsewhere `left` is `otherwise`.

    If it has a `root`, it is the equation that determines that symbol.
    """

    why: str
    left: sp.Expr
    right: sp.Expr
    kind: Kind = "derived"
    where: sp.Basic | None = None
    otherwise: sp.Expr | None = None
    remainder: sp.Symbol | None = None
    root: sp.Symbol | None = None


def _vanishes(expr: sp.Expr) -> bool:
    expr = expr.doit()
    return sp.cancel(sp.together(expr)) == 0 or sp.simplify(sp.expand(expr, force=False)) == 0


@dataclass(eq=False)
class Derivation:
    """Its last step is the result. `meanings` explains its symbols and functions, which are named in LaTeX."""

    steps: list[DerivationLine] = field(default_factory=list)
    meanings: Mapping[Any, str] = field(default_factory=dict)

    @property
    def result(self) -> DerivationLine:
        return self.steps[-1]

    def continued(self, *others: Derivation) -> Derivation:
        """A copy to add to, with the lines of the others that it lacks."""
        lines = (line for derivation in (self, *others) for line in derivation.steps)
        return Derivation(list(dict.fromkeys(lines)), self.meanings)

    def _add(self, why: str, left: sp.Expr, right: sp.Expr, kind: Kind = "derived") -> sp.Expr:
        self.steps.append(DerivationLine(why, sp.S(left), sp.S(right), kind))
        return left - right

    def primitive(self, why: str, left: sp.Expr, right: sp.Expr) -> sp.Expr:
        """Records an equation of the model itself. Like the next four, it returns `left - right`."""
        return self._add(why, left, right, "primitive")

    def define(self, why: str, left: sp.Expr, right: sp.Expr) -> sp.Expr:
        return self._add(why, left, right, "definition")

    def cite(self, why: str, left: sp.Expr, right: sp.Expr) -> sp.Expr:
        return self._add(why, left, right, "cited")

    def first_order(self, why: str, objective: sp.Expr, choice: sp.Symbol) -> sp.Expr:
        return self._add(why, objective.diff(choice), sp.S.Zero)

    def put_in(self, why: str, values: Mapping[Any, Any], line: DerivationLine | None = None) -> sp.Expr:
        """Records a line again, by default the last, with values from other lines in place of their names."""
        line = line or self.result
        return self._add(why, line.left.subs(values, simultaneous=True), line.right.subs(values, simultaneous=True))

    def qualify(self, **terms: Any) -> None:
        """Gives the last line its regime, remainder or root."""
        self.steps[-1] = replace(self.result, **terms)

    def equals(self, why: str, left: sp.Expr, computed: sp.Expr, shown: sp.Expr | None = None) -> sp.Expr:
        """Records `left = shown`, a tidier form of what was computed."""
        shown = sp.factor(computed.doit()) if shown is None else shown
        self._check(why, computed - shown)
        self.steps.append(DerivationLine(why, left, shown))
        return shown

    def rearrange(self, why: str, zero: sp.Expr, left: sp.Expr, right: sp.Expr, factor: sp.Expr = sp.S.One) -> sp.Expr:
        """Records `left = right`, which is the equation `zero = 0` times `factor`, and returns `left - right`."""
        self._check(why, zero * factor - (left - right))
        return self._add(why, left, right)

    def solve(self, why: str, zeros: Sequence[sp.Expr], unknowns: Sequence[sp.Expr]) -> dict[sp.Expr, sp.Expr]:
        """Records the one solution of `zeros = 0`, after putting it back in."""
        solutions = sp.solve(list(zeros), list(unknowns), dict=True, simplify=False, check=False)
        if len(solutions) != 1:
            raise DerivationError(f"{why}: expected one solution and found {len(solutions)}")
        solution = {unknown: sp.factor(solutions[0][unknown]) for unknown in unknowns}
        for zero in zeros:
            self._check(why, zero.subs(solution))
        self.steps.extend(DerivationLine(why, unknown, value) for unknown, value in solution.items())
        return solution

    @staticmethod
    def _check(why: str, zero: sp.Expr) -> None:
        if not _vanishes(zero):
            raise DerivationError(f"{why}: {zero} is not 0")
