"""What an optimum implies: first-order, Euler, envelope and costate conditions, and prices at marginal products.

A constraint is taken to bind. Its multiplier is the value of one of its variables, the absorber, so no new symbol is
needed. Which letters are chosen is only guessed: a wrong guess gives a condition that no step matches.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice, product
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.derivatives import carried_out, slope
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.normal import normalised
from proofs_check.scanner.judging.dynamics import is_dated, mean_now, series, shifted, without_means
from proofs_check.scanner.judging.facts import BEYOND_REACH, Fact, Facts, key_of
from proofs_check.scanner.reading.links import Link
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import ZERO, Expr, Var

# How many displays may lie between an objective and a condition, and between it and a constraint.
REACH, CONSTRAINT_REACH = 6, 4
MAX_CONSTRAINTS, MAX_CONTROLS = 3, 8
_TIME, _PERIOD = Var("t"), Var(atoms.BOUND + "period")
_FACTORS = {"w": "lnh", "r": "k"}


def _is_greek(symbol: Expr) -> bool:
    return key_of(symbol).startswith("\\")


def _as_equation(fact: Fact) -> Fact:
    return fact if fact.link.relation == "=" else replace(fact, link=replace(fact.link, relation="="), how="binding")


@dataclass(frozen=True)
class Problem:
    objective: Expr
    link: Link
    constraints: tuple[Fact, ...]

    @cached_property
    def named(self) -> list[str]:
        """The letters under `max`, without those of their bounds."""
        is_extreme = atoms.name_of(self.objective)[:4] in (r"\max", r"\min")
        below = atoms.name_of(self.objective).partition("_")[2] if is_extreme else ""
        pieces = [re.split(r"\\(?:in|[lg]e)(?![a-z])|[<>]", piece) for piece in below.split(",")]
        return re.findall(r"\\[A-Za-z]+|[A-Za-z]", " ".join(sides[len(sides) == 3] for sides in pieces))

    @cached_property
    def _written(self) -> Expr:
        is_extreme = atoms.name_of(self.objective)[:4] in (r"\max", r"\min")
        return self.objective.children[0] if is_extreme else self.objective  # type: ignore[return-value]

    @cached_property
    def _periods(self) -> list[t.Sum]:
        sums = (node for node in t.walk(self._written) if isinstance(node, t.Sum))
        return [total for total in sums if _TIME in t.walk(total.var, total.body, total.lower)]

    @cached_property
    def body(self) -> Expr:
        """A sum over dates loses its expectation, which a condition then takes at its own date."""

        def renamed(node: Any) -> Any:
            if not isinstance(node, t.Sum) or node.var != _TIME:
                return node
            return replace(node, var=_PERIOD, body=t.substitute(node.body, {_TIME: _PERIOD}))

        return t.rewrite(without_means(self._written), renamed) if self._periods else normalised(self._written)

    @cached_property
    def symbols(self) -> list[Expr]:
        """Those of the objective, with each that is summed over dates at t."""
        dates: dict[Expr, Expr] = {
            total.var: ZERO if _TIME in t.walk(total.body) else _TIME for total in self._periods if total.var != _TIME
        }
        found = atoms.quantities(self._written if self._periods else self.body)
        tidied = frozenset(normalised(t.substitute(q, dates)) for q in found if atoms.is_symbol(q))
        return [q for q in atoms.ordered(tidied) if _is_plain(q)]

    def _chosen(self, symbols: Sequence[Expr]) -> list[Expr]:
        return [q for q in symbols if key_of(q) in self.named] or [
            q for q in symbols if is_dated(q) or not _is_greek(q)
        ]

    def _fact(self, left: Expr, right: Expr, how: str) -> Fact:
        is_uncertain = self._periods and without_means(self._written) != self._written
        left, right = (normalised(mean_now(side) if is_uncertain else side) for side in (left, right))
        return Fact(left, right, replace(self.link, relation="="), how, implied=True)

    def _absorbers(self) -> Iterator[tuple[Expr, ...]]:
        names, options = set(map(atoms.name_of, self._chosen(self.symbols))), []
        for constraint in self.constraints:
            others = [series(q) for each in self.constraints for q in each.quantities]
            own = [q for q in atoms.ordered(constraint.quantities) if atoms.name_of(q) in names and _is_plain(q)]
            lone = [q for q in own if others.count(series(q)) == 1]
            options.append(sorted(lone, key=lambda q: key_of(q).lower() != "c"))
        return islice(product(*options), 2) if options else iter(())

    def _value(self, by: Expr, absorbers: Sequence[Expr]) -> Expr:
        """What the objective gains from a unit of `by`, when the absorbers keep the constraints."""
        total = slope(self.body, by)
        for constraint, absorber in zip(self.constraints, absorbers, strict=False):
            for step in (0, 1) if self._periods and is_dated(absorber) else (0,):
                gap, own = shifted(constraint.difference, step), shifted(absorber, step)
                total -= slope(self.body, own) * slope(gap, by) / slope(gap, own)
        return total

    def conditions(self, wanted: frozenset[Expr]) -> list[Fact]:
        return [*self._constrained, *gathered(self._free_conditions(wanted))]

    @cached_property
    def _constrained(self) -> list[Fact]:
        return gathered(self._constrained_conditions())

    def _free_conditions(self, wanted: frozenset[Expr]) -> Iterator[Fact]:
        # What a constraint ties to an absorber is not free, unless the objective is a Lagrangian.
        is_tied = self._written is not self.objective and any(self._absorbers())
        bound = {series(q) for constraint in self.constraints for q in constraint.quantities if is_tied}
        keys = set(map(key_of, atoms.quantities(self.body)))
        known = [q for q in atoms.ordered(wanted) if _is_plain(q) and key_of(q) in keys]
        for by in self._chosen(list(dict.fromkeys([*known, *self.symbols])))[: 2 * MAX_CONTROLS]:
            if series(by) not in bound:
                yield self._condition(by, ())

    def _condition(self, by: Expr, absorbers: tuple[Expr, ...]) -> Fact:
        value = self._value(by, absorbers)
        # The gain today must stand alone, since a return that is not yet known may not be divided out of a mean.
        if absorbers and (cost := slope(self.constraints[0].difference, by)) != ZERO:
            value = value * slope(self.constraints[0].difference, absorbers[0]) / cost
        varied = frozenset([by, *absorbers])
        # A constraint that gives a symbol a value, such as the output to be reached, does not define it.
        bound = (each.quantities - {each.subject} for each in self.constraints if absorbers)
        held = frozenset(q for q in frozenset(self.symbols).union(*bound) if series(q) not in map(series, varied))
        return replace(self._fact(value, ZERO, f"first-order condition in {shown(by)}"), varied=varied, held=held)

    def _constrained_conditions(self) -> Iterator[Fact]:
        held = [q for each in self.constraints for q in atoms.ordered(each.quantities) if _is_plain(q)]
        names = [*map(series, held), *set(map(series, self.symbols))]
        free = [q for q in dict.fromkeys(held) if names.count(series(q)) > 1 or key_of(q) in self.named]
        latest = [q for q in free if not (self._periods and is_dated(q) and shifted(q, 1) in held)]
        for absorbers in self._absorbers():
            for by in [q for q in self._chosen(latest) if q not in absorbers][:MAX_CONTROLS]:
                yield self._condition(by, absorbers)

    def envelopes(self) -> Iterator[Fact]:
        value = self.link.head
        if not (isinstance(value, t.Call) and atoms.is_symbol(value) and self._written is not self.objective):
            return
        absorbers = next(self._absorbers(), None if self.constraints else ())
        for state in atoms.in_role(value, atoms.ARGUMENT) if absorbers is not None else ():
            if atoms.is_symbol(state):
                how = f"envelope condition in {shown(state)}"
                yield self._fact(slope(value, state), self._value(state, absorbers or ()), how)

    def costates(self, target: Fact, facts: Facts) -> Iterator[Fact]:
        """In present value if the Hamiltonian is discounted, and else in current value."""
        discount = ZERO if _discounts(self.body) else _discount_rate(facts)
        for rate in atoms.ordered(target.quantities):
            if isinstance(rate, t.Call) and rate.args == (_TIME,) and rate.orders == (1,) and _is_greek(rate):
                costate = atoms.differentiated(rate, 0, -1)
                moved = atoms.quantities(slope(self.body, costate)) if costate in self.symbols else frozenset()
                for state in (q for q in atoms.ordered(moved) if _is_plain(q) and not _is_greek(q)):
                    if state in atoms.parts_of(target.difference) and key_of(state).lower() != "c":
                        motion = discount * costate - slope(self.body, state)
                        yield self._fact(rate, motion, f"costate equation of {shown(state)}")

    def sure_conditions(self) -> Iterator[Fact]:
        """In what is surely chosen: consumption, and what stands under `max`."""
        chosen = [q for q in self.symbols if key_of(q).lower() == "c" or key_of(q) in self.named]
        given = atoms.in_role(self.link.head, atoms.ARGUMENT) if self.link.head else []
        return (self._condition(by, ()) for by in chosen[:MAX_CONTROLS] if not self.constraints and by not in given)


def _discounts(expr: Expr) -> list[Expr]:
    exponents = (part.args[0] for part in t.walk(expr) if atoms.is_exponential(part))
    return [rational.normal(-slope(exponent, _TIME)) for exponent in exponents if _TIME in t.walk(exponent)]


def _discount_rate(facts: Facts) -> Expr:
    found = (rate for objective, _ in reversed(facts.objectives[-6:]) for rate in _discounts(objective))
    return next(found, Var(r"\rho"))


def _is_plain(symbol: Expr) -> bool:
    is_bare = atoms.is_symbol(symbol) and atoms.in_role(symbol, atoms.ARGUMENT) in ([], [_TIME]) and symbol != _TIME
    return is_bare and atoms.BOUND not in atoms.order_key(symbol) and not atoms.is_opaque(symbol)


@lru_cache(maxsize=64)
def _problem(objective: Expr, link: Link, constraints: tuple[Fact, ...]) -> Problem:
    return Problem(carried_out(objective, link.readings[0].moves), link, tuple(map(_as_equation, constraints)))


def problems(link: Link, facts: Facts) -> Iterator[Problem]:
    """The last few before the link, each with the constraints that stand near it."""
    for objective, own in facts.objectives[:-4:-1]:
        if link.position - own.position <= REACH and own.section == link.section and own.display != link.display:
            near = (c for c in facts.constraints[-6:] if abs(c.link.position - own.position) <= CONSTRAINT_REACH)
            keys = set(map(key_of, atoms.quantities(objective)))
            bound = [c for c in near if c.link is not own and c.link.display != link.display and c.keys & keys]
            yield _problem(objective, own, tuple(bound[-MAX_CONSTRAINTS:]))


def balances(condition: Fact) -> bool:
    """Whether it weighs one term against another. A lone product could vanish only with one of its factors."""
    if len(condition.quantities) < 2:
        return False
    top = [factor for factor, power in rational.factors(condition.difference)[1] if power > 0]
    return any(isinstance(factor, t.Add) and len(atoms.quantities(factor)) > 1 for factor in top)


def gathered(conditions: Iterator[Fact]) -> list[Fact]:
    """Those that can be worked out, and that say something."""
    found: list[Fact] = []
    try:
        found.extend(each for each in conditions if balances(each) or each.right != ZERO)
    except BEYOND_REACH:
        return found
    return found


def set_to_zero(target: Fact, near: Sequence[Fact]) -> Iterator[Fact]:
    """A derivative that was just worked out, at the point that the step marks with a hat or a star."""
    for fact in near:
        written = fact.link.head
        if (
            isinstance(written, t.Derivative)
            and fact.right != ZERO
            and not fact.slip
            and fact.link.position != target.link.position
        ):
            marked = {_unmarked(q): q for q in target.quantities - fact.quantities if atoms.is_symbol(q)}
            points = {q: marked[_unmarked(q)] for q in fact.quantities - target.quantities if _unmarked(q) in marked}
            condition = normalised(t.substitute(fact.right, points))
            yield replace(fact, left=condition, right=ZERO, how="first-order condition, as set to zero", implied=True)


def _unmarked(symbol: Expr) -> tuple[str, tuple[t.Node, ...]]:
    return key_of(symbol).removeprefix(r"\hat{").removesuffix("}"), symbol.children


def marginal_products(target: Fact, facts: Facts) -> Iterator[Fact]:
    """A wage is that of labour, and a rental rate that of capital."""
    price = target.subject
    letters = _FACTORS.get(key_of(price).lower(), "") if price is not None else ""
    outputs = [f for f in facts.equations if letters and f.subject is not None and key_of(f.subject) in ("Y", "y")]
    for output in outputs[-1:]:
        for factor in atoms.ordered(output.quantities):
            # A wage at one date is not the marginal product at another.
            is_paid = price is not None and price.children in ((), output.left.children)
            if price is not None and is_paid and _is_plain(factor) and key_of(factor).lower() in letters:
                value = normalised(slope(output.right, factor))
                yield replace(
                    output, left=price, right=value, how=f"as the marginal product of {shown(factor)}", implied=True
                )
