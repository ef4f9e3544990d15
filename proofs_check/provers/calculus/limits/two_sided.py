"""A limit as written: over the sides on which the expression is defined, which must agree."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from proofs_check.provers.calculus.limits.one_sided import Approach
from proofs_check.provers.calculus.setting import INFINITIES, NoMethod, NoValue, RangeFacts
from symbolic import tree
from symbolic.tree import Expr

_SIDES = {"": (1, -1), "+": (1,), "-": (-1,)}


def limit(node: tree.Limit, body_near: Callable[[Approach], Expr], setting: RangeFacts) -> Expr:
    """It may be infinite. `body_near` gives the body in a form that holds at all points near enough."""
    setting.note("asymptotic expansion")
    if node.var.kind == "integer" and node.point not in INFINITIES:
        raise NoMethod
    values = []
    for side in (1,) if node.point in INFINITIES else _SIDES[node.side]:
        approach = Approach(node.var, node.point, side)
        with suppress(NoValue):
            values.append(approach.limit(body_near(approach), setting))
    if not values:
        raise NoValue
    first, last = values[0], values[-1]
    if first != last and (first in INFINITIES or last in INFINITIES or setting.is_(first - last, "!=")):
        raise SidesDiffer
    return first


class SidesDiffer(NoValue):
    """Each side has a limit of its own."""
