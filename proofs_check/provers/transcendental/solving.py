"""Solving an equation for a variable, by undoing one function after another."""

from __future__ import annotations

from proofs_check.provers.transcendental import atoms
from proofs_check.provers.transcendental.setting import AtomFacts
from symbolic import tree
from symbolic.algebra import rational
from symbolic.algebra.inverse import undone
from symbolic.tree import ZERO, Expr, Root, Var, apply

MAX_INVERSIONS = 5


def only_root(expr: Expr, var: Var, setting: AtomFacts, depth: int = MAX_INVERSIONS) -> Expr | None:
    """A value free of `var` that is defined and equal to `var` wherever the facts hold and `expr` is zero.

    `expr` is defined and in normal form.
    """
    _, parts = rational.factors(expr)
    vanishing = [part for part, power in parts if power > 0 and not atoms.is_call_of(part, "exp")]
    if len(vanishing) > 1:
        vanishing = [part for part in vanishing if not setting.is_nonzero(part)]
    if len(vanishing) != 1 or not depth:
        return None
    factor = vanishing[0]
    carriers = [atom for atom in rational.ordered(rational.atoms(factor)) if atoms.depends(atom, var)]
    for atom in reversed(carriers):
        if len(carriers) > 1 and not atoms.is_call_of(atom, "exp", "ln"):
            continue
        if not (split := atoms.binomial(factor, atom)) or not setting.is_nonzero(split[0]):
            continue
        a, power, b = split
        value = rational.normal(-b / a)
        if atom == var and power == 1:
            return value
        if (simpler := _undone(atom, power, value, var, setting)) is None:
            continue
        simpler = setting.normal(simpler)
        if len(carriers) == 1 or atoms.weight(simpler, var) < atoms.weight(factor, var):
            return only_root(simpler, var, setting, depth - 1)
    return None


def _undone(atom: Expr, power: int, value: Expr, var: Var, setting: AtomFacts) -> Expr | None:
    """What vanishes where atom^power = value."""
    if atoms.is_call_of(atom, "exp"):
        atom, power = apply("exp", power * atoms.argument(atom)), 1
    if power > 1:
        return atom - Root(value, power) if power % 2 or setting.holds(tree.compare(atom, ">=")) else None
    step = undone(atom, value, var)
    if step is None or (step.attained and value == ZERO) or not all(map(setting.holds, step.branch)):
        return None
    return step.gap
