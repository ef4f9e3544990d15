"""Gives random variables finitely many outcomes, so that their values and the probabilities become plain variables."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from numeric.kernel import Distribution
from proofs_check.witness.opening import statements_of
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.chance import is_random
from symbolic.tree import Expr, Node, Problem, Statement, Var


def _over(problem: Problem, distribution: Distribution, tidy: Callable[[Expr], Expr] = lambda x: x) -> Problem:
    outcomes = [distribution.outcome(index) for index in range(len(distribution.probabilities))]

    def mean(expr: Expr) -> Expr:
        weighted = zip(distribution.probabilities, outcomes, strict=True)
        return t.Add(tuple(t.Mul((weight, t.substitute(expr, outcome))) for weight, outcome in weighted))

    def spelt(node: Node) -> Node:
        match node:
            case t.Moment("E", (arg,)):
                return tidy(mean(arg))
            case t.Moment(_, args):
                return tidy(mean(t.Mul((args[0], args[-1]))) - t.Mul((mean(args[0]), mean(args[-1]))))
        return node

    def surely(statement: Statement) -> list[Statement]:
        plain = t.rewrite(statement, spelt)
        return [t.substitute(plain, outcome) for outcome in outcomes] if is_random(plain) else [plain]

    weights = [weight for weight in distribution.probabilities if isinstance(weight, Var)]
    assumed = [part for statement in problem.assumptions for part in surely(statement)]
    assumed += [t.compare(weight, ">") for weight in weights] + (
        [t.compare(t.add(*weights), "=", 1)] if weights else []
    )
    regular = tuple(part for statement in problem.regularity for part in surely(statement))
    return Problem(tuple(assumed), t.all_of(surely(problem.target)), regular)


def _with_factors(problem: Problem, variables: Sequence[Var]) -> tuple[Problem, Distribution]:
    """Each variable is its mean, a shock of its own, and multiples of the shocks before it (an LDL factorisation).

    Any covariance matrix arises so, and is linear in the shocks' variances, so that equations have rational solutions.
    A shock is 0 except on two outcomes of its own, which makes the shocks uncorrelated.
    """
    variances = [Var(f"#{var.name}#variance") for var in variables]
    jump = t.add(*variances, 1)
    weights = [variance / (2 * jump**2) for variance in variances for _ in range(2)]
    columns = {}
    for own, var in enumerate(variables):
        mean = Var(f"#{var.name}#mean")
        loadings = [Var(f"#{var.name}#{n}") if n < own else t.as_expr(int(n == own)) for n in range(len(variables))]
        columns[var] = (*(mean + side * loading * jump for loading in loadings for side in (1, -1)), mean)
    distribution = Distribution((*weights, 1 - t.add(*weights)), columns)
    plain = _over(problem, distribution, rational.normal)
    return replace(plain, assumptions=(*(t.compare(v, ">") for v in variances), *plain.assumptions)), distribution


def with_outcomes(problem: Problem) -> Iterator[tuple[Problem, Distribution | None]]:
    """The problem for ever richer distributions, each given in terms of the new variables."""
    variables = [var for var in t.variables_of(*statements_of(problem)) if var.kind == "random"]
    if not variables:
        yield problem, None
        return
    # n variables can be uncorrelated only on n + 1 outcomes.
    rich = len(variables) + 1
    for size, even in dict.fromkeys(
        [(2, True), (3, True), (2, False), (rich, True), (3, False), (rich + 2, True), (5, False)]
    ):
        weights = tuple(t.Num(Fraction(1, size)) if even else Var(f"#{index}") for index in range(size))
        columns = {var: tuple(Var(f"#{var.name}#{index}") for index in range(size)) for var in variables}
        yield _over(problem, distribution := Distribution(weights, columns)), distribution
        if (size, even) == (3, True) and len(variables) > 1:
            with suppress(rational.TooLarge):
                yield _with_factors(problem, variables)
