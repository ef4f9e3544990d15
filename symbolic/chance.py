"""Random variables in a tree: which parts they touch, and statements that hold at every outcome."""

from __future__ import annotations

from collections.abc import Iterator

from symbolic import tree as t
from symbolic.tree import Expr, N, Node, Statement
from symbolic.tree import is_random as is_random

_AT_OUTCOME = r"(\omega)"


def sure_parts(node: Node) -> Iterator[Node]:
    """The largest factors and other parts that are not random and that are evaluated at every outcome."""
    if not is_random(node):
        yield node
    elif isinstance(node, t.Div) and not is_random(node.denominator):
        yield from sure_parts(node.numerator)
        yield t.Div(t.ONE, node.denominator)
    elif is_indicator(node) and _has_a_value(node.children[0]):
        yield from sure_parts(node.children[0])
    elif not (isinstance(node, t.Cases) or t.bound_variables(node)):
        for child in node.children:
            yield from sure_parts(child)


def indicator(event: Statement) -> Expr:
    return t.Cases(((event, t.ONE), (t.TRUE, t.ZERO)))


def is_indicator(node: Node) -> bool:
    return isinstance(node, t.Cases) and node == indicator(node.branches[0][0])


def _has_a_value(node: Node) -> bool:
    """Whether an event is true or false at every outcome."""
    if isinstance(node, Expr):
        return has_finite_moments(node)
    return isinstance(node, t.Compare | t.And | t.Or | t.Not) and all(map(_has_a_value, node.children))


def has_finite_moments(expr: Expr) -> bool:
    """Whether it is defined at every outcome and bounded by a polynomial in the random variables."""
    match expr:
        case _ if not is_random(expr):
            return True
        case t.Var() | t.Indexed():
            return True
        case t.Add(parts) | t.Mul(parts) | t.Apply("abs" | "max" | "min" | "sin" | "cos" | "Phi", parts):
            return all(map(has_finite_moments, parts))
        case t.Cases(((event, _), *_)):
            return is_indicator(expr) and _has_a_value(event)
        case t.Neg(arg):
            return has_finite_moments(arg)
        case t.Div(numerator, denominator):
            return has_finite_moments(numerator) and not is_random(denominator)
        case t.Pow(base, t.Num(power)):
            return power.denominator == 1 and power >= 0 and has_finite_moments(base)
    return False


def surely(statement: Statement) -> Statement:
    """ "It fails with probability 0", in a form whose inside no prover can take for a fact about one number."""
    return t.compare(t.Moment("E", (t.Cases(((statement, t.ZERO), (t.TRUE, t.ONE))),)), "=")


def sure_statement(fact: Statement) -> Statement | None:
    """The inverse of `surely`."""
    match fact:
        case t.Compare(t.Moment("E", (t.Cases(((statement, t.ZERO), (t.TRUE, t.ONE))),)), "=", t.ZERO):
            return statement
    return None


def at_outcome(node: N, copy: int = 0) -> N:
    """With each random variable outside a moment replaced by a real one, its value at the outcome numbered `copy`."""
    mark = "#" * copy + _AT_OUTCOME

    def visit(part: Node) -> Node:
        match part:
            case t.Var(name, "random"):
                return t.Var(name + mark)
            case t.Indexed(stem, subscript, suffix, "random"):
                return t.Indexed(stem, subscript, suffix + mark)
        return part.map(visit) if is_random(part) else part

    return visit(node)  # type: ignore[return-value]


def unused_outcome(*nodes: Node) -> int:
    """The number of an outcome of which the nodes say nothing, so that it can stand for any."""
    names = {getattr(node, "name", "") + getattr(node, "suffix", "") for node in t.walk(*nodes)}
    used = [name.removesuffix(_AT_OUTCOME) for name in names if name.endswith(_AT_OUTCOME)]
    return max((len(name) - len(name.rstrip("#")) + 1 for name in used), default=0)
