"""A set of points, described by the signs of its generators and by polynomial constraints.

Moves build one constraint after another into the generators, and each gives a new region. A polynomial's sign is read
from its coefficients in any of them, or from its factors in the last. The signs found are always a superset of the
true ones, so forgetting a constraint costs only power.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from proofs_check.provers.polynomial import signs as sign_of
from proofs_check.provers.polynomial.moves import Homogenisation, Option, Substitution, best_option
from proofs_check.provers.polynomial.signs import (
    ANY,
    NONE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    ZERO,
    Constraint,
    Signs,
)
from symbolic.algebra import quotient
from symbolic.algebra.quotient import Poly, TooLarge

MAX_MOVES = 80
MAX_TERMS = 4_000
MAX_DIVIDED_DEGREE = 24
MAX_CONSTRAINT_TERMS = 1_000
# Each zero pattern costs a pass over the constraints.
MAX_ZERO_PATTERNS = 64


class Region:
    """`generators[i]` holds the signs of generator i, and is never just negative. Later ones are spare."""

    def __init__(self, generators: Sequence[Signs], constraints: Iterable[Constraint] = ()) -> None:
        self.generators = list(generators)
        self.constraints: list[Constraint] = []
        self.empty = False
        self._moves_made = 0
        self._options: dict[Constraint, Option | None] = {}
        self._absorb(constraints)

    def assuming(self, constraints: Iterable[Constraint]) -> Region:
        return self._derived(self.generators, self.constraints, constraints)

    def _derived(self, generators: list[Signs], kept: list[Constraint], new: Iterable[Constraint]) -> Region:
        region = Region(generators)
        region.constraints, region.empty, region._moves_made = list(kept), self.empty, self._moves_made + 1
        region._options = {c: self._options[c] for c in kept if c in self._options}
        region._absorb(new)
        return region

    def _absorb(self, constraints: Iterable[Constraint]) -> None:
        pending = sorted(constraints, key=lambda constraint: -len(constraint.poly))
        while pending and not self.empty:
            constraint = pending.pop()
            if len(constraint.poly) > MAX_CONSTRAINT_TERMS or self.evident(constraint.poly) <= constraint.signs:
                continue
            *nonzero, reduced = self._consequences(constraint)
            for part in nonzero:
                pending += self._record(part)
            # Factors just found to be nonzero can now go too.
            pending += self._record(self.reduced(reduced) if len(nonzero) > 1 else reduced)

    def reduced(self, constraint: Constraint) -> Constraint:
        """An equivalent constraint here, without the factors that cannot affect it."""
        return self._consequences(constraint)[-1]

    def _consequences(self, constraint: Constraint) -> list[Constraint]:
        """That the factors of a nonzero polynomial are nonzero, and last the reduced constraint."""
        poly, allowed = constraint.poly, constraint.signs
        if poly.total_degree() <= 1 or len(poly) > MAX_CONSTRAINT_TERMS:
            return [constraint]
        constant, parts = quotient.factorise(poly)
        allowed, rest = sign_of.times(allowed, sign_of.of_number(constant)), poly.context().constant(1)
        for factor, exponent in parts:
            known = sign_of.power(self.evident(factor), exponent)
            if 0 not in known and (len(known) == 1 or allowed == sign_of.opposite(allowed)):
                allowed = sign_of.times(allowed, known)
            else:
                rest *= factor if exponent % 2 or allowed in (ZERO, NONZERO) else factor * factor
        if all(exponent % 2 == 0 for _, exponent in parts) and allowed == NONPOSITIVE:
            rest, allowed = rest.sqrt(), ZERO
        nonzero = [] if 0 in allowed else [Constraint(factor, NONZERO) for factor, _ in parts]
        return [*nonzero, Constraint(rest, allowed)]

    def _record(self, constraint: Constraint) -> list[Constraint]:
        """Notes a reduced constraint, and returns those that must now be looked at."""
        poly, known = constraint.poly, self.evident(constraint.poly)
        allowed = known & constraint.signs
        self.empty |= not allowed
        if not allowed or allowed == known:
            return []
        if allowed == ZERO and len(poly) > 1 and sign_of.from_coefficients(poly, self.generators) != ANY:
            return [Constraint(poly.context().term(exp_vec=monomial), ZERO) for monomial in poly.monoms()]
        lead = poly.leading_coefficient()
        monic = Constraint(poly / lead, sign_of.times(allowed, sign_of.of_number(lead)))
        if len(poly) == 1 == poly.total_degree() and 1 in monic.signs:
            (index,) = monic.support
            self.generators[index] = monic.signs
            affected = [c for c in self.constraints if index in c.support]
            self.constraints = [c for c in self.constraints if index not in c.support]
            return affected
        self.constraints = [c for c in self.constraints if c.poly != monic.poly] + [monic]
        return self._inherited_sign(monic.upward())

    def _inherited_sign(self, constraint: Constraint) -> list[Constraint]:
        """A free generator that is at least something nonnegative is so itself."""
        poly, free = constraint.poly, [i for i in constraint.support if -1 in self.generators[i]]
        if len(free) != 1 or poly.total_degree() != 1 or constraint.signs not in (POSITIVE, NONNEGATIVE):
            return []
        bound = sign_of.from_coefficients(-poly.subs({free[0]: 0}), self.generators)
        if poly.derivative(free[0]).leading_coefficient() < 0 or not bound <= NONNEGATIVE:
            return []
        return [Constraint(poly.context().gen(free[0]), sign_of.plus(bound, constraint.signs))]

    def evident(self, poly: Poly) -> Signs:
        """The signs that the coefficients, or a constraint on the same polynomial, leave possible."""
        found = sign_of.from_coefficients(poly, self.generators)
        if len(found) == 1 or not self.constraints:
            return found
        if len(found) == 2 and 0 in found and self._cannot_vanish(poly):
            return found - ZERO
        lead = poly.leading_coefficient()
        for constraint in self.constraints:
            if len(constraint.poly) == len(poly) and constraint.poly * lead == poly:
                return found & sign_of.times(constraint.signs, sign_of.of_number(lead))
        return found

    def _cannot_vanish(self, poly: Poly) -> bool:
        """Whether each way to make all terms zero, by making generators zero, breaks a constraint."""
        patterns: list[dict[int, int]] = [{}]
        for _ in range(MAX_ZERO_PATTERNS):
            if not patterns:
                return True
            zeros = patterns.pop()
            touched = (c for c in self.constraints if not c.support.isdisjoint(zeros))
            if any(not c.signs & sign_of.from_coefficients(c.poly.subs(zeros), self.generators) for c in touched):
                continue
            rest = poly.subs(zeros)
            if rest.is_zero():
                return False
            patterns += [zeros | {i: 0} for i, d in enumerate(rest.monomial(0)) if d and 0 in self.generators[i]]
        return False

    @cached_property
    def step(self) -> tuple[Callable[[Poly], Poly], Region] | None:
        """The best move, and the region that it gives."""
        if self.empty or self._moves_made >= MAX_MOVES:
            return None
        inherited = bool(self._options)
        constraint = self._most_promising()
        if constraint is None and inherited:
            self._options = {}
            constraint = self._most_promising()
        return None if constraint is None else self._after(constraint)

    def _most_promising(self) -> Constraint | None:
        ranks = {}
        for constraint in sorted(self.constraints, key=lambda c: (c.signs != ZERO, len(c.poly))):
            if constraint not in self._options:
                self._options[constraint] = best_option(constraint, self.generators, self._factored_sign)
            if option := self._options[constraint]:
                if option.is_unbeatable:
                    return constraint
                ranks[constraint] = option.rank
        return min(ranks, key=ranks.__getitem__, default=None)

    def _after(self, used: Constraint) -> tuple[Callable[[Poly], Poly], Region] | None:
        option, context, generators = self._options[used], used.poly.context(), list(self.generators)
        assert option
        move, slack = option.move, used.upward().signs
        if isinstance(move, Substitution):
            new = [Constraint(move(context.gen(move.index)), generators[move.index])]
            new.append(Constraint(move.denominator, POSITIVE if move.positive_denominator else NONZERO))
            generators[move.index] = ANY if slack == ZERO else slack
        else:
            assert isinstance(move, Homogenisation)
            if slack != ZERO:
                if len(generators) == context.nvars():
                    return None
                move = replace(move, form=move.form + context.gen(len(generators)))
                generators.append(slack)
            new = [Constraint(move.form, POSITIVE), Constraint(move.level, POSITIVE)]
        kept = [c for c in self.constraints if c.support.isdisjoint(move.moved)]
        for constraint in self.constraints:
            if constraint is not used and constraint not in kept:
                with suppress(TooLarge):
                    new.append(Constraint(move(constraint.poly), constraint.signs))
        return move, self._derived(generators, kept, new)

    @cached_property
    def last(self) -> Region:
        """The region in which no move is left."""
        return self.step[1].last if self.step else self

    def carried(self, poly: Poly) -> Poly:
        """A positive multiple of the polynomial, in the generators of the last region."""
        region = self
        while region.step:
            move, region = region.step
            poly = move(poly)
        return poly

    def sign(self, poly: Poly, wanted: Signs = NONE) -> Signs:
        """The possible signs. The search stops once they are all `wanted`."""
        found = self.evident(poly)
        if _enough(found, wanted) or len(poly) > MAX_TERMS:
            return found
        found &= _over_factors(poly, wanted, self._sign_after_moves)
        # A constraint on a product says nothing of the factors one by one.
        return found if _enough(found, wanted) else found & self._sign_by_division(poly, wanted)

    def _sign_after_moves(self, poly: Poly, wanted: Signs) -> Signs:
        region, found = self, self.evident(poly)
        while not _enough(found, wanted) and len(poly) <= MAX_TERMS and region.step:
            move, region = region.step
            if (moved := move(poly)) is not poly:
                poly, found = moved, found & region.evident(moved)
        if region.empty:
            return NONE
        if _enough(found, wanted) or len(poly) > MAX_TERMS:
            return found
        return found & _over_factors(poly, wanted, region._sign_by_division)

    def _factored_sign(self, poly: Poly) -> Signs:
        found = self.evident(poly)
        if found != ANY or len(poly) > MAX_CONSTRAINT_TERMS or not self.constraints:
            return found
        return _over_factors(poly, NONE, lambda factor, _: self.evident(factor))

    def _sign_by_division(self, poly: Poly, wanted: Signs) -> Signs:
        found = self.evident(poly)
        for constraint in self.constraints if poly.total_degree() <= MAX_DIVIDED_DEGREE else ():
            if _enough(found, wanted):
                break
            multiple, remainder = divmod(poly, constraint.poly)
            if not multiple.is_zero():
                found &= sign_of.plus(sign_of.times(self.evident(multiple), constraint.signs), self.evident(remainder))
        return found

    def description(self, context: Any) -> list[Constraint]:
        """All that is known here, as constraints."""
        signed = [Constraint(context.gen(i), signs) for i, signs in enumerate(self.generators) if signs != ANY]
        return signed + self.constraints

    def is_nonnegative(self, index: int) -> bool:
        return self.generators[index] <= NONNEGATIVE


def _enough(found: Signs, wanted: Signs) -> bool:
    return len(found) <= 1 or found <= wanted


def _over_factors(poly: Poly, wanted: Signs, sign: Callable[[Poly, Signs], Signs]) -> Signs:
    if poly.total_degree() <= 1:
        return sign(poly, wanted)
    constant, parts = quotient.factorise(poly)
    found = sign_of.of_number(constant)
    for factor, exponent in parts:
        if exponent % 2 == 0 and wanted > ZERO:
            found = sign_of.times(found, NONNEGATIVE)
        else:
            found = sign_of.times(found, sign_of.power(sign(factor, NONZERO if wanted == NONZERO else NONE), exponent))
    return found
