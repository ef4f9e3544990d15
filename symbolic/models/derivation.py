"""A derivation in which each step is checked as it is taken."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import sympy as sp


class DerivationError(AssertionError):
    """A step does not follow."""


@dataclass(frozen=True)
class DerivationLine:
    why: str
    left: sp.Expr
    right: sp.Expr


def _vanishes(expr: sp.Expr) -> bool:
    expr = expr.doit()
    return sp.cancel(sp.together(expr)) == 0 or sp.simplify(sp.expand(expr, force=False)) == 0


@dataclass
class Derivation:
    """Its last step is the result. Symbols are named in LaTeX: `Symbol(r"\\bar\\gamma")`."""

    steps: list[DerivationLine] = field(default_factory=list)

    @property
    def result(self) -> DerivationLine:
        return self.steps[-1]

    def given(self, why: str, left: sp.Expr, right: sp.Expr) -> sp.Expr:
        """Records a primitive or a definition, and returns `left - right`."""
        self.steps.append(DerivationLine(why, sp.S(left), sp.S(right)))
        return left - right

    def equals(self, why: str, left: sp.Expr, computed: sp.Expr, shown: sp.Expr | None = None) -> sp.Expr:
        """Records `left = shown`, a tidier form of what was computed."""
        shown = sp.factor(computed.doit()) if shown is None else shown
        self._check(why, computed - shown)
        self.steps.append(DerivationLine(why, left, shown))
        return shown

    def rearrange(self, why: str, zero: sp.Expr, left: sp.Expr, right: sp.Expr, factor: sp.Expr = sp.S.One) -> sp.Expr:
        """Records `left = right`, which is the equation `zero = 0` times `factor`, and returns `left - right`."""
        self._check(why, zero * factor - (left - right))
        return self.given(why, left, right)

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
