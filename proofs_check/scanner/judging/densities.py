"""A density or a mass function whose total is not 1, on any range that is usual for its form."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofs_check.scanner.algebra import atoms
from proofs_check.scanner.algebra.asking import is_elementary
from proofs_check.scanner.judging import changes
from proofs_check.scanner.judging.deduction import Deducer, seems_zero
from proofs_check.scanner.judging.facts import fact_of
from proofs_check.scanner.judging.judgement import Judgement
from proofs_check.scanner.judging.slips import SlipFinder
from proofs_check.scanner.reading.links import Link, Reading
from proofs_check.scanner.status import Status
from symbolic import tree as t
from symbolic.tree import INFINITY, ONE, ZERO, Expr, Var

_NAMES = ("p", "P", "f", r"\mathrm{Pr}", r"\mathrm{Prob}", r"\mathbb{P}")


def unnormalised(link: Link, deducer: Deducer) -> Judgement | None:
    """Only if one plain edit of its constant factor makes the total 1."""
    left, formula = link.readings[0].left, link.readings[0].right
    arguments = atoms.in_role(left, atoms.ARGUMENT) if left is not None else []
    if not (link.cue.density and link.relation == "=" and arguments and formula is not None) or link.rank:
        return None
    var = arguments[0]
    if atoms.stem_of(atoms.name_of(left)) not in _NAMES or any(getattr(left, "orders", ())) or not isinstance(var, Var):  # type: ignore[arg-type]
        return None
    if var not in t.free_variables(formula) or not is_elementary(formula, var):
        return None
    constant, core = (_part(formula, var, moves) for moves in (False, True))
    readings = [Reading(t.Mul((constant, total)), ONE) for total in _totals(core, var)]
    failed = []
    for reading in readings if constant != ONE else ():
        fact = fact_of(link, reading)
        if fact is None or seems_zero(fact.difference, deducer.start):
            return None
        failed.append((reading, fact))
    for reading, fact in failed:
        for slip in next(SlipFinder(fact, reading, deducer, ()).in_runs([])):
            if slip.edit.path[:2] == (0, 0) and slip.edit.kind in changes.PLAIN:
                message = f"this does not add up to 1, but does after one edit ({slip.edit.kind})"
                return Judgement(link, Status.SUSPECT, reading, message, replace(slip.support, positive=()), slip)
    return None


def _part(expr: Expr, var: Var, moves: bool) -> Expr:
    """The factors that hold the variable, or else those that do not."""
    if isinstance(expr, t.Mul):
        return t.multiply(*(_part(factor, var, moves) for factor in expr.factors))
    if isinstance(expr, t.Div):
        return _part(expr.numerator, var, moves) / _part(expr.denominator, var, moves)
    return expr if (var in t.free_variables(expr)) == moves else ONE


def _totals(core: Expr, var: Var) -> Iterator[Expr]:
    moving = [node for node in t.walk(core) if var in t.free_variables(node)]
    counts = [node for node in moving if isinstance(node, t.Apply) and node.function in ("factorial", "binom")]
    if counts:
        is_bounded = counts[0].function == "binom" and var not in t.free_variables(counts[0].args[0])
        yield t.Sum(var, core, ZERO, counts[0].args[0] if is_bounded else INFINITY)
    elif exponentials := [node for node in moving if atoms.is_exponential(node)]:
        is_bell = any(isinstance(node, t.Pow) and node in moving for node in t.walk(*exponentials))
        has_logarithm = any(isinstance(node, t.Apply) and node.function in ("ln", "abs") for node in moving)
        yield from [t.Integral(var, core, t.Neg(INFINITY), INFINITY)] * (is_bell and not has_logarithm)
        yield from [t.Integral(var, core, ZERO, INFINITY)] * (not has_logarithm)
