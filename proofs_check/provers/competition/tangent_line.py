"""A sum of terms f(x_i), each of which lies above its tangent at the mean of the x_i.

The tangents add up to a function of the total S alone, so a claim in many variables becomes claims in one or two. A
term may depend on S as well as on its own variable. The tangents are only a guess: every step goes to the ladder.
"""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.provers.base import NORMAL, Goal, Ladder, Proof, features
from proofs_check.provers.competition.summands import as_sum
from proofs_check.provers.polynomial.setting import comparisons, difference
from proofs_check.provers.polynomial.subgoals import by_any
from symbolic import tree
from symbolic.algebra import rational
from symbolic.algebra.differentiate import derivative
from symbolic.tree import Expr, Num, Var, compare

MIN_VARIABLES = 3
OUT_OF_REACH = frozenset({"Sum", "Product", "Integral", "Limit", "Moment", "Cases"})


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not (reading := as_sum(goal.target)) or features(goal.target) & OUT_OF_REACH:
        return None
    terms, op = reading
    for variables, total in _totals(goal):
        if not (own := _by_variable(terms, variables, total)):
            continue
        rest, mean, gaps = own.pop(None, tree.ZERO), rational.normal(total / len(variables)), []
        for var in variables:
            term = own[var]
            height, slope = (tree.substitute(part, {var: mean}) for part in (term, derivative(term, var)))
            tangent = height + slope * (var - mean)
            gaps.append(compare(term, ">=", tangent))
            rest += tangent
        facts = (*goal.facts, compare(total, "=", tree.add(*variables)))
        if found := by_any("tangent lines", facts, [[compare(rest, op), *gaps]], ladder, NORMAL):
            return found
    return None


def _totals(goal: Goal) -> Iterator[tuple[list[Var], Expr]]:
    """Variables that a fact adds up, and then all of the target's; each time with their sum's value or a new name."""
    name = tree.fresh(Var("S"), goal.target, *goal.facts)
    for fact in comparisons(goal.facts):
        variables, gap = tree.variables_of(fact), difference(fact)
        if len(variables) >= MIN_VARIABLES and (solved := rational.solve_linear(gap, variables[0])):
            total = rational.normal(tree.add(solved[0], *variables[1:]))
            if isinstance(total, Num) and isinstance(solved[1], Num):
                yield variables, total if fact.op == "=" else name
    if len(variables := tree.variables_of(goal.target)) >= MIN_VARIABLES:
        yield variables, name


def _by_variable(terms: list[Expr], variables: list[Var], total: Expr) -> dict[Var | None, Expr] | None:
    """The terms gathered under the one variable that they hold besides the total, if each variable has some."""
    found: dict[Var | None, Expr] = {}
    for term in terms:
        forms = (_without(term, var, variables, total) for var in variables[:2] if len(tree.free_variables(term)) > 1)
        counted = [(form, tree.free_variables(form).intersection(variables)) for form in (term, *forms)]
        form, held = min(counted, key=lambda pair: len(pair[1]))
        if len(held) > 1:
            return None
        var = next(iter(held), None)
        found[var] = found.get(var, tree.ZERO) + form
    return found if found.keys() >= set(variables) else None


def _without(term: Expr, var: Var, variables: list[Var], total: Expr) -> Expr:
    others = tree.add(*(other for other in variables if other != var))
    return rational.normal(tree.substitute(term, {var: total - others}))
