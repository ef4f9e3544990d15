"""Undetermined coefficients: a sum of independent functions is zero throughout only if each coefficient is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product

from proofs_check.choices.pieces import Gap, pieces, where_true
from proofs_check.choices.projection import some
from proofs_check.choices.region import BeyondReach, Region, holds_any, is_equation
from symbolic import tree as t
from symbolic.algebra import quotient, rational
from symbolic.algebra.implied import determinant
from symbolic.tree import Compare, Expr, Statement, Var, compare

_SAMPLES = [t.as_expr(Fraction(text)) for text in "1 2 4 0 3 1/2 1/4 -1 -2 3/4 1/8 8 5".split()]  # noqa: SIM905
MAX_POINTS = 200
MAX_FUNCTIONS = 7


def where_identical(claim: t.ForAll, region: Region) -> Iterator[tuple[list[Statement], Gap | None]]:
    """Alternative conditions, without the quantifier's variables, under which it holds or that is not known."""
    variables = [t.fresh(var, claim, *region.facts) for var in claim.variables]
    renamed = dict(zip(claim.variables, variables, strict=True))
    domain, body = t.substitute(claim.domain, renamed), t.substitute(claim.body, renamed)
    if len(parts := t.conjuncts(body)) > 1:
        raise BeyondReach("a `for all` joins several statements; give each a condition of its own")
    if not (isinstance(body, Compare) and is_equation(body)):
        failing = [part.since(region) for part, _ in where_true(t.And((domain, t.negate(t.all_of(parts)))), region)]
        if t.all_of(parts) != body or not region.given(domain).shows(t.Iff(body, body), hard=True):
            raise BeyondReach("a `for all` was not shown to be defined")
        yield [t.negate(some(variables, statements, region)) for statements in failing], None
        return
    inside = region.given(domain)
    for part, zero in pieces(t.Add((body.left, t.Neg(body.right))), inside):
        outer = inside.reduced(part.since(inside), hard=True)
        if t.FALSE in outer or inside.given(*outer).is_empty():
            continue
        if any(holds_any(s, variables) for s in outer):
            raise BeyondReach("the sides of a `for all` are not one formula throughout its range")
        if not isinstance(zero, Gap):
            yield [*outer, *_coefficients(zero, variables, domain, region.given(*outer))], None
        elif zero is Gap.NOT_KNOWN or not region.shows(some(variables, t.conjuncts(domain), region)):
            yield outer, Gap.NOT_KNOWN


def _coefficients(zero: Expr, variables: Sequence[Var], domain: Statement, region: Region) -> list[Statement]:
    zero = region.given(domain).normal(zero)
    ring = rational.Ring(zero)
    moving = [holds_any(atom, variables) for atom in ring.atoms]
    groups: dict[Expr, list[Expr]] = {}
    for monomial, number in quotient.terms(ring.quotient(zero).numerator).items():
        powers = list(zip(ring.atoms, monomial, moving, strict=True))
        function, weight = (t.multiply(*(a**n for a, n, moves in powers if moves == side)) for side in (True, False))
        groups.setdefault(function, []).append(number * weight)
    if not _are_independent(list(groups), variables, domain, region):
        raise BeyondReach("the terms of a `for all` were not shown to be independent functions")
    return [compare(t.add(*weights), "=") for weights in groups.values()]


def _are_independent(functions: list[Expr], variables: Sequence[Var], domain: Statement, region: Region) -> bool:
    """Whether there are allowed points at which their values make an invertible matrix."""
    rows: list[list[Expr]] = []
    places = sorted(product(range(len(_SAMPLES)), repeat=len(variables)), key=sum) if len(variables) < 5 else []
    for place in islice(places, MAX_POINTS if len(functions) <= MAX_FUNCTIONS else 0):
        point = {var: _SAMPLES[n] for var, n in zip(variables, place, strict=True)}
        is_whole = all(var.kind != "integer" or t.is_integer(value) for var, value in point.items())
        if len(rows) < len(functions) and is_whole and region.simplified(t.substitute(domain, point)) == []:
            wider = [*rows, [t.substitute(function, point) for function in functions]]
            minor = determinant([row[: len(wider)] for row in wider])
            rows = wider if region.simplified(compare(minor, "!="), hard=True) == [] else rows
    return len(rows) == len(functions)
