"""What a counterexample must make true, as a formula with negation pushed inwards, and as separate cases."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from symbolic import tree as t
from symbolic.tree import Compare, Problem, Statement, Var

Quantifier = t.ForAll | t.Exists
_MAX_CASES = 64


def statements_of(problem: Problem) -> tuple[Statement, ...]:
    return (*problem.assumptions, *problem.regularity, problem.target)


def mapped(problem: Problem, change: Callable[[Statement], Statement]) -> Problem:
    return Problem(
        tuple(map(change, problem.assumptions)), change(problem.target), tuple(map(change, problem.regularity))
    )


class Opened(NamedTuple):
    """`domains` are those of the target's freed variables. `shapes` has the shape that a `for all` spells out."""

    problem: Problem
    domains: tuple[Statement, ...]
    shapes: dict[Statement, t.Shape]


def opened(problem: Problem) -> Opened:
    """The problem with shapes spelt out and quantified variables named apart, so that a witness can give them values.

    A `for all` that the target asserts, and an `exists` that the assumptions assert, have their variables freed.
    """
    taken = {var.name for var in t.variables_of(*statements_of(problem))}
    domains: list[Statement] = []
    shapes: dict[Statement, t.Shape] = {}

    def renamed(var: Var) -> Var:
        name = var.name
        while name in taken:
            name += "'"
        taken.add(name)
        return Var(name, var.kind)

    def visit(node: Statement, wanted: bool | None) -> Statement:
        """`wanted` is the truth value that helps a counterexample, if only one does."""
        opposite = None if wanted is None else not wanted
        match node:
            case t.Shape():
                spelt = visit(node.pointwise(), wanted)
                shapes[spelt] = node
                return spelt
            case t.ForAll(variables, domain, body) | t.Exists(variables, domain, body):
                names = {var: renamed(var) for var in variables}
                domain, body = t.substitute(domain, names), t.substitute(body, names)
                if wanted is not isinstance(node, t.Exists):
                    return type(node)(tuple(names.values()), visit(domain, None), visit(body, None))
                domain, body = visit(domain, True), visit(body, wanted)
                domains.extend(t.conjuncts(domain))
                return t.And((domain, body)) if wanted else t.Implies(domain, body)
            case t.Not(arg):
                return t.Not(visit(arg, opposite))
            case t.Implies(premise, conclusion):
                return t.Implies(visit(premise, opposite), visit(conclusion, wanted))
            case t.And() | t.Or() | t.Iff():
                return node.map(lambda part: visit(part, None if isinstance(node, t.Iff) else wanted))
        return node

    # The target goes first, so that its variables keep their names.
    target = visit(problem.target, False)
    assumed, regular = (
        tuple(part for s in given for part in t.conjuncts(visit(s, True)))
        for given in (problem.assumptions, problem.regularity)
    )
    return Opened(Problem(assumed, target, regular), tuple(domains), shapes)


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
