"""The normal form keeps the value of random expressions, and limits agree with the values near their points."""

import random
from fractions import Fraction

import pytest

from numeric import kernel
from proofs_check.claims_file import read_expression
from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.transcendental.segments import end_value
from proofs_check.provers.transcendental.setting import AtomFacts
from symbolic import tree
from symbolic.algebra import powers
from symbolic.algebra.rational import TooLarge
from symbolic.tree import INFINITY, Add, Apply, Div, Mul, Neg, Num, Pow, Root, Var
from tests.support import SECONDS

X, Y, N = Var("x"), Var("y"), Var("n", "integer")
LEAVES = [
    X,
    X,
    Y,
    N,
    tree.PI,
    tree.E,
    *(Num(Fraction(n)) for n in ("-1", "0", "2", "1/2", "6", "-2/3", "0.36", "-0.7")),
]
FUNCTIONS = [
    "exp",
    "exp",
    "ln",
    "ln",
    "ln",
    "sinh",
    "cosh",
    "tanh",
    "sin",
    "cos",
    "tan",
    "arctan",
    "arcsin",
    "arccos",
    "Phi",
    "phi",
    "Gamma",
    "factorial",
]
BITS = 300


def expression(rng, depth, leaves=LEAVES, functions=FUNCTIONS):
    if not depth or rng.random() < 0.15:
        return rng.choice(leaves)
    a, b = (expression(rng, depth - 1, leaves, functions) for _ in range(2))
    call = Apply(rng.choice(functions), (a,))
    shapes = [Add((a, b)), Add((a, Neg(b))), Mul((a, b)), Div(a, b), Pow(a, b), Root(a, rng.choice((2, 3))), call, call]
    return rng.choice(shapes)


def value(expr, point):
    try:
        return kernel.evaluate(expr, point, BITS)
    except (kernel.Undefined, kernel.Unknown):
        return None


def oracle(point):
    return lambda statement: kernel.truth(statement, point, BITS) is kernel.Outcome.TRUE


@pytest.mark.parametrize("seed", range(2))
def test_the_normal_form_keeps_values(seed, trials=250):
    rng, compared = random.Random(seed), 0
    for _ in range(trials):
        point = {X: Fraction(rng.randint(-9, 20), 7), Y: Fraction(rng.randint(-9, 9), 5), N: rng.randint(-2, 3)}
        holds, knows = oracle(point), rng.choice((0, 0.7, 1))
        originals = [e for e in (expression(rng, 3) for _ in range(3)) if value(e, point) is not None]
        form = powers.NormalForm(lambda e: rng.random() < knows and holds(tree.compare(e, ">")))  # noqa: B023
        try:
            results = [powers.reduced(result) for result in form.of(*originals)]
        except TooLarge:
            continue
        for original, result in zip(originals, results, strict=True):
            compared += 1
            assert kernel.Outcome.TRUE in kernel.truth(tree.compare(original, "=", result), point, BITS), original
    assert compared > trials


def limit(expr, point, side):
    return end_value(expr, X, point, side, AtomFacts((tree.compare(Y, ">"),), ProverLadder(SECONDS)))


@pytest.mark.parametrize(
    "text, point, side, expected",
    [
        (r"x\ln(x)", "0", 1, "0"),
        (r"\frac{\exp(x) - 1 - x}{x^2}", "0", -1, "1/2"),
        (r"\frac{x^y - 1}{x - 1}", "1", 1, "y"),
        (r"(1 + y/x)^x", None, -1, r"\exp(y)"),
        (r"x^y\exp(-x)", None, -1, "0"),
        (r"x\ln(x+1) - x\ln(x)", None, -1, "1"),
        (r"\ln(1 + \exp(x)) - x", None, -1, "0"),
        (r"\sqrt{x^2 + yx} - x", None, -1, "y/2"),
        (r"\frac{x - \sin(x)}{x^3}", "0", 1, "1/6"),
        (r"x^y - \ln(x)", None, -1, "inf"),
        (r"1/x", "0", -1, "-inf"),
        (r"\sin(x)", None, -1, None),
        (r"x^{y-1}", "0", 1, None),
        (r"(y - y)^x", "0", 1, "0"),
    ],
)
def test_limits(text, point, side, expected):
    def read(formula):
        return {"inf": INFINITY, "-inf": -INFINITY}.get(formula) or read_expression(formula, "xy")

    def holds(statement):
        return all(oracle({Y: Fraction(y)})(statement) for y in ("1/9", "1", "9"))

    found = limit(read(text), read(point or "inf"), side)
    if expected is None or "inf" in expected:
        assert found == (expected and read(expected))
    else:
        assert powers.is_zero(found - read(expected), lambda e: holds(tree.compare(e, ">")))


@pytest.mark.parametrize("seed", range(2))
def test_random_limits_agree_with_the_kernel(seed, trials=60):
    rng, compared = random.Random(seed), 0
    leaves = [X, X, X, *(Num(Fraction(n)) for n in ("-1", "1", "2", "1/2"))]
    for _ in range(trials):
        expr = expression(rng, 3, leaves, ["exp", "exp", "ln", "ln", "Phi", "arctan", "sin"])
        point, side = rng.choice([(tree.ZERO, 1), (tree.ZERO, -1), (tree.ONE, 1), (INFINITY, -1), (-INFINITY, 1)])
        reference = tree.Limit(X, expr, point, "" if point in (INFINITY, -INFINITY) else "+" if side > 0 else "-")
        try:
            found = limit(expr, point, side)
        except TooLarge:
            continue
        if found is not None:
            outcome = kernel.truth(tree.compare(reference, "=", found), {}, 64)
            compared += kernel.Outcome.UNDEFINED not in outcome
            assert outcome is not kernel.Outcome.FALSE, (reference, found)
    assert compared > trials / 4
