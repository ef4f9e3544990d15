"""Expectations, term by term: what is known comes out, and iterated ones collapse."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.atoms import EXPECTATION, INDEX, RANDOM
from proofs_check.scanner.algebra.matrices import is_matrix, outside
from proofs_check.scanner.algebra.terms import scaled, terms
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import ONE, ZERO, Call, Expr, Num, Var

Normal = Callable[[Expr], Expr]
_AGENTS = frozenset(map(Var, "ij"))
_BOUND = re.compile(r"[<>]|\\(?:le|ge|ne|in)(?![a-z])")
# A mean given an event is a number, and no random variable to be averaged again.
_EVENT = re.compile(rf"{_BOUND.pattern}|=|(^|,)[AB](_\w)?($|,)")


def _of(mean: Call, body: Expr) -> Call:
    return Call(mean.name, (body, *mean.args[1:]), mean.orders, mean.parameters)


def expected(node: Call, normal: Normal) -> Expr:
    mean = _of(node, ONE)
    total: Expr = ZERO
    for constant, rest in terms(node.args[0], lambda expr: _is_random(expr, mean)):
        number, core = scaled(rest)
        if atoms.is_operator(core, EXPECTATION) and _knows_more(core, node):
            core = expected(_of(node, core.args[0]), normal)  # type: ignore[attr-defined]
        elif (drawn := _sum_drawn_out(core)) and not any(_is_random_count(end, mean) for end in drawn.children[2:]):
            core = normal(t.Sum(drawn.var, _of(node, drawn.body), drawn.lower, drawn.upper))
        elif pulled := outside(core, lambda part: _is_random(part, mean), lambda part: normal(_of(mean, part))):
            core = pulled
        elif core != ONE:
            core = rational.canonical(_of(node, core))
        total += constant * number * core
    return total


def _is_random_count(end: t.Node, mean: Call) -> bool:
    return any(RANDOM in atoms.name_of(part) and _is_random(part, mean) for part in atoms.parts_of(end))


def _sum_drawn_out(core: Expr) -> t.Sum | None:
    """A product that has a sum for a factor, as one sum."""
    factors = list(core.factors if isinstance(core, t.Mul) else [core])
    for at, factor in enumerate(factors):
        total, power = (factor.base, factor.exponent) if isinstance(factor, t.Pow) else (factor, ONE)
        if isinstance(total, t.Sum) and power in (ONE, t.as_expr(2)) and (total == core or not is_matrix(core)):
            var = t.fresh(Var("v"), core)
            others = (*factors[:at], total ** (power - 1), *factors[at + 1 :])
            return t.Sum(var, t.multiply(t.substitute(total.body, {total.var: var}), *others), total.lower, total.upper)
    return None


def _mean_of(moment: Call, body: Expr) -> Call:
    if moment.name.startswith(EXPECTATION):
        return _of(moment, body)
    return atoms.operator(EXPECTATION + moment.name[len(atoms.VARIANCE) :], [body], atoms.in_role(moment, INDEX))


def covariance(node: Call, normal: Normal) -> Expr:
    """Cov(X, Y) = E[XY] - E[X] E[Y]. For vectors it stays as it is."""
    operands = atoms.in_role(node, atoms.OPERAND)
    if any(map(is_matrix, operands)):
        return rational.canonical(node)
    first, last, both = (
        expected(_mean_of(node, body), normal)
        for body in (operands[0], operands[-1], t.Mul((operands[0], operands[-1])))
    )
    return both - first * last


def known_inside(written: Expr) -> list[Expr]:
    """The symbols that its moments take for constants."""
    names = (EXPECTATION, atoms.VARIANCE, atoms.COVARIANCE)
    found: list[Expr] = []
    for node in t.walk(written):
        if isinstance(node, Call) and atoms.is_operator(node) and node.name.startswith(names):
            inside = atoms.ordered(frozenset().union(*map(atoms.quantities, atoms.in_role(node, atoms.OPERAND))))
            found += [part for part in inside if atoms.is_symbol(part) and not _is_random(part, _mean_of(node, ONE))]
    return found


def _is_later(date: Expr, now: Expr) -> bool:
    """Unless it is shown not to be."""
    gap = rational.normal(date - now)
    return gap.value > 0 if isinstance(gap, Num) else not isinstance(date, Num)


def _knows_more(inner: Any, outer: Call) -> bool:
    """Whether the law of iterated expectations applies."""
    dates = atoms.in_role(inner, INDEX), atoms.in_role(outer, INDEX)
    if dates[0] and dates[1] and inner.name == outer.name:
        # Two agents' beliefs are not ordered as two dates are.
        are_agents = dates[0][0] != dates[1][0] and not _AGENTS.isdisjoint((dates[0][0], dates[1][0]))
        return not are_agents and _is_later(dates[0][0], dates[1][0])
    given = inner.name.partition("|")[2]
    return outer.name == EXPECTATION and (bool(dates[0]) or bool(given)) and not _EVENT.search(given)


def _bare(name: str) -> str:
    return re.sub(r"[{} ]", "", name.lstrip(atoms.MARKS))


@lru_cache(maxsize=1 << 15)
def _is_random(expr: Expr, mean: Call) -> bool:
    if atoms.is_operator(expr, EXPECTATION):
        name = atoms.name_of(expr)
        return name != EXPECTATION if name != mean.name else _knows_more(expr, mean)
    if atoms.is_symbol(expr):
        name, now, dates = atoms.name_of(expr), atoms.in_role(mean, INDEX), atoms.in_role(expr, INDEX)
        if now and dates:
            related = [date for date in dates if t.free_variables(date) & t.free_variables(now[0])] or dates[-1:]
            own = _is_later(related[-1], now[0])
        else:
            given = mean.name.partition("|")[2].split(",")
            is_bounded = any(_bare(name) in _BOUND.split(_bare(known))[:1] for known in given if _BOUND.search(known))
            is_dated = any(Var("t") in t.free_variables(date) for date in dates)
            is_given = not dates and _bare(name) in map(_bare, given)
            own = (RANDOM in name or name.endswith("'") or is_dated or is_bounded) and not is_given
        return (
            own
            or name.startswith(atoms.OPAQUE)
            or any(_is_random(a, mean) for a in atoms.in_role(expr, atoms.ARGUMENT))
        )
    return any(_is_random(child, mean) for child in expr.children)
