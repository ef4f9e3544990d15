"""Links that are surely false, although no small edit mends them."""

from __future__ import annotations

from itertools import combinations, permutations

from proofs_check.scanner.algebra import asking, atoms
from proofs_check.scanner.algebra.display import shown
from proofs_check.scanner.algebra.matrices import is_matrix
from proofs_check.scanner.judging.deduction import Stage, seems_zero
from proofs_check.scanner.judging.facts import Fact
from symbolic import tree as t
from symbolic.algebra import rational
from symbolic.tree import Expr

# A whole number under one of these may be in degrees.
_ANGULAR = ("sin", "cos", "tan")
MAX_SIZE, MAX_SYMBOLS = 250, 10


def is_arithmetic(target: Fact) -> bool:
    """Whether it holds numbers alone, and is more than the `1 = 0` that ends a proof by contradiction."""
    angles = (
        part.args[0] for part in t.walk(target.difference) if isinstance(part, t.Apply) and part.function in _ANGULAR
    )
    if any(isinstance(angle, t.Num) and angle.value > 6 for angle in angles):
        return False
    # An inverse has several branches, and authors differ on which one is meant.
    if any(isinstance(part, t.Apply) and part.function.startswith("arc") for part in t.walk(target.difference)):
        return False
    is_closed = not target.quantities and not t.free_variables(target.difference)
    return (
        is_closed
        and sum(map(atoms.size, filter(None, (target.link.readings[0].left, target.link.readings[0].right)))) > 3
    )


def adds_nothing(target: Fact, following: Fact) -> bool:
    """Whether the link's right side is long, and made only of what the sides around it hold."""
    around = atoms.parts_of(target.left) | atoms.parts_of(following.right)
    inner = (part for part in atoms.parts_of(target.right) if not isinstance(part, (*atoms.ARITHMETIC, t.Num, t.Const)))
    return atoms.size(target.link.readings[0].right or t.ZERO) >= 6 and around.issuperset(inner)


def keeps_totals(target: Fact, following: Fact) -> bool:
    """Whether the link's right side has no symbols but those around it, and sums over what the next side does."""
    sides = (fact.link.readings[0].right or t.ZERO for fact in (target, following))
    own, later = ({(type(p), p.var) for p in t.walk(side) if isinstance(p, atoms.Binder)} for side in sides)
    is_within = atoms.quantities(target.right) <= atoms.quantities(target.left) | atoms.quantities(following.right)
    return bool(own) and own == later and is_within


def only_rewrites(target: Fact) -> bool:
    """Whether both sides are made of the same symbols and share most of their terms, as when one is rearranged."""
    sides = (target.left, target.right)
    if atoms.quantities(sides[0]) != atoms.quantities(sides[1]) or min(map(atoms.size, sides)) < 8:
        return False
    return rational.atoms(sides[0]) == rational.atoms(sides[1])


def has_free_symbols(target: Fact, start: Stage) -> bool:
    """Whether it holds plain letters only, and fails even if two of them are inverse, or two or three add up to 1.

    A mean or a sum may be tied to the other symbols without a word.
    """
    parts = atoms.ordered(rational.atoms(target.difference))
    if (
        target.link.cue.appeals
        or target.link.cue.equated
        or not 1 < len(parts) <= MAX_SYMBOLS
        or not all(map(_is_plain_letter, parts))
    ):
        return False
    # A product of gross rates is often expanded to first order only.
    products = (part.factors for part in t.walk(target.link.readings[0].left or t.ZERO) if isinstance(part, t.Mul))
    if any(sum(isinstance(f, t.Add) and t.ONE in f.terms for f in factors) > 1 for factors in products):
        return False
    ties: list[dict[Expr, Expr]] = [{a: tied} for a, b in permutations(parts, 2) for tied in (1 - b, 1 / b)]
    ties += [{a: 1 - b - c} for a, b, c in combinations(parts, 3)]
    return not any(seems_zero(t.substitute(target.difference, tie), start) for tie in ties)


def _is_plain_letter(part: Expr) -> bool:
    is_letter = atoms.is_symbol(part) and not atoms.in_role(part, atoms.ARGUMENT)
    return is_letter and "{" not in atoms.name_of(part).partition("_")[0] and "^" not in atoms.name_of(part)


def counterexample(difference: Expr, stage: Stage, seed: int) -> tuple[str, ...] | None:
    """Values that the engine has verified. A sum or an expectation counts as a value of its own."""
    gap = rational.normal(stage.system.reduce(difference))
    if atoms.size(gap) > MAX_SIZE or is_matrix(gap) or any(map(atoms.is_opaque, atoms.quantities(gap))):
        return None
    # A sum or an integral that could not be worked out is no free value, if its term is known or another is its kin.
    unresolved = [part for part in atoms.parts_of(gap) if isinstance(part, atoms.Binder)]
    # The size of a range that is not stated is free, though.
    known = (part for part in unresolved if part.parts()[1:] != (t.ONE, atoms.UNSTATED, atoms.UNSTATED))
    if unresolved[1:] or any(asking.is_elementary(part.body, part.var) for part in known):
        return None
    values = asking.counterexample(t.compare(gap, "="), seed)
    return None if values is None else tuple(f"{shown(part)} = {value}" for part, value in values.items())
