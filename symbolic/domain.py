"""Where an expanded tree is defined: its side conditions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from symbolic import tree as t
from symbolic.chance import has_finite_moments, sure_parts
from symbolic.tree import FALSE, TRUE, Expr, N, Node, Statement, compare

_INFINITIES = {t.INFINITY: 1, t.Neg(t.INFINITY): -1}


class Condition(NamedTuple):
    """Where an `exact` condition fails, the tree is undefined. Where another fails, nothing is known."""

    statement: Statement
    exact: bool = True


def conditions(node: Node) -> list[Statement]:
    """Together they make the node defined. Each is itself defined where those before it are true."""
    return list(dict.fromkeys(condition.statement for condition in side_conditions(node)))


@lru_cache(maxsize=1 << 16)
def side_conditions(node: Node) -> tuple[Condition, ...]:
    return tuple(dict.fromkeys(c for c in _collect(node) if not plainly_true(c.statement)))


def _collect(node: Node) -> Iterator[Condition]:
    match node:
        case t.Implies(premise, conclusion):
            yield from side_conditions(premise)
            yield from _given(premise, side_conditions(conclusion))
        case t.Cases(((test, value), *rest)):
            yield from side_conditions(test)
            yield from _given(test, side_conditions(value))
            if test != TRUE:
                yield from _given(t.negate(test), side_conditions(t.Cases(tuple(rest))) if rest else [Condition(FALSE)])
        case t.Guarded(value, test, exact):
            own = [*_holding(test), *side_conditions(value)]
            yield from (Condition(statement, exact and sharp) for statement, sharp in own)
        case t.ForAll(variables, domain, body):
            yield from (Condition(t.ForAll(variables, domain, s), exact) for s, exact in side_conditions(body))
        case t.Shape(var, expr, domain=domain):
            yield from (Condition(t.ForAll((var,), domain, s), exact) for s, exact in side_conditions(expr))
        case t.Exists() | t.Defined():
            pass
        case t.Solution() | t.Extremum():
            yield Condition(t.Defined(node), exact=False)
        case t.Sum() | t.Product() | t.Integral() | t.Limit() | t.Implied():
            yield Condition(t.Defined(node))
        case t.Moment(_, args):
            yield from (c for arg in args for part in sure_parts(arg) for c in side_conditions(part))
            if not all(map(has_finite_moments, args)):
                # Provers drop the guards in a finite moment, so where that is unsafe it must be shown to be finite.
                yield Condition(t.Defined(node), not any(map(_may_hide_a_wrong_value, t.walk(node))))
        case t.Compare(left, op, right) if _may_be_infinite(left) or _may_be_infinite(right):
            # A limit may equal infinity, so being finite is more than it needs, unless it equals something finite.
            finite = op == "=" and not (_may_be_infinite(left) and _may_be_infinite(right))
            for side in (left, right):
                yield from (
                    Condition(s, exact and (finite or not _may_be_infinite(side))) for s, exact in side_conditions(side)
                )
        case _:
            yield from (condition for child in node.children for condition in side_conditions(child))
            yield from (Condition(unguarded(statement)) for statement in _own_conditions(node))


def _may_hide_a_wrong_value(node: Node) -> bool:
    """A derivative's formula is right wherever it exists, if its guard only keeps it off the ends of a domain."""
    if not isinstance(node, t.Guarded) or node.exact:
        return False
    return not all(isinstance(part, t.Compare) and part.op in ("<", ">") for part in t.conjuncts(node.condition))


def _may_be_infinite(expr: Expr) -> bool:
    match expr:
        case t.Neg(inner) | t.Guarded(inner):
            return _may_be_infinite(inner)
        case t.Cases(branches):
            return any(_may_be_infinite(value) for _, value in branches)
    return isinstance(expr, t.Limit) or expr == t.INFINITY


def _holding(test: Statement) -> Iterator[Condition]:
    for part in t.conjuncts(test):
        if isinstance(part, t.Defined):
            yield from side_conditions(part.expr)
        else:
            yield from side_conditions(part)
            yield Condition(unguarded(part))


def _given(premise: Statement, found: Iterable[Condition]) -> Iterator[Condition]:
    bare = unguarded(premise)
    for statement, exact in found:
        guarded = t.negate(bare) if statement == FALSE else t.Implies(bare, statement)
        yield Condition(statement if bare == TRUE else guarded, exact)


def _own_conditions(node: Node) -> list[Statement]:
    match node:
        case t.Div(_, denominator):
            return [compare(denominator, "!=")]
        case t.Root(arg, index) if index % 2 == 0:
            return [compare(arg, ">=")]
        case t.Pow(base, exponent):
            return [_power_is_defined(base, exponent)]
        case t.Apply("ln", (arg,)):
            return [compare(arg, ">")]
        case t.Apply("log", (base, arg)):
            return [compare(base, ">"), compare(base, "!=", 1), compare(arg, ">")]
        case t.Apply("tan", (arg,)):
            return [compare(t.apply("cos", arg), "!=")]
        case t.Apply("arcsin" | "arccos", (arg,)):
            return [compare(arg, ">=", -1), compare(arg, "<=", 1)]
        case t.Apply("Gamma", (arg,)):
            return [compare(arg, ">") if t.is_integer(arg) else t.Or((compare(arg, ">"), t.Not(t.IsInteger(arg))))]
        case t.Apply("factorial", (arg,)):
            return [compare(arg, ">=") if t.is_integer(arg) else t.Or((compare(arg, ">", -1), t.Not(t.IsInteger(arg))))]
        case t.Apply("binom", (_, below)) if not t.is_integer(below):
            return [t.IsInteger(below)]
    return []


def _power_is_defined(base: Expr, exponent: Expr) -> Statement:
    if isinstance(exponent, t.Num):
        if t.is_integer(exponent):
            return TRUE if exponent.value >= 0 else compare(base, "!=")
        return compare(base, ">=" if exponent.value > 0 else ">")
    if t.is_integer(exponent):
        return t.Or((compare(base, "!="), compare(exponent, ">=")))
    return t.Or(
        (
            compare(base, ">"),
            t.And((compare(base, ">="), compare(exponent, ">"))),
            t.And((compare(base, "<"), t.IsInteger(exponent))),
        )
    )


def plainly_true(statement: Statement) -> bool:
    match statement:
        case t.Compare(t.Num(a), op, t.Num(b)):
            return _ordered(a, op, b)
        case t.Compare(t.Const("e" | "pi") | t.Apply("exp"), ">" | ">=" | "!=", t.ZERO):
            return True
        case t.Or(args):
            return any(map(plainly_true, args))
    return statement == TRUE


def _ordered(a: float | t.Fraction, op: t.Op, b: float | t.Fraction) -> bool:
    return op in (("<", "<=", "!=") if a < b else (">", ">=", "!=") if a > b else ("=", "<=", ">="))


@lru_cache(maxsize=1 << 16)
def _unguarded(node: Node) -> Node:
    match node:
        case t.Guarded(value):
            return _unguarded(value)
        case t.ForAll(body=body):
            return replace(node, body=unguarded(body))
        case t.Shape(expr=expr):
            return replace(node, expr=unguarded(expr))
        case t.Sum() | t.Product() | t.Integral() | t.Limit() | t.Exists() | t.Defined() | t.Moment():
            return node
        case t.Solution() | t.Extremum() | t.Implied():
            return node
    bare = node.map(_unguarded)
    match bare:
        case t.Compare(left, op, right) if left in _INFINITIES or right in _INFINITIES:
            if all(side in _INFINITIES or not _may_be_infinite(side) for side in (left, right)):
                return t.Truth(_ordered(_INFINITIES.get(left, 0), op, _INFINITIES.get(right, 0)))
    return bare


def unguarded(node: N) -> N:
    """The node as it is where its side conditions hold. Guards that those do not speak for are kept."""
    return _unguarded(node)  # type: ignore[return-value]


def consequences(fact: Statement) -> list[Statement]:
    """What follows from a statement being true: its side conditions, and itself without guards."""
    found: list[Statement] = []
    provisos: list[Statement] = []
    inside = side_conditions(fact.expr) if isinstance(fact, t.Defined) else ()
    for statement, exact in (*side_conditions(fact), Condition(unguarded(fact)), *inside):
        if not exact:
            provisos.append(statement)
            continue
        for proviso in reversed(provisos):
            statement = t.Implies(proviso, statement)
        found.extend(t.conjuncts(statement))
    return found
