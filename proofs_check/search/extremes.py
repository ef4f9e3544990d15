"""Exact points where floating point sees nothing: ties at the ends of ranges, and scales beyond its reach."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from random import Random

from numeric.sampling.region import EDGE, Region
from proofs_check.provers.base import features
from proofs_check.search.points import Values, may_end_at, point
from proofs_check.witness.opening import statements_of
from symbolic import tree as t

_FAR_SCALES = (25, 120, 1500, 500)
_HUGE_SCALES = (10**4, 10**6, 10**12, 10**5, 10**30, 3000, 10**8)
_STRIDES = (3.0, -3.0, 8.0, -8.0)
_MOST_AT_ENDS = 3
_SLOW_OR_FAST = {"power", "exp", "ln", "log"}
_LONGEST_PLAIN_NUMBER, _HIGHEST_PLAIN_ROOT = 200, 4
# Ratios of up to e to these powers are resolved by floats, and are dwarfed by the farthest fractions.
_WITHIN_FLOATS, _WITHIN_FRACTIONS = 30, 150


def corners(region: Region) -> Iterator[Values | None]:
    """Points with one variable, and then more, at an end that its range includes."""
    steps = region.steps[: len(region.free)]
    edges = [(n, u) for n, step in enumerate(steps) for u in (-EDGE, EDGE) if may_end_at(step, u)]
    for count in range(1, min(len(steps), _MOST_AT_ENDS) + 1):
        for chosen in map(dict, combinations(edges, count)):
            if len(chosen) == count:
                yield point(region, [chosen.get(n, 0.0) for n in range(len(region.steps))], 0.3)


def far_out(region: Region, rng: Random, count: int, given: Values | None = None) -> Iterator[Values | None]:
    """Points with one variable, or a few, at a scale beyond floating point."""
    for turn in range(count if region.free else 0):
        scale = _FAR_SCALES[turn // 2 % len(_FAR_SCALES)] * (-1) ** turn
        chosen = rng.sample(range(len(region.free)), rng.choice([1, 1, len(region.free)]))
        yield point(region, [scale if i in chosen else rng.gauss(0, 1) for i in range(len(region.steps))], 0.3, given)


def beyond(region: Region, problem: t.Problem) -> Iterator[Values | None]:
    """Points with one variable, or all, so far out that only the leading terms count. Only there may a power win."""
    bearing = _bearing_on_the_target(problem)
    everything = [n for n, var in enumerate(region.free) if var in bearing]
    for scale, side in product(turning_scales(problem), (1, -1)):
        for chosen in [*([i] for i in everything), *([everything] if len(everything) > 1 else [])]:
            yield point(region, [side * scale * (i in chosen) for i in range(len(region.steps))], 0.3)


def _bearing_on_the_target(problem: t.Problem) -> frozenset[t.Var]:
    """Its own variables, and those that assumptions join to them. A file's assumptions often speak of others too."""
    found, rest = t.free_variables(problem.target), [*map(t.free_variables, statements_of(problem))]
    while joined := [names for names in rest if names & found and not names <= found]:
        found = found.union(*joined)
    return found


def graded(region: Region) -> Iterator[Values | None]:
    """Points at which each variable, in the order of their names, is on a scale far from the one before."""
    names = sorted(step.var.name for step in region.steps)
    for stride in _STRIDES if len(names) > 2 else ():
        yield point(region, [stride * (names.index(step.var.name) - len(names) // 2) for step in region.steps], 0.3)


def turning_scales(problem: t.Problem) -> Sequence[int]:
    """The coordinates at which the claim may first fail. Huge ones give exponentials, which are slow to compare."""
    statements = statements_of(problem)
    nodes = list(t.walk(*statements))
    has_high_root = any(isinstance(node, t.Root) and node.index > _HIGHEST_PLAIN_ROOT for node in nodes)
    if has_high_root or features(*statements) & _SLOW_OR_FAST:
        return _HUGE_SCALES
    if all(_height(node) <= _LONGEST_PLAIN_NUMBER for node in nodes if isinstance(node, t.Num)):
        return ()
    known: dict[t.Node, float] = {}
    scale = sum(_scale(statement, known) for statement in statements)
    return () if scale <= _WITHIN_FLOATS else (max(_FAR_SCALES),) if scale <= _WITHIN_FRACTIONS else _HUGE_SCALES


def _height(number: t.Num) -> int:
    return abs(number.value.numerator) + number.value.denominator


def _scale(node: t.Node, known: dict[t.Node, float]) -> float:
    """About the logarithm of the largest ratio that the node's numbers can make."""
    if node not in known:
        inner = sum(_scale(child, known) for child in node.children)
        match node:
            case t.Num():
                known[node] = math.log(_height(node))
            case t.Pow(exponent=t.Num() as exponent):
                known[node] = inner * min(_height(exponent), _WITHIN_FRACTIONS)
            case t.Root(index=index):
                known[node] = inner * index
            case t.Apply(name) if name not in ("abs", "max", "min"):
                known[node] = math.inf
            case _:
                known[node] = inner
    return known[node]
