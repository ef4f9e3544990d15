"""The sign of a product or quotient from the signs of its factors, proved one by one; and "not zero" from a sign."""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.polynomial import signs as sign_of
from proofs_check.provers.polynomial.setting import difference, read
from proofs_check.provers.polynomial.signs import ALLOWED, NONZERO
from proofs_check.provers.polynomial.subgoals import by_any
from symbolic.algebra import rational
from symbolic.tree import Op, compare

MAX_TERMS = 1_000


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not (reading := read(goal)) or len(reading[1]) != 1 or reading[1][0].op == "=":
        return None
    (*_, setting), (target,) = reading[0].refinements(), reading[1]
    allowed = ALLOWED[target.op]
    if len(setting.ring.quotient(difference(target)).numerator) > MAX_TERMS:
        return None
    constant, factors = rational.factors(difference(target))
    found, parts, unknown = sign_of.of_number(constant), [], []
    for factor, exponent in factors:
        known = sign_of.power(setting.sign(factor), exponent)
        if known <= NONZERO if allowed == NONZERO else sign_of.one_sided(known) and (0 in allowed or 0 not in known):
            found = sign_of.times(found, known)
        else:
            unknown.append((factor, exponent))
    if len(unknown) < 2 and allowed != NONZERO and not any(exponent % 2 == 0 for _, exponent in unknown):
        return None
    for factor, exponent in unknown:
        ops: tuple[Op, Op] = (">=", "<=") if 0 in allowed or exponent < 0 else (">", "<")
        for op in ops:
            if part := by_any("", goal.facts, [[compare(factor, op)]], ladder, ladder.effort):
                found = sign_of.times(found, sign_of.power(ALLOWED[op], exponent))
                parts.append(part)
                break
        else:
            return None
    return proof("signs of factors", *parts, trusts=["FLINT"]) if parts and found <= allowed else None
