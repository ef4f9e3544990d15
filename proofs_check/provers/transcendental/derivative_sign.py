"""The mean value theorem: f(x) >= 0 if f's limit at an anchor is at least 0, and f rises from the anchor to x.

The other variables are parameters. The anchor is a point at which the two sides tie, a root of f', a bound, or
infinity, and each side of it is treated alone. The signs of f' and of the limit are subgoals, so the method repeats.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from proofs_check.provers.base import NORMAL, Goal, Ladder, Proof
from proofs_check.provers.transcendental import WITHOUT_CALCULUS, atoms, factors, forms, segments, solving
from proofs_check.provers.transcendental.forms import Form, Inequality
from proofs_check.provers.transcendental.segments import Axis, Segment, beyond, is_infinite
from proofs_check.provers.transcendental.setting import Subgoal, prove_all
from symbolic import tree
from symbolic.algebra import rational
from symbolic.tree import INFINITY, ZERO, Expr, Op, Var, compare

METHOD = "sign of the derivative"
MAX_TIES = 8


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    if not (claim := forms.inequality(goal, ladder)):
        return None
    for form, anchor, plan in _plans(claim, ladder):
        if (found := prove_all(plan)) is not None:
            return claim.setting.proof(METHOD, *found, about=(form.var, form.expr, form.slope, anchor))
    return None


def _plans(claim: Inequality, ladder: Ladder) -> Iterator[tuple[Form, Expr, list[Subgoal]]]:
    """Sets of plausible subgoals, of which any one set is enough."""
    axes: dict[Var, tuple[Axis, list[Expr]]] = {}
    postponed = []
    for form in forms.forms(claim):
        if form.var not in axes:
            axis = Axis(form.var, claim.whole, claim.setting)
            axes[form.var] = axis, list(_roots(_ties(claim.expr, form.var), axis))
        axis, ties = axes[form.var]
        # Only the first step may make things harder, or the search would never end.
        effort = NORMAL if form.is_progress or ladder.effort > NORMAL else WITHOUT_CALCULUS
        stationary = list(_roots([part for part, power in rational.factors(form.slope)[1] if power > 0], axis))
        for anchor in dict.fromkeys([*stationary, *ties, *axis.bounds[1], *axis.bounds[-1], INFINITY, -INFINITY]):
            if not (plan := _from_anchor(claim, form, axis, anchor, effort)):
                continue
            values = [subgoal.target for subgoal in plan if not atoms.depends(subgoal.target, axis.moving)]
            if anchor in stationary or not any(map(atoms.weight, values)):
                yield form, anchor, plan
            else:
                # A slack anchor leaves a second inequality, which may be no easier than the first.
                postponed.append((form, anchor, plan))
    yield from postponed


def _ties(expr: Expr, var: Var) -> list[Expr]:
    """What vanishes where an atom takes its simplest value, or two atoms agree."""
    found = [atom for atom in atoms.transcendentals(expr) if atoms.depends(atom, None)]
    gaps = [atoms.argument(atom) - int(atom.function == "ln") for atom in found]
    gaps += [atoms.argument(a) - atoms.argument(b) for a, b in combinations(found, 2) if a.function == b.function]
    return [gap for gap in dict.fromkeys(map(rational.normal, gaps)) if atoms.depends(gap, var)][:MAX_TIES]


def _roots(equations: list[Expr], axis: Axis) -> Iterator[Expr]:
    for equation in equations:
        if atoms.depends(equation, axis.var):
            root = solving.only_root(equation, axis.var, axis.setting)
            if root is not None and axis.parameters.defines(root):
                yield root


def _from_anchor(claim: Inequality, form: Form, axis: Axis, anchor: Expr, effort: int) -> list[Subgoal] | None:
    setting, var = claim.setting, form.var
    subgoals: list[Subgoal] = []
    for side in (1, -1):
        if not setting.holds(beyond(var, anchor, -side, strict=False)):
            if (found := _side(claim.op, form, Segment(axis, anchor, side), effort)) is None:
                return None
            subgoals += found
    if not is_infinite(anchor) and not setting.holds(compare(var, "!=", anchor)):
        tie = axis.goal_at(anchor, claim.expr, claim.op)
        if not tie.setting.plausible(tie.target):
            return None
        subgoals.append(tie)
    return subgoals


def _side(op: Op, form: Form, segment: Segment, effort: int) -> list[Subgoal] | None:
    """Plausible subgoals that give the inequality on one side of the anchor."""
    axis = segment.axis
    expr, slope, divisor = map(axis.moved, (form.expr, form.slope, form.divisor))
    if not (sign := segment.closed.sign(divisor) if segment.closed.defines(divisor) else 0):
        return None
    for direction in (sign, -sign) if op == "!=" else (sign,):
        rise = direction * segment.side * slope
        if not segment.open.plausible(compare(rise, ">=")):
            continue
        if not (segment.closed.defines(expr) and segments.is_smooth(expr, axis.moving, segment.open)):
            return None
        start = segments.end_value(expr, axis.moving, segment.anchor, segment.side, segment.parameters)
        if start is None:
            return None
        known, parts = factors.unsettled(rational.normal(rise), segment.open)
        rise = tree.multiply(known, *(part**power for part, power in parts))
        if found := _subgoals(direction * start, rise, op != ">=", segment, effort):
            return found
    return None


def _subgoals(start: Expr, rise: Expr, strict: bool, segment: Segment, effort: int) -> list[Subgoal] | None:
    rising = Subgoal(segment.open, compare(rise, ">="), effort)
    if is_infinite(start):
        return [rising] if start == INFINITY else None
    if strict and start != ZERO and (above := _start(compare(start, ">"), segment)):
        return [rising, above]
    if not (level := _start(compare(start, ">="), segment)):
        return None
    if not strict:
        return [rising, level]
    strictly = Subgoal(segment.open, compare(rise, ">"), effort)
    if is_infinite(segment.anchor) or not any(atoms.is_call_of(a, "sin", "cos") for a in rational.atoms(rise)):
        return [strictly, level]
    # A periodic derivative may touch zero again, so it is only asked to be positive at first.
    near = segment.open.assuming(beyond(segment.axis.moving, segment.anchor + segment.side, -segment.side))
    return [rising, Subgoal(near, strictly.target, effort), level]


def _start(target: tree.Compare, segment: Segment) -> Subgoal | None:
    """The facts that both sides share are tried first, so that one proof serves both."""
    for setting in (segment.axis.parameters, segment.parameters):
        if target.left == ZERO or setting.plausible(target):
            return Subgoal(setting, target, NORMAL)
    return None
