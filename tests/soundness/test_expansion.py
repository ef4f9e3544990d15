"""Provers and the search share one expansion, so neither can expose its faults. The kernel's own values can."""

from fractions import Fraction
from random import Random

from numeric.kernel import Outcome, Undefined, Unknown, evaluate, truth
from symbolic import tree
from symbolic.domain import conditions
from symbolic.expand import expand_expression
from symbolic.scope import Scope
from tests.soundness.generators import expression_at_a_point

STEP = Fraction(1, 2**24)
UNDEFINED = "undefined"


def drawn(count):
    return (expression_at_a_point(Random(seed))[1:] for seed in range(count))


def value(expr, values):
    try:
        return evaluate(expr, values, 192)
    except Undefined:
        return UNDEFINED
    except Unknown:
        return None


def slopes(expr, var, values):
    """The difference quotients on both sides."""
    rises = {h: tree.Add((tree.substitute(expr, {var: var + h}), tree.Neg(expr))) for h in (STEP, -STEP)}
    return [value(tree.Div(rise, tree.Num(h)), values) for h, rise in rises.items()]


def close(first, second):
    return UNDEFINED not in (first, second) and abs(float(first) - float(second)) < 1e-4 * (1 + abs(float(first)))


def test_side_conditions_hold_just_where_there_is_a_value():
    seen = set()
    for expr, point in drawn(400):
        outcomes = (truth(condition, point.values) for condition in conditions(expr))
        first_failure = next((outcome for outcome in outcomes if outcome is not Outcome.TRUE), None)
        if (found := value(expr, point.values)) is not None and first_failure is not Outcome.DEFINED:
            assert first_failure is (Outcome.FALSE if found is UNDEFINED else None), (expr, point.values)
            seen.add(first_failure)
    assert seen == {None, Outcome.FALSE}


def test_a_derivative_has_a_value_just_where_the_difference_quotients_agree():
    seen = set()
    for expr, point in drawn(250):
        var = point.reals[0]
        found = value(expand_expression(tree.Derivative(expr, (var,)), Scope()), point.values)
        if found is not None and None not in (sides := slopes(expr, var, point.values)):
            assert not close(*sides) if found is UNDEFINED else all(close(found, side) for side in sides), expr
            seen.add(found is UNDEFINED)
    assert seen == {True, False}
