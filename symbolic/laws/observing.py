"""Bayes' rule: a mean given the values of some formulas is a weighted mean, over the total weight.

Observing a continuous formula removes one variable, and weighs by its density. Observing a discrete one is an event.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.domain import side_conditions, unguarded
from symbolic.laws import families, normal
from symbolic.laws.families import Laws, ancestry, is_discrete, law_with, laws_with
from symbolic.laws.integration import Integrator
from symbolic.laws.pieces import exp, ln, moves, pieces, where
from symbolic.laws.regions import NoRule
from symbolic.scope import Law
from symbolic.tree import ONE, Expr, Var, compare

Observation = tuple[Expr, Expr]


class _Case(NamedTuple):
    """`values` are the old variables in terms of those with `laws`. `densities` says which observations had one."""

    laws: Laws
    values: dict[Var, Expr]
    weight: Expr = ONE
    densities: tuple[bool, ...] = ()

    def changed(self, values: dict[Var, Expr], laws: Laws, weight: Expr = ONE) -> _Case:
        old = {var: t.substitute(value, values) for var, value in self.values.items()}
        return _Case(laws, values | old, t.Mul((t.substitute(self.weight, values), weight)), self.densities)


def weighted_means(
    exprs: Sequence[Expr], observations: Sequence[Observation], laws: Laws, integrator: Integrator
) -> list[Expr]:
    """The mean of each formula given the observations, times one weight that is 0 if those cannot occur."""
    cases = [_Case(laws, {})]
    is_total = not any(moves(statement, laws) for expr in exprs for statement, _ in side_conditions(expr))
    for seen, value in map(_unwrapped, observations):
        cases = [new for case in cases for new in _observed(case, seen, value, integrator, is_total)]
    if len({case.densities for case in cases}) > 1:
        raise NoRule  # Atoms and densities cannot be weighed against each other.
    return [
        t.add(*(integrator.mean(_weighted(case.weight, t.substitute(e, case.values)), case.laws) for case in cases))
        for e in exprs
    ]


def _weighted(weight: Expr, expr: Expr) -> Expr:
    """The formula need have no value where the weight's tests fail."""
    match weight:
        case t.Mul((first, second)):
            return _weighted(first, _weighted(second, expr))
        case t.Cases(((condition, inner), (t.TRUE, t.ZERO))):
            return where([condition], _weighted(inner, expr))
    return expr if weight == ONE else t.Mul((weight, expr))


def _unwrapped(observation: Observation) -> Observation:
    seen, value = observation
    match seen:
        case t.Apply("exp", (arg,)):
            return _unwrapped((arg, ln(value)))
        case t.Apply("ln", (arg,)):
            return _unwrapped((arg, value.args[0] if getattr(value, "function", "") == "ln" else exp(value)))  # type: ignore[attr-defined]
    return observation


def _observed(case: _Case, seen: Expr, value: Expr, integrator: Integrator, is_total: bool) -> Iterator[_Case]:
    """Unless the formulas are `total`, they may have no value at an outcome of probability 0."""
    now = unguarded(t.substitute(seen, case.values))
    for x, law in ancestry(t.free_variables(now), case.laws).items():
        if listed := families.outcomes(law):
            for outcome, chance in listed:
                possible = [] if is_total or integrator.region.sign(chance) else [compare(chance, "!=")]
                known = case.changed({x: outcome}, laws_with(case.laws, x, outcome), where(possible, chance))
                yield from _observed(known, seen, value, integrator, is_total)
            return
    is_direct = now in case.laws and not any(moves(part, case.laws) for part in case.laws[now].parameters)  # type: ignore[index]
    laws, noises = normal.centred(case.laws)
    case = case.changed(noises, laws)
    for tests, formula in pieces(t.substitute(now, noises), laws, integrator.inside(laws)):
        piece, formula = case.changed({}, laws, where(tests, ONE)), rational.normal(unguarded(formula))
        if any(not is_discrete(laws[x]) for x in t.free_variables(formula) if x in laws):
            closed = is_direct and isinstance(seen, Var)
            found = _by_noise(piece, formula, value, integrator) or _by_density(
                piece, formula, value, closed, integrator
            )
            yield found._replace(densities=(*case.densities, True))
        elif not integrator.inside(laws, tests).shows(compare(formula, "!=", unguarded(value))):
            found = piece.changed({}, laws, where([compare(formula, "=", value)], ONE))
            yield found._replace(densities=(*case.densities, False))


def _by_noise(case: _Case, seen: Expr, value: Expr, integrator: Integrator) -> _Case | None:
    laws = case.laws
    noises = [x for x in t.variables_of(seen) if x in laws and laws[x].family == "N"]
    form = normal.linear_form(seen, noises)
    if not noises or form is None:
        return None
    variance = form.variance(laws)
    if not ancestry(t.variables_of(form.constant, variance, *form.slopes.values()), laws).keys().isdisjoint(noises):
        return None
    weight = families.density(Law("N", (form.constant, variance)), value)
    if integrator.inside(laws).sign(variance) != 1:
        weight = t.Guarded(weight, compare(variance, ">"), exact=False)
    values = form.pinned(value, laws)
    if not ancestry(t.variables_of(*(laws[x].parameters[1] for x in noises)), laws).keys().isdisjoint(noises):
        return None
    case = case.changed(values, {x: law_with(law, values) for x, law in laws.items()}, weight)
    # Left nested, n signals would multiply out to 2^n terms. The weight keeps the side conditions.
    return case._replace(values={x: rational.normal(one) for x, one in case.values.items()})


def _by_density(case: _Case, seen: Expr, value: Expr, closed: bool, integrator: Integrator) -> _Case:
    laws = case.laws
    for x in reversed([x for x in laws if moves(seen, [x]) and not is_discrete(laws[x])]):
        parts = rational.coefficients(seen, x) or []
        if len(parts) == 2 and x not in ancestry(t.variables_of(*parts), laws):
            solved, sign = rational.normal((value - parts[0]) / parts[1]), integrator.inside(laws).sign(parts[1])
            stretch = sign * parts[1] if sign else t.Guarded(t.apply("abs", parts[1]), compare(parts[1], "!="), False)
            inside = families.support(laws[x], solved, closed and laws[x].family != "Beta")
            weight = t.Mul((1 / stretch, where(inside, families.density(laws[x], solved))))
            return case.changed({x: solved}, laws_with(laws, x, solved), weight)
    raise NoRule
