"""An equation in matrices that follows once its premises are transposed, and multiplied on either side.

The engine's completion of relations between words decides. It is costly, so it is asked only about a step that holds
where every matrix is 1 × 1, and only with the premises that are needed there.
"""

from __future__ import annotations

from collections.abc import Sequence

from proofs_check.scanner.algebra import atoms, matrices
from proofs_check.scanner.algebra.normal import normalised
from proofs_check.scanner.judging import scalars
from proofs_check.scanner.judging.deduction import Deducer, Support
from proofs_check.scanner.judging.facts import BEYOND_REACH, Fact
from symbolic.algebra import words
from symbolic.tree import ONE, Expr

MAX_CANDIDATES, MAX_USED, MAX_SIZE = 5, 3, 300


def support(target: Fact, candidates: Sequence[Fact], deducer: Deducer) -> Support | None:
    if not matrices.is_matrix(target.difference) or not scalars.has_case(target.link.readings[0]):
        return None
    try:
        needed = scalars.needed(target, candidates[:MAX_CANDIDATES], deducer)
        return None if needed is None or len(needed) > MAX_USED else _from(target, needed, deducer)
    except BEYOND_REACH:
        return None


def _from(target: Fact, premises: Sequence[Fact], deducer: Deducer) -> Support | None:
    stage = deducer.last_stage(p for p in premises if p.subject or not matrices.is_matrix(p.difference))
    gap, *zeros = (
        normalised(stage.system.reduce(fact.difference)) for fact in (target, *premises) if fact not in stage.premises
    )
    zeros += [normalised(atoms.operator(atoms.TRANSPOSE, [zero])) for zero in zeros]
    inverses = frozenset(p for e in (gap, *zeros) for p in atoms.parts_of(e) if atoms.name_of(p) == atoms.INVERSE)
    if not (zeros or inverses) or sum(map(atoms.size, (gap, *zeros))) > MAX_SIZE * len((gap, *zeros)):
        return None
    divisors: list[Expr] = []

    def may_divide(coefficient: Expr) -> bool:
        divisors.append(coefficient)
        return not matrices.holds_matrix(coefficient)

    rewriter = words.Rewriter(atoms.order_key, may_divide)
    for inverse in atoms.ordered(inverses):
        matrices.relate_inverse(rewriter, inverse)
    for zero in zeros:
        rewriter.relate(matrices.polynomial(zero))
    # Rival premises can force a matrix to vanish, and then anything follows.
    if rewriter.reduced(matrices.polynomial(gap)) or any(
        not rewriter.reduced({(letter,): ONE}) for word in matrices.polynomial(gap) for letter in word
    ):
        return None
    kept = (divisor for divisor in divisors if not matrices.holds_matrix(divisor))
    return Support(tuple(premises), (), (*stage.system.nonzero, *dict.fromkeys(kept)))
