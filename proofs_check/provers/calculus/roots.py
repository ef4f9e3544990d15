"""Where a function of one variable can change sign."""

from __future__ import annotations

from proofs_check.provers.calculus.setting import NoMethod, RangeFacts, literal_integer, moves
from proofs_check.provers.calculus.terms import Term, TermExpander
from proofs_check.provers.calculus.tidy import tidy
from symbolic import tree
from symbolic.algebra import rational
from symbolic.algebra.inverse import undone
from symbolic.tree import Apply, Expr, Pow, Root, Var, apply, compare

MAX_RIGHT_ANGLES = 10


def roots(expr: Expr, var: Var, setting: RangeFacts) -> list[Expr]:
    """Points that include every zero in the setting's range, unless the expression is zero throughout."""
    moving = (part for part, count in rational.factors(expr)[1] if count > 0 and moves(part, var))
    return list(dict.fromkeys(tidy(root, setting) for part in moving for root in _of_factor(part, var, setting)))


def _of_factor(factor: Expr, var: Var, setting: RangeFacts) -> list[Expr]:
    atoms = [atom for atom in rational.atoms(factor) if moves(atom, var)]
    if len(atoms) > 1:
        return _of_two_terms(factor, var, setting)
    if (parts := rational.coefficients(factor, atoms[0])) is None:
        raise NoMethod
    if atoms[0] == var and len(parts) > 3 and not any(part != tree.ZERO for part in parts[1:-1]):
        return _of_two_terms(factor, var, setting)
    return [root for value in _solved(parts, setting) for root in _where(atoms[0], value, var, setting)]


def _solved(parts: list[Expr], setting: RangeFacts) -> list[Expr]:
    while len(parts) > 1 and not setting.is_(parts[-1], "!="):
        parts = parts[:-1]
    match parts:
        case [_]:
            return []
        case [constant, slope]:
            return [-constant / slope]
        case [c, b, a]:
            if not setting.is_(discriminant := rational.normal(b**2 - 4 * a * c), ">="):
                return []
            return [(-b + sign * Root(discriminant)) / (2 * a) for sign in (1, -1)]
    raise NoMethod


def _where(atom: Expr, value: Expr, var: Var, setting: RangeFacts) -> list[Expr]:
    """The points at which an atom takes a value."""
    match atom:
        case Var():
            return [value]
        case Apply("sin" | "cos" as name, (angle,)) if (height := literal_integer(value)) is not None:
            return _turning_points(angle, (name == "sin") == (height != 0), var, setting)
        case Pow(_, exponent) if not moves(exponent, var) and not setting.is_(exponent, "!="):
            return []
    step = undone(atom, value, var)
    if step is None or not all(setting.shows(s) if moves(s, var) else setting.decide(s) for s in step.branch):
        raise NoMethod
    return roots(step.gap, var, setting) if all(map(setting.decide, step.attained)) else []


def _turning_points(angle: Expr, odd: bool, var: Var, setting: RangeFacts) -> list[Expr]:
    """Where the angle is an odd, or else an even, number of right angles, if it stays within a few turns."""
    bound = MAX_RIGHT_ANGLES * tree.PI / 2
    if not setting.shows(tree.all_of([compare(-bound, "<", angle), compare(angle, "<", bound)])):
        raise NoMethod
    counts = range(odd - MAX_RIGHT_ANGLES, MAX_RIGHT_ANGLES, 2)
    return [root for count in counts for root in roots(angle - count * tree.PI / 2, var, setting)]


def _of_two_terms(factor: Expr, var: Var, setting: RangeFacts) -> list[Expr]:
    """a f(x) + b g(x), where f/g is a single power and g is never zero."""
    expander = TermExpander(var, setting)
    summands = factor.terms if isinstance(factor, tree.Add) else ()
    like: dict[Term, Expr] = {}
    for term in (expander.power(summand, tree.ONE) for summand in summands):
        shape = Term(tree.ONE, term.powers)
        like[shape] = like.get(shape, tree.ZERO) + term.coefficient
    if len(like) != 2:
        raise NoMethod
    (first, a), (second, b) = like.items()
    ratio = first * Term(tree.ONE, tuple((base, -exponent) for base, exponent in second.powers))
    if len(ratio.powers) != 1 or not setting.shows(compare(second.kernel, "!=")):
        raise NoMethod
    base, exponent = ratio.powers[0]
    atom = apply("exp", exponent) if base == tree.E else Pow(base, exponent)
    return [root for value in _solved([b, a], setting) for root in _where(atom, value, var, setting)]
