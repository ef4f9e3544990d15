"""Choosing what to differentiate.

An expression is a sum of terms c m, with m a monomial in the transcendental atoms of x and c algebraic in x. Dividing
by c, and by the exponentials in m, leaves a logarithm or a constant standing alone, which differentiation removes.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from proofs_check.provers.base import Goal, Ladder
from proofs_check.provers.transcendental import atoms, factors, monotone, segments
from proofs_check.provers.transcendental.setting import AtomFacts, against_zero
from symbolic import tree
from symbolic.algebra import powers, quotient, rational
from symbolic.algebra.differentiate import derivative
from symbolic.tree import ONE, Expr, Op, Var

MAX_DIVISORS = 7

Difficulty = tuple[atoms.Weight, int, int]
EASIEST: Difficulty = ((), 0, 0)


@dataclass(frozen=True)
class Inequality:
    """`expr op 0`, where `expr` is one irreducible factor of the `whole` that was asked about, and has its sign."""

    setting: AtomFacts
    expr: Expr
    op: Op
    whole: Expr


@dataclass(frozen=True)
class Form:
    """The inequality's expression over `divisor`, and that quotient's `slope` in `var`."""

    var: Var
    divisor: Expr
    expr: Expr
    slope: Expr
    is_progress: bool


def inequality(goal: Goal, ladder: Ladder) -> Inequality | None:
    setting, target = monotone.with_lighter_facts(goal, ladder)
    comparison = against_zero(target)
    if not comparison or comparison[1] == "=" or not atoms.weight(comparison[0]):
        return None
    whole, op = comparison
    sign, parts = factors.unsettled(whole, setting)
    if [power for _, power in parts] != [1] or not setting.is_worth_trying(target):
        return None
    return Inequality(setting, sign * parts[0][0], op, whole)


def forms(claim: Inequality) -> list[Form]:
    """The ways to differentiate, those with the easiest derivatives first."""
    found = []
    for var in tree.variables_of(claim.expr):
        if var.kind == "random" or not segments.is_elementary(claim.expr, var):
            continue
        before = difficulty(claim.expr, var)
        for divisor in list(dict.fromkeys(_divisors(claim, var)))[:MAX_DIVISORS]:
            claim.setting.ladder.spend()
            expr = rational.normal(claim.expr / divisor)
            slope = slope_of(expr, var)
            found.append(Form(var, divisor, expr, slope, difficulty(slope, var) < before))
    return sorted(
        found, key=lambda form: (not form.is_progress, difficulty(form.slope), difficulty(form.slope, form.var))
    )


def slope_of(expr: Expr, var: Var) -> Expr:
    slope = derivative(expr, var)
    if any(atoms.is_call_of(atom, "phi") for atom in atoms.transcendentals(slope)):
        # No sign may be taken from the facts: the slope is used at points where they do not hold.
        [slope] = powers.NormalForm(lambda _: False).of(slope)
    return powers.reduced(slope)


def _divisors(claim: Inequality, var: Var) -> Iterator[Expr]:
    yield ONE
    yield _varying_part(claim.expr / claim.whole, var)
    outer = atoms.outermost(claim.expr, var)
    for degrees, coefficient in sorted(atoms.grouped(claim.expr, outer).items(), reverse=True):
        monomial = (atom**degree for atom, degree in zip(outer, degrees, strict=True) if atoms.is_call_of(atom, "exp"))
        exponential = tree.multiply(*monomial)
        yield _varying_part(coefficient * exponential, var)
        yield _varying_part(exponential, var)
    for atom in outer:
        if not atoms.is_call_of(atom, "exp"):
            yield _varying_part(max(atoms.grouped(claim.expr, [atom]).items())[1], var)


def _varying_part(expr: Expr, var: Var) -> Expr:
    return tree.multiply(*(part**power for part, power in rational.factors(expr)[1] if atoms.depends(part, var)))


def difficulty(expr: Expr, var: Var | None = None) -> Difficulty:
    """Of the hardest factor above the line: its atoms, its number of terms in them, and its coefficients' degrees.

    Only what depends on the variable counts, if one is given.
    """
    ring, parts = _odd_factors(expr)
    return max((_difficulty_of(part, ring, var) for part in parts), default=EASIEST)


@lru_cache(maxsize=1 << 10)
def _odd_factors(expr: Expr) -> tuple[rational.Ring, list[quotient.Poly]]:
    ring = rational.Ring(expr)
    return ring, [part for part, power in quotient.factorise(ring.quotient(expr).numerator)[1] if power % 2]


def _difficulty_of(factor: quotient.Poly, ring: rational.Ring, var: Var | None) -> Difficulty:
    moving = [i for i in quotient.support(factor) if atoms.weight(ring.atoms[i], var)]
    plain = [i for i in quotient.support(factor) if i not in moving and atoms.depends(ring.atoms[i], var)]
    degrees: dict[tuple[int, ...], int] = {}
    for monomial in factor.monoms():
        group = tuple(monomial[i] for i in moving)
        degrees[group] = max(degrees.get(group, 0), sum(int(monomial[i]) for i in plain))
    found = [ring.atoms[i] for i in moving]
    if all(atoms.is_call_of(atom, "exp") for atom in found) and len(degrees) <= 2:
        # A lone exponential is positive, and two terms are compared by their logarithms.
        found = [atoms.argument(atom) for atom in found] if len(degrees) == 2 else []
        found += [tree.apply("ln", ring.atoms[i]) for i in plain[:1] if found]
    return atoms.weight(tree.Add(tuple(found)), var), len(degrees), sum(degrees.values())
