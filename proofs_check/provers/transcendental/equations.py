"""An assumed equation is solved for one of its variables, by logarithms if need be, and the solution substituted."""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof
from proofs_check.provers.transcendental import atoms, solving
from proofs_check.provers.transcendental.setting import against_zero, normalised
from symbolic import domain, tree
from symbolic.tree import Compare, Expr, Statement, Var

METHOD = "substitution of an equation"
# z3's last resort can take all the time that is left, before the later provers have seen the goal as it stands.
_MOST_EFFORT = 90


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not any(map(_is_equation, goal.facts)):
        return None
    setting, target = normalised(goal, ladder)
    for fact in filter(_is_equation, setting.facts):
        if not (comparison := against_zero(fact)):
            continue
        expr = comparison[0]
        for var in sorted(tree.variables_of(expr), key=lambda var: _entanglement(var, expr, target)):
            value = solving.only_root(expr, var, setting)
            if value is None or (var.kind == "integer" and not tree.is_integer(value)):
                continue
            facts = [tree.substitute(other, {var: value}) for other in setting.facts if other != fact]
            # The equation may say more than its solution does, as in sqrt(x) = y. Fewer facts are always sound.
            solved = setting.given((*domain.conditions(value), *facts))
            found = solved.prove(tree.substitute(target, {var: value}), min(ladder.effort, _MOST_EFFORT))
            return found and setting.proof(METHOD, found)
    return None


def _is_equation(fact: Statement) -> bool:
    return isinstance(fact, Compare) and fact.op == "=" and all(v.kind != "random" for v in tree.variables_of(fact))


def _entanglement(var: Var, expr: Expr, target: Statement) -> tuple[atoms.Weight, atoms.Weight]:
    return atoms.weight(expr, var), atoms.weight(target, var)
