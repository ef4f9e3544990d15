"""Resolves the conditions of a `solve` line, and `\\max`, `\\sup` and `\\arg\\max` over a variable."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic import tree as t
from symbolic.latex.errors import ReadError
from symbolic.latex.grouping import as_term, lone
from symbolic.latex.resolve_calls import Step
from symbolic.latex.resolve_names import Binding
from symbolic.latex.resolver import Resolver
from symbolic.latex.syntax import Syntax


class ChoiceResolver(Resolver):
    def conditions(self, unknowns: Sequence[t.Var], written: Sequence[Syntax]) -> tuple[t.Statement, ...]:
        with self.binding(map(Binding, unknowns)):
            return tuple(self._condition(unknowns, syntax) for syntax in written)

    def _condition(self, unknowns: Sequence[t.Var], syntax: Syntax) -> t.Statement:
        if syntax.kind != "optimal":
            return self.statement(syntax)
        names, objective, *constraint = syntax.parts
        chosen = tuple(dict.fromkeys(map(self.variable, names.members("list"))))
        for var in chosen:
            if var.name not in (unknown.name for unknown in unknowns):
                raise ReadError(var.span, f"`{var.name}` is not an unknown of this line", "list it before `as`")
        chosen = tuple(next(u for u in unknowns if u.name == var.name) for var in chosen)
        allowed = self.statement(constraint[0]) if constraint else t.TRUE
        return t.Optimal(chosen, self.expression(objective), allowed, syntax.value, span=syntax.span)

    def _factor(self, items: Sequence[Syntax], at: int) -> Step:
        """An extremum acts on the rest of its term."""
        item = items[at]
        if item.kind != "extremum":
            return super()._factor(items, at)
        if at + 1 == len(items) or items[at + 1].kind in ("times", "slash"):
            raise ReadError(item.span, "the operator has nothing to act on", "put its operand in brackets after it")
        heads = item.parts[0].members("list")
        variables = tuple(dict.fromkeys(var for head in heads if self._names_one(head) for var in self._bound_by(head)))
        if not variables or (item.value.startswith("arg") and len(variables) > 1):
            remedy = r"write it as in `\max_{q \ge 0}`; for several best choices use a `solve` line"
            raise ReadError(item.span, "one variable is expected below the operator", remedy)
        variables = tuple(map(self.varied, variables))
        with self.binding(map(Binding, variables)):
            ranges = [self.statement(head) for head in heads if head.kind == "chain" or not self._names_one(head)]
            body = self._term(as_term(items[at + 1 :]))
        domain = t.And(tuple(ranges)) if len(ranges) > 1 else ranges[0] if ranges else t.TRUE
        span = t.Span(item.span.start, items[-1].span.end)
        return t.Extremum(variables, self.with_ranges(variables, domain), body, item.value, span=span), len(items)

    def _names_one(self, head: Syntax) -> bool:
        """Whether it is like `x`, `x > 0` or `0 < x < k`, and not like `x + y < 1`, which only restricts."""
        sides = head.parts[:2] if head.kind == "chain" else (head,)
        is_bounded = head.kind == "chain" and (len(head.parts) > 2 or not t.free_variables(self._bound(sides[0])))
        return all(lone(part, self.names) for part in sides[is_bounded].members("subjects"))

    def _bound(self, side: Syntax) -> t.Expr:
        return t.Var("") if side.kind == "subjects" or lone(side, self.names) else self.extended(side)
