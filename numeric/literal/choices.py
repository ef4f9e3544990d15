"""Solved names and extrema: Newton's method with each set of constraints tight, and then a look for a better choice.

It finds only regular solutions, and is `Unsure` unless just one of them survives.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, product

from numeric.literal import methods
from numeric.literal.environment import By, Environment, Tally, holds, value
from numeric.literal.reals import CLEAR, Real, Undefined, Unsure, close, mp, real
from symbolic import tree as t

_STEP = mp.mpf(10) ** -10
_STARTS = [real(Fraction(x)) for x in ("2/7", "13/9", "-11/7")]
_DEVIATIONS = [real(Fraction(x)) for x in "0 1/50 1/5 1/2 4/5 1 3/2 2 3 5 9 60 -1/5 -1 -2 -5 -60".split()]  # noqa: SIM905
_MAX_INEQUALITIES = 4
# Each problem has a tally of its own, and costs the one around it this many steps.
_COST = 10


def _links(statement: t.Statement) -> list[t.Compare]:
    parts = [link for part in t.conjuncts(statement) for link in getattr(part, "links", (part,))]
    return [part for part in parts if isinstance(part, t.Compare)]


class _Line:
    def __init__(self, unknowns: Sequence[t.Var], conditions: Sequence[t.Statement], env: Environment) -> None:
        env.tally.steps += _COST
        env.tally.step()
        self.unknowns, self.env = unknowns, env
        self.choices = [c for c in conditions if isinstance(c, t.Optimal)]
        self.plain = t.all_of(c for c in conditions if not isinstance(c, t.Optimal))

    def at(self, numbers: Sequence[Real]) -> Environment:
        inner = self.env._replace(tally=Tally(), probing=False)
        for var, number in zip(self.unknowns, numbers, strict=False):
            inner = inner.binding(var.name, number, By.MOVED)
        return inner

    def payoff(self, choice: t.Optimal, numbers: Sequence[Real]) -> Real:
        return value(choice.objective, self.at(numbers)) * (1 if choice.sense == "max" else -1)

    def _residuals(self, tight: Sequence[tuple[t.Optimal, t.Compare]], numbers: list[Real]) -> list[Real]:
        """The numbers are the unknowns, and then a multiplier for each tight constraint."""
        prices = numbers[len(self.unknowns) :]

        def gap(link: t.Compare, here: Sequence[Real]) -> Real:
            return value(link.left, self.at(here)) - value(link.right, self.at(here))

        def slope(choice: t.Optimal, place: int) -> Real:
            terms = []
            for steps, weight in ((-2, 1), (-1, -8), (1, 8), (2, -1)):
                here = [x + steps * _STEP * (n == place) for n, x in enumerate(numbers)]
                costs = (price * gap(link, here) for price, (c, link) in zip(prices, tight, strict=True) if c is choice)
                terms.append(weight * (self.payoff(choice, here) + sum(costs)))
            return mp.fsum(terms) / (12 * _STEP)

        equations = [link for link in _links(self.plain) if link.op == "="] + [link for _, link in tight]
        slopes = [slope(choice, self.unknowns.index(var)) for choice in self.choices for var in choice.chosen]
        return slopes + [gap(link, numbers) for link in equations]

    def _stationary(self) -> Iterator[list[Real]]:
        links = [(choice, link) for choice in self.choices for link in _links(choice.constraint)]
        weak = [pair for pair in links if pair[1].op in ("<=", ">=")]
        if len(weak) > _MAX_INEQUALITIES or any(var.kind != "real" for var in self.unknowns):
            raise Unsure("too many constraints, or an integer")
        for some in (some for size in range(len(self.unknowns) + 1) for some in combinations(weak, size)):
            tight = [*(pair for pair in links if pair[1].op == "="), *some]
            for start in _STARTS:
                with suppress(Undefined, Unsure, ZeroDivisionError):
                    guess = [start * (1 + mp.mpf(n) / 9) for n in range(len(self.unknowns) + len(tight))]
                    root = methods.zero(lambda numbers: self._residuals(tight, numbers), guess)  # noqa: B023
                    yield [mp.zero if abs(x) < _STEP**3 else x for x in root[: len(self.unknowns)]]

    def _allows(self, statement: t.Statement, numbers: Sequence[Real]) -> bool:
        with suppress(Undefined):
            return holds(statement, self.at(numbers))
        return False

    def _is_best(self, choice: t.Optimal, numbers: list[Real], rivals: list[list[Real]]) -> bool:
        places, paid = [self.unknowns.index(var) for var in choice.chosen], self.payoff(choice, numbers)
        tried = [{n: rival[n] for n in places} for rival in rivals]
        tried += [{n: x} for n in places for x in (*_DEVIATIONS, numbers[n] - CLEAR**0.25, numbers[n] + CLEAR**0.25)]
        tried += [
            dict(zip(places, xs, strict=True)) for xs in product(_DEVIATIONS[::3], repeat=len(places)) if places[1:]
        ]
        others = ([change.get(n, x) for n, x in enumerate(numbers)] for change in tried)
        allowed = (other for other in others if self._allows(choice.constraint, other))
        return all(self.payoff(choice, other) <= paid + CLEAR for other in allowed)

    def solutions(self) -> list[list[Real]]:
        found: list[list[Real]] = []
        for numbers in self._stationary():
            needed = (self.plain, *(choice.constraint for choice in self.choices))
            is_new = not any(all(close(x, y, CLEAR) for x, y in zip(numbers, old, strict=True)) for old in found)
            found += [numbers] if is_new and all(self._allows(s, numbers) for s in needed) else []
        return [numbers for numbers in found if all(self._is_best(choice, numbers, found) for choice in self.choices)]


@value.register
def _solution(node: t.Solution, env: Environment) -> Real:
    found = _Line(node.variables, node.conditions, env).solutions()
    if len(found) != 1:
        raise Unsure("no solution was found, or several")
    return found[0][node.position]


@value.register
def _extremum(node: t.Extremum, env: Environment) -> Real:
    choice = t.Optimal(node.variables, node.body, node.domain, "min" if node.operator[-3:] in ("min", "inf") else "max")
    if node.operator.startswith("arg"):
        return value(t.Solution(node.variables, (choice,), 0, ()), env)
    line = _Line(node.variables, (choice,), env)
    if not (found := line.solutions()):
        raise Unsure("no best choice was found")
    return value(node.body, line.at(found[0]))
