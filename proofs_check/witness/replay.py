"""Checks a witness again, from its text, with the kernel alone."""

from __future__ import annotations

import re
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from numeric.kernel import Outcome
from numeric.kernel.witness import examine
from proofs_check.witness import notation
from proofs_check.witness.families import missing_member
from proofs_check.witness.opening import opened, statements_of
from proofs_check.witness.quantifiers import Proposer, by_instance, open_quantifiers
from proofs_check.witness.sides import sides_at
from symbolic import tree as t

Status = Literal["holds", "fails", "skipped"]
_MAX_EXPONENT = 20_000
_BEYOND_THE_KERNEL = (t.Sum, t.Product, t.Integral, t.Limit)


def replayed(written: t.Problem, texts: dict[str, str], propose: Proposer) -> tuple[Status, str]:
    problem = opened(written).problem
    candidate = notation.read(texts, problem)
    if not candidate.is_well_formed(problem):
        return "fails", "the witness gives what it may not choose"
    problem, witness = candidate.actual(problem), candidate.witness
    shown: dict[t.Statement, Outcome] = {
        q: outcome for q in open_quantifiers(problem, witness) if (outcome := by_instance(q, witness, propose))
    }
    found = examine(problem, witness, shown)
    if found.refutes:
        return "holds", ""
    if not found.may_refute:
        met = Outcome.TRUE in found.assumed and Outcome.FALSE not in found.target
        return "fails", "the claim is not false at the witness" if met else "the witness does not meet the assumptions"
    nodes = list(t.walk(*statements_of(problem)))
    if any(witness.evaluator().truth(t.Defined(var)) is not Outcome.TRUE for var in witness.values):
        return "fails", "a value of the witness is not a number"
    if missing := missing_member(problem, witness):
        return "fails", f"the witness gives no value for {missing.name}"
    if any(isinstance(node, t.ForAll | t.Exists) for node in nodes):
        return "skipped", "nothing contradicts it, but a quantified statement needs a proof"
    if any(isinstance(node, _BEYOND_THE_KERNEL) for node in nodes):
        return "skipped", "a sum, integral or limit is beyond the kernel"
    return "fails", "the kernel cannot confirm the witness"


def sides_of(written: t.Problem, texts: dict[str, str]) -> tuple[tuple[str, str], ...]:
    problem = opened(written).problem
    return sides_at(problem, notation.read(texts, problem))


def are_same_value(first: str, second: str) -> bool:
    """Whether two printed values of a side agree, as far as their digits go."""
    try:
        (a, a_unit), (b, b_unit) = map(_printed, (first, second))
    except (ArithmeticError, ValueError):
        return first == second
    return abs(a - b) <= a_unit + b_unit


def _printed(text: str) -> tuple[Fraction, Fraction]:
    """The number, and by how much rounding may have moved it."""
    centre, _, radius = text.partition(r" \pm ")
    if radius:
        return _printed(centre)[0], 2 * _printed(radius)[0]
    if re.fullmatch(r"-?\d{1,15}(/\d{1,15})?", text):
        return Fraction(text), Fraction(0)
    number = Decimal(text)
    if abs(last := int(number.as_tuple().exponent)) > _MAX_EXPONENT:
        raise OverflowError
    return Fraction(number), min(Fraction(10) ** last, abs(Fraction(number)) / 100)
