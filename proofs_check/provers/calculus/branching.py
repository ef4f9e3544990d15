"""Runs a method under each answer to the questions that it forks on, and joins the results into one expression."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from proofs_check.provers.base import QUICK
from proofs_check.provers.calculus.setting import Fork, NoMethod, NoValue, RangeFacts
from symbolic import tree
from symbolic.algebra.rational import TooLarge
from symbolic.domain import conditions
from symbolic.tree import FALSE, TRUE, ZERO, Cases, Compare, Expr, Statement

MAX_DEPTH = 7
MAX_FORKS = 20


class PartialValue(NamedTuple):
    """The value where `condition` is true. Elsewhere there is none if `exact`, and otherwise nothing is known."""

    value: Expr
    condition: Statement = TRUE
    exact: bool = True

    def guarded(self) -> Expr:
        return self.value if self.condition == TRUE else tree.Guarded(*self)


NOWHERE, UNKNOWN = PartialValue(ZERO, FALSE), PartialValue(ZERO, FALSE, exact=False)


def by_cases(method: Callable[[RangeFacts], Expr], setting: RangeFacts, exact_only: bool = True) -> PartialValue:
    """With `exact_only`, it gives up at the first case of which nothing is known."""
    forks = 0

    def run(case: RangeFacts, depth: int) -> PartialValue:
        nonlocal forks
        case.ladder.spend()
        try:
            return PartialValue(method(case))
        except NoValue:
            return NOWHERE
        except (NoMethod, TooLarge):
            return UNKNOWN
        except Fork as raised:
            fork = raised
        forks += 1
        if depth == MAX_DEPTH or forks > MAX_FORKS or fork.test in case.facts or fork.otherwise in case.facts:
            return UNKNOWN
        outcomes = []
        for answer in (fork.test, fork.otherwise):
            outcomes.append(run(case.given(answer), depth + 1))
            if exact_only and not outcomes[-1].exact:
                return UNKNOWN
        return _joined(fork, outcomes[0], outcomes[1], replace(case, allowance=None))

    return run(setting, 0)


def in_every_case(holds: Callable[[RangeFacts], bool], setting: RangeFacts) -> bool:
    """Whether `holds` says True under every answer to its forks."""

    def method(case: RangeFacts) -> Expr:
        with suppress(NoValue):
            if holds(case):
                return ZERO
        raise NoMethod

    return by_cases(method, setting).condition == TRUE


def _joined(fork: Fork, yes: PartialValue, no: PartialValue, setting: RangeFacts) -> PartialValue:
    exact = yes.exact and no.exact
    sides = [(fork.test, yes, fork.otherwise, no), (fork.otherwise, no, fork.test, yes)]
    for _, outcome, other_test, other in sides:
        if outcome.condition == FALSE:
            return PartialValue(other.value, _both(other_test, other.condition, setting), exact)
    condition = _either(fork, yes.condition, no.condition, setting)
    for _, outcome, other_test, other in sides:
        # A formula for the general case usually covers the special one too.
        special = isinstance(other_test, Compare) and other_test.op == "="
        agree = Compare(outcome.value, "=", other.value)
        if outcome.value == other.value or setting.given(other_test, other.condition).shows(
            agree, None if special else QUICK
        ):
            return PartialValue(outcome.value, condition, exact)
    later = no.value.branches if isinstance(no.value, Cases) else ((TRUE, no.value),)
    return PartialValue(Cases(((fork.test, yes.value), *later)), condition, exact)


def _both(test: Statement, condition: Statement, setting: RangeFacts) -> Statement:
    if condition == FALSE:
        return FALSE
    if condition != TRUE and setting.given(condition).shows(test, QUICK):
        return condition
    if isinstance(test, Compare) and test.op == "!=":
        for strict in (replace(test, op="<"), replace(test, op=">")):
            if setting.given(test, condition).shows(strict, QUICK) and setting.given(strict).shows(condition, QUICK):
                return strict
    return tree.all_of([test, condition])


def _either(fork: Fork, yes: Statement, no: Statement, setting: RangeFacts) -> Statement:
    """A condition that is `yes` on one side of the fork and `no` on the other."""
    if yes == no:
        return yes
    for condition, other_test, other in ((yes, fork.otherwise, no), (no, fork.test, yes)):
        if other == TRUE and setting.given(other_test).shows(condition, QUICK):
            return condition
        if other == TRUE and not conditions(condition):
            return tree.any_of([condition, other_test])
    return tree.all_of(
        tree.Implies(test, part) for test, part in ((fork.test, yes), (fork.otherwise, no)) if part != TRUE
    )
