"""An inequality as one about forms on an orthant: homogeneous in each of some groups of nonnegative generators."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

from flint import fmpz_mat

from proofs_check.provers.polynomial import signs as sign_of
from proofs_check.provers.polynomial.inequality import Inequality
from proofs_check.provers.polynomial.moves import Homogenisation
from proofs_check.provers.polynomial.region import Region
from proofs_check.provers.polynomial.signs import NONNEGATIVE, POSITIVE, Constraint
from symbolic.algebra import quotient
from symbolic.algebra.quotient import Poly, TooLarge

MAX_GENERATORS = 24
MAX_FREE = 6
MAX_GROUP_SEARCH = 14

Group = tuple[int, ...]


@dataclass(frozen=True)
class Cone:
    """To show: `form` is nonnegative on the orthant; or, given `positive` forms, positive wherever they all are."""

    form: Poly
    positive: tuple[Poly, ...] | None

    def mapped(self, images: list[Poly]) -> Cone:
        positive = self.positive and tuple(sorted((p.compose(*images) for p in self.positive), key=str))
        return Cone(self.form.compose(*images), positive)

    def is_evident(self) -> bool:
        generators = [NONNEGATIVE] * self.form.context().nvars()
        if not sign_of.from_coefficients(self.form, generators) <= NONNEGATIVE:
            return False
        if self.positive is None:
            return True
        return Region(generators, (Constraint(p, POSITIVE) for p in self.positive)).evident(self.form) == POSITIVE


def cones(inequality: Inequality) -> Iterator[tuple[Cone, list[Group]]]:
    """One for each choice of signs for the free generators, with the groups in which its form is homogeneous."""
    used = quotient.support(inequality.poly)
    signs = [inequality.region.generators[index] for index in used]
    if len(used) > MAX_GENERATORS or sum(-1 in own for own in signs) > MAX_FREE:
        raise TooLarge
    context = quotient.context(len(used) + 1)
    *generators, unit = context.gens()
    groups = _groups(inequality.poly, used)
    rest = tuple(i for i in range(len(used)) if not any(i in group for group in groups))
    one_signed = [c for c in inequality.region.constraints if c.signs == POSITIVE and c.support <= set(used)]
    positive = [context.gen(i) for i, own in enumerate(signs) if 0 not in own] + [unit]
    for flips in product(*((1, -1) if -1 in own else (1,) for own in signs)):
        images = [context.constant(0)] * inequality.poly.context().nvars()
        for index, generator, flip in zip(used, generators, flips, strict=True):
            images[index] = generator * flip
        form = Homogenisation(rest, unit, context.constant(1))(inequality.poly.compose(*images, ctx=context))
        known = tuple(positive + [c.poly.compose(*images, ctx=context) for c in one_signed])
        yield Cone(form, known if inequality.strict else None), groups + ([(*rest, len(used))] if rest else [])


def _groups(poly: Poly, used: list[int]) -> list[Group]:
    """Disjoint sets of positions in `used`, as small as can be, in each of which the polynomial is homogeneous."""
    first, *others = quotient.terms(poly)
    if not others:
        return []
    echelon, _, rank = fmpz_mat([[monomial[i] - first[i] for i in used] for monomial in others]).rref()
    rows = [[int(echelon[row, column]) for column in range(len(used))] for row in range(rank)]
    left, groups = list(range(len(used))), []
    for size in range(2, len(used) + 1):
        small = size <= 3 or size == len(left) or len(left) <= MAX_GROUP_SEARCH
        for group in combinations(tuple(left), size) if small and rank < len(used) else ():
            if all(sum(row[i] for i in group) == 0 for row in rows) and set(group) <= set(left):
                groups.append(group)
                left = [i for i in left if i not in group]
    return groups
