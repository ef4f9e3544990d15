"""The weighted inequality of arithmetic and geometric means, with weights found by linear programming.

If weights w_b >= 0 average the exponents b to a, then sum w_b x^b >= (sum w_b) x^a for x >= 0. Each negative term
draws such weights from the positive terms, and none of those may be overdrawn.
"""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.competition.combination import Vector, is_nonnegative_combination
from proofs_check.provers.polynomial.inequality import Inequality, holds_by
from symbolic.algebra import quotient
from symbolic.algebra.quotient import Monomial

MAX_PAIRS = 1_000_000
PAIRS_PER_STEP = 1_000


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    found = holds_by(lambda inequality: _is_covered(inequality, ladder), goal)
    return proof("AM-GM", trusts=["FLINT"]) if found else None


def _is_covered(inequality: Inequality, ladder: Ladder) -> bool:
    generators = inequality.region.generators
    terms = quotient.terms(inequality.poly / quotient.to_fmpq(quotient.content(inequality.poly) or 1))
    used = quotient.support(inequality.poly)
    # A term that is odd in a free generator counts as negative, and the rest depend only on absolute values.
    supply = {m: c for m, c in terms.items() if c > 0 and all(m[i] % 2 == 0 for i in used if -1 in generators[i])}
    demand = {m: abs(c) for m, c in terms.items() if m not in supply}
    if not demand or len(supply) * len(demand) > MAX_PAIRS:
        return False
    ladder.spend(len(supply) * len(demand) // PAIRS_PER_STEP)
    columns: list[Vector] = [{monomial: 1} for monomial in supply]
    for mean in demand:
        if not (givers := _able_to_average(list(supply), mean, used)):
            return False
        for b in givers:
            offsets: Vector = {(mean, i): b[i] - mean[i] for i in used if b[i] != mean[i]}
            columns.append({b: 1, mean: 1, **offsets})
    positive = {j for j, monomial in enumerate(supply) if all(0 not in generators[i] for i in used if monomial[i])}
    return is_nonnegative_combination(columns, {**supply, **demand}, positive if inequality.strict else None, ladder)


def _able_to_average(exponents: list[Monomial], mean: Monomial, used: list[int]) -> list[Monomial]:
    """Where all exponents lie to one side of the mean's, only those equal to it can take part."""
    size = None
    while size != len(exponents):
        size = len(exponents)
        for i in used:
            if all(b[i] >= mean[i] for b in exponents) or all(b[i] <= mean[i] for b in exponents):
                exponents = [b for b in exponents if b[i] == mean[i]]
    return exponents
