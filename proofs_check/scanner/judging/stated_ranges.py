"""A formula that is stated for some values of its index or argument, and is then summed over others."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.ranges import is_unranged
from proofs_check.scanner.judging.facts import Fact
from proofs_check.scanner.reading.customs import Domain
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import Expr


def is_left(premise: Fact, sides: Sequence[Expr], written: str) -> bool:
    """Whether it was put under a sum or an integral, and none of the step's stays where it is said to hold."""
    is_bound = any(var.name.startswith(atoms.BOUND) for var in t.free_variables(premise.difference))
    totals = [node for node in t.walk(*sides) if isinstance(node, t.Sum | t.Integral | t.Product)] if is_bound else []
    ranged, qualifier = [total for total in totals if not is_unranged(total)], premise.link.qualifier
    for name in map(shown, premise.varied) if totals else ():
        letter, domain = re.escape(name), premise.link.customs.domain_of(name)
        if re.search(rf"{letter} \\ne|\\ne {letter}", qualifier) and not re.search(r"\\ne|<|>", written):
            return True
        members = re.search(rf"{letter} \\in ([A-Z])\b", qualifier)
        if members and ranged and members[1] not in written:
            return True
        if listed := re.search(rf"{letter} = (\d+),.*\\dots ?, ?([^,]+)$", qualifier):
            ends = [total.lower for total in ranged if shown(total.upper).startswith(listed[2])]
            if ranged and all(_number(end, math.inf) < int(listed[1]) for end in ends):
                return True
        elif domain and ranged and all(_is_beyond(total, domain) for total in ranged):
            return True
    return False


def _is_beyond(total: Any, domain: Domain) -> bool:
    return _number(total.lower, math.inf) < domain.lower or _number(total.upper, -math.inf) > domain.upper


def _number(end: Expr, default: float) -> float:
    if t.INFINITY in t.walk(end):
        return math.inf if end == t.INFINITY else -math.inf
    value = rational.normal(end)
    return float(value.value) if isinstance(value, t.Num) else default
