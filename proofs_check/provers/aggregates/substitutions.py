"""Equations that hold at every index, each solved for one family, which then need not occur at all."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from proofs_check.provers.aggregates.place import Place, is_of_integers
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.members import as_member, indices
from symbolic.tree import Expr, Indexed, Statement, Var


class Substitution(NamedTuple):
    """`member` is `value` wherever its indices, which are variables, meet `domain`."""

    member: Indexed
    domain: Statement
    value: Expr

    def at(self, other: Indexed) -> tuple[Statement, Expr] | None:
        if not as_member(other, self.member):
            return None
        values = dict(zip(indices(self.member), indices(other), strict=True))
        return t.substitute(self.domain, values), t.substitute(self.value, values)


def substitutions(place: Place, earlier: tuple[Substitution, ...]) -> Iterator[Substitution]:
    """From the facts that the place adds. No value holds a family that an earlier one has removed."""
    found = list(earlier)
    for fact in place.added:
        variables, domain, body = spread(fact)
        for part in t.conjuncts(body) if variables and is_of_integers(domain) else ():
            if isinstance(part, t.Compare) and part.op == "=":
                for one in _solved(variables, domain, part, place):
                    removed = [other.member for other in found]
                    if not any(as_member(n, other) for other in removed for n in t.walk(one.member, one.value)):
                        found.append(one)
                        yield one
                        break


def spread(fact: Statement) -> tuple[tuple[Var, ...], Statement, Statement]:
    """The integer variables, the domain and the body of a `for all`, with the premises on indices in the domain."""
    if not (isinstance(fact, t.ForAll) and all(var.kind == "integer" for var in fact.variables)):
        return (), t.TRUE, fact
    variables, domain, body = fact.variables, fact.domain, fact.body
    while isinstance(body, t.Implies) and is_of_integers(body.premise):
        domain, body = t.all_of([domain, body.premise]), body.conclusion
    inner, narrower, rest = spread(body)
    if inner and {var.name for var in inner}.isdisjoint(var.name for var in (*variables, *t.free_variables(domain))):
        return (*variables, *inner), t.all_of([domain, narrower]), rest
    return variables, domain, body


def first_value(var: Var, domain: Statement) -> Expr:
    bounds = (s for s in t.conjuncts(domain) if isinstance(s, t.Compare) and t.is_integer(s.left - s.right))
    sides = ((s.left, s.right) if s.op == "<=" else (s.right, s.left) for s in bounds if s.op in ("<=", ">="))
    return next((low for low, high in sides if high == var and not t.free_variables(low)), t.ONE)


def _solved(variables: tuple[Var, ...], domain: Statement, equation: t.Compare, place: Place) -> Iterator[Substitution]:
    gap = t.Add((equation.left, t.Neg(equation.right)))
    atoms = [a for a in (*equation.children, *rational.ordered(rational.atoms(gap))) if isinstance(a, Indexed)]
    for member in dict.fromkeys(atoms):
        own = indices(member)
        if (
            len(set(own)) < len(own)
            or not set(own) <= set(variables)
            or not (found := rational.solve_linear(gap, member))
        ):
            continue
        value, weight = found
        if member in equation.children:
            value, weight = equation.right if member == equation.left else equation.left, t.ONE
        rest = {var: first_value(var, domain) for var in variables if var not in own}
        value, weight, where = t.substitute(value, rest), t.substitute(weight, rest), t.substitute(domain, rest)
        if any(as_member(node, member) and t.free_variables(node) for node in t.walk(value)):
            continue
        if place.holds(t.ForAll(own, where, t.compare(weight, "!="))):  # type: ignore[arg-type]
            yield Substitution(member, where, value)
