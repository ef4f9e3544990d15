"""Atoms become unknowns, tied to their arguments and to one another by the inequalities of convexity.

These are the tangents to exp and ln, at the origin and at each other atom of the kind, and Bernoulli's inequality. What
is left is algebraic, whatever the logical form of the goal, and the facts may be transcendental too.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations

from proofs_check.provers.base import Goal, Ladder, Proof
from proofs_check.provers.transcendental import atoms, balls
from proofs_check.provers.transcendental.setting import normalised
from symbolic import rational, tree
from symbolic.tree import ONE, ZERO, And, Apply, Expr, Implies, Or, Statement, Var, apply, compare

METHOD = "convexity bounds"
MAX_ATOMS = 8


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    setting, target = normalised(goal, ladder)
    found = list(dict.fromkeys(atom for part in (target, *setting.facts) for atom in atoms.transcendentals(part)))
    # A random argument makes a random atom, for which no single unknown can stand.
    if "random" in goal.features or not 0 < len(found) <= MAX_ATOMS or not setting.is_worth_trying(target):
        return None
    lemmas = [lemma for atom in found for lemma in _alone(atom)]
    lemmas += (lemma for pair in permutations(found, 2) for lemma in _together(*pair))
    lemmas += (_rising(*pair) for pair in combinations(found, 2) if _rise_together(*pair))
    statements = (target, *setting.facts, *lemmas)
    unknowns = {atom: tree.fresh(Var(f"z_{{{n}}}"), *statements) for n, atom in enumerate(found)}
    target, *facts = (tree.substitute(statement, unknowns) for statement in statements)
    shown = setting.given(facts).prove(target)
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
            yield compare(atom, ">")
            yield from _above(atom, 1 + u, u)
            yield from _above(ONE, atom * (1 - u), u)
            yield from _bernoulli(atom)
        case "ln":
            yield from _above(u - 1, atom, u - 1)
            yield from _above(u * atom, u - 1, u - 1)
        case "Phi":
            yield from (compare(atom, ">"), compare(atom, "<", 1), _rising(atom, apply("Phi", 0), ONE / 2))
        case "sin":
            yield from (compare(atom**2, "<=", 1), *_above(u**2, atom**2, u))
        case "cos":
            yield from (compare(atom**2, "<=", 1), *_above(atom, 1 - u**2 / 2, u))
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


def _rise_together(first: Apply, second: Apply) -> bool:
    return first.function == second.function and first.function in ("Phi", "arctan", "arcsin")


def _rising(first: Apply, second: Apply, value: Expr | None = None) -> Statement:
    cause, effect = atoms.argument(first) - atoms.argument(second), first - (value or second)
    return And(tuple(tree.Iff(compare(cause, op), compare(effect, op)) for op in ("<", ">")))
