"""The regions in which to look: all that the assumptions allow, each way for the target to fail, and its ties."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations, islice
from random import Random
from typing import NamedTuple

from numeric.kernel.witness import premises
from numeric.sampling.region import Region
from proofs_check.search import planner
from proofs_check.search.instances import grid, range_of
from proofs_check.search.logic import cases, needed, universals
from proofs_check.search.screen import may_vanish
from proofs_check.witness.opening import statements_of
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.differentiate import derivative
from symbolic.domain import conditions, unguarded
from symbolic.tree import Compare, Expr, Problem, Statement

_MAX_TIE_NODES = 300
_MAX_TIE_VARIABLES = 6
# Solving more equations than this together, where they have denominators, can outlast the whole search.
_MAX_SLOPES = 3
_INSTANCES = 3


class Aim(NamedTuple):
    """A region, and what a counterexample in it must meet beyond the assumptions."""

    region: Region
    wanted: Statement


def _instances(formula: Statement) -> Iterator[Statement]:
    """A few instances of a `for all`, which bound the coefficients of a function."""
    if isinstance(formula, t.ForAll) and t.free_variables(formula.domain) <= {*formula.variables}:
        for values in islice(grid(range_of(formula), {}), _INSTANCES):
            if all(isinstance(value, Fraction) for value in values.values()):
                instance = t.substitute(formula.body, {var: t.Num(value) for var, value in values.items()})
                yield from t.conjuncts(needed(unguarded(instance)))


def _has_denominators(expr: Expr) -> bool:
    return any(isinstance(node, t.Div) and t.free_variables(node.denominator) for node in t.walk(expr))


def _tie_equations(gap: Expr) -> Iterator[list[Expr]]:
    """Where a gap that keeps one sign may close: where a factor vanishes, or where it is stationary."""
    variables = [var for var in t.variables_of(gap) if var.kind == "real"]
    with suppress(rational.TooLarge):
        yield from ([factor] for factor, power in rational.factors(gap)[1] if power > 0 and t.free_variables(factor))
    if len(variables) <= _MAX_TIE_VARIABLES and not any(map(t.bound_variables, t.walk(gap))):
        slopes = [derivative(gap, var) for var in variables]
        yield from ([slope] for slope in slopes)
        yield from (
            [slopes] if 1 < len(slopes) <= (_MAX_SLOPES if _has_denominators(gap) else _MAX_TIE_VARIABLES) else []
        )
    yield from [[var - variables[0] for var in variables[1:]]] if len(variables) > 2 else []
    yield from ([a - b] for a, b in combinations(variables, 2))


class Aims:
    def __init__(self, problem: Problem, domains: Sequence[Statement] = ()) -> None:
        self.problem = problem
        nodes = list(t.walk(*statements_of(problem)))
        self.size = len(nodes)
        self.costly = any(isinstance(node, t.Sum | t.Product | t.Integral | t.Limit) for node in nodes)
        self.assumed = tuple(part for s in problem.assumptions for part in t.conjuncts(needed(s)))
        self.wanted = t.all_of([needed(problem.target, False), *map(needed, problem.regularity)])
        self._variables = tuple(t.variables_of(*statements_of(problem)))
        self.instances = tuple(instance for part in self.assumed for instance in _instances(part))
        sided = [c for s in statements_of(problem) for c in conditions(s) if isinstance(c, Compare)]
        self._optional = (*(part for s in domains for part in t.conjuncts(needed(s))), *sided)
        self.has_conditions = not {*conditions(problem.target)} <= {*self.assumed}
        self._regions: dict[object, Region] = {}

    def _region(self, constraints: Sequence[Statement], variety: int = 0, defined: bool = True) -> Region:
        key = tuple(constraints), variety, defined
        if key not in self._regions:
            given = tuple(dict.fromkeys((*constraints, *self.instances)))
            variables = dict.fromkeys((*self._variables, *t.variables_of(*given)))
            optional = tuple(s for s in self._optional if defined and t.free_variables(s) <= variables.keys())
            self._regions[key] = planner.region(given, tuple(variables), optional, variety, self.costly)
        return self._regions[key]

    @cached_property
    def ranges(self) -> dict[Statement, Region]:
        found = (pair for formula in (*self.assumed, self.wanted) for pair in universals(formula))
        regions = {formula: range_of(quantifier) for formula, quantifier in found}
        return {formula: region for formula, region in regions.items() if not region.equations}

    def anywhere(self) -> Region:
        """The assumptions, with no regard to where the target is defined."""
        return self._region(self.assumed, defined=False)

    def broad(self, varieties: int) -> Iterator[Aim]:
        """The assumptions alone: their equations solved in several ways, and their alternatives one at a time."""
        seen: set[Region] = set()
        branches = [case for case in islice(cases(t.all_of(self.assumed)), varieties) if case != self.assumed]
        for variety in range(varieties):
            for constraints in [self.assumed, *branches[variety : variety + 1]]:
                if (region := self._region(constraints, variety)) not in seen:
                    seen.add(region)
                    yield Aim(region, self.wanted)

    def premised(self, varieties: int) -> Iterator[Region]:
        """Where the premises of a conclusion hold, as only there does a trial show anything."""
        for given in dict.fromkeys(filter(None, premises(self.problem.target))):
            ways = list(islice(cases(t.all_of([*self.assumed, *map(needed, given)])), varieties))
            yield from dict.fromkeys(self._region(case, variety) for variety in range(varieties) for case in ways)

    def _failures(self, rng: Random) -> list[tuple[Statement, ...]]:
        found = list(cases(t.all_of([self.wanted, *self.assumed])))
        return found if len(found) <= 4 else rng.sample(found, len(found))

    def narrow(self, varieties: int, rng: Random) -> Iterator[Aim]:
        """Each way to fail, as constraints of its own, so that thin sets and equations are hit."""
        seen = {self._region(self.assumed)}
        failures = self._failures(rng)
        for variety in range(varieties):
            for case in failures:
                if (region := self._region(case, variety)) not in seen:
                    seen.add(region)
                    yield Aim(region, t.all_of(part for part in case if part not in self.assumed))

    def ties(self, rng: Random, screened: bool) -> Iterator[Aim | None]:
        """A strict inequality may fail only where its sides meet. None stands for a tie that was `screened` out."""
        for case in self._failures(rng) if self.size < _MAX_TIE_NODES else ():
            for part in case:
                if isinstance(part, Compare) and part.op in ("<=", ">=", "=") and part not in self.assumed:
                    rest = [other for other in case if other != part]
                    for equations in _tie_equations(unguarded(part.left - part.right)):
                        if screened and not all(may_vanish(self.assumed, equation) for equation in equations):
                            yield None
                        else:
                            yield Aim(self._region([*rest, *(t.compare(e, "=") for e in equations)]), self.wanted)


# Each search of a claim, with its rising effort, has the same aims.
aims_of = lru_cache(maxsize=64)(Aims)
