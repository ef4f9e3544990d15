"""Moments whose joint law is not determined, in a normal form under the rules that hold for every law.

A mean is linear; what is known comes out of it; what is independent drops out of its condition, or splits it into a
product; and the coarser of two conditions wins. A conditional mean that is left becomes a random variable of its own.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.chance import has_finite_moments, indicator, is_indicator, is_random, surely
from symbolic.domain import Condition, side_conditions, unguarded
from symbolic.latex.printer import latex
from symbolic.laws.independence import Group
from symbolic.laws.integration import has_all_moments, may_be_infinite
from symbolic.laws.pieces import exp, guarded, shown, tidied, unsure
from symbolic.laws.regions import NoRule, Region, test
from symbolic.laws.space import Draws, Space, has_random_members, random_variables
from symbolic.laws.terms import terms
from symbolic.tree import ONE, ZERO, Compare, Expr, Node, Statement, Var

Given = tuple[Expr, ...]
Factors = tuple[Expr, ...]


class Forecast(NamedTuple):
    """The mean of a product, given the values of some expressions."""

    factors: Factors
    given: Given


class Shielded:
    """Hides the moments in some nodes behind real variables, so that nothing is put in for what they average over."""

    def __init__(self, *nodes: Node) -> None:
        self._names: dict[Expr, Expr] = {}
        bound = {var for node in t.walk(*nodes) for var in t.bound_variables(node)}
        for node in t.walk(*nodes):
            if isinstance(node, t.Moment):
                if t.free_variables(node) & bound:
                    raise NoRule
                self._names[node] = t.fresh(Var("m"), *nodes, *self._names.values())

    def __call__(self, node: t.N) -> t.N:
        return t.substitute(node, self._names)

    def restored(self, node: t.N) -> t.N:
        return t.substitute(node, {name: moment for moment, name in self._names.items()})

    @property
    def conditions(self) -> list[Condition]:
        return [condition for moment in self._names for condition in side_conditions(moment)]


class Unstated:
    """`forecasts` says what each new random variable stands for. It is shared by a whole claim."""

    def __init__(self, space: Space, forecasts: dict[Var, Forecast]) -> None:
        self.space, self.forecasts = space, forecasts

    def underlying(self, *nodes: Node) -> Group:
        """The declared variables of which the nodes are functions."""
        groups = (
            self.underlying(*self.forecasts[var].given) if var in self.forecasts else {var}
            for var in random_variables(*nodes)
        )
        return frozenset[Var]().union(*groups)

    def is_determined(self, *nodes: Node) -> bool:
        variables = random_variables(*nodes)
        return self.forecasts.keys().isdisjoint(variables) and self.space.determines(variables)

    def is_known(self, node: Node, given: Given) -> bool:
        """Whether it is a function of what is given."""
        if node in given or not is_random(node):
            return True
        inner = self.forecasts[node].given if node in self.forecasts else node.children  # type: ignore[index]
        return bool(inner) and all(self.is_known(part, given) for part in inner)

    def mean(self, expr: Expr, given: Given = ()) -> Expr:
        if has_random_members(expr):
            raise NoRule
        if self.is_known(expr, given):
            return expr
        shield = Shielded(expr, *given)
        expr, given = shield(expr), tuple(map(shield, given))
        if self.is_determined(expr, *given):
            draws = Draws(self.space, self.space.stated(random_variables(expr, *given)), expr, *given)
            value = draws.statistic(lambda means: means[0], [expr], [(each, each) for each in given])
        else:
            needed = [self.sure(condition) for condition in side_conditions(expr)]
            value = guarded(self._term_by_term(unguarded(expr), tuple(map(unguarded, given)), shield), needed)
        return guarded(shield.restored(value), shield.conditions)

    def sure(self, condition: Condition) -> Condition:
        statement, own = condition.statement, random_variables(condition.statement)
        if not own:
            return condition
        if not self.is_determined(statement):
            return Condition(surely(statement), condition.exact)
        draws = Draws(self.space, self.space.stated(own), statement)
        return draws.integrator.needed(draws.condition(condition), draws.laws)

    def by_its_terms(self, known: Expr, given: Given) -> Expr:
        """The mean of something that is given, as if that had not been noticed."""
        return self._term_by_term(known, given, Shielded(), but=known)

    def _term_by_term(self, expr: Expr, given: Given, shield: Shielded, but: Expr | None = None) -> Expr:
        marks: dict[Expr, Expr] = {}
        for each in (each for each in given if each != but):
            marks |= {} if isinstance(each, Var) else {each: t.fresh(Var("s"), expr, *given, *marks.values())}
        unmarked = {mark: each for each, mark in marks.items()}
        expr = t.rewrite(t.substitute(expr, marks), _in_indicators)
        found = []
        for term in terms(expr, random_variables(expr)):
            powers = (
                [base] if is_indicator(base) else [base] * k if k > 0 else [1 / base] * -k for base, k in term.factors
            )
            parts = [*(part for power in powers for part in power), *([exp(term.exponent)] * (term.exponent != ZERO))]
            parts = [shield.restored(t.substitute(part, unmarked)) for part in parts]
            known = [part for part in parts if self.is_known(part, given)]
            weight = t.multiply(t.substitute(term.weight, unmarked), *known)
            found.append((weight, tuple(part for part in parts if part not in known)))
        rough = [(weight, factors) for weight, factors in found if self._may_be_infinite(factors)]
        means = [t.Mul((weight, self.of_product(factors, given))) for weight, factors in found]
        value = t.Add((ZERO, *means))
        # Terms with no mean may add up to something that has one, and so may one that has 0 for a factor.
        may_vanish = any(t.free_variables(weight) or len(self.underlying(*parts)) > 1 for weight, parts in rough)
        return tidied(unsure(value) if len(rough) > 1 or may_vanish else value, Region())

    def _may_be_infinite(self, factors: Factors) -> bool:
        laws = {var: self.space.law_of(var) for var in self.space.stated(self.underlying(*factors))}
        return may_be_infinite(factors, laws)

    def of_product(self, factors: Factors, given: Given) -> Expr:
        """None of the factors is known."""
        if not factors:
            return ONE
        product, own = t.multiply(*factors), self.underlying(*factors)
        for each in given:
            rest = tuple(other for other in given if other != each)
            if self.is_known(each, rest) or self._says_nothing(each, own, rest):
                return self.mean(product, rest)
        if given and self.space.independences.hold(own, self.underlying(*given)):
            return self.mean(product)
        if self.is_determined(product, *given):
            return self.mean(product, given)
        for rule in (self._as_product, self._drawn_afresh, self._by_tower):
            if (value := rule(factors, given)) is not None:
                return value
        return guarded(self.left_over(factors, given), self._tails(factors))

    def _declared(self, given: Given) -> list[Var] | None:
        plain = [each for each in given if isinstance(each, Var) and each not in self.forecasts]
        return plain if len(plain) == len(given) else None

    def _says_nothing(self, each: Expr, own: Group, rest: Given) -> bool:
        hold, its = self.space.independences.hold, self.underlying(each)
        known = self._declared(rest)
        return hold(own | self.underlying(*rest), its) or (known is not None and hold(own, its, known))

    def _as_product(self, factors: Factors, given: Given) -> Expr | None:
        if (known := self._declared(given)) is None:
            return None
        groups = [self.underlying(factor).difference(known) for factor in factors]
        for seed in groups:
            while wider := [group for group in groups if group & seed and not group <= seed]:
                seed = seed.union(*wider)
            rest = frozenset[Var]().union(*groups) - seed
            if seed and rest and self.space.independences.hold(seed, rest, known):
                pairs = list(zip(factors, groups, strict=True))
                halves = (t.multiply(*(f for f, group in pairs if (group <= seed) == side)) for side in (True, False))
                return t.Mul(tuple(self.mean(half, given) for half in halves))
        return None

    def _drawn_afresh(self, factors: Factors, given: Given) -> Expr | None:
        if not all(has_finite_moments(factor) or getattr(factor, "function", "") == "exp" for factor in factors):
            return None
        product = t.multiply(*factors)
        if any(isinstance(node, t.Moment) for node in t.walk(product)) or self._tails(factors):
            return None
        fixed = self.underlying(*given, *(var for var in random_variables(product) if var in self.forecasts))
        for var in random_variables(product):
            others = self.underlying(product, *given) - {var}
            if var not in fixed and self.space.independences.is_drawn_afresh(var, others):
                value = Draws(self.space, [var], product).statistic(lambda means: means[0], [product])
                return self.mean(value, given)
        return None

    def _by_tower(self, factors: Factors, given: Given) -> Expr | None:
        inner = [(f, self.forecasts[f]) for f in factors if isinstance(f, Var) and f in self.forecasts]
        finer = [(var, forecast) for var, forecast in inner if all(self.is_known(g, forecast.given) for g in given)]
        if not all(map(has_finite_moments, factors)):
            return None
        for var, (hidden, seen) in finer:
            others = list(factors)
            others.remove(var)
            rivals = [other for other, forecast in inner if other in others and self.is_known(var, forecast.given)]
            if not rivals and all(self.is_known(other, seen) for other in others):
                return self.mean(t.multiply(*others, *hidden), given)
        for _, (_, seen) in finer:
            unknown = [factor for factor in factors if not self.is_known(factor, seen)]
            if unknown and self.forecasts.keys().isdisjoint(unknown):
                known = [factor for factor in factors if factor not in unknown]
                return self.mean(t.multiply(*known, self.mean(t.multiply(*unknown), seen)), given)
        return None

    def _tails(self, factors: Factors) -> list[Condition]:
        """The provers take all moments to be finite. By Hölder's inequality, these make the product's so."""
        found = []
        unbounded = [factor for factor in factors if not is_indicator(factor)]
        for var in self._behind(unbounded):
            if not has_all_moments({other: self.space.law_of(other) for other in self.space.stated([var])}):
                if not (self.is_determined(var) and all(f in self._behind([f]) for f in unbounded)):
                    return [Condition(t.FALSE, exact=False)]
                found.append(Condition(t.Defined(self.mean(t.apply("abs", var) ** len(unbounded))), exact=False))
        return found

    def _behind(self, factors: Iterable[Expr]) -> list[Var]:
        """The variables whose sizes bound theirs."""
        groups = (
            self._behind(self.forecasts[var].factors) if var in self.forecasts else [var]
            for var in random_variables(*factors)
        )
        return [var for group in groups for var in group]

    def left_over(self, factors: Sequence[Expr], given: Given = ()) -> Expr:
        factors, given = tuple(rational.ordered(factors)), tuple(rational.ordered(set(given)))
        product = t.multiply(*(factor ** factors.count(factor) for factor in dict.fromkeys(factors)))
        if given:
            if not has_finite_moments(product):
                raise NoRule
            var = Var(latex(t.Statistic("E", (product,), given)), "random")
            if self.forecasts.setdefault(var, Forecast(factors, given)) != (factors, given):
                raise NoRule
            return var
        if len(factors) != 2 or not has_finite_moments(product) or any(map(is_indicator, factors)):
            return t.Moment("E", (product,))
        spread = t.Moment("Var", factors[:1]) if factors[0] == factors[1] else t.Moment("Cov", factors)
        return t.Add((spread, t.Mul(tuple(map(self.mean, factors)))))


def _in_indicators(node: Node) -> Node:
    """Cases as a polynomial in the indicators of `gap > 0` and `gap = 0`, if every part has a value everywhere."""
    if not (isinstance(node, t.Cases) and any(is_random(each) for each, _ in node.branches)):
        return node
    if any(is_random(condition.statement) for condition in side_conditions(node) + _of_values(node)):
        return node
    value: Expr = ZERO
    for condition, branch in reversed(node.branches):
        value = _indicator_of(condition) * branch + (1 - _indicator_of(condition)) * value
    return value


def _of_values(node: t.Cases) -> tuple[Condition, ...]:
    return tuple(Condition(node.branches[0][0]) for _, value in node.branches if side_conditions(value))


def _indicator_of(event: Statement) -> Expr:
    match event:
        case t.Truth(value):
            return t.as_expr(int(value))
        case t.And(args):
            return t.multiply(*map(_indicator_of, args))
        case t.Or(args):
            return 1 - t.multiply(*(1 - _indicator_of(arg) for arg in args))
        case t.Not(arg):
            return 1 - _indicator_of(arg)
        case t.Implies(premise, conclusion):
            return 1 - _indicator_of(premise) * (1 - _indicator_of(conclusion))
        case Compare(left, op, right) if is_random(event):
            if not isinstance(found := test(left, op, right), Compare):
                return _indicator_of(found)
            scale = rational.factors(found.left)[0]
            above, level = (indicator(shown(test(found.left / scale, sign))) for sign in (">", "="))
            beyond = above if scale > 0 else 1 - above - level
            return {">": beyond, ">=": beyond + level, "=": level, "!=": 1 - level}[found.op]
    return indicator(event)
