"""Unknown functions with a positive slope on a closed range, as a distribution function has.

Their values at given points are ordered as the points are. Facts that say so are far cheaper than the `for all`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

from proofs_check.provers.base import QUICK
from proofs_check.provers.calculus.setting import RangeFacts
from proofs_check.provers.structure.universal import applications
from symbolic import tree
from symbolic.domain import side_conditions
from symbolic.tree import Call, Compare, Expr, Node, Op, Statement, compare


class Rising(NamedTuple):
    fact: Statement
    slope: Call
    lower: Expr
    upper: Expr

    def at(self, point: Expr, order: int = 0) -> Call:
        return replace(self.slope, args=(point,), orders=(order,))

    def covers(self, points: Sequence[Expr], setting: RangeFacts) -> bool:
        plain = _without_quantifiers(setting)
        links = (link for point in points for link in ((self.lower, point), (point, self.upper)))
        return all(a == b or plain.shows(compare(a, "<=", b), QUICK) for a, b in links)

    def between(self, lower: Expr, point: Expr, upper: Expr, op: Op) -> list[Statement]:
        """For three points of the range that are ordered by `op`."""
        value = self.at(point)
        return [compare(self.at(point, 1), ">"), compare(self.at(lower), op, value), compare(value, op, self.at(upper))]


def _without_quantifiers(setting: RangeFacts) -> RangeFacts:
    return replace(setting, facts=tuple(fact for fact in setting.facts if not isinstance(fact, tree.ForAll)))


def distributions(facts: Sequence[Statement]) -> Iterator[Rising]:
    for fact in facts:
        match fact:
            case tree.ForAll(
                (var,),
                tree.And((Compare(lower, "<=", first), Compare(second, "<=", upper))),
                Compare(Call(_, (arg,), (1,)) as slope, ">", tree.ZERO),
            ) if var == first == second == arg and var.kind == "real":
                if not any(var in tree.free_variables(end) or side_conditions(end) for end in (lower, upper)):
                    yield Rising(fact, slope, lower, upper)


def with_values_known(
    functions: Sequence[Rising], nodes: Sequence[Node], ends: Sequence[Expr], setting: RangeFacts
) -> RangeFacts:
    """With facts about the points that occur, in place of the `for all` wherever those points are all in order."""
    plain, found, spent = _without_quantifiers(setting), list[Statement](), []
    for each in functions:
        used = [call.args[0] for call in applications(*nodes) if getattr(call, "name", "") == each.slope.name]  # type: ignore[union-attr]
        points = list(dict.fromkeys([each.lower, *ends, *used, each.upper]))
        inside = [point for point in points if each.covers([point], setting)]
        found += [compare(each.at(point, 1), ">") for point in inside]
        calls = (node for node in tree.walk(*nodes) if isinstance(node, Call) and node.name == each.slope.name)
        is_whole = inside == points and all(isinstance(c.args[0], tree.Var) or c.args[0] in used for c in calls)
        for a, b in combinations(inside, 2):
            ops: tuple[Op, ...] = ("<", ">", "=", "<=", ">=")
            op = next((op for op in ops if plain.shows(compare(a, op, b), QUICK)), None)
            found += [compare(each.at(a), op, each.at(b))] if op else []
            is_whole &= op is not None
        spent += [each.fact] if is_whole else []
    return replace(setting, facts=(*(fact for fact in setting.facts if fact not in spent), *found))
