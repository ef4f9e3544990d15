"""Equations that follow from assumed ones by algebra alone: a Gröbner basis reduces the target to zero.

A factor that is known not to vanish may be cancelled, so the target is also tried times the product of such factors.
"""

from __future__ import annotations

from flint import fmpz_mpoly_ctx, fmpz_mpoly_vec

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.polynomial.region import Region
from proofs_check.provers.polynomial.setting import difference, read
from proofs_check.provers.polynomial.signs import ZERO
from symbolic.algebra import quotient
from symbolic.algebra.quotient import Poly

# Members of the basis, terms in one, and bits in a coefficient.
LIMITS = (30, 150, 200)
MAX_TERMS = 2_000
MAX_CANCELLED_TERMS = 30


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not (reading := read(goal)):
        return None
    setting, targets = reading
    for target in targets:
        if target.op == "=" and any(c.signs == ZERO for c in setting.region.last.constraints):
            poly = setting.ring.quotient(difference(target)).numerator
            if _vanishes(poly, setting.region) or _vanishes(setting.region.carried(poly), setting.region.last):
                return proof("a combination of the assumed equations", trusts=["FLINT"])
    return None


def _vanishes(poly: Poly, region: Region) -> bool:
    equations = [c.poly for c in region.constraints if c.signs == ZERO]
    if not equations or len(poly) > MAX_TERMS or any(len(equation) > LIMITS[1] for equation in equations):
        return False
    context = fmpz_mpoly_ctx.get(poly.context().names(), "degrevlex")

    def integral(member: Poly) -> Poly:
        scale = quotient.content(member)
        return context.from_dict({monomial: int(c / scale) for monomial, c in quotient.terms(member).items()})

    basis, _ = fmpz_mpoly_vec([integral(equation) for equation in equations], context).buchberger_naive(LIMITS)
    tied = set().union(*map(quotient.support, equations))
    nonzero = [c.poly for c in region.description(poly.context()) if 0 not in c.signs and c.support <= tied]
    rest = integral(poly).reduction_primitive_part(basis)
    for factor in nonzero * 2:
        if len(factor) <= MAX_CANCELLED_TERMS and len(rest) <= MAX_TERMS:
            rest = (rest * integral(factor)).reduction_primitive_part(basis)
    return rest.is_zero()
