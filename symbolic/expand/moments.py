"""Writes out moments and probabilities under what is declared of the random variables."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property, partial
from typing import Any

from symbolic import tree as t
from symbolic.algebra.differentiate import NOT_KNOWN
from symbolic.algebra.rational import TooLarge
from symbolic.chance import indicator, is_indicator, is_random, surely
from symbolic.domain import Condition, side_conditions, unguarded
from symbolic.expand.context import Context
from symbolic.expand.errors import ExpansionError
from symbolic.expand.matrices import as_number
from symbolic.latex.printer import latex
from symbolic.laws import families
from symbolic.laws.independence import Independences, ancestors, holds_in
from symbolic.laws.observing import Observation
from symbolic.laws.pieces import guarded, where
from symbolic.laws.regions import NoRule
from symbolic.laws.space import Draws, Formula, Space, has_random_members, random_variables
from symbolic.laws.unstated import Forecast, Shielded, Unstated
from symbolic.scope import Law, Scope
from symbolic.tree import Expr, Node, Statement, Var, compare

_DATE = re.compile(r"\{?[ijknt]([-+]\d+)?\}?")
_BOUNDED = frozenset({"Phi", "phi", "sin", "cos", "tanh", "arctan"})


class Moments:
    """`met` are the random variables of the moments so far, and `averaged` those that no bounded function hides.

    `curves` has the functions that stand for a conditional mean at given values, with what each is at the random ones.
    """

    def __init__(self, scope: Scope, expand: Callable[[Any, Context], Any]) -> None:
        self.scope, self._expand = scope, expand
        self.laws = scope.laws | dict(scope.joint_law.laws if scope.joint_law else ())
        self.forecasts: dict[Var, Forecast] = {}
        self.curves: dict[str, tuple[tuple[Expr, ...], Expr]] = {}
        self.met: set[Var] = set()
        self.averaged: set[Var] = set()
        self.has_conditioned = False
        self._means_given: dict[tuple[Expr, object], tuple[Expr, set[Expr]]] = {}
        self._parents: dict[Var, list[Var]] = {}

    def law_of(self, context: Context, var: Var) -> Law:
        """Its parameters move as the names in a definition do."""
        law, inside = self.laws[var], context.in_moment().in_definition()
        parts = tuple(as_number(self._expand(part, inside)) for part in law.parameters)
        if any(isinstance(part, t.Matrix) for part in parts):
            raise ExpansionError(f"the law of {var.name} takes numbers, not matrices")
        return Law(law.family, parts)

    @cached_property
    def _independences(self) -> Independences:
        return Independences(self.scope.independences, self._parents)

    def space(self, context: Context) -> Space:
        # A law may hold a moment of earlier variables, so each is entered as soon as it is written out.
        if not self._parents:
            self._parents[Var("")] = []
            for var in self.laws:
                self._parents[var] = random_variables(*self.law_of(Context(), var).parameters)
            del self._parents[Var("")]
            self._refuse_conflicts()
        return Space(partial(self.law_of, context), self._independences, self.scope.joint_law)

    def _refuse_conflicts(self) -> None:
        for line in self.scope.independences:
            if not holds_in(line, self._parents):
                names = ", ".join(var.name for var in line.members)
                behind = ancestors(line.members, self._parents).difference(line.members, line.given)
                remedy = f"write `independent {names} given {min(v.name for v in behind)}`" if behind else "remove it"
                raise ExpansionError(f"the laws of {names} tie them together, against the `independent` line; {remedy}")

    def means(self, context: Context) -> Unstated:
        return Unstated(self.space(context), self.forecasts)

    def is_constrained(self, variables: Collection[Var]) -> bool:
        """Whether something is declared of them, or they stand for conditional means."""
        named = {var for line in self.scope.independences for var in line.members + line.given}
        return any(var in self.laws or var in named or var in self.forecasts for var in variables)

    def value(self, node: t.Moment | t.Statistic, context: Context) -> Expr:
        args = [self._inside(arg, context.in_moment()) for arg in node.args]
        if node.operator == "E" and isinstance(args[0], t.Matrix):
            return args[0].map(lambda entry: self._of_numbers(node, [entry], context))
        return self._of_numbers(node, args, context)

    def _of_numbers(self, node: t.Moment | t.Statistic, args: list[Any], context: Context) -> Expr:
        observations, event = self._given(node.given if isinstance(node, t.Statistic) else (), context)
        parts = [*args, event, *(seen for seen, _ in observations)]
        if any(isinstance(part, t.Matrix) for part in parts):
            raise ExpansionError("only `E` takes a matrix, and nothing is conditional on one; use its entries")
        variables = random_variables(*parts)
        self.refuse_lawless_members(*parts)
        self._note(variables, args if node.operator != "Pr" else [])
        if isinstance(node, t.Moment) and any(map(is_random, args)) and not self.is_constrained(variables):
            return t.Moment(node.operator, tuple(args), span=node.span)
        means, seen = self.means(context), {expr for expr, _ in observations}
        needed = means.space.ranges(means.underlying(*parts))
        is_mean = node.operator in ("E", "Pr") and event == t.TRUE
        inner, finer = self._means_given.get((args[0], context.values), (args[0], set()))
        if is_mean and finer and seen <= finer:  # The coarser condition wins.
            needed += [condition for condition in side_conditions(args[0]) if not is_random(condition.statement)]
            args, needed = [inner], [*means.space.ranges(means.underlying(inner)), *needed]
        try:
            value = guarded(self._statistic(node.operator, args, observations, event, means), needed)
        except (NoRule, TooLarge):
            return guarded(NOT_KNOWN, needed)
        if is_mean and is_random(value) and all(expr == at for expr, at in observations):
            self._means_given[value, context.values] = _in_means(node.operator, args)[1][0], seen
        return value

    def _inside(self, written: Node, inside: Context) -> Any:
        return self.at_random_values(as_number(self._expand(written, inside)))

    def at_random_values(self, node: t.N) -> t.N:
        """`w(Y)` is `E[X | Y]`, if `w(y)` is `E[X | Y = y]`."""

        def known(part: Node) -> Node:
            given, value = self.curves.get(part.name, ((), part)) if isinstance(part, t.Call) else ((), part)
            return value if given and part.children == given and not any(part.orders) else part  # type: ignore[attr-defined]

        return t.rewrite(node, known) if self.curves else node

    def refuse_lawless_members(self, *nodes: Node) -> None:
        """A law is given to one name. Another member of its family would pass for a variable with any law."""
        for node in t.walk(*nodes) if self.laws else ():
            if isinstance(node, Var | t.Indexed) and node.kind == "random" and node not in self.laws:
                stem = f"{node.stem}_" if isinstance(node, t.Indexed) else "".join(node.name.partition("_")[:2])
                for var in (var for var in self.laws if stem.endswith("_") and var.name.startswith(stem)):
                    if isinstance(node, t.Indexed) or _DATE.fullmatch(var.name.removeprefix(stem)):
                        raise ExpansionError(
                            f"the law of {var.name} is its alone, and {latex(node)} has none; "
                            "name each draw on a `random` line"
                        )

    def _note(self, variables: list[Var], args: Sequence[Node]) -> None:
        self.met.update(var for var in variables if var not in self.forecasts)
        self.averaged.update(var for arg in args for var in _unbounded_in(arg))

    def _given(self, written: Sequence[Node], context: Context) -> tuple[list[Observation], Statement]:
        """The expressions that are observed, each with its value, which is itself if none is named; and the event."""
        observations: list[Observation] = []
        events: list[Statement] = []
        for each in written:
            found = self._inside(each, context.in_moment())
            if isinstance(found, Expr):
                if context.values and found != self._inside(each, context):
                    raise ExpansionError(
                        f"a moment is conditional on {latex(each)} itself, whatever value it is given outside; "
                        rf"write `\mid {latex(each)} = y` for a function of its value"
                    )
                observations.append((found, found))
                continue
            for part in t.conjuncts(found):
                sides = sorted(part.children, key=is_random) if getattr(part, "op", "") == "=" else []
                if sides and not is_random(sides[0]) and is_random(sides[1]):
                    observations.append((sides[1], sides[0]))  # type: ignore[arg-type]
                else:
                    events.append(part)
        return observations, t.all_of(events)

    def _statistic(
        self, operator: str, args: list[Any], observations: list[Observation], event: Statement, means: Unstated
    ) -> Expr:
        if operator == "Corr":
            pairs = (("Cov", args), ("Var", args[:1]), ("Var", args[1:]))
            both, first, second = (self._statistic(*pair, observations, event, means) for pair in pairs)
            return t.Div(both, t.Root(t.Mul((first, second))))
        formula, exprs = _in_means(operator, args)
        parts = [*exprs, event, *(part for observation in observations for part in observation)]
        if has_random_members(*parts):
            if observations or self.is_constrained(random_variables(*parts)):
                raise NoRule
            return _given_event(formula, exprs, event, lambda expr: t.Moment("E", (expr,)))
        if not means.is_determined(*parts):
            return self._left_open(formula, exprs, observations, event, means)
        shield = Shielded(*parts)
        draws = Draws(means.space, means.space.stated(random_variables(*parts)), *map(shield, parts))
        seen = [(shield(expr), shield(value)) for expr, value in observations]
        value = draws.statistic(formula, list(map(shield, exprs)), seen, shield(event))
        return guarded(shield.restored(value), shield.conditions)

    def _left_open(
        self, formula: Formula, exprs: list[Expr], observations: list[Observation], event: Statement, means: Unstated
    ) -> Expr:
        def has_atoms(expr: Expr) -> bool:
            own = random_variables(expr)
            return all(var in self.laws and families.is_discrete(means.space.law_of(var)) for var in own)

        counted = [(seen, value) for seen, value in observations if seen != value and has_atoms(seen)]
        event = t.all_of([*(compare(seen, "=", value) for seen, value in counted), event])
        observations = [pair for pair in observations if pair not in counted]
        needed = [means.sure(condition) for seen, _ in observations for condition in side_conditions(seen)]
        given = tuple(unguarded(seen) for seen, _ in observations)
        self.has_conditioned |= bool(given)
        value = _given_event(formula, exprs, event, lambda expr: means.mean(expr, given))
        values = {unguarded(seen): at for seen, at in observations if seen != at}
        if values:
            seen = [(expr, values.get(expr, expr)) for expr in given]
            value = self._at_values(value, values, given, means)
            if means.is_determined(*given):
                draws = Draws(means.space, means.space.stated(random_variables(*given)), *given, *values.values())
                needed += side_conditions(draws.statistic(lambda found: found[0], [t.ONE], seen))
            else:
                name = rf"\operatorname{{density}}_{{{', '.join(map(latex, given))}}}"
                needed.append(Condition(compare(self._curve(name, given, t.ONE, values), ">")))
        return guarded(value, needed)

    def _at_values(self, value: Expr, values: dict[Expr, Expr], given: tuple[Expr, ...], means: Unstated) -> Expr:
        changes = dict(values)
        for var in random_variables(value):
            if var in self.forecasts and any(part in values for part in t.walk(*self.forecasts[var].given)):
                changes[var] = self._curve(var.name, self.forecasts[var].given, var, values)
        shield = Shielded(value)
        found = shield.restored(t.substitute(shield(value), changes))
        if not means.is_known(found, tuple(each for each in given if each not in values)):
            raise NoRule
        return found

    def _curve(self, name: str, given: tuple[Expr, ...], at_random: Expr, values: dict[Expr, Expr]) -> Expr:
        self.curves[name] = given, at_random
        args = tuple(t.substitute(each, values) for each in given)
        return t.Call(name, args, (0,) * len(args), tuple(f"y_{n}" for n in range(len(args))))

    def surely(self, statement: Statement, context: Context) -> Statement:
        """The expanded statement at every outcome, as one that is not random."""
        statement, means = self.at_random_values(statement), self.means(context)
        variables = random_variables(statement)
        self._note(variables, [])
        if not is_random(statement):
            return statement
        if not variables or not means.is_determined(statement) or has_random_members(statement):
            return surely(statement)
        try:
            shield = Shielded(statement)
            draws = Draws(means.space, means.space.stated(variables), statement)
            found = shield.restored(draws.integrator.surely(draws(shield(statement)), draws.laws))
        except (NoRule, TooLarge):
            return compare(NOT_KNOWN, "=")
        needed = [*means.space.ranges(variables), *shield.conditions]
        return t.all_of([compare(guarded(t.ZERO, needed), "="), found]) if needed else found


def _in_means(operator: str, args: Sequence[Any]) -> tuple[Formula, list[Expr]]:
    if operator in ("E", "Pr"):
        return (lambda means: means[0]), [indicator(args[0]) if operator == "Pr" else args[0]]
    exprs = [t.Mul((args[0], args[-1])), *args]
    return (lambda means: t.Add((means[0], t.Neg(t.Mul((means[1], means[-1])))))), exprs


def _given_event(formula: Formula, exprs: list[Expr], event: Statement, mean: Callable[[Expr], Expr]) -> Expr:
    if event == t.TRUE:
        return formula(list(map(mean, exprs)))
    return formula([t.Div(mean(where([event], expr)), mean(indicator(event))) for expr in exprs])


def _unbounded_in(node: Node) -> Iterator[Var]:
    if isinstance(node, Var) and node.kind == "random":
        yield node
    elif is_random(node) and not is_indicator(node) and getattr(node, "function", "") not in _BOUNDED:
        yield from (var for child in dict.fromkeys(node.children) for var in _unbounded_in(child))
