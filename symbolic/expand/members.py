r"""Operators that vary one member of a family, as `\partial/\partial p_j` and `\max_{q_i}` do.

Each becomes the same operator on a variable of its own, which has first taken the member's place.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Protocol

from symbolic import tree as t
from symbolic.algebra.differentiate import NOT_KNOWN
from symbolic.algebra.members import Freeing, as_member, family_name, holds_member, indices, within
from symbolic.expand.choices import Expanding, free_names
from symbolic.expand.context import Context
from symbolic.expand.dependence import Operator, Variation
from symbolic.expand.errors import ExpansionError
from symbolic.expand.motion import Motion
from symbolic.node import node_class
from symbolic.tree import Expr, Indexed, Node, Statement, Var

_OPERATORS: dict[type, Operator] = {t.Derivative: "derivative", t.Shape: "shape", t.Limit: "range"}


@node_class
class Freed(Expr):
    """A written `body` that is to be expanded, and then to have `var` in the member's place."""

    body: Node
    member: Indexed
    var: Var


class Expander(Expanding, Protocol):
    motion: Motion

    @property
    def is_assuming(self) -> bool: ...


def varied_by(node: Node) -> tuple[Var, ...]:
    return node.variables if isinstance(node, t.Derivative) else t.bound_variables(node)


class Members:
    def __init__(self, expander: Expander, spelt: Callable[[Node, Context], Node]) -> None:
        """`spelt` makes a plain variable of a member whose indices are numbers."""
        self._expand, self._spelt = expander, spelt
        self._scope = expander.scope
        self._own = 0
        self._shaped: list[Indexed] = []

    def concern(self, node: Node, context: Context) -> bool:
        if isinstance(node, t.Solution):
            return any(isinstance(var, t.VariedMember) for var in node.variables)
        return isinstance(node, Freed) or any(self._member(var, node, context) for var in varied_by(node))

    def expanded(self, node: Any, context: Context) -> Node:
        if isinstance(node, Freed):
            return self._freeing(node.member, node.var, context).of(self._expand(node.body, context))
        if isinstance(node, t.Solution):
            return self._solved(node, context)
        if isinstance(node, t.Derivative) and node.variables[1:]:
            inner = replace(node, variables=node.variables[:-1])
            return self._expand(replace(node, body=inner, variables=node.variables[-1:]), context)
        found = ((var, self._member(var, node, context)) for var in varied_by(node))
        written, member = next((var, member) for var, member in found if member)
        assert member
        if isinstance(node, t.At | t.Extremum):
            self._refuse_all_at_once(written, node.body)
        self._own += 1
        own = t.numbered(Var(written.name, written.kind), self._own)
        inside = context.binding({family_name(member): own})
        fields = [name for name in ("body", "expr", "domain") if hasattr(node, name)]
        for name in fields:
            self._report(node, Var(written.name), member, getattr(node, name), inside)
        changes: dict[str, Any] = {name: Freed(getattr(node, name), member, own) for name in fields}
        if hasattr(node, "var"):
            changes["var"] = own
        else:
            changes["variables"] = tuple(own if var == written else var for var in node.variables)
        if isinstance(node, t.Shape):
            self._shaped.append(member)
            changes["domain"] = t.all_of([changes["domain"], *self._assumed_of(member, own, context)])
        result = self._expand(replace(node, **changes), inside)
        return self._restored(result, node, member, own, inside) if isinstance(node, t.Derivative) else result

    def _solved(self, line: t.Solution, context: Context) -> Expr:
        """A line that solves for whole families. Without a solver, or where that fails, nothing is known."""
        plain = [var for var in line.variables if not isinstance(var, t.VariedMember)]
        unknowns = tuple(
            var.map(lambda part: part.map(lambda i: self._expand(i, context.in_subscript()))) for var in line.variables
        )
        families = [var.member for var in unknowns if isinstance(var, t.VariedMember)]
        inner = context.binding({var.name: var for var in plain} | {family_name(member): member for member in families})
        conditions = tuple(self._expand(condition, inner) for condition in line.conditions)
        for written, condition in zip(line.conditions, conditions, strict=True):
            self._expand.vary("choice", plain, condition, written, inner)
        unsolved = {name: d for name, d in self._scope.definitions.items() if not isinstance(d.body, t.Solution)}
        assumed = list(replace(self._scope, definitions=unsolved).parts_used(*self._scope.assumptions))
        for var in unknowns:
            is_member = isinstance(var, t.VariedMember) and any(as_member(node, var.member) for node in assumed)
            if is_member or var.name in free_names(self._scope, *self._scope.assumptions):
                raise ExpansionError(
                    f"{var.name} is an unknown of a `solve` line, but an assumption is about it; "
                    "put that under `subject to`, or among the line's conditions"
                )
        if t.is_random(t.And(conditions)) or any(
            var in self._expand.motion.rates for var in t.variables_of(*conditions)
        ):
            raise ExpansionError("a line that solves for a family cannot hold random variables or implicit functions")
        solver, expanded = self._scope.solver, replace(line, variables=unknowns, conditions=conditions)
        return solver(expanded, context.names, context.moving) if solver else NOT_KNOWN

    def refuse_other_ranges(self, target: Statement) -> None:
        """A premise on a member is about its own value, and would not confine the variable of a shape in it."""
        for member in self._shaped:
            while isinstance(target, t.Implies) and not holds_member(target.premise, member):
                target = target.conclusion
            if not all(isinstance(part, t.Shape) for part in t.conjuncts(target)):
                raise ExpansionError("a shape in one member must be a claim of its own; put its range in an assumption")

    def _refuse_all_at_once(self, var: Var, body: Expr) -> None:
        if isinstance(var, t.VariedMember):
            own = {index.name for index in t.free_variables(var.member)} & self._scope.ranges.keys()
            if not own <= free_names(self._scope, body):
                raise ExpansionError(
                    f"{var.name} may mean one member here or all of them; "
                    f"give one member a number, or state what all are with `for all {min(own)}`"
                )

    def _restored(self, result: Node, node: t.Derivative, member: Indexed, own: Var, inside: Context) -> Node:
        freeing = self._freeing(member, own, inside)
        freeing.of(self._expand(node.body, inside))
        return freeing.restored(result)

    def _member(self, var: Var, node: Node, context: Context) -> Indexed | None:
        """With its indices expanded. `x_1` is a member only beside others whose index is open."""
        if isinstance(node, t.Near | t.ExistsUnique):
            return None
        if isinstance(var, t.VariedMember):
            return var.member.map(lambda index: self._expand(index, context.in_subscript()))
        if "_" not in var.name or var.name in context.names or not any(map(str.isdigit, var.name)):
            return None
        parts = [getattr(node, name) for name in ("body", "expr") if hasattr(node, name)]
        families = (part for part in self._scope.parts_used(*parts) if isinstance(part, Indexed))
        for family in families:
            if member := as_member(var, family):
                bodies = (self._expand(part, context.binding({family_name(member): var})) for part in parts)
                if any(isinstance(n, Indexed) and as_member(n, member) for n in t.walk(*bodies)):
                    return member
        return None

    def _freeing(self, member: Indexed, own: Var, context: Context) -> Freeing:
        free = (Var(name, "integer") for name in self._scope.ranges if name not in context.names)
        ranges = (self._expand(within(var, *self._scope.ranges[var.name]), Context()) for var in free)
        facts = [part for test in ranges for part in t.conjuncts(test) if context.names.isdisjoint(_names(test))]
        return Freeing(member, own, facts, lambda node: self._spelt(node, context))

    def _report(self, node: Node, var: Var, member: Indexed, written: Node, inside: Context) -> None:
        """What follows an equation or a law would not move with the member."""
        body, expander = self._expand(written, inside), self._expand
        operator = _OPERATORS.get(type(node), "choice")
        family = Indexed(member.stem, (), member.suffix)
        variation = Variation(operator, var, body, inside.names, written, expander.is_assuming, family)
        expander.dependence.add_variation(variation)
        equations = [equation for system in self._scope.implicits for equation in system.equations]
        parameters = [part for law in self._scope.laws.values() for part in law.parameters]
        followers = [v for v in t.variables_of(body) if v in expander.motion.rates or v in self._scope.laws]
        if followers and any(holds_member(part, member) for part in self._scope.parts_used(*equations, *parameters)):
            raise ExpansionError(
                f"{followers[0].name} may depend on {var.name}, through its equation or its law, and would not follow "
                "one member of a family; give that member a name without an index"
            )

    def _assumed_of(self, member: Indexed, own: Var, context: Context) -> Sequence[Statement]:
        """A shape ranges over the values that the assumptions allow the member, with the others held fixed."""
        if self._expand.is_assuming:
            raise ExpansionError("a shape in one member of a family cannot be assumed; state it with derivatives")
        found, freeing = list[Statement](), self._freeing(member, own, context)
        for written in self._scope.assumptions:
            for fact in t.conjuncts(self._expand(written, Context())):
                found += t.conjuncts(freeing.of(_instance(fact, freeing)))
        found = [part for part in found if own in t.free_variables(part)]
        stated = (node for node in t.walk(*found) if isinstance(node, t.Compare) and own in t.free_variables(node))
        if any(node.op == "=" for node in stated):
            raise ExpansionError(f"an equation pins {t.written_name(own)}, so a shape in it has no range")
        return found


def _names(node: Node) -> set[str]:
    return {var.name for var in t.free_variables(node)}


def _instance(fact: Statement, freeing: Freeing) -> Statement:
    """Where a fact on all members speaks of this one through its own index alone, that instance says it all."""
    member = freeing.member
    if isinstance(fact, t.ForAll) and len(fact.variables) == 1 == len(indices(member)):
        at = {fact.variables[0]: indices(member)[0]}
        own = (node for node in t.walk(fact.body) if as_member(node, member) and node.children == fact.variables)
        if not holds_member(t.And((fact.domain, t.substitute(fact.body, dict.fromkeys(own, t.ZERO)))), member):
            domain, body = freeing.unsettled(t.substitute(fact.domain, at)), t.substitute(fact.body, at)
            return body if domain == t.TRUE else t.Implies(domain, body)
    return fact
