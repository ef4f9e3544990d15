"""An `exists` statement, seen as a search for one of its variables."""

from __future__ import annotations

from dataclasses import dataclass

from proofs_check.provers.calculus.setting import MINUS_INFINITY, RangeFacts, moves
from proofs_check.provers.calculus.terms import line
from symbolic import tree
from symbolic.algebra import rational
from symbolic.domain import conditions, unguarded
from symbolic.tree import INFINITY, Compare, Exists, Expr, Statement, Var, compare


def with_new_variables(claim: Exists, *nodes: tree.Node) -> tuple[tuple[Var, ...], list[Statement]]:
    """Its variables, renamed so that none occurs in the nodes, and what it says of them."""
    renamed: dict[Var, Var] = {}
    for var in claim.variables:
        renamed[var] = tree.fresh(var, claim, *nodes, *renamed.values())
    return tuple(renamed.values()), tree.conjuncts(tree.substitute(tree.all_of([claim.domain, claim.body]), renamed))


@dataclass(frozen=True)
class ExistenceGoal:
    """Wanted: values of `var` and the `others` at which all `parts` are defined and true."""

    var: Var
    others: tuple[Var, ...]
    parts: tuple[Statement, ...]

    @staticmethod
    def of(claim: Exists, chosen: Var, setting: RangeFacts) -> ExistenceGoal:
        variables, parts = with_new_variables(claim, *setting.facts)
        var = variables[claim.variables.index(chosen)]
        return ExistenceGoal(var, tuple(other for other in variables if other != var), tuple(parts))

    @property
    def equations(self) -> list[Expr]:
        """What must be zero."""
        equalities = (part for part in self.parts if isinstance(part, Compare) and part.op == "=")
        return [unguarded(part.left - part.right) for part in equalities if moves(part, self.var)]

    def ends(self, setting: RangeFacts) -> tuple[Expr, Expr]:
        """The tightest bounds that linear inequalities put on the variable. It may fork."""
        ends: dict[int, Expr] = {}
        for part in self.parts:
            if not isinstance(part, Compare) or part.op in ("=", "!=") or tree.free_variables(part) & {*self.others}:
                continue
            found = None if INFINITY in tree.walk(part) else line(unguarded(part.left - part.right), self.var)
            if found and all(map(setting.shows, conditions(part))) and (sign := setting.sign(found[1])):
                side, bound = sign if part.op in ("<", "<=") else -sign, rational.normal(-found[0] / found[1])
                if side not in ends or setting.decide(compare(side * bound, "<", side * ends[side])):
                    ends[side] = bound
        return ends.get(-1, MINUS_INFINITY), ends.get(1, INFINITY)
