"""Changes of variable u = g(x), under which a term becomes f(u) du."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from proofs_check.provers.calculus.setting import at, literal_integer, moves
from proofs_check.provers.calculus.terms import Term, TermExpander, line
from symbolic import tree
from symbolic.algebra import rational
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.algebra.inverse import undone
from symbolic.tree import ONE, Apply, E, Expr, Pow, Root, Var, apply, compare

MAX_CANDIDATES = 6


class Change(NamedTuple):
    new: Var
    value: Expr
    integrand: Expr


def by_chain_rule(term: Term, expander: TermExpander) -> Iterator[Change]:
    """Those for which the term is visibly f(g(x)) g'(x)."""
    var, setting = expander.var, expander.setting
    new = setting.fresh(Var("u"), term.expr)
    for value in list(dict.fromkeys(_inner_functions(term, var)))[:MAX_CANDIDATES]:
        slopes = [] if line(value, var) else expander.terms(derivative(value, var))
        if len(slopes) != 1 or not setting.shows(smoothness(value, var)):
            continue
        # Dividing by the slope is only formal: its factors cancel, or else the variable is left behind.
        slope = slopes[0]
        ratio = rational.normal(term.coefficient / slope.coefficient)
        rest = Term(ratio, term.powers) * Term(ONE, tuple((base, -exponent) for base, exponent in slope.powers))
        integrand = tree.substitute(rest.expr, {value: new})
        if not moves(integrand, var) and setting.shows(compare(at(integrand, new, value), "=", rest.expr)):
            yield Change(new, value, integrand)


def _inner_functions(term: Term, var: Var) -> Iterator[Expr]:
    for base, exponent in term.powers:
        if isinstance(base, tree.Call):
            for position, order in enumerate(base.orders):
                if order and moves(base.args[position], var):
                    yield replace(base, orders=(*base.orders[:position], order - 1, *base.orders[position + 1 :]))
        yield base if moves(base, var) else exponent
        if isinstance(base, Apply | tree.Call):
            yield from (arg for arg in base.args if moves(arg, var))
        if isinstance(base, tree.Call) and line(base.args[0], var):
            continue
        yield from (atom for atom in rational.ordered(rational.atoms(base)) if moves(atom, var) and atom != var)


def by_inverting(term: Term, expander: TermExpander) -> Iterator[Change]:
    """Those with g a power, exponential or logarithm of a linear function, and so smooth and strictly monotone."""
    var, setting = expander.var, expander.setting
    new = setting.fresh(Var("u"), term.expr)
    inner = (part for base, exponent in term.powers for part in (exponent, base))
    values = list(dict.fromkeys(_invertible(tree.walk(*inner, term.kernel), var)))
    for value in [value for value in values if _simplifies(value, term, var)][:MAX_CANDIDATES]:
        step = undone(value, new, var)
        if step is None or not all(setting.shows(s) if moves(s, var) else setting.decide(s) for s in step.branch):
            continue
        linear, inverse = step.inner, step.value
        intercept, slope = line(linear, var) or (ONE, tree.ZERO)
        if setting.is_(slope, "!="):
            old = (inverse - intercept) / slope
            integrand = at(tree.substitute(term.expr, {value: new}), var, old) * derivative(old, new)
            simplified = partial(_in_terms, expander=TermExpander(new, setting.naming(new, value)))
            yield Change(new, value, tree.rewrite(integrand, simplified))


def by_half_angle(term: Term, expander: TermExpander) -> Iterator[Change]:
    """u = tan(angle/2) makes sine and cosine rational, within half a turn of zero."""
    var, setting = expander.var, expander.setting
    waves = [atom for atom in rational.atoms(term.expr) if moves(atom, var)]
    if not waves or not all(isinstance(wave, Apply) and wave.function in ("sin", "cos") for wave in waves):
        return
    angle, *others = {wave.parts()[1][0] for wave in waves}
    found = line(angle, var)
    within = tree.all_of([compare(-tree.PI, "<", angle), compare(angle, "<", tree.PI)])
    if found and not others and setting.is_(found[1], "!=") and setting.shows(within):
        u = setting.fresh(Var("u"), term.expr)
        values = {apply("sin", angle): 2 * u / (1 + u**2), apply("cos", angle): (1 - u**2) / (1 + u**2)}
        integrand = tree.substitute(rational.normal(term.expr), values) * 2 / (found[1] * (1 + u**2))
        yield Change(u, apply("tan", angle / 2), rational.normal(integrand))


def _simplifies(value: Expr, term: Term, var: Var) -> bool:
    """Whether the variable occurs only in ways that the inverse of `value` will not make worse."""
    exponential, linear = isinstance(value, Apply) and value.function == "exp", value.children[0]
    exponent = value.exponent if isinstance(value, Pow) else None

    def absorbed(part: tree.Node) -> bool:
        match part:
            case _ if not moves(part, var) or part == value:
                return True
            case Apply("exp", (arg,)) | Pow(_, arg) if line(arg, var):
                return exponential or exponent == ONE / 2
            case Apply("exp", (tree.Add(terms),)) if exponential:
                return all(line(summand, var) or absorbed(summand) for summand in terms)
            case Apply("ln", (arg,)) | Pow(arg, _) | Root(arg) if arg == linear:
                return not exponential
            case Var():
                return isinstance(exponent, tree.Num)
        return all(map(absorbed, part.children))

    return absorbed(term.kernel if exponential else term.without(linear).kernel)  # type: ignore[arg-type]


def _in_terms(part: tree.Node, expander: TermExpander) -> tree.Node:
    """Simplifies the inside of a sum, which `terms` would take as it stands for a base."""
    if isinstance(part, tree.Add) and moves(part, expander.var):
        return tree.add(*(term.expr for term in expander.terms(part)))
    return part


def _invertible(parts: Iterator[tree.Node], var: Var) -> Iterator[Expr]:
    for part in parts:
        match part:
            case Apply("exp" | "ln", (arg,)) if line(arg, var):
                yield part
            case Pow(base, exponent) if line(exponent, var) and not moves(base, var):
                yield apply("exp", exponent if base == E else exponent * apply("ln", base))
            case Pow(base, exponent) if line(base, var) and not moves(exponent, var):
                if literal_integer(exponent) not in (0, 1):
                    yield part
            case Root(arg, index) if line(arg, var):
                yield Pow(arg, ONE / index)
