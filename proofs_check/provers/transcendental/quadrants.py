"""The signs of sines and cosines, and of their differences, from where the angles lie."""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.provers.transcendental import atoms
from proofs_check.provers.transcendental.setting import AtomFacts
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import PI, ZERO, Expr, Num, compare


def equivalents(factor: Expr, setting: AtomFacts) -> Iterator[Expr]:
    """Expressions in the angles that have the factor's sign at every point."""
    waves = [atom for atom in atoms.outermost(factor) if atoms.is_call_of(atom, "sin", "cos")]
    for pattern, angles in _products(waves):
        if isinstance(ratio := rational.normal(factor / pattern), Num):
            signs = [_sign_of_sine(rational.normal(angle), setting) for angle in angles]
            if all(signs):
                yield tree.multiply(ratio, *filter(None, signs))


def _products(waves: list[Expr]) -> Iterator[tuple[Expr, list[Expr]]]:
    """Patterns that are a positive multiple of the product of the sines of some angles."""
    # Every wave is a sine, and sin a - sin b = 2 sin((a - b)/2) cos((a + b)/2).
    phases = [(wave, atoms.argument(wave) + (PI / 2 if atoms.is_call_of(wave, "cos") else ZERO)) for wave in waves]
    if len(phases) == 1:
        yield phases[0][0], [phases[0][1]]
        phases.append((tree.ONE, PI / 2))
    if len(phases) == 2:
        (first, a), (second, b) = phases
        for pattern, other in ((first - second, b), (first + second, -b)):
            yield pattern, [(a - other) / 2, (a + other + PI) / 2]


def _sign_of_sine(angle: Expr, setting: AtomFacts) -> Expr | None:
    """A polynomial with the same zeros and signs, on an interval that holds the angle."""
    for low, high in ((0, 1), (-1, 0), (-1, 1), (1, 2), (0, 2), (-2, 2)):
        if setting.holds(compare(angle, ">=", low * PI)) and setting.holds(compare(angle, "<=", high * PI)):
            return tree.multiply((-1) ** (high % 2), *(angle - k * PI for k in range(low, high + 1)))
    return None
