"""Other ways to write a term: in powers of a linear base, as one exponential, or as a shift of another term."""

from __future__ import annotations

from proofs_check.provers.calculus.continuity import is_defined
from proofs_check.provers.calculus.setting import NoMethod, RangeFacts, at, moves
from proofs_check.provers.calculus.terms import Term, TermExpander, line, polynomial
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import ZERO, E, Expr, Var, apply

MAX_SHIFT = 4


def root_and_slope(base: Expr, expander: TermExpander) -> tuple[Expr, Expr]:
    found = line(base, expander.var)
    if found is None or not expander.setting.is_(found[1], "!="):
        raise NoMethod
    return rational.normal(-found[0] / found[1]), found[1]


def in_powers_of(term: Term, base: Expr, expander: TermExpander) -> list[Term]:
    """The term with its coefficient written in powers of a linear base."""
    var = expander.var
    root, slope = root_and_slope(base, expander)
    parts = polynomial(at(term.coefficient, var, root + var / slope), var)
    return [Term(part, term.powers).times(base, count) for count, part in enumerate(parts) if part != ZERO]


def total_exponent(term: Term, var: Var, setting: RangeFacts) -> Expr:
    """G, if the powers of the term come to exp(G)."""
    if any(base != E and (moves(base, var) or not setting.is_(base, ">")) for base, _ in term.powers):
        raise NoMethod
    return tree.add(*(exponent if base == E else exponent * apply("ln", base) for base, exponent in term.powers))


def shift_between(first: Term, second: Term, expander: TermExpander) -> tuple[Expr, int] | None:
    """(weight, shift) with second(k) = weight * first(k + shift)."""
    for shift in sorted(range(-MAX_SHIFT, MAX_SHIFT + 1), key=abs) if len(first.powers) == len(second.powers) else ():
        match expander.terms(at(first.expr, expander.var, expander.var + shift)):
            case [moved] if moved.powers == second.powers:
                weight = rational.normal(second.coefficient / moved.coefficient)
                if not moves(weight, expander.var) and is_defined(weight, expander.setting):
                    return weight, shift
    return None
