"""What is known of the moments that are left when a joint law is open, as facts that the provers can use.

They take each moment for that of variables with no law, so every marginal, independence and projection is spelt out.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations_with_replacement

from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.rational import TooLarge
from symbolic.chance import has_finite_moments, indicator, is_indicator, is_random, surely
from symbolic.domain import Condition, side_conditions, unguarded
from symbolic.laws import families
from symbolic.laws.regions import NoRule
from symbolic.laws.space import random_variables
from symbolic.laws.unstated import Factors, Given, Unstated
from symbolic.tree import Compare, Expr, Statement, Var, compare

_MAX_FACTORS = 8

# It may raise `NoRule`.
Fact = Callable[[], Statement]


def facts(statements: Sequence[Statement], assumed: Sequence[Statement], means: Unstated) -> list[Statement]:
    """For the moments and random variables in the statements, of which `assumed` hold at every outcome."""
    nodes = list(t.walk(*statements))
    products = [_factors(t.multiply(*_both(node))) for node in nodes if isinstance(node, t.Moment)]
    products = [factors for factors in products if all(map(has_finite_moments, factors))]
    forecasts = {node: means.forecasts[node] for node in nodes if isinstance(node, Var) and node in means.forecasts}
    singles = [*(factor for factors in products for factor in factors), *forecasts]
    singles += means.space.stated(random_variables(*singles))
    singles += [t.multiply(*forecast.factors) for forecast in forecasts.values()]
    singles = list(dict.fromkeys(filter(is_random, singles)))[:_MAX_FACTORS]
    halves = [t.multiply(*half) for factors in products if len(factors) > 2 for half in (factors[::2], factors[1::2])]
    wanted = [*singles, *halves, *(half * half for half in halves)]
    wanted += [a * b for a, b in combinations_with_replacement(singles, 2)]
    informations = list(dict.fromkeys(forecast.given for forecast in forecasts.values()))
    multipliers = [_without(factors, f.factors) for factors in products for f in forecasts.values()]
    sums = [(each, given) for given in informations for each in given if isinstance(each, t.Add)]

    def candidates() -> Iterator[tuple[t.Node, Fact]]:
        """Each fact that may be had, with what it is about."""
        yield from ((expr, partial(_reduced, expr, means)) for expr in dict.fromkeys(wanted))
        for var in means.space.stated(var for var in t.variables_of(*statements) if var.kind == "random"):
            yield from ((var, partial(t.all_of, [bound])) for bound in _support(var, means))
        for factors in products:
            bounds = (*_of_marginals(factors, means), *_of_events(factors, means))
            yield from ((t.multiply(*factors), fact) for fact in (*bounds, *_of_information(factors, products, means)))
        for each in assumed:
            if isinstance(each, Compare) and is_random(each):
                yield from ((each, fact) for fact in _of_assumed(each, filter(None, multipliers), informations, means))
        yield from (
            (known, partial(_added_up, known, given, means)) for known, given in sums if has_finite_moments(known)
        )
        for var, (factors, given) in forecasts.items():
            yield from ((t.multiply(*factors), fact) for fact in _of_forecast(var, factors, given, means))

    return _stated(candidates(), means)


def _stated(candidates: Iterable[tuple[t.Node, Fact]], means: Unstated) -> list[Statement]:
    found: list[Statement] = []
    for about, fact in candidates:
        with suppress(NoRule, TooLarge):
            said = fact()
            needed = [*means.space.ranges(means.underlying(about)), *side_conditions(said)]
            if not (isinstance(said, Compare) and said.left == said.right):
                found.extend(_where_defined(unguarded(said), needed))
    return list(dict.fromkeys(found))


def _reduced(expr: Expr, means: Unstated) -> Statement:
    return compare(t.Moment("E", (expr,)), "=", means.mean(expr))


def _added_up(known: Expr, given: Given, means: Unstated) -> Statement:
    return compare(means.by_its_terms(known, given), "=", known)


def _of_assumed(each: Compare, weights: Iterable[Expr], informations: list[Given], means: Unstated) -> Iterator[Fact]:
    """What holds at every outcome holds on average, given anything; an equation does so with any weight."""
    gap = unguarded(each.left - each.right)

    def on_average(weight: Expr, given: Given) -> Statement:
        return compare(means.mean(gap * weight, given), each.op)

    if each.op != "!=" and has_finite_moments(gap):
        yield from (partial(on_average, t.ONE, given) for given in ((), *informations))
        yield from (partial(on_average, weight, ()) for weight in dict.fromkeys(weights) if each.op == "=")


def about_events(statements: Sequence[Statement], means: Unstated) -> list[Statement]:
    """For the probabilities in the statements, where nothing is declared of any variable."""
    products = (_factors(n.args[0]) for n in t.walk(*statements) if isinstance(n, t.Moment) and n.operator == "E")
    bounds = (fact for factors in products for fact in (*_of_events(factors, means), *_of_marginals(factors, means)))
    return _stated(((t.ONE, fact) for fact in bounds), means)


def _where_defined(fact: Statement, needed: list[Condition]) -> Iterator[Statement]:
    if any(is_random(statement) or statement == t.FALSE for statement, _ in needed):
        return
    for form in (surely(fact), fact) if needed and is_random(fact) else (fact,):
        for statement, _ in reversed(list(dict.fromkeys(needed))):
            form = t.Implies(statement, form)
        yield form


def _both(moment: t.Moment) -> tuple[Expr, ...]:
    return moment.args * 2 if moment.operator == "Var" else moment.args


def _factors(expr: Expr) -> Factors:
    match expr:
        case t.Mul(parts):
            return tuple(factor for part in parts for factor in _factors(part))
        case t.Pow(base, t.Num(k)) if k.denominator == 1 and 0 < k <= _MAX_FACTORS:
            return _factors(base) * int(k)
    return (expr,)


def _without(factors: Factors, part: Factors) -> Expr | None:
    rest = list(factors)
    for factor in part:
        if factor not in rest:
            return None
        rest.remove(factor)
    return t.multiply(*rest)


def _support(var: Var, means: Unstated) -> list[Statement]:
    law = means.space.law_of(var)
    two_valued = [compare(var * var, "=", var)] if law.family == "Bernoulli" else []
    return [*map(unguarded, families.support(law, var)), *two_valued]


def _of_marginals(factors: Factors, means: Unstated) -> Iterator[Fact]:
    """Fréchet's bounds for two events; and max(a, b) <= c + (a - c)^+ + (b - c)^+ for every c."""
    whole = t.Moment("E", (t.multiply(*factors),))
    if len(factors) > 1 and all(map(is_indicator, factors)):
        yield from (lambda factor=factor: compare(whole, "<=", means.mean(factor)) for factor in factors)
        yield lambda: compare(whole, ">=")
        yield lambda: compare(whole, ">=", t.add(*map(means.mean, factors), 1 - len(factors)))
    match factors:
        case (t.Apply("max" | "min" as name, args),) if all(map(means.is_determined, args)):
            op: t.Op = "<=" if name == "max" else ">="

            def beyond() -> Statement:
                level = t.add(*map(means.mean, args)) / len(args)
                return compare(whole, op, t.add(level, *(means.mean(t.apply(name, arg - level, 0)) for arg in args)))

            yield beyond
            yield from (lambda arg=arg: compare(means.mean(arg), op, whole) for arg in args)


def _of_events(factors: Factors, means: Unstated) -> Iterator[Fact]:
    """A gap has its sign on the event that it has that sign; and Chebyshev's inequality."""
    match factors:
        case (t.Cases(((Compare(left, op, right), _), *_)) as event,) if is_indicator(event) and op in ("<", ">", "="):
            gap = right - left if op == "<" else left - right
            yield from (lambda: compare(means.mean(event), ">="), lambda: compare(means.mean(event), "<=", 1))
            if op == "=":
                yield lambda: compare(means.mean(gap * event), "=")
                return
            yield lambda: compare(means.mean(gap * event), ">=")
            yield lambda: compare(means.mean(gap * (1 - event)), "<=")
            yield lambda: t.Implies(compare(means.mean(event), ">"), compare(means.mean(gap * event), ">"))
            for size in (atom for atom in rational.atoms(gap) if isinstance(atom, t.Apply) and atom.function == "abs"):
                found = rational.solve_linear(gap, size)
                if found and not is_random(least := found[0]):
                    yield partial(_chebyshev, size, least, means)


def _chebyshev(size: t.Apply, least: Expr, means: Unstated) -> Statement:
    beyond = means.mean(indicator(compare(size, ">=", least)))
    return t.Implies(compare(least, ">"), compare(least**2 * beyond, "<=", means.mean(size.args[0] ** 2)))


def _of_information(factors: Factors, products: list[Factors], means: Unstated) -> Iterator[Fact]:
    """The best of some forecasts is on average at most the best of what they forecast."""
    match factors:
        case (t.Apply("max" | "min" | "abs" as name, args) as best,):
            own = {var: means.forecasts[var] for var in random_variables(best) if var in means.forecasts}
            revealed = t.substitute(best, {var: t.multiply(*forecast.factors) for var, forecast in own.items()})
            others = [one[0] for one in products if len(one) == 1 and getattr(one[0], "function", "") == name]

            def bound(finer: Expr, given: Given) -> Statement:
                means_given = (unguarded(means.mean(arg, given)) for arg in finer.children)  # type: ignore[arg-type]
                if {*map(rational.normal, args)} != {*map(rational.normal, means_given)}:
                    raise NoRule
                return compare(t.Moment("E", (best,)), ">=" if name == "min" else "<=", means.mean(finer))

            for given in dict.fromkeys(forecast.given for forecast in own.values()):
                yield from (
                    partial(bound, finer, given) for finer in dict.fromkeys([revealed, *others]) if finer != best
                )


def _of_forecast(var: Var, factors: Factors, given: Given, means: Unstated) -> Iterator[Fact]:
    """A conditional mean keeps bounds, and obeys the inequalities of Jensen and of Cauchy and Schwarz."""

    def mean(expr: Expr) -> Expr:
        return means.mean(expr, given)

    if all(map(is_indicator, factors)):
        yield from (lambda: compare(var, ">="), lambda: compare(var, "<=", 1))
    elif len(factors) > 1:
        first, second = (t.multiply(*half) for half in (factors[::2], factors[1::2]))
        pairs = ((first, first), (second, second), (first, second))

        def spread(n: int) -> Expr:
            return mean(pairs[n][0] * pairs[n][1]) - mean(pairs[n][0]) * mean(pairs[n][1])

        yield lambda: compare(spread(0), ">=")
        if first != second:
            yield from (lambda: compare(spread(1), ">="), lambda: compare(spread(2) ** 2, "<=", spread(0) * spread(1)))
    match factors:
        case (t.Apply("max" | "min" | "abs" as name, args),):
            for arg in (args[0], -args[0]) if name == "abs" else args:
                yield lambda arg=arg: compare(var, "<=" if name == "min" else ">=", mean(arg))  # type: ignore[misc]
        case (Var() as own,) if means.space.determines([own]) and own not in means.forecasts:
            law = means.space.law_of(own)
            if not random_variables(*law.parameters):
                yield from (lambda bound=bound: bound for bound in families.support(law, var))
