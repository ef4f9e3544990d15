"""Cases on the sign of a base, so that the laws of powers apply: it is zero, positive, or negative."""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.provers.base import Goal, Ladder, Proof
from proofs_check.provers.transcendental import atoms
from proofs_check.provers.transcendental.setting import AtomFacts, Subgoal, normalised, prove_all
from symbolic import tree
from symbolic.algebra import powers, rational
from symbolic.tree import ONE, ZERO, Expr, Node, Num, Pow, Root, Statement

METHOD = "cases on the sign of a base"


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    setting, target = normalised(goal, ladder)
    for power in _unsettled(target, roots=bool(atoms.weight(target))):
        base = atoms.argument(power)
        positive, negative, zero = (tree.compare(base, op) for op in (">", "<", "="))
        if setting.holds(positive) or setting.holds(negative):
            continue
        cases = [] if setting.holds(tree.negate(zero)) else list(_at_zero(power, setting.assuming(zero), target))
        cases += [Subgoal(setting.assuming(s), target) for s in (positive, negative) if _may_hold(s, setting)]
        found = prove_all(cases)
        return None if found is None else setting.proof(METHOD, *found)
    return None


def _may_hold(statement: Statement, setting: AtomFacts) -> bool:
    return not setting.holds(tree.negate(statement))


def _unsettled(node: Node, roots: bool) -> Iterator[Expr]:
    """The powers that the normal form has left alone, innermost first."""
    if isinstance(node, powers.TRANSPARENT):
        for child in node.children:
            yield from _unsettled(child, roots)
    if isinstance(node, Pow) and rational.integer_exponent(node) is None:
        if node.base == ZERO or not isinstance(node.base, Num):
            yield node
    elif isinstance(node, Root) and roots:
        yield node


def _at_zero(power: Expr, setting: AtomFacts, target: Statement) -> Iterator[Subgoal]:
    """A power of zero that is defined is 0, unless it is 0^0 with an integer exponent."""
    values: list[tuple[Statement, Expr]] = [(tree.TRUE, ZERO)]
    if isinstance(power, Pow) and tree.is_integer(power.exponent):
        values = [(tree.compare(power.exponent, ">"), ZERO), (tree.compare(power.exponent, "="), ONE)]
    for condition, value in values:
        if _may_hold(condition, setting):
            facts = [tree.substitute(fact, {power: value}) for fact in setting.facts]
            yield Subgoal(setting.given((*facts, *tree.conjuncts(condition))), tree.substitute(target, {power: value}))
