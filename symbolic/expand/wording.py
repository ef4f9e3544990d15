"""The phrases of propositions, restated with limits, quantifiers and cases."""

from __future__ import annotations

from symbolic import tree as t
from symbolic.tree import ONE, TRUE, ZERO, Expr, Statement


def as_limits(near: t.Near) -> Statement:
    """Each side is a limit of its own, since a two-sided one would pass over a side with no values."""
    sides = [near.side] if near.side or near.point in (t.INFINITY, -t.INFINITY) else ["+", "-"]
    if isinstance(body := near.body, t.Remainder):
        # r²/(1 + r²) has a finite limit even where r has none: 0 if r vanishes, and 1 if r is unbounded.
        square = t.Pow(t.Div(t.Add((body.left, t.Neg(body.right))), body.order), t.as_expr(2))
        gauge: Expr = t.Div(square, t.Add((ONE, square)))
        op, value = ("=", ZERO) if body.little else ("<", ONE)
    else:
        # An indicator tends to 1 just if it is 1 in the end.
        gauge, op, value = t.Cases(((body, ONE), (TRUE, ZERO))), "=", ONE
    return t.all_of(t.Compare(t.Limit(near.var, gauge, near.point, side), op, value) for side in sides)  # type: ignore[arg-type]


def exactly_one(exists: t.Exists) -> Statement:
    """Of an expanded `exists`."""
    holds = t.all_of([exists.domain, exists.body])
    others: dict[t.Var, t.Var] = {}
    for var in exists.variables:
        others[var] = t.Var(
            t.primed(
                var.name, {part.name for part in t.walk(exists, *others.values()) if isinstance(part, t.Var | t.Call)}
            ),
            var.kind,
        )
    both = t.all_of([holds, t.substitute(holds, others)])
    same = t.all_of(t.Compare(var, "=", other) for var, other in others.items())
    return t.And((exists, t.ForAll((*others, *others.values()), both, same)))


def sign(arg: Expr) -> Expr:
    return t.Cases(((t.compare(arg, ">"), ONE), (t.compare(arg, "<"), -ONE), (TRUE, ZERO)))
