"""Every evaluator gives a tree the same meaning, at undefined points too."""

from collections import Counter
from fractions import Fraction
from random import Random

import mpmath
import numpy as np
import pytest
from flint import arb, ctx

from numeric import kernel
from numeric.kernel import Outcome, Undefined, Unknown
from numeric.kernel.arithmetic import BALLS
from numeric.kernel.evaluator import Evaluator
from numeric.kernel.forms import EXACT
from numeric.kernel.jets import taylor
from numeric.kernel.scalars import ball, rational
from numeric.kernel.witness import Witness, examine
from numeric.sampling import floats
from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.polynomial.abstraction import abstract
from proofs_check.provers.polynomial.solver import Attempt, solve
from proofs_check.provers.polynomial.system import System
from symbolic import tree as t
from symbolic.algebra.differentiate import derivative
from symbolic.algebra.rational import TooLarge
from symbolic.algebra.sympy_bridge import to_sympy
from symbolic.domain import conditions, consequences, unguarded
from tests.kernel import oracle
from tests.kernel.oracle import X, Y, judged

OUTCOMES = {True: Outcome.TRUE, False: Outcome.FALSE, None: Outcome.UNDEFINED}


def expressions(rng):
    return oracle.repeated(rng) if rng.random() < 0.1 else oracle.expression(rng, 3)


def encloses(enclosure, expected):
    with ctx.workprec(500):
        return enclosure.overlaps(arb(mpmath.nstr(expected, 130)) + arb(0, 1e-70))


def outcome(statement, at):
    return examine(t.Problem((), statement), Witness(at)).target


@pytest.mark.parametrize("arithmetic", [BALLS, EXACT], ids=["balls", "exact"])
def test_the_kernel_agrees_with_mpmath(arithmetic):
    seen = Counter()
    for expr, at, expected in judged(expressions, Random(1), 2500):
        try:
            with ctx.workprec(128):
                found = ball(Evaluator(at, arithmetic).value(expr))
        except Undefined:
            assert expected is None, (expr, at)
            seen["undefined"] += 1
        except Unknown:
            seen["unknown"] += 1
        else:
            assert expected is not None and encloses(found, expected), (expr, at)
    assert seen["undefined"] > 400 and seen["unknown"] < 15


def test_statements_are_settled_as_mpmath_has_them():
    unsettled = 0
    for statement, at, expected in judged(lambda rng: oracle.statement(rng, rng.randint(0, 2)), Random(2), 1500):
        found = outcome(statement, at)
        assert OUTCOMES[expected] in found, (statement, at)
        unsettled += not found.settled
    assert unsettled < 8


@pytest.mark.parametrize("radius", [1e-3, 0.3, 2])
def test_what_is_said_of_a_wide_ball_holds_at_each_point_in_it(radius):
    rng, answered = Random(3), 0
    for expr, at, expected in judged(expressions, rng, 1200):
        box = {**at, **{var: arb(rational(at[var])) + arb(radius * rng.choice([-1, 0, 0.5]), radius) for var in (X, Y)}}
        try:
            found = kernel.evaluate(expr, box)
        except Undefined:
            assert expected is None, (expr, box)
        except Unknown:
            continue
        else:
            with ctx.workprec(500):
                enclosure = found if isinstance(found, arb) else arb(rational(found))
            assert expected is not None and encloses(enclosure, expected), (expr, box)
        answered += 1
    assert answered > 500


def test_taylor_coefficients_agree_with_symbolic_derivatives():
    compared = 0
    for expr, at, _ in judged(lambda rng: oracle.expression(rng, 3), Random(4), 1200):
        if any(isinstance(n, t.Apply) and n.function in ("Gamma", "factorial", "binom") for n in t.walk(expr)):
            continue
        try:
            jet = taylor(lambda x, expr=expr, at=at: Evaluator({**at, X: x}).value(expr), arb(rational(at[X])), 2)
            slope = ball(Evaluator(at).value(derivative(expr, X)))
        except (Undefined, Unknown):
            continue
        assert jet[1].overlaps(slope), (expr, at)
        compared += not slope.is_zero()
    assert compared > 150


def test_floats_agree_with_mpmath_within_their_own_error():
    wrong, beyond = [], 0
    for expr, at, expected in judged(expressions, Random(5), 2500):
        # A third is not a float, and a rounded tie may take another branch.
        if any(value.denominator == 3 for value in at.values()):
            continue
        with np.errstate(all="ignore"):
            value, error = floats.Floats({var: np.array([float(x)]) for var, x in at.items()}).estimate(expr)
        if np.isinf(error).all() and not np.isnan(value).any():
            beyond += 1
        elif not np.all(np.isnan(value) if expected is None else abs(value - float(expected)) <= 8 * error):
            wrong.append((expr, at, value, expected))
    assert not wrong and beyond < 100


def test_side_conditions_hold_exactly_where_a_tree_is_defined():
    def make(rng):
        return oracle.expression(rng, 3) if rng.random() < 0.6 else oracle.statement(rng, 1)

    for node, at, expected in judged(make, Random(6), 1500):
        first = next((found for c in conditions(node) if (found := outcome(c, at)) is not Outcome.TRUE), Outcome.TRUE)
        assert OUTCOMES[expected is not None] in first, (node, at)


def test_sympy_has_the_same_value_wherever_a_tree_is_defined():
    for expr, at, expected in judged(lambda rng: oracle.expression(rng, 2), Random(7), 500):
        if expected is not None:
            found = to_sympy(unguarded(expr)).subs({to_sympy(var): to_sympy(t.Num(x)) for var, x in at.items()})
            assert abs(complex(found.evalf(30)) - float(expected)) <= 1e-12 * (1 + abs(expected)), (expr, at)


def test_z3_rules_out_no_statement_that_is_true_at_a_point_and_nearly_all_that_are_not():
    # The translation may know too little of a root to rule it out, but may never know too much.
    agreed = 0
    for statement, at, expected in judged(lambda rng: oracle.statement(rng, rng.randint(0, 1), True), Random(8), 250):
        facts = [*(t.compare(var, "=", x) for var, x in at.items()), *consequences(statement)]
        try:
            answer = solve(System.of(abstract(facts)), Attempt(100), ProverLadder(60))
        except TooLarge:
            continue
        assert not (expected and answer.contradictory), (statement, at)
        agreed += answer.model is not None if expected else answer.contradictory
    assert agreed > 220


def test_a_closed_form_that_may_not_apply_is_unknown_and_not_undefined():
    outside = {X: Fraction(-1)}
    assert kernel.truth(t.compare(t.Guarded(X, t.compare(X, ">"), False), "<"), outside) is Outcome.UNKNOWN
    assert kernel.truth(t.compare(t.Guarded(X, t.compare(X, ">"), True), "<"), outside) is Outcome.UNDEFINED
