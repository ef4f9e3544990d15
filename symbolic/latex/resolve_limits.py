"""Resolves what is said to hold near a point: `for all sufficiently small g > 0`, and `+ O(x^3) as x \\to 0`."""

from __future__ import annotations

from typing import Literal

from symbolic import tree as t
from symbolic.latex.errors import ReadError
from symbolic.latex.grouping import lone
from symbolic.latex.resolve_names import Binding
from symbolic.latex.resolve_sets import SetResolver
from symbolic.latex.syntax import Syntax

Side = Literal["", "+", "-"]
_ORDERS = {"O": False, r"\mathcal{O}": False, r"\mathrm{O}": False, "o": True, r"\mathrm{o}": True}
_ARROWS: dict[str, Side] = {"to": "", "to+": "+", "to-": "-"}


def _head(quantifier: Syntax) -> Syntax:
    head = quantifier.parts[0]
    return head.parts[0] if head.kind == "heads" and len(head.parts) == 1 else head


def speaks_of_a_limit(quantifier: Syntax) -> bool:
    head = _head(quantifier)
    return quantifier.value in ("small", "large", "as") or (head.kind == "chain" and head.value[-1].startswith("near"))


class LimitResolver(SetResolver):
    def _near(self, quantifier: Syntax) -> t.Statement:
        head, body, span = _head(quantifier), quantifier.parts[1], quantifier.span
        if quantifier.value != "as":
            var, point, side = self._approach(head, quantifier.value)
            with self.binding([Binding(var, is_index=True)]):
                return t.Near(var, self.statement(body), point, side, span=span)
        if head.kind != "chain" or len(head.value) != 1 or head.value[0] not in _ARROWS:
            raise ReadError(head.span, "`as` needs one variable and its limit", r"write `as x \to 0`")
        var, point, side = self.variable(head.parts[0]), self.extended(head.parts[1]), _ARROWS[head.value[0]]
        if var.kind == "integer" and point not in (t.INFINITY, -t.INFINITY):
            raise ReadError(head.span, f"the integer `{var.name}` cannot approach a number", "use a real variable")
        with self.binding([Binding(var, is_index=True)]):
            if body.kind == "chain" and body.value == ("to",):
                limit = t.Limit(var, self.expression(body.parts[0]), point, side, span=span)
            else:
                return t.Near(var, self._remainder(body), point, side, span=span)
        return t.Compare(limit, "=", self.extended(body.parts[1]), span=span)

    def _remainder(self, body: Syntax) -> t.Remainder:
        right = body.parts[-1] if body.kind == "chain" and body.value == ("=",) else body
        *known, last = right.members("terms")
        items = last.parts if last.kind == "term" and right is not body else ()
        is_order = len(items) == 2 and items[0].kind == "name" and not items[0].parts and items[1].kind == "bracket"
        if not is_order or items[0].value.name not in _ORDERS or self._is_declared(items[0].value.name):
            remedy = r"write `E = E + O(x^3) as x \to 0`, with the order last, or `E \to E as x \to 0`"
            raise ReadError(body.span, "this is no statement of an order or a limit", remedy)
        order, *others = self._arguments(items[1])
        if others:
            raise ReadError(items[1].span, "an order is one expression", r"write it as in `O(|x| + |y|)`")
        leading = right._replace(parts=tuple(known), value=right.value[:-1]) if known[1:] else next(iter(known), None)
        return t.Remainder(
            self.expression(body.parts[0]),
            self.expression(leading) if leading else t.ZERO,
            order,
            _ORDERS[items[0].value.name],
            span=body.span,
        )

    def _approach(self, head: Syntax, size: str | None) -> tuple[t.Var, t.Expr, Side]:
        """From a head such as `g > 0`, `n`, or `0 < \\delta < 1 sufficiently close to 1`."""
        point: t.Expr = t.ZERO if size == "small" else t.INFINITY
        may_be_two_sided = False
        if head.kind == "chain" and head.value[-1] in ("near", "near small"):
            point, may_be_two_sided = self.extended(head.parts[-1]), head.value[-1] == "near"
            head = head._replace(parts=head.parts[:-1], value=head.value[:-1]) if head.value[1:] else head.parts[0]
        parts = head.members("chain")
        var = self.variable(parts[len(parts) > 2 or (len(parts) == 2 and not lone(parts[0], self.names))])
        with self.binding([Binding(var)]):
            bounds = _bounds(var, self.statement(head)) if head.kind == "chain" else []
        if point == t.INFINITY and all(op in (">", ">=") for op, _ in bounds):
            return var, point, ""
        sides = [op for op, bound in bounds if bound == point]
        if var.kind != "integer" and sides in (["<"], [">"]) and len({op[0] for op, _ in bounds}) == len(bounds):
            return var, point, "+" if sides == [">"] else "-"
        if var.kind != "integer" and (bounds == [("!=", point)] or (may_be_two_sided and not bounds)):
            return var, point, ""
        remedy = r"write `sufficiently small g > 0`, `sufficiently large n`, or `x < 1 sufficiently close to 1`"
        raise ReadError(head.span, f"it is unclear from which side `{var.name}` comes, or to what", remedy)


def _bounds(var: t.Var, statement: t.Statement) -> list[tuple[t.Op, t.Expr]]:
    """What it says of the variable. Anything but a bound counts as an equation, which is refused."""
    links = [link for s in t.conjuncts(statement) for link in (s.links if isinstance(s, t.Chain) else [s])]
    found: list[tuple[t.Op, t.Expr]] = []
    for link in links:
        if isinstance(link, t.Compare) and var in link.children:
            found.append((link.op, link.right) if link.left == var else (t.MIRRORED[link.op], link.left))
        else:
            found.append(("=", var))
    return found
