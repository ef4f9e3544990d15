"""The atoms are tied to their arguments and to one another by the inequalities of convexity, and z3 does the rest.

These are the tangents to exp and ln, at the origin and at each other atom of the kind, and Bernoulli's inequality. The
goal may have any logical form, and the facts may be transcendental too.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations

from proofs_check.provers.base import Goal, Ladder, Proof
from proofs_check.provers.polynomial import smt
from proofs_check.provers.transcendental import atoms, balls
from proofs_check.provers.transcendental.setting import normalised
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import ONE, ZERO, And, Apply, Expr, Implies, Or, Statement, compare

METHOD = "convexity bounds"
MAX_ATOMS = 8


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    setting, target = normalised(goal, ladder)
    found = list(dict.fromkeys(atom for part in (target, *setting.facts) for atom in atoms.transcendentals(part)))
    if not 0 < len(found) <= MAX_ATOMS or not setting.is_worth_trying(target):
        return None
    lemmas = [lemma for atom in found for lemma in _alone(atom)]
    lemmas += (lemma for pair in permutations(found, 2) for lemma in _together(*pair))
    shown = smt.prove(Goal((*setting.facts, *lemmas), target), ladder)
    return shown and setting.proof(METHOD, shown)


def _above(high: Expr, low: Expr, gap: Expr) -> Iterator[Statement]:
    """With equality just where the gap is zero."""
    yield compare(high, ">=", low)
    yield tree.Iff(compare(high, "=", low), compare(gap, "="))


def _alone(atom: Apply) -> Iterator[Statement]:
    u = atoms.argument(atom)
    if not atoms.depends(atom, None):
        yield from balls.enclosure(atom)
        return
    match atom.function:
        case "exp":
            yield from _above(atom, 1 + u, u)
            yield from _above(ONE, atom * (1 - u), u)
            yield from _bernoulli(atom)
        case "ln":
            yield from _above(u - 1, atom, u - 1)
            yield from _above(u * atom, u - 1, u - 1)
        case "sin":
            yield from _above(u**2, atom**2, u)
        case "cos":
            yield from _above(atom, 1 - u**2 / 2, u)
        case "arctan":
            yield from (*_above(u**2, u * atom, u), *_above(u * atom * (1 + u**2), u**2, u))


def _bernoulli(atom: Apply) -> Iterator[Statement]:
    for log in atoms.outermost(atoms.argument(atom)):
        line = rational.coefficients(atoms.argument(atom), log)
        if atoms.is_call_of(log, "ln") and line and len(line) == 2 and line[0] == ZERO:
            a, tangent = line[1], 1 + line[1] * (atoms.argument(log) - 1)
            yield Implies(Or((compare(a, "<="), compare(a, ">=", 1))), compare(atom, ">=", tangent))
            yield Implies(And((compare(a, ">="), compare(a, "<=", 1))), compare(atom, "<=", tangent))


def _together(first: Apply, second: Apply) -> Iterator[Statement]:
    u, v = atoms.argument(first), atoms.argument(second)
    if atoms.depends(first, None) or atoms.depends(second, None):
        match first.function, second.function:
            case "exp", "exp":
                yield from _above(first, second * (1 + u - v), u - v)
            case "ln", "ln":
                yield from _above(u - v, v * (first - second), u - v)
            case "sin", "cos" if u == v:
                yield compare(first**2 + second**2, "=", 1)
