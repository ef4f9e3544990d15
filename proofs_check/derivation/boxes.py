"""A box that holds exactly one root of some equations, and can be made as small as is asked.

Krawczyk's test certifies it. The kernel takes no derivative through a sum or an integral, so one such equation gets the
interval form of Newton's method instead: if m - f(m)/f'(X) lies inside X, then X holds one root (Moore, 1966).
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from math import floor, log10
from typing import Any

from flint import arb, arb_mat, ctx

from numeric.kernel import Outcome, Undefined, Unknown, closely, evaluate, truth
from numeric.kernel.witness import has_root, jacobian
from numeric.roots import ball
from proofs_check.derivation.approximate import System
from proofs_check.provers.base import CALCULUS, features
from symbolic import tree as t
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.domain import unguarded
from symbolic.tree import Statement, Var

BITS, SPARE_BITS = 96, 64
_FAILURES = (Unknown, Undefined, ZeroDivisionError)

Values = dict[Var, Any]
Shows = Callable[[list[Statement], Statement], bool]


@dataclass(frozen=True)
class Root:
    """The box around `centre` holds just one root of the system's equations. With no radii, the centre is exact."""

    system: System
    centre: tuple[Fraction, ...]
    radii: tuple[Fraction, ...] = ()
    # For Newton's method: the tightest ball so far.
    narrowed: list[arb] = field(default_factory=list, compare=False)

    @property
    def box(self) -> list[Statement]:
        placed = zip(self.system.unknowns, self.centre, strict=True)
        if not self.radii:
            return [t.compare(var, "=", x) for var, x in placed]
        ends = ((var, x - radius, x + radius) for (var, x), radius in zip(placed, self.radii, strict=True))
        return [s for var, low, high in ends for s in (t.compare(var, ">", low), t.compare(var, "<", high))]

    def balls(self) -> Values:
        placed = zip(self.system.unknowns, self.centre, self.radii, strict=True)
        return {var: ball(x - radius).union(ball(x + radius)) for var, x, radius in placed}

    def enclosure(self, given: Values, bits: int) -> Values:
        """`given` must be tighter still. Raises `Unknown` if the test fails."""
        unknowns, zeros = self.system.unknowns, self.system.zeros
        if not self.radii:
            return dict(zip(unknowns, self.centre, strict=True))
        if self.narrowed:
            return self._by_newton(given, bits)
        with ctx.workprec(bits + SPARE_BITS), suppress(*_FAILURES):
            x = {var: ball(value).mid() for var, value in zip(unknowns, self.centre, strict=True)}
            for _ in range(bits.bit_length() + 4):
                residuals = arb_mat([[as_ball(evaluate(zero, given | x, ctx.prec))] for zero in zeros])
                step = jacobian(zeros, unknowns, given | x).mid().solve(residuals.mid())
                x = {var: (x[var] - step[n, 0]).mid() for n, var in enumerate(unknowns)}
            sizes = (abs(x[var]).max(ball(radius)) for var, radius in zip(unknowns, self.radii, strict=True))
            tight = {var: arb(x[var], size * arb(2) ** -bits) for var, size in zip(unknowns, sizes, strict=True)}
            if truth(t.all_of(self.box), tight, ctx.prec) is Outcome.TRUE and has_root(zeros, unknowns, given | tight):
                return tight
        raise Unknown("a root could not be enclosed")

    def _by_newton(self, given: Values, bits: int) -> Values:
        (x,) = self.narrowed
        with ctx.workprec(bits + SPARE_BITS), suppress(*_FAILURES):
            while (known := x.rel_accuracy_bits()) < bits:
                image = _newton_image(self.system, x, given, min(2 * max(known, 0) + 32, bits + 16))
                if not image.rad() < x.rad() / 2:
                    break
                self.narrowed[0] = x = image.intersection(x)
        return {self.system.unknowns[0]: x}


def _newton_image(system: System, x: arb, given: Values, bits: int) -> arb:
    (var,), (zero,) = system.unknowns, system.zeros
    slope = as_ball(evaluate(unguarded(derivative(zero, var)), given | {var: x}))
    return x.mid() - as_ball(closely(zero, given | {var: x.mid()}, bits)) / slope


def _holds_one_root(root: Root, given: Values, shows: Shows) -> bool:
    system, balls = root.system, root.balls()
    if not features(*system.zeros) & CALCULUS:
        return has_root(system.zeros, system.unknowns, given | balls)
    if len(system.unknowns) > 1:
        return False
    ((var, x),), (zero,) = balls.items(), system.zeros
    image = _newton_image(system, x, given, 32)
    if truth(t.all_of(root.box), {var: image}, BITS) is not Outcome.TRUE:
        return False
    needed = [t.Defined(zero), *t.conjuncts(smoothness(zero, var))]
    root.narrowed.append(image)
    return all(truth(s, given | balls) is Outcome.TRUE or shows(root.box, s) for s in needed)


def as_ball(value: Fraction | arb) -> arb:
    return ball(value) if isinstance(value, Fraction) else value


def isolated(system: System, near: list[float], given: Values, shows: Shows) -> Root | None:
    """In a box as wide as the test allows, and with short numbers for its ends, as the provers like."""
    for places in (1, 2, 3, 4, 6, 9):
        sizes = (floor(log10(abs(x))) if abs(x) > 1e-18 else 0 for x in near)
        units = [Fraction(10) ** (size - places - 1) for size in sizes]
        centre = tuple(round(Fraction(x) / unit) * unit for x, unit in zip(near, units, strict=True))
        root = Root(system, centre, tuple(10 * unit for unit in units))
        with ctx.workprec(BITS), suppress(*_FAILURES):
            if _holds_one_root(root, given, shows):
                return root
    return None
