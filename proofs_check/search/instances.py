"""Suggests instances that may settle a quantifier, and guesses its outcome where none does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

from numeric.kernel import Outcome
from numeric.kernel.witness import Examination, Pass, Witness, examine
from numeric.sampling.region import EDGE, Region
from proofs_check.search import planner
from proofs_check.search.extremes import far_out
from proofs_check.search.logic import cases, needed
from proofs_check.search.points import Values, draws, point, tamed
from proofs_check.search.screen import suspects
from proofs_check.witness.opening import Quantifier
from proofs_check.witness.quantifiers import Instance, by_instance, described, open_quantifiers, without_instance
from symbolic import tree as t
from symbolic.tree import Problem, Statement

_LINE = (0, 3, -3, 400, -400, 1, -1, EDGE, -EDGE, 9, -9, 20, -20)
_MAX_CASES = 4


def range_of(quantifier: Quantifier) -> Region:
    return planner.region(tuple(t.conjuncts(needed(quantifier.domain))), quantifier.variables)


def grid(region: Region, given: Values) -> Iterator[Values]:
    """A few points, spread over the region's scales."""
    dimension = len(region.steps)
    spread = [([u], 0.3) for u in _LINE] if dimension == 1 else islice(draws(dimension, Random(0)), 16)
    for coordinates, tolerance in islice(spread, 3 if not region.free else None):
        if (values := point(region, tamed(region, coordinates), tolerance, given)) is not None:
            yield values
    yield from filter(None, far_out(region, Random(0), 10 * (dimension > 1), given))


def _regions(quantifier: Quantifier) -> Iterator[Region]:
    """Where an instance that settles the quantifier may lie."""
    yield range_of(quantifier)
    settling = t.all_of([needed(quantifier.domain), needed(quantifier.body, isinstance(quantifier, t.Exists))])
    for case in islice(cases(settling), _MAX_CASES):
        yield from (planner.region(case, quantifier.variables, (), variety) for variety in (0, 1))


def instances(quantifier: Quantifier, given: Values, careful: bool) -> Iterator[Instance]:
    """Points of a grid; or, when `careful`, those that floating point picks from many."""
    exists = isinstance(quantifier, t.Exists)
    if careful:
        here = t.substitute(quantifier, described(given)[0])
        if not t.free_variables(here):
            found = suspects(tuple(t.conjuncts(here.domain)), t.Not(here.body) if exists else here.body)
            yield from (Instance(values, 2) for values in found)
        return
    for region in dict.fromkeys(_regions(quantifier)):
        passes = 3 if exists and (region.solved or region.equations) else 1
        yield from (Instance(values, passes) for values in grid(region, given))


def presumed(problem: Problem, witness: Witness, passes: Sequence[Pass]) -> Examination:
    """A guess that takes no proof: each quantifier that no instance settles is presumed to go the other way."""
    found = examine(problem, witness, passes=passes)
    known: dict[Statement, Outcome] = {}
    for quantifier in open_quantifiers(problem, witness):
        if Outcome.TRUE not in found.assumed:
            break
        known[quantifier] = by_instance(quantifier, witness, instances) or without_instance(quantifier)
        found = examine(problem, witness, known, passes)
    return found
