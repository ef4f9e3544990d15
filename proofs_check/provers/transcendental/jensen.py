"""Jensen's inequality for the logarithm: the sum of w ln u is at most W ln(the sum of w u / W), where W sums the w.

It is weighted AM-GM, Young's and the log-sum inequality, and the bound on entropy, in any number of terms.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from proofs_check.provers.base import Goal, Ladder, Proof
from proofs_check.provers.transcendental import WITHOUT_CALCULUS, atoms
from proofs_check.provers.transcendental.logarithms import LogSum, log_sum
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import Expr, apply

METHOD = "Jensen's inequality"


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not (claim := log_sum(goal, ladder)):
        return None
    for bound in chain(_merged(claim), _opened(claim)):
        subgoal = tree.compare(claim.rest, claim.op, bound)
        if claim.setting.plausible(subgoal) and (found := claim.setting.prove(subgoal, WITHOUT_CALCULUS)):
            return claim.setting.proof(METHOD, found, about=(claim.rest, claim.rest, claim.total, bound))
    return None


def _merged(claim: LogSum) -> Iterator[Expr]:
    """Upper bounds on the sum, with many logarithms made one."""
    if len(claim.logs) < 2:
        return
    # One logarithm may be the other side of the inequality, and then its weight is the sum of the rest.
    everything = tree.add(*(w for w, _ in claim.logs))
    sides = [log for log in claim.logs if claim.setting.holds(tree.compare(2 * log[0], "=", everything))]
    for side in [*sides[:2], None]:
        merged = [log for log in claim.logs if log is not side]
        total = rational.normal(tree.add(*(w for w, _ in merged)))
        if len(merged) > 1 and claim.setting.is_positive(total):
            mean = rational.normal(tree.add(*(w * u for w, u in merged)) / total)
            yield total * apply("ln", mean) + (side[0] * apply("ln", side[1]) if side else tree.ZERO)


def _opened(claim: LogSum) -> Iterator[Expr]:
    """An upper bound on a lone -w ln(a sum of exponentials), with the logarithm taken of each term."""
    if len(claim.logs) != 1:
        return
    [(weight, inverse)] = claim.logs
    whole = rational.normal(1 / inverse)
    outer = atoms.outermost(whole)
    if isinstance(whole, tree.Add) and outer and all(atoms.is_call_of(atom, "exp") for atom in outer):
        terms = atoms.grouped(whole, outer)
        if all(map(claim.setting.is_positive, terms.values())):
            total = tree.add(*terms.values())
            mean = tree.add(*(w * atoms.exponent_of(degrees, outer) for degrees, w in terms.items())) / total
            yield -weight * (apply("ln", total) + mean)
