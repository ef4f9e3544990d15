"""A goal that is symmetric in three variables, rewritten in p = x + y + z, q = xy + yz + zx and r = xyz.

The degree falls to about a third. All that is lost is that x, y and z are real, which says that the cubic with these
roots has a nonnegative discriminant.
"""

from __future__ import annotations

from proofs_check.provers.base import Goal, Ladder, Proof, proof
from proofs_check.provers.polynomial.inequality import as_written
from proofs_check.provers.polynomial.signs import ANY, NONNEGATIVE, Constraint
from proofs_check.provers.polynomial.smt import is_contradictory
from proofs_check.provers.polynomial.solver import Attempt
from proofs_check.provers.polynomial.system import System, compound
from symbolic.algebra import quotient
from symbolic.algebra.quotient import Poly
from symbolic.tree import Var

MAX_TERMS = 600
# In a bad order of the variables z3 can work far longer than it counts, so its own order gets its long turn last.
ATTEMPTS = (Attempt(20), *(Attempt(150, shuffle=seed) for seed in range(1, 5)), Attempt(200))


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not (written := as_written(goal)) or len(written[1].poly) > MAX_TERMS:
        return None
    setting, inequality = written
    region, context = inequality.region, inequality.poly.context()
    chosen = [i for i in quotient.support(inequality.poly) if isinstance(setting.ring.atoms[i], Var)]
    if len(chosen) != 3 or (target := _elementary(inequality.poly, chosen)) is None:
        return None
    p, q, r = map(context.gen, chosen)
    discriminant = p**2 * q**2 - 4 * q**3 - 4 * p**3 * r + 18 * p * q * r - 27 * r**2
    known = [Constraint(target, ANY - inequality.wanted), Constraint(discriminant, NONNEGATIVE)]
    if (signs := frozenset().union(*(region.generators[i] for i in chosen))) <= NONNEGATIVE:
        known += (Constraint(generator, signs) for generator in (p, q, r))
    for constraint in region.description(context):
        if (poly := _elementary(constraint.poly, chosen)) is not None:
            known.append(Constraint(poly, constraint.signs))
    atoms = [Var(f"e_{i}") if i in chosen else atom for i, atom in enumerate(setting.ring.atoms)]
    if is_contradictory(System(atoms, compound("and", known)), ladder, ATTEMPTS):
        return proof("elementary symmetric polynomials", trusts=["FLINT", "z3"])
    return None


def _elementary(poly: Poly, chosen: list[int]) -> Poly | None:
    """The polynomial with the chosen generators standing for p, q and r, if it is symmetric in them."""
    context = poly.context()
    x, y, z = map(context.gen, chosen)
    images = list(context.gens())
    for index, image in zip(chosen, (x + y + z, x * y + y * z + z * x, x * y * z), strict=True):
        images[index] = image
    result = context.constant(0)
    while not poly.is_zero():
        exponents = list(poly.monomial(0))
        a, b, c = (exponents[i] for i in chosen)
        if not a >= b >= c:
            return None
        exponents[chosen[0]], exponents[chosen[1]] = a - b, b - c
        term = context.term(poly.leading_coefficient(), exponents)
        result, poly = result + term, poly - term.compose(*images)
    return result
