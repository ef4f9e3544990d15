"""A normal form for integrals of unknown functions over a compact range, by parts.

A term p g(f) f' is the derivative of p G(f), less p' G(f). That step is taken while it lowers the highest derivative,
so that two integrals that differ by parts come to the same remainders (Bilge, 1992).
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from math import comb

from proofs_check.provers.calculus.continuity import continuous, is_defined
from proofs_check.provers.calculus.pieces import Range
from proofs_check.provers.calculus.setting import NoMethod, RangeFacts, at, literal_integer, moves
from proofs_check.provers.calculus.terms import Term, TermExpander, line, polynomial
from proofs_check.provers.calculus.unknown_functions import reaches
from symbolic import tree
from symbolic.algebra import rational
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.domain import unguarded
from symbolic.tree import ONE, ZERO, Call, Expr, Integral, Statement, Var, compare

_MAX_STEPS = 12


def by_parts(body: Expr, span: Range, up_to_the_ends: Sequence[Statement]) -> tuple[Expr, list[tuple[Expr, Expr]]]:
    """The integral as a number, plus weights times the integrals of kernels that are continuous up to the ends.

    `up_to_the_ends` are facts about the variable that hold on the closed range. The functions in them are the first to
    lose their derivatives.
    """
    var, inside = span.var, span.inside
    if not is_defined(body, inside):
        raise NoMethod
    expander, whole = TermExpander(var, inside), ZERO + ZERO
    first = {node.name for node in tree.walk(*up_to_the_ends) if isinstance(node, Call)}
    rest = expander.terms(unguarded(body))
    for _ in range(_MAX_STEPS):
        found = [part for term in rest if (part := _primitive(term, var, inside, first)) is not None]
        if not found:
            break
        step = tree.add(*found)
        if not (is_defined(step, inside) and inside.shows(smoothness(step, var))):
            raise NoMethod
        whole += step
        rest = expander.collected([*rest, *expander.terms(-unguarded(derivative(step, var)))])
    kernels = list(_kernels(rest, var))
    closed = span.outside.within(var, compare(span.lower, "<=", var), compare(var, "<=", span.upper), *up_to_the_ends)
    for part in (whole, *(kernel for _, kernel in kernels)):
        has_ends = all(reaches(part, var, end, span.outside) for end in (span.lower, span.upper))
        if not (has_ends and continuous(part, var, closed)):
            raise NoMethod
    if not all(is_defined(weight, span.outside) for weight, _ in kernels):
        raise NoMethod
    return at(whole, var, span.upper) - at(whole, var, span.lower), kernels


def _kernels(terms: list[Term], var: Var) -> Iterator[tuple[Expr, Expr]]:
    for term in terms:
        for power, weight in enumerate(polynomial(term.coefficient, var)):
            if weight != ZERO:
                yield weight, var**power * term.kernel


def _rank(call: Call, first: Collection[str], more: int = 0) -> tuple[int, bool, str]:
    return sum(call.orders) + more, call.name in first, call.name


def _calls(expr: tree.Node, var: Var) -> list[Call]:
    """Those that move, outside any inner integral."""
    if isinstance(expr, Integral) or not moves(expr, var):
        return []
    return [expr] if isinstance(expr, Call) else [call for child in expr.children for call in _calls(child, var)]


def _primitive(term: Term, var: Var, setting: RangeFacts, first: Collection[str]) -> Expr | None:
    """Something whose derivative is the term, plus terms of lower rank. It is only a guess."""
    calls = _calls(term.kernel, var)
    if not calls:
        running = [base for base, exponent in term.powers if isinstance(base, Integral) and exponent == ONE]
        if len(running) != 1 or len(term.powers) != 1:
            return None
        parts = polynomial(term.coefficient, var)
        return tree.add(*(part * var ** (k + 1) / (k + 1) for k, part in enumerate(parts))) * running[0]
    top = max(calls, key=lambda call: _rank(call, first))
    moving = [n for n, arg in enumerate(top.args) if moves(arg, var)]
    if len(moving) != 1 or not top.orders[moving[0]] or dict(term.powers).get(top) != ONE or calls.count(top) > 1:
        return None
    (n,) = moving
    slope = line(top.args[n], var)
    if slope is None or not setting.shows(compare(slope[1], "!=")):
        return None
    lower = replace(top, orders=(*top.orders[:n], top.orders[n] - 1, *top.orders[n + 1 :]))
    own = [(base, exponent) for base, exponent in term.powers if lower in _calls(base, var)]
    rest = term.without(top, *(base for base, _ in own))
    if any(_rank(call, first, 1) >= _rank(top, first) for call in _calls(rest.kernel, var)):
        return None
    outer = _of_powers(own, lower, var, setting)
    return None if outer is None else rest.expr * outer / slope[1]


def _of_powers(powers: list[tuple[Expr, Expr]], u: Call, var: Var, setting: RangeFacts) -> Expr | None:
    """An antiderivative in u of u^m (c + d u)^e, for a whole m."""
    m = literal_integer(dict(powers).get(u, ZERO))
    others = [power for power in powers if power[0] != u or m is None or m < 0]
    if len(others) > 1:
        return None
    base, exponent = others[0] if others else (u, ZERO)
    m = m if m and m > 0 else 0
    parts = rational.coefficients(base, u)
    if not parts or len(parts) != 2 or any(moves(part, var) for part in (*parts, exponent)):
        return None
    c, d = parts
    degrees = [(k, rational.normal(exponent + k + 1)) for k in range(m + 1) if c != ZERO or k == m]
    if not all(setting.shows(compare(part, "!=")) for part in (d, *(degree for _, degree in degrees))):
        return None
    return tree.add(*(comb(m, k) * (-c) ** (m - k) * base**degree / degree for k, degree in degrees)) / d ** (m + 1)
