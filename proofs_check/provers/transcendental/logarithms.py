"""Reading an inequality as a weighted sum of logarithms, and the rest."""

from __future__ import annotations

from dataclasses import dataclass

from proofs_check.provers.base import Goal, Ladder
from proofs_check.provers.transcendental import atoms
from proofs_check.provers.transcendental.setting import AtomFacts, against_zero, normalised
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import Expr, Num, Op


@dataclass(frozen=True)
class LogSum:
    """`rest` - (the sum of w ln u over `logs`) `op` 0, where each weight w is at least 0 and each u is positive."""

    setting: AtomFacts
    logs: list[tuple[Expr, Expr]]
    rest: Expr
    op: Op

    @property
    def total(self) -> Expr:
        return tree.add(*(weight * tree.apply("ln", arg) for weight, arg in self.logs))


def log_sum(goal: Goal, ladder: Ladder) -> LogSum | None:
    setting, target = normalised(goal, ladder)
    comparison = against_zero(target)
    if not comparison or comparison[1] not in (">", ">=") or not atoms.weight(comparison[0]):
        return None
    expr, op = comparison
    ring = rational.Ring(expr)
    if not (sign := setting.sign(ring.expr(ring.quotient(expr).denominator))):
        return None
    found = [atom for atom in atoms.outermost(expr) if atoms.is_call_of(atom, "ln")]
    groups = atoms.grouped(expr, found)
    rest = sign * groups.pop((0,) * len(found), tree.ZERO)
    if any(sum(degrees) > 1 for degrees in groups):
        return None
    joined: dict[Expr, Expr] = {}
    for degrees, coefficient in groups.items():
        _join(joined, -sign * coefficient, atoms.argument(found[degrees.index(1)]))
    logs = []
    for weight, product in joined.items():
        if setting.holds(tree.compare(weight, ">=")):
            logs.append((weight, product))
        elif setting.holds(tree.compare(weight, "<=")):
            logs.append((-weight, 1 / product))
        else:
            return None
    return LogSum(setting, logs, rest, op)


def _join(joined: dict[Expr, Expr], coefficient: Expr, positive: Expr) -> None:
    """Adds coefficient * ln(positive) to a sum of weight * ln(product)."""
    for weight in joined:
        ratio = rational.normal(coefficient / weight)
        if isinstance(ratio, Num) and abs(ratio.value) == 1:
            joined[weight] *= positive**ratio
            return
    joined[coefficient] = positive
