"""Resolves probabilities, conditional moments, indicators, and integrals against a distribution function."""

from __future__ import annotations

from abc import abstractmethod

from symbolic import tree as t
from symbolic.chance import indicator
from symbolic.latex.errors import ReadError
from symbolic.latex.resolve_calls import CallResolver
from symbolic.latex.syntax import Syntax

_STATEMENTS = frozenset({"chain", "and", "or", "not", "implies", "iff", "if", "truth", "for all", "every", "exists"})


class ChanceResolver(CallResolver):
    @abstractmethod
    def statement(self, syntax: Syntax) -> t.Statement: ...

    def _statistic(self, item: Syntax) -> t.Expr:
        operator, span = item.value, item.span
        args, given = (_members(part) for part in item.parts)
        conditions = tuple(self.statement(part) if _is_statement(part) else self.expression(part) for part in given)
        if operator in ("Pr", "1"):
            events = [self.statement(arg) for arg in args]
            event = t.And(tuple(events), span=span) if events[1:] else events[0]
            return indicator(event) if operator == "1" else t.Statistic("Pr", (event,), conditions, span=span)
        if len(args) != 1 + (operator in ("Cov", "Corr")):
            raise ReadError(
                span, f"`{operator}` has the wrong number of arguments", r"write `E[X \mid Y]` or `Cov(X, Y)`"
            )
        return t.Statistic(operator, tuple(map(self.expression, args)), conditions, span=span)

    def _density(self, measure: Syntax, at: t.Var) -> t.Expr:
        """The F'(x) of dF(x)."""
        name, found = measure.value.name, self._function(measure)
        if found and found[0].role == "constant" and name == r"\Phi":
            return t.apply("phi", at)
        if not found or found[0].role not in ("function", "defined function") or len(found[0].parameters) != 1:
            remedy = rf"add `function {name}(x)` or `random X \sim {name} on [a, b]`"
            raise ReadError(measure.span, f"`{name}` is not a function of one variable", remedy)
        if name in self.names.defined and self.names.defined[name].may_jump:
            remedy = rf"write the integral over each piece with `{name}'(x)\,dx`, and add the jumps"
            raise ReadError(measure.span, f"`{name}` may jump, and `d{name}` is read only for a density", remedy)
        return self._applied(found[0], (found[1][0] + 1,), (at,), measure.span)


def _members(listing: Syntax) -> list[Syntax]:
    """Each stands in braces of its own."""
    terms = () if listing.kind == "truth" else listing.members("list")
    return [term.parts[0].parts[0] if term.parts[0].kind == "group" else term for term in terms]


def _is_statement(syntax: Syntax) -> bool:
    is_bracket = syntax.kind == "term" and len(syntax.parts) == 1 and syntax.parts[0].kind == "bracket"
    return _is_statement(syntax.parts[0].parts[0]) if is_bracket else syntax.kind in _STATEMENTS
