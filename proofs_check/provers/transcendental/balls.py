"""Subdivision of a bounded box, until on each piece ball arithmetic shows the target true or some fact false.

A smooth comparison is also enclosed in the mean value form f(m) + f'(box)(box - m), whose excess is of second order.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from flint import arb, ctx

from numeric import kernel
from numeric.kernel import Outcome, Undefined, Unknown
from proofs_check.provers.base import Goal, Ladder, Proof
from proofs_check.provers.transcendental.segments import Axis
from proofs_check.provers.transcendental.setting import AtomFacts
from symbolic import tree
from symbolic.algebra import powers, quotient
from symbolic.algebra.differentiate import derivative, smoothness
from symbolic.tree import Compare, Expr, Node, Statement, Var, compare

METHOD = "ball subdivision"
BITS = 128
MAX_VARIABLES = 4
MAX_HALVINGS = 48
ENCLOSURE_DIGITS = 12

Box = dict[Var, tuple[Fraction, Fraction]]


def prove(goal: Goal, ladder: Ladder) -> Proof | None:
    variables = tree.variables_of(goal.target)
    if not 0 < len(variables) <= MAX_VARIABLES or not _is_pointwise(goal.target):
        return None
    setting = AtomFacts(goal.facts, ladder)
    if not (start := _bounding_box(variables, setting)) or not setting.is_worth_trying(goal.target):
        return None
    facts = [fact for fact in goal.facts if _is_pointwise(fact) and tree.free_variables(fact) <= set(variables)]
    pending = [(start, 0)]
    with ctx.workprec(BITS):
        while pending:
            box, halvings = pending.pop()
            ladder.spend()
            if _is_settled(goal.target, facts, box):
                continue
            if halvings >= MAX_HALVINGS:
                return None
            var = variables[halvings % len(variables)]
            middle = sum(box[var], Fraction(0)) / 2
            pending += ((box | {var: half}, halvings + 1) for half in ((box[var][0], middle), (middle, box[var][1])))
    setting.note("", trusts=["Arb"])
    return setting.proof(METHOD)


def enclosure(constant: Expr) -> Iterator[Statement]:
    """Rational bounds on an expression without variables, if it can be evaluated."""
    with suppress(Undefined, Unknown):
        low, high = _range(constant, {})
        scale = 10**ENCLOSURE_DIGITS
        yield compare(constant, ">=", Fraction(low * scale // 1, scale))
        yield compare(constant, "<=", Fraction(high * scale // 1 + 1, scale))


def _is_pointwise(root: Node) -> bool:
    leaves = (tree.Num, tree.Const, tree.Truth, tree.Cases, tree.Implies)
    return all(
        node.kind != "random" if isinstance(node, Var) else isinstance(node, powers.TRANSPARENT + leaves)
        for node in tree.walk(root)
    )


def _ball(low: Fraction, high: Fraction) -> arb:
    return arb(quotient.to_fmpq(low)).union(arb(quotient.to_fmpq(high)))


def _range(expr: Expr, box: Box) -> tuple[Fraction, Fraction]:
    with ctx.workprec(BITS):
        value = kernel.evaluate(expr, {var: _ball(*ends) for var, ends in box.items()}, BITS)
        if isinstance(value, Fraction):
            return value, value
        if not abs(value) < arb(2) ** BITS:
            raise Unknown("a bound is too large")
        low, high = ((value * 2**BITS).lower().floor(), (value * 2**BITS).upper().ceil())
        return Fraction(int(low.unique_fmpz()), 2**BITS), Fraction(int(high.unique_fmpz()), 2**BITS)


def _bounding_box(variables: list[Var], setting: AtomFacts) -> Box | None:
    """A bound may be a number, or another of the variables or an expression in them."""
    axes = [Axis(var, var, setting) for var in variables]
    ends: dict[int, dict[Expr, Fraction]] = {1: {}, -1: {}}
    for axis in axes * len(axes):
        box = {var: (ends[1][var], ends[-1][var]) for var in variables if var in ends[1] and var in ends[-1]}
        for side, known in ends.items():
            found = [known[bound] for bound in (axis.var, *axis.bounds[side]) if bound in known]
            for bound in axis.bounds[side]:
                with suppress(Undefined, Unknown):
                    found.append(_range(bound, box)[side < 0])
            if found:
                known[axis.var] = max(found) if side > 0 else min(found)
    bounded = all(len(known) == len(variables) for known in ends.values())
    return {var: (ends[1][var], ends[-1][var]) for var in variables} if bounded else None


def _is_settled(target: Statement, facts: list[Statement], box: Box) -> bool:
    balls = {var: _ball(*ends) for var, ends in box.items()}
    outcome = kernel.truth(target, balls, BITS)
    # The target is known to be defined wherever the facts hold.
    if Outcome.FALSE not in outcome or any(Outcome.TRUE not in kernel.truth(fact, balls, BITS) for fact in facts):
        return True
    return isinstance(target, Compare) and Outcome.UNDEFINED not in outcome and _by_mean_value(target, balls)


def _by_mean_value(target: Compare, balls: dict[Var, arb]) -> bool:
    gap = target.left - target.right
    if any(var.kind != "real" or kernel.truth(smoothness(gap, var), balls, BITS) is not Outcome.TRUE for var in balls):
        return False
    centres: dict[Var, Var] = {}
    for var in balls:
        centres[var] = tree.fresh(var, *balls, *centres.values())
    moves = (derivative(gap, var) * (var - centre) for var, centre in centres.items())
    form = tree.add(tree.substitute(gap, centres), *moves)
    values = balls | {centres[var]: ball.mid() for var, ball in balls.items()}
    return kernel.truth(compare(form, target.op), values, BITS) is Outcome.TRUE
