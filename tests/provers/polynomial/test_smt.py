"""The translation for z3: undefined points, quantifiers, integers and atoms."""

import random
from fractions import Fraction

import pytest

from numeric.kernel import Algebraic
from proofs_check.engine.ladder import ProverLadder
from proofs_check.provers.base import NORMAL
from proofs_check.provers.polynomial.smt import find_point
from symbolic import tree
from symbolic.tree import And, Div, Exists, ForAll, Not, Root, Var, apply, compare
from tests.support import proves

SMT = {"polynomial.smt", "structure.logic"}
x, y, n, k = Var("x"), Var("y"), Var("n", "integer"), Var("k", "integer")

TRUE_AND_FALSE = [
    ("claim exists y \\in [-1, 1]: y/y = 1", "claim exists y \\in [-1, 1]: y/y = y + 1"),
    ("claim exists y \\in (-1, 1): \\sqrt{y} = 1/2", "claim exists y \\in (-1, 0): \\sqrt{y} \\ge 0"),
    ("claim exists y \\in (-1, 0): \\sqrt[3]{y} < 0", "claim exists y \\in (-1, 0): y^{1/3} < 0"),
    ("claim exists y \\in (-1, 1): |y| = y + 1", "claim exists y \\in (0, 1): |y| = y + 1"),
    ("assume x > 0\nclaim exists y \\in (0, 1): y < \\exp(x)", "claim exists y \\in (0, 1): \\exp(y) = 7"),
    ("claim exists y \\in (0, 1): 2 y = 1", "integer k\nclaim exists k \\in (0, 1): 2 k = 1"),
    ("assume x > 0\nclaim -1/x is strictly increasing in x", "assume x \\ne 0\nclaim -1/x is increasing in x"),
    ("claim |x| + x^2 is strictly convex in x", "claim |x| is strictly convex in x"),
    ("integer n\nassume 0 < n < 3\nclaim (n-1)(n-2) = 0", "assume 0 < n < 3\nclaim (n-1)(n-2) = 0"),
    (
        "claim \\lfloor x \\rfloor + \\lfloor y \\rfloor \\le \\lfloor x + y \\rfloor",
        "claim \\lfloor 2 x \\rfloor = 2 \\lfloor x \\rfloor",
    ),
    ("function u(c)\nassume x^3 = y^3\nclaim u(x) = u(y)", "function u(c)\nassume x^2 = y^2\nclaim u(x) = u(y)"),
    ("assume 0 < x < y\nclaim \\ln x < \\ln y", "assume 0 < x \\le y\nclaim \\ln x < \\ln y"),
    # An atom that is guarded says nothing of the points that its guard excludes.
    ("assume x > 0 \\implies \\sqrt{x} > 2\nclaim x \\ne 1", "assume x > 0 \\implies \\sqrt{x} > 2\nclaim x \\ge 0"),
    ("assume x > 0 \\implies \\sqrt{1/x} > 2\nclaim x < 1", "assume x > 0 \\implies \\sqrt{1/x} > 2\nclaim x \\ne 0"),
    ("assume x \\ne 0 \\implies |1/x| > 2\nclaim x < 1", "assume x \\ne 0 \\implies |1/x| > 2\nclaim x \\ne 0"),
]


@pytest.mark.parametrize(("true", "false"), TRUE_AND_FALSE)
def test_meaning(true, false):
    assert proves(true, SMT)
    assert not proves(false, SMT)


def test_quantifiers_over_integers_agree_with_enumeration():
    rng, proved = random.Random(2), 0
    for _ in range(40):
        a, b, at = (rng.randint(-2, 2) for _ in range(3))
        expr, value = rng.choice(
            [
                (Div(n + a, k + b), lambda i, j, a=a, b=b: Fraction(i + a, j + b) if j + b else None),
                (apply("abs", k + a) - n, lambda i, j, a=a: abs(j + a) - i),
                (2 * k + n + a, lambda i, j, a=a: 2 * j + i + a),
            ]
        )
        domain = And((compare(k, ">=", -1), compare(k, "<=", 1)))
        values = [value(at, j) for j in (-1, 0, 1)]
        exists = Exists((k,), domain, compare(expr, "="))
        always = ForAll((k,), domain, compare(expr, ">"))
        positive = None not in values and min(values) > 0
        for statement, truth in ((exists, 0 in values), (Not(exists), 0 not in values), (always, positive)):
            found = ProverLadder(60, {"polynomial.smt"}).prove([compare(n, "=", at)], statement, NORMAL)
            assert truth or not found, (statement, at)
            proved += bool(found)
    assert proved >= 35


def test_find_point_gives_rational_and_algebraic_values():
    point = find_point(
        [compare(x**2, "=", 2), compare(x, ">"), compare(n, ">", x), compare(2 * n, "<", 5)], ProverLadder(60)
    )
    assert point[n] == 2
    assert isinstance(point[x], Algebraic) and point[x].lower ** 2 < 2 < point[x].upper ** 2


def test_find_point_keeps_to_where_the_statements_are_defined():
    assert find_point([compare(Div(tree.ONE, x), "=", y), compare(x, "=")], ProverLadder(60)) is None
    assert find_point([compare(Root(x), "=", 3)], ProverLadder(60)) == {x: 9}
