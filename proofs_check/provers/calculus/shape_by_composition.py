"""Convexity through kinks: sums, positive multiples, maxima, and monotone convex functions of convex ones.

Every rule holds on a domain with gaps too, as the shapes are defined by chords.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofs_check.provers.base import Goal, Ladder, Proof, features, proof
from proofs_check.provers.calculus.hull import working_facts
from proofs_check.provers.calculus.setting import RangeFacts, at, moves
from symbolic import tree
from symbolic.tree import Apply, Expr, Shape, Statement, Var, compare

_OPPOSITE = {"increasing": "decreasing", "decreasing": "increasing", "convex": "concave", "concave": "convex"}
_KINKS = ("abs", "max", "min")
# Many of the parts that are tried are false, and the definition is slow to give up on those.
WITHOUT_THE_DEFINITION = 57


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not isinstance(shape := goal.target, Shape) or features(shape.expr).isdisjoint({*_KINKS, "Sum"}):
        return None
    setting = RangeFacts(working_facts(goal), ladder, effort=min(ladder.effort, WITHOUT_THE_DEFINITION))
    for needed in _reductions(shape, setting):
        parts = []
        for part in needed:
            if not (found := ladder.prove(setting.facts, part, setting.effort)):
                break
            parts.append(found)
        else:
            return proof("the rules for composing shapes", *parts, setting.proof(""))
    return None


def _of(shape: Shape, expr: Expr, sign: int = 1, strict: bool | None = None) -> Shape:
    name = shape.shape if sign > 0 else _OPPOSITE[shape.shape]
    return replace(shape, expr=expr, shape=name, strict=shape.strict if strict is None else strict)  # type: ignore[arg-type]


def _reductions(shape: Shape, setting: RangeFacts) -> Iterator[list[Statement]]:
    """Lists of statements, any one of which is enough."""
    var, curved = shape.var, shape.shape in ("convex", "concave")
    allowed = setting.forgetting(var).given(shape.domain)
    match shape.expr:
        case _ if not moves(shape.expr, var):
            yield from [] if shape.strict else [[]]
        case tree.Neg(arg):
            yield [_of(shape, arg, -1)]
        case tree.Add(terms):
            for chosen in range(len(terms)) if shape.strict else [None]:
                yield [_of(shape, term, strict=position == chosen) for position, term in enumerate(terms)]
        case tree.Mul(factors) if len(moving := [f for f in factors if moves(f, var)]) == 1:
            yield from _scaled(shape, moving[0], tree.multiply(*(f for f in factors if not moves(f, var))), allowed)
        case tree.Div(numerator, denominator) if not moves(denominator, var):
            yield from _scaled(shape, numerator, denominator, allowed)
        case Apply("max" | "min" as function, args):
            if not curved or (function == "max") == (shape.shape == "convex"):
                yield [_of(shape, arg) for arg in args]
        case Apply("abs", (arg,)) if shape.shape == "convex":
            yield [_of(shape, arg), _of(shape, arg, -1)]
        case tree.Sum(index, body, lower, upper) if not shape.strict and index != var:
            if not any(moves(part, var) for part in (lower, upper)) and not moves(shape.domain, index):
                inside = [
                    compare(a, "<=", b) for a, b in ((lower, index), (index, upper)) if tree.INFINITY not in (a, b)
                ]
                yield [tree.ForAll((index,), tree.all_of(inside), _of(shape, body))]
        case _ if curved:
            yield from _outer_function(shape, allowed)


def _scaled(shape: Shape, expr: Expr, factor: Expr, allowed: RangeFacts) -> Iterator[list[Statement]]:
    for sign in (1, -1):
        if allowed.shows(compare(sign * factor, ">" if shape.strict else ">=")):
            yield [_of(shape, expr, sign)]
            return


def _outer_function(shape: Shape, allowed: RangeFacts) -> Iterator[list[Statement]]:
    """g(h(x)) is convex if g is convex and increasing with h convex, or convex and decreasing with h concave."""
    inner = [part for part in shape.expr.children if moves(part, shape.var)]
    if (
        shape.strict
        or len(inner) != 1
        or not isinstance(shape.expr, Apply | tree.Pow | tree.Root | tree.Div | tree.Call)
    ):
        return
    if not any(isinstance(part, Apply) and part.function in _KINKS for part in tree.walk(inner[0])):
        return
    assert isinstance(inner[0], Expr)
    z = allowed.fresh(Var("z"), shape)
    outer = tree.substitute(shape.expr, {inner[0]: z})
    half_lines = (compare(z, op) for op in (">", ">=", "<", "<="))
    values = next((side for side in half_lines if allowed.shows(at(side, z, inner[0]))), tree.TRUE)
    for sign in (1, -1):
        direction = Shape(z, outer, "increasing" if sign > 0 else "decreasing", False, values)
        yield [_of(shape, inner[0], sign), direction, Shape(z, outer, shape.shape, False, values)]
