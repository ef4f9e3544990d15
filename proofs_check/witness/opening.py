"""A problem in the form in which a witness can give its variables values."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from symbolic import tree as t
from symbolic.tree import Problem, Statement, Var

Quantifier = t.ForAll | t.Exists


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


def quantifiers(problem: Problem) -> list[Quantifier]:
    return [node for node in t.walk(*statements_of(problem)) if isinstance(node, Quantifier)]
