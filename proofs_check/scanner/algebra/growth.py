"""How many terms a tree could have once it is multiplied out, so that algebra is refused before it swells."""

from __future__ import annotations

import math
from functools import lru_cache

from symbolic import tree as t
from symbolic.algebra.quotient import TooLarge
from symbolic.tree import Node

# For what is only tested against zero, and for what becomes a tree again, as an argument does.
MAX_TESTED, MAX_REBUILT = 200_000, 600
# Cancelling x - 1 from x^n - 1 makes n terms.
MAX_POWER = 120
_CEILING = 10**9


def bounded(node: Node, limit: int) -> None:
    if max(_terms(node)) > limit:
        raise TooLarge


@lru_cache(maxsize=1 << 16)
def _terms(node: Node) -> tuple[int, int]:
    """Bounds for the numerator and the denominator."""
    parts = [_terms(child) for child in node.children]
    match node:
        case t.Add():
            # Equal denominators are the rule, so each size of denominator is counted once.
            below = math.prod({bottom for _, bottom in parts})
            found = sum(top * below // bottom for top, bottom in parts), below
        case t.Mul() | t.Neg():
            found = math.prod(top for top, _ in parts), math.prod(bottom for _, bottom in parts)
        case t.Div():
            found = parts[0][0] * parts[1][1], parts[0][1] * parts[1][0]
        case t.Pow(_, t.Num(value) | t.Neg(t.Num(value))) if value.denominator == 1:
            power = min(abs(int(value)), 1000)
            if power > MAX_POWER and t.free_variables(node):
                raise TooLarge
            top, bottom = (math.comb(count + power - 1, power) if count < 1000 else _CEILING for count in parts[0])
            found = (top, bottom) if isinstance(node.exponent, t.Num) and value > 0 else (bottom, top)
        case _:
            for child in node.children:
                bounded(child, MAX_REBUILT)
            found = 1, 1
    return min(max(found[0], 1), _CEILING), min(found[1], _CEILING)
