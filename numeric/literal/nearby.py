"""Statements about all values near a point, which must give one answer all along the way to it."""

from __future__ import annotations

from itertools import pairwise

from numeric.literal.environment import By, Environment, holds, value
from numeric.literal.methods import paths
from numeric.literal.reals import Real, Undefined, Unsure, mp, size, total
from symbolic import tree as t

# Wider than a limit's gaps, so that a comparison can still tell its sides apart.
_GAPS = (mp.sqrt(2) / 10**4, mp.sqrt(3) / 10**6, mp.sqrt(5) / 10**8)
_TREND, _STEADY = 8, 0.01


@holds.register
def _near(node: t.Near, env: Environment) -> bool:
    found: list[bool] = []
    for path in paths(value(node.point, env), node.side, node.var.kind == "integer", _GAPS):
        places = [env.binding(node.var.name, x, By.MOVED) for x in path]
        try:
            if isinstance(node.body, t.Remainder):
                answers = {_is_of_its_order(node.body, places)}
            else:
                answers = {holds(node.body, place) for place in places}
        except Undefined:
            raise Unsure("undefined on the way") from None
        if len(answers) > 1:
            raise Unsure("the answer changes on the way")
        found += answers
    return all(found)


def _ratio(node: t.Remainder, env: Environment) -> Real:
    steps = env.tally.steps
    left, right, order = (value(side, env) for side in (node.left, node.right, node.order))
    if not order or env.tally.steps > steps + 2:
        raise Unsure("a numerical method's error could pass for the remainder")
    return size(total([left, -right]) / order)


def _is_of_its_order(node: t.Remainder, places: list[Environment]) -> bool:
    steps = list(pairwise(_ratio(node, place) for place in places))
    if all(later * _TREND <= earlier for earlier, later in steps):
        return True
    if all(later >= earlier * _TREND > 0 for earlier, later in steps):
        return False
    if all(abs(later - earlier) < _STEADY * earlier for earlier, later in steps):
        return not node.little
    raise Unsure("the remainder shows no trend")
