"""A whole witness, and its verification against the problem: by the kernel, with the ladder for quantifiers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice
from random import Random

from flint import ctx

from numeric.kernel import Algebraic, Outcome
from numeric.kernel.witness import PASSES, Examination, Interval, Pass, Witness, examine
from numeric.sampling.region import EDGE, Region
from proofs_check.provers.base import QUICK, Ladder, Proof, proof
from proofs_check.search import planner
from proofs_check.search.functions import Function, instantiated
from proofs_check.search.logic import Opened, Quantifier, cases, mapped, needed, statements_of
from proofs_check.search.points import Values, draws, far_out, point, tamed
from proofs_check.search.sequences import over_members
from symbolic import tree as t
from symbolic.tree import Expr, Problem, Statement, Var

_LINE = (0, 3, -3, 400, -400, 1, -1, EDGE, -EDGE, 9, -9, 20, -20)
_MAX_CASES = 4


@dataclass(frozen=True)
class Candidate:
    witness: Witness
    functions: Mapping[str, Function] = field(default_factory=dict)

    def actual(self, problem: Problem) -> Problem:
        problem = mapped(problem, lambda statement: instantiated(statement, self.functions))
        chance = self.witness.distribution.values if self.witness.distribution else ()
        return over_members(problem, self.witness.values, [*self.witness.values, *chance])


def quantifiers(problem: Problem) -> list[Quantifier]:
    return [node for node in t.walk(*statements_of(problem)) if isinstance(node, Quantifier)]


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


def by_instance(quantifier: Quantifier, witness: Witness) -> Outcome | None:
    """The outcome, if one instance shows it: a true `exists`, or a `for all` that is false or undefined."""
    exists = isinstance(quantifier, t.Exists)
    inner = Problem((quantifier.domain,), quantifier.body)
    # As balls, the witness's own intervals are never taken for unknowns of an equation in the quantifier.
    with ctx.workprec(PASSES[1][1]):
        given = dict(witness.evaluator().values)
    for region in dict.fromkeys(_regions(quantifier)):
        passes = PASSES[:3] if exists and (region.solved or region.equations) else PASSES[:1]
        for values in grid(region, given):
            found = examine(inner, Witness(values, witness.distribution), passes=passes)
            if found.feasible and (found.target is Outcome.TRUE if exists else Outcome.TRUE not in found.target):
                return found.target
    return None


def _unsettled(quantifier: Quantifier) -> Outcome:
    """The outcome if no instance settles the quantifier."""
    return Outcome.FALSE if isinstance(quantifier, t.Exists) else Outcome.TRUE


def _described(values: Values) -> tuple[dict[Var, Expr], list[Statement]]:
    """The values that can be put in, and facts about the rest."""
    closed: dict[Var, Expr] = {}
    facts: list[Statement] = []
    for var, value in values.items():
        if isinstance(value, Algebraic | Interval):
            facts += [t.compare(var, ">=", value.lower), t.compare(var, "<=", value.upper)]
        if isinstance(value, Algebraic):
            facts.append(t.compare(polynomial(value, var), "="))
        elif isinstance(value, Fraction | Expr):
            closed[var] = t.as_expr(value)
    return closed, facts


def polynomial(number: Algebraic, var: Var) -> Expr:
    return t.add(*reversed([coefficient * var**power for power, coefficient in enumerate(number.coefficients)]))


def _by_proof(
    quantifier: Quantifier, stated: Statement, witness: Witness, ladder: Ladder, effort: int
) -> tuple[Outcome | None, Proof | None]:
    """Proves at the witness that a `for all`, which may be `stated` as a shape, holds; or that an `exists` fails."""
    closed, facts = _described(dict(witness.values))
    quantifier = t.substitute(quantifier, closed)
    apart = {var: t.fresh(var, *facts) for var in quantifier.variables}
    domain, body = (t.substitute(part, apart) for part in (quantifier.domain, quantifier.body))
    exists = isinstance(quantifier, t.Exists)
    goal = ([*facts, domain, body], t.FALSE) if exists else (facts, t.substitute(stated, closed))
    shown = ladder.prove(*goal, QUICK)
    if not shown and not facts:
        from proofs_check.search.screen import may_hold

        # The screen says no only of an instance that the kernel has verified.
        if not may_hold(tuple(t.conjuncts(domain)), t.Not(body) if exists else body):
            return Outcome.TRUE if exists else Outcome.FALSE, None
    shown = shown or ladder.prove(*goal, effort)
    return (_unsettled(quantifier) if shown else None), shown


def open_quantifiers(problem: Problem, witness: Witness) -> list[Quantifier]:
    return [q for q in quantifiers(problem) if t.free_variables(q) <= witness.values.keys()]


def presumed(problem: Problem, witness: Witness, passes: Sequence[Pass]) -> Examination:
    """A guess that takes no proof: each quantifier that no instance settles is presumed to go the other way."""
    found = examine(problem, witness, passes=passes)
    known: dict[Statement, Outcome] = {}
    for quantifier in open_quantifiers(problem, witness):
        if Outcome.TRUE not in found.assumed:
            break
        known[quantifier] = by_instance(quantifier, witness) or _unsettled(quantifier)
        found = examine(problem, witness, known, passes)
    return found


def verified(
    opened: Opened, candidate: Candidate, ladder: Ladder, effort: int, passes: Sequence[Pass] = PASSES
) -> tuple[Examination, Proof]:
    """What is surely so at the candidate, and the proofs that this rests on."""
    problem, witness = candidate.actual(opened.problem), candidate.witness
    shapes = {instantiated(spelt, candidate.functions): shape for spelt, shape in opened.shapes.items()}
    known: dict[Statement, Outcome] = {}
    proofs = []
    for quantifier in open_quantifiers(problem, witness):
        stated = instantiated(shapes[quantifier], candidate.functions) if quantifier in shapes else quantifier
        outcome, shown = by_instance(quantifier, witness), None
        if outcome is None:
            outcome, shown = _by_proof(quantifier, stated, witness, ladder, effort)
        if outcome is not None:
            known[quantifier] = outcome
        proofs += [shown] if shown else []
        if quantifier in problem.assumptions and outcome is not Outcome.TRUE:
            break
    return examine(problem, witness, known, passes), proof("", *proofs)
