"""A sign, a bound or an ordering under which the claim is proved as it stands."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from proofs_check.records.result import Repair
from proofs_check.records.verdict import Verdict
from proofs_check.repair.checker import RepairChecker
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.algebra.edits import likeness
from symbolic.algebra.tidy import Tidier, length
from symbolic.domain import unguarded
from symbolic.expand import expand
from symbolic.latex.printer import latex
from symbolic.tree import Expr, Op, Statement

MAX_ASSUMPTIONS, MAX_LENGTH = 2, 12
# Those that assume less come first.
_RELATIONS: tuple[tuple[Op, ...], ...] = (("!=",), (">=", ">"), ("<=", "<"))


def missing_assumptions(checker: RepairChecker, earlier: tuple[Repair, ...]) -> Iterator[Repair]:
    statement = checker.claim.statement
    # An equation that one edit mends is a slip, and not a theorem with a missing hypothesis.
    if getattr(statement, "op", "") == "=" and any(repair.kind == "edit" for repair in earlier):
        return
    found: list[Statement] = []
    for left, right in _comparands(checker):
        for ops in _RELATIONS:
            for op in ops:
                extra = t.Compare(left, op, right)
                if len(found) == MAX_ASSUMPTIONS or not checker.has_time():
                    return
                if checker.is_met_by_a_counterexample(extra) or checker.rules_out(extra):
                    continue
                if checker.judge(statement, extra) is Verdict.PROVED and _is_informative(extra, found, checker):
                    found.append(extra)
                    yield Repair(latex(extra), Verdict.PROVED, "a missing assumption", kind="assumption")
                    break


def _is_informative(extra: t.Compare, found: list[Statement], checker: RepairChecker) -> bool:
    """It is not the claim itself, and is no special case of an earlier one."""
    claimed = checker.claim.statement
    if isinstance(claimed, t.Compare):
        with suppress(rational.TooLarge, ZeroDivisionError):
            if isinstance(rational.normal((claimed.left - claimed.right) / (extra.left - extra.right)), t.Num):
                return False
    return checker.has_possible_premise(claimed, extra) and not any(
        checker.judge(other, extra) is Verdict.PROVED for other in found
    )


def _comparands(checker: RepairChecker) -> Iterator[tuple[Expr, Expr]]:
    problem = expand(checker.claim.statement, checker.claim.scope)
    bound = {var for node in t.walk(problem.target) if isinstance(node, t.Shape) for var in (node.var,)}
    used = [*t.variables_of(problem.target), *sorted(bound, key=repr)]
    variables = [var for var in used if var.kind != "random" and not var.name.startswith(r"\frac")][:10]
    pairs = sorted(combinations(variables, 2), key=lambda pair: likeness(pair[0].name, pair[1].name))
    yield from ((var, t.ZERO) for var in variables)
    yield from ((var, t.ONE) for var in variables)
    yield from _factors(problem.target, checker)
    yield from pairs
    yield from ((var, t.as_expr(bound) / 2) for bound in (1, 4, -2) for var in variables)


def _factors(target: Statement, checker: RepairChecker) -> Iterator[tuple[Expr, Expr]]:
    """Each short factor of a comparison's gap, with its negative terms moved across."""
    tidy = Tidier(order=checker.names)
    for link in t.conjuncts(unguarded(target)):
        with suppress(rational.TooLarge):
            gap = link.left - link.right if isinstance(link, t.Compare) and link.op != "=" else t.ONE
            for factor, _ in rational.factors(gap)[1]:
                if isinstance(factor, t.Add) and len(factor.terms) <= 4 and r"\frac{d" not in latex(factor):
                    minus = [term for term in factor.terms if isinstance(term, t.Neg) or getattr(term, "value", 0) < 0]
                    sides = t.add(*(term for term in factor.terms if term not in minus)), t.add(*(-m for m in minus))
                    if sum(map(length, sides)) <= MAX_LENGTH:
                        yield tidy(sides[0]), tidy(sides[1])
