"""Whether a witness meets a problem's assumptions, and what the target is there.

A witness may place some variables only within intervals. It then stands for the one root in that box of as many of the
problem's equations, which Krawczyk's test certifies: if c - Y f(c) + (I - Y f'(X))(X - c) lies inside X, then f has
exactly one zero in X (Krawczyk, 1969; Rump, 1983).
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial, reduce
from itertools import combinations, islice
from typing import Any, NamedTuple

from flint import arb, arb_mat, ctx

from numeric.kernel.arithmetic import BALLS, Arithmetic
from numeric.kernel.evaluator import Distribution, Evaluator, Outcome, both
from numeric.kernel.forms import EXACT
from numeric.kernel.jets import taylor
from numeric.kernel.scalars import Undefined, Unknown, Value, ball, rational
from symbolic import tree
from symbolic.tree import Compare, Expr, Node, Problem, Statement, Var

Pass = tuple[Arithmetic, int]
PASSES: tuple[Pass, ...] = ((BALLS, 64), (BALLS, 256), (EXACT, 256), (BALLS, 4096))
_MAX_SYSTEMS = 20


class Interval(NamedTuple):
    lower: Fraction
    upper: Fraction


@dataclass(frozen=True)
class Witness:
    """A value is a `Fraction`, an `Algebraic`, an `Interval`, or an expression in constants and other variables."""

    values: Mapping[Var, Any]
    distribution: Distribution | None = None

    def evaluator(self, arithmetic: Arithmetic = BALLS) -> Evaluator:
        values = {
            var: arb(rational(value.lower)).union(arb(rational(value.upper))) if isinstance(value, Interval) else value
            for var, value in self.values.items()
        }
        return Evaluator(values, arithmetic, self.distribution)


@dataclass(frozen=True)
class Examination:
    """Only a counterexample has to be `regular`. `premised` has the outcome of each of the target's `premises`.

    `terms` measures the work that went into sums and integrals.
    """

    assumed: Outcome = Outcome.UNKNOWN
    target: Outcome = Outcome.UNKNOWN
    regular: Outcome = Outcome.UNKNOWN
    premised: tuple[Outcome, ...] = ()
    terms: int = 0

    @property
    def reached(self) -> list[bool]:
        return [outcome is Outcome.TRUE for outcome in self.premised]

    @property
    def on_a_premise(self) -> bool:
        """Whether a premise is defined but too close to call, as an equation is in balls."""
        return Outcome.DEFINED in self.premised

    @property
    def feasible(self) -> bool:
        return self.assumed is Outcome.TRUE

    @property
    def refutes(self) -> bool:
        return self.feasible and self.target is Outcome.FALSE and self.regular is Outcome.TRUE

    @property
    def may_refute(self) -> bool:
        return Outcome.TRUE in self.assumed & self.regular and Outcome.FALSE in self.target


def jacobian(functions: Sequence[Expr], unknowns: Sequence[Var], values: Mapping[Var, Any]) -> arb_mat:
    """Encloses the derivatives over the balls in `values`. Raises `Unknown` unless the functions are smooth there."""

    def moved(function: Expr, var: Var, x: Value) -> Value:
        return Evaluator({**values, var: x}).value(function)

    return arb_mat([[taylor(partial(moved, f, var), values[var], 2)[1] for var in unknowns] for f in functions])


def has_root(functions: Sequence[Expr], box: Sequence[Var], values: Mapping[Var, Any]) -> bool:
    """Whether the balls of the `box` are shown to hold exactly one root."""
    at_centre = Evaluator({**values, **{var: values[var].mid() for var in box}})
    slopes = jacobian(functions, box, values)
    inverse = slopes.mid().inv().mid()
    offsets = arb_mat([[values[var] - values[var].mid()] for var in box])
    identity = arb_mat([[int(i == j) for j in box] for i in box])
    image = (identity - inverse * slopes) * offsets - inverse * arb_mat([[ball(at_centre.value(f))] for f in functions])
    return all(abs(image[i, 0]) < values[var].rad() for i, var in enumerate(box))


def _comparisons(statement: Node) -> Iterator[Compare]:
    if isinstance(statement, Compare):
        yield statement
    elif isinstance(statement, Statement):
        for child in statement.children:
            yield from _comparisons(child)


def _at_the_root(statements: Sequence[Statement], box: Sequence[Var], at: Evaluator) -> dict[Statement, Outcome]:
    """The comparisons that are settled by a certified root in the box."""
    comparisons = dict.fromkeys(c for statement in statements for c in _comparisons(statement))
    # A member of a family is not among the free variables, and could be any of those in the box.
    moving = [c for c in comparisons if any(n in box or isinstance(n, tree.Indexed) for n in tree.walk(c))]
    undecided = [c for c in moving if at.truth(c) is Outcome.DEFINED]
    sides = dict.fromkeys((c.left, c.right) for c in sorted(undecided, key=lambda c: c.op not in ("=", "!=")))
    for system in islice(combinations(sides, len(box)), _MAX_SYSTEMS):
        with suppress(Unknown, Undefined, ZeroDivisionError):
            if has_root([tree.Add((left, tree.Neg(right))) for left, right in system], box, at.values):
                tied = [c for c in undecided if (c.left, c.right) in system or (c.right, c.left) in system]
                return {c: Outcome.TRUE if c.op in ("=", "<=", ">=") else Outcome.FALSE for c in tied}
    return {}


@lru_cache(maxsize=1 << 12)
def has_bare_random(node: Node) -> bool:
    """Whether a random variable occurs outside every moment."""
    if isinstance(node, Var | tree.Indexed):
        return node.kind == "random"
    return not isinstance(node, tree.Moment) and any(map(has_bare_random, node.children))


def _is_read_by_outcome(statement: Statement) -> bool:
    match statement:
        case tree.Implies(premise, conclusion) if has_bare_random(conclusion):
            return _is_read_by_outcome(premise) and _is_read_by_outcome(conclusion)
        case tree.And(args):
            return all(map(_is_read_by_outcome, args))
        case Compare():
            return True
    return not (has_bare_random(statement) and any(isinstance(n, tree.Moment) for n in tree.walk(statement)))


def _surely(statement: Statement, at: Evaluator, assumed: bool) -> Outcome:
    """A statement about random variables themselves is to hold in every outcome."""
    if at.distribution is None or not has_bare_random(statement):
        return at.truth(statement)
    try:
        outcomes = [inner.truth(statement) for _, inner in at.outcomes()]
    except (Unknown, Undefined):
        return Outcome.UNKNOWN
    if assumed or _is_read_by_outcome(statement):
        return reduce(both, outcomes)
    # `X > 0 implies E[X] > 0` speaks of all outcomes at once, so one of them alone does not refute it.
    return reduce(Outcome.__or__, outcomes)


def premises(statement: Statement) -> list[tuple[Statement, ...]]:
    """For each conclusion in turn, the premises under which it is asserted."""
    match statement:
        case tree.Implies(premise, conclusion):
            return [(premise, *rest) for rest in premises(conclusion)]
        case tree.And(args) if args:
            return [found for arg in args for found in premises(arg)]
    return [()]


def _met(given: Sequence[Statement], at: Evaluator) -> Outcome:
    """A premise about random variables themselves need hold in one outcome only."""
    with suppress(Unknown, Undefined):
        places = [inner for _, inner in at.outcomes()] if any(map(has_bare_random, given)) else [at]
        outcomes = [place.truth(tree.And(tuple(given))) for place in places]
        return Outcome.TRUE if Outcome.TRUE in outcomes else outcomes[0]
    return Outcome.UNKNOWN


def _typed(witness: Witness) -> Iterator[Statement]:
    """That each value is of its variable's kind, where that is not plain."""
    for var, value in witness.values.items():
        is_integer = var.kind == "integer"
        if not isinstance(value, Fraction) or (is_integer and value.denominator != 1):
            yield tree.IsInteger(var) if is_integer else tree.Defined(var)


def examine(
    problem: Problem,
    witness: Witness,
    proved: Mapping[Statement, Outcome] | None = None,
    passes: Sequence[Pass] = PASSES,
) -> Examination:
    """Tries each pass in turn until the answer is settled. `proved` settles quantified statements at this witness."""
    assumptions = [*_typed(witness), *problem.assumptions]
    box = [var for var, value in witness.values.items() if isinstance(value, Interval)]
    found = Examination()
    for arithmetic, bits in passes:
        with ctx.workprec(bits):
            at = witness.evaluator(arithmetic)
            at.known = {**(_at_the_root([*assumptions, problem.target], box, at) if box else {}), **(proved or {})}
            assumed = Outcome.TRUE
            for assumption in assumptions:
                assumed = both(assumed, _surely(assumption, at, assumed=True))
                if Outcome.TRUE not in assumed:
                    return Examination(assumed, terms=found.terms + at.terms_taken)
            parts = (_surely(part, at, assumed=False) for part in tree.conjuncts(problem.target))
            regular = _surely(tree.all_of(problem.regularity), at, assumed=True) if problem.regularity else Outcome.TRUE
            target = reduce(both, parts, Outcome.TRUE)
            premised = tuple(_met(given, at) if given else Outcome.TRUE for given in premises(problem.target))
            found = Examination(assumed, target, regular, premised, found.terms + at.terms_taken)
        if found.refutes or (found.feasible and target.settled and not (found.may_refute or found.on_a_premise)):
            break
    return found
