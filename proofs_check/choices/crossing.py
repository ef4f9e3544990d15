"""An equation in one unknown has a root if its sides are continuous, and change order between the ends of the range."""

from __future__ import annotations

from collections.abc import Sequence

from proofs_check.choices.projection import bound
from proofs_check.choices.region import Region, holds_any, is_equation
from proofs_check.provers.base import CALCULUS, features
from proofs_check.provers.calculus.setting import RangeFacts
from proofs_check.provers.calculus.unknown_functions import has_value
from symbolic import tree as t
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.domain import conditions
from symbolic.tree import INFINITY, Compare, Expr, Statement, Var, compare

# Anything else is continuous wherever it is defined.
MAY_JUMP = frozenset({"floor", "ceil", "binom", "Cases", "Guarded", "Implied", "Moment", *CALCULUS})
_INFINITIES: dict[Expr, int] = {INFINITY: 1, -INFINITY: -1}


def has_root(var: Var, statements: Sequence[Statement], region: Region) -> bool:
    """Whether some value meets them all, at each point of the region."""
    own = [s for s in statements if holds_any(s, [var])]
    equations = [s for s in own if isinstance(s, Compare) and is_equation(s)]
    if (
        len(equations) != 1
        or var.kind != "real"
        or not all(region.shows(s, hard=True) for s in statements if s not in own)
    ):
        return False
    zero = t.Add((equations[0].left, t.Neg(equations[0].right)))
    lines = [line for s in own if getattr(s, "op", "") in (">", ">=") and (line := bound(s, var, region))]
    lower, upper = (_tightest([end for towards, end in lines if towards == side], side, region) for side in (1, -1))
    if lower is None or upper is None:
        return False
    ends = ((lower, compare(var, ">", lower)), (upper, compare(var, "<", upper)))
    inside = region.given(*(beyond for end, beyond in ends if end not in _INFINITIES))
    has_room = lower in _INFINITIES or upper in _INFINITIES or region.shows(compare(lower, "<", upper), hard=True)
    needed = (*conditions(zero), smoothness(zero, var), *(s for s in own if s != equations[0]))
    if not has_room or not all(inside.shows(s, hard=True) for s in needed):
        return False
    signs = [_sign(limit_at(zero, var, end, side, region), region) for end, side in ((lower, 1), (upper, -1))]
    return signs[0] * signs[1] < 0


def _tightest(ends: list[Expr], side: int, region: Region) -> Expr | None:
    binding = (end for end in ends if all(region.shows(compare(side * (end - other), ">=")) for other in ends))
    return next(binding, None) if ends else -side * INFINITY


def _sign(value: Expr | None, region: Region) -> int:
    return 0 if value is None else _INFINITIES.get(value) or region.sign(value, hard=True)


def limit_at(expr: Expr, var: Var, end: Expr, side: int, region: Region) -> Expr | None:
    """By the rules for sums and products, down to the limits that are assumed of unknown functions."""
    if not holds_any(expr, [var]):
        return expr
    if "Call" in features(expr):
        return _by_parts(expr, var, end, side, region)
    return _elementary(expr, var, end, side, region) or _by_parts(expr, var, end, side, region)


def _by_parts(expr: Expr, var: Var, end: Expr, side: int, region: Region) -> Expr | None:
    is_arithmetic = isinstance(expr, t.Add | t.Neg | t.Mul | t.Div)
    parts = [limit_at(part, var, end, side, region) for part in expr.children if is_arithmetic]  # type: ignore[arg-type]
    known = [part for part in parts if part is not None]
    infinite = [_INFINITIES[part] for part in known if part in _INFINITIES]
    match expr:
        case t.Call():
            return _assumed(expr, var, end, side, region)
        case _ if len(known) < len(parts):
            return None
        case t.Neg():
            return -known[0]
        case t.Add() if len(set(infinite)) < 2:
            return infinite[0] * INFINITY if infinite else t.add(*known)
        case t.Mul() | t.Div() if not (
            isinstance(expr, t.Div) and (known[1] in _INFINITIES or not _sign(known[1], region))
        ):
            if not infinite:
                return t.multiply(*known) if isinstance(expr, t.Mul) else known[0] / known[1]
            sign = t.multiply(*(_sign(part, region) for part in known))
            return None if sign == t.ZERO else sign * INFINITY
    return None


def _elementary(expr: Expr, var: Var, end: Expr, side: int, region: Region) -> Expr | None:
    there = t.substitute(expr, {var: end})
    if expr == var or (
        end not in _INFINITIES and not features(expr) & MAY_JUMP and all(map(region.shows, conditions(there)))
    ):
        return there
    limit = t.Limit(var, expr, end, "" if end in _INFINITIES else "+" if side > 0 else "-")
    for infinity in _INFINITIES:
        if region.shows(region.closed(compare(limit, "=", infinity))):
            return infinity
    value = region.closed(limit)
    return value if not features(value) & {*CALCULUS, "inf"} and all(map(region.shows, conditions(value))) else None


def _assumed(call: t.Call, var: Var, end: Expr, side: int, region: Region) -> Expr | None:
    """With no limit assumed there, a function is continuous wherever the assumptions give it a value."""
    moving = [n for n, arg in enumerate(call.args) if holds_any(arg, [var])]
    argument = call.args[moving[0]]
    point = limit_at(argument, var, end, side, region)
    if len(moving) > 1 or point is None or holds_any(slope := derivative(argument, var), [var]):
        return None
    point = point if point in _INFINITIES else region.normal(point)
    towards = {1: "+", -1: "-", 0: "?"}[side * region.sign(slope)]

    def at(value: Expr) -> t.Call:
        return t.Call(
            call.name, (*call.args[: moving[0]], value, *call.args[moving[0] + 1 :]), call.orders, call.parameters
        )

    for fact in region.facts:
        match fact:
            case Compare(t.Limit(dummy, body, place, way), "=", value) if body == at(dummy) and place == point:
                if (point in _INFINITIES or way == towards or (not way and towards != "?")) and not holds_any(
                    call, [dummy] if dummy != var else []
                ):
                    return value
    if point in _INFINITIES:
        return None
    return at(point) if has_value(at(point), RangeFacts(region.facts, region.work.ladder)) else None
