"""Finds the equations that are taken to hold while a name is varied: in assumptions, premises and their like."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from symbolic import tree as t
from symbolic.expand.choices import Expanding
from symbolic.expand.context import Context
from symbolic.tree import Node

_VARYING = t.Derivative | t.Shape | t.Integral | t.Limit | t.Near | t.At | t.Extremum


class Ties:
    """Reports each such equation to the expander's `dependence`."""

    def __init__(self, expander: Expanding) -> None:
        self._expand, self._scope = expander, expander.scope
        self._numbers = count(1)

    def note_premises(self, node: Node, context: Context) -> None:
        """`y = 2x` is a premise of S also in `y ≠ 2x or S`, in `exists y: y = 2x and S`, and as the test of a case."""
        match node:
            case t.Implies(premise):
                self.note(premise, context)
            case t.ForAll(variables, domain, body) | t.Exists(variables, domain, body):
                inside = context.binding({var.name: var for var in variables})
                self.note(domain, inside)
                if isinstance(node, t.Exists):
                    self._note_beside(t.conjuncts(body), inside)
            case t.Extremum(variables, domain, body):
                self._note_beside([*t.conjuncts(domain), body], context.binding({var.name: var for var in variables}))
            case t.Or(args):
                self._note_beside([*map(t.negate, args)], context)
            case t.Not(t.And() as denied):
                self._note_beside(t.conjuncts(denied), context)
            case t.Cases(branches):
                for branch in branches:
                    self._note_beside(branch, context)

    def _note_beside(self, parts: Sequence[Node], context: Context) -> None:
        plain = [part for part in parts if not self._varies(part)]
        for premise in plain if len(plain) < len(parts) else ():
            self.note(premise, context)

    def _varies(self, written: Node) -> bool:
        used = self._scope.parts_used(written)
        return any(isinstance(node, _VARYING) or (isinstance(node, t.Call) and any(node.orders)) for node in used)

    def note(self, written: Node, context: Context, is_premise: bool = True) -> None:
        match written:
            case t.Not(arg) if not isinstance(opposite := t.negate(arg), t.Not):
                self.note(opposite, context, is_premise)
            case t.Compare(op="="):
                for part in t.conjuncts(self._expand(written, context)):
                    if isinstance(part, t.Compare) and not self._is_of_indices(part):
                        self._expand.dependence.add_equation(written, part, context.names, is_premise)
            case t.Chain() | t.And() | t.Or() | t.Implies() | t.Iff():
                for child in written.links if isinstance(written, t.Chain) else written.children:
                    self.note(child, context, is_premise)
            case t.ForAll(variables, _, body) if all(var.kind == "integer" for var in variables):
                self.note(body, context.binding({var.name: var for var in variables}), is_premise)
            case t.Exists(variables, domain, body) | t.ExistsUnique(variables, domain, body):
                if not _only_has_a_root(variables, said := t.all_of([domain, body])):
                    own = {var.name: t.numbered(var, next(self._numbers)) for var in variables}
                    self.note(said, context.binding(own), is_premise)

    def _is_of_indices(self, equation: t.Compare) -> bool:
        """`i = j` says which members are meant, and ties nothing."""
        return any(getattr(side, "name", "") in self._scope.ranges for side in equation.children)


def _only_has_a_root(variables: Sequence[t.Var], said: Node) -> bool:
    """Whether its own variables take up the equations, as in `exists k: s f(k) = n k`, and no name is set by one."""
    equations = [node for node in t.walk(said) if isinstance(node, t.Compare) and node.op == "="]
    sides = (side for equation in equations for side in equation.children)
    return (
        len(equations) <= len(variables)
        and not any(isinstance(node, t.Chain) and "=" in node.ops for node in t.walk(said))
        and not any(t.free_variables(equation).isdisjoint(variables) for equation in equations)
        and not any(isinstance(side, t.Var | t.Indexed) and side not in variables for side in sides)
    )
