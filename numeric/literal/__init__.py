"""A second opinion: evaluates a claim as it is written, on mpmath, at one point.

Nothing is expanded or substituted. Names live in environments, derivatives are differences, integrals are quadratures
and quantifiers are samples. It shares only the tree with the engine, and no verdict rests on it.

To add a kind of node, register a function for it with `value` or `holds`. A node that has none gets `UNSURE`.
"""

from __future__ import annotations

from enum import StrEnum

from numeric.literal import binders, choices, expressions, names, nearby, statements  # noqa: F401 (they register their nodes)
from numeric.literal.environment import Environment, Point, Scope, value
from numeric.literal.reals import Real, Undefined, Unsure, real
from symbolic.tree import Expr, Statement

__all__ = ["Answer", "Point", "Real", "Undefined", "Unsure", "answer", "evaluate", "meets", "real", "settle"]


class Answer(StrEnum):
    TRUE = "true"
    FALSE = "false"
    UNDEFINED = "undefined"
    UNSURE = "unsure"


def evaluate(expr: Expr, scope: Scope, point: Point) -> Real:
    """A number or a matrix. Raises `Undefined` or `Unsure`."""
    return value(expr, Environment.at(point, scope))


def answer(statement: Statement, scope: Scope, point: Point, trust_samples: bool = False) -> Answer:
    """A `for all` or shape that holds on every sample is `UNSURE`, or `TRUE` with `trust_samples`."""
    return _answer(statement, Environment.at(point, scope, trust_samples=trust_samples))


def meets(scope: Scope, point: Point) -> Answer:
    """Whether the point meets every assumption and implicit equation; a `for all` is taken on its samples."""
    found = Answer.TRUE
    for statement in (*scope.assumptions, *(equation for system in scope.implicits for equation in system.equations)):
        one = _answer(statement, Environment.at(point, scope, trust_samples=True, assumed=True))
        if one in (Answer.FALSE, Answer.UNDEFINED):
            return one
        if one is Answer.UNSURE:
            found = one
    return found


def settle(scope: Scope, point: Point) -> None:
    """Moves the point onto each assumed `name = …` and the implicit equations. Raises `Undefined` or `Unsure`."""
    names.settle(Environment.at(point, scope))


def _answer(statement: Statement, env: Environment) -> Answer:
    try:
        return Answer.TRUE if statements.surely(statement, env) else Answer.FALSE
    except Undefined:
        return Answer.UNDEFINED
    except Unsure:
        return Answer.UNSURE
