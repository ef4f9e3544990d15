"""The points that lie between two points of a domain. A derivative's sign must be known at all of them."""

from __future__ import annotations

from typing import NamedTuple

from proofs_check.provers.base import Goal, features
from proofs_check.provers.calculus.setting import RangeFacts, at, moves
from proofs_check.provers.calculus.terms import line
from symbolic import tree
from symbolic.domain import conditions
from symbolic.tree import Compare, Expr, Op, Statement, Var, compare

_STRICT: dict[Op, Op] = {"<=": "<", ">=": ">"}


class Hull(NamedTuple):
    """`closed` is true of `var` between any two points of the domain, those included; `interior` strictly between."""

    var: Var
    expr: Expr
    closed: RangeFacts
    interior: RangeFacts


def working_facts(goal: Goal) -> tuple[Statement, ...]:
    """The facts that bear on a shape. The others would only multiply the cases of each subgoal.

    What is known of the shape's variable is in its domain, and definedness short of convergence is soon shown again.
    """
    shape = goal.target
    assert isinstance(shape, tree.Shape)
    return tuple(fact for fact in goal.facts if not moves(fact, shape.var) and not _is_side_condition(fact))


def _is_side_condition(fact: Statement) -> bool:
    return isinstance(fact, tree.ForAll) and features(fact).isdisjoint({"Call", "Indexed", "Defined", "Moment"})


def hull(shape: tree.Shape, setting: RangeFacts, kind: tree.Kind = "real") -> Hull:
    var = setting.fresh(Var(shape.var.name, kind), shape)
    first, last = (setting.fresh(Var(f"{var.name}_{end}", shape.var.kind), shape) for end in "ab")
    ends = (at(shape.domain, shape.var, end) for end in (first, last))
    between = setting.given(*ends, compare(first, "<", var), compare(var, "<", last))
    closed, interior = [], []
    for written in tree.conjuncts(shape.domain):
        fact = at(written, shape.var, var)
        if not moves(fact, var) or _is_half_line(fact, var) or between.shows(fact):
            closed.append(fact)
            interior.append(_strictly(fact, var, between))
    if shape.var.kind != kind:  # 0^n is defined at the integer 0, and not at the real one
        closed = [fact for fact in closed if not moves(fact, var) or _is_half_line(fact, var)]
    return Hull(var, at(shape.expr, shape.var, var), setting.given(*closed), setting.given(*interior))


def _is_half_line(fact: Statement, var: Var) -> bool:
    """Whether it compares two linear functions, so that it is defined at every point or none."""
    if not isinstance(fact, Compare) or fact.op == "!=" or not line(fact.left - fact.right, var):
        return False
    return not any(moves(condition, var) for condition in conditions(fact))


def _strictly(fact: Statement, var: Var, between: RangeFacts) -> Statement:
    if isinstance(fact, Compare) and fact.op in _STRICT and moves(fact, var):
        strict = Compare(fact.left, _STRICT[fact.op], fact.right)
        return strict if between.shows(strict) else fact
    return fact
