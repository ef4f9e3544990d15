"""Jensen's inequality: a convex function of a mean is at most its mean. The engine decides the shape."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from proofs_check.scanner.algebra import asking, atoms, chance
from proofs_check.scanner.algebra.derivatives import slope
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.judging.deduction import Deducer, Support
from proofs_check.scanner.judging.facts import prepared
from proofs_check.scanner.judging.judgement import Judgement
from proofs_check.scanner.reading.cues import Stance
from proofs_check.scanner.reading.links import Link
from proofs_check.scanner.restating.parts import factors
from proofs_check.scanner.status import Status
from symbolic import tree as t
from symbolic.tree import Expr, Var

MAX_SIZE = 60
_LEVEL = Var(atoms.OPAQUE + "level")


def judged(link: Link, deducer: Deducer) -> Judgement | None:
    reading = link.readings[0]
    if link.relation not in (r"\le", r"\ge") or reading.left is None or reading.right is None:
        return None
    for outer, inner, step in ((reading.left, reading.right, 1), (reading.right, reading.left, -1)):
        for shape, expected, said in _forms(outer):
            gap = prepared(t.Add((expected, t.Neg(inner))), reading.moves)
            if deducer.support(gap, deducer.start) and (curvature := _curvature(shape)):
                found = replace(reading, assumed=said)
                if (curvature * step > 0) == (link.relation == r"\le"):
                    return Judgement(link, Status.CONFIRMED, found, "by Jensen's inequality", Support())
                message = "Jensen's inequality goes the other way"
                return Judgement(link, Status.SUSPECT, found, message) if _is_asserted(link, outer) else None
    return None


def _is_asserted(link: Link, side: Expr) -> bool:
    """Whether it is offered as a consequence, and its weight is known to be a density or was put in to divide by."""
    cue = link.cue
    if cue.stance != Stance.DERIVED or cue.disowned or cue.restricted or (link.situation.case and not link.rank):
        return False
    for total in [part for part in t.walk(side) if isinstance(part, t.Sum | t.Integral)][:1]:
        weight, *rest = factors(total.body)
        is_divisor = any(isinstance(factor, t.Div) and factor.denominator == weight for factor in rest)
        return is_divisor or atoms.CHANCE in atoms.name_of(weight) or link.customs.is_density(weight)
    return True


def _forms(side: Expr) -> Iterator[tuple[Expr, Expr, tuple[str, ...]]]:
    """If the side is a function of one mean: that function, its mean, and what is assumed."""
    totals = [p for p in t.walk(side) if isinstance(p, t.Sum | t.Integral) or atoms.is_operator(p, atoms.EXPECTATION)]
    if not totals or totals[0] == side or atoms.size(side) > MAX_SIZE or is_matrix(side):
        return
    total: Any = totals[0]
    shape = t.substitute(side, {total: _LEVEL})
    if t.free_variables(shape) != {_LEVEL} or not asking.is_elementary(shape, _LEVEL):
        return
    # A function with a pole, such as 1/x, has another shape on its other side.
    if not _needs_positive(shape) and not asking.proves((), t.compare(_second(shape) ** 2, ">=")):
        return
    if isinstance(total, t.Call):
        body = total.args[0]
        yield shape, replace(total, args=(t.substitute(shape, {_LEVEL: body}), *total.args[1:])), _signed(shape, body)
    elif chance.is_everything(total.var, total.lower, total.upper):
        weight, *rest = factors(total.body)
        if rest and total.var in atoms.in_role(weight, atoms.ARGUMENT)[:1]:
            body = t.multiply(*rest)
            said = (rf"{shown(weight)} \text{{ is a density}}", *_signed(shape, body))
            yield shape, replace(total, body=t.Mul((weight, t.substitute(shape, {_LEVEL: body})))), said


def _needs_positive(shape: Expr) -> bool:
    logarithms = (part.args[0] for part in t.walk(shape) if isinstance(part, t.Apply) and part.function == "ln")
    return _LEVEL in logarithms or t.Root(_LEVEL) in t.walk(shape)


def _signed(shape: Expr, body: Expr) -> tuple[str, ...]:
    return (f"{shown(body)} > 0",) * _needs_positive(shape)


def _second(shape: Expr) -> Expr:
    return slope(slope(shape, _LEVEL), _LEVEL)


def _curvature(shape: Expr) -> int:
    """1 if it is strictly convex, -1 if strictly concave, and else 0."""
    assumed = [t.compare(_LEVEL, ">")] * _needs_positive(shape)
    return next((sign for sign in (1, -1) if asking.proves(assumed, t.compare(sign * _second(shape), ">"))), 0)
