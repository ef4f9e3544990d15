"""Resolves membership of a set of reals as comparisons."""

from __future__ import annotations

from symbolic import tree as t
from symbolic.latex.errors import ReadError
from symbolic.latex.grouping import lone
from symbolic.latex.resolve_expressions import ExpressionResolver
from symbolic.latex.syntax import Syntax
from symbolic.latex.vocabulary import SET_OPERATORS

_REALS: dict[str, t.Op | None] = {r"\mathbb{R}": None, r"\mathbb{R}_+": ">=", r"\mathbb{R}_{++}": ">"}


class SetResolver(ExpressionResolver):
    def _membership(self, element: t.Expr, syntax: Syntax) -> t.Statement:
        if syntax.kind == "terms" and SET_OPERATORS.issuperset(syntax.value):
            return self._combined(element, syntax)
        span, symbol = syntax.span, lone(syntax, self.names)
        if symbol and symbol.name == r"\mathbb{Z}":
            return t.IsInteger(element, span=span)
        if symbol and symbol.name in _REALS:
            op = _REALS[symbol.name]
            return t.Compare(element, op, t.ZERO, span=span) if op else _anywhere(element)
        bracket = syntax.parts[0] if syntax.kind == "term" and len(syntax.parts) == 1 else syntax
        ends = bracket.parts[0].members("list") if bracket.kind == "bracket" else ()
        if ends and bracket.value == (r"\{", r"\}"):
            return t.any_of(t.Compare(element, "=", self.expression(end), span=span) for end in ends)
        if len(ends) == 1 and ends[0].kind == "terms" and SET_OPERATORS.issuperset(ends[0].value):
            return self._combined(element, ends[0])
        if len(ends) != 2 or bracket.value[0] not in "([" or bracket.value[1] not in ")]":
            remedy = r"write an interval such as `[a, b)`, a list `\{a, b\}`, or declare `integer n` and bound it"
            raise ReadError(span, "this set is not read", remedy)
        low, high = map(self.extended, ends)
        ops: list[t.Op] = ["<" if sign in "()" else "<=" for sign in bracket.value]
        if low == t.Neg(t.INFINITY):
            return _anywhere(element) if high == t.INFINITY else t.Compare(element, ops[1], high, span=span)
        if high == t.INFINITY:
            return t.Compare(element, t.MIRRORED[ops[0]], low, span=span)
        return t.Chain((low, element, high), tuple(ops), span=span)

    def _combined(self, element: t.Expr, syntax: Syntax) -> t.Statement:
        if len(set(syntax.value)) > 1:
            raise ReadError(syntax.span, "it is unclear which operation on sets comes first", "add brackets")
        first, *rest = (self._membership(element, part) for part in syntax.parts)
        if syntax.value[0] == r"\setminus":
            rest = [t.negate(part) if isinstance(part, t.Compare | t.Or) else t.Not(part) for part in rest]
        return (t.Or if syntax.value[0] == r"\cup" else t.And)((first, *rest), span=syntax.span)


def _anywhere(element: t.Expr) -> t.Statement:
    """Every real meets it; an expression must still be defined."""
    return t.TRUE if isinstance(element, t.Var) and element.kind != "random" else t.Compare(element, "=", element)
