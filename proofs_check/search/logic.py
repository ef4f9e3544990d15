"""What a counterexample must make true, as a formula with negation pushed inwards, and as separate cases."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, product

from proofs_check.witness.opening import Quantifier
from symbolic import tree as t
from symbolic.tree import Compare, Statement

_MAX_CASES = 64


def needed(statement: Statement, truth: bool = True) -> Statement:
    """What gives the statement this truth value. A quantifier that one instance settles has its variables freed."""
    match statement:
        case t.Not(arg):
            return needed(arg, not truth)
        case t.And(args) | t.Or(args):
            join = t.all_of if isinstance(statement, t.And) == truth else t.any_of
            return join([needed(arg, truth) for arg in args])
        case t.Implies(premise, conclusion):
            return needed(t.Or((t.Not(premise), conclusion)), truth)
        case t.Iff(left, right):
            return t.any_of(t.all_of([needed(left, side), needed(right, side == truth)]) for side in (True, False))
        case t.ForAll(_, domain, body) | t.Exists(_, domain, body) if isinstance(statement, t.Exists) == truth:
            return t.all_of([needed(domain), needed(body, truth)])
        case t.Approx(expr, centre, places):
            half = Fraction(10) ** -places / 2
            return needed(t.And((t.compare(expr, ">=", centre - half), t.compare(expr, "<=", centre + half))), truth)
        case Compare(t.Apply("abs", (arg,)), "<" | "<=" as op, right) if truth:
            return t.And((Compare(arg, op, right), Compare(-arg, op, right)))
    return statement if truth else t.negate(statement)


def cases(formula: Statement) -> Iterator[tuple[Statement, ...]]:
    """The conjunctions of which the formula is the disjunction, or the first few."""
    if isinstance(formula, t.Or):
        for arg in formula.args:
            yield from cases(arg)
    elif isinstance(formula, t.And):
        for parts in islice(product(*(islice(cases(arg), _MAX_CASES) for arg in formula.args)), _MAX_CASES):
            yield tuple(dict.fromkeys(atom for part in parts for atom in part))
    elif formula != t.FALSE:
        yield tuple(t.conjuncts(formula))


def universals(formula: Statement) -> Iterator[tuple[Statement, Quantifier]]:
    """The parts of a `needed` formula that no one instance settles, each with its quantifier."""
    match formula:
        case t.And(args) | t.Or(args):
            yield from (found for arg in args for found in universals(arg))
        case (t.ForAll() as quantifier) | t.Not(t.Exists() as quantifier):
            yield formula, quantifier
