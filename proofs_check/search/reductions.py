"""Problems in real and integer variables only, whose points are witnesses of one with functions, families or chance."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice, tee
from random import Random
from typing import Any

from numeric.kernel import Distribution, Outcome, Undefined, Unknown, truth
from numeric.kernel.witness import Witness
from proofs_check.search import functions
from proofs_check.search.closed_values import folded, tidied
from proofs_check.search.cones import Cone, mixtures
from proofs_check.search.distribution_functions import distribution_functions
from proofs_check.search.distributions import with_outcomes
from proofs_check.search.functions import Template
from proofs_check.search.jets import Jets, jets
from proofs_check.search.points import Values
from proofs_check.search.sequences import with_equal_members, with_lengths
from proofs_check.witness.candidate import Candidate
from proofs_check.witness.functions import Function, calls, instantiated
from proofs_check.witness.opening import Opened, mapped, statements_of
from symbolic import tree as t
from symbolic.tree import Expr, Problem, Var

_MAX_FAMILIES = 160
_MAX_WITH_LIMITS = 40
_IN_A_ROW = 3


@dataclass(frozen=True)
class Reduction:
    """`variables` are those of the witness. `distribution` and `functions` are written in the problem's other ones."""

    problem: Problem
    variables: tuple[Var, ...]
    fixed: Mapping[Var, Fraction] = field(default_factory=dict)
    distribution: Distribution | None = None
    functions: Mapping[str, Template] = field(default_factory=dict)
    jets: Jets | None = None
    equal_members: bool = False
    singular: bool = False

    @property
    def is_whole(self) -> bool:
        """Whether each of its points is a witness as it stands."""
        return not (self.fixed or self.distribution or self.functions or self.jets or self.equal_members)

    def candidate(self, values: Values) -> Candidate | None:
        """None if a function or the distribution would need a number that has no closed form."""
        closed = {
            var: t.as_expr(value)
            for var, value in values.items()
            if isinstance(value, Fraction) or (isinstance(value, Expr) and not t.free_variables(value))
        }
        hidden = {var for var in values if var.name.startswith("#")}
        shown = {var: value for var, value in values.items() if var not in hidden}
        if not hidden <= closed.keys() or any(
            isinstance(x, Expr) and t.free_variables(x) & hidden for x in shown.values()
        ):
            return None
        # A variable or coefficient that has dropped out may be anything.
        coefficients = {var for f in self.functions.values() for var in t.free_variables(f.body) - {*f.parameters}}
        chosen = {var: closed.get(var, t.ZERO) for var in coefficients}
        actual = {
            name: Function(f.parameters, t.rewrite(t.substitute(f.body, chosen), tidied))
            for name, f in self.functions.items()
        }
        if self.jets:
            actual = self.jets.functions({var: x for var, x in values.items() if isinstance(x, Fraction)}) or {}
            if not actual:
                return None
        with suppress(Undefined, Unknown):
            distribution = self.distribution and Distribution(
                tuple(folded(weight, values) for weight in self.distribution.probabilities),
                {var: tuple(_outcome(x, values) for x in xs) for var, xs in self.distribution.values.items()},
            )
            witness = Witness({**dict.fromkeys(self.variables, Fraction(1)), **shown, **self.fixed}, distribution)
            return Candidate(witness, actual, self.equal_members)
        return None


def _outcome(value: Expr, values: Values) -> Any:
    """A variable that has dropped out may be anything."""
    known = dict.fromkeys(t.free_variables(value), Fraction(0)) | values
    return known[value] if isinstance(value, Var) else folded(value, known)


def _fitting(name: str, problem: Problem, rng: Random, admits: Callable[[Problem], bool]) -> Iterator[Template]:
    """The families in which some member seems to meet the `for all` assumptions on this function alone."""
    own = [s for s in problem.assumptions if isinstance(s, t.ForAll) and calls(s).keys() == {name}]

    def fitting(families: Iterator[Template]) -> Iterator[Template]:
        for family in (family for family in families if _may_have_limits(name, family, problem)):
            if {*own} <= family.granted or admits(_within(Problem(tuple(own), t.TRUE), {name: family})):
                yield family

    yield from fitting(distribution_functions(name, problem.assumptions))
    if any(_is_limit_of_a_function(s) and name in calls(s) for s in problem.assumptions):
        # The limits of longer families cost the kernel too much.
        yield from fitting(islice(functions.candidates(name, statements_of(problem), rng), _MAX_WITH_LIMITS))
        return
    cones = fitting(mixtures(name, problem.assumptions, rng, _MAX_FAMILIES))
    others = fitting(islice(functions.candidates(name, statements_of(problem), rng), _MAX_FAMILIES))
    # Where more than signs are assumed, the classic forms are the likelier to fit.
    first, second = (cones, others) if own and {*own} <= Cone(name, own, own).granted else (others, cones)
    while batch := [*islice(first, _IN_A_ROW)]:
        yield from batch
        yield from islice(second, 1)
    yield from second


def _is_limit_of_a_function(statement: t.Statement) -> bool:
    """As Inada's conditions are. A family meets one whatever its coefficients' sizes, or else by no plan."""
    is_limit = isinstance(statement, t.Compare) and statement.op == "=" and isinstance(statement.left, t.Limit)
    return is_limit and len(calls(statement)) == 1 and not t.free_variables(statement)


def _may_have_limits(name: str, family: Template, problem: Problem) -> bool:
    own = [s for s in problem.assumptions if _is_limit_of_a_function(s) and name in calls(s)]
    limits = instantiated(t.all_of(own), {name: family})
    members = (dict.fromkeys(t.free_variables(limits), Fraction(x)) for x in ("1", "-1", "1/2"))
    return not own or any(truth(limits, values) is Outcome.TRUE for values in members)


def _within(problem: Problem, chosen: Mapping[str, Template]) -> Problem:
    """The problem for these families, with bounds on their coefficients in place of the assumptions that they grant."""
    kept = (s for s in problem.assumptions if not any(s in family.granted for family in chosen.values()))
    kept = (s for s in kept if not (_is_limit_of_a_function(s) and calls(s).keys() <= chosen.keys()))
    bounds = (bound for family in chosen.values() for bound in family.bounds)
    return mapped(replace(problem, assumptions=(*bounds, *kept)), lambda s: instantiated(s, chosen))


def _with_functions(problem: Problem, rng: Random, admits: Callable[[Problem], bool]) -> Iterator[dict[str, Template]]:
    """Each function's families in step, and between them mixtures of those seen so far."""
    streams = {name: _fitting(name, problem, rng, admits) for name in calls(*statements_of(problem))}
    seen: dict[str, list[Template]] = {name: [] for name in streams}
    if not streams:
        yield {}
    while fresh := {name: family for name, stream in streams.items() if (family := next(stream, None))}:
        for name, family in fresh.items():
            seen[name].append(family)
        if not all(seen.values()):
            return
        yield (latest := {name: fresh.get(name) or rng.choice(seen[name]) for name in seen})
        if len(seen) > 1 and (mixed := {name: rng.choice(seen[name]) for name in seen}) != latest:
            yield mixed


def _interleaved(streams: Iterator[Iterator[Reduction]]) -> Iterator[Reduction]:
    """Each round takes one item from a new stream, and one from each that is already open."""
    started: list[Iterator[Reduction]] = []
    while started := [*started, *islice(streams, 1)]:
        for stream in list(started):
            if (item := next(stream, None)) is None:
                started.remove(stream)
            else:
                yield item
        # The only stream so far may be spent while others wait.
        started = started or [*islice(streams, 1)]


def _outright(fact: t.Statement) -> list[t.Statement]:
    """Equations that hold unless something vanishes, as those of an implicit derivative do, taken to hold."""
    match fact:
        case t.Implies(premise, conclusion):
            unless, equations = t.conjuncts(premise), t.conjuncts(conclusion)
            if {getattr(s, "op", "") for s in unless} == {"!="} and {getattr(s, "op", "") for s in equations} == {"="}:
                return [*unless, *equations]
    return [fact]


def reductions(opened: Opened, rng: Random, admits: Callable[[Problem], bool]) -> Iterator[Reduction]:
    """Plainest first. `admits` guesses whether a problem's assumptions can be met."""
    given = opened.problem
    regular = replace(given, assumptions=tuple(part for fact in given.assumptions for part in _outright(fact)))
    found = _reductions(opened._replace(problem=regular), rng, admits)
    if regular != given:
        yield from islice(found, _IN_A_ROW + 1)
        yield from (replace(one, singular=True) for one in islice(_reductions(opened, rng, admits), 1))
    yield from found


def _reductions(opened: Opened, rng: Random, admits: Callable[[Problem], bool]) -> Iterator[Reduction]:
    problem = opened.problem
    shapes = [opened.shapes[s] for s in problem.assumptions if s in opened.shapes]
    slopes = [condition for shape in shapes for condition in functions.slope_conditions(shape)]
    problem = replace(problem, assumptions=(*slopes, *problem.assumptions))
    families = _with_functions(problem, rng, admits)

    def over_families(
        plain: Problem, sized: Problem, fixed: Values, chance: Distribution | None
    ) -> Iterator[Reduction]:
        nonlocal families
        families, own = tee(families)
        variables = tuple(var for var in t.variables_of(*statements_of(sized)) if var.kind != "random")
        for chosen in own:
            yield Reduction(_within(plain, chosen), variables, fixed, chance, chosen)

    def over_outcomes(sized: Problem, fixed: Values) -> Iterator[Reduction]:
        return _interleaved(over_families(plain, sized, fixed, chance) for plain, chance in with_outcomes(sized))

    found = _interleaved(over_outcomes(sized, fixed) for sized, fixed in with_lengths(problem))
    # A simple family makes a witness that is easier to read than a fitted function, so one goes first.
    yield from islice(found, 1)
    if free := jets(problem):
        yield Reduction(free.problem, tuple(t.variables_of(*statements_of(problem))), jets=free)
    if equal := with_equal_members(problem):
        yield from islice(found, 1)
        found = _interleaved(iter([(replace(one, equal_members=True) for one in over_outcomes(equal, {})), found]))
    yield from found
