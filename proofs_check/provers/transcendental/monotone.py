"""Removing atoms by monotonicity: each expression is replaced by a lighter one that has its sign at every point.

For a, b > 0, a exp(B) - b has the sign of ln a + B - ln b; u has the sign of exp(u) - 1; and F(u) - F(v) has the sign
of u - v if F is Phi, arctan or arcsin. This compares ln u with 0 and u^a with 1, orders powers by base or by exponent,
and takes logarithms of both sides. As signs are kept exactly, it serves under `iff`, for `=`, and on the facts.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import lcm
from typing import Any

from numeric import kernel
from proofs_check.provers.base import QUICK, Goal, Ladder, Proof
from proofs_check.provers.transcendental import atoms, quadrants
from proofs_check.provers.transcendental.setting import AtomFacts, against_zero, normalised, once_per_goal
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import ONE, ZERO, Expr, Num, Statement, apply

METHOD = "monotonicity"
MAX_POWER = 24


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    setting, target = with_lighter_facts(goal, ladder)
    lighter = _restated(target, setting)
    if lighter == target and setting.facts == normalised(goal, ladder)[0].facts:
        return None
    # The costlier rungs will see these facts anyway, so they are called here only for a target that is really new.
    is_new = not atoms.weight(lighter) or not set(_factors_of(lighter)) <= set(_factors_of(target))
    found = setting.prove(lighter, ladder.effort if is_new else min(ladder.effort, QUICK))
    return found and setting.proof(METHOD, found)


@once_per_goal
def with_lighter_facts(goal: Goal, ladder: Ladder) -> tuple[AtomFacts, Any]:
    setting, target = normalised(goal, ladder)
    facts = [_restated(fact, setting) for fact in setting.facts if not _is_evident(fact, setting)]
    return setting.assuming(*(fact for fact in facts if not _is_trivial(fact))), target


def _factors_of(statement: Statement) -> list[Expr]:
    """The transcendental factors of the comparisons in it, but for lone exponentials."""
    if comparison := against_zero(statement):
        parts = (part for part, _ in rational.factors(comparison[0])[1])
        return [part for part in parts if atoms.weight(part) and not atoms.is_call_of(part, "exp")]
    return [f for part in statement.children if isinstance(part, Statement) for f in _factors_of(part)]


def _burden(statement: Statement) -> tuple[atoms.Weight, int]:
    return atoms.weight(statement), len(_factors_of(statement))


def _is_trivial(fact: Statement) -> bool:
    return not tree.free_variables(fact) and kernel.truth(fact, {}) is kernel.Outcome.TRUE


def _is_evident(fact: Statement, setting: AtomFacts) -> bool:
    """Most transcendental facts are side conditions, such as that a sum of powers is not zero, and say nothing."""
    if not isinstance(fact, tree.Compare) or fact.right != ZERO or fact.op not in (">", ">=", "!="):
        return False
    return isinstance(fact.left, tree.Add) and all(map(setting.is_plainly_positive, fact.left.terms))


def _restated(statement: Any, setting: AtomFacts) -> Statement:
    if not atoms.weight(statement):
        return statement
    if isinstance(statement, tree.And | tree.Or | tree.Not | tree.Iff):
        return statement.map(lambda part: _restated(part, setting))
    if comparison := against_zero(statement):
        expr, op = comparison
        lighter = tree.compare(same_sign(expr, setting), op)
        if _burden(lighter) < _burden(statement):
            return lighter
    return statement


def same_sign(expr: Expr, setting: AtomFacts) -> Expr:
    """A product of polynomials with the sign of `expr`, which is defined and in normal form."""
    constant, parts = rational.factors(expr)
    lighter = (_lighter_factor(part, setting) ** (2 - power % 2) for part, power in parts)
    return tree.multiply((constant > 0) - (constant < 0), *lighter)


def _lighter_factor(factor: Expr, setting: AtomFacts) -> Expr:
    if atoms.is_call_of(factor, "exp", "Phi"):
        return ONE
    if not (weight := atoms.weight(factor)):
        return factor
    for candidate in _equivalents(factor, setting):
        candidate = setting.normal(candidate)
        if atoms.weight(candidate) < weight:
            return same_sign(candidate, setting)
    sign = setting.sign(factor)
    return tree.as_expr(sign) if sign else factor


def _equivalents(factor: Expr, setting: AtomFacts) -> Iterator[Expr]:
    outer = atoms.outermost(factor)
    for atom in outer:
        if atoms.is_call_of(atom, "exp") and (split := atoms.binomial(factor, atom)):
            a, power, b = split
            if (sign := setting.sign(a)) and setting.is_positive(-sign * b):
                yield sign * (apply("ln", sign * a) + power * atoms.argument(atom) - apply("ln", -sign * b))
                break
    logs = [atom for atom in outer if atoms.is_call_of(atom, "ln") and atoms.height(atom) == atoms.height(outer[0])]
    if logs and (unit := _common_unit(factor, logs)) and (sign := setting.sign(unit)):
        yield sign * (apply("exp", factor / unit) - 1)
    yield from _inverted(factor, outer)
    yield from quadrants.equivalents(factor, setting)


def _common_unit(factor: Expr, logs: list[Expr]) -> Expr | None:
    """The expression of which each logarithm's coefficient is a small integer multiple, if there is one."""
    groups = atoms.grouped(factor, logs)
    if any(sum(degrees) > 1 for degrees in groups):
        return None
    first, *others = (coefficient for degrees, coefficient in groups.items() if sum(degrees))
    ratios = [Fraction(1)]
    for other in others:
        if not isinstance(ratio := rational.normal(other / first), Num):
            return None
        ratios.append(ratio.value)
    scale = lcm(*(ratio.denominator for ratio in ratios))
    return first / scale if max(map(abs, ratios)) * scale <= MAX_POWER else None


def _inverted(factor: Expr, outer: list[Expr]) -> Iterator[Expr]:
    """F is odd about F(0), so the normal form may have turned F(u) - F(v) into F(u) + F(-v) - 2F(0)."""
    for function, centre in (("Phi", Num(Fraction(1, 2))), ("arctan", ZERO), ("arcsin", ZERO)):
        found = [atom for atom in rational.ordered(rational.atoms(factor)) if atoms.is_call_of(atom, function)]
        if len(found) not in (1, 2) or not set(found) & set(outer):
            continue
        for sign in (-1, 1):
            signs = list(zip((1, sign), found, strict=False))
            ratio = rational.normal(factor / tree.add(*(s * (atom - centre) for s, atom in signs)))
            if isinstance(ratio, Num):
                yield ratio * tree.add(*(s * atoms.argument(atom) for s, atom in signs))
