"""The facts and the negated target have no real solution, by z3's decision procedure (Jovanović and de Moura 2012)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

import z3

from numeric.kernel.forms import Algebraic
from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.polynomial.abstraction import abstract
from proofs_check.provers.polynomial.setting import connected
from proofs_check.provers.polynomial.solver import Attempt, solve
from proofs_check.provers.polynomial.system import System
from symbolic import domain, tree
from symbolic.algebra.rational import TooLarge
from symbolic.tree import Statement, Var

SHORT = (Attempt(30), Attempt(20, "smt"), Attempt(20, shuffle=1))
FOR_A_POINT = (Attempt(100, integers=True), Attempt(100, "smt", integers=True), Attempt(100, shuffle=1, integers=True))
INTEGER_STEPS = 100
ROOT_DECIMALS = 20
QUANTIFIERS = (tree.ForAll, tree.Exists, tree.Shape)


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    return by_attempts(goal, ladder, SHORT)


def by_attempts(goal: Goal, ladder: Ladder, attempts: Sequence[Attempt]) -> Proof | None:
    facts, denial = connected(goal.facts, goal.target), tree.Not(goal.target)
    # Quantified facts slow z3 down a great deal, and are seldom needed.
    formulas = abstract([denial], facts)
    tries = [formulas, abstract([denial, *facts])] if _is_quantified(*facts) else [formulas]
    if any(is_contradictory(System.of(statements), ladder, attempts) for statements in tries):
        return proof("real arithmetic", trusts=["FLINT", "z3"])
    return None


def _is_quantified(*statements: Statement) -> bool:
    return any(isinstance(node, QUANTIFIERS) for node in tree.walk(*statements))


def is_contradictory(system: System, ladder: Ladder, attempts: Sequence[Attempt]) -> bool:
    forms = [system.without_equations(ladder)]
    forms += [] if forms[0] is system else [system]
    for answer in (solve(form, attempt, ladder) for attempt in attempts for form in forms):
        if answer.contradictory:
            return True
        if answer.model is not None:
            break
    exact = Attempt(max(INTEGER_STEPS, attempts[0].steps), integers=True)
    return bool(system.integers) and solve(forms[0], exact, ladder).contradictory


def find_point(statements: Iterable[Statement], ladder: Ladder) -> dict[Var, Fraction | Algebraic] | None:
    """Values of the free variables that may make the statements true. A suggestion, which the caller must verify."""
    given = [part for statement in statements for part in domain.consequences(statement)]
    try:
        system = System.of(abstract(given))
    except TooLarge:
        return None
    for attempt in FOR_A_POINT:
        answer = solve(system, attempt, ladder)
        if answer.contradictory:
            return None
        if answer.model is not None:
            values = {system.atoms[index]: value for index, value in answer.model.items()}
            return {var: _number(values[var]) if var in values else Fraction(0) for var in tree.variables_of(*given)}
    return None


def _number(value: Any) -> Fraction | Algebraic:
    if z3.is_int_value(value):
        return Fraction(value.as_long())
    if z3.is_rational_value(value):
        return value.as_fraction()
    middle, error = value.approx(ROOT_DECIMALS + 1).as_fraction(), Fraction(1, 10**ROOT_DECIMALS)
    return Algebraic(tuple(c.as_long() for c in value.poly()), middle - error, middle + error)
