"""The random variables of a scope, and the moments of those whose joint law is determined."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.chance import is_random, surely
from symbolic.domain import Condition, side_conditions, unguarded
from symbolic.laws import families, joint, normal
from symbolic.laws.families import Laws, law_with
from symbolic.laws.independence import Independences, ancestors, by_name
from symbolic.laws.integration import Integrator, is_analytic
from symbolic.laws.observing import Observation, weighted_means
from symbolic.laws.pieces import by_regions, guarded, moves, where
from symbolic.laws.regions import INFINITIES, Region
from symbolic.scope import POINT, JointLaw, Law
from symbolic.tree import ONE, Expr, Node, Statement, Var, compare

Formula = Callable[[Sequence[Expr]], Expr]


def random_variables(*nodes: Node) -> list[Var]:
    """Those outside moments."""
    found: set[Var] = set()
    pending = list(nodes)
    seen = set(pending)
    for node in pending:
        if isinstance(node, Var) and node.kind == "random":
            found.add(node)
        new = [child for child in node.children if is_random(node) and child not in seen]
        seen.update(new)
        pending += new
    return by_name(found.intersection(t.variables_of(*nodes)))


def has_random_members(*nodes: Node) -> bool:
    """A member with an open index is random, but is none of the `random_variables`."""
    return any(isinstance(part, t.Indexed) and is_random(part) for part in t.walk(*nodes))


@dataclass(frozen=True)
class Space:
    """`law_of` writes a law out as it is at this place in a claim. A `chosen` joint law settles all that is open."""

    law_of: Callable[[Var], Law]
    independences: Independences
    chosen: JointLaw | None = None

    def stated(self, variables: Iterable[Var]) -> list[Var]:
        """Those among them and their ancestors that have a law, parents first."""
        parents = self.independences.parents
        found = ancestors(variables, parents)
        return sorted((var for var in parents if var in found), key=lambda var: len(ancestors([var], parents)))

    def determines(self, variables: Iterable[Var]) -> bool:
        group, parents = frozenset(variables), self.independences.parents
        return ancestors(group, parents) <= parents.keys() if self.chosen else self.independences.determine(group)

    def region(self, variables: Iterable[Var]) -> Region:
        """What holds of the parameters where the laws of these variables are defined."""
        facts = (fact for var in self.stated(variables) for fact in families.allowed(self.law_of(var)))
        return Region().given(
            [*(self.chosen.assumptions if self.chosen else ()), *(f for f in facts if not is_random(f))]
        )

    def ranges(self, variables: Iterable[Var]) -> list[Condition]:
        """Where their laws are defined."""
        found = []
        for var in self.stated(variables):
            for condition in _in_range(self.law_of(var)):
                if not is_random(condition.statement):
                    found.append(condition)
                elif self.determines(own := random_variables(condition.statement)):
                    draws = Draws(self, self.stated(own), condition.statement)
                    found.append(draws.integrator.needed(draws.condition(condition), draws.laws))
                else:
                    found.append(Condition(surely(condition.statement), condition.exact))
        return [c for c in found if side_conditions(c.statement) or not Region().shows(c.statement)]


def _in_range(law: Law) -> Iterator[Condition]:
    if law.family == "finite":
        return
    yield from (condition for part in law.parameters[:2] for condition in side_conditions(part))
    yield from (Condition(unguarded(statement)) for statement in families.allowed(law))
    if law.family == "defined":
        *ends, rank, slope = law.parameters
        for height, (end, side) in enumerate(zip(ends, ("+", "-"), strict=True)):
            if end in INFINITIES or not is_analytic(rank, [POINT]):
                value: Expr = t.Limit(POINT, rank, end, "" if end in INFINITIES else side)  # type: ignore[arg-type]
            else:
                value = t.substitute(rank, {POINT: end})
            yield Condition(compare(value, "=", height))
        yield Condition(t.ForAll((POINT,), t.all_of(families.support(law, POINT)), compare(slope, ">=")))


class Draws:
    """Some random variables as plain ones with laws, which `values` gives them in terms of."""

    def __init__(self, space: Space, variables: Sequence[Var], *nodes: Node, keep_names: bool = False) -> None:
        stated = {var: space.law_of(var) for var in variables}
        taken = [*nodes, *(part for law in stated.values() for part in law.parameters)]
        plain: dict[Var, Var] = {}
        for var, law in stated.items():
            own = Var(var.name, "integer" if families.is_discrete(law) and law.family != "finite" else "real")
            plain[var] = own if keep_names else t.fresh(own, *taken, *plain.values())
        self.values: dict[Var, Expr] = dict(plain)
        self.laws: Laws = {
            plain[var]: law_with(Law(law.family, tuple(map(unguarded, law.parameters))), plain)
            for var, law in stated.items()
        }
        self._weight: Expr = ONE
        if space.chosen and space.chosen.tied and set(space.chosen.tied) <= plain.keys():
            group = [plain[var] for var in space.chosen.tied]
            self._weight = joint.leaning(self.laws, group, space.chosen.tie)
            self.laws, ties = joint.tied(self.laws, group, space.chosen.tie)
            self.values = {var: ties.get(own, own) for var, own in plain.items()}
        self.integrator = Integrator(space.region(variables))

    def __call__(self, node: t.N) -> t.N:
        return t.substitute(node, self.values)

    def condition(self, condition: Condition) -> Condition:
        return Condition(self(condition.statement), condition.exact)

    def statistic(
        self,
        formula: Formula,
        exprs: Sequence[Expr],
        observations: Sequence[Observation] = (),
        event: Statement = t.TRUE,
    ) -> Expr:
        """The formula of the means of the expressions, given the observations and the event."""
        integrator, region = self.integrator, self.integrator.region
        weighted = [expr if self._weight == ONE else t.Mul((self._weight, expr)) for expr in (ONE, *exprs)]
        if not observations and event == t.TRUE:
            return by_regions(formula([integrator.mean(self(expr), self.laws) for expr in weighted[1:]]), region)
        seen = [(self(expr), value) for expr, value in observations]
        needed = [integrator.needed(c, self.laws) for expr, _ in seen for c in side_conditions(expr)]
        needed += [c for expr, value in observations if expr != value for c in side_conditions(value)]
        at_random = event == t.TRUE and all(expr == value for expr, value in observations)
        return guarded(self._given(formula, [self(where([event], e)) for e in weighted], seen, at_random), needed)

    def _given(
        self, formula: Formula, exprs: list[Expr], seen: list[Observation], at_random: bool, start: int = 0
    ) -> Expr:
        """The first of the `exprs` is the weight. An observation says less where its slopes are all 0, as aY does."""
        region = self.integrator.region
        for n, (expr, value) in enumerate(seen[start:], start):
            if form := self._may_be_flat(expr):
                rest = [*seen[:n], (form.constant, value), *seen[n + 1 :]]
                flat, sloped = (self._given(formula, exprs, each, at_random, n + 1) for each in (rest, seen))
                test = t.all_of(compare(slope, "=") for slope in form.slopes.values())
                return t.Cases(((test, flat), (t.TRUE, sloped)))
        total, *parts = weighted_means(exprs, seen, self.laws, self.integrator)

        def cannot_occur(resolve: Callable[[Expr], Expr]) -> bool:
            return rational.is_zero(unguarded(resolve(total)))

        return by_regions(formula([t.Div(part, total) for part in parts]), region, cannot_occur if at_random else None)

    def _may_be_flat(self, seen: Expr) -> normal.Form | None:
        """Its form, if it is linear in the continuous variables, with constant slopes that may all be 0."""
        form = normal.linear_form(unguarded(seen), [x for x, law in self.laws.items() if not families.is_discrete(law)])
        slopes = list(form.slopes.values()) if form else []
        is_sloped = any(
            moves(slope, self.laws) or self.integrator.region.shows(compare(slope, "!=")) for slope in slopes
        )
        return form if slopes and not is_sloped else None
