"""If f >= 0 at both ends of an interval, it can fail inside only at a minimum, where f' = 0 and f'' >= 0.

So it is enough that f is concave; or that f'' < 0 wherever f' = 0; or that the inequality holds wherever f' = 0. The
first-order condition need not be solved: it is used to eliminate an atom.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from proofs_check.provers.base import NORMAL, Goal, Ladder, Proof
from proofs_check.provers.transcendental import WITHOUT_CALCULUS, atoms, factors, forms, segments
from proofs_check.provers.transcendental.forms import Form, Inequality
from proofs_check.provers.transcendental.segments import Axis, beyond, is_infinite
from proofs_check.provers.transcendental.setting import AtomFacts, Subgoal, prove_all
from symbolic import tree
from symbolic.algebra import powers
from symbolic.tree import INFINITY, Expr, Op, Var, compare

METHOD = "no interior minimum"


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    claim = forms.inequality(goal, ladder)
    if not claim or claim.op == "!=":
        return None
    axes = {var: Axis(var, claim.whole, claim.setting) for var in tree.variables_of(claim.expr)}
    for form in forms.forms(claim):
        axis = axes[form.var]
        for low, high in product(list(axis.bounds[1]) or [-INFINITY], list(axis.bounds[-1]) or [INFINITY]):
            if found := _on_interval(claim, form, axis, low, high):
                return claim.setting.proof(METHOD, *found, about=(form.var, form.expr, form.slope, low, high))
    return None


def _on_interval(claim: Inequality, form: Form, axis: Axis, low: Expr, high: Expr) -> list[Proof] | None:
    inside, var = axis.between(low, high), axis.moving
    expr, slope, divisor = map(axis.moved, (form.expr, form.slope, form.divisor))
    if not (inside.defines(divisor) and (sign := inside.sign(divisor)) and segments.is_smooth(expr, var, inside)):
        return None
    parameters = axis.parameters.assuming(*(() if is_infinite(high) else tree.conjuncts(beyond(high, low, 1))))
    ends = []
    for end, side in ((low, 1), (high, -1)):
        value = segments.end_value(expr, var, end, side, parameters)
        if value is None or sign * value == -INFINITY:
            return None
        if not is_infinite(value):
            ends.append(Subgoal(parameters, compare(sign * value, ">="), NORMAL))
        if not claim.setting.holds(beyond(form.var, end, side)):
            ends.append(axis.goal_at(end, claim.expr, claim.op))
    if not all(end.setting.plausible(end.target) for end in ends):
        return None
    for subgoal in _no_minimum(sign * expr, sign * slope, var, claim.op, inside):
        if subgoal.setting.plausible(subgoal.target) and (found := prove_all([*ends, subgoal])):
            return found
    return None


def _no_minimum(expr: Expr, slope: Expr, var: Var, op: Op, inside: AtomFacts) -> Iterator[Subgoal]:
    """Subgoals of which any one is enough."""
    if not segments.is_smooth(slope, var, inside):
        return
    curvature = forms.slope_of(slope, var)
    candidates = [(inside, -curvature, op)]
    _, parts = factors.unsettled(slope, inside)
    if len(parts) == 1:
        condition = parts[0][0]
        for atom in atoms.outermost(condition, var):
            split = atoms.binomial(condition, atom)
            if split and split[1] == 1 and inside.is_nonzero(split[0]):
                value = -split[2] / split[0]
                there = inside.assuming(compare(value, ">")) if atoms.is_call_of(atom, "exp") else inside
                candidates.append((there, -tree.substitute(curvature, {atom: value}), ">"))
                candidates.append((there, tree.substitute(expr, {atom: value}), op))
    for setting, positive, relation in candidates:
        easier = forms.difficulty(powers.reduced(positive), var) < forms.difficulty(expr, var)
        yield Subgoal(setting, compare(positive, relation), NORMAL if easier else WITHOUT_CALCULUS)
