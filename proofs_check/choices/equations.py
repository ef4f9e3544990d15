"""Solves equations beside inequalities, case by case, and loses no solution.

Each step replaces an equation by an equivalent one, adds one that follows, or splits the case. So the cases together
have exactly the solutions of the system. An unknown that no step can reach stays in its case's conditions.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, product

from proofs_check.choices import inversion
from proofs_check.choices.region import Region, holds_any, is_equation
from symbolic import tree as t
from symbolic.algebra import quotient, rational
from symbolic.algebra.implied import determinant
from symbolic.domain import conditions
from symbolic.tree import FALSE, ZERO, Compare, Expr, Statement, Var

MAX_CRAMER = 5
MAX_IMPLIED = 4
MAX_RESULTANT_TERMS = 60

Alternatives = list[list[Statement]]


@dataclass(frozen=True)
class Case:
    """The tuples with these `values` that meet the conditions. The `free` unknowns may be in both."""

    free: tuple[Var, ...]
    conditions: tuple[Statement, ...]
    values: dict[Var, Expr] = field(default_factory=dict)
    # So that no step goes round in a circle: the equations that have been added, and those that have been restated.
    implied: tuple[Expr, ...] = ()
    restated: tuple[Expr, ...] = ()

    @property
    def equations(self) -> list[Compare]:
        return [s for s in self.conditions if isinstance(s, Compare) and s.op == "=" and holds_any(s, self.free)]

    def with_values(self, new: dict[Var, Expr], *needed: Statement) -> Case:
        defined = [condition for value in new.values() for condition in conditions(value)]
        whole = [t.IsInteger(value) for var, value in new.items() if var.kind == "integer"]
        return replace(
            self,
            free=tuple(var for var in self.free if var not in new),
            conditions=(*needed, *defined, *whole, *(t.substitute(s, new) for s in self.conditions)),
            values={var: t.substitute(value, new) for var, value in self.values.items()} | new,
        )

    def replacing(self, old: Statement | None, new: Sequence[Statement]) -> Case:
        return replace(self, conditions=(*(s for s in self.conditions if s != old), *new))


def eliminated(region: Region, statements: Sequence[Statement], unknowns: Sequence[Var]) -> list[Case]:
    """The cases that are not shown to be empty. The region's facts do not hold the unknowns."""
    start = Case(tuple(unknowns), tuple(statements))
    key = "eliminated", region.facts, start.free, start.conditions
    return region.work.once(key, lambda: list(_cases(region, start)))


def _cases(region: Region, case: Case) -> Iterator[Case]:
    region.work.ladder.spend(5)
    inside, equations, waiting = region, [], []
    for statement in sorted(case.conditions, key=lambda s: (is_equation(s), len(conditions(s)), _size(s))):
        # An inequality in powers of the unknowns is costly, and will be plainer once they have values.
        can_wait = isinstance(statement, Compare) and statement.op != "=" and bool(_buried(statement, case.free))
        waiting += [statement] if can_wait else []
        for part in inside.simplified(t.all_of(conditions(statement)) if can_wait else statement):
            if part == FALSE:
                return
            if is_equation(part) and holds_any(part, case.free):
                equations.append(part)
            else:
                inside = inside.given(part)
    case = replace(case, conditions=(*inside.since(region), *waiting, *dict.fromkeys(equations)))
    for step in _STEPS if equations else ():
        if (following := step(inside, case)) is not None:
            for other in following:
                yield from _cases(region, other)
            return
    inside = inside.given(*waiting)
    bounds = region.reduced(inside.since(region))
    if FALSE not in bounds and not region.given(*bounds, *equations).is_empty():
        values = {var: rational.factored(inside.normal(value)) for var, value in case.values.items()}
        yield replace(case, conditions=(*bounds, *case.equations), values=values)


def _buried(node: t.Node, unknowns: Sequence[Var]) -> set[Var]:
    """Those that stand under a root, a power or a function."""
    return set(t.variables_of(*(atom for atom in rational.atoms(node) if not isinstance(atom, Var)))) & set(unknowns)


def _linear(case: Case) -> Iterator[tuple[Var, Expr, Expr]]:
    """Each unknown that an equation is linear in, with its value and coefficient, the simplest first."""
    found = [
        (var, *solved)
        for equation in case.equations
        for var in case.free
        if var in t.free_variables(equation) and (solved := rational.solve_linear(equation.left, var))
    ]
    buried = _buried(t.And(tuple(case.equations)), case.free)
    yield from sorted(found, key=lambda one: (holds_any(one[2], case.free), one[0] in buried, _size(*one[1:])))


def _by_cramer(region: Region, case: Case) -> list[Case] | None:
    """A square linear system turns on its determinant alone, whatever its pivots are."""
    zeros = [equation.left for equation in case.equations]
    unknowns = [var for var in case.free if var in t.variables_of(*zeros)]
    if not 1 < len(zeros) == len(unknowns) <= MAX_CRAMER:
        return None
    rows = []
    for zero in zeros:
        parts = [rational.coefficients(zero, var) for var in unknowns]
        if any(p is None or len(p) > 2 or holds_any(t.add(*p[1:]), unknowns) for p in parts):
            return None
        rows.append([t.add(*p[1:]) for p in parts if p])
    below = rational.normal(determinant(rows))
    regular = region.simplified(t.compare(below, "!="), hard=True)
    if regular == [FALSE] or region.shows(t.compare(below, "=")):
        return None
    right = [-t.substitute(zero, dict.fromkeys(unknowns, ZERO)) for zero in zeros]
    values = {
        var: rational.factored(
            determinant([[*r[:n], b, *r[n + 1 :]] for r, b in zip(rows, right, strict=True)]) / below
        )
        for n, var in enumerate(unknowns)
    }
    singular = [case.replacing(None, [t.compare(below, "=")])] if regular else []
    return [case.with_values(values, *regular), *singular]


def _by_substitution(region: Region, case: Case) -> list[Case] | None:
    usable = ({var: value} for var, value, coefficient in _linear(case) if region.is_nonzero(coefficient))
    return next(([case.with_values(values)] for values in usable), None)


def _by_factors(region: Region, case: Case) -> list[Case] | None:
    for equation in case.equations:
        factors = [factor for factor, _ in rational.factors(equation.left)[1]]
        if len(factors) > 1:
            return [
                case.replacing(equation, [*(t.compare(other, "!=") for other in factors[:n]), t.compare(factor, "=")])
                for n, factor in enumerate(factors)
            ]
    return None


def _split_on_coefficient(region: Region, case: Case, may_hold_unknowns: bool = False) -> list[Case] | None:
    for equation in case.equations:
        for var, value, coefficient in _linear(replace(case, conditions=(equation,))):
            if may_hold_unknowns or not holds_any(coefficient, case.free):
                rest = rational.normal(t.substitute(equation.left, {var: ZERO}))
                degenerate = case.replacing(equation, [t.compare(coefficient, "="), t.compare(rest, "=")])
                return [case.with_values({var: value}, t.compare(coefficient, "!=")), degenerate]
    return None


def _by_inversion(region: Region, case: Case) -> list[Case] | None:
    """The equation with the shallowest atoms goes first, since undoing a sum's power buries the other unknowns."""
    fresh = (e for e in case.equations if e.left not in case.restated)
    for equation in sorted(fresh, key=lambda e: max(map(_size, rational.atoms(e)))):
        for invert, var in product((inversion.by_undoing, inversion.by_logarithms), case.free):
            if var in t.free_variables(equation) and (found := invert(equation.left, var, case.free, region)):
                marked = replace(case, restated=(*case.restated, equation.left))
                return [marked.replacing(equation, alternative) for alternative in found]
    return None


def _by_an_implied_equation(region: Region, case: Case) -> list[Case] | None:
    """Two equations give a third without their highest power of an atom, or without that atom."""
    known = {*case.implied, *(equation.left for equation in case.equations)}
    for first, second in combinations(case.equations, 2) if len(case.implied) < MAX_IMPLIED else ():
        held = len(t.free_variables(t.And((first, second))).intersection(case.free))
        found = []
        for zero in _consequences(first.left, second.left, case.free):
            match region.simplified(t.compare(zero, "=")):
                case [t.Truth()]:
                    return []
                case [Compare(plain, "=")] if plain not in known:
                    found.append(plain)
        for plain in sorted(found, key=_size):
            if all(_is_progress(factor, case, held, region) for factor, _ in rational.factors(plain)[1]):
                return [replace(case.replacing(None, [t.compare(plain, "=")]), implied=(*case.implied, plain))]
    return None


def _size(*nodes: t.Node) -> int:
    return sum(1 for _ in t.walk(*nodes))


def _is_progress(factor: Expr, case: Case, before: int, region: Region) -> bool:
    held = [var for var in case.free if var in t.free_variables(factor)]
    inversions = (inversion.by_undoing, inversion.by_logarithms)
    return len(held) < before or any(
        rational.solve_linear(factor, var) or any(invert(factor, var, case.free, region) for invert in inversions)
        for var in held
    )


def _consequences(first: Expr, second: Expr, unknowns: Sequence[Var]) -> Iterator[Expr]:
    ring = rational.Ring(first, second)
    a, b = ring.quotient(first).numerator, ring.quotient(second).numerator
    shared = [i for i in quotient.support(a) if i in quotient.support(b) and holds_any(ring.atoms[i], unknowns)]
    for i in shared:
        low, high = sorted((quotient.in_powers_of(p, i) for p in (a, b)), key=len)
        p, q = (a, b) if a.degrees()[i] <= b.degrees()[i] else (b, a)
        yield ring.expr(q * low[-1] - p * high[-1] * ring.context.gen(i) ** (len(high) - len(low)))
    for i in shared if len(a) + len(b) <= MAX_RESULTANT_TERMS else ():
        if a.degrees()[i] * b.degrees()[i] <= 9:
            yield ring.expr(a.resultant(b, i))


def _by_equal_arguments(region: Region, case: Case) -> list[Case] | None:
    """u'(a) = u'(b) says that a = b, if the provers find u' monotone between them."""
    for equation in (e for e in case.equations if e.left not in case.restated):
        calls = [atom for atom in rational.ordered(rational.atoms(equation)) if isinstance(atom, t.Call)]
        for first, second in combinations(calls, 2):
            if replace(first, args=second.args) == second and rational.is_zero(
                t.substitute(equation.left, {first: second})
            ):
                same = t.all_of(t.compare(a, "=", b) for a, b in zip(first.args, second.args, strict=True))
                if region.given(*case.equations).shows(same, hard=True):
                    return [case.replacing(equation, t.conjuncts(same))]
    return None


def _by_quadratic_formula(region: Region, case: Case) -> list[Case] | None:
    for equation in sorted(case.equations, key=lambda e: len(t.free_variables(e).intersection(case.free))):
        for var in case.free:
            if var in t.free_variables(equation) and (found := inversion.by_formula(equation.left, var, region)):
                return [case.replacing(equation, alternative) for alternative in found]
    return None


def _split_on_any_coefficient(region: Region, case: Case) -> list[Case] | None:
    return _split_on_coefficient(region, case, may_hold_unknowns=True)


_STEPS = (
    _by_cramer,
    _by_substitution,
    _by_factors,
    _split_on_coefficient,
    _by_inversion,
    _by_equal_arguments,
    _by_an_implied_equation,
    _split_on_any_coefficient,
    _by_quadratic_formula,
)
